package advance

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// HookProgress is where the steps of a hook stand for one event.
type HookProgress struct {
	Done bool
	// Failure is the message of the first step that cannot go on, once nothing else runs.
	Failure string
}

// RunHook advances the steps that a hook has for one event. They run beside a run that may be paused or
// finished, so a step that is held opens no pause. It fails the delivery instead.
func (s Stage) RunHook(scope *graph.Scope) (progress HookProgress) {
	p := &pass{Stage: s, probed: true, failure: &progress.Failure}
	p.Coming, p.FanOuts = map[string]bool{}, map[string]*expand.Layout{}
	p.advanceScope(scope)
	if _, progress.Done = s.Expand.Basis(scope.End); p.runsInside(scope) || slices.ContainsFunc(s.Queue.Jobs(), func(job *admit.Job) bool { return scope.Holds(job.Start.Task.Step) }) {
		progress.Failure = ""
	}
	return progress
}
