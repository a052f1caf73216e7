package operate

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
)

// ErrLive reports a run that is neither paused nor finished, and so is not cleaned.
var ErrLive = errors.New("is live; wait for it, or add --cancel to end it first and tell its hooks")

// Clean removes a paused, finished or deleted run with its checkpoints and blobs, and returns once it is gone.
// With purge its branch is deleted first; if that fails, the run stays.
func (r Runs) Clean(ctx context.Context, key types.NamespacedName, purge bool) error {
	run, err := r.Get(ctx, key)
	switch {
	case err != nil:
		return err
	case run == nil:
		return r.cleanOrphan(ctx, key, purge)
	}
	if run, err = r.await(ctx, run, statusIsCurrent); err != nil {
		return err
	}
	return r.clean(ctx, run, purge, func(run *v1alpha1.WorkflowRun) bool { return statusIsCurrent(run) && isPausedOrFinished(run) })
}

// CleanFinished cleans the finished runs of a namespace, and tells done of each.
func (r Runs) CleanFinished(ctx context.Context, namespace string, done func(name string)) error {
	var runs v1alpha1.WorkflowRunList
	if err := r.API.List(ctx, &runs, client.InNamespace(namespace)); err != nil {
		return err
	}
	for i := range runs.Items {
		run := &runs.Items[i]
		if !run.Status.Phase.Finished() {
			continue
		}
		// An edit that the manager has yet to see may reopen it.
		run, err := r.await(ctx, run, statusIsCurrent)
		if err == nil {
			err = r.clean(ctx, run, false, finish.Settled)
		}
		if err == nil {
			done(run.Name)
		} else if !errors.Is(err, ErrLive) && !errors.Is(err, ErrDeleted) && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}

func (r Runs) clean(ctx context.Context, run *v1alpha1.WorkflowRun, purge bool, eligible func(*v1alpha1.WorkflowRun) bool) error {
	run, err := r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		if !eligible(run) {
			return nil, fmt.Errorf("run %s %w", run.Name, ErrLive)
		}
		return specChange{"clean": true, "purge": purge}, nil
	})
	if err != nil {
		return err
	}
	return r.awaitDeletion(ctx, run)
}

// cleanOrphan asks through a run that can start nothing, because users cannot delete checkpoints or blobs.
func (r Runs) cleanOrphan(ctx context.Context, key types.NamespacedName, purge bool) error {
	placeholder := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	placeholder.Spec.Steps = []v1alpha1.Step{{Name: "clean", Ask: &v1alpha1.Ask{Question: "This run exists only to be cleaned."}}}
	placeholder.Spec.Suspend, placeholder.Spec.Clean, placeholder.Spec.Purge = true, true, purge
	if err := r.API.Create(ctx, placeholder, client.FieldOwner(fieldManager)); apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("run %s %w", key.Name, ErrLive)
	} else if err != nil {
		return err
	}
	return r.awaitDeletion(ctx, placeholder)
}

// awaitDeletion returns once the manager has deleted a run, which it does last, or has failed to purge its branch.
func (r Runs) awaitDeletion(ctx context.Context, run *v1alpha1.WorkflowRun) error {
	run, err := r.await(ctx, run, func(run *v1alpha1.WorkflowRun) bool {
		return statusIsCurrent(run) && meta.IsStatusConditionFalse(run.Status.Conditions, v1alpha1.ConditionPurged)
	})
	if errors.Is(err, ErrDeleted) {
		return nil
	} else if err != nil {
		return err
	}
	// Left in the spec, the request would be tried again at any later edit.
	_, err = r.patchSpec(ctx, run, func(*v1alpha1.WorkflowRun) (specChange, error) { return specChange{"clean": nil, "purge": nil}, nil })
	return errors.Join(&PurgeError{meta.FindStatusCondition(run.Status.Conditions, v1alpha1.ConditionPurged).Message}, err)
}

// PurgeError reports a branch that was not deleted.
type PurgeError struct{ Message string }

func (e *PurgeError) Error() string { return e.Message }
