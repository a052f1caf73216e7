package simulation

import (
	"encoding/json"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

const (
	meter = "usd"
	// quarrelsome begins the script of a step that writes a file which others write too.
	quarrelsome = "quarrel"
)

func asJSON(value any) apiextensionsv1.JSON {
	return apiextensionsv1.JSON{Raw: must(json.Marshal(value))}
}

func (w *world) newSpec() v1alpha1.WorkflowRunSpec {
	var spec v1alpha1.WorkflowRunSpec
	spec.Defaults = &v1alpha1.Settings{Image: "base"}
	for range 2 + w.random.IntN(3) {
		spec.Steps = append(spec.Steps, w.newStep(spec.Steps))
	}
	if w.chance(0.15) {
		spec.Budget = map[string]apiextensionsv1.JSON{meter: asJSON(1 + w.random.IntN(4))}
	}
	if w.chance(0.15) {
		spec.Anchors = []v1alpha1.Anchor{{Name: "anchor", Read: "read", Sync: pick(w, "", "sync", "sync")}}
	}
	if w.chance(0.12) {
		events := []v1alpha1.HookEvent{v1alpha1.EventSucceeded, pick(w, v1alpha1.EventStarted, v1alpha1.EventPaused, v1alpha1.EventResumed, v1alpha1.EventAbandoned)}
		spec.Hooks = []v1alpha1.Hook{{Name: "hook", Run: "tell", Events: events, Required: w.chance(0.5), Attempts: pick[int32](w, 1, 2)}}
	}
	if w.chance(0.03) {
		spec.AbandonAfter = "3s"
	}
	spec.Parallelism = pick[int32](w, 0, 0, 0, 1, 2)
	return spec
}

func (w *world) newStep(above []v1alpha1.Step) v1alpha1.Step {
	step := v1alpha1.Step{Name: fmt.Sprint("s", w.next()), AllowFailure: w.chance(0.1)}
	if w.chance(0.45) {
		step.Needs = []string{}
		for _, other := range above {
			if w.chance(0.4) {
				step.Needs = append(step.Needs, other.Name)
			}
		}
	}
	all := append(slices.Clone(above), step)
	var producers []string
	for _, name := range ancestors(all, step.Name) {
		if other := stepNamed(all, name); other.Ask == nil && other.Check == nil {
			producers = append(producers, name)
		}
	}
	if w.chance(0.06) {
		step.When = new(asJSON(false))
	}
	switch kind := w.random.IntN(10); {
	case kind == 0:
		step.Ask = &v1alpha1.Ask{Question: "Go on?", Choices: []string{"yes", "no"}, Timeout: pick[v1alpha1.Duration](w, "", "", "1m")}
		if len(producers) > 0 {
			step.Ask.Fix = map[string]string{"no": pick(w, producers...)}
		}
		return step
	case kind <= 2 && len(producers) > 0:
		step.AllowFailure, step.Check = false, &v1alpha1.Check{Fix: pick(w, nil, []string{pick(w, producers...)}, producers)}
		if step.Check.Fix != nil {
			step.Check.Rounds = new(pick[int32](w, 1, 2))
		}
	case kind >= 8 || (kind >= 5 && w.climate.restore > 0):
		step.Effect, step.Confirm = true, pick(w, "", "confirm")
	}
	w.addSettings(&step, producers)
	return step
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
	if w.chance(0.08) {
		step.Env = readsConfig()
	}
	if w.chance(0.04) {
		step.Requires = []string{"make"}
	}
}

// edit changes a workflow, and reports whether it is still valid.
func (w *world) edit(workflow *v1alpha1.Workflow) bool {
	step := &workflow.Steps[w.random.IntN(len(workflow.Steps))]
	switch kind := w.random.IntN(12); {
	case kind == 0:
		step.Needs = []string{"nothing"}
		return false
	case kind == 1:
		workflow.Inputs = map[string]apiextensionsv1.JSON{"input": asJSON(w.next())}
	case kind == 2 && len(workflow.Steps) > 1:
		workflow.Steps = workflow.Steps[:len(workflow.Steps)-1]
	case kind == 3:
		step.When = pick(w, nil, new(asJSON(false)))
	case kind <= 5 || step.Ask != nil:
		workflow.Steps = append(workflow.Steps, w.newStep(workflow.Steps))
	case kind <= 7 && step.ForEach != nil:
		step.ForEach.Items = asJSON(pick(w, []string{"x"}, []string{"x", "y", "z"}))
	case kind <= 7:
		step.Timeout = v1alpha1.Duration(fmt.Sprint(w.next(), "h"))
	default:
		step.Run += " anew"
	}
	return true
}

func stepNamed(steps []v1alpha1.Step, name string) *v1alpha1.Step {
	if i := slices.IndexFunc(steps, func(step v1alpha1.Step) bool { return step.Name == name }); i >= 0 {
		return &steps[i]
	}
	return nil
}

func ancestors(steps []v1alpha1.Step, name string) []string {
	var found []string
	step := stepNamed(steps, name)
	for _, above := range steps {
		if step == nil || above.Name == name {
			break
		} else if step.Needs == nil || slices.Contains(step.Needs, above.Name) {
			found = append(append(found, ancestors(steps, above.Name)...), above.Name)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
