// Package ui serves a web page for runs on the user's own machine, with the user's own rights. It shows
// what package view gives it and acts through package operate, as the plugin's other commands do.
package ui

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"

	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

//go:embed assets
var assets embed.FS

// policy lets the page load its own files and nothing else, and forbids turning any string into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; " +
	"form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// sessionsKept is how many runs' journals stay in memory.
const sessionsKept = 8

// Options say what a Server shows.
type Options struct {
	// Namespace is the only one whose runs are listed, unless it is empty.
	Namespace string
	// Port is chosen by the system if it is zero.
	Port int
}

// Server serves the page on loopback, to whoever has its address.
type Server struct {
	runs      operate.Runs
	namespace string
	watcher   *view.RunWatcher
	listener  net.Listener
	token     string

	mu       sync.Mutex
	sessions *lru.Cache
	layouts  *lru.Cache
}

// Listen returns a Server that follows the cluster's runs until the context ends.
func Listen(ctx context.Context, runs operate.Runs, options Options) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		return nil, err
	}
	return &Server{
		runs: runs, namespace: options.Namespace, watcher: runs.RunWatcher(ctx, options.Namespace), listener: listener, token: rand.Text(),
		sessions: lru.New(sessionsKept), layouts: lru.New(sessionsKept),
	}, nil
}

// URL returns the page's address. Its path is the token: a cookie would go to every port of this host.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// Serve serves until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	files, err := fs.Sub(assets, "assets")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	s.addRoutes(mux)
	server := &http.Server{Handler: s.guard(mux), ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard admits requests that have the token, were meant for this machine, and come from the page itself.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		token, rest, slashed := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		host := (&url.URL{Host: r.Host}).Hostname()
		switch {
		case host != "127.0.0.1" && host != "localhost":
			http.Error(w, "This page is served only as 127.0.0.1 or localhost.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Use the whole address that kubectl reprise ui printed. It changes each time.", http.StatusForbidden)
		case rest != "" && isCrossOrigin(r): // another site may link to the page itself
			http.Error(w, "Other sites cannot use this page.", http.StatusForbidden)
		case !slashed:
			http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isCrossOrigin reports whether a browser sent a request for another site. CrossOriginProtection
// lets every read pass, but runs are private, so each request is checked as if it were a write.
func isCrossOrigin(r *http.Request) bool {
	write := *r
	write.Method = http.MethodPost
	return http.NewCrossOriginProtection().Check(&write) != nil
}

func (s *Server) session(key types.NamespacedName) *view.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	session, kept := s.sessions.Get(key)
	if !kept {
		session = s.runs.Session(key)
		s.sessions.Add(key, session)
	}
	return session.(*view.Session)
}
