package listener

import (
	"bufio"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

const secret = "It's a Secret to Everybody"

// rig is a listener whose gateway is a list.
type rig struct {
	*Listener
	mu     sync.Mutex
	passed []protocol.Delivery
	// held, if set, keeps the gateway from answering until it is closed.
	held chan struct{}
}

func (r *rig) Deliver(ctx context.Context, delivery protocol.Delivery) (protocol.Receipt, error) {
	if r.held != nil {
		select {
		case <-r.held:
		case <-ctx.Done():
			return protocol.Receipt{}, ctx.Err()
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.passed = append(r.passed, delivery)
	return protocol.Receipt{Outcome: protocol.ReceiptCreated}, nil
}

func newRig(t *testing.T, config protocol.ListenerConfig) *rig {
	r := &rig{}
	config.SecretFile = filepath.Join(t.TempDir(), "secret")
	r.Listener = New(config, r, log.New(io.Discard, "", 0))
	r.setSecret(t, secret+"\n")
	return r
}

func (r *rig) setSecret(t *testing.T, text string) {
	if err := os.WriteFile(r.secretFile, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func sum(key, body string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(body))
	return mac.Sum(nil)
}

// post returns a request with headers, which come as names and values in turn.
func post(body string, headers ...string) *http.Request {
	request := httptest.NewRequest(http.MethodPost, "/any/path", strings.NewReader(body))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

func signed(body string, headers ...string) *http.Request {
	signature := fmt.Sprintf("sha256=%x", sum(secret, body))
	return post(body, append(headers, "X-Hub-Signature-256", signature, "X-Signature-256", signature, "X-Gitlab-Token", secret)...)
}

func (r *rig) expect(t *testing.T, status int, request *http.Request) {
	t.Helper()
	answer := httptest.NewRecorder()
	if r.ServeHTTP(answer, request); answer.Code != status {
		t.Errorf("got %d %q, want %d", answer.Code, answer.Body, status)
	}
}

var (
	gitHub = protocol.ListenerConfig{Sender: protocol.SenderGitHub}
	gitLab = protocol.ListenerConfig{Sender: protocol.SenderGitLab}
	plain  = protocol.ListenerConfig{Sender: protocol.SenderHMAC}
	custom = protocol.ListenerConfig{Sender: protocol.SenderHMAC, SignatureHeader: "X-Proof", DeliveryHeader: "X-Id"}
)

func TestSignatures(t *testing.T) {
	const body = "Hello, World!"
	right := hex.EncodeToString(sum(secret, body))
	for name, c := range map[string]struct {
		config        protocol.ListenerConfig
		header, value string
		passes        bool
	}{
		"GitHub's own example": {gitHub, "X-Hub-Signature-256", "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17", true},
		"another body":         {gitHub, "X-Hub-Signature-256", fmt.Sprintf("sha256=%x", sum(secret, body+" ")), false},
		"another secret":       {gitHub, "X-Hub-Signature-256", fmt.Sprintf("sha256=%x", sum("other", body)), false},
		"cut short":            {gitHub, "X-Hub-Signature-256", "sha256=" + right[:32], false},
		"only the prefix":      {gitHub, "X-Hub-Signature-256", "sha256=", false},
		"another sender's":     {gitHub, "X-Gitlab-Token", secret, false},
		"a token":              {gitLab, "X-Gitlab-Token", secret, true},
		"a token's start":      {gitLab, "X-Gitlab-Token", secret[:8], false},
		"bare hexadecimal":     {plain, "X-Signature-256", right, true},
		"base64":               {custom, "X-Proof", base64.StdEncoding.EncodeToString(sum(secret, body)), true},
		"the secret itself":    {plain, "X-Signature-256", secret, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.config)
			r.expect(t, map[bool]int{true: http.StatusCreated, false: http.StatusUnauthorized}[c.passes], post(body, c.header, c.value))
			if (len(r.passed) == 1) != c.passes {
				t.Errorf("%d deliveries were passed on", len(r.passed))
			}
		})
	}
}

func TestAnEmptySecretAdmitsNobodyAndANewOneCountsAtOnce(t *testing.T) {
	r, probe := newRig(t, plain), httptest.NewRequest(http.MethodGet, protocol.ListenerReadyPath, nil)
	r.setSecret(t, "\n")
	r.expect(t, http.StatusServiceUnavailable, probe)
	r.expect(t, http.StatusServiceUnavailable, post("{}", "X-Signature-256", hex.EncodeToString(sum("", "{}"))))
	r.setSecret(t, "new")
	r.expect(t, http.StatusOK, probe)
	r.expect(t, http.StatusUnauthorized, signed("{}"))
	r.expect(t, http.StatusCreated, post("{}", "X-Signature-256", hex.EncodeToString(sum("new", "{}"))))
}

func TestWhatMakesADeliveryNew(t *testing.T) {
	for _, c := range []struct {
		config protocol.ListenerConfig
		header string
		counts bool
	}{{gitHub, "X-GitHub-Delivery", false}, {gitHub, "X-GitHub-Event", false}, {gitLab, "Idempotency-Key", true}, {plain, "Idempotency-Key", false}, {custom, "X-Id", true}} {
		r := newRig(t, c.config)
		for _, delivery := range [][2]string{{"1", "a"}, {"1", "a"}, {"1", "b"}, {"2", "a"}} {
			r.expect(t, http.StatusCreated, signed(delivery[0], c.header, delivery[1], "X-Proof", hex.EncodeToString(sum(secret, delivery[0]))))
		}
		if first := r.passed[0].ID; r.passed[1].ID != first || (r.passed[2].ID != first) != c.counts || r.passed[3].ID == first {
			t.Errorf("%s with %s: %v", c.config.Sender, c.header, r.passed)
		}
	}
}

func TestGitHubsFormHoldsTheJSON(t *testing.T) {
	const body = `{"ref": "a+b&c"}`
	r := newRig(t, gitHub)
	r.expect(t, http.StatusCreated, signed(url.Values{"payload": {body}}.Encode(), "X-GitHub-Event", "push"))
	if got := r.passed[0]; string(got.Body) != body || got.Name != "push" {
		t.Errorf("got %s %s", got.Name, got.Body)
	}
}

func TestSize(t *testing.T) {
	r, largest := newRig(t, plain), strings.Repeat("x", protocol.MaxDeliverySize)
	r.expect(t, http.StatusCreated, signed(largest))
	r.expect(t, http.StatusRequestEntityTooLarge, signed(largest+"x"))
	chunked := signed(largest + "x")
	chunked.ContentLength = -1
	r.expect(t, http.StatusRequestEntityTooLarge, chunked)
	r.expect(t, http.StatusMethodNotAllowed, httptest.NewRequest(http.MethodGet, "/", nil))
}

func TestOnlySignedDeliveriesUseUpTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, plain)
		for range Burst {
			r.expect(t, http.StatusUnauthorized, post("{}", "X-Signature-256", "00"))
			r.expect(t, http.StatusCreated, signed("{}"))
		}
		r.expect(t, http.StatusTooManyRequests, signed("{}"))
		time.Sleep(time.Second / Rate)
		r.expect(t, http.StatusCreated, signed("{}"))
	})
}

