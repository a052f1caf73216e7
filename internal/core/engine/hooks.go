package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// occur queues an event for the hooks that listen to it.
func (d *decision) occur(event record.Occurred) {
	if d.accepted == nil {
		return
	}
	// Telling a required hook that such a pause opens or ends would give it a new allowance, and so on without end.
	aboutDelivery := event.Reason == v1alpha1.ReasonDeliveryFailed && event.Type != v1alpha1.EventAbandoned
	for _, hook := range d.accepted.Hooks {
		if slices.Contains(hook.Events, event.Type) && (!aboutDelivery || !hook.Required) {
			event.Hooks = append(event.Hooks, hook.Name)
		}
	}
	if len(event.Hooks) > 0 {
		d.emit(&event)
		d.decideAgain()
	}
}

// deliverHooks takes the first event in each hook's queue a step further. The others wait behind it.
func (d *decision) deliverHooks() {
	if !d.accepted.Runnable() {
		return
	}
	for _, hook := range d.accepted.Hooks {
		queue, open := d.state.Hooks[hook.Name], d.state.StepPause(hook.Name)
		if exhausted := d.exhaustedHook(hook); !exhausted || !hook.Required {
			d.unpause(open)
		} else if open == nil && !d.abandoned() {
			d.pause(record.Paused{Reason: v1alpha1.ReasonDeliveryFailed, Step: hook.Name, Message: fmt.Sprintf(
				"Hook %s could not be told of the event %s, in %s: %s The run's work is untouched.", record.Plain(hook.Name), queue.Queue[0].Type,
				count(queue.Failures, "attempt"), sentence(failureOf(d.hookTask(hook).Last.End)))})
		}
		if d.pendingHook(hook) && !d.exhaustedHook(hook) {
			d.deliverHook(hook, queue)
		}
	}
}

func (d *decision) hookTask(hook *graph.Hook) *record.Task {
	return d.state.Task(record.TaskID{Step: hook.Name, Role: record.RoleHook})
}

func (d *decision) pendingHook(hook *graph.Hook) bool {
	queue := d.state.Hooks[hook.Name]
	return queue != nil && len(queue.Queue) > 0
}

func (d *decision) exhaustedHook(hook *graph.Hook) bool {
	return d.pendingHook(hook) && d.state.Hooks[hook.Name].Failures >= hook.Retry.Attempts && !d.hookTask(hook).Running()
}

func (d *decision) deliverHook(hook *graph.Hook, queue *record.Hook) {
	task, event := d.hookTask(hook), queue.Queue[0]
	if task.Running() || (hook.ReadsGit && d.state.Result(graph.CheckoutName) == nil && !d.abandoned() && !d.object.Spec.Clean) {
		return
	}
	if event.Type == v1alpha1.EventAbandoned && d.state.Foreground > 0 {
		return // a clean-up comes after the steps that it cleans up after
	}
	if last := task.Last; last != nil && last.End.Reason != "" {
		// Until is the receiver's Retry-After, which a new allowance does not shorten.
		if !d.reached(last.End.Until) || (queue.Failures > 0 && !d.reached(last.EndedAt.Add(backoff(hook.Retry, queue.Failures)))) {
			return
		}
	}
	start := record.Started{Task: task.ID, Key: event.Key}
	if !hook.Webhook {
		files, known := d.hookFiles(event)
		if !known {
			return
		}
		start.Input, start.Files = files, files
	}
	_, err := d.hookInputs(hook, event)
	if held, ok := errors.AsType[*hold](err); ok {
		d.emit(&record.NotStarted{Task: task.ID, Key: event.Key, Message: "it " + held.cause})
		d.decideAgain()
	} else if err == nil {
		_ = d.addJob(hook.Step, start) // what it lacks, it has asked for
	}
}

