package runner

import (
	"github.com/reprise-dev/reprise/internal/core/content"
)

// prefetch restores files while the runner waits for its first work, so that the restore for that work
// fetches only what has changed. That restore also mends, or reports, whatever goes wrong here.
func (r *runner) prefetch(files content.Ref) {
	r.prefetching.Go(func() { _ = r.workspace.Restore(r.shutdown.running, files) })
}
