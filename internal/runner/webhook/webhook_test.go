package webhook

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestRetryAt(t *testing.T) {
	now := time.Date(2030, 1, 2, 15, 0, 0, 0, time.UTC)
	for header, want := range map[string]time.Time{
		"120":                           now.Add(2 * time.Minute),
		"Wed, 02 Jan 2030 16:00:00 GMT": now.Add(time.Hour),
		"99999999999999999999999":       now.Add(24 * time.Hour),
		"Sat, 02 Feb 2030 16:00:00 GMT": now.Add(24 * time.Hour),
		"Wed, 02 Jan 2030 14:00:00 GMT": {},
		"":                              {},
		"-5":                            {},
		"soon":                          {},
	} {
		if got := retryAt(header, now); !got.Equal(want) {
			t.Errorf("%q gives %v, want %v", header, got, want)
		}
	}
}

func TestPathStaysBelowTheURL(t *testing.T) {
	for _, c := range []struct{ url, path, want string }{
		{"https://a.example", ".b.example", "https://a.example/.b.example"},
		{"https://a.example/x/", "/a%2Fb", "https://a.example/x/a%2Fb"},
		{"https://a.example/x", "?q=a b", "https://a.example/x?q=a%20b"},
		{"https://a.example/x/", "%2e%2e/y", `the path must not contain ".."`},
	} {
		var got string
		if target, err := (Request{URL: c.url, Path: c.path}).target(); err != nil {
			got = err.Error()
		} else {
			got = target.String()
		}
		if got != c.want {
			t.Errorf("%s and %s give %s, want %s", c.url, c.path, got, c.want)
		}
	}
}

func TestSilentReceiverIsGivenUp(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	defer server.Close()
	if _, err := Send(t.Context(), Request{URL: server.URL}, 20*time.Millisecond); err == nil || !strings.Contains(err.Error(), "did not answer within") {
		t.Errorf("got %v, want a timeout", err)
	}
}
