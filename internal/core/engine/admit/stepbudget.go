package admit

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// OverBudget returns the hold of a task that has used up its step's own budget, or nil.
func OverBudget(v *run.View, step *graph.Step, id record.TaskID) *hold.Hold {
	task := v.State.Task(id.As(record.RoleStep))
	if len(task.Charged) == 0 {
		return nil
	}
	step, _ = v.SettingsOf(step, task.Charged[0])
	if step == nil {
		return nil // Without its settings no attempt starts either, and that says why.
	}
	meters := exhausted(step.Budget, task.Spent)
	if len(meters) == 0 {
		return nil
	}
	return &hold.Hold{
		Reason: v1alpha1.ReasonBudget, OwnBudget: true,
		Cause: "has used up its budget: " + describe(step.Budget, task.Spent, meters) + ". A resume lets it spend as much again, unless an edit has raised the limit",
	}
}

// Allowance returns what a task has left of its step's own budget.
func Allowance(v *run.View, step *graph.Step, id record.TaskID) map[string]float64 {
	task, left := v.State.Task(id.As(record.RoleStep)), map[string]float64{}
	for meter, limit := range step.Budget {
		left[meter] = record.Remaining(limit, task.Spent(meter))
	}
	return left
}

// Remaining returns what a task has left by the lower of its step's budget and the run's.
func Remaining(v *run.View, step *graph.Step, id record.TaskID) map[string]float64 {
	left := Allowance(v, step, id)
	for meter, limit := range v.Accepted.Budget {
		ofRun := record.Remaining(limit, v.State.Spent(meter, v.Facts.Now))
		if own, limited := left[meter]; !limited || ofRun < own {
			left[meter] = ofRun
		}
	}
	return left
}
