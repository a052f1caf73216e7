package engine

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/core/record"
)

// judgeMisfires gives up on a job once a pod has failed to start and a later one has fared no better.
// One failure is not enough, since a node may fail to start one container and start the next.
func (d *decision) judgeMisfires(j *job, unused []*Pod) *hold {
	i := slices.IndexFunc(unused, d.misfired)
	if i < 0 {
		return nil
	}
	// The failed pod may hold the very quota or node that the next one waits for, so here waiting has a deadline.
	first, deadline := unused[i], j.step.Shape.StartDeadline
	if refusal, refused := d.facts.Refusals[j.kind]; refused && d.reached(refusal.Since.Add(deadline)) {
		return cannotStart(misfireOf(first))
	}
	for _, pod := range unused[i+1:] {
		switch {
		case pod.Created.Before(first.Created.Add(retryPodAfter)):
		case d.misfired(pod):
			return cannotStart(misfireOf(pod))
		case pod.Obstacle != nil && d.reached(pod.Created.Add(deadline)):
			return cannotStart(misfireOf(first))
		}
	}
	return nil
}

// misfired reports whether a pod failed by itself before it took work, and none of its kind has begun any since.
func (d *decision) misfired(pod *Pod) bool {
	if pod.Exit == nil || pod.Exit.Message == "" || pod.Disruption != "" {
		return false
	}
	return !slices.ContainsFunc(d.state.Running, func(attempt *record.Attempt) bool {
		return attempt.Runner.Shape == pod.Kind.Shape && !attempt.StartedAt.Before(pod.Created)
	})
}

func misfireOf(pod *Pod) string {
	return "pod " + pod.Name + " ended before it took work: " + pod.Exit.Message
}
