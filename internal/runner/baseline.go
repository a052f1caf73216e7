package runner

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// baseline is the state of an attempt's copy of its baseline, which goes when the layout is reset.
type baseline struct {
	mu       sync.Mutex
	restored bool
	// abandoned says that a restore was not waited for, and may still be writing.
	abandoned atomic.Bool
}

// restoreBaseline returns the folder that holds the baseline, and fills it on first use.
func (a *attempt) restoreBaseline(ctx context.Context) (string, error) {
	dir := a.layout.baseline()
	_, err := untilDone(ctx, func() (_ struct{}, err error) {
		a.baseline.mu.Lock()
		defer a.baseline.mu.Unlock()
		if !a.baseline.restored {
			err = workspace.New(dir, a.gateway).Restore(ctx, a.given.baseline)
			a.baseline.restored = err == nil
		}
		return struct{}{}, err
	})
	if err != nil {
		if ctx.Err() != nil {
			a.baseline.abandoned.Store(true)
		}
		return "", fmt.Errorf("the baseline could not be restored: %w", err)
	}
	return dir, nil
}
