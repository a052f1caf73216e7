package graph

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/bounded"
)

// FuzzCompile checks that a spec has problems or a graph in order, and the same graph when it comes back from a journal.
func FuzzCompile(f *testing.F) {
	samples, _ := filepath.Glob("../../../config/samples/*.yaml")
	hooks, _ := filepath.Glob("../../../config/samples/hooks/*.yaml")
	for _, path := range slices.Concat(samples, hooks) {
		var run struct{ Spec json.RawMessage }
		text, err := os.ReadFile(path)
		if err != nil || yaml.Unmarshal(text, &run) != nil {
			f.Fatal(path, err)
		}
		f.Add([]byte(run.Spec))
	}
	f.Add([]byte(`{"inputs":{"a":null},"budget":{"time":"1h"},"steps":[{"name":"a","image":"i","run":"x","needs":["b"]},{"name":"b","needs":[],"ask":{}}]}`))
	for _, nested := range []string{
		`{defaults: {image: i}, steps: [{name: a, run: x}, {name: g, forEach: {items: [p, q], sequential: true}, set: {defaults.image: item}, steps: [
			{name: l, loop: {until: pass > 1}, steps: [{name: w, run: x, with: {P: previous.outputs}}, {name: c, run: x, check: {fix: [w, a]}}]}]}], stop: ["g[p]/l/w"]}`,
		`{defaults: {image: i}, templates: [{name: t, parameters: [{name: v, default: 1}], steps: [{name: a, run: x}], outputs: [{name: o, value: inputs.v}]}],
			steps: [{name: u, uses: t, allowFailure: true, forEach: {matrix: {os: [a, b], v: [1, 2]}}, with: {v: item.v}}], outputs: [{name: o, value: steps.u.keys}]}`,
	} {
		text, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(nested, "\t", " ")))
		spec := &v1alpha1.WorkflowRunSpec{}
		if err != nil || json.Unmarshal(text, spec) != nil {
			f.Fatal(nested, err)
		} else if _, problems := CompileSpec(spec, Environment{}); problems != nil {
			f.Fatal(problems)
		}
		f.Add(text)
	}
	f.Add([]byte(`{"templates":[{"name":"t","steps":[{"name":"a","uses":"t"}]}],"steps":[{"name":"g","steps":[{"name":"a","uses":"t"},null,{"steps":[]}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		spec := &v1alpha1.WorkflowRunSpec{}
		if json.Unmarshal(text, spec) != nil {
			return
		}
		graph, problems := CompileSpec(spec, Environment{})
		if (graph == nil) == (len(problems) == 0) {
			t.Fatalf("graph %v with the problems %v", graph, problems)
		} else if graph == nil {
			return
		}
		for step := range graph.Walk(nil) {
			for _, need := range step.Needs {
				if !slices.Contains(step.Scope.Steps[:step.position], need) || !step.After(need) {
					t.Fatalf("%s does not come after %s", step.Name, need.Name)
				}
			}
		}
		journalled := new(v1alpha1.Workflow)
		read, err := json.Marshal(graph.Workflow)
		if err != nil || json.Unmarshal(read, journalled) != nil {
			t.Fatal("the workflow cannot be journalled", err)
		}
		if again, problems := Compile(journalled, Environment{}); problems != nil || again.Digest != graph.Digest {
			t.Fatalf("from the journal it is another workflow: %s %v", read, problems)
		}
	})
}

func TestSpecsThatMultiplyAreRefused(t *testing.T) {
	for name, defaults := range map[string]v1alpha1.Settings{
		"variables": {Image: "i", Env: []corev1.EnvVar{{Name: "A", Value: strings.Repeat("x", 500<<10)}}},
		"patterns":  {Image: "i", PauseOn: slices.Repeat([]v1alpha1.PauseRule{{Match: strings.Repeat("a{1000}", 140)}}, 32)},
	} {
		spec := &v1alpha1.WorkflowRunSpec{Workflow: v1alpha1.Workflow{Pipeline: v1alpha1.Pipeline{Defaults: &defaults}}}
		for i := range 5000 {
			spec.Steps = append(spec.Steps, v1alpha1.Step{Name: fmt.Sprint("s", i), Run: "x", Settings: v1alpha1.Settings{Image: fmt.Sprint("i", i)}})
		}
		bounded.Run(t, func() {
			if _, problems := CompileSpec(spec, Environment{}); !strings.Contains(problems.String(), "more than 32 MiB") {
				t.Errorf("%s: got %.200s", name, problems)
			}
		})
	}
}
