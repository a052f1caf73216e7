package simulation

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// generationOf returns the generation of the spec in which the user first wrote a resume, or zero.
func (r *run) generationOf(pause string) int {
	return 1 + slices.IndexFunc(r.specs, func(spec *v1alpha1.WorkflowRunSpec) bool {
		return slices.ContainsFunc(spec.Resume, func(entry v1alpha1.Resume) bool { return entry.Pause == pause })
	})
}

// checkMadeAhead checks that no step runs with the Secrets that its pod read before the latest resume was written.
func (w *world) checkMadeAhead(p *pod, assignment *protocol.Assignment) {
	if !pods.StartedAhead(p.object) || w.counts["etcd restored"] > 0 {
		return // an object that has gone back uses its generations again
	}
	w.count("start in a pod made ahead", assignment.Title)
	require(p.madeIn >= p.of.starts[assignment.Attempt].resumedIn, "stale pod: %s begins in a pod from before the resume", assignment.Title)
}
