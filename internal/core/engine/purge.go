package engine

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// purge deletes the run's branch before spec.clean deletes the run, and says how far that has got.
func (d *decision) purge() {
	if !d.object.Spec.Purge || !d.object.Spec.Clean {
		return
	}
	tell := func(status metav1.ConditionStatus, reason v1alpha1.Reason, message string) {
		d.purged = &metav1.Condition{Status: status, Reason: string(reason), Message: message}
	}
	if d.accepted == nil || d.accepted.Git == nil || d.accepted.Git.Branch == "" || d.state.Reproducing() {
		tell(metav1.ConditionTrue, v1alpha1.ReasonSucceeded, "The run has no branch of its own.")
		return
	}
	branch := "The branch " + d.accepted.Git.Branch
	if !d.accepted.Runnable() {
		tell(metav1.ConditionFalse, v1alpha1.ReasonInvalidSpec, branch+" is not deleted until the spec is corrected.")
		return
	}
	if tell(metav1.ConditionUnknown, v1alpha1.ReasonProgressing, branch+" is deleted once the run is at rest."); d.moving() {
		return
	}
	attempt, err := d.helper(d.accepted.Purge, record.Started{
		Task: record.TaskID{Step: d.accepted.Purge.Name, Role: record.RolePurge},
		Key:  graph.Key(fmt.Sprint(d.object.UID, " ", d.object.Generation)),
	})
	if err == nil && attempt.End.Reason == "" {
		tell(metav1.ConditionTrue, v1alpha1.ReasonSucceeded, branch+" is deleted.")
	} else if err == nil {
		tell(metav1.ConditionFalse, v1alpha1.ReasonEnvironmentFault, branch+" was not deleted, so the run stays: "+failureOf(attempt.End))
	}
}

// setPurged tells how far the deletion of the branch has got, if it is asked for.
func (d *decision) setPurged(status *v1alpha1.WorkflowRunStatus) {
	if d.purged == nil {
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionPurged)
		return
	}
	condition := *d.purged
	condition.Type, condition.ObservedGeneration, condition.LastTransitionTime = v1alpha1.ConditionPurged, d.object.Generation, *timestamp(d.facts.Now)
	meta.SetStatusCondition(&status.Conditions, condition)
}
