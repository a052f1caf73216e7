package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// slowestTransfer, in bytes a second, is the rate below which a request is taken to hang.
const slowestTransfer = 64 << 10

// request is one call, which may be sent many times.
type request struct {
	// route is a method and a path.
	route string
	body  []byte
	// answerSize is the size of the answer, where it is known.
	answerSize int64
}

func (r request) timeLimit() time.Duration {
	return 3*protocol.HoldLimit + time.Duration((int64(len(r.body))+r.answerSize)/slowestTransfer)*time.Second
}

// statusError is an answer other than success.
type statusError struct {
	status int
	text   string
}

// Is makes a refusal for lack of room an ErrOverLimit.
func (e *statusError) Is(target error) bool {
	return target == ErrOverLimit && e.status == http.StatusRequestEntityTooLarge
}

func (e *statusError) Error() string {
	if e.Is(ErrOverLimit) {
		return e.text
	}
	return fmt.Sprintf("the gateway answered %d: %s", e.status, e.text)
}

// statusOf returns the HTTP status in err, or zero if the gateway gave none.
func statusOf(err error) int {
	if answer, ok := errors.AsType[*statusError](err); ok {
		return answer.status
	}
	return 0
}

// send makes one try at a request.
func (c *Client) send(ctx context.Context, address string, r request) ([]byte, error) {
	token, err := os.ReadFile(c.tokenFile)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, r.timeLimit())
	defer cancel()

	method, path, _ := strings.Cut(r.route, " ")
	req, err := http.NewRequestWithContext(ctx, method, "https://"+address+path, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+string(bytes.TrimSpace(token)))
	req.Header.Set(protocol.SessionHeader, c.session)
	if len(r.body) > 0 {
		body := &revocableBody{unread: r.body}
		defer body.revoke()
		req.Body, req.ContentLength = io.NopCloser(body), int64(len(r.body))
	}

	response, err := c.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		text, _ := io.ReadAll(io.LimitReader(response.Body, protocol.MaxMessageSize))
		return nil, &statusError{status: response.StatusCode, text: string(bytes.TrimSpace(text))}
	}
	answer := bytes.NewBuffer(make([]byte, 0, r.answerSize+bytes.MinRead))
	_, err = answer.ReadFrom(response.Body)
	return answer.Bytes(), err
}

// revocableBody is a request body that can be cut off from its bytes. A transport may go on reading after an early
// answer, when the caller is already free to reuse the bytes.
type revocableBody struct {
	mu     sync.Mutex
	unread []byte
}

func (l *revocableBody) Read(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.unread) == 0 {
		return 0, io.EOF
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

func (l *revocableBody) revoke() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unread = nil
}
