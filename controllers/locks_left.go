package controllers

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/locktable"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// This file frees the locks that no live run can release: those of a deleted run, those of a journal that is
// gone, and those that are unconfirmed.

// unconfirmedInterval is how often the nodes behind an unconfirmed request are looked for. Nodes are not watched.
const unconfirmedInterval = 30 * time.Second

func placeholder(key types.NamespacedName) *v1alpha1.WorkflowRun {
	return &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
}

// releaseDeleted ends the requests of a run that is deleted, or of the one with the UID doomed, which is about to
// be. The release is journalled like any other, so that a manager which still sees the run can start nothing
// more. Requests whose pods have yet to end stay, and the run is woken when they do.
func (r *WorkflowRunReconciler) releaseDeleted(ctx context.Context, key types.NamespacedName, doomed types.UID) error {
	if !r.inLockTable(key, "") {
		return nil
	}
	requests, err := r.releaseWithoutJournal(ctx, placeholder(key))
	if err != nil || len(requests) == 0 {
		return err
	}
	stored, state, err := journal.Open(ctx, r.Reader, r.Store, key, nil)
	if err != nil && !journal.IsDamage(err) {
		return err
	}
	// The object is read after the journal, so a new run of this name cannot have written what is released here.
	current := &v1alpha1.WorkflowRun{}
	if getErr := r.Reader.Get(ctx, key, current); client.IgnoreNotFound(getErr) != nil || (getErr == nil && current.UID != doomed) {
		return getErr
	} else if err != nil {
		return r.endRequests(ctx, key.Namespace, requests, true, nil) // a damaged journal does not tell what may still run
	}
	observed, err := r.Fleet.Observe(ctx, placeholder(key), state.BoundPods())
	if err != nil {
		return err
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	decision := engine.ReleaseLocks(state, &facts.Facts{Now: now, Pods: observed.Pods})
	if len(decision.Events) > 0 {
		if err := stored.Commit(ctx, r.Client, record.Commit{Time: now, Events: decision.Events}, state.Summarize(decision.Events)); err != nil {
			return err
		}
	}
	if !decision.WakeAt.IsZero() {
		r.Locks.Wake(key, time.Until(decision.WakeAt))
	}
	return r.updateLocks(ctx, key.Namespace, locktable.Journal{Run: key.Name, ID: stored.ID, State: state})
}

// releaseWithoutJournal ends the requests of a run's name whose journals have been deleted, and returns the others.
func (r *WorkflowRunReconciler) releaseWithoutJournal(ctx context.Context, run *v1alpha1.WorkflowRun) (others []*locktable.Request, _ error) {
	// The table is read first. A journal precedes its requests, so one that is missing afterwards is gone for good.
	key := client.ObjectKeyFromObject(run)
	requests := r.Locks.Latest(key.Namespace).Of(key.Name)
	first, err := journal.First(ctx, r.Reader, key)
	if err != nil {
		return nil, err
	}
	var orphans []*locktable.Request
	for _, request := range requests {
		if first != nil && request.Journal == first.Spec.Journal {
			others = append(others, request)
		} else {
			orphans = append(orphans, request)
		}
	}
	if len(orphans) == 0 {
		return others, nil
	}
	observed, err := r.Fleet.Observe(ctx, run, nil)
	if err != nil {
		return nil, err
	}
	lost, ended := earlierPods(observed.Pods)
	if !ended {
		r.Locks.Wake(key, unconfirmedInterval)
		return others, nil
	}
	return others, r.endRequests(ctx, key.Namespace, orphans, len(lost) > 0, lost)
}

// earlierPods reports whether the pods of earlier runs of a name have all ended, and returns those whose end nobody saw.
func earlierPods(pods []facts.Pod) (lost []v1alpha1.LockPod, ended bool) {
	clock := &facts.Clock{Now: time.Now()}
	for _, pod := range pods {
		switch {
		case pod.Kind != (facts.PodKind{}), pod.Exit != nil, pod.Gone && pod.RunningSince.IsZero():
		case pod.Ended(clock):
			lost = append(lost, v1alpha1.LockPod{Name: pod.Name, UID: pod.UID, Node: pod.Node})
		default:
			return nil, false
		}
	}
	return lost, true
}

// endRequests takes requests out of the table. If their processes may still run, those that are held become unconfirmed instead.
func (r *WorkflowRunReconciler) endRequests(ctx context.Context, namespace string, ended []*locktable.Request, mayLive bool, pods []v1alpha1.LockPod) error {
	return r.Locks.Edit(ctx, namespace, func(requests []locktable.Request) []locktable.Request {
		for i := range requests {
			if request := &requests[i]; mayLive && request.State == v1alpha1.LockHeld && among(request, ended) {
				locktable.Unconfirm(request, pods)
			}
		}
		return slices.DeleteFunc(requests, func(request locktable.Request) bool {
			return request.State != v1alpha1.LockUnconfirmed && among(&request, ended)
		})
	})
}

func among(request *locktable.Request, requests []*locktable.Request) bool {
	return slices.ContainsFunc(requests, func(other *locktable.Request) bool {
		return other.Position == request.Position && other.Journal == request.Journal
	})
}

// releaseConfirmed frees the locks of a run's unconfirmed requests whose processes are now known to be gone.
func (r *WorkflowRunReconciler) releaseConfirmed(ctx context.Context, key types.NamespacedName) error {
	table := r.Locks.Latest(key.Namespace)
	var confirmed []*locktable.Request
	for _, request := range table.Of(key.Name) {
		if request.State != v1alpha1.LockUnconfirmed {
			continue
		}
		ended, err := r.podsEnded(ctx, key, request.Pods)
		switch {
		case ended || table.Releases(request):
			confirmed = append(confirmed, request)
		case err != nil:
			return err
		case len(request.Pods) > 0:
			r.Locks.Wake(key, unconfirmedInterval)
		}
	}
	if len(confirmed) == 0 {
		return nil
	}
	return r.Locks.Edit(ctx, key.Namespace, func(requests []locktable.Request) []locktable.Request {
		return slices.DeleteFunc(requests, func(request locktable.Request) bool { return among(&request, confirmed) })
	})
}

// podsEnded reports whether there are pods, and each is known to have ended.
func (r *WorkflowRunReconciler) podsEnded(ctx context.Context, key types.NamespacedName, pods []v1alpha1.LockPod) (bool, error) {
	runners := make([]record.Runner, len(pods))
	for i, pod := range pods {
		runners[i] = record.Runner{Pod: pod.Name, UID: pod.UID, Node: pod.Node}
	}
	observed, err := r.Fleet.Observe(ctx, placeholder(key), runners)
	known := facts.NewReader(&facts.Facts{Pods: observed.Pods})
	return len(pods) > 0 && !slices.ContainsFunc(pods, func(pod v1alpha1.LockPod) bool {
		return known.Pod(pod.UID) == nil || known.Pod(pod.UID).Exit == nil
	}), err
}
