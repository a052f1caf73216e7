package controllers

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// +kubebuilder:rbac:groups=reprise.dev,resources=runcheckpoints,verbs=update;delete

const (
	// DefaultCompactAfter has a run compacted within two minutes of its end, even if it ends just after an earlier compaction fell due.
	DefaultCompactAfter = 45 * time.Second
	// fewCheckpoints is how many a run may keep for good.
	fewCheckpoints = 5
	// defaultCompactEvery is how many checkpoints a run that is not over writes from one compaction to the next.
	defaultCompactEvery = 500
	// compactionWorkers also bounds the requests that compaction has under way.
	compactionWorkers    = 4
	maxCompactionBackoff = time.Minute
)

// CompactionReconciler moves the checkpoints of finished, deleted and long runs into the store. It changes neither
// a journal's head nor its commits, so the run's own reconciler goes on beside it and need not know.
type CompactionReconciler struct {
	Client client.Client
	// Reader reads from the API server, past the cache.
	Reader client.Reader
	Store  *store.Store
	// Namespace is the only one whose runs are compacted, unless it is empty.
	Namespace string
	// After is the time from seeing a head to compacting up to it. It counts as at least journal.MinAge.
	After time.Duration
	// Every takes the place of defaultCompactEvery, unless it is zero.
	Every int64

	// planned holds a plannedCompaction for each run that has one.
	planned sync.Map
}

type plannedCompaction struct {
	head v1alpha1.Head
	at   time.Time
}

// Reconcile carries out a run's planned compaction if its time has come, and plans the next if one is needed.
func (r *CompactionReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key := request.NamespacedName
	kept, _ := r.planned.Load(key)
	plan, planned := kept.(plannedCompaction)
	if planned && time.Now().Before(plan.at) {
		return requeueAt(plan.at), nil
	} else if planned {
		err := journal.Compactor{API: r.Reader, Writer: r.Client, Store: r.Store}.Compact(ctx, key, plan.head)
		if journal.IsDamage(err) || errors.Is(err, store.ErrNotOwner) {
			ctrl.LoggerFrom(ctx).Error(err, "The run's checkpoints are not compacted")
		} else if err != nil {
			return ctrl.Result{}, err
		}
		r.planned.Delete(key)
	}
	head, over, err := r.headOf(ctx, key)
	if err != nil || !r.due(plan.head, head, over) {
		return ctrl.Result{}, err
	}
	plan = plannedCompaction{head: head, at: time.Now().Add(max(r.After, journal.MinAge))}
	r.planned.Store(key, plan)
	return requeueAt(plan.at), nil
}

// headOf returns a head that a run has reached, and whether the run is finished or deleted.
func (r *CompactionReconciler) headOf(ctx context.Context, key types.NamespacedName) (_ v1alpha1.Head, over bool, _ error) {
	run := &v1alpha1.WorkflowRun{}
	if err := r.Client.Get(ctx, key, run, client.UnsafeDisableDeepCopy); !apierrors.IsNotFound(err) {
		return headOrZero(run.Status.Head), run.Status.Phase.Finished(), err
	}
	saved, err := journal.SavedHead(ctx, r.Store.Run(key.Namespace, key.Name))
	if errors.Is(err, store.ErrNotOwner) {
		err = nil
	}
	return headOrZero(saved), true, err
}

func headOrZero(head *v1alpha1.Head) v1alpha1.Head { return *cmp.Or(head, &v1alpha1.Head{}) }

// due reports whether a run that has come from one head to another needs a compaction.
func (r *CompactionReconciler) due(from, to v1alpha1.Head, over bool) bool {
	every := cmp.Or(r.Every, defaultCompactEvery)
	return (over && to != from && to.Sequence > fewCheckpoints) || to.Sequence/every > from.Sequence/every
}

// NeedsReconcile lets through the changes to a run that may call for a compaction.
func (r *CompactionReconciler) NeedsReconcile(update event.UpdateEvent) bool {
	before, after := &update.ObjectOld.(*v1alpha1.WorkflowRun).Status, &update.ObjectNew.(*v1alpha1.WorkflowRun).Status
	return before.Phase.Finished() != after.Phase.Finished() || r.due(headOrZero(before.Head), headOrZero(after.Head), after.Phase.Finished())
}

// SetupWithManager has the manager run the reconciler.
func (r *CompactionReconciler) SetupWithManager(manager ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(manager).Named("compaction").
		For(&v1alpha1.WorkflowRun{}, builder.WithPredicates(predicate.Funcs{UpdateFunc: r.NeedsReconcile})).
		WatchesRawSource(source.Func(func(ctx context.Context, q queue) error {
			go r.findJournals(ctx, q)
			return nil
		})).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: compactionWorkers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](time.Second, maxCompactionBackoff),
			SkipNameValidation:      new(true), // tests start one manager after another
		}).
		Complete(r)
}

// findJournals queues every journal once, for the sake of runs that were deleted before this manager started.
func (r *CompactionReconciler) findJournals(ctx context.Context, q queue) {
	_ = wait.PollUntilContextCancel(ctx, maxCompactionBackoff, true, func(ctx context.Context) (bool, error) { // it fails only when the manager stops
		journals, err := journal.List(ctx, r.Reader, r.Namespace)
		if err != nil && ctx.Err() == nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot look for the checkpoints of deleted runs")
		}
		for name := range journals {
			q.Add(ctrl.Request{NamespacedName: name})
		}
		return err == nil, nil
	})
}
