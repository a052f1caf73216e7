package graph

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

func parse(t testing.TB, text string) *v1alpha1.WorkflowRunSpec {
	t.Helper()
	spec := &v1alpha1.WorkflowRunSpec{}
	if err := yaml.Unmarshal([]byte(text), spec); err != nil {
		t.Fatal(err)
	}
	return spec
}

func compile(t testing.TB, text string) *Graph {
	t.Helper()
	graph, problems := CompileSpec(parse(t, text), Environment{})
	if problems != nil {
		t.Fatalf("%s", problems)
	}
	return graph
}

func TestProblemsNameTheirField(t *testing.T) {
	const a = "{name: a, run: a, image: i}"
	for _, test := range []struct{ spec, field, detail string }{
		{`steps: [{name: a, run: a}]`, "steps[0].image", "no image"},
		{`steps: [` + a + `,` + a + `]`, "steps[1].name", "another step"},
		{`{git: {url: "https://t0ken@git.example/app"}, steps: [` + a + `]}`, "git.url", "secretRef"},
		{`{git: {url: "https://me:word@git.example/app", secretRef: {name: s}}, steps: [` + a + `]}`, "git.url", "secretRef"},
		{`steps: [{name: a, run: a, args: [b], image: i}]`, "steps[0]", "args go with command"},
		{`steps: [{name: a, run: a, image: i, workingDir: a/../..}]`, "steps[0].workingDir", "leaves the workspace"},
		{`steps: [{name: a, run: a, image: i, pod: {workspace: {ephemeral: {}}}}]`, "steps[0].pod.workspace.size", "needs a size"},
		{`steps: [{name: a, run: a, image: i, pod: {workspace: {ephemeral: {}, emptyDir: {}}}}]`, "steps[0].pod.workspace", "not both"},
		{`steps: [{name: a, run: a, image: i, pod: {dnsPolicy: None}}]`, "steps[0].pod.dnsPolicy", "nameservers"},
		{`steps: [{name: a, run: a, image: i, resources: {claims: [{name: gpu}]}}]`, "steps[0].resources.claims", `no claim "gpu"`},
		{`steps: [{name: a, run: a, image: i, pod: {initContainers: [{name: c, restartPolicy: Always}]}}]`, "steps[0].pod.initContainers", "pod.sidecars"},
		{`steps: [{name: a, image: i}]`, "steps[0]", "exactly one of"},
		{`steps: [{name: a, run: a, image: i, timeout: 2 hours}]`, "steps[0].timeout", "not a duration"},
		{`steps: [{name: a, run: a, image: i, timeout: 99999999w}]`, "steps[0].timeout", "century"},
		{`steps: [{name: a, run: a, image: i, needs: [b]}]`, "steps[0].needs[0]", `no step "b"`},
		{`steps: [{name: a, run: a, image: i, needs: [a]}]`, "steps[0].needs", "a needs a"},
		{`steps: [{name: a, run: a, image: i, needs: [b]}, {name: b, run: b, image: i}]`, "steps[0].needs", "a needs b needs a"},
		{`steps: [{name: a, run: a, image: i, with: {X: prod}}]`, "steps[0].with.X", "goes in env"},
		{`steps: [{name: a, run: a, image: i, with: {X: "2024-01-15"}}]`, "steps[0].with.X", "goes in env"},
		{`steps: [{name: a, run: a, image: i, with: {X: "{{inputs.x}}"}}]`, "steps[0].with.X", "Syntax error"},
		{`steps: [{name: a, run: a, image: i, with: {X: inputs.x}}]`, "steps[0].with.X", `inputs has no "x"`},
		{`steps: [{name: a, run: a, image: i, with: {X: item}}]`, "steps[0].with.X", "forEach"},
		{`steps: [{name: a, run: a, image: i, with: {X: size(steps)}}]`, "steps[0].with.X", "name of a step"},
		{`{inputs: {x: 1}, steps: [{name: a, run: a, image: i, with: {my-x: inputs.x}}]}`, "steps[0].with.my-x", "underscores"},
		{`steps: [` + a + `, {name: b, run: b, image: i, needs: [], with: {X: steps.a.outputs.x}}]`, "steps[1].with.X", "does not come before"},
		{`steps: [` + a + `, {name: b, run: b, image: i, with: {X: steps.a.output.x}}]`, "steps[1].with.X", "only outputs, phase"},
		{`steps: [` + a + `, {name: b, run: b, image: i, with: {X: steps.no-such.outputs.x}}]`, "steps[1].with.X", `no step "no-such"`},
		{`steps: [{name: a, run: a, image: i, when: '"yes"'}]`, "steps[0].when", "true or false"},
		{`steps: [{name: a, run: a, image: i, forEach: {items: [1, 2, 1]}}]`, "steps[0].forEach.items", "same key"},
		{`steps: [{name: a, run: a, image: i, forEach: {items: 3}}]`, "steps[0].forEach.items", "must be a list"},
		{`steps: [{name: a, run: a, image: i, confirm: x}]`, "steps[0].confirm", "effect: true"},
		{`steps: [{name: a, ask: {question: q}, timeout: 1h}]`, "steps[0].timeout", "ask.timeout"},
		{`steps: [{name: a, run: a, image: i, env: [{name: REPRISE_RUNNER, value: x}]}]`, "steps[0].env[0].name", "belong to Reprise"},
		{`steps: [{name: a, run: a, image: i, volumeMounts: [{name: v, mountPath: /v}]}]`, "steps[0].volumeMounts", `no volume "v"`},
		{`steps: [{name: a, run: a, image: i, volumeMounts: [{name: v, mountPath: ../..}], pod: {volumes: [{name: v}]}}]`, "steps[0].volumeMounts", "belongs to Reprise"},
		{`steps: [{name: a, run: a, image: i, pod: {labels: {reprise.dev/run: other}}}]`, "steps[0].pod.labels.reprise.dev/run", "belong to Reprise"},
		{`{defaults: {pauseOn: [{match: "("}]}, steps: [` + a + `]}`, "defaults.pauseOn[0].match", "missing closing"},
		{`{budget: {usd: "$25"}, steps: [` + a + `]}`, "budget.usd", "plain number"},
		{`{budget: {time: 4}, steps: [` + a + `]}`, "budget.time", "not a duration"},
		{`{workspace: {sizeLimit: 500m}, steps: [` + a + `]}`, "workspace.sizeLimit", "500Mi"},
		{`steps: [{name: a, run: a, image: i, check: {}, allowFailure: true}]`, "steps[0].allowFailure", "cannot be allowed to fail"},
		{`steps: [{name: a, run: a, image: i, check: {fix: [a]}}]`, "steps[0].check.fix[0]", "does not come before"},
		{`steps: [{name: a, run: a, image: i, check: {paths: ["[a"]}}]`, "steps[0].check.paths", "[a"},
		{`steps: [` + a + `, {name: b, ask: {question: q, choices: [go], fix: {redo: a}}}]`, "steps[1].ask.fix.redo", "not one of the choices"},
		{`{stop: [b], steps: [` + a + `]}`, "stop[0]", `no step "b"`},
		{`steps: [{name: a, run: a, image: i, resources: {limits: {memory: "1e1.5"}}}]`, "", "quantities must"},
	} {
		_, problems := CompileSpec(parse(t, test.spec), Environment{})
		if len(problems) != 1 || problems[0].Field != strings.TrimSuffix("spec."+test.field, ".") || !strings.Contains(problems[0].Detail, test.detail) {
			t.Errorf("%s\n gives %q\n want %s: …%s…", test.spec, problems, test.field, test.detail)
		}
	}
}

