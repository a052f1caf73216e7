package controllers

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

const (
	orphanMark    = store.OrphanMark
	sweepInterval = time.Hour
)

// forget drops all that is kept in memory for a run, and dismisses the runners that made the calls seen.
func (r *WorkflowRunReconciler) forget(key types.NamespacedName, seen []facts.Call) {
	r.Inbox.Close(key, seen)
	r.Fleet.Forget(key)
	r.Cache.Release(key, func(protocol.AttemptID) bool { return false })
	r.statuses.Delete(key)
	r.templates.forget(key)
}

// reconcileFinished deals with a run that has nothing more to do, without loading its journal.
func (r *WorkflowRunReconciler) reconcileFinished(ctx context.Context, run *v1alpha1.WorkflowRun, seen []facts.Call) (ctrl.Result, error) {
	r.forget(client.ObjectKeyFromObject(run), seen)
	if finish.Cleanable(run) {
		return ctrl.Result{}, r.clean(ctx, run)
	}
	if expiry := finish.Expiry(run); expiry.IsZero() || time.Now().Before(expiry) {
		return requeueAt(expiry), nil
	}
	return ctrl.Result{}, r.deleteRun(ctx, run)
}

// clean removes a run and all that it left. The run goes last, so that it asks again after a crash.
func (r *WorkflowRunReconciler) clean(ctx context.Context, run *v1alpha1.WorkflowRun) error {
	if current, err := r.isCurrent(ctx, run); !current {
		return err
	}
	key := client.ObjectKeyFromObject(run)
	if err := r.releaseDeleted(ctx, key, run.UID); err != nil || r.inLockTable(key, "") {
		return err // only the journal knows what may still run under its locks
	}
	if err := r.deleteRunData(ctx, key); err != nil {
		return err
	}
	return r.deleteRun(ctx, run)
}

func (r *WorkflowRunReconciler) deleteRun(ctx context.Context, run *v1alpha1.WorkflowRun) error {
	if current, err := r.isCurrent(ctx, run); !current {
		return err
	}
	return client.IgnoreNotFound(r.Client.Delete(ctx, run.DeepCopy(), client.Preconditions{UID: &run.UID}))
}

// isCurrent asks the API server whether it still has this spec. The cache may be stale, so it never decides a deletion.
func (r *WorkflowRunReconciler) isCurrent(ctx context.Context, run *v1alpha1.WorkflowRun) (bool, error) {
	current := &v1alpha1.WorkflowRun{}
	err := r.Reader.Get(ctx, client.ObjectKeyFromObject(run), current)
	return current.UID == run.UID && current.Generation == run.Generation, client.IgnoreNotFound(err)
}

// deleteRunData removes the checkpoints before the blobs, so that no checkpoint outlives what it names.
func (r *WorkflowRunReconciler) deleteRunData(ctx context.Context, key types.NamespacedName) error {
	if err := r.Store.CheckOwner(ctx); err != nil {
		return err
	}
	ctrl.LoggerFrom(ctx).Info("Removing a run's checkpoints")
	if err := journal.Delete(ctx, r.Client, key); err != nil {
		return err
	}
	return r.Store.Run(key.Namespace, key.Name).Remove(ctx)
}

// reconcileDeleted keeps what a deleted run left for the retention period, and then removes it.
func (r *WorkflowRunReconciler) reconcileDeleted(ctx context.Context, key types.NamespacedName) (ctrl.Result, error) {
	seen := r.Inbox.Calls(key)
	if err := r.Reader.Get(ctx, key, &v1alpha1.WorkflowRun{}); err == nil || client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if err := r.releaseDeleted(ctx, key, ""); err != nil || r.inLockTable(key, "") {
		r.Inbox.Close(key, seen) // what is known of its pods is still needed
		return ctrl.Result{}, err
	}
	r.forget(key, seen)
	_, inStore := r.orphans.LoadAndDelete(key)
	first, err := journal.First(ctx, r.Reader, key)
	if err != nil || r.Retention == 0 || (first == nil && !inStore) {
		return ctrl.Result{}, err
	}
	mark, err := r.Store.Run(key.Namespace, key.Name).Mark(ctx, orphanMark, time.Now().UTC().Format(time.RFC3339Nano))
	if errors.Is(err, store.ErrNotOwner) {
		return ctrl.Result{}, nil // findOrphans queues it again if this cluster takes the store over
	} else if err != nil {
		return ctrl.Result{}, err
	}
	since, err := time.Parse(time.RFC3339Nano, mark)
	if err != nil {
		return ctrl.Result{}, err
	}
	// After a take-over the store may hold runs that are yet to be applied, whatever their marks say.
	if takenOver := r.Store.TakenOverAt(); takenOver.After(since) {
		since = takenOver
	}
	if expiry := since.Add(r.Retention); time.Now().Before(expiry) {
		return requeueAt(expiry), nil
	}
	return ctrl.Result{}, r.deleteRunData(ctx, key)
}

// findOrphans wakes each name that has checkpoints or blobs and no run. A run may have been deleted while
// no manager ran, and a namespace takes its checkpoints with it and leaves their blobs.
func (r *WorkflowRunReconciler) findOrphans(ctx context.Context, wake func(types.NamespacedName)) {
	if r.Retention == 0 {
		return
	}
	deleted := func(name types.NamespacedName) bool {
		return (r.Namespace == "" || name.Namespace == r.Namespace) &&
			apierrors.IsNotFound(r.Client.Get(ctx, name, &v1alpha1.WorkflowRun{}, client.UnsafeDisableDeepCopy))
	}
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if errors.Is(r.Store.CheckOwner(ctx), store.ErrNotOwner) {
			return
		}
		journals, listErr := journal.List(ctx, r.Reader, r.Namespace)
		names, storeErr := r.Store.Runs(ctx, deleted)
		for name := range journals {
			if deleted(name) {
				names = append(names, name)
			}
		}
		for _, name := range names {
			r.orphans.Store(name, true)
			wake(name)
		}
		if err := errors.Join(listErr, storeErr); err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot look for what deleted runs have left")
		}
	}, min(sweepInterval, r.Retention))
}
