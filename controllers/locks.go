package controllers

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/locktable"
)

func (l *loadedRun) forLocks() locktable.Journal {
	return locktable.Journal{Run: l.journal.Run.Name, ID: l.journal.ID, State: l.engine.State()}
}

// knownLocks returns what the latest known lock table says of a run.
func (r *WorkflowRunReconciler) knownLocks(loaded *loadedRun) facts.Locks {
	table, own := r.Locks.Latest(loaded.journal.Run.Namespace), loaded.forLocks()
	known := facts.Locks{Standings: table.Standings(own.Run, own.ID)}
	if table.Follows(own) {
		known.AsOf = own.State.Position
	}
	return known
}

// updateLocks tells the lock table of the requests that a journal has made and released. They must be committed.
func (r *WorkflowRunReconciler) updateLocks(ctx context.Context, namespace string, own locktable.Journal) error {
	if r.Locks.Latest(namespace).Follows(own) {
		return nil
	}
	return r.Locks.Edit(ctx, namespace, own.Follow)
}

// answerLocks updates the lock table in the middle of a pass, so that a lock which is free costs no wait.
func (r *WorkflowRunReconciler) answerLocks(ctx context.Context, p *pass) {
	err := r.updateLocks(ctx, p.journal.Run.Namespace, p.forLocks())
	p.known.Locks = r.knownLocks(p.loadedRun)
	if p.known.Locks.AsOf = p.engine.State().Position; err != nil {
		p.known.Locks.Fault = err.Error()
	}
}

// inLockTable reports whether a run's name has requests in the lock table that wait or are held. It leaves out
// those of the journal with the id except.
func (r *WorkflowRunReconciler) inLockTable(run types.NamespacedName, except string) bool {
	return slices.ContainsFunc(r.Locks.Latest(run.Namespace).Of(run.Name), func(request *locktable.Request) bool {
		return request.State != v1alpha1.LockUnconfirmed && request.Journal != except
	})
}

// locksChanged reports whether the lock table says something else of an idle run than its last decision saw.
func (r *WorkflowRunReconciler) locksChanged(run types.NamespacedName, idle *idleRun) bool {
	return !maps.Equal(idle.locks, r.Locks.Latest(run.Namespace).Standings(run.Name, idle.journal.ID)) || r.inLockTable(run, idle.journal.ID)
}

func (r *WorkflowRunReconciler) lockSource(manager ctrl.Manager, waker *Waker) source.Source {
	type table = *v1alpha1.RunLockTable
	onEvent := func(object table, gone bool, q queue) {
		waker.queue.Store(&q) // sources start in no fixed order
		r.Locks.OnEvent(object, gone)
	}
	return source.Kind(manager.GetCache(), &v1alpha1.RunLockTable{}, handler.TypedFuncs[table, ctrl.Request]{
		CreateFunc: func(_ context.Context, e event.TypedCreateEvent[table], q queue) { onEvent(e.Object, false, q) },
		UpdateFunc: func(_ context.Context, e event.TypedUpdateEvent[table], q queue) { onEvent(e.ObjectNew, false, q) },
		DeleteFunc: func(_ context.Context, e event.TypedDeleteEvent[table], q queue) { onEvent(e.Object, true, q) },
	})
}

// settleLocks brings the lock table up to date with a committed decision.
func (r *WorkflowRunReconciler) settleLocks(ctx context.Context, run *v1alpha1.WorkflowRun, p *pass) error {
	key := client.ObjectKeyFromObject(run)
	if err := r.updateLocks(ctx, run.Namespace, p.forLocks()); err != nil || !r.inLockTable(key, p.journal.ID) {
		return err
	}
	_, err := r.releaseWithoutJournal(ctx, run)
	return err
}
