package engine

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// probe looks for the programs that unfinished steps require, once for all steps that would find
// the same. It reports whether all were found, which no step starts without.
func (d *decision) probe() bool {
	seen := map[graph.Key]bool{}
	var unfinished []*graph.Step
	for _, step := range d.accepted.Steps {
		if len(step.Requires) == 0 {
			continue
		}
		if result := d.state.Task(probeOf(step)).Result; result != nil {
			seen[result.Key] = true
		}
		if whole := d.state.Task(record.TaskID{Step: step.Name}); whole.Result == nil && whole.Supplied == nil {
			unfinished = append(unfinished, step)
		}
	}
	found := true
	for _, step := range unfinished {
		if !seen[step.ProbeKey] {
			seen[step.ProbeKey], found = true, false
			d.advanceProbe(step)
		}
	}
	return found
}

func probeOf(step *graph.Step) record.TaskID {
	return record.TaskID{Step: step.Name, Role: record.RoleProbe}
}

func (d *decision) advanceProbe(step *graph.Step) {
	task := d.state.Task(probeOf(step))
	if d.suspended(step.Name) {
		d.stumble(record.TaskID{Step: step.Name}, stopped())
	}
	if task.Running() || task.Superseded != nil || d.state.StepPause(step.Name) != nil {
		return
	}
	if task.Unanswered() && task.Last.Key == step.ProbeKey {
		// A probe changes nothing, so one that was cut short simply starts again.
		if reason := task.Last.End.Reason; reason != v1alpha1.ReasonInterrupted && reason != v1alpha1.ReasonSuspended {
			d.pauseStep(step.Name, step.Name, &hold{reason: reason, cause: causeOf(task)})
			return
		}
	}
	if d.room(step) > 0 {
		if err := d.addJob(step, record.Started{Task: task.ID, Key: step.ProbeKey}); err != nil {
			d.stumble(task.ID, err)
		}
	}
}
