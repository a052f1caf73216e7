package hooks

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// deliverToSteps takes the steps of a hook a step further with its next event.
func (s Stage) deliverToSteps(hook *graph.Hook, event *record.Occurrence, files content.Ref) {
	scope := hook.Inside(string(event.Key))
	if s.State.ScopeInput(scope) == nil {
		s.Emit(&record.Resolved{
			Task: record.TaskID{Step: hook.Name, Item: scope.Item, Role: record.RoleInput}, Origin: v1alpha1.OriginRan, Key: event.Key, Input: files, Files: files,
		})
	}
	switch progress := s.RunHook(scope); {
	case progress.Done:
		s.Emit(&record.Delivered{Hook: hook.Name})
	case progress.Failure != "":
		s.Emit(&record.NotStarted{Task: taskOf(hook), Key: event.Key, Message: progress.Failure})
		// The next try runs only the steps that have not finished.
		for step := range scope.Walk(s.State.EnteredItems) {
			if held := s.State.TasksOf(step.Name, (*record.Task).Unanswered); held != nil {
				s.Emit(&record.Released{Step: step.Name, Tasks: held, Renew: true})
			}
		}
	default:
		return
	}
	s.Clock.DecideAgain()
}
