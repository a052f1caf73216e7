package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/reprise-dev/reprise/internal/plugin/operate"
)

// localSessions is how many runs' journals stay in memory for one user.
const localSessions = 8

// Options say what a Server shows.
type Options struct {
	// Namespace is the only one whose runs are listed, unless it is empty.
	Namespace string
	// DefaultNamespace is the one whose templates, triggers, locks and caches are listed at first.
	DefaultNamespace string
	// Port is chosen by the system if it is zero.
	Port int
}

// Server serves the page on loopback, with one user's rights, to whoever has its address.
type Server struct {
	site     *site
	listener net.Listener
	token    string
}

// Listen returns a Server that follows the cluster's runs until the context ends.
func Listen(ctx context.Context, runs operate.Runs, options Options) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(options.Port)))
	if err != nil {
		return nil, err
	}
	user, _ := runs.User(ctx) // a cluster may keep it to itself
	owner := newViewer(ctx, runs.Cluster, user)
	served := about{Namespace: cmp.Or(options.Namespace, options.DefaultNamespace), OnlyNamespace: options.Namespace != "", Sandbox: sandboxPath}
	return &Server{
		site: newSite(localSessions, served, func(*http.Request) (*viewer, error) { return owner, nil }), listener: listener, token: rand.Text(),
	}, nil
}

// sandboxPath lies outside the token's, so that a step's HTML cannot learn the token from its own address.
const sandboxPath = "/sandbox.html"

// URL returns the page's address. Its path is the token: a cookie would go to every port of this host.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// Serve serves until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	return serve(ctx, s.listener, protect(s.guard(s.site.mux()), "/"+s.token+"/"))
}

// guard admits requests that have the token and were meant for this machine.
func (s *Server) guard(next http.Handler) http.Handler {
	next = http.StripPrefix("/"+s.token, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, _, slashed := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		host := (&url.URL{Host: r.Host}).Hostname()
		switch {
		case host != "127.0.0.1" && host != "localhost":
			http.Error(w, "This page is served only as 127.0.0.1 or localhost.", http.StatusForbidden)
		case r.URL.Path == sandboxPath:
			serveSandbox(w, r)
		case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
			http.Error(w, "Use the whole address that kubectl reprise ui printed. It changes each time.", http.StatusForbidden)
		case !slashed:
			http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
