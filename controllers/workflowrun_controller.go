// Package controllers is the shell around the engine: it observes, lets the engine decide, commits
// the decision to the journal, and only then acts on it.
package controllers

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/core/engine/status"
	"github.com/reprise-dev/reprise/internal/manager/fair"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/manager/locks"
	"github.com/reprise-dev/reprise/internal/manager/metrics"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// +kubebuilder:rbac:groups=reprise.dev,resources=workflowruns,verbs=get;list;watch;delete
// +kubebuilder:rbac:groups=reprise.dev,resources=workflowruns/status,verbs=patch
// +kubebuilder:rbac:groups=reprise.dev,resources=runcheckpoints,verbs=get;list;create;deletecollection
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch;create;delete
// +kubebuilder:rbac:groups="",resources=configmaps;nodes,verbs=get
// +kubebuilder:rbac:groups="",resources=events,verbs=list
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// WorkflowRunReconciler drives runs. It is the only writer of their checkpoints, status and pods.
type WorkflowRunReconciler struct {
	Client client.Client
	// Reader reads from the API server, past the cache.
	Reader   client.Reader
	Recorder events.EventRecorder
	Store    *store.Store
	Cache    *cacheindex.Index
	Inbox    *gateway.Inbox
	Fleet    *pods.Fleet
	Locks    locks.Tables
	Metrics  *metrics.Metrics
	// Namespace is the only one whose runs are driven, unless it is empty.
	Namespace string
	// Retention is how long the checkpoints and blobs of a deleted run are kept. Zero is for ever.
	Retention time.Duration
	// NamesUnverified says that the admission policy is not installed, so that no answer counts as an approver's.
	NamesUnverified bool
	// Allowance takes the place of defaultAllowance, unless it is zero.
	Allowance int64
	// UIURL is where a team opens the web page. Hooks get links to it.
	UIURL string

	// deciding holds a context.CancelCauseFunc for the UID of each run that is being decided.
	deciding   sync.Map
	processors fair.Processors
	// kept holds a *loadedRun or an *idleRun for each unfinished run between its reconciles.
	kept      sync.Map
	loadQueue loadQueue
	uploads   strayUploads
	templates templateReaders
	durations pastDurations
	// statuses holds the writtenStatus of each unfinished run.
	statuses sync.Map
	// progress paces the writes to status that nobody is waiting for.
	progress     *rate.Limiter
	initProgress sync.Once
	// orphans holds the names of deleted runs whose data findOrphans has found.
	orphans sync.Map
}

// Reconcile takes one run as far as it can go now, and then tidies its part of the store.
func (r *WorkflowRunReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	result, err := r.drive(ctx, request)
	if err != nil {
		return result, err
	}
	next := timeIf(result.RequeueAfter > 0, time.Now().Add(result.RequeueAfter))
	releaseAt, err := r.releaseUploads(ctx, request.NamespacedName)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot release the uploads that no checkpoint names")
		releaseAt = time.Now().Add(time.Minute)
	}
	if releaseAt.IsZero() {
		return result, nil
	}
	return requeueAt(next, releaseAt), nil
}

func (r *WorkflowRunReconciler) drive(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// A run that was queued may be handed its lane at any moment, and must keep it for its next reconcile.
	queued := false
	defer func() {
		if !queued {
			r.loadQueue.leave(request.NamespacedName)
		}
	}()
	if err := r.releaseConfirmed(ctx, request.NamespacedName); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot look after the run's unconfirmed locks")
		r.Locks.Wake(request.NamespacedName, storeInterval)
	}
	// A run's state returns to the cache only after a commit, so that no failure can leave it ahead of the journal.
	kept, _ := r.kept.LoadAndDelete(request.NamespacedName)
	if r.Store.Disowned() {
		kept = nil // loading the run fails, and its status then says why
	}
	loaded, _ := kept.(*loadedRun)

	run := &v1alpha1.WorkflowRun{}
	if err := r.Client.Get(ctx, request.NamespacedName, run, client.UnsafeDisableDeepCopy); apierrors.IsNotFound(err) {
		if loaded != nil && len(loaded.engine.State().Running) > 0 {
			r.uploads.expect(request.NamespacedName, reportTime)
		}
		return r.reconcileDeleted(ctx, request.NamespacedName)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	r.applyWrittenStatus(run)
	if idle, ok := kept.(*idleRun); ok {
		if result, stillIdle := r.reconcileIdle(ctx, run, idle); stillIdle {
			return result, nil
		}
	}
	if kept == nil && finish.Settled(run) && r.Fleet.Idle(request.NamespacedName) && len(r.Inbox.Calls(request.NamespacedName)) == 0 &&
		!r.inLockTable(request.NamespacedName, "") {
		return r.reconcileFinished(ctx, run, nil)
	}
	run, err := r.getUntrimmed(ctx, run)
	if err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err) // the deletion event queues it again
	}
	deciding, decided := r.untilDeleted(ctx, run)
	defer decided()
	pass, err := r.decide(deciding, run, loaded)
	if err != nil && errors.Is(context.Cause(deciding), errRunDeleted) {
		return ctrl.Result{}, nil // the deletion event has queued it again
	}
	if queued = errors.Is(err, errLaneTaken); queued {
		// It is woken for its turn, and before that to move up the queue when one of its pauses ends.
		now := time.Now()
		from := urgentFrom(run, now)
		return requeueAt(timeIf(from.After(now), from)), nil
	} else if err != nil {
		return r.handleError(ctx, run, err)
	}
	if pass == nil {
		return ctrl.Result{}, nil // the cache is stale, and its next event queues the run again
	}
	if kept == nil {
		r.noteLoaded(request.NamespacedName, pass.engine.State())
	}
	r.noteEndings(request.NamespacedName, pass.events)
	return r.act(ctx, run, pass)
}

// handleError shows why a run could not be decided or committed. The next reconcile loads it afresh.
func (r *WorkflowRunReconciler) handleError(ctx context.Context, run *v1alpha1.WorkflowRun, cause error) (ctrl.Result, error) {
	switch {
	case journal.IsDamage(cause) || errors.Is(cause, journal.ErrOvertaken):
		return requeueAt(time.Now()), nil // loading it finds how much is intact, or new
	case apierrors.IsAlreadyExists(cause) || ctx.Err() != nil || finish.Finished(run):
		return ctrl.Result{}, cause
	default:
		_, err := r.updateStatus(ctx, run, status.Unreachable(run, cause, time.Now()))
		return ctrl.Result{}, errors.Join(cause, err)
	}
}