func TestNeedsAreReducedAndOrdered(t *testing.T) {
	graph := compile(t, `
defaults: {image: i}
steps:
- {name: a, run: x}
- {name: late, run: x, needs: [c]}
- {name: b, run: x, needs: []}
- {name: c, run: x, needs: [b, a, a]}
- {name: all, run: x}
- {name: last, run: x, needs: [a, all]}`)
	var got []string
	for _, step := range graph.Steps {
		got = append(got, step.Name+":"+step.definition()[FieldNeeds])
	}
	if diff := cmp.Diff([]string{"a:", "b:", "c:a b ", "late:c ", "all:late ", "last:all "}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAStepsOwnSettingsWin(t *testing.T) {
	step := compile(t, `
defaults:
  image: base
  timeout: 2d
  env: [{name: A, value: default}, {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: C, value: kept}]
  resources: {requests: {cpu: "1", memory: 1Gi}}
  securityContext: {runAsNonRoot: true}
  retry: {attempts: 3, backoff: 1m}
  pod: {labels: {a: b}, volumes: [{name: v, emptyDir: {}}]}
steps:
- name: a
  run: "\ufeffone\r\ntwo\r\n"
  env: [{name: B, value: own}, {name: A, value: ""}]
  resources: {requests: {memory: 2Gi}}
  securityContext: {runAsUser: 7}
  retry: {attempts: 5}
  pod: {labels: {c: d}, volumes: [{name: v, configMap: {name: m}}]}`).Steps[0]
	container, pod := step.Shape.Container, step.Shape.Pod
	got := fmt.Sprintln(step.Script, step.Timeout, step.Env, len(container.Env), container.Resources.Requests.Cpu(), container.Resources.Requests.Memory(),
		*container.SecurityContext.RunAsNonRoot, *container.SecurityContext.RunAsUser, step.Retry.Attempts, step.Retry.Backoff, pod.Labels,
		len(pod.Volumes), pod.Volumes[0].EmptyDir == nil)
	want := fmt.Sprintln("one\ntwo\n", 48*time.Hour, "[A= B=own C=kept]", 0, 1, "2Gi", true, 7, 5, time.Minute, "map[a:b c:d]", 1, true)
	if got != want {
		t.Errorf("got  %qwant %q", got, want)
	}
}

func BenchmarkCompile(b *testing.B) {
	var text strings.Builder
	text.WriteString("defaults: {image: i}\nsteps:\n- {name: s0, run: x}\n")
	for i := 1; i < 2000; i++ {
		fmt.Fprintf(&text, "- {name: s%d, run: x, with: {X: steps.s%d.outputs.x}}\n", i, i-1)
	}
	spec := parse(b, text.String())
	for b.Loop() {
		if _, problems := CompileSpec(spec, Environment{}); problems != nil {
			b.Fatal(problems)
		}
	}
}
