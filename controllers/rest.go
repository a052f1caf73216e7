package controllers

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

const (
	// shortestRest keeps a run loaded that is due again so soon that unloading it would gain nothing.
	shortestRest = 5 * time.Second
	// configInterval is how often the ConfigMaps behind a preview are read again. They are not watched.
	configInterval = 30 * time.Second
)

// restingRun stands in for the state of a run in which nothing runs. It holds the inputs of the last
// decision. The engine is pure, so it would decide the same until one of them changes or a timer is due.
type restingRun struct {
	owner      types.UID
	generation int64
	status     v1alpha1.WorkflowRunStatus
	journal    *journal.Stored
	// hasWork says that the store should remember the journal's head.
	hasWork bool
	// pods holds those that have outstayed their deletion.
	pods       []engine.Pod
	configMaps map[string]map[string]content.Digest
	// wakeAt is the engine's next timer, or zero.
	wakeAt time.Time
}

// keep holds on to a run until its next reconcile, which is due at wake unless that is zero. A run that
// can rest is unloaded. If it could once its pods have had their time to stop, keep returns that time.
func (r *WorkflowRunReconciler) keep(run *v1alpha1.WorkflowRun, p *pass, wake time.Time) (lookAgain time.Time) {
	key, state, now := client.ObjectKeyFromObject(run), p.engine.State(), time.Now()
	busy := len(state.Running)+len(p.decision.Demand) > 0 || (!wake.IsZero() && wake.Before(now.Add(shortestRest)))
	pods := slices.DeleteFunc(slices.Clone(p.facts.Pods), func(pod engine.Pod) bool { return pod.Gone })
	for _, pod := range pods {
		if busy = busy || pod.Deadline.IsZero(); pod.Deadline.After(now) && pod.Deadline.After(lookAgain) {
			lookAgain = pod.Deadline
		}
	}
	if busy || !lookAgain.IsZero() {
		r.kept.Store(key, p.loadedRun)
		return when(!busy, lookAgain)
	}
	r.kept.Store(key, &restingRun{
		owner: run.UID, generation: run.Generation, status: p.decision.Status, journal: p.journal, hasWork: state.HasWork(),
		pods: pods, configMaps: p.facts.ConfigMaps, wakeAt: wake,
	})
	return time.Time{}
}

// restOn reconciles a resting run without loading it. It reports false if the run has to be decided again.
func (r *WorkflowRunReconciler) restOn(ctx context.Context, run *v1alpha1.WorkflowRun, resting *restingRun) (ctrl.Result, bool) {
	if !r.unchanged(ctx, run, resting) {
		return ctrl.Result{}, false
	}
	if resting.hasWork {
		witness(ctx, resting.journal)
	}
	r.kept.Store(client.ObjectKeyFromObject(run), resting)
	return wakeAt(resting.wakeAt, nextConfigCheck(&resting.status, resting.configMaps)), true
}

// unchanged reports whether all is as it was when a run came to rest. A read of the journal or of a
// ConfigMap that fails shows no change, and the next look makes up for it.
func (r *WorkflowRunReconciler) unchanged(ctx context.Context, run *v1alpha1.WorkflowRun, resting *restingRun) bool {
	key := client.ObjectKeyFromObject(run)
	switch {
	case run.UID != resting.owner || run.Generation != resting.generation || !equality.Semantic.DeepEqual(run.Status, resting.status),
		!resting.wakeAt.IsZero() && !time.Now().Before(resting.wakeAt),
		len(r.Inbox.Calls(key)) > 0 || r.Inbox.StoreFault(key) != "":
		return false
	}
	observed, err := r.Fleet.Observe(ctx, run, nil)
	if err != nil || !slices.EqualFunc(observed.Pods, resting.pods, func(a, b engine.Pod) bool { return reflect.DeepEqual(a, b) }) {
		return false
	}
	return !errors.Is(resting.journal.Latest(ctx), journal.ErrOvertaken) && !r.configChanged(ctx, run.Namespace, resting.configMaps)
}

func (r *WorkflowRunReconciler) configChanged(ctx context.Context, namespace string, before map[string]map[string]content.Digest) bool {
	if len(before) == 0 {
		return false
	}
	wants, answers := &engine.Wants{ConfigMaps: map[string]bool{}}, engine.NewAnswers()
	for name := range before {
		wants.ConfigMaps[name] = true
	}
	if err := (lookup.Sources{API: r.Reader, Namespace: namespace}).Answer(ctx, wants, &answers); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "The run's preview may be out of date")
		return false
	}
	return !maps.EqualFunc(before, answers.ConfigMaps, maps.Equal)
}

// nextConfigCheck returns when to read the ConfigMaps behind a status's preview again, or zero for never.
func nextConfigCheck(status *v1alpha1.WorkflowRunStatus, read map[string]map[string]content.Digest) time.Time {
	return when(len(status.Pauses) > 0 && len(read) > 0, time.Now().Add(configInterval))
}
