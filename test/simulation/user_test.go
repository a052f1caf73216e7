package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/outline"
)

// user is what the person behind a run remembers.
type user struct {
	// specs holds each generation of the current object.
	specs []*v1alpha1.WorkflowRunSpec
	// resumedIn is the one that brought the latest accepted resume, or zero.
	resumedIn int
	// valid holds each valid workflow that was written, and invalid says that the latest is not one.
	valid   []v1alpha1.Workflow
	invalid bool
	entries []v1alpha1.Resume
	// previews holds, by pause, what status promised when a resume was written for it.
	previews map[string]preview
	// configChanged says that the plan in status may be older than the ConfigMap.
	configChanged bool
	// imagesRun holds the images that the run's pods have started with.
	imagesRun map[string]bool
}

func (w *world) createRun(name string, spec v1alpha1.WorkflowRunSpec) {
	r := &run{key: types.NamespacedName{Namespace: "ns", Name: name}, witness: newWitness()}
	r.imagesRun = map[string]bool{}
	r.valid, r.previews = []v1alpha1.Workflow{spec.Workflow}, map[string]preview{}
	w.runs = append(w.runs, r)
	w.create(r, &spec)
}

func (w *world) create(r *run, spec *v1alpha1.WorkflowRunSpec) {
	r.specs, r.resumedIn = nil, 0
	w.write(r, &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: r.key.Namespace, Name: r.key.Name, UID: types.UID(fmt.Sprint("uid-", w.next()))}}, spec)
}

func (w *world) write(r *run, object *v1alpha1.WorkflowRun, spec *v1alpha1.WorkflowRunSpec) {
	r.specs = append(r.specs, spec)
	object.Spec, object.Generation = *spec, int64(len(r.specs))
	if w.verbose {
		w.tell("the user writes %s, generation %d: %s", r.key.Name, object.Generation, asJSON(spec).Raw)
	}
	w.store(r, object)
}

func (w *world) update(r *run, edit func(*v1alpha1.WorkflowRunSpec)) {
	spec := r.object.Spec.DeepCopy()
	edit(spec)
	w.write(r, new(*r.object), spec)
}

// useRun does something that a user might, at whatever moment this is.
func (w *world) useRun() {
	r := pick(w, w.runs...)
	if r.object == nil {
		w.count("re-creation", r.key.Name)
		w.create(r, r.specs[len(r.specs)-1])
		return
	}
	if len(r.object.Status.Pauses) > 0 && w.chance(0.75) {
		w.resume(r, pick(w, r.object.Status.Pauses...))
		return
	}
	switch kind := w.random.IntN(20); {
	case r.object.Status.Phase.Finished() && w.chance(0.7):
	case kind < 8 || r.invalid:
		w.editRun(r)
	case kind < 10:
		w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
			spec.Suspend, spec.SuspendUntil = !spec.Suspend, pick(w, nil, nil, v1alpha1.Timestamp(time.Now().Add(10*time.Second)))
		})
	case kind < 13:
		w.update(r, func(spec *v1alpha1.WorkflowRunSpec) { spec.Stop = pick(w, nil, []string{w.stopPath(r)}) })
	case kind < 16 && len(r.entries) > 0:
		w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
			spec.Resume = pick(w, nil, []v1alpha1.Resume{pick(w, r.entries...)})
		})
	case kind == 16:
		w.tell("the user deletes %s", r.key.Name)
		if w.store(r, nil); w.chance(0.7) {
			w.count("re-creation", r.key.Name)
			w.create(r, r.specs[len(r.specs)-1])
		}
	case kind == 17 && w.chance(0.4):
		w.count("cancel", r.key.Name)
		w.update(r, func(spec *v1alpha1.WorkflowRunSpec) { spec.Cancel = "No longer needed." })
	case kind > 17 && len(w.runs) == 1 && w.memoizes && w.chance(0.5):
		w.runAgain()
	case kind > 17 && len(w.runs) == 1 && r.state.Workflow != nil:
		w.fork(r)
	}
}

