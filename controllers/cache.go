package controllers

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
)

// TrimForCache is the cache's transform for runs. Finished ones are the great majority, so it keeps only the
// fields that metrics, retention, compaction and supersede need.
func TrimForCache(object any) (any, error) {
	run, ok := object.(*v1alpha1.WorkflowRun)
	if !ok {
		return object, nil
	}
	run.ManagedFields, run.Annotations = nil, nil
	if status := run.Status; finish.Settled(run) {
		run.Spec.Workflow, run.Spec.Resume = v1alpha1.Workflow{}, nil
		run.Status = v1alpha1.WorkflowRunStatus{
			ObservedGeneration: status.ObservedGeneration, Phase: status.Phase, FinishedAt: status.FinishedAt, Supersede: status.Supersede, Head: status.Head,
		}
		if purged := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionPurged); purged != nil {
			run.Status.Conditions = []metav1.Condition{*purged}
		}
	}
	return run, nil
}

// getUntrimmed returns a run from the cache with all that TrimForCache has left out.
func (r *WorkflowRunReconciler) getUntrimmed(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, error) {
	if len(run.Spec.Steps) > 0 || run.Spec.Template != "" {
		return run, nil
	}
	read := &v1alpha1.WorkflowRun{}
	return read, r.Reader.Get(ctx, client.ObjectKeyFromObject(run), read)
}
