package memoize

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// MayHit reports whether a memoized step would be looked up after a resume with this from, which may be empty.
func MayHit(v *run.View, step *graph.Step, from string) bool {
	id := record.TaskID{Step: step.Name}
	return !v.State.Reproducing() && RunsAgainFrom(v, step, id) == "" && !follows(step, id, from) && !needsContext(v, id)
}

// RunsAgainFrom returns the path from which a fork or a resume has asked to run again, if that includes a task. Otherwise it returns "".
func RunsAgainFrom(v *run.View, step *graph.Step, id record.TaskID) string {
	paths := []string{cmp.Or(v.Object.Spec.Parent, &v1alpha1.Parent{}).From}
	for _, verdict := range v.State.Verdicts {
		if verdict.Accepted() {
			paths = append(paths, verdict.Entry.From)
		}
	}
	if i := slices.IndexFunc(paths, func(from string) bool { return follows(step, id, from) }); i >= 0 {
		return paths[i]
	}
	return ""
}

// follows reports whether a task is at a path, inside it, or after it.
func follows(step *graph.Step, id record.TaskID, from string) bool {
	path, _ := taskpath.Parse(from)
	origin, _ := step.Scope.Graph.Find(path)
	if origin == nil {
		return false
	}
	// The later items of a chain come after it too. The earlier ones have their results.
	for around := origin; around != nil; around = around.Scope.Group {
		if around.Chained() && taskpath.Covers(around.Name, id.String()) {
			return true
		}
	}
	return step.After(origin) || taskpath.Covers(from, id.String())
}
