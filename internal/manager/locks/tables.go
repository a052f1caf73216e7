// Package locks keeps each namespace's RunLockTable: it remembers the latest version, writes changes to it with a
// compare-and-swap, and wakes the runs that a change concerns. Package locktable has the rules.
package locks

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/locktable"
)

// +kubebuilder:rbac:groups=reprise.dev,resources=runlocktables,verbs=get;list;watch;create
// +kubebuilder:rbac:groups=reprise.dev,resources=runlocktables/status,verbs=update

// refreshPerPlace delays, for each place in the queue, a waiter whose message only has to name a new holder. Otherwise
// each release would load every run that waits.
const refreshPerPlace = time.Second

// Tables holds the lock tables of all namespaces. It is safe for concurrent use.
type Tables struct {
	Client client.Client
	// Reader must not be a cache.
	Reader client.Reader
	// Wake queues a run for a reconcile after a delay.
	Wake func(run types.NamespacedName, after time.Duration)

	namespaces sync.Map
}

// Version is a table as the API server has had it.
type Version struct {
	*locktable.Table
	// Release is spec.release.
	Release []string

	// meta has no UID if the table does not exist.
	meta metav1.ObjectMeta
}

var missing = &Version{Table: &locktable.Table{}}

// namespace is one table, and the changes that wait to be written to it.
type namespace struct {
	name   string
	latest atomic.Pointer[Version]
	// mu guards pending and the replacing of latest. writing is held for the whole of a write.
	mu, writing sync.Mutex
	pending     *batch
}

// batch is edits that are written together.
type batch struct {
	edits   []locktable.Edit
	written bool
	err     error
}

// Latest returns the latest version that is known of a namespace's table.
func (t *Tables) Latest(name string) *Version {
	if known, ok := t.namespaces.Load(name); ok {
		return known.(*namespace).latest.Load() //nolint:forcetypeassert // only namespace stores them
	}
	return missing
}

func (t *Tables) namespace(name string) *namespace {
	fresh := &namespace{name: name}
	fresh.latest.Store(missing)
	known, _ := t.namespaces.LoadOrStore(name, fresh)
	return known.(*namespace) //nolint:forcetypeassert // nothing else is stored
}

// OnEvent takes note of a version of a table, or of its deletion.
func (t *Tables) OnEvent(object *v1alpha1.RunLockTable, gone bool) {
	ns := t.namespace(object.Namespace)
	ns.mu.Lock()
	defer ns.mu.Unlock()
	before, after := ns.latest.Load(), &Version{Table: missing.Table, meta: metav1.ObjectMeta{ResourceVersion: object.ResourceVersion}}
	order, err := resourceversion.CompareResourceVersion(object.ResourceVersion, before.meta.ResourceVersion)
	switch {
	case gone && object.UID != before.meta.UID, !gone && err == nil && order <= 0:
		return
	case gone && order < 0:
		after.meta.ResourceVersion = before.meta.ResourceVersion
	case !gone:
		after = &Version{Table: locktable.New(object.Status.Requests), Release: object.Spec.Release, meta: object.ObjectMeta}
		after.meta.ManagedFields = nil
	}
	ns.latest.Store(after)
	runs := after.Changes(before.Table)
	for i := range after.Requests {
		if request := &after.Requests[i]; after.Releases(request) {
			runs[request.Run] = 0
		}
	}
	for _, run := range slices.Sorted(maps.Keys(runs)) {
		t.Wake(types.NamespacedName{Namespace: ns.name, Name: run}, time.Duration(runs[run])*refreshPerPlace)
	}
}

// Releases reports whether a person has vouched for the end of an unconfirmed request's processes.
func (v *Version) Releases(request *locktable.Request) bool {
	return request.State == v1alpha1.LockUnconfirmed && slices.Contains(v.Release, request.ID())
}

// Edit changes a namespace's table, and makes the grants that are then due in the same write. Edits that
// arrive during a write share the next one.
func (t *Tables) Edit(ctx context.Context, name string, edit locktable.Edit) error {
	ns := t.namespace(name)
	ns.mu.Lock()
	if ns.pending == nil {
		ns.pending = &batch{}
	}
	own := ns.pending
	own.edits = append(own.edits, edit)
	ns.mu.Unlock()

	ns.writing.Lock()
	defer ns.writing.Unlock()
	if !own.written {
		ns.mu.Lock()
		ns.pending = nil
		ns.mu.Unlock()
		own.written, own.err = true, t.write(ctx, ns, own.edits)
	}
	return own.err
}

func (t *Tables) write(ctx context.Context, ns *namespace, edits []locktable.Edit) error {
	// Another writer has just succeeded, so there is nothing to wait for.
	atOnce := retry.DefaultRetry
	atOnce.Duration = 0
	err := retry.OnError(atOnce, outdated, func() error {
		err := t.swap(ctx, ns, edits)
		if outdated(err) {
			return cmp.Or(t.read(ctx, ns), err)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("writing the lock table: %w", err)
	}
	return nil
}

func outdated(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err)
}

// swap applies edits to the latest known version, and fails if the API server has another.
func (t *Tables) swap(ctx context.Context, ns *namespace, edits []locktable.Edit) error {
	known := ns.latest.Load()
	requests := known.Apply(time.Now(), edits...)
	if known.Equal(requests) {
		return nil // if that version is old, the watch wakes the runs that the difference concerns
	}
	object := &v1alpha1.RunLockTable{ObjectMeta: known.meta}
	if object.UID == "" {
		object.ObjectMeta = metav1.ObjectMeta{Namespace: ns.name, Name: v1alpha1.LockTableName}
		if err := t.Client.Create(ctx, object); err != nil {
			return err
		}
	}
	// The reply is decoded into the object, which must therefore share nothing with earlier versions.
	object.Status.Requests = requests
	object = object.DeepCopy()
	if err := t.Client.Status().Update(ctx, object); err != nil {
		return err
	}
	t.OnEvent(object, false)
	return nil
}

// read asks the API server for the table.
func (t *Tables) read(ctx context.Context, ns *namespace) error {
	known, object := ns.latest.Load(), &v1alpha1.RunLockTable{}
	err := t.Reader.Get(ctx, types.NamespacedName{Namespace: ns.name, Name: v1alpha1.LockTableName}, object)
	if err == nil {
		// This read is never behind, so an older version means that etcd has been restored. OnEvent would ignore it.
		if order, _ := resourceversion.CompareResourceVersion(object.ResourceVersion, known.meta.ResourceVersion); order < 0 {
			ns.latest.CompareAndSwap(known, &Version{Table: known.Table})
		}
		t.OnEvent(object, false)
	} else if apierrors.IsNotFound(err) && known.meta.UID != "" {
		t.OnEvent(&v1alpha1.RunLockTable{ObjectMeta: known.meta}, true)
	}
	return client.IgnoreNotFound(err)
}
