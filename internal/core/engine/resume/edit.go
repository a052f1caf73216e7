package resume

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/fork"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// JudgeEdit accepts the desired spec if that is harmless. Otherwise it pauses the run, or leaves the edit
// for the resume of a step that it changes. It reports whether it had the facts to decide.
func (s Stage) JudgeEdit() (decided bool) {
	if s.State.Abandoned() {
		return true
	}
	// A reproduction has its parent's templates, whatever has become of the stored ones.
	takesTemplates := s.ReadsStoredTemplates() && s.Object.Spec.Parent != nil && s.Object.Spec.Parent.Mode == v1alpha1.ModeReproduce
	if s.AwaitsParent() && ((s.Desired != nil && !s.SpecPending) || takesTemplates) {
		if started, decided := fork.Start(s.Writer); !started {
			return decided
		}
	}
	if s.SpecPending {
		return false
	}
	if s.Desired == nil {
		s.Unpause(s.State.RunPause(v1alpha1.ReasonSpecChanged))
		s.PauseRun(record.Paused{Reason: v1alpha1.ReasonInvalidSpec, Message: describeProblems(s.Problems)})
		return true
	}
	s.AutoResume(s.State.RunPause(v1alpha1.ReasonInvalidSpec))
	if s.SpecAccepted() || s.State.Unclaimed() {
		s.AutoResume(s.State.RunPause(v1alpha1.ReasonSpecChanged))
		return true
	}
	p, err := s.Judge.Planner.Plan(plan.Request{})
	if err != nil {
		return false
	}
	if p.Requires != "" {
		s.PauseRun(record.Paused{Reason: v1alpha1.ReasonSpecChanged, Message: p.Objection()})
		return true
	}
	s.AutoResume(s.State.RunPause(v1alpha1.ReasonSpecChanged))
	if !slices.ContainsFunc(s.State.Pauses, s.editsPausedStep) {
		plan.Apply(s.Writer, p, s.Desired)
	}
	return true
}

func describeProblems(problems graph.Problems) string {
	remedy := "Create the template"
	for _, problem := range problems {
		if problem.Missing == "" {
			remedy = "Correct the spec"
		}
	}
	return fmt.Sprintf("%s\n%s, and the run goes on by itself.", problems, remedy)
}

func (s Stage) editsPausedStep(pause *record.Pause) bool {
	return pause.Step != "" && !record.IsHelper(pause.Step) && pause.Reason != v1alpha1.ReasonSuspended && s.Edited(pause.Step)
}

// Claim makes the journal that of the run's object. Work that an earlier object of the same name has left is
// neither used nor dropped until someone says which.
func Claim(w *run.Writer) {
	if w.State.Owner == w.Object.UID {
		return
	}
	claimed := &record.Claimed{Owner: w.Object.UID, Version: w.Object.ResourceVersion}
	if w.State.Position == 0 {
		claimed.TakeOvers = w.Facts.TakeOvers
	}
	if w.Emit(claimed); w.Accepted == nil || !w.State.HasWork() {
		return
	}
	done := 0
	for _, step := range w.Accepted.Pipeline.Steps {
		if w.State.Result(step.Name) != nil {
			done++
		}
	}
	w.Pause(record.Paused{Reason: v1alpha1.ReasonCheckpointExists, Message: fmt.Sprintf(
		"An earlier run of this name left checkpoints, with %d of its %d steps finished. Go on from them, or start fresh.",
		done, len(w.Accepted.Pipeline.Steps))})
}
