package anchors

import (
	"fmt"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// ReadOnRequest reads the anchors as a resume would, if spec.readAnchors has a new value. It records none of
// them, so only status and previews change.
func (a *Watcher) ReadOnRequest() {
	state, request := a.w.State, a.w.Object.Spec.ReadAnchors
	if request == "" || request == state.AnchorsReadFor || a.w.SpecPending {
		return
	}
	if len(state.Pauses) > 0 && a.w.Desired != nil {
		files := state.Latest
		if state.RunPause(v1alpha1.ReasonQuarantined) != nil {
			files = content.Ref{} // the latest files may be among the damage
		}
		// The journal may have seen this value before, but never with this generation of this object.
		occasion := fmt.Sprint(run.ReadForResume, " preview ", a.w.Object.UID, " ", a.w.Object.Generation)
		if _, err := a.Read(Recorded(state, a.w.Desired), occasion, files); err != nil {
			return
		}
	}
	a.w.Emit(&record.AnchorsRead{For: request})
}
