package controllers

import (
	"maps"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
)

// +kubebuilder:rbac:groups=reprise.dev,resources=runtemplates;clusterruntemplates,verbs=get;list;watch

// templateReaders knows which runs have read which stored templates, and that have not changed since. An index of
// status.templates could not do this: it would miss a change between a run's read and the write of its status.
type templateReaders struct {
	mu sync.Mutex
	// current holds the templates of each run, by the names that its spec gives them.
	current map[types.NamespacedName]sets.Set[string]
}

// add records that a run is about to read templates.
func (t *templateReaders) add(run types.NamespacedName, names map[string]bool) {
	if len(names) == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current == nil {
		t.current = map[types.NamespacedName]sets.Set[string]{}
	}
	t.current[run] = t.current[run].Union(sets.KeySet(names))
}

// unchanged reports whether the templates that a run has read are still as it read them.
func (t *templateReaders) unchanged(run types.NamespacedName, read sets.Set[string]) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.current[run].IsSuperset(read)
}

// OnTemplateEvent takes note that a template was created, changed or deleted, and returns the runs to wake.
func (r *WorkflowRunReconciler) OnTemplateEvent(template client.Object) []types.NamespacedName {
	return r.templates.changed(template)
}

// changed records that a template was created, changed or deleted, and returns the runs that had read it.
func (t *templateReaders) changed(template client.Object) (runs []types.NamespacedName) {
	name, namespace := template.GetName(), template.GetNamespace()
	if namespace == "" {
		name = v1alpha1.ClusterTemplatePrefix + name
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for run, names := range t.current {
		if names.Has(name) && (namespace == "" || namespace == run.Namespace) {
			names.Delete(name)
			runs = append(runs, run)
		}
	}
	return runs
}

// forget drops a run that has finished or is gone.
func (t *templateReaders) forget(run types.NamespacedName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.current, run)
}

// readTemplates holds the templates that a run's last decision read. While one item is paused, every decision looks
// whether they have changed, and each step of the other items would otherwise cost a request for each.
type readTemplates struct {
	// generation is the run's. A resume with refresh must see the newest templates even if their events are late.
	generation int64
	byName     map[string]facts.Template
}

// recallTemplates gives a new decision the templates that need not be read again.
func (r *WorkflowRunReconciler) recallTemplates(run *v1alpha1.WorkflowRun, read readTemplates, answers *facts.Answers) {
	if read.generation == run.Generation && r.templates.unchanged(client.ObjectKeyFromObject(run), sets.KeySet(read.byName)) {
		maps.Copy(answers.Templates, read.byName)
	}
}

// templateMetadata returns the object by which to watch a kind of template. Their specs stay out of the cache.
func templateMetadata(kind string) *metav1.PartialObjectMetadata {
	object := &metav1.PartialObjectMetadata{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	return object
}

// specChanged passes over resyncs and changes of labels. A watch that was cut off shows a replaced object as an update.
var specChanged = predicate.Funcs{UpdateFunc: func(update event.UpdateEvent) bool {
	return update.ObjectNew.GetGeneration() != update.ObjectOld.GetGeneration() || update.ObjectNew.GetUID() != update.ObjectOld.GetUID()
}}
