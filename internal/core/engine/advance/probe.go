package advance

import (
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// probe looks for the programs that unfinished steps require, once for all steps that would find
// the same. It reports whether all were found. No step starts until they are.
func (p *pass) probe() (found bool) {
	seen := map[graph.Key]bool{}
	var unfinished []*graph.Step
	for _, step := range p.Accepted.Steps {
		if len(step.Requires) == 0 {
			continue
		}
		if result := p.State.Task(probeOf(step)).Result; result != nil {
			seen[result.Key] = true
		}
		if whole := p.State.Task(record.TaskID{Step: step.Name}); whole.Result == nil && whole.Supplied == nil {
			unfinished = append(unfinished, step)
		}
	}
	found = true
	for _, step := range unfinished {
		if !seen[step.ProbeKey] {
			seen[step.ProbeKey], found = true, false
			p.advanceProbe(step)
		}
	}
	return found
}

func probeOf(step *graph.Step) record.TaskID {
	return record.TaskID{Step: step.Name, Role: record.RoleProbe}
}

func (p *pass) advanceProbe(step *graph.Step) {
	id, whole := probeOf(step), record.TaskID{Step: step.Name}
	if p.Suspended(step.Name) {
		p.pauseOrWait(whole, hold.Stopped())
	}
	switch now := lifecycle.Of(p.State, id, step.ProbeKey, step.Retry, p.Clock); {
	case p.State.StepPause(step.Name) != nil:
	case now.Phase == lifecycle.Failed:
		held := lifecycle.HoldOf(p.State.Task(id))
		p.pauseOrWait(whole, &hold.Hold{Reason: held.Reason, Cause: held.Cause})
	case now.Phase == lifecycle.Ready && p.Queue.Room(step) > 0:
		if err := p.Queue.Offer(step, record.Started{Task: id, Key: step.ProbeKey}); err != nil {
			p.pauseOrWait(id, err)
		}
	}
}
