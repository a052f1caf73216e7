package status

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

const maxLocks = 20

// locks lists the locks that the run holds, and then those that it waits for.
func (in Input) locks() (shown []v1alpha1.LockStatus) {
	for _, state := range []v1alpha1.LockState{v1alpha1.LockHeld, v1alpha1.LockWaiting} {
		for _, request := range in.State.Locks.Open {
			for _, claim := range request.Locks {
				if request.Acquired == (state == v1alpha1.LockHeld) && len(shown) < maxLocks {
					shown = append(shown, v1alpha1.LockStatus{LockID: claim.LockID, Step: phrase.Clip(request.Path(), phrase.MaxCause), State: state})
				}
			}
		}
	}
	return shown
}
