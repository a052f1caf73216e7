// Package hooks delivers a run's events to its hooks, in order and at least once each.
package hooks

import (
	"fmt"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Deliver takes the first event in each hook's queue a step further. The others wait behind it.
func Deliver(w *run.Writer, queue *admit.Queue) {
	if !w.Accepted.Runnable() {
		return
	}
	for _, hook := range w.Accepted.Hooks {
		open := w.State.StepPause(hook.Name)
		if !exhausted(w.State, hook) || !hook.Required {
			w.Unpause(open)
		} else if open == nil && !w.State.Abandoned() {
			pauseFor(w, hook)
		}
		if pending(w.State, hook) {
			offerNext(w, queue, hook)
		}
	}
}

func pauseFor(w *run.Writer, hook *graph.Hook) {
	events := w.State.Hooks[hook.Name]
	w.Pause(record.Paused{Reason: v1alpha1.ReasonDeliveryFailed, Step: hook.Name, Message: fmt.Sprintf(
		"Hook %s could not be told of the event %s, in %s: %s The run's work is untouched.", record.Plain(hook.Name), events.Queue[0].Type,
		phrase.Count(events.Failures, "attempt"), phrase.Sentence(lifecycle.FailureOf(w.State.Task(taskOf(hook)).Last.End)))})
}

func taskOf(hook *graph.Hook) record.TaskID {
	return record.TaskID{Step: hook.Name, Role: record.RoleHook}
}

// pending reports whether a hook has yet to be told of something.
func pending(state *record.State, hook *graph.Hook) bool {
	events := state.Hooks[hook.Name]
	return events != nil && len(events.Queue) > 0
}

// exhausted reports whether a hook has used up its attempts at its next event.
func exhausted(state *record.State, hook *graph.Hook) bool {
	return pending(state, hook) && lifecycle.Of(state, taskOf(hook), "", hook.Retry, &facts.Clock{}).Phase == lifecycle.Failed
}

func offerNext(w *run.Writer, queue *admit.Queue, hook *graph.Hook) {
	event := w.State.Hooks[hook.Name].Queue[0]
	start := record.Started{Task: taskOf(hook), Key: event.Key}
	if tooEarly(w.View, hook, event) || lifecycle.Of(w.State, start.Task, start.Key, hook.Retry, w.Clock).Phase != lifecycle.Ready {
		return
	}
	if !hook.Webhook {
		files, known := filesFor(w.View, event)
		if !known {
			return
		}
		start.Input, start.Files = files, files
	}
	_, err := inputs(w.View, hook, event)
	if held := hold.From(err); held != nil {
		w.Emit(&record.NotStarted{Task: start.Task, Key: event.Key, Message: "it " + held.Cause})
		w.Clock.DecideAgain()
	} else if err == nil {
		_ = queue.Offer(hook.Step, start) // what is lacking has been asked for
	}
}

// tooEarly reports whether a hook waits for the checkout that it reads, or for the steps that it cleans up after.
func tooEarly(v *run.View, hook *graph.Hook, event *record.Occurrence) bool {
	awaitsCheckout := hook.ReadsGit && v.State.Result(graph.CheckoutName) == nil && !v.State.Abandoned() && !v.Object.Spec.Clean
	return awaitsCheckout || (event.Type == v1alpha1.EventAbandoned && v.State.Foreground > 0)
}

// filesFor returns the files that a script gets with an event, unless a merge is still to be made.
func filesFor(v *run.View, event *record.Occurrence) (files content.Ref, known bool) {
	if event.Type == v1alpha1.EventAbandoned {
		return v.State.Latest, true // steps save their files as they stop
	}
	if basis, ended := v.Expand.Basis(v.Accepted.End); ended && event.Type == v1alpha1.EventSucceeded {
		// A run can succeed with branches that conflict. The hook then gets the latest files.
		if merged, err := v.Trees.Inherited(&expand.Layout{Step: v.Accepted.End, Basis: basis}); hold.From(err) == nil {
			return merged.Files, err == nil
		}
	}
	return event.Files, true
}

// Owed returns a required hook that has yet to be told of something, or nil.
func Owed(state *record.State, accepted *graph.Graph) *graph.Hook {
	for _, hook := range accepted.Hooks {
		if hook.Required && pending(state, hook) {
			return hook
		}
	}
	return nil
}

// Status tells how the deliveries to each hook stand.
func Status(state *record.State, accepted *graph.Graph) (statuses []v1alpha1.HookStatus) {
	if !accepted.Runnable() {
		return nil
	}
	for _, hook := range accepted.Hooks {
		events := state.Hooks[hook.Name]
		if events == nil {
			continue
		}
		status := v1alpha1.HookStatus{
			Name: record.Plain(hook.Name), Delivered: int32(events.Delivered), Pending: int32(len(events.Queue)), Failed: exhausted(state, hook),
		}
		if last := state.Task(taskOf(hook)).LastEnded(); last != nil && last.End.Reason != "" {
			status.Error = lifecycle.FailureOf(last.End)
		}
		statuses = append(statuses, status)
	}
	return statuses
}
