package resume

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Wake ends the pauses whose time has come.
func Wake(w *run.Writer) {
	for _, pause := range slices.Clone(w.State.Pauses) {
		// A suspension ends by the spec, in which its end may have been put off.
		if pause.Until.IsZero() || pause.Reason == v1alpha1.ReasonSuspended || !w.Clock.Reached(pause.Until) {
			continue
		}
		if w.AutoResume(pause); pause.Reason == v1alpha1.ReasonDecisionRequired {
			expire(w, pause)
			continue
		}
		due := w.State.TasksOf(pause.Step, func(task *record.Task) bool {
			return task.Unanswered() && !task.Last.End.Until.IsZero() && !task.Last.End.Until.After(w.Clock.Now)
		})
		w.Emit(&record.Released{Step: pause.Step, Tasks: due})
	}
}

// expire ends a question that nobody answered in time. Silence approves nothing, so the step fails.
func expire(w *run.Writer, pause *record.Pause) {
	task := record.TaskID{Step: pause.Step}
	if step := w.Accepted.Step(pause.Step); step != nil && step.AllowFailure {
		w.Emit(&record.Released{
			Step: pause.Step, Tasks: []record.TaskID{task},
			Supplied: &record.Supplied{Origin: v1alpha1.OriginExpired, Outputs: askOutputs(v1alpha1.Resume{}, true)},
		})
		return
	}
	w.PauseFor(task, &hold.Hold{
		Reason: v1alpha1.ReasonStepFailed, Cause: "expired: nobody answered by " + pause.Until.Format(time.RFC3339) + ". A resume asks again",
	})
}
