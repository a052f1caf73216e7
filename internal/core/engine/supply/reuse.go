package supply

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/ahead"
	"github.com/reprise-dev/reprise/internal/core/engine/caches"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/podstart"
)

// idleLimit is how long a free pod is kept for a step that is still to come.
const idleLimit = 3 * time.Second

// Outlook is what a free pod may still be needed for.
type Outlook struct {
	// Moving says that the run goes on without a resume, and Coming holds the shapes of work that has yet to start.
	Moving bool
	Coming map[string]bool
	// Next says which pods should start before their steps are ready.
	Next ahead.Plan
	// Services holds the pods that services have or wait for.
	Services map[types.UID]bool
}

// free reports whether a pod could take work without a step being able to tell that it was used.
func (s Stage) free(pod *facts.Pod) bool {
	if pod.Leaving() || pod.Exit != nil || pod.Disruption != "" {
		return false
	}
	latest := s.State.Pods[pod.UID]
	// A pod reads Secrets into its variables once, and a resume often follows a change to one.
	if latest == nil {
		return pod.Ahead == nil || pod.Ahead.Generation == s.Object.Generation
	}
	return latest.End != nil && !latest.End.PodSpent && latest.JoinedBy == nil && int64(latest.ID) > s.State.LastResume
}

// keep reports whether a pod has a use, and counts it among those of its kind.
func (s Stage) keep(pod *facts.Pod, p *kindSupply, outlook *Outlook) bool {
	switch latest, call := s.State.Pods[pod.UID], s.syncOf(pod); {
	case outlook.Services[pod.UID]:
		return true
	case latest != nil && latest.End == nil:
		p.busy = append(p.busy, latest)
		// An effect is left to end even if its result is no longer wanted, so that its outcome is known.
		return !s.Stopping(latest) && (!latest.Superseded || latest.Effect)
	case latest == nil && pod.FailedAhead():
		return s.reserve(pod, &outlook.Next.Jobs) // so that no other is tried before there is work
	case latest == nil && pod.Exit != nil && !s.Clock.Reached(pod.Created.Add(podstart.RetryAfter)):
		// Counting it as a pod that is on its way keeps the next one from being made at once.
		p.count(pod)
		return p.jobs > 0
	case latest == nil && pod.Exit != nil:
		return p.jobs > 0 && s.failedToStart(pod) // nothing else remembers the failure
	case !s.free(pod) || (call != nil && call.Sync.Leaving):
		return false
	case latest != nil && call == nil && s.Clock.Reached(latest.EndedAt.Add(silenceLimit)):
		return false
	case p.coming < p.jobs && (latest == nil || p.first.Step.Shape.Reusable):
		// One that waits for a node or a queue does not hold others back, since an autoscaler must see them all.
		if p.count(pod); !pod.Stuck() {
			p.starting++
		}
		return true
	case s.reserve(pod, &outlook.Next.Jobs):
		return true
	case latest == nil && pod.Ahead != nil && outlook.Next.NoOthers:
		return false
	case !outlook.Coming[pod.Kind.Shape] || !outlook.Moving || pod.Obstacle != nil:
		return false
	case p.jobs == 0 && slices.ContainsFunc(s.Queue.Jobs(), func(job *admit.Job) bool { return job.Kind.Shape == pod.Kind.Shape }):
		return false // it read ConfigMaps that have changed since
	default:
		return call == nil || !s.Clock.Reached(call.Since.Add(idleLimit))
	}
}

// dismiss tells the runners that have nothing to do, and whose pods are going, that they can exit.
func (s Stage) dismiss() {
	for _, call := range s.Facts.Calls {
		if latest := s.State.Pods[call.Pod]; s.Actions.Answered(call) || (latest != nil && latest.End == nil) || caches.Saving(s.State, call.Pod) {
			continue
		}
		if pod := s.Facts.Pod(call.Pod); call.Sync.Leaving || (pod != nil && s.Actions.Deletes(pod)) {
			s.Actions.Dismiss(call)
		}
	}
}
