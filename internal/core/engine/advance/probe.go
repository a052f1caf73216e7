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
	for step := range p.Accepted.Walk(nil) {
		if len(step.Requires) == 0 || len(step.Set) > 0 {
			continue
		}
		if result := p.State.Task(probeOf(step)).Result; result != nil {
			seen[result.Key] = true
		}
		if !p.finished(step) {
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

// finished reports whether a step or a group around it has a result, or has been supplied with one.
func (p *pass) finished(step *graph.Step) bool {
	whole := p.State.Task(record.TaskID{Step: step.Name})
	return whole.Result != nil || whole.Supplied != nil || (step.Scope.Group != nil && p.finished(step.Scope.Group))
}

func (p *pass) advanceProbe(step *graph.Step) {
	whole := record.TaskID{Step: step.Name}
	if p.Suspended(step.Name) {
		p.pauseOrWait(whole, p.Stopped())
	}
	if p.State.StepPause(step.Name) != nil {
		return
	}
	if _, err := p.probeWith(step, probeOf(step)); err != nil {
		p.pauseOrWait(whole, err)
	}
}

// probeWith reports whether a task has found a step's programs, and offers it if it has yet to look.
func (p *pass) probeWith(step *graph.Step, id record.TaskID) (found bool, _ error) {
	if result := p.State.Task(id).Result; result != nil && result.Key == step.ProbeKey {
		return true, nil
	}
	switch now := lifecycle.Of(p.State, id, step.ProbeKey, step.Retry, p.Clock); {
	case now.Phase == lifecycle.Failed:
		held := lifecycle.HoldOf(p.State.Task(id))
		return false, &hold.Hold{Reason: held.Reason, Cause: held.Cause}
	case now.Phase == lifecycle.Ready && p.Queue.Room(step) > 0:
		return false, p.Queue.Offer(step, record.Started{Task: id, Key: step.ProbeKey})
	default:
		return false, nil
	}
}
