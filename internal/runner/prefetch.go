package runner

import (
	"context"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// prefetch restores files while the runner waits for its first work, so that the restore for that work
// fetches only what has changed. That restore also mends, or reports, whatever goes wrong here.
func (r *runner) prefetch(files content.Ref) {
	ctx, cancel := context.WithCancel(r.shutdown.running)
	done := make(chan struct{})
	go func() {
		defer close(done)
		r.workspace.Prefetch(ctx, files)
	}()
	r.stopPrefetch = func() {
		cancel()
		<-done
	}
}
