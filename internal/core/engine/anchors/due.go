package anchors

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Uncompared returns the anchors that must be compared before a task, which is an effect or a question, goes on
// with its input.
//
// A change that is first seen after an effect counts as its doing, so an anchor must have been read since the steps
// before the effect ended. An anchor that accepts drift is read as late as can be, so that the task has the newest files.
func (a *Watcher) Uncompared(l *expand.Layout, task record.TaskID, input expand.Input) []*graph.Anchor {
	state := a.w.State
	return slices.DeleteFunc(Recorded(state, a.w.Accepted), func(anchor *graph.Anchor) bool {
		var lastWork int64
		switch {
		case !anchor.ReadBefore(l.Step):
			return true
		case anchor.AcceptsDrift:
			lastWork = max(lastCommand(state, slices.Concat(l.Basis, input.From)), lastRecheck(state))
			if state.Task(task).Last != nil {
				lastWork = max(lastWork, state.LastEffect.Position)
			}
		default:
			lastWork = lastCommand(state, l.Basis)
		}
		recorded := state.Anchors[anchor.Read.Name]
		return recorded.Position > lastWork && recorded.Moved == nil
	})
}

// lastCommand returns the position of the latest result in a lineage that a command has made.
func lastCommand(state *record.State, basis graph.Basis) (position int64) {
	for id := range state.Lineage(basis...) {
		result := state.Results[id]
		if result.Task.Role == record.RoleInput || (result.Steps > 0 && result.Items == nil) {
			continue // it only passes files on
		}
		if origin := result.Origin; origin != v1alpha1.OriginAnswered && origin != v1alpha1.OriginImported && origin != v1alpha1.OriginSkipped {
			position = max(position, id)
		}
	}
	return position
}

// lastRecheck returns the position at which a check last passed again.
func lastRecheck(state *record.State) (position int64) {
	for _, check := range state.Judging {
		for _, task := range state.Step(check).Tasks {
			if task.ID.Role == record.RoleRecheck && task.Result != nil {
				position = max(position, task.Result.ID)
			}
		}
	}
	return position
}
