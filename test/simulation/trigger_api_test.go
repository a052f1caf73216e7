package simulation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var errConflict = apierrors.NewConflict(schema.GroupResource{}, "", errors.New("the object has changed"))

// triggerAPI is one manager's client. It serves the requests that the trigger's reconciler makes, and panics at any other.
type triggerAPI struct {
	client.Client
	m      *triggerManager
	cached bool
}

func (a *triggerAPI) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	return a.m.request(false, func() error {
		switch into := into.(type) {
		case *v1alpha1.RunTrigger:
			return found(into, a.m.trigger.DeepCopy())
		case *metav1.PartialObjectMetadata:
			return found(new(v1alpha1.WorkflowRun), a.m.stored[key.Name])
		case *v1alpha1.RunCheckpoint:
			if !a.m.journals[key.Name[:len(key.Name)-len("-000001")]] {
				return errNotFound
			}
			return nil
		case *corev1.Service:
			return errNotFound
		}
		panic(into)
	})
}

func (a *triggerAPI) List(_ context.Context, into client.ObjectList, _ ...client.ListOption) error {
	runs, ofRuns := into.(*v1alpha1.WorkflowRunList)
	if !ofRuns {
		return nil // listeners are not modelled, and a journal always has its first checkpoint
	}
	list := func() error {
		from := a.m.stored
		if a.cached {
			from = a.m.cache
		}
		for _, name := range slices.Sorted(maps.Keys(from)) {
			runs.Items = append(runs.Items, *from[name])
		}
		return nil
	}
	if a.cached {
		return list()
	}
	return a.m.request(false, list)
}

func (a *triggerAPI) Create(_ context.Context, object client.Object, options ...client.CreateOption) error {
	if _, isRun := object.(*unstructured.Unstructured); !isRun || slices.Contains(options, client.CreateOption(client.DryRunAll)) {
		return nil
	}
	w, name, began, alone := a.m.triggerWorld, object.GetName(), a.m.disturbancesBefore, a.m.alone
	return a.m.request(true, func() error {
		if w.stored[name] != nil {
			return errExists
		}
		w.witnessCreation(name, alone && began == w.disturbances)
		w.storeRun(name, &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{
			Name: name, UID: types.UID(fmt.Sprint("uid-", w.next())), Labels: object.GetLabels(), Generation: 1, CreationTimestamp: metav1.Unix(time.Now().Unix(), 0),
		}})
		return nil
	})
}

func (a *triggerAPI) Delete(_ context.Context, object client.Object, options ...client.DeleteOption) error {
	w, asked := a.m.triggerWorld, new(client.DeleteOptions).ApplyOptions(options).Preconditions
	return a.m.request(true, func() error {
		run := w.stored[object.GetName()]
		if run == nil {
			return errNotFound
		} else if asked.UID != nil && *asked.UID != run.UID || asked.ResourceVersion != nil && *asked.ResourceVersion != run.ResourceVersion {
			w.count("stale deletion refused", run.Name)
			return errConflict
		}
		require(run.Status.Phase.Finished(), "lost run: the trigger has deleted %s, which is %s", run.Name, run.Status.Phase)
		w.count("run pruned", run.Name)
		w.storeRun(run.Name, nil)
		return nil
	})
}

func (a *triggerAPI) Status() client.SubResourceWriter { return triggerStatusWriter{m: a.m} }

type triggerStatusWriter struct {
	client.SubResourceWriter
	m *triggerManager
}

func (s triggerStatusWriter) Update(_ context.Context, object client.Object, _ ...client.SubResourceUpdateOption) error {
	w, sent := s.m.triggerWorld, object.(*v1alpha1.RunTrigger).DeepCopy()
	return s.m.request(true, func() error {
		if sent.ResourceVersion != w.trigger.ResourceVersion {
			return errConflict
		}
		w.trigger.Status, w.trigger.ResourceVersion = sent.Status, strconv.Itoa(w.next())
		w.witnessStatus()
		return nil
	})
}

// request makes a request, before and after which others may act and the process may crash. A write that fails
// may land all the same, at once or later.
func (m *triggerManager) request(writes bool, serve func() error) error {
	if !m.survives() {
		return errTimeout
	}
	if m.mishap(m.climate.request) {
		switch fate := m.random.IntN(3); {
		case writes && fate == 0:
			m.count("write that timed out and landed", m.name)
			_ = serve()
		case writes && fate == 1:
			m.late = append(m.late, func() {
				m.count("write that landed late", m.name)
				m.disturbances++
				_ = serve()
			})
		}
		return errTimeout
	}
	if err := serve(); m.survives() {
		return err
	}
	return errTimeout
}

func (m *triggerManager) survives() bool {
	if m.mishap(m.climate.overtake) && m.depth < 3 {
		for range 1 + m.random.IntN(8) {
			m.move()
		}
	}
	if !m.dead && m.mishap(m.climate.crash) {
		m.count("crash", m.name)
		m.stop()
	}
	return !m.dead
}
