package client

import (
	"context"
	"errors"
	"time"
)

// ErrOverLimit reports a write that the store refuses because the namespace is at its limit. The error has the figures.
var ErrOverLimit = errors.New("the store refuses more")

// roomInterval is how often a refused write is tried again, within the time for which the run's status shows the refusal.
const roomInterval = 5 * time.Second

type patienceKey struct{}

// WaitForRoom returns a context in which a write that is over the limit is tried again for that long.
func WaitForRoom(ctx context.Context, patience time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, time.Now().Add(patience))
}

// awaitRoom waits until a refused write may be tried again, and reports whether it may.
func awaitRoom(ctx context.Context) bool {
	if until, _ := ctx.Value(patienceKey{}).(time.Time); time.Until(until) < roomInterval {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(roomInterval):
		return true
	}
}
