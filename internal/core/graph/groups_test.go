package graph

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

func stored(t *testing.T, templates map[string]string) Environment {
	return Environment{Template: func(name string) (*v1alpha1.TemplateSpec, error) {
		if templates[name] == "" {
			return nil, nil
		}
		return fromYAML[v1alpha1.TemplateSpec](t, templates[name]), nil
	}}
}

func TestBadGroupsAndTemplatesNameTheirPlaceAndCause(t *testing.T) {
	environment := stored(t, map[string]string{
		"count": `{parameters: [{name: size, type: number}], steps: [{name: a, run: x, with: {S: inputs.size}}]}`,
		"ping":  `steps: [{name: a, uses: pong}]`, "pong": `steps: [{name: a, uses: ping}]`,
		"nosy":  `steps: [{name: a, run: x, with: {S: inputs.secret}}]`,
		"whole": `{git: {url: u}, steps: [{name: a, run: x}]}`,
	})
	for spec, want := range map[string]string{
		`steps: [{name: g, steps: [{name: h, steps: [{name: a, rnu: x}]}]}]`:                                 "spec.steps[0].steps[0].steps[0].rnu (step g/h): unknown field",
		`steps: [{name: g, steps: [{name: a, run: x, timeout: 5}]}]`:                                         "spec.steps[0].steps[0].timeout (step g): must be of type string",
		`steps: [{name: g, steps: [{name: "a b", run: x}]}]`:                                                 `steps[0].name (step g): "a b" should match`,
		`steps: [{name: g, steps: [{name: a, run: x, resources: {limits: {cpu: "1e-999999999"}}}]}]`:         "is not a quantity",
		`steps: [{name: g, defaults: {imgae: x}, steps: [{name: a, run: x}]}]`:                               "defaults.imgae (step g): unknown field",
		`steps: [{name: g, image: x, steps: [{name: a, run: x}]}]`:                                           "a group gives settings to its steps in defaults",
		`steps: [{name: g, steps: [{name: a, run: x}, {name: a, run: x}]}]`:                                  "(step g/a): another step has this name",
		`steps: [{name: g, steps: [{name: a, run: x, needs: [z]}]}, {name: z, run: x}]`:                      "step z does not come before the group g",
		`steps: [{name: g, steps: [{name: a, run: x}]}, {name: z, run: x, with: {X: steps.g.outputs.typo}}]`: `group g has no output "typo"`,
		`steps: [{name: g, allowFailure: true, steps: [{name: a, run: x, check: {}}]}]`:                      "a group with a check cannot be allowed to fail",
		`steps: [{name: a, run: x, loop: {until: "true"}}]`:                                                  "only a group can loop",
		`steps: [{name: a, run: x, with: {P: pass}}]`:                                                        "pass is known only inside a loop",
		`{stop: ["s[x]"], steps: [{name: s, run: x, forEach: {items: [x]}}]}`:                                "is one item of a step",
		`steps: [{name: u, uses: absent}]`:                                                                   "spec.steps[0].uses (step u): there is no RunTemplate absent in this namespace",
		`steps: [{name: u, uses: cluster/absent}]`:                                                           "there is no ClusterRunTemplate absent",
		`steps: [{name: u, uses: count}]`:                                                                    "template count needs the parameter size",
		`steps: [{name: u, uses: count, with: {size: "1", siez: "1"}}]`:                                      "with.siez (step u): template count has no such parameter; it has size",
		`{inputs: {s: big}, steps: [{name: u, uses: count, with: {size: inputs.s}}]}`:                        "the parameter size takes a number, and this is a string",
		`steps: [{name: u, uses: count, with: {size: big}}]`:                                                 "a fixed text needs quotes of its own",
		`{template: count, inputs: {size: "1"}}`:                                                             "spec.inputs.size: the parameter size takes a number",
		`{template: count, inputs: {size: 1}, parallelism: 2}`:                                               "a run with a template may add only",
		`{template: ping}`: "a template cannot use itself: ping uses pong uses ping",
		`{inputs: {secret: x}, steps: [{name: u, uses: nosy}]}`:                                      `template nosy: spec.steps[0].with.S (step u/a): "inputs.secret": the template has no parameter "secret"`,
		`steps: [{name: u, uses: whole}]`:                                                            "template whole has git, which only a whole run can have",
		`{inputs: {image: x}, steps: [{name: a, run: x, image: inputs.image}]}`:                      "write set: {image: inputs.image}",
		`{inputs: {s: x}, steps: [{name: a, set: {run: inputs.s}}]}`:                                 "run cannot be set from an expression",
		`{inputs: {s: x}, steps: [{name: a, run: x, set: {resources.limit.cpu: inputs.s}}]}`:         `there is no setting "resources.limit"`,
		`{inputs: {d: deep}, git: {url: u}, set: {git.depth: inputs.d}, steps: [{name: a, run: x}]}`: "spec.set.git.depth: must be of type integer",
		`steps: [{name: a, run: x, forEach: {matrix: {os: [a], exclude: [{arch: b}]}}}]`:             "the matrix has no list of this name",
	} {
		run := fromYAML[v1alpha1.WorkflowRunSpec](t, spec)
		run.Defaults = &v1alpha1.Settings{Image: "base"}
		_, problems := Admit(run, nil, environment)
		NewWithT(t).Expect(problems.String()).To(ContainSubstring(want), spec)
	}
}

