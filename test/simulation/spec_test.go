package simulation

import (
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/outline"
)

const (
	meter = "usd"
	// quarrelsome begins the script of a step that writes a file which others write too.
	quarrelsome = "quarrel"
)

var asJSON = outline.JSON

// author writes to the tree of a run. The run may be flat, and then stays so.
func (w *world) author(root *outline.Step) outline.Author {
	return outline.Author{Root: root, Draw: w.random.IntN, Next: w.next, Fill: w.fillStep, Nests: w.nests, KeepsStored: true}
}

func (w *world) newSpec() v1alpha1.WorkflowRunSpec {
	var spec v1alpha1.WorkflowRunSpec
	spec.Defaults = plainDefaults()
	author, steps := w.author(&outline.Step{}), 2+w.random.IntN(3)
	if w.nests {
		steps--
	}
	for i := range steps {
		author.Insert(author.Root, i)
	}
	if author.Mend(); w.nests && w.chance(0.08) {
		author.Root.Uses = "whole"
	}
	w.storeTemplates(author.Root.Write(&spec.Workflow))
	if w.chance(0.15) {
		spec.Budget = map[string]apiextensionsv1.JSON{meter: asJSON(1 + w.random.IntN(4))}
	}
	if w.chance(0.15) && spec.Template == "" {
		spec.Anchors = []v1alpha1.Anchor{{Name: "anchor", Read: "read", Sync: pick(w, "", "sync", "sync")}}
	}
	if w.chance(0.12) {
		events := []v1alpha1.HookEvent{v1alpha1.EventSucceeded, pick(w, v1alpha1.EventStarted, v1alpha1.EventPaused, v1alpha1.EventResumed, v1alpha1.EventAbandoned)}
		spec.Hooks = []v1alpha1.Hook{{Name: "hook", Run: "tell", Events: events, Required: w.chance(0.5), Attempts: pick[int32](w, 1, 2)}}
	}
	if w.chance(0.03) {
		spec.AbandonAfter = "3s"
	}
	if spec.Template == "" {
		spec.Parallelism = pick[int32](w, 0, 0, 0, 1, 2)
	}
	w.addGates(&spec)
	w.addCaches(&spec)
	return spec
}

func (w *world) fillStep(place outline.Place) {
	step, producers := &place.Step.Step, place.Producers()
	step.AllowFailure = w.chance(0.1)
	switch kind := w.random.IntN(10); {
	case kind == 0:
		step.Ask = &v1alpha1.Ask{Question: "Go on?", Choices: []string{"yes", "no"}, Timeout: pick[v1alpha1.Duration](w, "", "", "1m")}
		if len(producers) > 0 {
			step.Ask.Fix = map[string]string{"no": pick(w, producers...)}
		}
		w.addApprovers(place)
		return
	case (kind <= 2 || (kind <= 4 && w.nests)) && len(producers) > 0 && !place.MayFail:
		step.AllowFailure, step.Check = false, &v1alpha1.Check{Fix: pick(w, nil, []string{pick(w, producers...)}, producers)}
		if step.Check.Fix != nil {
			step.Check.Rounds = new(pick[int32](w, 1, 2))
		}
	case kind >= 8 || (kind >= 5 && w.climate.restore > 0):
		step.Effect, step.Confirm = true, pick(w, "", "confirm")
	}
	w.addSettings(step, producers)
}

func (w *world) addSettings(step *v1alpha1.Step, producers []string) {
	step.Run = pick(w, "work", "work", "work", quarrelsome)
	if len(producers) > 0 && w.chance(0.12) {
		name := pick(w, producers...)
		step.With = map[string]string{name: "steps." + name}
	}
	if w.chance(0.15) {
		step.ForEach = &v1alpha1.ForEach{Items: asJSON([]string{"x", "y"}), Parallelism: pick[int32](w, 0, 1), MaxFailures: pick[int32](w, 0, 1)}
	}
	if w.chance(0.35) {
		step.Retry = &v1alpha1.Retry{Attempts: pick[int32](w, 1, 2, 3), Interruptions: new(pick[int32](w, 0, 1, 2))}
	}
	w.makeAgent(step)
	w.addMemoize(step)
	if w.chance(0.08) {
		step.Env = readsConfig()
	}
	w.addSecret(step)
	if w.chance(0.04) {
		step.Requires = []string{"make"}
	}
}

// edit changes a workflow or the stored templates that it uses, and reports whether it is still valid.
func (w *world) edit(workflow *v1alpha1.Workflow) bool {
	author := w.author(outline.Read(workflow, w.templates))
	switch kind := w.random.IntN(12); {
	case kind == 0:
		workflow.Steps = append(workflow.Steps, v1alpha1.Step{Name: "invalid", Run: "work", Needs: []string{"nothing"}})
		return false
	case kind == 1:
		workflow.Inputs = map[string]apiextensionsv1.JSON{outline.Parameter: asJSON(fmt.Sprint(w.next()))}
	case kind == 2:
		pick(w, author.Root.Places()...).When = pick(w, nil, new(asJSON(false)))
	case kind == 3:
		w.editScript(author, func(step *outline.Step) { step.Timeout = v1alpha1.Duration(fmt.Sprint(w.next(), "h")) })
	case kind <= 6:
		w.editScript(author, func(step *outline.Step) { step.Run += " anew" })
	default:
		for range 5 {
			if edit := author.Reshape(); edit != "" {
				w.count("edit: "+edit, "")
				break
			}
		}
	}
	w.storeTemplates(author.Root.Write(workflow))
	return true
}

// editScript changes one of the steps that have a script.
func (w *world) editScript(author outline.Author, edit func(*outline.Step)) {
	if place, found := author.Pick(func(place outline.Place) bool { return place.Run != "" }); found {
		edit(place.Step)
	}
}
