package engine

import (
	"cmp"
	"errors"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// errBusy says that something waits for a helper task that is under way.
var errBusy = errors.New("waiting for an errand")

// maxHelperInterruptions is how often a helper task's pod may be lost before the helper task counts as failed.
const maxHelperInterruptions = 3

// helper returns how the helper task with this key ended, and has it run if it has not. A helper task
// changes nothing that a step could tell, so one that was cut short simply starts again.
func (d *decision) helper(step *graph.Step, start record.Started) (*record.Attempt, error) {
	task, interruptions := d.state.Task(start.Task), 0
	for attempt := task.LastEnded(); attempt != nil; attempt = attempt.Previous {
		if attempt.Key != start.Key || attempt.End.Reason == v1alpha1.ReasonSuspended {
			continue
		}
		if interruptions++; attempt.End.Reason != v1alpha1.ReasonInterrupted || interruptions == maxHelperInterruptions {
			return attempt, nil
		}
	}
	if task.Running() || d.hasJob(start.Task) {
		return nil, errBusy
	}
	return nil, cmp.Or(d.addJob(step, start), errBusy)
}

// failureOf tells why a helper task failed, with the last line of its log, which usually names the cause.
func failureOf(ending *record.Ended) string {
	log := strings.TrimSpace(printable(ending.LogTail))
	if log == "" {
		return clip(ending.Message, maxCause)
	}
	return clip(log[strings.LastIndex(log, "\n")+1:], maxCause/2) + " (" + clip(ending.Message, maxCause/4) + ")"
}

// stepOf returns what an attempt runs and the graph that says so, or nil if the spec no longer has it.
func (d *decision) stepOf(attempt *record.Attempt) (*graph.Step, *graph.Graph) {
	id, g := attempt.Task, d.accepted
	// A resume reads by the spec that it would accept, in which someone may be mending the script.
	if id.Role == record.RoleRead && strings.HasPrefix(string(attempt.Key), occasionResume) {
		g = d.desired
	}
	switch anchor := g.Anchor(id.Step); {
	case id.Role == record.RoleRead && anchor != nil:
		return anchor.Read, g
	case id.Role == record.RoleSync && anchor != nil:
		return anchor.Sync, g
	case id.Role == record.RoleHook && d.accepted.Hook(id.Step) != nil:
		return d.accepted.Hook(id.Step).Step, d.accepted
	case id.Role == record.RolePurge && d.accepted != nil:
		return d.accepted.Purge, d.accepted
	default:
		return d.accepted.Step(id.Step), d.accepted
	}
}

// assignHelper completes the assignment of a helper task.
func (d *decision) assignHelper(assignment *protocol.Assignment, attempt *record.Attempt) error {
	assignment.DiscardFiles, assignment.Baseline = attempt.Task.Role != record.RoleSync, attempt.Input
	assignment.Inputs = map[string][]byte{}
	for name, value := range attempt.Given {
		assignment.Inputs[name] = []byte(value)
	}
	assignment.CaptureAll = attempt.Task.Role == record.RoleRead
	if attempt.Task.Role == record.RoleHook {
		return d.assignHook(assignment, attempt)
	}
	return nil
}
