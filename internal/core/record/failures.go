package record

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Failed reports whether the task's latest attempt has gone wrong, and nothing has answered that. An attempt
// that was stopped or asked to pause has not.
func (p *Progress) Failed() bool {
	return p.Unanswered() && !p.Last.End.Reason.ByDesign() && !p.Last.CutByTheEnd
}

// Outcome tells in a word how an attempt has ended. One that the end of its run cut short is Cancelled.
func (a *Attempt) Outcome() v1alpha1.Reason {
	if a.CutByTheEnd && a.End.Reason != "" {
		return v1alpha1.ReasonCancelled
	}
	return cmp.Or(a.End.Reason, v1alpha1.ReasonSucceeded)
}

// Failed reports whether a step without a result has failed, or a step inside it has.
func (s *State) Failed(step *graph.Step) bool {
	history := s.Step(step.Name)
	if s.Result(step.Name) != nil {
		return false
	}
	if history.abandonedFailing || (history.pause != nil && !history.pause.Reason.ByDesign()) {
		return true
	}
	if step.Group == nil {
		return slices.ContainsFunc(history.Tasks, (*Task).Failed)
	}
	return slices.ContainsFunc(s.EnteredItems(step), func(item string) bool { return s.ItemFailed(step, item) })
}

// ItemFailed is Failed for one item of a step.
func (s *State) ItemFailed(step *graph.Step, item string) bool {
	task := s.Task(TaskID{Step: step.Name, Item: item})
	if step.Group == nil || task.Result != nil {
		return task.Failed()
	}
	scope := step.Inside(item)
	return slices.ContainsFunc(scope.Steps, s.Failed) || (item != "" && s.Failed(scope.End))
}

// Begun reports whether work on a step has begun, or on one item of it.
func (s *State) Begun(step *graph.Step, item string) bool {
	if item == "" {
		return s.Step(step.Name).Begun()
	}
	id := TaskID{Step: step.Name, Item: item}
	return s.Task(id).Last != nil || s.Task(id.As(RoleInput)).Result != nil
}

// noteAbandoned keeps, before the pauses close, which steps had failed, and which attempts the end cuts short.
func (s *State) noteAbandoned() {
	for _, pause := range s.Pauses {
		if pause.Step != "" && !pause.Reason.ByDesign() {
			s.step(pause.Step).abandonedFailing = true
		}
	}
	for _, attempt := range s.Running {
		attempt.CutByTheEnd = !attempt.Effect
	}
}
