package run

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// compile brings Desired up to date with the object's spec, and with the templates that are not pinned yet.
func (v *View) compile() {
	version := specVersion{v.Object.UID, v.Object.Generation}
	if version == v.compiledFrom && v.stillCurrent(v.unpinned) {
		return
	}
	if v.compileWith(v.Pinned); !v.SpecPending {
		v.compiledFrom = version
	}
	v.refreshed = nil
	v.forget()
}

func (v *View) compileWith(pinned graph.Pinned) {
	v.unpinned, v.compiledFrom = map[string]content.Digest{}, specVersion{}
	v.Desired, v.Problems = graph.Admit(&v.Object.Spec, v.Accepted, pinned.Over(graph.Environment{
		Run:   graph.RunInfo{Name: v.Object.Name, Namespace: v.Object.Namespace, Labels: v.Object.Labels},
		Pacer: v.Facts.Effort.Pacer,
		Template: func(name string) (*v1alpha1.TemplateSpec, error) {
			template, err := v.Facts.Template(name)
			v.unpinned[name], v.SpecPending = template.Digest, v.SpecPending || err != nil
			return template.Spec, template.Fault
		},
	}))
	if v.Desired != nil && v.Accepted != nil && v.Desired.Digest == v.Accepted.Digest {
		v.Desired = v.Accepted
	}
}

// stillCurrent reports whether templates are as they were read. Until that is known they count as current, and the spec as pending.
func (v *View) stillCurrent(read map[string]content.Digest) bool {
	current := true
	for name, digest := range read {
		template, err := v.Facts.Template(name)
		v.SpecPending, current = v.SpecPending || err != nil, current && (err != nil || template.Digest == digest)
	}
	return current
}

// Refreshed returns the view that the run would have if it read its templates again.
func (v *View) Refreshed() *View {
	fresh := &View{Loaded: v.refreshed, Object: v.Object, Facts: v.Facts}
	if fresh.Loaded == nil || fresh.Accepted != v.Accepted || fresh.layouts != v.layouts || !fresh.stillCurrent(fresh.unpinned) {
		fresh.Loaded = &Loaded{State: v.State, Accepted: v.Accepted, layouts: v.layouts, compared: v.compared, changes: map[*graph.Step][]string{}}
		if fresh.compileWith(graph.Pinned{Run: v.Pinned.Run}); !fresh.SpecPending {
			v.refreshed = fresh.Loaded
		}
	}
	fresh.attachCaches()
	return fresh
}

// Templates lists the stored templates that the run uses or waits for. While a pause is open, it also looks which have changed.
func (v *View) Templates() (listed []v1alpha1.TemplateStatus) {
	names := sets.KeySet(v.Pinned.Templates).Union(sets.KeySet(v.unpinned))
	for _, name := range sets.List(names) {
		status := v1alpha1.TemplateStatus{Name: name}
		if pinned := v.Pinned.Templates[name]; pinned != nil && len(v.State.Pauses) > 0 {
			live, _ := v.Facts.Template(name) // what is lacking has been asked for
			status.Changed = live.Spec != nil && live.Digest != graph.Digest(pinned)
		}
		listed = append(listed, status)
	}
	return listed
}

// ReadsStoredTemplates reports whether the spec names a stored template that is not pinned yet.
func (l *Loaded) ReadsStoredTemplates() bool { return len(l.unpinned) > 0 }

// Accept makes a graph the one that the run follows. It is the desired one, or that of Refreshed.
func (w *Writer) Accept(g *graph.Graph, reopens bool) {
	w.Emit(&record.Accepted{Generation: w.Object.Generation, Workflow: g.Workflow, Pinned: g.Pinned, Reopens: reopens})
	w.Accepted, w.Desired, w.Problems, w.Pinned, w.unpinned = g, g, nil, g.Pinned, nil
}

// Repin compiles the spec again with what the journal has pinned.
func (w *Writer) Repin() {
	w.Pinned, w.SpecPending = w.State.Pinned, false
	w.ForgetSpec()
	w.compile()
	w.attachCaches()
}
