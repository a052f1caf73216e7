package controllers

import (
	"context"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/manager/pods"
)

// triggerWorkers lets the many ticks at the top of an hour wait for the API server side by side.
const triggerWorkers = 4

// SetupWithManager has the manager run the reconciler.
func (r *RunTriggerReconciler) SetupWithManager(manager ctrl.Manager) error {
	templates := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, template client.Object) []ctrl.Request {
		return r.states.templateChanged(template.GetNamespace())
	})
	return ctrl.NewControllerManagedBy(manager).
		// A write to status must not queue the trigger: with an error whose text differs each time, that would never end.
		For(&v1alpha1.RunTrigger{}, builder.OnlyMetadata, builder.WithPredicates(predicate.Or[client.Object](specChanged, predicate.AnnotationChangedPredicate{}))).
		Watches(&v1alpha1.WorkflowRun{}, handler.EnqueueRequestsFromMapFunc(triggerOfRun), builder.WithPredicates(predicate.Funcs{UpdateFunc: ConcernsTrigger})).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(triggerOfPod)).
		Watches(templateMetadata(v1alpha1.TemplateKind), templates, builder.WithPredicates(specChanged)).
		Watches(templateMetadata(v1alpha1.ClusterTemplateKind), templates, builder.WithPredicates(specChanged)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: triggerWorkers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](firstBackoff, maxBackoff),
			SkipNameValidation:      new(true), // tests start one manager after another
		}).
		Complete(r)
}

func triggerOfRun(_ context.Context, run client.Object) []ctrl.Request {
	if name := run.GetLabels()[v1alpha1.TriggerLabel]; name != "" {
		return []ctrl.Request{{NamespacedName: types.NamespacedName{Namespace: run.GetNamespace(), Name: name}}}
	}
	return nil
}

func triggerOfPod(_ context.Context, pod client.Object) []ctrl.Request {
	if key, _, listens := pods.TriggerOf(pod); listens {
		return []ctrl.Request{{NamespacedName: key}}
	}
	return nil
}

// ConcernsTrigger reports whether a change to a run matters to its trigger. Most changes to an unfinished run do not.
func ConcernsTrigger(update event.UpdateEvent) bool {
	before, after := update.ObjectOld.(*v1alpha1.WorkflowRun), update.ObjectNew.(*v1alpha1.WorkflowRun)
	return before.ResourceVersion != after.ResourceVersion &&
		(finish.Finished(before) || finish.Finished(after) || before.UID != after.UID || before.Labels[v1alpha1.TriggerLabel] != after.Labels[v1alpha1.TriggerLabel])
}

// triggerState is what the manager keeps of a trigger between its reconciles. None of it has to survive a restart.
type triggerState struct {
	// turn is held while a reconcile or a delivery works on the trigger, so that overlap: Skip sees the run of the one before.
	turn chan struct{}
	// templateChanges counts the changes of the templates that the trigger could use.
	templateChanges atomic.Int64
	// fault is what checkRun found in the version checked.
	checked checkedVersion
	fault   string
}

type checkedVersion struct {
	uid                         types.UID
	generation, templateChanges int64
}

func (s *triggerState) unlock() { <-s.turn }

// triggerStates holds a *triggerState for each trigger.
type triggerStates struct{ sync.Map }

// templateChanged returns the triggers that could use a template of a namespace, or with "" one of the cluster.
func (s *triggerStates) templateChanged(namespace string) (requests []ctrl.Request) {
	for key, state := range s.Range {
		if key := key.(types.NamespacedName); namespace == "" || namespace == key.Namespace {
			state.(*triggerState).templateChanges.Add(1)
			requests = append(requests, ctrl.Request{NamespacedName: key})
		}
	}
	return requests
}

// open waits for a trigger's turn and reads it. Unless there is an error, the caller must unlock the state.
func (r *RunTriggerReconciler) open(ctx context.Context, key types.NamespacedName) (*v1alpha1.RunTrigger, *triggerState, error) {
	kept, _ := r.states.LoadOrStore(key, &triggerState{turn: make(chan struct{}, 1)})
	state, object := kept.(*triggerState), &v1alpha1.RunTrigger{}
	select {
	case state.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	err := r.Reader.Get(ctx, key, object)
	if err == nil && object.DeletionTimestamp != nil {
		// A deletion in the foreground waits for the listener to go, so no new one may be made.
		err = apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource("runtriggers").GroupResource(), key.Name)
	}
	if apierrors.IsNotFound(err) {
		r.states.Delete(key)
		r.Metrics.Triggers.Forget(key)
	}
	if err != nil {
		state.unlock()
		return nil, nil, err
	}
	return object, state, nil
}
