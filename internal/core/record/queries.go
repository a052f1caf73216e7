package record

import (
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// TasksOf returns the tasks of a step that match.
func (s *State) TasksOf(step string, matches func(*Task) bool) (ids []TaskID) {
	for _, task := range s.Step(step).Tasks {
		if matches(task) {
			ids = append(ids, task.ID)
		}
	}
	return ids
}

// PossibleEffects returns the tasks at or inside a path whose effect may have happened.
func (s *State) PossibleEffects(text string) (ids []TaskID) {
	path, err := taskpath.Parse(text)
	if err != nil {
		return nil
	}
	step, _ := path.Split()
	steps := []string{step}
	if !slices.ContainsFunc(s.Step(step).Tasks, func(task *Task) bool { return task.PossibleEffect != nil }) {
		steps = slices.Sorted(maps.Keys(s.Steps)) // the path may name a group, or a step in every item
	}
	for _, name := range steps {
		ids = append(ids, s.TasksOf(name, func(task *Task) bool { return task.PossibleEffect != nil && taskpath.Covers(text, task.ID.String()) })...)
	}
	return ids
}

// Refusing reports whether a step has refused and not passed since.
func (s *State) Refusing(step string) bool {
	return slices.ContainsFunc(s.Step(step).Tasks, func(task *Task) bool { return task.Review.Refusal != nil })
}

// HasJudged reports whether a check or an ask has refused or passed, here or in the run's parent.
func (s *State) HasJudged(step string) bool {
	return s.Refusing(step) || s.Step(step).RefusedInParent || slices.ContainsFunc(s.Step(step).Tasks, func(task *Task) bool {
		return task.ID.Role == RoleStep && task.Result != nil && task.Result.Origin != v1alpha1.OriginSkipped
	})
}

// Lineage returns some results and all that their files were built on. It follows results and not the
// graph, because a fixer builds on all that its check saw.
func (s *State) Lineage(ids ...int64) map[int64]bool {
	seen := map[int64]bool{}
	for pending := slices.Clone(ids); len(pending) > 0; {
		id := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; s.Results[id] != nil && !seen[id] {
			seen[id], pending = true, append(pending, s.Results[id].Basis...)
		}
	}
	return seen
}

// Spent returns the total of a meter. That of protocol.TimeMeter is in seconds.
func (s *State) Spent(meter string, now time.Time) float64 {
	if meter == protocol.TimeMeter {
		return s.Busy(now).Seconds()
	}
	return s.Spend[meter]
}

// Abandoned reports whether the run has been given up.
func (s *State) Abandoned() bool {
	return s.Outcome != nil && s.Outcome.Phase == v1alpha1.PhaseAbandoned
}

// Unclaimed reports whether the journal holds an earlier run's work, and nobody has said yet whether to use it.
func (s *State) Unclaimed() bool { return s.RunPause(v1alpha1.ReasonCheckpointExists) != nil }

// Halted reports whether a pause keeps all work from starting: one of the whole run, or for a budget that steps share.
func (s *State) Halted() bool {
	return s.findPause(func(pause *Pause) bool {
		return pause.Step == "" || (pause.Reason == v1alpha1.ReasonBudget && !pause.OwnBudget)
	}) != nil
}

// AwaitsImages reports whether the kubelet may yet name the image of an attempt that has just ended.
func (s *State) AwaitsImages(now time.Time) bool {
	const patience = 10 * time.Second
	for _, attempts := range s.ImageUnknown {
		if now.Sub(attempts[len(attempts)-1].EndedAt) < patience {
			return true
		}
	}
	return false
}
