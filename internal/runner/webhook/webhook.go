// Package webhook makes one attempt to deliver an HTTP request. Trying again is up to the engine.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/runner/mask"
)

const (
	maxRetryAfter = 24 * time.Hour
	// More of a reply is read than shown, because a secret that is cut would not be recognised.
	replyRead  = 64 << 10
	replyShown = 512
)

// StatusError is an answer other than 2xx.
type StatusError struct {
	Status int
	// Reply is the start of the body, masked, on one line.
	Reply string
	// RetryAt is when the receiver wants the next attempt, if it said so.
	RetryAt time.Time
}

func (e *StatusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("the receiver answered %d %s", e.Status, http.StatusText(e.Status)))
	if e.Status/100 == 3 {
		text += ", and redirects are not followed"
	}
	if e.Reply != "" {
		text += ": " + e.Reply
	}
	return text
}

// Send delivers a request within limit, and returns the status of a success.
func Send(ctx context.Context, r Request, limit time.Duration) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	request, err := r.build(ctx)
	if err != nil {
		return 0, err
	}
	// Unlike a Client, a Transport follows no redirect and puts no URL in its errors.
	response, err := http.DefaultTransport.RoundTrip(request)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return 0, fmt.Errorf("the receiver did not answer within %v", limit)
	case err != nil:
		return 0, fmt.Errorf("the request failed: %s", r.secrets(request).Hide(err.Error()))
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return response.StatusCode, nil
	}
	return 0, &StatusError{
		Status:  response.StatusCode,
		Reply:   excerpt(response.Body, r.secrets(request)),
		RetryAt: retryAt(response.Header.Get("Retry-After"), time.Now()),
	}
}

func excerpt(body io.Reader, secrets *mask.Set) string {
	start, _ := io.ReadAll(io.LimitReader(body, replyRead)) // the status says enough
	text := strings.Join(strings.Fields(secrets.Hide(string(start))), " ")
	if len(text) > replyShown {
		// The runner masks the secret outputs in the request's body, but would not recognise half of one.
		text = text[:max(0, strings.LastIndexAny(text[:replyShown+1], ` "<`))]
	}
	return strings.ToValidUTF8(text, "")
}

// retryAt reads Retry-After, which is seconds or a date. It returns zero if that asks for no wait.
func retryAt(header string, now time.Time) time.Time {
	var wait time.Duration
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		wait = date.Sub(now)
	}
	if wait <= 0 {
		return time.Time{}
	}
	return now.Add(min(wait, maxRetryAfter)).UTC()
}
