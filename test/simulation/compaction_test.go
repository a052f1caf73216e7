package simulation

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

var archiveFolder = store.ArchiveID("") + "/"

// compaction is a manager's real reconciler of compactions, with a model of its queue.
type compaction struct {
	reconciler *controllers.CompactionReconciler
	due        map[types.NamespacedName]time.Time
	busy       bool
}

func (m *manager) startCompaction(cached, direct *api) {
	m.compaction = compaction{
		reconciler: &controllers.CompactionReconciler{Client: cached, Reader: direct, Store: m.reconciler.Store, Every: 2 + int64(m.seed%3)},
		due:        map[types.NamespacedName]time.Time{},
	}
}

func (m *manager) wakeCompaction(key types.NamespacedName, before, after *v1alpha1.WorkflowRun) {
	if m.compacts && (before == nil || after == nil || m.compaction.reconciler.NeedsReconcile(event.UpdateEvent{ObjectOld: before, ObjectNew: after})) {
		m.compaction.due[key] = time.Now()
	}
}

func (m *manager) compactionMoves(moves []func()) []func() {
	for _, r := range m.runs {
		if !m.compaction.busy && reached(m.compaction.due[r.key]) {
			moves = append(moves, func() { m.compact(r) })
		}
	}
	return moves
}

func (m *manager) compact(r *run) {
	c := &m.compaction
	delete(c.due, r.key)
	c.busy = true
	m.reconciling++
	result, err := c.reconciler.Reconcile(quiet, ctrl.Request{NamespacedName: r.key})
	c.busy = false
	m.reconciling--
	if err != nil {
		m.tell("%s cannot compact %s: %v", m.name, r.key.Name, err)
		m.countIf(map[string]bool{"compaction left half done": r.archived() > 1 && r.checkpoint(journal.Name(r.key.Name, r.archived())) != nil})
		result.RequeueAfter = time.Second
	}
	if result.RequeueAfter > 0 && c.due[r.key].IsZero() {
		c.due[r.key] = time.Now().Add(result.RequeueAfter)
	}
}

// stall has a manager stand still just before a request for a checkpoint, for long enough that another
// takes over, goes on with the run and compacts what it has written.
func (m *manager) stall() {
	if !m.compacts || m.stalled || m.dead || !m.mishap(m.climate.leader) {
		return
	}
	m.count("manager stalled", m.name)
	m.stalled = true
	m.carryReplies()
	m.deletePods()
	if len(m.managers) == 1 {
		m.startManager()
	}
	for _, pause := range []time.Duration{0, pick(m.world, time.Second, journal.MinAge, journal.MinAge)} {
		time.Sleep(pause)
		for range 12 {
			m.tick()
		}
	}
	m.stalled = false
}

// objects returns what the API server has of the run's checkpoints.
func (r *run) objects() (objects []*v1alpha1.RunCheckpoint) {
	for _, checkpoint := range r.checkpoints {
		if object, replaced := r.replaced[checkpoint.Name]; !replaced {
			objects = append(objects, checkpoint)
		} else if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// untampered returns the run's checkpoints as they were written.
func (r *run) untampered() []*v1alpha1.RunCheckpoint {
	if r.damaged {
		return r.intact
	}
	return r.checkpoints
}

// archived returns the number up to which the first checkpoint says that the run's are in the store.
func (r *run) archived() int64 {
	if first := r.replaced[journal.Name(r.key.Name, 1)]; first != nil {
		return first.Spec.Archive.Through
	}
	return 0
}

func (r *run) partKey(first *v1alpha1.RunCheckpoint, part v1alpha1.ArchivePart) string {
	return path.Join(r.key.Namespace, r.key.Name, store.ArchiveID(first.Spec.Journal), "blobs", part.Digest)
}

// Update serves the one update that a manager makes: of a first checkpoint, to name an archive.
func (a *api) Update(_ context.Context, object client.Object, _ ...client.UpdateOption) error {
	first := object.(*v1alpha1.RunCheckpoint).DeepCopy()
	r := a.m.run(first.Spec.Run)
	return a.m.write(func() error {
		if current := r.checkpoint(first.Name); current == nil {
			return errNotFound
		} else if current.ResourceVersion != first.ResourceVersion {
			a.m.count("lost race for the archive", a.m.name)
			return errConflict
		}
		a.m.witnessArchive(r, first)
		if r.replaced == nil {
			r.replaced = map[string]*v1alpha1.RunCheckpoint{}
		}
		first.ResourceVersion, r.replaced[first.Name] = first.Spec.Digest, first
		return nil
	})
}

// witnessArchive checks that an archive which is about to be named has every checkpoint that it covers, as that was written.
func (w *world) witnessArchive(r *run, first *v1alpha1.RunCheckpoint) {
	archive := first.Spec.Archive
	require(archive.Through > r.archived(), "lost result: the archive of %s goes back to %d", r.key.Name, archive.Through)
	var stored []byte
	for _, part := range archive.Parts {
		stored = slices.Concat(stored, w.objects[r.partKey(first, part)], w.lost[r.partKey(first, part)])
	}
	for _, checkpoint := range r.untampered() {
		require(checkpoint.Spec.Sequence > archive.Through || bytes.Contains(stored, asJSON(checkpoint.Spec).Raw),
			"lost result: the archive lacks %s", checkpoint.Name)
	}
	if r.state.Outcome != nil {
		w.count("compaction of a finished run", first.Spec.Summary)
	} else {
		w.count("compaction of an unfinished run", first.Spec.Summary)
	}
}

func (a *api) deleteCheckpoint(name string, options []client.DeleteOption) error {
	r := a.m.run(name[:strings.LastIndex(name, "-")])
	return a.m.write(func() error {
		object := r.checkpoint(name)
		if object == nil {
			return errNotFound
		} else if only := new(client.DeleteOptions).ApplyOptions(options).Preconditions; only != nil && *only.UID != object.UID {
			return errConflict
		}
		require(object.Spec.Sequence > 1 && object.Spec.Sequence <= r.archived(), "lost result: %s is deleted, and is in no archive", name)
		a.m.tell("%s deletes %s", a.m.name, name)
		r.replaced[name] = nil
		return nil
	})
}

// leftover reports whether an object was written to a name that compaction had freed.
func (r *run) leftover(object *v1alpha1.RunCheckpoint) bool {
	return object != nil && object.Spec.Archive == nil && !slices.ContainsFunc(r.checkpoints, func(written *v1alpha1.RunCheckpoint) bool {
		return written.Spec.Digest == object.Spec.Digest
	})
}

// checkHead checks that no status rests on a commit that is in no chain.
func (r *run) checkHead() {
	if head := r.object.Status.Head; head != nil {
		object := r.replaced[journal.Name(r.key.Name, head.Sequence)]
		require(!r.leftover(object) || object.Spec.Digest != head.Digest, "former leader: the status of %s rests on a commit to a freed name", r.key.Name)
	}
}

// checkCompacted checks what a finished run leaves in the API server.
func (w *world) checkCompacted(r *run) {
	if objects := slices.DeleteFunc(r.objects(), r.leftover); w.compacts && len(objects) > 5 {
		require(objects[0].Spec.Sequence != 1, "wedged: %s is finished and keeps %d checkpoints", r.key.Name, len(objects))
	}
}

// loseArchive removes the first part of a run's archive from the store.
func (w *world) loseArchive(r *run) {
	first := r.checkpoint(journal.Name(r.key.Name, 1))
	key := r.partKey(first, first.Spec.Archive.Parts[0])
	w.count("archive lost", r.key.Name)
	w.lost[key] = w.objects[key]
	delete(w.objects, key)
}
