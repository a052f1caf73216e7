package controllers

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

const (
	// importTime is how long a person has to name an upload in a resume.
	importTime = 10 * time.Minute
	// reportTime is how long the runner of a deleted run might still report to a new run of that name. The gateway
	// remembers the token of a deleted pod for less than that.
	reportTime = 2 * time.Minute
)

// strayUploads holds the runs that may have blobs which no checkpoint names, with the time from which those may go.
type strayUploads struct {
	mu   sync.Mutex
	from map[types.NamespacedName]time.Time
}

func (s *strayUploads) expect(run types.NamespacedName, after time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.from == nil {
		s.from = map[types.NamespacedName]time.Time{}
	}
	if from := time.Now().Add(after); from.After(s.from[run]) {
		s.from[run] = from
	}
}

// due returns when a run's stray uploads may go, or zero if it has none.
func (s *strayUploads) due(run types.NamespacedName) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.from[run]
}

// take forgets a run's stray uploads, unless more have come to be expected. It reports whether it has.
func (s *strayUploads) take(run types.NamespacedName, due time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.from[run].Equal(due) {
		return false
	}
	delete(s.from, run)
	return true
}

// OnUpload notes that a person is uploading files, which a resume may or may not come to name. The caller wakes the run.
func (r *WorkflowRunReconciler) OnUpload(run types.NamespacedName) { r.uploads.expect(run, importTime) }

// noteEndings expects stray uploads after an attempt that did not report all that it left.
func (r *WorkflowRunReconciler) noteEndings(run types.NamespacedName, events []record.Event) {
	if slices.ContainsFunc(events, func(event record.Event) bool { return event.Ended != nil && event.Ended.MayLeaveUploads() }) {
		r.uploads.expect(run, 0)
	}
}

// noteLoaded expects stray uploads again, since a manager may have stopped before it released them.
func (r *WorkflowRunReconciler) noteLoaded(run types.NamespacedName, state *record.State) {
	for _, attempt := range state.Attempts {
		if attempt.End != nil && attempt.End.MayLeaveUploads() {
			r.uploads.expect(run, 0)
			return
		}
	}
}

// releaseUploads deletes the blobs of a run that no checkpoint names, if it may have any. That is safe only while the run
// has neither a pod nor a loaded state, which may both build on such blobs. It returns when to try again, or zero.
func (r *WorkflowRunReconciler) releaseUploads(ctx context.Context, key types.NamespacedName) (time.Time, error) {
	due := r.uploads.due(key)
	if due.IsZero() || time.Now().Before(due) || !r.Fleet.Empty(key) || len(r.Inbox.Calls(key)) > 0 {
		return timeIf(time.Now().Before(due), due), nil
	}
	run := &v1alpha1.WorkflowRun{}
	if err := r.Reader.Get(ctx, key, run); client.IgnoreNotFound(err) != nil {
		return time.Time{}, err
	}
	if deleted := run.UID == ""; !deleted && !r.atRest(run) {
		return time.Time{}, nil
	}
	stored, unnamed, err := journal.Unnamed(ctx, r.Reader, r.Store, key, run.Status.Head)
	if err == nil && len(unnamed) > 0 {
		err = stored.Latest(ctx) // another leader may have gone on with the run
	}
	if err != nil || !r.uploads.take(key, due) || len(unnamed) == 0 {
		return time.Time{}, err
	}
	var bytes int64
	for _, size := range unnamed {
		bytes += size
	}
	ctrl.LoggerFrom(ctx).Info("Releasing uploads that no checkpoint names", "files", len(unnamed), "bytes", bytes)
	if err := stored.Blobs().RemoveBlobs(ctx, slices.Collect(maps.Keys(unnamed))); err != nil {
		r.uploads.expect(key, 0)
		return time.Time{}, err
	}
	return time.Time{}, nil
}

// atRest reports whether the latest decision was about a run's current spec, and left the run paused or finished.
func (r *WorkflowRunReconciler) atRest(run *v1alpha1.WorkflowRun) bool {
	switch kept, _ := r.kept.Load(client.ObjectKeyFromObject(run)); kept := kept.(type) {
	case *idleRun:
		return kept.owner == run.UID && kept.generation == run.Generation && kept.status.Phase == v1alpha1.PhasePaused
	case nil:
		return finish.Settled(run)
	default:
		return false
	}
}
