package store

import (
	"context"
	"fmt"
	"time"
)

const (
	// stallTimeout is how long an operation may go without progress.
	stallTimeout = 15 * time.Second
	// slowestWrite, in bytes a second, gives a write more time for the data that it has taken in. Drivers
	// and disks buffer that data, and show no progress while they pass it on.
	slowestWrite = 64 << 10
)

// ErrStalled reports a store that does not answer.
var ErrStalled = fmt.Errorf("the store has not answered for %s", stallTimeout)

// watchdog gives up on one operation when it makes no progress. Its timer runs only while the operation
// waits for the store. A backend finds the watchdog in its context.
type watchdog struct {
	// ctx is the operation's context, which giveUp ends.
	ctx context.Context
	// givenUp ends with giveUp too, but not when the caller's context does.
	givenUp context.Context
	giveUp  func()
	// unhook stops listening for an abort.
	unhook func() bool
	// detached says that the backend's calls cannot be interrupted, and so need a goroutine that can be left behind.
	detached bool
	timer    *time.Timer
	// written is the number of bytes that a write has taken in.
	written int64
}

type watchdogKey struct{}

// newWatchdog returns a watchdog that gives up when abort ends, or after it has called stalled.
func newWatchdog(ctx, abort context.Context, detached bool, stalled func()) *watchdog {
	w := &watchdog{detached: detached}
	ctx, cancel := context.WithCancel(context.WithValue(ctx, watchdogKey{}, w))
	givenUp, markGivenUp := context.WithCancel(context.Background())
	w.ctx, w.givenUp, w.giveUp = ctx, givenUp, func() {
		markGivenUp()
		cancel()
	}
	w.unhook = context.AfterFunc(abort, w.giveUp)
	w.timer = time.AfterFunc(stallTimeout, func() {
		if givenUp.Err() == nil {
			stalled()
			w.giveUp()
		}
	})
	return w
}

func watchdogOf(ctx context.Context) *watchdog {
	w, _ := ctx.Value(watchdogKey{}).(*watchdog)
	return w
}

// progress starts the timer afresh. Like pause, it does nothing without a watchdog.
func (w *watchdog) progress() {
	if w != nil {
		w.timer.Reset(stallTimeout + time.Duration(w.written/slowestWrite)*time.Second)
	}
}

// pause stops the timer until the next progress, for a wait that is not the store's fault.
func (w *watchdog) pause() {
	if w != nil {
		w.timer.Stop()
	}
}

// stop ends the operation's context and frees the watchdog.
func (w *watchdog) stop() {
	w.pause()
	w.unhook()
	w.giveUp()
}

// await returns the result of call, or ErrStalled. In that case discard gets the call's value once there is one.
func await[T any](w *watchdog, call func() (T, error), discard func(T)) (T, error) {
	w.progress()
	defer w.pause()
	if w.detached {
		return awaitDetached(w, call, discard)
	}
	value, err := call()
	if err != nil && w.givenUp.Err() != nil {
		discard(value)
		var none T
		return none, ErrStalled
	}
	return value, err
}

func awaitDetached[T any](w *watchdog, call func() (T, error), discard func(T)) (T, error) {
	type result struct {
		value T
		err   error
	}
	results := make(chan result)
	go func() {
		value, err := call()
		select {
		case results <- result{value, err}:
		case <-w.givenUp.Done():
			discard(value)
		}
	}()
	select {
	case got := <-results:
		return got.value, got.err
	case <-w.givenUp.Done():
		var none T
		return none, ErrStalled
	}
}
