package controllers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/pool"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

// +kubebuilder:rbac:groups=reprise.dev,resources=runnerpools,verbs=get;list;watch
// +kubebuilder:rbac:groups=reprise.dev,resources=runnerpools/status,verbs=patch
// +kubebuilder:rbac:groups="",resources=pods,verbs=patch

const (
	// poolEventDelay gathers the events of a pool's pods into one reconcile, and keeps that out of the way of a run
	// that has just taken one.
	poolEventDelay = 250 * time.Millisecond
	// poolResync is how often a pool looks at its ConfigMaps, and at runners that have gone silent.
	poolResync  = 30 * time.Second
	poolWorkers = 4
)

// RunnerPoolReconciler keeps the pods of pools waiting. Runs take them through the Fleet.
type RunnerPoolReconciler struct {
	Client client.Client
	// Reader reads from the API server, past the cache.
	Reader client.Reader
	Fleet  *pods.Fleet
}

// Reconcile offers, deletes and creates the pods of one pool.
func (r *RunnerPoolReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	key, object := request.NamespacedName, &v1alpha1.RunnerPool{}
	if err := r.Client.Get(ctx, key, object); apierrors.IsNotFound(err) || object.DeletionTimestamp != nil {
		return ctrl.Result{}, r.Fleet.Offer(ctx, key, pool.Decide(nil, r.Fleet.Pools.Observe(key, "", "")))
	} else if err != nil {
		return ctrl.Result{}, err
	}
	spec, problems := graph.CompilePool(&object.Spec)
	revision, err := r.revision(ctx, key.Namespace, spec)
	if err != nil {
		return ctrl.Result{}, err
	}
	known := r.Fleet.Pools.Observe(key, object.UID, revision)
	decision, outcome := pool.Decide(spec, known), pool.Outcome{Now: known.Now, Problems: problems}
	err = r.Fleet.Offer(ctx, key, decision)
	outcome.Created, outcome.Failure = r.Fleet.Refill(ctx, object, spec, revision, decision.Create)
	if err := errors.Join(err, r.updateStatus(ctx, object, decision.Status(object, outcome))); err != nil {
		return ctrl.Result{}, err
	}
	return requeueAt(decision.WakeAt, timeIf(outcome.Failure != nil, known.Now.Add(pool.RetryAfter)), timeIf(revision != "", known.Now.Add(poolResync))), nil
}

// revision returns that of a pod made now, or "" if the pool makes none.
func (r *RunnerPoolReconciler) revision(ctx context.Context, namespace string, spec *graph.Pool) (string, error) {
	if spec == nil || spec.Size == 0 {
		return "", nil
	}
	known := &facts.Facts{Answers: facts.NewAnswers()}
	return facts.Resolve(known, lookup.Sources{API: r.Reader, Namespace: namespace}.Answerer(ctx), func() (string, *facts.Wants) {
		reader := facts.NewReader(known)
		digests, _ := reader.Config(spec.Shape.ConfigReads) // what is lacking is in Wants
		return r.Fleet.Template.Revision(spec.Shape, facts.ConfigID(digests)), &reader.Wants
	})
}

func (r *RunnerPoolReconciler) updateStatus(ctx context.Context, object *v1alpha1.RunnerPool, status v1alpha1.RunnerPoolStatus) error {
	if equality.Semantic.DeepEqual(status, object.Status) {
		return nil
	}
	encoded, err := json.Marshal(status)
	if err != nil {
		return err
	}
	// Ready follows from the status before, so the write fails if the cache was behind. Its next event brings another try.
	patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":%q},"status":%s}`, object.ResourceVersion, encoded)
	target := &v1alpha1.RunnerPool{ObjectMeta: metav1.ObjectMeta{Namespace: object.Namespace, Name: object.Name}}
	if err := r.Client.Status().Patch(ctx, target, client.RawPatch(types.MergePatchType, patch)); !apierrors.IsConflict(err) {
		return client.IgnoreNotFound(err)
	}
	return nil
}

// SetupWithManager has the manager run the reconciler.
func (r *RunnerPoolReconciler) SetupWithManager(manager ctrl.Manager) error {
	// Runners may call before the controller starts, which loses nothing: it begins with every pool.
	var started atomic.Pointer[queue]
	r.Fleet.Pools.Wake = func(key types.NamespacedName) {
		if q := started.Load(); q != nil {
			(*q).AddAfter(ctrl.Request{NamespacedName: key}, poolEventDelay)
		}
	}
	return ctrl.NewControllerManagedBy(manager).
		For(&v1alpha1.RunnerPool{}).
		WatchesRawSource(source.Kind(manager.GetCache(), &corev1.Pod{}, podHandler(func(pod *corev1.Pod, gone bool, q queue) {
			started.Store(&q)
			r.Fleet.Pools.OnPodEvent(pod, gone)
		}))).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: poolWorkers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](poolEventDelay, maxBackoff),
			SkipNameValidation:      new(true), // tests start one manager after another
		}).
		Complete(r)
}
