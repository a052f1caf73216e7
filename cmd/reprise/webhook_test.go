package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func hook(url string, env ...string) protocol.Assignment {
	return protocol.Assignment{Command: []string{"reprise", "webhook"}, IdempotencyKey: "the-key", Env: append(env, protocol.WebhookURL+"="+url)}
}

// receiver answers with handler, and delivers each request as text.
func receiver(t *testing.T, handler http.HandlerFunc) (url string, requests <-chan string) {
	received := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		received <- fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header["Idempotency-Key"], r.Header["Authorization"], r.Header["Content-Type"], " ", len(body))
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, received
}

func accept(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }

func TestWebhook(t *testing.T) {
	p := startPod(t)
	url, requests := receiver(t, accept)
	assignment := hook(" "+url+"/statuses/?a=1\n", "WEBHOOK_METHOD=PUT",
		"WEBHOOK_HEADER_0=Content-Type: text/plain", "WEBHOOK_HEADER_1=Authorization: Bearer ", "WEBHOOK_SECRET_1= token\n", "WEBHOOK_HEADER_2=content-type: text/csv")
	assignment.Inputs = map[string][]byte{protocol.InputPath: []byte("abc?b=2"), protocol.InputBody: make([]byte, 1<<20)}
	equal(t, "log", p.succeed(assignment).LogTail, "the receiver answered 202\n")
	equal(t, "request", receive(t, requests), "PUT /statuses/abc?a=1&b=2 [the-key] [Bearer token] [text/csv] 1048576")

	p.succeed(hook("http://receiver.example/events", "HTTP_PROXY="+url))
	equal(t, "request to a proxy", receive(t, requests), "POST http://receiver.example/events [the-key] [] [] 0")
}

func TestWebhookFailsWithoutShowingSecrets(t *testing.T) {
	p := startPod(t)
	url, requests := receiver(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(http.StatusTemporaryRedirect)
		fmt.Fprintln(w, "no", r.RequestURI, "for", r.Header.Get("Authorization"), strings.Repeat("and so on ", 10_000))
	})
	const path = "/hush-path?key=hush-query"
	gone := httptest.NewServer(nil)
	gone.Close()
	for cause, assignment := range map[string]protocol.Assignment{
		"307 Temporary Redirect, and redirects are not followed: no ***?*** for *** and so on": hook(url+path, "WEBHOOK_HEADER_0=Authorization: hush-value"),
		"connection refused":         hook(gone.URL + path),
		"not a valid http":           hook(url + "/%zz" + path),
		"invalid header field value": hook(url, "WEBHOOK_HEADER_0=Authorization: ", "WEBHOOK_SECRET_0=hush\nhush"),
		"header 0 is not":            hook(url, "WEBHOOK_HEADER_0=hush"),
	} {
		if report := p.fails(assignment, 1, cause); strings.Contains(report.LogTail, "hush") || report.Pause != nil {
			t.Errorf("got the log %q and the pause %v", report.LogTail, report.Pause)
		}
	}
	equal(t, "requests", len(requests), 1)
}

func TestWebhookPassesRetryAfterOn(t *testing.T) {
	p := startPod(t)
	until := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	url, _ := receiver(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", until.Format(http.TimeFormat))
		w.WriteHeader(http.StatusTooManyRequests)
	})
	equal(t, "pause", p.fails(hook(url), 1, "429").Pause, &protocol.PauseRequest{Message: "the receiver answered 429 Too Many Requests", Until: until})
}

func TestWebhookVerifiesTheReceiver(t *testing.T) {
	p := startPod(t)
	server := httptest.NewUnstartedServer(http.HandlerFunc(accept))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	p.fails(hook(server.URL), 1, "certificate")
	p.write("ca.crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	p.succeed(hook(server.URL, "SSL_CERT_FILE="+filepath.Join(p.outside, "ca.crt")))
}
