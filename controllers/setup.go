package controllers

import (
	"context"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/manager/fair"
)

const (
	// workers is high because a reconcile mostly waits, and a slow one must not hold other runs up. One namespace gets at most half.
	workers      = 64
	firstBackoff = 5 * time.Millisecond
	maxBackoff   = 10 * time.Second
	// ResyncPeriod is how often a run that is paused or waits for a lock is reconciled without an event. Checkpoints
	// are not watched, so nothing else reveals one whose write timed out and then succeeded, or that a former leader wrote.
	ResyncPeriod = 5 * time.Minute
)

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

// Waker adds runs to the controller's work queue. Until the controller starts it does nothing, which loses
// nothing: the controller begins with every run.
type Waker struct{ queue atomic.Pointer[queue] }

// Wake queues a run for a reconcile.
func (w *Waker) Wake(run types.NamespacedName) {
	if q := w.queue.Load(); q != nil {
		(*q).Add(ctrl.Request{NamespacedName: run})
	}
}

// WakeAfter queues a run for a reconcile after a delay.
func (w *Waker) WakeAfter(run types.NamespacedName, delay time.Duration) {
	if q := w.queue.Load(); q != nil {
		(*q).AddAfter(ctrl.Request{NamespacedName: run}, delay)
	}
}

// SetupWithManager has the manager run the reconciler.
func (r *WorkflowRunReconciler) SetupWithManager(manager ctrl.Manager, waker *Waker) error {
	r.loadQueue.wake = waker.Wake
	deleted := func(e event.DeleteEvent) bool {
		r.OnRunDeleted(e.Object)
		return true
	}
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.WorkflowRun{}, builder.WithPredicates(predicate.Funcs{UpdateFunc: r.NeedsReconcile, DeleteFunc: deleted})).
		WatchesRawSource(source.Kind(manager.GetCache(), &corev1.Pod{}, podHandler(r.onPodEvent))).
		WatchesRawSource(r.templateSource(manager, v1alpha1.TemplateKind)).
		WatchesRawSource(r.templateSource(manager, v1alpha1.ClusterTemplateKind)).
		WatchesRawSource(r.supersedeSource(manager)).
		WatchesRawSource(r.lockSource(manager, waker)).
		WatchesRawSource(source.Func(func(ctx context.Context, q queue) error {
			waker.queue.Store(&q)
			go r.findOrphans(ctx, waker.Wake)
			return nil
		})).
		WithOptions(fair.Workers(workers, controller.Options{
			RateLimiter:        workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](firstBackoff, maxBackoff),
			SkipNameValidation: new(true), // tests start one manager after another
		})).
		Complete(r)
}

// NeedsReconcile filters out the reconciler's own writes to status. Any other write may have put an older
// status back: a former leader's, or one that timed out and landed later.
func (r *WorkflowRunReconciler) NeedsReconcile(update event.UpdateEvent) bool {
	switch run, ok := update.ObjectNew.(*v1alpha1.WorkflowRun); {
	case !ok || run.UID != update.ObjectOld.GetUID() || run.Generation != update.ObjectOld.GetGeneration():
		return true
	case run.Status.ObservedGeneration != run.Generation:
		return true
	case run.ResourceVersion == update.ObjectOld.GetResourceVersion(): // a resync
		return run.Status.Phase == v1alpha1.PhasePaused || run.Status.Reason == v1alpha1.ReasonWaitingForLock
	default:
		return !r.wroteSince(run)
	}
}

// templateSource wakes the runs that have read a template when it changes.
func (r *WorkflowRunReconciler) templateSource(manager ctrl.Manager, kind string) source.Source {
	readers := func(_ context.Context, template client.Object) (requests []ctrl.Request) {
		for _, run := range r.OnTemplateEvent(template) {
			requests = append(requests, ctrl.Request{NamespacedName: run})
		}
		return requests
	}
	return source.Kind[client.Object](manager.GetCache(), templateMetadata(kind), handler.EnqueueRequestsFromMapFunc(readers), specChanged)
}

func (r *WorkflowRunReconciler) onPodEvent(pod *corev1.Pod, gone bool, q queue) {
	if run, ours := r.Fleet.OnPodEvent(pod, gone); ours {
		q.Add(ctrl.Request{NamespacedName: run})
	}
}

func podHandler(onEvent func(pod *corev1.Pod, gone bool, q queue)) handler.TypedEventHandler[*corev1.Pod, ctrl.Request] {
	return handler.TypedFuncs[*corev1.Pod, ctrl.Request]{
		CreateFunc: func(_ context.Context, e event.TypedCreateEvent[*corev1.Pod], q queue) { onEvent(e.Object, false, q) },
		UpdateFunc: func(_ context.Context, e event.TypedUpdateEvent[*corev1.Pod], q queue) {
			// A restore of etcd can return a run's pod to its pool.
			if run := e.ObjectOld.Labels[v1alpha1.RunLabel]; run != "" && run != e.ObjectNew.Labels[v1alpha1.RunLabel] {
				onEvent(e.ObjectOld, true, q)
			}
			onEvent(e.ObjectNew, false, q)
		},
		DeleteFunc: func(_ context.Context, e event.TypedDeleteEvent[*corev1.Pod], q queue) { onEvent(e.Object, true, q) },
	}
}
