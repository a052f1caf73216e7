package gateway_test

import (
	"context"
	"net"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/manager/gateway"
)

// failingListener fails its first accepts.
type failingListener struct {
	net.Listener
	failures []error
}

func (l *failingListener) Accept() (net.Conn, error) {
	if len(l.failures) == 0 {
		return l.Listener.Accept()
	}
	err := l.failures[0]
	l.failures = l.failures[1:]
	return nil, &net.OpError{Op: "accept", Err: err}
}

func TestTheRelayOutlivesAFailedAccept(t *testing.T) {
	g := NewWithT(t)
	listen := func() net.Listener {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		g.Expect(err).NotTo(HaveOccurred())
		t.Cleanup(func() { _ = listener.Close() })
		return listener
	}
	leader := listen()
	relay := gateway.NewRelay(&failingListener{listen(), []error{syscall.EMFILE, syscall.ENOBUFS}})
	relay.Follow(leader.Addr().String())
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() {
		stopped <- relay.Start(ctx)
		_ = leader.Close()
	}()

	caller, err := net.Dial("tcp", relay.Addr().String())
	g.Expect(err).NotTo(HaveOccurred())
	defer caller.Close()
	passed, err := leader.Accept()
	g.Expect(err).NotTo(HaveOccurred())
	defer passed.Close()
	stop()
	g.Expect(<-stopped).To(Succeed())
}
