package gateway

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// Counter is what a Replica needs of a metric.
type Counter interface{ Add(float64) }

// Replica serves the runners that a Service has sent to a standby. It carries their runs' blobs to and from the store
// itself, so that each replica adds bandwidth, and passes all else on to the leader.
type Replica struct {
	relay       *Relay
	store       *store.Store
	certificate tls.Certificate
	toLeader    *http.Transport
	// failedAt is when this replica last could not use the store. The leader then does the work for a while,
	// and shows it in the run's status if it cannot either.
	failedAt atomic.Pointer[time.Time]
	// served and received count the bytes of the blobs that it has carried.
	served, received Counter
}

// NewReplica returns the server for the runners' connections that a relay gets while it does not lead. ca is the PEM of the gateway's CA.
func NewReplica(relay *Relay, blobs *store.Store, certificate tls.Certificate, ca string, served, received Counter) *Replica {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(ca))
	relay.keepRunners()
	return &Replica{relay: relay, store: blobs, certificate: certificate, served: served, received: received, toLeader: &http.Transport{
		DialContext:         (&net.Dialer{Timeout: dialTimeout}).DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: roots, ServerName: protocol.ServerName, MinVersion: tls.VersionTLS13},
		TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: time.Minute, DisableCompression: true,
		// Hanging up on a grant then costs no connection. A leader whose node dies closes none.
		ForceAttemptHTTP2: true, HTTP2: &http.HTTP2Config{SendPingTimeout: 5 * time.Second, PingTimeout: 10 * time.Second},
	}}
}

// NeedLeaderElection implements manager.LeaderElectionRunnable.
func (s *Replica) NeedLeaderElection() bool { return false }

// Start serves until the context ends. It implements manager.Runnable.
func (s *Replica) Start(ctx context.Context) error {
	defer s.toLeader.CloseIdleConnections()
	leader := &httputil.ReverseProxy{
		Transport: s.toLeader, ErrorLog: log.New(io.Discard, "", 0), // runners repeat what fails
		Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "https", s.relay.Leader() },
	}
	mux := http.NewServeMux()
	mux.Handle("/", leader)
	mux.Handle(protocol.RouteGetBlob, s.granted(leader, func(*http.Request) string { return routeGrantRead }, s.getBlob))
	mux.Handle(protocol.RoutePutBlob, s.granted(leader, func(r *http.Request) string {
		return strings.Replace(routeGrantWrite, "{size}", strconv.FormatInt(r.ContentLength, 10), 1)
	}, s.putBlob))
	return serve(ctx, s.relay.runners, s.certificate, mux)
}

// granted handles a request here if the leader grants it. Any other goes to the leader, whose answer says why.
func (s *Replica) granted(leader http.Handler, route func(*http.Request) string, handle func(http.ResponseWriter, *http.Request, *store.Area) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if failedAt := s.failedAt.Load(); failedAt != nil && time.Since(*failedAt) < FaultLifetime {
			leader.ServeHTTP(w, r)
			return
		}
		given, hangUp, err := s.ask(r, route(r))
		if err != nil {
			leader.ServeHTTP(w, r)
			return
		}
		defer hangUp.Close()
		err = handle(w, r, s.store.Run(given.Run.Namespace, given.Run.Name).GrantedArea(given.Journal))
		if _, told := errors.AsType[statusError](err); err != nil && !told && r.Context().Err() == nil {
			logr.FromContextOrDiscard(r.Context()).Error(err, "This replica cannot use the store, and leaves blobs to the leader for now")
			s.failedAt.Store(new(time.Now()))
		}
		respond(w, err)
	})
}

// ask gets a grant for a runner's request, which lasts until it is closed.
func (s *Replica) ask(r *http.Request, route string) (given grant, _ io.Closer, _ error) {
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(r.Context(), method, "https://"+s.relay.Leader()+path, nil)
	if err != nil {
		return given, nil, err
	}
	for _, name := range []string{"Authorization", protocol.SessionHeader} {
		request.Header.Set(name, r.Header.Get(name))
	}
	response, err := s.toLeader.RoundTrip(request)
	if err != nil {
		return given, nil, err
	}
	if err = fmt.Errorf("the leader answered %s", response.Status); response.StatusCode == http.StatusOK {
		err = json.NewDecoder(response.Body).Decode(&given)
	}
	if err != nil {
		return given, nil, errors.Join(err, response.Body.Close())
	}
	return given, response.Body, nil
}

func (s *Replica) getBlob(w http.ResponseWriter, r *http.Request, area *store.Area) error {
	err := serveBlob(w, r, area)
	if length, _ := strconv.ParseInt(r.URL.Query().Get("length"), 10, 64); err == nil {
		s.served.Add(float64(length))
	}
	return err
}

func (s *Replica) putBlob(w http.ResponseWriter, r *http.Request, area *store.Area) error {
	err := storeBlob(r, area)
	if err == nil {
		s.received.Add(float64(r.ContentLength))
		w.WriteHeader(http.StatusNoContent)
	}
	return err
}
