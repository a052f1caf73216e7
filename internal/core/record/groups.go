package record

import (
	"cmp"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// A group has two tasks for each of its items. That with RoleInput gets the files that the item's steps
// start from, and the group's own gets their merge. The steps are recorded under their paths, like any other.

// ScopeInput returns the input that a group has given to the steps of a scope, or nil.
func (s *State) ScopeInput(scope *graph.Scope) *Result {
	if task := s.tasks[TaskID{Step: scope.Group.Name, Item: scope.Item, Role: RoleInput}]; task != nil {
		return task.Result
	}
	return nil
}

// EnteredItems returns the items of a group whose steps have been given their input.
func (s *State) EnteredItems(group *graph.Step) (items []string) {
	for _, task := range s.Step(group.Name).Tasks {
		if task.ID.Role == RoleInput && task.Result != nil && (task.ID.Item != "") == group.HasItems() {
			items = append(items, task.ID.Item)
		}
	}
	return items
}

// Knows reports whether an item has begun, as a task of its own or as the steps of a group.
func (s *State) Knows(id TaskID) bool {
	return s.Task(id).Touched() || s.Task(id.As(RoleInput)).Result != nil
}

// begunAt returns the position at which an item's current work began, or 0 if it has none.
func (s *State) begunAt(id TaskID) int64 {
	switch task, input := s.Task(id), s.Task(id.As(RoleInput)).Result; {
	case input != nil:
		return input.ID
	case task.Result != nil:
		return task.Result.ID
	case task.Last != nil:
		return int64(task.Last.ID)
	default:
		return 0
	}
}

// ItemsAfter returns the items of a step that have begun after one of them. If the items are chained, those build on it.
func (s *State) ItemsAfter(step *graph.Step, item string) (items []string) {
	since, role := s.begunAt(TaskID{Step: step.Name, Item: item}), RoleStep
	if step.Group != nil {
		role = RoleInput
	}
	for _, task := range s.Step(step.Name).Tasks {
		if since > 0 && task.ID.Role == role && task.ID.Item != "" && s.begunAt(task.ID.As(RoleStep)) > since {
			items = append(items, task.ID.Item)
		}
	}
	return items
}

// InputOf returns the files that a step with a result has started from.
func (s *State) InputOf(step string) content.Ref {
	first := s.Result(step)
	for _, task := range s.Step(step).Tasks {
		if task.ID.Role == RoleInput && task.Result != nil && (first == nil || task.Result.ID < first.ID) {
			first = task.Result
		}
	}
	return cmp.Or(first, &Result{}).Input
}

// StepsDone counts the steps of a scope that have a result, with those inside its groups in place of the groups.
func (s *State) StepsDone(scope *graph.Scope) (done int) {
	for _, step := range scope.Steps {
		if result := s.Result(step.Name); result != nil {
			done += max(1, result.Steps)
		}
	}
	return done
}

// RefusingInside returns the steps inside a group, or inside one item, that have refused and not passed since.
func (s *State) RefusingInside(path string) (steps []string) {
	for _, step := range s.Judging {
		if (s.Refusing(step) || (s.Step(step).RefusedInParent && s.Result(step) == nil)) && taskpath.Covers(path, step) {
			steps = append(steps, step)
		}
	}
	return steps
}

// isBuiltOn reports whether other results can name this one in their Basis.
func (r *Result) isBuiltOn() bool {
	return r.Task == TaskID{Step: r.Task.Step} || r.Task.Role == RoleSync || r.Task.Role == RoleInput || r.Steps > 0
}