func TestNestingAndExpansionAreBounded(t *testing.T) {
	nested := func(depth int) string {
		return "steps: [" + strings.Repeat("{name: g, steps: [", depth) + "{name: a, run: x, image: i}" + strings.Repeat("]}", depth) + "]"
	}
	templates := map[string]string{"t9": `steps: [{name: a, run: x, image: i}]`}
	for level := range 9 {
		var uses []string
		for i := range 10 {
			uses = append(uses, fmt.Sprintf("{name: s%d, uses: t%d}", i, level+1))
		}
		templates[fmt.Sprint("t", level)] = "steps: [" + strings.Join(uses, ",") + "]"
	}
	for spec, want := range map[string]string{nested(MaxDepth): "^$", nested(MaxDepth + 1): "at most 10 deep", "template: t0": "more than 20000 steps"} {
		_, problems := CompileSpec(fromYAML[v1alpha1.WorkflowRunSpec](t, spec), stored(t, templates))
		NewWithT(t).Expect(problems.String()).To(MatchRegexp(want))
	}
}

func TestASetValueIsKeyedAsIfItWereWritten(t *testing.T) {
	g := NewWithT(t)
	compiled := func(spec string) *Graph {
		graph, problems := CompileSpec(fromYAML[v1alpha1.WorkflowRunSpec](t, spec), Environment{})
		g.Expect(problems).To(BeEmpty())
		return graph
	}
	written := compiled(`steps: [{name: a, command: [tool], args: [x], image: "i:1", volumeMounts: [{name: data, mountPath: /d}],
  pod: {nodeSelector: {kubernetes.io/arch: arm64}, volumes: [{name: data, configMap: {name: c}}]}}]`).Step("a")
	set, err := compiled(`{inputs: {v: 1}, steps: [{name: g, set: {defaults.image: inputs.v}, steps: [{name: a, command: [tool], volumeMounts: [{name: data, mountPath: /d}],
  set: {args: inputs.v, pod.nodeSelector.kubernetes.io/arch: inputs.v, pod.volumes.data.configMap.name: inputs.v}}]}]}`).Step("g/a").WithSet([]any{"i:1", []any{"x"}, "arm64", "c"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(set.Key(nil, nil, nil)).To(Equal(written.Key(nil, nil, nil)))
	g.Expect(set.Shape).To(Equal(written.Shape))
	g.Expect(compiled(`{inputs: {ref: v1}, git: {url: u}, set: {git.revision: inputs.ref}, steps: [{name: a, run: x, image: i}]}`).Git.Revision).To(Equal("v1"))
}
