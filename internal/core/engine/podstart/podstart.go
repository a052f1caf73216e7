// Package podstart judges pods that have yet to start: whether they still may, and what they wait for.
package podstart

import (
	"cmp"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// RetryAfter spaces attempts to make a pod that the API server or its node has turned away.
const RetryAfter = 2 * time.Second

// Start is how far a pod without a runner has come, such as that of a service.
type Start struct {
	// Pod is nil if there is none yet. Demand then asks for it.
	Pod    *facts.Pod
	Demand actions.Demand
	// Obstacle is what it waits for, if that is known. Held says that it will not start by itself.
	Obstacle *facts.Obstacle
	Held     *hold.Hold
}

// Of looks at the one pod of a kind.
func Of(w *run.Writer, kind facts.PodKind, shape *graph.Shape) (start Start) {
	switch pods := Unused(w.View, kind); {
	case len(pods) == 0:
		start.Obstacle, start.Held = CreateFailure(w.View, kind)
		start.Demand = actions.Demand{Kind: kind, Shape: shape}
		if failure, failed := w.Facts.CreateFailures[kind]; !failed || w.Clock.Reached(failure.At.Add(RetryAfter)) {
			start.Demand.Create = 1
		}
	case pods[0].Exit != nil:
		start.Held = CannotStart("pod " + pods[0].Name + " ended before it was ready: " + cmp.Or(pods[0].Exit.Message, "its command exited"))
	default:
		start.Pod, start.Obstacle = pods[0], pods[0].Obstacle
	}
	if Overdue(w.Clock, start.Obstacle, shape) {
		start.Held = CannotStart(start.Obstacle.Message)
	}
	return start
}

// Overdue reports whether an obstacle, which may be nil, has lasted for longer than a shape allows.
func Overdue(clock *facts.Clock, obstacle *facts.Obstacle, shape *graph.Shape) bool {
	return obstacle != nil && obstacle.Reason == v1alpha1.ReasonWaitingForPod && clock.Reached(obstacle.Since.Add(shape.StartDeadline))
}

// CreateFailure tells why the API server would not create a kind of pod: as an obstacle if that may pass,
// and otherwise as a hold.
func CreateFailure(v *run.View, kind facts.PodKind) (*facts.Obstacle, *hold.Hold) {
	switch failure, failed := v.Facts.CreateFailures[kind]; {
	case !failed || failure.Ahead:
		return nil, nil
	case failure.Kind == facts.InvalidPod:
		return nil, &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: "has settings that make no valid pod: " + phrase.Clip(failure.Message, phrase.MaxCause)}
	case failure.Kind == facts.DeniedByPolicy:
		return nil, CannotStart(failure.Message)
	case failure.Kind == facts.OverQuota:
		return &facts.Obstacle{Reason: v1alpha1.ReasonWaitingForQuota, Message: failure.Message}, nil
	default:
		return &facts.Obstacle{Reason: v1alpha1.ReasonWaitingForPod, Message: failure.Message, Since: failure.Since}, nil
	}
}

// Unused returns the pods of a kind that have had no work and are not on their way out, oldest first.
func Unused(v *run.View, kind facts.PodKind) (unused []*facts.Pod) {
	for i := range v.Facts.Pods {
		if pod := &v.Facts.Pods[i]; pod.Kind == kind && !pod.Leaving() && pod.Disruption == "" && !pod.FailedAhead() && v.State.Pods[pod.UID] == nil {
			unused = append(unused, pod)
		}
	}
	return unused
}

// CannotStart returns the hold of work whose pod will not start by itself.
func CannotStart(why string) *hold.Hold {
	return &hold.Hold{Reason: v1alpha1.ReasonEnvironmentFault, Cause: "cannot start: " + phrase.Clip(why, phrase.MaxCause), Details: " No attempt was used."}
}
