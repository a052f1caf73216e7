package admit

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// FollowSuspensions makes the Suspended pauses follow spec.suspend and spec.stop, and stops what spec.stop names.
func FollowSuspensions(w *run.Writer) {
	for _, pause := range slices.Clone(w.State.Pauses) {
		if pause.Reason == v1alpha1.ReasonSuspended && !w.Suspended(pause.Step) && !w.AwaitsVerdict(pause) {
			w.AutoResume(pause)
		}
	}
	if w.Suspended("") && w.State.Outcome == nil {
		w.PauseRun(record.Paused{Reason: v1alpha1.ReasonSuspended, Message: "spec.suspend holds the run."})
	}
	for _, attempt := range w.State.Running {
		if !attempt.Stopping && w.Suspended(attempt.Task.Step) {
			w.Emit(&record.Stopping{Attempt: attempt.ID})
		}
	}
}
