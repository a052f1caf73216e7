package operate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// Unfinished returns the runs of a namespace that match a selector and have not finished.
func (r Runs) Unfinished(ctx context.Context, namespace string, selector labels.Selector) ([]v1alpha1.WorkflowRun, error) {
	var runs v1alpha1.WorkflowRunList
	err := r.API.List(ctx, &runs, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector})
	return slices.DeleteFunc(runs.Items, func(run v1alpha1.WorkflowRun) bool { return finish.Finished(&run) }), err
}

// Cancel cancels a run, and returns it once it has finished.
func (r Runs) Cancel(ctx context.Context, run *v1alpha1.WorkflowRun, reason string) (*v1alpha1.WorkflowRun, error) {
	run, err := r.RequestCancel(ctx, run, reason)
	if err != nil {
		return nil, err
	}
	return r.AwaitCancel(ctx, run)
}

// RequestCancel sets spec.cancel, unless that is set or the run has finished. The default reason names the user.
func (r Runs) RequestCancel(ctx context.Context, run *v1alpha1.WorkflowRun, reason string) (*v1alpha1.WorkflowRun, error) {
	if strings.TrimSpace(reason) == "" {
		reason = "Cancelled."
		if user, _ := r.User(ctx); user.Username != "" { // a cluster may keep it to itself
			reason = "Cancelled by " + user.Username + "."
		}
	}
	return r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		if run.Spec.Cancel != "" || finish.Finished(run) {
			return specChange{}, nil
		}
		return specChange{"cancel": reason}, nil
	})
}

// AwaitCancel returns a run that was asked to cancel once it has finished, which it may have done by itself.
func (r Runs) AwaitCancel(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, error) {
	run, err := r.await(ctx, run, statusIsCurrent)
	if err == nil {
		run, err = r.Follow(ctx, run, func(*v1alpha1.WorkflowRun) {})
	}
	if err != nil || run.Status.Phase.Finished() {
		return run, err
	}
	// Left in the spec, the request would end the run as soon as someone had repaired it.
	_, err = r.patchSpec(ctx, run, func(*v1alpha1.WorkflowRun) (specChange, error) { return specChange{"cancel": nil}, nil })
	return nil, errors.Join(view.BadRequest("run %s is paused as %s and cannot be cancelled, because its work is done or its checkpoints are damaged. "+
		"To give it up:\n  kubectl reprise resume %[1]s -n %[3]s --abandon", run.Name, run.Status.Reason, run.Namespace), err)
}

// AwaitSettled returns a finished run once its steps have ended and its hooks have had their tries.
func (r Runs) AwaitSettled(ctx context.Context, run *v1alpha1.WorkflowRun) (*v1alpha1.WorkflowRun, error) {
	return r.watch(ctx, run, finish.Settled)
}
