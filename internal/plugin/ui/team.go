package ui

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/utils/lru"

	"github.com/reprise-dev/reprise/internal/plugin/remote"
)

const (
	// tokenCookie holds a token that was pasted. Its prefix makes browsers keep it to this host and to HTTPS.
	tokenCookie  = "__Host-reprise-token"
	maxTokenSize = 4000

	viewersKept  = 200
	teamSessions = 128
	// viewerIdleTime is how long a viewer's token and watches are kept after their last request.
	viewerIdleTime = 5 * time.Minute
)

var errSignIn = &statusError{http.StatusUnauthorized, "Sign in to go on. The cluster got no token from you, or does not accept it."}

// team knows the viewers of a shared page by their tokens.
type team struct {
	// lifetime ends when serving does.
	lifetime context.Context
	config   *rest.Config

	mu      sync.Mutex
	viewers *lru.Cache
}

// member is a viewer who is forgotten when a timer ends.
type member struct {
	*viewer
	idle *time.Timer
}

// ServeTeam serves the page to many people until the context ends. Each request is made with its sender's own
// bearer token, and any credentials in config are ignored. namespace is the one to offer first.
func ServeTeam(ctx context.Context, listener net.Listener, config *rest.Config, namespace string) error {
	t := &team{lifetime: ctx, config: rest.AnonymousClientConfig(config)}
	t.viewers = lru.NewWithEvictionFunc(viewersKept, func(_ lru.Key, evicted any) { evicted.(member).leave() })
	mux := newSite(teamSessions, about{Team: true, Namespace: namespace, Sandbox: "sandbox.html"}, func(r *http.Request) (*viewer, error) {
		return t.viewerWith(r.Context(), tokenOf(r))
	}).mux()
	mux.HandleFunc("POST /api/sign-in", t.signIn)
	mux.HandleFunc("POST /api/sign-out", t.signOut)
	return serve(ctx, listener, protect(mux, "/"))
}

// tokenOf returns the token that a sign-in proxy has added, or else the one that was pasted.
func tokenOf(r *http.Request) string {
	if token, isBearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); isBearer {
		return token
	}
	if cookie, err := r.Cookie(tokenCookie); err == nil {
		return cookie.Value
	}
	return ""
}

// viewerWith keeps a viewer only once the API server has accepted their token, so that strangers displace nobody.
func (t *team) viewerWith(ctx context.Context, token string) (*viewer, error) {
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errSignIn
	}
	key := sha256.Sum256([]byte(token))
	if known := t.known(key); known != nil {
		return known, nil
	}
	config := rest.CopyConfig(t.config)
	config.BearerToken = token
	cluster, err := remote.Connect(config)
	if err != nil {
		return nil, err
	}
	user, err := cluster.User(ctx)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.known(key); known != nil {
		return known, nil
	}
	joined := newViewer(t.lifetime, cluster, user)
	t.viewers.Add(key, member{joined, time.AfterFunc(viewerIdleTime, func() { t.viewers.Remove(key) })})
	return joined, nil
}

func (t *team) known(key [sha256.Size]byte) *viewer {
	found, ok := t.viewers.Get(key)
	if !ok {
		return nil
	}
	found.(member).idle.Reset(viewerIdleTime)
	return found.(member).viewer
}

func (t *team) signIn(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Token string `json:"token"`
	}
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestSize)).Decode(&asked)
	token := strings.TrimSpace(asked.Token)
	if err != nil || len(token) > maxTokenSize {
		err = &statusError{http.StatusBadRequest, "That token is too long for a cookie. Ask for a sign-in proxy in front of this page."}
	} else if _, err = t.viewerWith(r.Context(), token); err == nil {
		replyWithCookie(w, token, 0)
		return
	}
	replyWithError(w, err)
}

func (t *team) signOut(w http.ResponseWriter, r *http.Request) {
	t.viewers.Remove(sha256.Sum256([]byte(tokenOf(r))))
	replyWithCookie(w, "", -1)
}

func replyWithCookie(w http.ResponseWriter, token string, maxAge int) {
	http.SetCookie(w, &http.Cookie{Name: tokenCookie, Value: token, Path: "/", MaxAge: maxAge, Secure: true, HttpOnly: true, SameSite: http.SameSiteStrictMode})
	reply(w, outcome{}, nil)
}
