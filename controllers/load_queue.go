package controllers

import (
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// laneAbove holds the journal size at which each lane begins. A smaller journal needs no lane.
var laneAbove = [...]int64{1 << 20, 4 << 20, 16 << 20}

// errLaneTaken ends a reconcile that has to wait for its turn to load a journal.
var errLaneTaken = errors.New("another large journal is being loaded")

// loadQueue bounds the memory that loading takes, however many runs are due at once. Large journals are
// sorted into lanes by size, and each lane loads one at a time, so a run never waits for a far larger
// one. A run that waits holds no worker: it is woken when the lane is handed to it.
type loadQueue struct {
	// wake queues a run for a reconcile.
	wake func(types.NamespacedName)

	mu  sync.Mutex
	all [len(laneAbove)]lane
}

type lane struct {
	// holder is zero while the lane is free.
	holder types.NamespacedName
	// urgent and routine hold the runs that wait, oldest first.
	urgent, routine []types.NamespacedName
}

// enter lets a run load that many bytes until it leaves, or else queues it and returns errLaneTaken.
func (l *loadQueue) enter(run types.NamespacedName, size int64, urgent bool) error {
	needed, _ := slices.BinarySearch(laneAbove[:], size)
	if needed--; needed < 0 {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.ContainsFunc(l.all[needed:], func(wider lane) bool { return wider.holder == run }) {
		return nil
	}
	l.passToNext(run)
	lane := &l.all[needed]
	switch {
	case lane.holder == types.NamespacedName{}:
		lane.holder = run
		return nil
	case slices.Contains(lane.urgent, run):
	case urgent:
		lane.urgent = append(lane.urgent, run)
		lane.routine = slices.DeleteFunc(lane.routine, func(other types.NamespacedName) bool { return other == run })
	case !slices.Contains(lane.routine, run):
		lane.routine = append(lane.routine, run)
	}
	return errLaneTaken
}

// leave gives up any lane that a run holds.
func (l *loadQueue) leave(run types.NamespacedName) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.passToNext(run)
}

func (l *loadQueue) passToNext(from types.NamespacedName) {
	for i := range l.all {
		switch lane := &l.all[i]; {
		case lane.holder != from:
		case len(lane.urgent) > 0:
			lane.holder, lane.urgent = lane.urgent[0], lane.urgent[1:]
			l.wake(lane.holder)
		case len(lane.routine) > 0:
			lane.holder, lane.routine = lane.routine[0], lane.routine[1:]
			l.wake(lane.holder)
		default:
			lane.holder = types.NamespacedName{}
		}
	}
}

// gate returns what a run's reconcile must pass to load its own journal or its parent's.
func (r *WorkflowRunReconciler) gate(run *v1alpha1.WorkflowRun) journal.Gate {
	key, now := client.ObjectKeyFromObject(run), time.Now()
	from := urgentFrom(run, now)
	urgent := !from.IsZero() && !from.After(now)
	return func(size int64) error { return r.loadQueue.enter(key, size, urgent) }
}

// leastSize estimates a journal's size from its run's status, on the low side. Most large runs
// are thus queued before their load begins, and not halfway through it.
func leastSize(status *v1alpha1.WorkflowRunStatus) int64 {
	const perCheckpoint, perAttempt = 1 << 10, 512
	var size int64
	if status.Head != nil {
		size = perCheckpoint * status.Head.Sequence
	}
	for _, step := range status.Steps {
		size += perAttempt * int64(step.Attempts)
	}
	return size
}

// urgentFrom returns from when a run is expected to have work to do, or zero if it is paused with no end.
// After a restart every paused run is loaded once, and that must not delay a resume.
func urgentFrom(run *v1alpha1.WorkflowRun, now time.Time) time.Time {
	if run.Status.Phase != v1alpha1.PhasePaused || run.Status.ObservedGeneration != run.Generation {
		return now
	}
	var from time.Time
	for _, pause := range run.Status.Pauses {
		if pause.Until != nil {
			from = earliest(from, pause.Until.Time)
		}
	}
	return from
}
