package finish

import (
	"fmt"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Cancel ends a run that has not finished if spec.cancel, spec.deadline, spec.failFast or spec.supersede says so.
func Cancel(w *run.Writer) {
	if w.State.Outcome != nil {
		return
	}
	spec := &w.Object.Spec
	event := record.Occurred{Type: v1alpha1.EventAbandoned, Reason: v1alpha1.ReasonCancelled}
	deadline, err := spec.Deadline.Parse()
	finished, place := &record.Finished{Phase: v1alpha1.PhaseAbandoned, Cancelled: true}, w.Supersede(w.Object)
	switch failure := firstFailure(w.View); {
	case spec.Cancel != "":
		event.Message = phrase.Excerpt(spec.Cancel, phrase.MaxCause)
	case place != nil && place.Value == w.Facts.Successor.Value:
		finished.SupersededBy = w.Facts.Successor.Run
		event.Message = "Superseded by the newer run " + finished.SupersededBy + "."
	case failure != nil:
		// Hooks are told the failure's own reason, so that they can tell it from a run that was no longer wanted.
		event.Pause, event.Step, event.Reason = failure.ID, failure.Step, failure.Reason
		event.Message = "Cancelled by spec.failFast. " + failure.Message
	case spec.Deadline != "" && err == nil && w.Clock.Reached(w.Object.CreationTimestamp.Add(deadline)):
		event.Message = fmt.Sprintf("Cancelled by spec.deadline, %s after the run was created.", spec.Deadline)
	default:
		return
	}
	finished.Message = event.Message
	w.Emit(finished)
	w.Notify(event)
}

// firstFailure returns the pause at which failFast cancels the run, or nil. A spec that waits to be corrected
// or to get its template is no failure, and nor is a hook that could not be delivered.
func firstFailure(v *run.View) *record.Pause {
	if !v.Object.Spec.FailFast {
		return nil
	}
	for _, pause := range v.State.Pauses {
		if info := pause.Reason.Info(); !info.ByDesign && pause.Reason != v1alpha1.ReasonDeliveryFailed && (pause.Step != "" || !info.HoldsSpec) {
			return pause
		}
	}
	return nil
}
