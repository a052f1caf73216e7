package plan

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Apply discards what a plan discards, and accepts the desired graph that it was made for.
func Apply(w *run.Writer, p *Plan, desired *graph.Graph) {
	discard(w, p, false)
	w.ForgetLayouts()
	// A fork that has lost its start accepts its spec only once it has been made from its parent again.
	if desired == w.Accepted || w.AwaitsParent() {
		return
	}
	before := w.Accepted
	w.Accept(desired, w.State.Outcome != nil && slices.ContainsFunc(p.Steps, (*Step).ToRun))
	for _, edit := range p.ApprovalEdits {
		edit.By = w.State.ResumedBy()
		w.Emit(&record.ApprovalEdited{ApprovalEdit: edit})
	}
	declareNewEffects(w, before)
	followMovedEffects(w, before)
	w.Unpause(w.State.RunPause(v1alpha1.ReasonWorkspaceConflict))
	if w.State.Revision == 1 {
		w.Notify(record.Occurred{Type: v1alpha1.EventStarted})
	}
	for _, pause := range slices.Clone(w.State.Pauses) {
		if record.IsHelper(pause.Step) && w.Accepted.Anchor(pause.Step) == nil && w.Accepted.Hook(pause.Step) == nil {
			w.Unpause(pause)
		}
	}
}

// DiscardForRound discards what a fix round repeats.
func DiscardForRound(w *run.Writer, p *Plan) {
	discard(w, p, true)
	for _, planned := range p.Steps {
		if planned.discards() {
			w.Expand.Cache.Forget(planned.step)
		}
	}
}

func discard(w *run.Writer, p *Plan, fixRound bool) {
	before := len(w.Events)
	for _, step := range p.Steps {
		if step.DiscardAll {
			w.Emit(&record.Invalidated{Step: step.Name, Cause: step.Cause, Fix: fixRound, Dismiss: step.Dismiss})
			continue
		}
		if step.Discard.Len() > 0 {
			w.Emit(&record.Invalidated{Step: step.Name, Items: sets.List(step.Discard), Cause: step.Cause})
		}
		if reopened := step.Reopen.Difference(step.Discard); reopened.Len() > 0 {
			w.Emit(&record.Invalidated{Step: step.Name, Items: sets.List(reopened), Cause: step.Cause, KeepInput: true})
		}
	}
	if len(w.Events) > before {
		releaseRechecks(w)
		w.Unpause(w.State.RunPause(v1alpha1.ReasonWorkspaceConflict))
	}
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
	ended := func(step string) []record.TaskID {
		return w.State.TasksOf(step, func(task *record.Task) bool { return task.ID.Role == record.RoleRecheck && task.Unanswered() })
	}
	for _, check := range w.Judges(w.Accepted, func(step string) bool { return ended(step) != nil }) {
		w.Unpause(w.State.StepPause(check.Name))
		w.Emit(&record.Released{Step: check.Name, Tasks: ended(check.Name)})
	}
}

// declareNewEffects gives the steps that an edit marks as effects the protection that they would have had from the start.
func declareNewEffects(w *run.Writer, old *graph.Graph) {
	inheritedBy := map[string][]*record.InheritedTask{}
	for _, inherited := range cmp.Or(w.State.Fork, &record.Forked{}).Inherited {
		inheritedBy[inherited.Task.Step] = append(inheritedBy[inherited.Task.Step], inherited)
	}
	for _, name := range slices.Sorted(maps.Keys(w.State.Steps)) {
		step, before := w.Accepted.Step(name), old.Step(name)
		if step == nil || !step.Effect || (before != nil && before.Effect) {
			continue
		}
		declared := &record.EffectsDeclared{}
		for _, inherited := range inheritedBy[name] {
			if inherited.Attempt != nil && !inherited.PossibleEffect && !w.State.Reproducing() {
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

// followMovedEffects keeps an effect from happening again only because an edit has put it in a group or taken it
// out of one. A new effect counts as one that the edit removes if it has the same name.
func followMovedEffects(w *run.Writer, old *graph.Graph) {
	if old == nil {
		return
	}
	removed := map[string]*graph.Step{}
	for step := range old.Walk(nil) {
		if step.Effect && w.Accepted.Step(step.Name) == nil {
			removed[step.LocalName] = step
		}
	}
	for step := range w.Accepted.Walk(nil) {
		was := removed[step.LocalName]
		if was == nil || !step.Effect || old.Step(step.Name) != nil {
			continue
		}
		moved := &record.EffectsDeclared{MovedTo: step.Name}
		for _, task := range w.State.Step(was.Name).Tasks {
			if task.PossibleEffect != nil {
				moved.Attempts = append(moved.Attempts, task.PossibleEffect.ID)
			}
		}
		if moved.Attempts != nil {
			w.Emit(moved)
		}
	}
}
