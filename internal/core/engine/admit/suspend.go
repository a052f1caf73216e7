package admit

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// FollowSuspensions makes the Suspended pauses follow spec.suspend and spec.stop, and stops what spec.stop names.
func FollowSuspensions(w *run.Writer) {
	for _, pause := range slices.Clone(w.State.Pauses) {
		switch {
		case pause.Reason != v1alpha1.ReasonSuspended || w.AwaitsVerdict(pause):
		case !w.Suspended(pause.Step):
			w.AutoResume(pause)
		case pause.Step != "" && pause.Message != phrase.Excerpt(w.Stopped().Message(pause.Step), phrase.MaxMessage):
			w.Unpause(pause) // the step pauses again, with the new end or reason
		}
	}
	if w.Suspended("") && w.State.Outcome == nil {
		held := w.Suspension("spec.suspend holds the run")
		w.PauseRun(record.Paused{Reason: held.Reason, Until: held.Until, Message: phrase.Sentence(held.Cause)})
	}
	if until := w.Object.Spec.SuspendUntil; until != nil && w.State.Outcome == nil {
		w.Clock.Reached(until.UTC())
	}
	for _, attempt := range w.State.Running {
		if !attempt.Stopping && w.Suspended(attempt.Task.Step) {
			w.Emit(&record.Stopping{Attempt: attempt.ID})
		}
	}
}
