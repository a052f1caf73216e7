// Package gateway is the HTTPS server that runners call. It decides nothing: it puts their calls in
// the reconciler's inbox, hands back what the reconciler has journalled, and carries blobs. It
// also serves a run's blobs and logs to people, as an aggregated API behind the API server.
package gateway

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/go-logr/logr"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// Gateway serves runners and readers.
type Gateway struct {
	Inbox         *Inbox
	Store         *store.Store
	Cache         *cacheindex.Index
	Authenticator *Authenticator
	Readers       *Readers
	Triggers      Triggers
	Pools         *pods.Pools
	Listener      net.Listener
	Certificate   tls.Certificate

	// delivering holds the UIDs of the listeners that have a delivery under way.
	delivering sync.Map
}

// Start serves until the context ends. It implements manager.Runnable.
func (g *Gateway) Start(ctx context.Context) error {
	return serve(ctx, g.Listener, g.Certificate, g.routes())
}

func serve(ctx context.Context, listener net.Listener, certificate tls.Certificate, handler http.Handler) error {
	// The API server shows a client certificate, which Readers verifies. Runners show a token.
	config := &tls.Config{Certificates: []tls.Certificate{certificate}, ClientAuth: tls.RequestClientCert, MinVersion: tls.VersionTLS13}
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         config,
		ReadHeaderTimeout: 30 * time.Second,
		IdleTimeout:       2 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		// Probes and runners that hang up fill a log with failed handshakes.
		ErrorLog: slog.NewLogLogger(logr.ToSlogHandler(logr.FromContextOrDiscard(ctx)), slog.LevelDebug),
	}
	// Runners repeat whatever is cut off, so there is nothing to drain. The listener may close before the
	// context ends, and a connection that stayed open then would keep its runner from the next gateway.
	defer server.Close()
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.ServeTLS(listener, "", ""); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}

func (g *Gateway) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle(protocol.RouteSync, g.forRunner(g.sync))
	mux.Handle(protocol.RouteProgress, g.forRunner(g.progress))
	mux.Handle(protocol.RoutePutBlob, g.forRunner(g.putBlob))
	mux.Handle(protocol.RouteGetBlob, g.forRunner(g.getBlob))
	mux.Handle(routeGrantRead, g.forRunner(g.grantRead))
	mux.Handle(routeGrantWrite, g.forRunner(g.grantWrite))
	mux.Handle(protocol.RoutePutLog, g.forRunner(g.putLog))
	mux.Handle(protocol.RouteImage, g.forPod(g.image))
	mux.Handle(protocol.RouteStandby, g.forPod(g.awaitTaker))
	mux.Handle(protocol.RouteDeliver, g.forPod(g.deliver))
	mux.Handle(protocol.RouteReadUsage, g.forNamespace(g.usage))
	mux.Handle(protocol.RouteAllUsage, g.Readers.proxied(func(w http.ResponseWriter, r *http.Request) error { return g.usage(w, r, "") }))
	g.addCacheRoutes(mux)
	g.Readers.addRoutes(mux)
	return mux
}

// statusError is an error with an HTTP status.
type statusError struct {
	status int
	error
}

var (
	errDismissed = statusError{http.StatusForbidden, errors.New("the gateway has no use for this runner")}
	errLater     = statusError{http.StatusServiceUnavailable, errors.New("the run is not ready for this; try again")}
	errTooMany   = statusError{http.StatusTooManyRequests, errors.New("this pod has too many open requests")}
)

func badRequest(err error) error { return statusError{http.StatusBadRequest, err} }

// respond sends a handler's error to the client. One without a status may be transient, so it is a 503.
func respond(w http.ResponseWriter, err error) {
	if known, ok := errors.AsType[statusError](err); ok {
		http.Error(w, err.Error(), known.status)
	} else if _, over := errors.AsType[*store.LimitError](err); over {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	}
}

func (g *Gateway) forRunner(handle func(http.ResponseWriter, *http.Request, caller) error) http.Handler {
	return g.forPod(func(w http.ResponseWriter, r *http.Request, from caller) error {
		from, err := g.withTaker(from)
		if err != nil {
			return err
		}
		return handle(w, r, from)
	})
}

func (g *Gateway) forPod(handle func(http.ResponseWriter, *http.Request, caller) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		from, err := g.Authenticator.authenticate(r)
		if err == nil {
			err = handle(w, r, from)
		}
		respond(w, err)
	})
}

func (g *Gateway) sync(w http.ResponseWriter, r *http.Request, from caller) error {
	call := facts.Call{Sync: &protocol.Sync{}}
	reply, err := g.forward(r, from, call, call.Sync)
	if err != nil && !errors.Is(err, errLater) {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(reply)
}

func (g *Gateway) progress(w http.ResponseWriter, r *http.Request, from caller) error {
	call := facts.Call{Progress: &protocol.Progress{}}
	if _, err := g.forward(r, from, call, call.Progress); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}

// forward decodes a request into body, which is part of call, and waits for the reconciler's reply.
func (g *Gateway) forward(r *http.Request, from caller, call facts.Call, body protocol.Call) (protocol.Reply, error) {
	// A caller with the wrong session is rejected here if possible, so that it takes no place in the inbox.
	if access := g.Inbox.accessOf(from.run); access != nil {
		if attempt := access.Runners[from.pod]; attempt != nil && attempt.Runner.Session != from.session {
			return protocol.Reply{}, errDismissed
		}
	}
	if err := protocol.ReadCall(r.Body, body); err != nil {
		return protocol.Reply{}, badRequest(err)
	}
	ctx, cancel := context.WithTimeout(r.Context(), protocol.HoldLimit)
	defer cancel()
	call.Pod, call.Session = from.pod, from.session
	reply, answered := g.Inbox.call(ctx, from.run, call)
	switch {
	case reply.Rejected:
		return protocol.Reply{}, errDismissed
	case !answered && ctx.Err() == nil:
		return protocol.Reply{}, errTooMany
	case !answered:
		return protocol.Reply{}, errLater
	}
	return reply.Reply, nil
}
