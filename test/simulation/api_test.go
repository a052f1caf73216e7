package simulation

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var (
	errNotFound = apierrors.NewNotFound(schema.GroupResource{}, "")
	errExists   = apierrors.NewAlreadyExists(schema.GroupResource{}, "")
)

// api is one manager's client. It serves the requests that the reconciler makes, and panics at any other.
type api struct {
	client.Client
	m      *manager
	cached bool
}

// run is what the API server holds under one name, and what the witness knows of it. An object that
// has been stored is never changed.
type run struct {
	key         types.NamespacedName
	object      *v1alpha1.WorkflowRun
	checkpoints []*v1alpha1.RunCheckpoint
	// replaced holds what the API server has in place of some of those checkpoints: the one that names the archive, nil
	// for one that compaction has deleted, or what a former leader has written to that free name.
	replaced map[string]*v1alpha1.RunCheckpoint
	// damaged says that the chain has been tampered with, and intact then holds it as it was.
	damaged bool
	intact  []*v1alpha1.RunCheckpoint
	// erased says that spec.clean has had the checkpoints deleted.
	erased bool
	user
	witness
}

func (w *world) run(name string) *run {
	return w.runs[slices.IndexFunc(w.runs, func(r *run) bool { return r.key.Name == name })]
}

func (w *world) runSelected(selector labels.Selector) *run {
	name, _ := selector.RequiresExactMatch(v1alpha1.RunLabel)
	return w.run(name)
}

// store replaces a run's object, or deletes it.
func (w *world) store(r *run, object *v1alpha1.WorkflowRun) {
	if r.object = object; object != nil {
		object.ResourceVersion = strconv.Itoa(w.next())
	}
	for _, m := range w.managers {
		m.runNews = append(m.runNews, func() { m.seeRun(r.key, object) })
	}
}

func (r *run) checkpoint(name string) *v1alpha1.RunCheckpoint {
	if object, replaced := r.replaced[name]; replaced {
		return object
	}
	if i := slices.IndexFunc(r.checkpoints, func(c *v1alpha1.RunCheckpoint) bool { return c.Name == name }); i >= 0 {
		return r.checkpoints[i]
	}
	return nil
}

func found[T any](into, stored *T) error {
	if stored == nil {
		return errNotFound
	}
	*into = *stored
	return nil
}

func (a *api) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	switch into := into.(type) {
	case *v1alpha1.WorkflowRun:
		if a.cached {
			return found(into, a.m.cache[key])
		}
		return a.m.read(func() error { return found(into, a.m.run(key.Name).object) })
	case *v1alpha1.RunCheckpoint:
		a.m.stall()
		return a.m.read(func() error {
			return found(into, a.m.run(key.Name[:len(key.Name)-len("-000001")]).checkpoint(key.Name))
		})
	case *corev1.Pod:
		if i := slices.IndexFunc(a.m.pods, func(p *pod) bool { return p.object.Name == key.Name && !p.gone }); i >= 0 {
			return found(into, a.m.pods[i].object)
		}
		return errNotFound
	case *v1alpha1.RunnerPool:
		return found(into, a.m.pool)
	case *corev1.ConfigMap:
		a.m.mu.Lock()
		defer a.m.mu.Unlock()
		return found(into, a.m.configMap())
	case *unstructured.Unstructured:
		return a.m.getTemplate(key, into)
	case *metav1.PartialObjectMetadata:
		if a.m.deletedNodes[key.Name] {
			return errNotFound
		}
		return nil
	}
	panic(into)
}

func (a *api) List(_ context.Context, into client.ObjectList, options ...client.ListOption) error {
	switch into := into.(type) {
	case *v1alpha1.WorkflowRunList:
		into.Items = a.m.superseding()
		return nil
	case *corev1.EventList:
		return nil
	case *v1alpha1.RunCheckpointList:
		return a.m.read(func() error {
			for _, checkpoint := range a.m.runSelected(new(client.ListOptions).ApplyOptions(options).LabelSelector).objects() {
				into.Items = append(into.Items, *checkpoint)
			}
			return nil
		})
	}
	panic(into)
}

