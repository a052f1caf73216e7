package finish

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Purge deletes the run's branch before spec.clean deletes the run. It returns the condition Purged,
// or nil if the spec asks for no purge. moving says that the run's work is still going on.
func Purge(w *run.Writer, queue *admit.Queue, moving bool) *metav1.Condition {
	condition := func(status metav1.ConditionStatus, reason v1alpha1.Reason, message string) *metav1.Condition {
		return &metav1.Condition{Status: status, Reason: string(reason), Message: message}
	}
	if !w.Object.Spec.Purge || !w.Object.Spec.Clean {
		return nil
	}
	if w.Accepted == nil || w.Accepted.Git == nil || w.Accepted.Git.Branch == "" || w.State.Reproducing() || w.Object.Spec.DryRun || w.Accepted.Workflow.DryRun {
		return condition(metav1.ConditionTrue, v1alpha1.ReasonSucceeded, "The run has no branch of its own.")
	}
	branch := "The branch " + w.Accepted.Git.Branch
	if !w.Accepted.Runnable() {
		return condition(metav1.ConditionFalse, v1alpha1.ReasonInvalidSpec, branch+" is not deleted until the spec is corrected.")
	}
	pending := condition(metav1.ConditionUnknown, v1alpha1.ReasonProgressing, branch+" is deleted once the run is at rest.")
	if moving {
		return pending
	}
	switch attempt, err := queue.Await(w.Accepted.Purge, record.Started{
		Task: record.TaskID{Step: w.Accepted.Purge.Name, Role: record.RolePurge},
		Key:  graph.Key(fmt.Sprint(w.Object.UID, " ", w.Object.Generation)),
	}, w.Clock); {
	case err != nil:
		return pending
	case attempt.End.Reason == "":
		return condition(metav1.ConditionTrue, v1alpha1.ReasonSucceeded, branch+" is deleted.")
	default:
		return condition(metav1.ConditionFalse, v1alpha1.ReasonEnvironmentFault, branch+" was not deleted, so the run stays: "+lifecycle.FailureOf(attempt.End))
	}
}
