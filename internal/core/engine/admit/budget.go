package admit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

func checkBudget(w *run.Writer) {
	if meters := Exhausted(w.View, w.Accepted); len(meters) > 0 {
		w.Pause(record.Paused{
			Reason:  v1alpha1.ReasonBudget,
			Message: "The budget is used up: " + DescribeMeters(w.View, w.Accepted, meters) + ". Raise spec.budget, then resume.",
		})
	}
}

// Exhausted returns the meters that are at or past their limits in g.
func Exhausted(v *run.View, g *graph.Graph) []string { return exhausted(g.Budget, spentByRun(v)) }

// DescribeMeters says how each of the meters stands against its limit in g.
func DescribeMeters(v *run.View, g *graph.Graph, meters []string) string {
	return describe(g.Budget, spentByRun(v), meters)
}

// spending returns how much of a meter a run or a task has used.
type spending func(meter string) float64

func spentByRun(v *run.View) spending {
	return func(meter string) float64 { return v.State.Spent(meter, v.Facts.Now) }
}

func exhausted(budget graph.Budget, spent spending) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(budget)), func(meter string) bool { return spent(meter) < budget[meter] })
}

func describe(budget graph.Budget, spent spending, meters []string) string {
	clauses := make([]string, len(meters))
	for i, meter := range meters {
		clauses[i] = fmt.Sprintf("%s is at %s of %s", meter, graph.Amount(meter, spent(meter)), graph.Amount(meter, budget[meter]))
	}
	return strings.Join(clauses, ", ")
}
