package supply

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/ahead"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// reserve keeps a free pod for one of the jobs that are still to come, and reports whether one wanted it.
// The runner of a pod that was started for that purpose is told which files to fetch meanwhile.
func (s Stage) reserve(pod *facts.Pod, next *[]ahead.Job) bool {
	used := s.State.Pods[pod.UID] != nil
	i := slices.IndexFunc(*next, func(job ahead.Job) bool { return job.Kind == pod.Kind && (job.Shape.Reusable || !used) })
	if i < 0 {
		return false
	}
	files := (*next)[i].Start.Files
	if call := s.syncOf(pod); call != nil && pod.Ahead != nil && !used && !call.Sync.Prefetching && !files.IsZero() {
		s.Actions.Replies[call.ID] = actions.Reply{Reply: protocol.Reply{Prefetch: files}}
	}
	*next = slices.Delete(*next, i, i+1)
	return true
}

// demandAhead asks for a pod for each job that is still to come. A kind that was refused is not tried again until it has work.
func (s Stage) demandAhead(next []ahead.Job) {
	for _, job := range next {
		demand := actions.Demand{Kind: job.Kind, Shape: job.Shape, Ahead: &facts.Ahead{Generation: s.Object.Generation}}
		if _, failed := s.Facts.CreateFailures[job.Kind]; !failed && s.Clock.Reached(job.NotBefore) {
			demand.Create = 1
		}
		s.Actions.Demand = append(s.Actions.Demand, demand)
	}
}

// callsInOrder puts the calls of pods that were started ahead last, since a pod that has just had work holds the newest files.
func (s Stage) callsInOrder() []facts.Call {
	var first, last []facts.Call
	for _, call := range s.Facts.Calls {
		if pod := s.Facts.Pod(call.Pod); pod != nil && pod.Ahead != nil && s.State.Pods[pod.UID] == nil {
			last = append(last, call)
		} else {
			first = append(first, call)
		}
	}
	return append(first, last...)
}
