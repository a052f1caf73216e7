package plan

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Step is what becomes of one step.
type Step struct {
	Name    string
	Removed bool
	// Stands says that the step's result is reused. Otherwise Cause says why it is not.
	Stands bool
	Cause  string

	// DiscardAll says that all its tasks are invalidated. Otherwise Discard holds the items that are, and
	// Reopen those of a group that lose only their own result. The item "" is the step as a whole.
	DiscardAll      bool
	Discard, Reopen sets.Set[string]
	// Loses says that finished or running work is among that, and Asked that the resume itself calls for it.
	Loses, Asked bool
	// Dismiss says that the step will no longer judge what it has found.
	Dismiss bool

	// step is nil if the step is removed.
	step *graph.Step
	// falls says that some of the step is to run again, and whole that all of it is.
	falls, whole bool
	// followed says that what comes after the step has been discarded too.
	followed bool
	// omitted says that the step has no result and will get none, because its group has failed or a resume skips it.
	omitted bool
	// repeated is what a fix round is going to discard of the step, or nil.
	repeated *Step
	// reusedSteps and newSteps count the steps inside a group that the plan does not list.
	reusedSteps, newSteps int
}

// Definition returns the step in the desired spec, or nil if it is removed.
func (s *Step) Definition() *graph.Step { return s.step }

// ToRun reports whether the step has work to do.
func (s *Step) ToRun() bool { return !s.Stands && !s.Removed && !s.omitted }

// discards reports whether the plan invalidates any task of the step.
func (s *Step) discards() bool { return s.DiscardAll || s.Discard.Len()+s.Reopen.Len() > 0 }

// fall notes that some of the step is to run again. The first cause stands.
func (s *Step) fall(cause string) {
	if !s.falls {
		s.Stands, s.falls, s.Cause = false, true, cause
	}
}

// discardWork plans to invalidate whatever the step has itself.
func (s *Step) discardWork(state *record.State, cause string) {
	history := state.Step(s.Name)
	s.Stands, s.falls, s.whole, s.Cause = false, true, true, cause
	s.DiscardAll = state.StepPause(s.Name) != nil || len(history.Prefer) > 0 || history.Fix != nil
	for _, task := range history.Tasks {
		s.DiscardAll = s.DiscardAll || task.Progress != record.Progress{}
		s.Loses = s.Loses || task.IsWork()
	}
}

// add makes the step lose what another plan for it does, too.
func (s *Step) add(other *Step) {
	s.Stands, s.omitted, s.falls, s.Cause = false, false, true, other.Cause
	s.DiscardAll, s.Loses, s.whole = s.DiscardAll || other.DiscardAll, s.Loses || other.Loses, s.whole || other.whole
	if s.Discard, s.Reopen = s.Discard.Union(other.Discard), s.Reopen.Union(other.Reopen); other.whole {
		s.reusedSteps, s.newSteps = 0, max(s.newSteps, other.newSteps)
	}
}

// keepsItem reports whether an item's result is left as it is, also by a fix round that is due.
func (s *Step) keepsItem(item string) bool {
	return !s.whole && !s.Discard.Has(item) && !s.Reopen.Has(item) && (s.repeated == nil || s.repeated.keepsItem(item))
}
