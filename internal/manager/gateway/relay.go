package gateway

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	firstAcceptDelay = 5 * time.Millisecond
	maxAcceptDelay   = time.Second
	dialTimeout      = 3 * time.Second
	helloTimeout     = 10 * time.Second
)

// Relay lets a replica use one listener both as a standby and as the leader, so that a Service may send a connection to
// any replica. The leader's own gateway accepts them all. A standby gives those of runners to its Replica, and passes the
// others on to the leader unopened, since the leader must see the API server's certificate.
type Relay struct {
	net.Listener
	own chan net.Conn
	// runners is nil unless there is a Replica. It is set before Start.
	runners *handedListener

	mu     sync.Mutex
	leader string
	leads  bool
	// leaderTerm ends when the leader changes, which closes the proxied connections.
	leaderTerm context.Context
	endTerm    context.CancelFunc
}

// NewRelay returns a Relay that knows of no leader.
func NewRelay(listener net.Listener) *Relay {
	r := &Relay{Listener: listener, own: make(chan net.Conn)}
	r.leaderTerm, r.endTerm = context.WithCancel(context.Background())
	return r
}

// Follow names the address of the leader's gateway, which is empty while there is none.
func (r *Relay) Follow(leader string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if leader != r.leader {
		r.endTerm()
		r.leader = leader
		r.leaderTerm, r.endTerm = context.WithCancel(context.Background())
	}
}

// Leader returns the address that Follow was last given.
func (r *Relay) Leader() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.leader
}

func (r *Relay) keepRunners() { r.runners = newHandedListener(r.Addr()) }

// Accept returns the next connection. From its first call on, this replica leads.
func (r *Relay) Accept() (net.Conn, error) {
	r.mu.Lock()
	r.leads = true
	r.endTerm()
	r.mu.Unlock()
	if connection, open := <-r.own; open {
		return connection, nil
	}
	return nil, net.ErrClosed
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (r *Relay) NeedLeaderElection() bool { return false }

// Start hands connections out until the context ends. It implements manager.Runnable.
func (r *Relay) Start(ctx context.Context) error {
	defer close(r.own)
	defer r.Follow("")
	defer context.AfterFunc(ctx, func() { _ = r.Close() })()
	for {
		connection, err := r.acceptNext(ctx)
		if err != nil {
			return nil // The listener is closed or the context has ended, and neither is a fault.
		}
		r.mu.Lock()
		leads, leader, term := r.leads, r.leader, r.leaderTerm
		r.mu.Unlock()
		if !leads {
			go r.standBy(term, connection, leader)
			continue
		}
		select {
		case r.own <- connection:
		case <-ctx.Done():
			_ = connection.Close()
		}
	}
}

// acceptNext waits for a connection until the listener is closed or the context ends. Any other failure, such
// as a lack of file descriptors, may pass.
func (r *Relay) acceptNext(ctx context.Context) (net.Conn, error) {
	for delay := firstAcceptDelay; ; delay = min(2*delay, maxAcceptDelay) {
		connection, err := r.Listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return connection, err
		}
		log.FromContext(ctx).Error(err, "Cannot accept a connection to the gateway; trying again")
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// standBy deals with a connection that comes while another replica leads, or none does. It ends with the term.
func (r *Relay) standBy(term context.Context, caller net.Conn, leader string) {
	if r.runners == nil || leader == "" {
		proxy(term, caller, leader)
		return
	}
	if peeked, name := peekServerName(term, caller); name == protocol.ServerName {
		r.runners.hand(peeked)
	} else {
		proxy(term, peeked, leader)
	}
}

// proxy joins a connection to the leader until either side or the term ends. Callers repeat what is cut off.
func proxy(term context.Context, caller net.Conn, address string) {
	defer caller.Close()
	leader, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(term, "tcp", address)
	if err != nil {
		return
	}
	defer leader.Close()
	ctx, hangUp := context.WithCancel(term)
	defer hangUp()
	for _, way := range [][2]net.Conn{{caller, leader}, {leader, caller}} {
		go func() {
			defer hangUp()
			_, _ = io.Copy(way[0], way[1])
		}()
	}
	<-ctx.Done()
}
