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
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/locktable"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

const (
	// minIdleTime keeps a run loaded that is due again so soon that unloading it would gain nothing.
	minIdleTime = 5 * time.Second
	// configInterval is how often the ConfigMaps behind a preview are read again. They are not watched.
	configInterval = 30 * time.Second
)

// idleRun replaces the loaded state of a run in which nothing runs, to save memory. It holds the inputs of the last
// decision. The engine is pure, so it would decide the same until one of them changes or a timer is due.
type idleRun struct {
	owner      types.UID
	generation int64
	status     v1alpha1.WorkflowRunStatus
	journal    *journal.Stored
	// hasWork says that the store should remember the journal's head.
	hasWork bool
	// pods holds the pods that still exist although their deletion's grace period is over.
	pods       []facts.Pod
	configMaps map[string]map[string]content.Digest
	templates  sets.Set[string]
	locks      map[int64]locktable.Standing
	// wakeAt is the engine's next timer, or zero.
	wakeAt time.Time
}

// cacheRun keeps a run in memory until its next reconcile, which is due at wake unless that is zero. An idle
// run is unloaded. If only terminating pods prevent that, it returns the end of their grace period.
func (r *WorkflowRunReconciler) cacheRun(run *v1alpha1.WorkflowRun, p *pass, wake time.Time) (recheckAt time.Time) {
	key, state, now := client.ObjectKeyFromObject(run), p.engine.State(), time.Now()
	busy := len(state.Running)+len(p.decision.Demand) > 0 || (!wake.IsZero() && wake.Before(now.Add(minIdleTime)))
	pods := slices.DeleteFunc(slices.Clone(p.known.Pods), func(pod facts.Pod) bool { return pod.Gone })
	for _, pod := range pods {
		if busy = busy || pod.Deadline.IsZero(); pod.Deadline.After(now) && pod.Deadline.After(recheckAt) {
			recheckAt = pod.Deadline
		}
	}
	if busy || !recheckAt.IsZero() {
		r.kept.Store(key, p.loadedRun)
		return timeIf(!busy, recheckAt)
	}
	r.kept.Store(key, &idleRun{
		owner: run.UID, generation: run.Generation, status: p.decision.Status, journal: p.journal, hasWork: state.HasWork(),
		pods: pods, configMaps: p.known.ConfigMaps, templates: sets.KeySet(p.known.Templates), wakeAt: wake, locks: p.known.Locks.Standings,
	})
	return time.Time{}
}

// reconcileIdle reconciles an idle run without loading it. It reports false if the run has to be decided again.
func (r *WorkflowRunReconciler) reconcileIdle(ctx context.Context, run *v1alpha1.WorkflowRun, idle *idleRun) (ctrl.Result, bool) {
	if !r.unchanged(ctx, run, idle) {
		return ctrl.Result{}, false
	}
	if idle.hasWork {
		saveHead(ctx, idle.journal)
	}
	r.kept.Store(client.ObjectKeyFromObject(run), idle)
	return requeueAt(idle.wakeAt, nextConfigCheck(&idle.status, idle.configMaps)), true
}

// unchanged reports whether the engine's inputs are the same as when the run became idle. A read of the journal or of a
// ConfigMap that fails shows no change, and the next reconcile repeats it.
func (r *WorkflowRunReconciler) unchanged(ctx context.Context, run *v1alpha1.WorkflowRun, idle *idleRun) bool {
	key := client.ObjectKeyFromObject(run)
	switch {
	case run.UID != idle.owner || run.Generation != idle.generation || !equality.Semantic.DeepEqual(run.Status, idle.status),
		!idle.wakeAt.IsZero() && !time.Now().Before(idle.wakeAt),
		!r.templates.unchanged(key, idle.templates),
		r.locksChanged(key, idle),
		r.successor(ctx, run).Run != "" && !run.Status.Phase.Finished(),
		len(r.Inbox.Calls(key)) > 0 || r.Inbox.StoreFault(key) != "":
		return false
	}
	observed, err := r.Fleet.Observe(ctx, run, nil)
	if err != nil || !slices.EqualFunc(observed.Pods, idle.pods, func(a, b facts.Pod) bool { return reflect.DeepEqual(a, b) }) {
		return false
	}
	return !errors.Is(idle.journal.Latest(ctx), journal.ErrOvertaken) && !r.configChanged(ctx, run.Namespace, idle.configMaps)
}

func (r *WorkflowRunReconciler) configChanged(ctx context.Context, namespace string, before map[string]map[string]content.Digest) bool {
	if len(before) == 0 {
		return false
	}
	wants, answers := &facts.Wants{ConfigMaps: map[string]bool{}}, facts.NewAnswers()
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
	return timeIf(len(status.Pauses) > 0 && len(read) > 0, time.Now().Add(configInterval))
}
