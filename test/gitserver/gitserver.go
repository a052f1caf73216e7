// Package gitserver serves git repositories to tests, through the real git program.
package gitserver

import (
	"bytes"
	"io"
	"net/http"
	"net/http/cgi"
	"os/exec"
)

// Handler serves the bare repositories in the folder root, for fetching and pushing, to clients
// that give token as their password. The repository root/app.git is at /app.git.
func Handler(root, token string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, ok := r.BasicAuth(); !ok || password != token {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "a token is required", http.StatusUnauthorized)
			return
		}
		git, err := exec.LookPath("git")
		if err == nil {
			r, err = withLength(r)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		// Git takes pushes from any user whom the web server names.
		variables := []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=tester"}
		(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Dir: root, Env: variables}).ServeHTTP(w, r)
	})
}

// withLength reads a request's body, because git sends a large push in chunks and CGI takes none.
func withLength(r *http.Request) (*http.Request, error) {
	body, err := io.ReadAll(r.Body)
	r = r.Clone(r.Context())
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	return r, err
}
