package simulation

import (
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// checkMadeAhead checks that no step runs with the Secrets that its pod read before the latest resume.
func (w *world) checkMadeAhead(p *pod, assignment *protocol.Assignment) {
	if !pods.StartedAhead(p.object) || w.counts["etcd restored"]+w.counts["chain salvaged"] > 0 {
		return // a journal that has gone back uses its positions again
	}
	w.count("start in a pod made ahead", assignment.Title)
	require(p.madeAt >= p.of.starts[assignment.Attempt].lastResume, "stale pod: %s begins in a pod from before the resume", assignment.Title)
}