func (w *world) editRun(r *run) {
	w.count("edit", r.key.Name)
	clear(r.previews)
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		if r.invalid || w.chance(0.2) {
			spec.Workflow, r.invalid = *new(pick(w, r.valid...)).DeepCopy(), false
		} else if r.invalid = !w.edit(&spec.Workflow); !r.invalid {
			r.valid = append(r.valid, spec.Workflow)
		}
		places := outline.Read(&spec.Workflow, w.templates).Places()
		spec.Stop = slices.DeleteFunc(spec.Stop, func(path string) bool {
			return !slices.ContainsFunc(places, func(place outline.Place) bool { return place.Path == outline.Definition(path) })
		})
	})
}

// path names a step or an item of the run's spec.
func (w *world) path(r *run) string {
	return w.author(outline.Read(&r.object.Spec.Workflow, w.templates)).Path()
}

// stopPath is path, but never for a single item of a step that is no group.
func (w *world) stopPath(r *run) string {
	path := w.path(r)
	for _, place := range outline.Read(&r.object.Spec.Workflow, w.templates).Places() {
		if place.Path == outline.Definition(path) && !place.IsGroup() && strings.HasSuffix(path, "]") {
			return path[:strings.LastIndex(path, "[")]
		}
	}
	return path
}

func (w *world) fork(parent *run) {
	spec := v1alpha1.WorkflowRunSpec{Workflow: *parent.state.Workflow.DeepCopy()}
	spec.Parent = &v1alpha1.Parent{Name: parent.key.Name, Mode: v1alpha1.ModeContinue}
	if parent.state.Succeeded() && w.chance(0.6) {
		spec.Parent.Mode = v1alpha1.ModeReproduce
	} else if author := w.author(outline.Read(&spec.Workflow, w.templates)); w.chance(0.6) {
		if !w.nests || author.Reshape() == "" {
			w.editScript(author, func(step *outline.Step) { step.Run += " forked" })
		}
		w.storeTemplates(author.Root.Write(&spec.Workflow))
	}
	spec.DryRun = spec.DryRun && spec.Parent.Mode == v1alpha1.ModeReproduce
	w.createRun("fork", spec)
}

// resume answers a pause with one of its printed commands, or with options that may not fit it.
func (w *world) resume(r *run, pause v1alpha1.Pause) {
	if ways := waysOn(pause); len(ways) > 0 && w.chance(0.65) {
		w.follow(r, pause, pick(w, ways...))
		return
	}
	entry := v1alpha1.Resume{Pause: pause.ID, Adopt: w.chance(0.4), AcceptDrift: w.chance(0.3), AllItems: w.nests && w.chance(0.2), Refresh: len(w.templates) > 0 && w.chance(0.3)}
	switch step := w.path(r); w.random.IntN(12) {
	case 0, 1, 2:
		entry.From = step
	case 3:
		entry.Fresh = true
	case 4, 5, 6:
		entry.Import = &v1alpha1.Import{Source: "elsewhere", Outputs: map[string]apiextensionsv1.JSON{tokenOutput: asJSON("imported")}}
	case 7:
		entry.Repeat = []string{step}
	case 8:
		entry = v1alpha1.Resume{Pause: pause.ID, Abandon: w.chance(0.5)}
	}
	r.entries = append(r.entries, entry)
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		spec.Resume = slices.DeleteFunc(spec.Resume, func(other v1alpha1.Resume) bool { return other.Pause == pause.ID })
		spec.Resume = append(spec.Resume, entry)
	})
}

// waysOn returns a pause's commands, less the one that gives up.
func waysOn(pause v1alpha1.Pause) []v1alpha1.Command {
	return slices.DeleteFunc(slices.Clone(pause.Commands), func(command v1alpha1.Command) bool { return command.Abandons() })
}

// follow runs a printed command, and returns the entries that it writes.
func (w *world) follow(r *run, pause v1alpha1.Pause, command v1alpha1.Command) []v1alpha1.Resume {
	var entries []v1alpha1.Resume
	if command.Resume != nil {
		entries = []v1alpha1.Resume{*command.Resume}
		entries[0].By = w.answerer(pause, command.Resume.Choice)
	}
	r.entries = append(r.entries, entries...)
	r.notePreview(pause)
	w.update(r, func(spec *v1alpha1.WorkflowRunSpec) {
		spec.Stop = slices.DeleteFunc(spec.Stop, func(name string) bool { return name == command.Unstop })
		spec.Suspend = spec.Suspend && !command.Unsuspend
		if entries != nil {
			spec.Resume = entries
		}
		maps.Copy(spec.Budget, command.Budget)
	})
	return entries
}
