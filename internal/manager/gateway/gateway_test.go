package gateway

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestClosingTheListenerEndsOpenConnections(t *testing.T) {
	// This server only lends its certificate, and a client that trusts it.
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	gateway := &Gateway{Listener: listener, Readers: &Readers{}, Certificate: lender.TLS.Certificates[0]}
	ended := make(chan error)
	go func() { ended <- gateway.Start(t.Context()) }()
	call := func() error {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodHead, "https://"+listener.Addr().String(), nil)
		response, err := lender.Client().Do(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	if err := call(); err != nil {
		t.Fatal(err)
	}
	_ = listener.Close()
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	if call() == nil {
		t.Error("a gateway that has ended still answers on an open connection")
	}
}
