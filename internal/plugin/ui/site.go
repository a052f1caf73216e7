// Package ui serves the web page: to one user on their own machine, or to a team. It shows what package view
// gives it and acts through package operate, as the plugin's other commands do, and always with the viewer's rights.
package ui

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

//go:embed assets
var assets embed.FS

const (
	// pagePolicy lets the page load its own files and nothing else, and forbids turning any string into markup.
	pagePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; base-uri 'none'; " +
		"form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
	// sandboxPolicy gives a step's HTML an origin of its own, and lets it load nothing.
	sandboxPolicy = "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; style-src 'unsafe-inline' data:; " +
		"img-src data: blob:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
	// filePolicy keeps a step's file from doing anything if a browser opens it after all.
	filePolicy = "sandbox; default-src 'none'"
)

const layoutsKept = 32

// site is what the two ways of serving have in common.
type site struct {
	// viewerOf returns who has sent a request.
	viewerOf func(*http.Request) (*viewer, error)
	about    about

	mu       sync.Mutex
	sessions *lru.Cache
	layouts  *lru.Cache
	logs     *logCache
}

// about tells the page how it is served.
type about struct {
	User string `json:"user"`
	// Namespace is the one to offer first. OnlyNamespace says that the runs of no other are listed.
	Namespace     string `json:"namespace"`
	OnlyNamespace bool   `json:"onlyNamespace"`
	// Team says that the page's address holds no secret, and SignedIn that a cookie holds the viewer's token.
	Team     bool `json:"team"`
	SignedIn bool `json:"signedIn"`
	// Sandbox is the address of the frame for a step's HTML, which can read it.
	Sandbox string `json:"sandbox"`
}

// newSite returns one that keeps the journals of some runs in memory.
func newSite(sessionsKept int, served about, viewerOf func(*http.Request) (*viewer, error)) *site {
	sessions := lru.NewWithEvictionFunc(sessionsKept, func(_ lru.Key, evicted any) { evicted.(keptSession).stopWatchingViewer() })
	return &site{viewerOf: viewerOf, about: served, sessions: sessions, layouts: lru.New(layoutsKept), logs: newLogCache()}
}

// mux returns the page's files and its API.
func (s *site) mux() *http.ServeMux {
	files, _ := fs.Sub(assets, "assets") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /reasons.js", serveReasons)
	mux.HandleFunc("GET /sandbox.html", serveSandbox)
	s.addRoutes(mux)
	return mux
}

func serveSandbox(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", sandboxPolicy)
	w.Header().Set("X-DNS-Prefetch-Control", "off")
	http.ServeFileFS(w, r, assets, "assets/sandbox.html")
}

// protect sets the headers of every answer, and refuses what other sites ask for, except a link to the page itself.
func protect(next http.Handler, pagePath string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", pagePolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if r.URL.Path != pagePath && r.URL.Path+"/" != pagePath && isCrossOrigin(r) {
			http.Error(w, "Other sites cannot use this page.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// isCrossOrigin reports whether a browser sent a request for another site. CrossOriginProtection
// lets every read pass, but runs are private, so each request is checked as if it were a write.
func isCrossOrigin(r *http.Request) bool {
	write := *r
	write.Method = http.MethodPost
	return http.NewCrossOriginProtection().Check(&write) != nil
}

// serve serves until the context ends.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, BaseContext: func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type keptSession struct {
	*view.Session
	stopWatchingViewer func() bool
}

// session returns a viewer's own, since what it holds was read with their rights. It is dropped when they leave.
func (s *site) session(of *viewer, run types.NamespacedName) *view.Session {
	type key struct {
		*viewer
		run types.NamespacedName
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	session, kept := s.sessions.Get(key{of, run})
	if !kept {
		session = keptSession{of.runs.Session(run), of.onLeaving(&s.mu, func() { s.sessions.Remove(key{of, run}) })}
		s.sessions.Add(key{of, run}, session)
	}
	return session.(keptSession).Session
}
