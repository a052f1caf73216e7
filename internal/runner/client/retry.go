package client

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"
)

const (
	firstBackoff = 10 * time.Millisecond
	maxBackoff   = time.Second
	// An outage is logged once it has lasted quietOutage, and then every outageReminder.
	quietOutage    = 2 * time.Second
	outageReminder = time.Minute
)

// call repeats a request until it has a final answer or ctx ends.
func (c *Client) call(ctx context.Context, r request) ([]byte, error) {
	began := time.Now()
	for backoff := firstBackoff; ; backoff = min(2*backoff, maxBackoff) {
		turn := c.turn.Load()
		answer, err := c.send(ctx, c.addresses[int(turn)%len(c.addresses)], r)
		switch status := statusOf(err); {
		case err == nil:
			return answer, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case status == http.StatusForbidden:
			c.dismissed()
			return nil, fmt.Errorf("%w: %w", ErrDismissed, err)
		case status == http.StatusRequestEntityTooLarge:
			if !awaitRoom(ctx) {
				return nil, err
			}
		case status == 0:
			c.turn.CompareAndSwap(turn, turn+1)
		case status != http.StatusUnauthorized && status != http.StatusTooManyRequests && status < 500:
			return nil, err
		}
		// The first failure is most often a connection that the gateway closed while it was idle.
		if backoff > firstBackoff && time.Since(began) >= quietOutage {
			c.outage.report(err)
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(backoff/2 + rand.N(backoff/2)):
		}
	}
}

// outage keeps many waiting requests from flooding the pod's log.
type outage struct {
	logf func(format string, args ...any)

	mu       sync.Mutex
	reported time.Time
}

func (o *outage) report(cause error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Since(o.reported) >= outageReminder {
		o.reported = time.Now()
		o.logf("waiting for the gateway: %v", cause)
	}
}
