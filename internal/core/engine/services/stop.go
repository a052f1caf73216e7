package services

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Collect journals the end of each service whose pod is lost, and interrupts the attempts that use it. An effect
// is left to end, so that its outcome is known.
func Collect(w *run.Writer) {
	for _, live := range slices.Clone(w.State.LiveServices) {
		ended := &record.ServiceEnded{Service: live.Service, Cause: lossOf(w.Facts.Pod(live.Pod.UID), live.Pod)}
		if ended.Cause == "" {
			continue
		}
		if service, found := find(w.View, live.Service); found {
			for _, attempt := range service.runningUsers(w.View) {
				if !attempt.Effect && !attempt.Stopping {
					ended.Interrupts = append(ended.Interrupts, attempt.ID)
				}
			}
		}
		w.Emit(ended)
	}
}

// lossOf says what has become of a service's pod, or "" if it still serves. The pod may be nil.
func lossOf(pod *facts.Pod, bound record.Runner) string {
	its := "its pod " + bound.Pod
	switch {
	case pod != nil && pod.Disruption != "":
		return its + " was taken away (" + phrase.Clip(pod.Disruption, phrase.MaxCause/2) + ")"
	case pod == nil || pod.Leaving():
		return its + " was deleted"
	case pod.Exit != nil:
		return its + " ended: " + phrase.Clip(cmp.Or(pod.Exit.Message, "its command exited"), phrase.MaxCause/2)
	case pod.Kind.Shape != bound.Shape:
		return its + " belongs to an earlier run of this name"
	default:
		return ""
	}
}

// outdated says why no further step may use a live service, or "" if one may.
func (p placed) outdated(v *run.View) string {
	live := v.State.Service(p.id())
	if live.Key != p.Key {
		return "its definition changed"
	}
	if p.scope.Group != nil {
		if input := v.State.ScopeInput(p.scope); input == nil || input.ID > live.Since {
			return "its group started over"
		}
	}
	if p.Stateless || v.State.LastResume < live.Since {
		return ""
	}
	// What a resume runs again should not find its own earlier traces, unless other work rests on the service.
	used := false
	for step := range p.users(v.State) {
		history := v.State.Step(step.Name)
		if n := len(history.Attempts); n > 0 && int64(history.Attempts[n-1].ID) > live.Since {
			if used = true; int64(history.Attempts[n-1].ID) > v.State.LastResume || workedSince(v.State, step, live.Since) {
				return ""
			}
		}
	}
	if !used || slices.ContainsFunc(p.runningUsers(v), func(attempt *record.Attempt) bool { return !attempt.Superseded }) {
		return ""
	}
	return "the steps that used it run again"
}

// Scale stops the services that nothing needs, and asks for the pods that are lacking. It returns the pods to keep.
// needs is nil if no step may start, and moving says that the run goes on without a resume.
func Scale(w *run.Writer, needs *Needs, moving bool, list *actions.List) (kept map[types.UID]bool) {
	needs, kept = cmp.Or(needs, &Needs{}), map[types.UID]bool{}
	for _, live := range slices.Clone(w.State.LiveServices) {
		if cause := needs.stopCause(w.View, live.Service, moving); cause != "" {
			w.Emit(&record.ServiceEnded{Service: live.Service, Cause: cause})
		} else {
			kept[live.Pod.UID] = true
		}
	}
	for _, pod := range needs.starting {
		kept[pod.UID] = true
	}
	list.Demand = append(list.Demand, needs.demand...)
	return kept
}

// stopCause says why a live service is to stop, or "" if it is not.
func (n *Needs) stopCause(v *run.View, id record.ServiceID, moving bool) string {
	service, found := find(v, id)
	switch {
	case !found:
		return "it is no longer in the spec"
	case moving && (n.asked[id].ready || len(service.runningUsers(v)) > 0):
		return ""
	case v.State.Outcome != nil:
		return "the run ended"
	case service.scope.Group != nil && v.State.Task(record.TaskID{Step: service.scope.Group.Name, Item: service.scope.Item}).Result != nil:
		return "its group ended"
	case !moving || n.idle[service.scope]:
		return "a pause stopped it"
	default:
		return service.outdated(v)
	}
}
