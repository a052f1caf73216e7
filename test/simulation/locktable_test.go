package simulation

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// lockWorld is the lock table on the API server, and what people have vouched for.
type lockWorld struct {
	lockTable *v1alpha1.RunLockTable
	// vouched holds the pods that a person has declared dead in spec.release.
	vouched []types.UID
}

// watchLocks connects a new manager to the lock table.
func (m *manager) watchLocks() {
	locks := &m.reconciler.Locks
	locks.Client, locks.Reader = lockClient{m: m}, lockClient{m: m}
	locks.Wake = func(key types.NamespacedName, after time.Duration) { m.wakeAt(key, time.Now().Add(after)) }
	if m.lockTable != nil {
		locks.OnEvent(m.lockTable, false)
	}
}

func (w *world) storeLockTable(table *v1alpha1.RunLockTable) {
	table.ResourceVersion = strconv.Itoa(w.next())
	stored := table.DeepCopy()
	w.lockTable = stored
	for _, m := range w.managers {
		m.templateNews = append(m.templateNews, func() { m.reconciler.Locks.OnEvent(stored, false) }) // any watch but those of runs and pods
	}
}

func (w *world) lockRequests() []v1alpha1.LockRequest {
	if w.lockTable == nil {
		return nil
	}
	return w.lockTable.Status.Requests
}

// awaitsLock reports whether a run says that it waits for a lock, and is in a queue, so that a grant will wake it.
func (w *world) awaitsLock(r *run) bool {
	return r.object.Status.Reason == v1alpha1.ReasonWaitingForLock && slices.ContainsFunc(w.lockRequests(), func(request v1alpha1.LockRequest) bool {
		return request.Run == r.key.Name && request.State == v1alpha1.LockWaiting
	})
}

// lockClient serves a manager's requests for the lock table.
type lockClient struct {
	client.Client
	m *manager
}

func (c lockClient) Get(_ context.Context, _ client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	return c.m.read(func() error { return found(into.(*v1alpha1.RunLockTable), c.m.lockTable.DeepCopy()) })
}

func (c lockClient) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	return c.m.write(func() error {
		if c.m.lockTable != nil {
			return errExists
		}
		object.SetUID("locks")
		c.m.storeLockTable(object.(*v1alpha1.RunLockTable))
		return nil
	})
}

func (c lockClient) Status() client.SubResourceWriter { return lockStatusWriter{m: c.m} }

type lockStatusWriter struct {
	client.SubResourceWriter
	m *manager
}

func (s lockStatusWriter) Update(_ context.Context, object client.Object, _ ...client.SubResourceUpdateOption) error {
	table := object.(*v1alpha1.RunLockTable)
	return s.m.write(func() error {
		if table.ResourceVersion != s.m.lockTable.ResourceVersion {
			s.m.count("lost race for the lock table", s.m.name)
			return apierrors.NewConflict(schema.GroupResource{}, table.Name, nil)
		}
		table.Spec = s.m.lockTable.Spec
		before := s.m.lockRequests()
		s.m.storeLockTable(table)
		if s.m.verbose {
			s.m.tell("%s writes the lock table: %s", s.m.name, describeRequests(table.Status.Requests))
		}
		s.m.witnessGrants(before)
		return nil
	})
}

func describeRequests(requests []v1alpha1.LockRequest) (text string) {
	for _, request := range requests {
		text += fmt.Sprintf("\n\t\t%s %s/%s (%d) %v", request.State, request.Run, request.Step, request.Position, request.Locks)
	}
	return text
}
