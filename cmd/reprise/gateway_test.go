package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// gateway is a fake that hands each Sync to the test and holds it until the test answers.
type gateway struct {
	server   *httptest.Server
	ca       string
	blobs    content.Memory
	syncs    chan heldSync
	progress chan protocol.Progress
	logParts chan string

	mu       sync.Mutex
	token    string
	session  string
	blobPuts int
	// statuses holds answers that replace the real ones, by route.
	statuses map[string]int
	// refusals delivers the status of each request that was not served.
	refusals chan int
}

type heldSync struct {
	protocol.Sync
	// reply takes the answer. Closing it drops the connection.
	reply chan protocol.Reply
}

func newGateway(t *testing.T, token string) *gateway {
	g := &gateway{
		token:    token,
		syncs:    make(chan heldSync),
		progress: make(chan protocol.Progress, 100),
		logParts: make(chan string, 100),
		statuses: map[string]int{},
		refusals: make(chan int, 1000),
	}
	mux := http.NewServeMux()
	for route, handler := range map[string]http.HandlerFunc{
		protocol.RouteSync:     g.sync,
		protocol.RouteProgress: g.putProgress,
		protocol.RoutePutBlob:  g.putBlob,
		protocol.RouteGetBlob:  g.getBlob,
		protocol.RoutePutLog:   g.putLog,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			if status := g.refusal(r); status != 0 {
				http.Error(w, http.StatusText(status), status)
				g.refusals <- status
				return
			}
			handler(w, r)
		})
	}
	certificate := selfSigned(t)
	g.ca = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]}))
	g.server = httptest.NewUnstartedServer(mux)
	g.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	g.server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	g.server.StartTLS()
	t.Cleanup(g.server.Close)
	return g
}

func selfSigned(t *testing.T) tls.Certificate {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{protocol.ServerName}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}
}

func (g *gateway) refusal(r *http.Request) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	session := r.Header.Get(protocol.SessionHeader)
	if g.session == "" {
		g.session = session
	}
	switch {
	case r.Header.Get("Authorization") != "Bearer "+g.token:
		return http.StatusUnauthorized
	case session == "" || session != g.session:
		return http.StatusForbidden
	}
	return g.statuses[r.Pattern]
}

// answerWith makes a route fail with status, or work again with zero.
func (g *gateway) answerWith(route string, status int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.statuses[route] = status
}

func (g *gateway) expectToken(token string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.token = token
}

func (g *gateway) uploads() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.blobPuts
}

func decode(w http.ResponseWriter, r *http.Request, into any) bool {
	body, err := io.ReadAll(r.Body)
	if err := errors.Join(err, json.Unmarshal(body, into)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return false
	}
	return true
}

func (g *gateway) sync(w http.ResponseWriter, r *http.Request) {
	held := heldSync{reply: make(chan protocol.Reply, 1)}
	if !decode(w, r, &held.Sync) {
		return
	}
	select {
	case g.syncs <- held:
	case <-r.Context().Done():
	}
	select {
	case reply, ok := <-held.reply:
		if !ok {
			panic(http.ErrAbortHandler)
		}
		_ = json.NewEncoder(w).Encode(reply)
	case <-r.Context().Done():
	}
}

func (g *gateway) putProgress(w http.ResponseWriter, r *http.Request) {
	var progress protocol.Progress
	if decode(w, r, &progress) {
		g.progress <- progress
		w.WriteHeader(http.StatusNoContent)
	}
}

func (g *gateway) putBlob(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	if ref, _ := g.blobs.Put(r.Context(), data); string(ref.Digest) != r.PathValue("digest") {
		http.Error(w, "wrong digest", http.StatusBadRequest)
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.blobPuts++
	w.WriteHeader(http.StatusNoContent)
}

func (g *gateway) getBlob(w http.ResponseWriter, r *http.Request) {
	offset, _ := strconv.ParseInt(r.FormValue("offset"), 10, 64)
	length, _ := strconv.ParseInt(r.FormValue("length"), 10, 64)
	switch data, err := g.blobs.ReadRange(r.Context(), content.Digest(r.PathValue("digest")), offset, length); {
	case errors.Is(err, content.ErrMissing):
		http.Error(w, err.Error(), http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusRequestedRangeNotSatisfiable)
	default:
		_, _ = w.Write(data)
	}
}

func (g *gateway) putLog(w http.ResponseWriter, r *http.Request) {
	part, _ := io.ReadAll(r.Body)
	g.logParts <- r.PathValue("attempt") + "/" + r.PathValue("offset") + ": " + string(part)
	w.WriteHeader(http.StatusNoContent)
}