func (a *api) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	if pod, ok := object.(*corev1.Pod); ok {
		return a.createPod(pod)
	}
	checkpoint := object.(*v1alpha1.RunCheckpoint)
	r := a.m.run(checkpoint.Spec.Run)
	checkpoint.UID, checkpoint.ResourceVersion = types.UID(checkpoint.Spec.Digest), checkpoint.Spec.Digest
	a.m.stall()
	return a.m.write(func() error {
		if r.checkpoint(checkpoint.Name) != nil {
			return errExists
		} else if _, freed := r.replaced[checkpoint.Name]; freed {
			a.m.count("commit to a freed name", checkpoint.Name)
			r.replaced[checkpoint.Name] = checkpoint
			return nil
		}
		r.checkpoints = append(r.checkpoints, checkpoint)
		a.m.tell("%s writes %s: %s", a.m.name, checkpoint.Name, checkpoint.Spec.Summary)
		a.m.witnessCheckpoint(r, checkpoint)
		return nil
	})
}

// createPod may draw in turn, because the pods that are made side by side are alike.
func (a *api) createPod(object *corev1.Pod) error {
	m := a.m
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.alive() {
		return errTimeout
	}
	if m.mishap(m.climate.request) {
		if m.chance(0.5) {
			m.addPod(new(*object))
			return errTimeout
		}
		return pick[error](m.world, errTimeout, apierrors.NewForbidden(schema.GroupResource{}, "", errors.New(pick(m.world, "exceeded quota", "denied"))))
	}
	m.addPod(object)
	return nil
}

// Delete only takes note, because deletions come in no fixed order. deletePods carries them out.
func (a *api) Delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	if ctx.Value(byPool{}) != nil {
		return a.deleteForPool(object.GetName(), options)
	}
	switch object := object.(type) {
	case *v1alpha1.WorkflowRun:
		return a.deleteRun(object)
	case *v1alpha1.RunCheckpoint:
		return a.deleteCheckpoint(object.Name, options)
	}
	m, name := a.m, object.(*corev1.Pod).Name
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.pods, func(p *pod) bool { return p.object.Name == name && !p.gone })
	switch {
	case m.dead || m.mishapOf("lost "+name, m.climate.request/2):
		return errTimeout
	case i < 0:
		return errNotFound
	}
	if m.pods[i].doomed = true; m.mishapOf("landed "+name, m.climate.request/2) {
		return errTimeout
	}
	return nil
}

func (a *api) Status() client.SubResourceWriter { return statusWriter{m: a.m} }

type statusWriter struct {
	client.SubResourceWriter
	m *manager
}

// Patch knows the one patch that the reconciler makes: a test of the UID, and a whole status.
func (s statusWriter) Patch(_ context.Context, target client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
	if _, ok := target.(*v1alpha1.RunnerPool); ok {
		return s.m.patchPoolStatus(must(patch.Data(target)))
	}
	test, status, _ := bytes.Cut(must(patch.Data(target)), []byte(`"path":"/status","value":`))
	return s.m.write(func() error {
		r := s.m.run(target.GetName())
		if r.object == nil {
			return errNotFound
		} else if !bytes.Contains(test, []byte(strconv.Quote(string(r.object.UID)))) {
			return apierrors.NewBadRequest("the patch's test failed")
		}
		object := *r.object
		object.Status = v1alpha1.WorkflowRunStatus{}
		must(0, json.Unmarshal(bytes.TrimSuffix(status, []byte("}]")), &object.Status))
		s.m.store(r, &object)
		target.SetResourceVersion(object.ResourceVersion)
		s.m.tell("%s shows %s as %s %s, generation %d, head %v", s.m.name, r.key.Name, object.Status.Phase, object.Status.Reason, object.Status.ObservedGeneration, sequenceOf(object.Status.Head))
		r.checkHead()
		s.m.witnessStatus(r)
		return nil
	})
}

func sequenceOf(head *v1alpha1.Head) int {
	if head == nil {
		return 0
	}
	return int(head.Sequence)
}
