package graph

import (
	"strings"
	"testing"
)

func TestMistakesAreRefusedUnlessAlreadyAccepted(t *testing.T) {
	for text, want := range map[string]string{
		`{inputs: {a: 1}, steps: [{name: a, run: x, with: {N: inputs.a}}]}`:  "spec.steps[0].with.false (step a): this is what YAML makes of a key such as n, no or off; quote it",
		`{inputs: {on: 1}, steps: [{name: a, run: x}]}`:                      "spec.inputs.true",
		`{inputs: {seed: 18446744073709552000}, steps: [{name: a, run: x}]}`: "has rounded this number",
		`steps: [{name: a, run: x, forEach: {items: [{x: 1, y: 2}]}}]`:       "forEach.items[0].true",
		`steps: [{name: a, run: x, forEach: {items: [se, no]}}]`:             "forEach.items[1]",
		`steps: [{name: a, run: x, pod: {nodeSelector: {off: x}}}]`:          "pod.nodeSelector.false",
		`{git: {url: /a, branch: refs/tags/v1}, steps: [{name: a, run: x}]}`: "is not a branch",
	} {
		spec := parse(t, text)
		spec.Steps[0].Image = "i"
		if _, problems := Admit(spec, nil, Environment{}); !strings.Contains(problems.String(), want) {
			t.Errorf("%s: got %q, want %q", text, problems, want)
		}

		accepted := spec.Workflow.DeepCopy()
		spec.Steps = append(parse(t, "steps: [{name: first, run: x, image: i}]").Steps, spec.Steps...)
		if _, problems := Admit(spec, CompileAccepted(accepted, Pinned{}), Environment{}); problems != nil {
			t.Errorf("%s is refused after it was accepted: %s", text, problems)
		}
		spec.Budget = parse(t, "budget: {no: 1}").Budget
		if _, problems := Admit(spec, CompileAccepted(accepted, Pinned{}), Environment{}); len(problems) != 1 {
			t.Errorf("%s with a new mistake: %s", text, problems)
		}
	}
}

func TestOrdinaryValuesAreAdmitted(t *testing.T) {
	spec := parse(t, `{inputs: {a: [6.02e23, 9223372036854775807, 0.30000000000000004]}, steps: [{name: a, run: x, image: i, forEach: {items: [true, false]}}]}`)
	if _, problems := Admit(spec, nil, Environment{}); problems != nil {
		t.Error(problems)
	}
}