// hookFiles returns the files that a script gets with an event, unless a merge is still to be made.
func (d *decision) hookFiles(event *record.Occurrence) (files content.Ref, known bool) {
	if event.Type == v1alpha1.EventAbandoned {
		return d.state.Latest, true // steps save their files as they stop
	}
	if basis, ended := d.basis(d.accepted.End); ended && event.Type == v1alpha1.EventSucceeded {
		// Branches need not agree for a run to succeed.
		merged, _, err := d.inherited(&layout{step: d.accepted.End, basis: basis})
		if _, held := errors.AsType[*hold](err); !held {
			return merged, err == nil
		}
	}
	return event.Files, true
}

func (d *decision) assignHook(assignment *protocol.Assignment, attempt *record.Attempt) (err error) {
	hook := d.accepted.Hook(attempt.Task.Step)
	event := d.state.Hooks[hook.Name].Queue[0]
	assignment.IdempotencyKey = d.deliveryKey(hook, event)
	assignment.Inputs, err = d.hookInputs(hook, event)
	return err
}

// deliveryKey is the same for each try at one event, and new for every other.
func (d *decision) deliveryKey(hook *graph.Hook, event *record.Occurrence) string {
	return string(content.Sum(fmt.Append(nil, d.state.FirstOwner, hook.Name, event.Key))[:32])
}

// cloudEvent is an event in the structured form of CloudEvents 1.0.
type cloudEvent struct {
	SpecVersion     string         `json:"specversion"`
	ID              string         `json:"id"`
	Source          string         `json:"source"`
	Type            string         `json:"type"`
	Time            string         `json:"time"`
	DataContentType string         `json:"datacontenttype"`
	Data            map[string]any `json:"data"`
}

func (d *decision) hookInputs(hook *graph.Hook, event *record.Occurrence) (map[string][]byte, error) {
	id, at := d.deliveryKey(hook, event), event.Time.Format(time.RFC3339Nano)
	data := map[string]any{
		"id": id, "type": string(event.Type), "time": at, "run": d.object.Name, "namespace": d.object.Namespace,
		"pause": event.Pause, "step": event.Step, "reason": string(event.Reason), "message": event.Message, "by": event.By,
	}
	whole := expr.Encode(cloudEvent{
		SpecVersion: "1.0", ID: id, Time: at, Type: "dev.reprise.run." + string(event.Type), DataContentType: "application/json", Data: data,
		Source: fmt.Sprintf("/apis/%s/namespaces/%s/workflowruns/%s", v1alpha1.GroupVersion, d.object.Namespace, d.object.Name),
	})
	inputs := map[string][]byte{protocol.InputBody: whole}
	if !hook.Webhook {
		inputs = map[string][]byte{graph.InputEvent: whole, graph.InputEventType: []byte(event.Type)}
	}
	for _, binding := range hook.With {
		result, err := d.evaluate(d.accepted, "expression", binding.Expr, evaluated{value: data})
		if err != nil {
			return nil, err
		}
		inputs[binding.Name] = expr.Render(result.value)
	}
	return inputs, nil
}

// owedHook returns a required hook that has yet to be told of something, or nil.
func (d *decision) owedHook() *graph.Hook {
	for _, hook := range d.accepted.Hooks {
		if hook.Required && d.pendingHook(hook) {
			return hook
		}
	}
	return nil
}

func (d *decision) hookStatus() []v1alpha1.HookStatus {
	if !d.accepted.Runnable() {
		return nil
	}
	var statuses []v1alpha1.HookStatus
	for _, hook := range d.accepted.Hooks {
		queue := d.state.Hooks[hook.Name]
		if queue == nil {
			continue
		}
		status := v1alpha1.HookStatus{
			Name: record.Plain(hook.Name), Delivered: count32(queue.Delivered), Pending: count32(len(queue.Queue)), Failed: d.exhaustedHook(hook),
		}
		if last := d.hookTask(hook).LastEnded(); last != nil && last.End.Reason != "" {
			status.Error = failureOf(last.End)
		}
		statuses = append(statuses, status)
	}
	return statuses
}
