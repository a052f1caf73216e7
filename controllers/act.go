package controllers

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

const (
	// storeInterval is how often a store that does not work is tried again.
	storeInterval = 3 * time.Second
	// streamedAfter is the least time that a command runs before any of its log is streamed.
	streamedAfter = 200 * time.Millisecond
)

// act carries out a committed decision. It sends the replies first, because runners are waiting for them.
func (r *WorkflowRunReconciler) act(ctx context.Context, run *v1alpha1.WorkflowRun, p *pass) (ctrl.Result, error) {
	key, state := client.ObjectKeyFromObject(run), p.engine.State()
	if p.engine.Broken(p.known) {
		return r.showBrokenJournal(ctx, run, p)
	}
	access := p.access()
	r.Inbox.Answer(key, p.known.Calls, p.decision.Replies, access)
	r.Cache.Release(key, access.UsesCaches)
	r.Metrics.HandedOver(p.known.Calls, p.decision.Replies, state, p.known.Now)
	r.Metrics.Committed(state, p.events, p.spent)
	r.Metrics.WaitedAhead(p.known, p.decision.Delete, p.events, state)
	r.durations.remember(run, state)
	p.broken = nil

	lockErr := r.settleLocks(ctx, run, p) // before all else that takes time, since other runs wait for it
	// Commands are running now, and a restore of etcd must not hide that. Pods and status can take the API server a while.
	if state.Foreground > 0 && state.HasWork() && p.journal.HeadDue() {
		saveHead(ctx, p.journal)
	}
	rejected := r.Fleet.Supply(ctx, run, p.known.Pods, p.decision)
	p.decision.Status.Head = new(p.journal.Head)
	statusDue, statusErr := r.firstStatusDue(run, p), error(nil)
	if statusDue.IsZero() {
		statusDue, statusErr = r.updateStatus(ctx, run, p.decision.Status)
	}
	podErr := r.Fleet.Delete(ctx, key, p.decision.Delete) // after status, for which someone may be waiting
	// While a step runs another reconcile is sure to come, so this one does not wait to save the head.
	if statusDue.IsZero() && state.HasWork() && (state.Foreground == 0 || !p.journal.HeadBusy()) {
		saveHead(ctx, p.journal)
	}
	r.emitEvents(ctx, run, state, p.events)
	p.dropStreamedLogs(ctx)
	r.suspectEntries(ctx, key, p.events)
	now := time.Now()
	if err := errors.Join(lockErr, podErr, statusErr); err != nil {
		r.cacheRun(run, p, now)
		return ctrl.Result{}, err
	}
	if (finish.Settled(run) && len(state.Running) == 0 && !p.decision.Lingers && statusDue.IsZero()) || finish.Cleanable(run) {
		return r.reconcileFinished(ctx, run, p.known.Calls)
	}
	wake := earliest(p.decision.WakeAt, statusDue, timeIf(rejected, now), timeIf(p.starting, now.Add(pods.PollInterval)),
		timeIf(p.known.StoreFault != "", now.Add(storeInterval)))
	recheckAt := r.cacheRun(run, p, wake)
	return requeueAt(wake, recheckAt, nextTimeRefresh(state, now), nextConfigCheck(&p.decision.Status, p.known.ConfigMaps)), nil
}

// saveHead saves a journal's head in the store. After a failure, the next reconcile tries again.
func saveHead(ctx context.Context, stored *journal.Stored) {
	if err := stored.SaveHead(ctx); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "The store does not have the journal's latest head")
	}
}

// showBrokenJournal writes the status of a run whose journal is damaged. The run is not cached, so the
// next reconcile loads it again.
func (r *WorkflowRunReconciler) showBrokenJournal(ctx context.Context, run *v1alpha1.WorkflowRun, p *pass) (ctrl.Result, error) {
	r.Inbox.Answer(client.ObjectKeyFromObject(run), nil, p.decision.Replies, nil)
	r.Fleet.Supply(ctx, run, p.known.Pods, p.decision)
	podErr := r.Fleet.Delete(ctx, client.ObjectKeyFromObject(run), p.decision.Delete)
	// Readers without access to the store learn from status how many checkpoints there should be.
	p.decision.Status.Head = cmp.Or(run.Status.Head, p.journal.SavedHead)
	_, statusErr := r.updateStatus(ctx, run, p.decision.Status)
	if err := errors.Join(podErr, statusErr); err != nil || !finish.Cleanable(run) {
		return requeueAt(timeIf(err == nil, p.decision.WakeAt)), err
	}
	return r.reconcileFinished(ctx, run, p.known.Calls)
}

// access returns what the gateway may let the run's runners do.
func (p *pass) access() *gateway.Access {
	access := &gateway.Access{Journal: p.journal.ID, Runners: map[types.UID]*record.Attempt{}, CacheUsers: cacheUsers(p.engine.State())}
	for _, pod := range p.known.Pods {
		if attempt := p.engine.State().Pods[pod.UID]; attempt != nil {
			access.Runners[pod.UID] = attempt
		}
	}
	return access
}

// dropStreamedLogs removes the parts of logs that are now journalled whole.
func (p *pass) dropStreamedLogs(ctx context.Context) {
	for _, event := range p.events {
		if ended := event.Ended; ended != nil && ended.Log.Size() > 0 && ended.Duration >= streamedAfter {
			if err := p.journal.Blobs().DeleteLog(ctx, int64(ended.Attempt)); err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "A streamed log stays in the store until its run is removed", "attempt", ended.Attempt)
			}
		}
	}
}

func timeIf(condition bool, at time.Time) time.Time {
	if condition {
		return at
	}
	return time.Time{}
}

// earliest returns the earliest of the times that are not zero, or zero.
func earliest(times ...time.Time) (first time.Time) {
	for _, at := range times {
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}

// requeueAt asks for another reconcile at the earliest of the times that are not zero.
func requeueAt(times ...time.Time) ctrl.Result {
	if at := earliest(times...); !at.IsZero() {
		return ctrl.Result{RequeueAfter: max(time.Until(at), time.Millisecond)}
	}
	return ctrl.Result{}
}
