package plan

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Apply discards what a plan discards, and accepts the desired spec.
func Apply(w *run.Writer, p *Plan) {
	Discard(w, p.Steps, false)
	// A fork that has lost its start accepts its spec only once it has been made from its parent again.
	if w.Desired == w.Accepted || w.AwaitsParent() {
		return
	}
	w.Emit(&record.Accepted{
		Generation: w.Object.Generation, Workflow: w.Desired.Workflow,
		Reopens: w.State.Outcome != nil && slices.ContainsFunc(p.Steps, func(step *Step) bool { return !step.Stands }),
	})
	declareNewEffects(w)
	w.Unpause(w.State.RunPause(v1alpha1.ReasonWorkspaceConflict))
	if w.Accepted = w.Desired; w.State.Revision == 1 {
		w.Notify(record.Occurred{Type: v1alpha1.EventStarted})
	}
	for _, pause := range slices.Clone(w.State.Pauses) {
		if record.IsHelper(pause.Step) && w.Accepted.Anchor(pause.Step) == nil && w.Accepted.Hook(pause.Step) == nil {
			w.Unpause(pause)
		}
	}
}

// Discard invalidates what is planned for steps. fixRound says that a fix round is the cause.
func Discard(w *run.Writer, steps []*Step, fixRound bool) {
	before := len(w.Events)
	for _, step := range steps {
		if step.DiscardAll {
			w.Emit(&record.Invalidated{Step: step.Name, Cause: step.Cause, Fix: fixRound, Dismiss: step.Dismiss})
		} else if len(step.Discard) > 0 {
			w.Emit(&record.Invalidated{Step: step.Name, Items: step.Discard, Cause: step.Cause})
		}
	}
	if len(w.Events) > before {
		releaseRechecks(w)
		w.Unpause(w.State.RunPause(v1alpha1.ReasonWorkspaceConflict))
	}
	w.ForgetLayouts()
}

// releaseRechecks stops rechecks and forgets how they ended, because the files that they were about are being made anew.
func releaseRechecks(w *run.Writer) {
	if w.Accepted == nil {
		return
	}
	for _, attempt := range w.State.Running {
		if attempt.Task.Role == record.RoleRecheck && !attempt.Stopping {
			w.Emit(&record.Stopping{Attempt: attempt.ID})
		}
	}
	for _, check := range w.Accepted.Judges {
		ended := w.State.TasksOf(check.Name, func(task *record.Task) bool { return task.ID.Role == record.RoleRecheck && task.Unanswered() })
		if len(ended) > 0 {
			w.Unpause(w.State.StepPause(check.Name))
			w.Emit(&record.Released{Step: check.Name, Tasks: ended})
		}
	}
}

// declareNewEffects gives the steps that an edit marks as effects the protection that they would have had from the start.
func declareNewEffects(w *run.Writer) {
	for _, step := range w.Desired.Steps {
		if before := w.Accepted.Step(step.Name); !step.Effect || (before != nil && before.Effect) {
			continue
		}
		declared := &record.EffectsDeclared{}
		for _, inherited := range cmp.Or(w.State.Fork, &record.Forked{}).Inherited {
			if inherited.Task.Step == step.Name && inherited.Attempt != nil && !inherited.PossibleEffect && !w.State.Reproducing() {
				declared.Attempts = append(declared.Attempts, inherited.Attempt.ID)
			}
		}
		for _, attempt := range w.State.Step(step.Name).Attempts {
			if attempt.End == nil || !attempt.End.NotBegun {
				declared.Attempts = append(declared.Attempts, attempt.ID)
			}
		}
		if len(declared.Attempts) > 0 {
			w.Emit(declared)
		}
	}
}
