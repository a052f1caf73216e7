package advance

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// identifyImage starts a pod to learn what the tag of a task's image means, since only a node can tell that. One pod
// serves all the tasks that would find the same.
func (p *pass) identifyImage(t *expand.Task) (standing, error) {
	step, err := p.Expand.StepFor(t)
	if err != nil {
		return standing{}, err
	}
	p.expect(step)
	probe := step.ImageProbe()
	start := record.Started{Task: t.ID.As(record.RoleImage), Key: graph.Key(probe.Shape.ID)}
	if slices.ContainsFunc(p.Queue.Jobs(), func(job *admit.Job) bool { return job.Start.Key == start.Key }) ||
		slices.ContainsFunc(p.State.Running, func(a *record.Attempt) bool { return a.Key == start.Key }) {
		return standing{busy: true}, nil
	}
	switch now := lifecycle.Of(p.State, start.Task, start.Key, step.Retry, p.Clock); {
	case now.Phase == lifecycle.Failed:
		return standing{held: lifecycle.HoldOf(p.State.Task(start.Task))}, nil
	case now.Phase == lifecycle.Ready && p.Queue.Room(step) > 0:
		return standing{busy: true}, p.Queue.Offer(probe, start)
	default:
		return standing{busy: true}, nil
	}
}
