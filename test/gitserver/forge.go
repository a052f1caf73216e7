package gitserver

import (
	"bufio"
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
)

// Notify is a post-receive hook. It sends a webhook in GitHub's shape for each line that git gives it, and writes the answers to out.
func Notify(updates io.Reader, out io.Writer, url, secret string) error {
	lines := bufio.NewScanner(updates)
	for lines.Scan() {
		update := strings.Fields(lines.Text())
		body, _ := json.Marshal(map[string]any{"before": update[0], "after": update[1], "ref": update[2], "repository": map[string]any{"full_name": "OWNER/REPO"}})
		request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
		if err != nil {
			return err
		}
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
		request.Header.Set("X-GitHub-Event", "push")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, response.Body)
		if _ = response.Body.Close(); err != nil {
			return err
		}
	}
	return lines.Err()
}

// HandleStatuses adds a receiver of commit statuses at /statuses/COMMIT. A GET there gives the states that it has had, in order.
func HandleStatuses(mux *http.ServeMux, token string) {
	var mu sync.Mutex
	states := map[string][]string{}
	mux.HandleFunc("/statuses/{commit}", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		var status struct{ State string }
		switch commit := r.PathValue("commit"); {
		case r.Method == http.MethodGet:
			fmt.Fprint(w, strings.Join(states[commit], " "))
		case r.Header.Get("Authorization") != "Bearer "+token || json.NewDecoder(r.Body).Decode(&status) != nil:
			http.Error(w, "a token and a state are required", http.StatusBadRequest)
		default:
			states[commit] = append(states[commit], status.State)
		}
	})
}
