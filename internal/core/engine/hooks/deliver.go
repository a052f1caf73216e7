// Package hooks delivers a run's events to its hooks, in order and at least once each.
package hooks

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/advance"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Stage is what delivering works with. A hook that has steps advances them like those of the run.
type Stage struct{ advance.Stage }

// Deliver takes the first event in each hook's queue a step further. The others wait behind it.
func (s Stage) Deliver() {
	if !s.Accepted.Runnable() {
		return
	}
	for _, hook := range s.Accepted.Hooks {
		open := s.State.StepPause(hook.Name)
		if !exhausted(s.State, hook) || !hook.Required {
			s.Unpause(open)
		} else if open == nil && !s.State.Abandoned() {
			pauseFor(s.Writer, hook)
		}
		if pending(s.State, hook) {
			s.deliverNext(hook)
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

func (s Stage) deliverNext(hook *graph.Hook) {
	event := s.State.Hooks[hook.Name].Queue[0]
	start := record.Started{Task: taskOf(hook), Key: event.Key}
	if tooEarly(s.View, hook, event) || lifecycle.Of(s.State, start.Task, start.Key, hook.Retry, s.Clock).Phase != lifecycle.Ready {
		return
	}
	if !s.wanted(hook, event) {
		return
	}
	if !hook.Webhook {
		files, known := filesFor(s.View, event)
		if !known {
			return
		}
		start.Input, start.Files = files, files
	}
	if hook.Group != nil {
		s.deliverToSteps(hook, event, start.Files)
	} else {
		_ = s.Queue.Offer(hook.Step, start) // what is lacking has been asked for
	}
}

// wanted reports whether a hook's expressions can be evaluated for its next event, and its condition holds.
// If not, it settles the event: another try would only fail in the same way.
func (s Stage) wanted(hook *graph.Hook, event *record.Occurrence) bool {
	holds, err := !s.toldByParent(hook), error(nil)
	// Once its steps have begun, what they read may change, and the condition has had its say.
	if holds && hook.When != nil && !s.State.Knows(record.TaskID{Step: hook.Name, Item: string(event.Key)}) {
		holds, err = s.Expand.IsTrue(siteOf(hook), "when", hook.When)
	}
	if holds && err == nil {
		_, _, err = Delivery(s.View, hook)
	}
	switch held := hold.From(err); {
	case held != nil && held.Damaged == "" && (!hook.Required || s.State.Abandoned()):
		s.Emit(&record.Delivered{Hook: hook.Name, Dropped: "it " + held.Cause})
	case held != nil:
		s.Emit(&record.NotStarted{Task: taskOf(hook), Key: event.Key, Message: "it " + held.Cause, Hopeless: held.Damaged == ""})
	case err != nil:
		return false
	case holds:
		return true
	default:
		s.Emit(&record.Delivered{Hook: hook.Name, Skipped: true})
	}
	s.Clock.DecideAgain()
	return false
}

// toldByParent reports whether a reproduction has a hook only from its template. Such a hook would send its
// notifications a second time, and a spec has no way to leave it out.
func (s Stage) toldByParent(hook *graph.Hook) bool {
	return s.State.Reproducing() && !slices.ContainsFunc(s.Accepted.Workflow.Hooks, func(own v1alpha1.Hook) bool { return own.Name == record.Plain(hook.Name) })
}

// tooEarly reports whether a hook waits for the checkout that it reads, or for the steps that it cleans up after.
func tooEarly(v *run.View, hook *graph.Hook, event *record.Occurrence) bool {
	awaitsCheckout := hook.ReadsGit && v.State.Result(graph.CheckoutName) == nil && !v.State.Abandoned() && !v.Object.Spec.Clean
	return awaitsCheckout || (event.Type == v1alpha1.EventAbandoned && v.State.Foreground > 0)
}

// filesFor returns the files that a script gets with an event, unless a merge is still to be made.
func filesFor(v *run.View, event *record.Occurrence) (files content.Ref, known bool) {
	if event.Type == v1alpha1.EventAbandoned {
		// Steps save their files as they stop. If some of them are damaged, the latest are better than none.
		if merged, err := v.Trees.Everything(v.Accepted); hold.From(err) == nil {
			return merged, err == nil
		}
		return v.State.Latest, true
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
		if status.Dropped, status.Error = int32(events.Dropped), events.WhyDropped; events.LastFailure != nil {
			status.Error = lifecycle.FailureOf(events.LastFailure)
		}
		statuses = append(statuses, status)
	}
	return statuses
}
