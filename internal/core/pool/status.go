package pool

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// Outcome is what has come of a decision.
type Outcome struct {
	Now time.Time
	// Problems holds what is wrong with the spec.
	Problems graph.Problems
	Created  int
	// Failure says why no more pods were created, if the API server refused one.
	Failure *facts.CreateFailure
}

// Status renders a pool's status.
func (d *Decision) Status(object *v1alpha1.RunnerPool, outcome Outcome) v1alpha1.RunnerPoolStatus {
	before := meta.FindStatusCondition(object.Status.Conditions, v1alpha1.ConditionReady)
	wasReady := before != nil && before.Status == metav1.ConditionTrue && before.ObservedGeneration == object.Generation
	reason, message := d.reason(object, outcome, wasReady)
	status := v1alpha1.RunnerPoolStatus{
		ObservedGeneration: object.Generation, Reason: reason, Selector: v1alpha1.PoolLabel + "=" + object.Name,
		Waiting: int32(len(d.waiting)), Pods: int32(len(d.waiting) + len(d.starting) + outcome.Created),
		Conditions: slices.Clone(object.Status.Conditions),
	}
	stalled := reason == v1alpha1.PoolInvalidSpec || reason == v1alpha1.PoolCannotStart
	// Runs empty a pool all the time, and GitOps tools should not take that for a rollout.
	ready := !stalled && (wasReady || reason == v1alpha1.PoolFull || reason == v1alpha1.PoolScaledToZero)
	for _, condition := range []metav1.Condition{
		{Type: v1alpha1.ConditionReady, Status: statusOf(ready)},
		{Type: v1alpha1.ConditionReconciling, Status: statusOf(!ready && !stalled)},
		{Type: v1alpha1.ConditionStalled, Status: statusOf(stalled)},
	} {
		condition.Reason, condition.Message, condition.ObservedGeneration = string(reason), message, object.Generation
		condition.LastTransitionTime = metav1.NewTime(outcome.Now).Rfc3339Copy()
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	return status
}

func statusOf(holds bool) metav1.ConditionStatus {
	if holds {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

func (d *Decision) reason(object *v1alpha1.RunnerPool, outcome Outcome, wasReady bool) (v1alpha1.PoolReason, string) {
	count := fmt.Sprintf("%d of %d pods are waiting.", len(d.waiting), object.Spec.Size)
	clip := func(cause string) string { return phrase.Clip(cause, phrase.MaxCause) }
	describe := func(pod *Pod) string {
		return fmt.Sprintf(" See: kubectl describe pod %s -n %s", pod.Name, object.Namespace)
	}
	filling, failure := v1alpha1.PoolFilling, outcome.Failure
	if wasReady {
		filling = v1alpha1.PoolRefilling
	}
	switch {
	case len(outcome.Problems) > 0:
		return v1alpha1.PoolInvalidSpec, clip(outcome.Problems.String())
	case object.Spec.Size == 0:
		return v1alpha1.PoolScaledToZero, "The pool's size is zero, so steps start pods of their own."
	case d.yielding:
		return v1alpha1.PoolYielding, "A run in this namespace lacks room for a pod, so the pool has given up its own. It fills again by itself."
	case len(d.waiting) == d.spec.Size:
		return v1alpha1.PoolFull, count
	case failure != nil && failure.Kind == facts.OverQuota:
		return v1alpha1.PoolWaitingForQuota, count + " There is no room for more: " + clip(failure.Message)
	case failure != nil && failure.Kind != facts.FailedForNow:
		return v1alpha1.PoolCannotStart, "The API server refuses the pool's pods: " + clip(failure.Message)
	case failure != nil:
		return filling, count + " The next could not be created yet: " + clip(failure.Message)
	case d.failed != nil && len(d.waiting) == 0:
		return v1alpha1.PoolCannotStart, fmt.Sprintf("Pod %s has failed: %s.", d.failed.Name, clip(d.failed.Exit.Message)) + describe(d.failed)
	case d.overdue != nil && len(d.waiting) == 0:
		return v1alpha1.PoolCannotStart, fmt.Sprintf("Pod %s does not start: %s.", d.overdue.Name, clip(obstacleOf(d.overdue))) + describe(d.overdue)
	case len(d.starting) > 0 && d.starting[0].Obstacle != nil:
		return filling, fmt.Sprintf("%s Pod %s has yet to start: %s.", count, d.starting[0].Name, clip(d.starting[0].Obstacle.Message))
	default:
		return filling, count
	}
}

func obstacleOf(pod *Pod) string {
	switch {
	case pod.Obstacle != nil:
		return pod.Obstacle.Message
	case pod.Images != "":
		return "its runner has not reached the gateway"
	default:
		return "its node has not started its containers"
	}
}