func TestDeliveriesWaitForTheGatewayInBoundedMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, large := newRig(t, gitLab), strings.Repeat("x", protocol.MaxDeliverySize)
		r.held = make(chan struct{})
		r.expect(t, http.StatusServiceUnavailable, signed("{}")) // after DeliveryPatience

		const fitting = memoryBudget / (protocol.MaxDeliverySize + overhead)
		sender, hangUp := context.WithCancel(t.Context())
		var senders sync.WaitGroup
		for range fitting {
			senders.Go(func() { r.expect(t, http.StatusCreated, signed(large).WithContext(sender)) })
		}
		synctest.Wait()
		r.expect(t, http.StatusTooManyRequests, signed(large))
		hangUp()
		synctest.Wait()
		close(r.held)
		senders.Wait()
		r.expect(t, http.StatusCreated, signed(large))
	})
}

func TestRequestsThatStallMakeRoomForADelivery(t *testing.T) {
	r, large := newRig(t, plain), strings.Repeat("x", protocol.MaxDeliverySize)
	server := httptest.NewServer(r)
	defer server.Close()
	answers := make(chan string, memoryBudget/protocol.MaxDeliverySize)
	for range cap(answers) {
		connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer connection.Close()
		go func() {
			fmt.Fprintf(connection, "POST / HTTP/1.1\r\nHost: a\r\nX-Signature-256: 00\r\nContent-Length: %d\r\n\r\n%s", len(large), large[1:])
			status, _ := bufio.NewReader(connection).ReadString('\n')
			answers <- status
		}()
	}
	<-answers // they do not all fit, so the room is full when the first is cut off
	r.expect(t, http.StatusCreated, signed(large))
}

func TestDeliveriesThatWaitKeepTheirOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, plain)
		r.held = make(chan struct{})
		var senders sync.WaitGroup
		for i := range 20 {
			request := signed(fmt.Sprint(i))
			request.ContentLength = -1 // a body that comes in chunks counts only for what it has
			senders.Go(func() { r.expect(t, http.StatusCreated, request) })
			synctest.Wait()
		}
		close(r.held)
		senders.Wait()
		for i, delivery := range r.passed {
			if string(delivery.Body) != fmt.Sprint(i) {
				t.Fatalf("delivery %s came at position %d", delivery.Body, i)
			}
		}
	})
}
