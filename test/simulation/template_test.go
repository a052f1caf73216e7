package simulation

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/outline"
)

// storeTemplates creates or changes templates. In a storm, a new one may come after the run that uses it.
func (w *world) storeTemplates(templates outline.Templates) {
	for _, name := range slices.Sorted(maps.Keys(templates)) {
		text, known := string(asJSON(templates[name]).Raw), w.versions[name]
		switch {
		case known == nil:
			w.missing[name] = w.mishap(0.1)
		case known[len(known)-1] == text:
			continue
		default:
			w.count("template changed", name)
		}
		w.tell("the template %s is %s", name, text)
		w.templates[name], w.versions[name] = templates[name], append(known, text)
		w.announceTemplate(name)
	}
}

// disturbTemplate changes or deletes a stored template, or brings it back.
func (w *world) disturbTemplate() {
	name := pick(w, slices.Sorted(maps.Keys(w.templates))...)
	switch w.announceTemplate(name); {
	case w.missing[name]:
		w.count("template created again", name)
		w.missing[name] = false
	case w.chance(0.3):
		w.count("template deleted", name)
		w.missing[name] = true
	default:
		workflow := &v1alpha1.Workflow{Template: name}
		author := w.author(outline.Read(workflow, w.templates))
		w.editScript(author, func(step *outline.Step) { step.Run += " mended" })
		w.storeTemplates(author.Root.Write(workflow))
	}
}

func (w *world) restoreTemplates() {
	for _, name := range slices.Sorted(maps.Keys(w.missing)) {
		if w.missing[name] {
			w.announceTemplate(name)
		}
	}
	clear(w.missing)
}

// announceTemplate has each manager's watch tell of a change to a template, sooner or later.
func (w *world) announceTemplate(name string) {
	template := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name}}
	if bare, clusterWide := strings.CutPrefix(name, v1alpha1.ClusterTemplatePrefix); clusterWide {
		template.Namespace, template.Name = "", bare
	}
	w.outdatePreviews()
	for _, m := range w.managers {
		m.templateNews = append(m.templateNews, func() {
			for _, key := range m.reconciler.OnTemplateEvent(template) {
				m.wake(key)
			}
		})
	}
}

func (w *world) getTemplate(key client.ObjectKey, into *unstructured.Unstructured) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	name := key.Name
	if into.GetKind() == v1alpha1.ClusterTemplateKind {
		name = v1alpha1.ClusterTemplatePrefix + name
	}
	if w.templates[name] == nil || w.missing[name] {
		return errNotFound
	}
	return json.Unmarshal([]byte(`{"spec":`+w.versions[name][len(w.versions[name])-1]+`}`), &into.Object)
}

// checkPinned checks that a run keeps its templates until a resume refreshes them, and pins only what was stored.
func (w *world) checkPinned(r *run, accepted *record.Accepted, commit record.Commit) {
	refreshes := slices.ContainsFunc(commit.Events, func(event record.Event) bool {
		return event.Judged != nil && event.Judged.Accepted() && event.Judged.Entry.Refresh
	})
	for name, template := range accepted.Pinned.Templates {
		text, before := string(asJSON(template).Raw), r.state.Pinned.Templates[name]
		require(slices.ContainsFunc(w.versions[name], func(version string) bool { return sameJSON(version, text) }), "wrong value: the template %s never was %s", name, text)
		require(before == nil || refreshes || sameJSON(string(asJSON(before).Raw), text), "wrong value: %s takes a new version of %s unasked", r.key.Name, name)
	}
}

func sameJSON(a, b string) bool {
	normal := func(text string) string {
		var value any
		must(0, json.Unmarshal([]byte(text), &value))
		return string(asJSON(value).Raw)
	}
	return a == b || normal(a) == normal(b)
}
