package graph

import (
	"encoding/json"
	"slices"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/yaml"
)

const fullStep = `
name: b
image: agent:1.4
run: make "$X"
when: steps.a.outputs.go == "yes"
with: {X: steps.a.outputs.x}
env: [{name: A, value: "1"}, {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}]
envFrom: [{configMapRef: {name: m}}]
outputs: [{name: "n", type: number}, {name: verdict, choices: [good, bad]}]
volumeMounts: [{name: data, mountPath: /data}, {name: tmp, mountPath: /scratch}]
pod:
  volumes: [{name: data, persistentVolumeClaim: {claimName: c}}, {name: tmp, emptyDir: {}}]
  sidecars: [{name: db, image: db:1, args: [--fast]}]
`

func patched(t *testing.T, patch string) *Step {
	t.Helper()
	base, err := yaml.YAMLToJSON([]byte(fullStep))
	if err != nil {
		t.Fatal(err)
	}
	change, err := yaml.YAMLToJSON([]byte(patch))
	if err != nil {
		t.Fatal(err)
	}
	step, err := jsonpatch.MergePatch(base, change)
	if err != nil {
		t.Fatal(err)
	}
	return compile(t, `{"steps": [{"name": "a", "run": "a", "image": "i"}, `+string(step)+`]}`).Step("b")
}

func keyOf(step *Step) Key { return step.Key(Basis{7}, nil, map[string][]byte{"X": []byte("x")}) }

// Journals hold these keys. If one changes, an upgrade invalidates finished work: change the code back.
func TestGoldenKeys(t *testing.T) {
	graph := compile(t, `
defaults: {image: i, requires: [git]}
steps:
- {name: plain, run: make}
- {name: command, command: [a, "", b]}
- {name: ask, ask: {question: "Go?", choices: [go, stop]}}
- {name: each, run: x, forEach: {items: [1]}, when: false}`)
	each := graph.Step("each")
	for name, test := range map[string]struct{ got, want Key }{
		"plain":   {graph.Step("plain").Key(nil, nil, nil), "064e392c32cf04f0ed85da76ae7d8add"},
		"command": {graph.Step("command").Key(Basis{3}, nil, nil), "e12c2ac0ff2c0d0e961dd78472db9b22"},
		"ask":     {graph.Step("ask").Key(Basis{3, 5}, nil, nil), "e91c477d2b3e55c98265006e9c03677b"},
		"item":    {each.Key(Basis{3}, map[string]any{"id": json.Number("1"), "tag": "<a>"}, nil), "6c42b01aed27727a249d8357ff82a4aa"},
		"skip":    {each.SkipKey(Basis{3}), "ab2ce7dc074c6da3c6e1be1963d24097"},
		"gather":  {each.GatherKey(Basis{3}, Basis{9, 8}), "1bbc227dd78935eab1520e58a7b3096d"},
		"probe":   {each.ProbeKey, "d5bb76a583350c798cea9c5ae924c660"},
		"check":   {keyOf(patched(t, "check: {paths: [src/], coverage: true, fix: [a], rounds: 2}")), "f9f5c7dfe09e6648e1b1a19b6be6c0d6"},
		"full":    {keyOf(patched(t, "{}")), "69485eae3084f395c226c19cf0385dc3"},
	} {
		if test.got != test.want {
			t.Errorf("the key of %s is %s, and was %s", name, test.got, test.want)
		}
	}
}

func TestAKeyLeavesOutHowAStepIsRun(t *testing.T) {
	base := patched(t, "{}")
	for _, patch := range []string{
		`{resources: {limits: {cpu: "8", memory: 64Gi}}, timeout: 2d, retry: {attempts: 9}, imagePullPolicy: Always}`,
		`{allowFailure: true, pauseOn: [{match: x}], requires: [git], securityContext: {runAsUser: 7}, needs: [a]}`,
		`pod: {nodeSelector: {gpu: big}, labels: {a: b}, annotations: {a: b}, priorityClassName: high, reuse: false, serviceAccountName: ci}`,
		`pod: {sidecars: [{name: db, image: "db:1", args: [--fast], resources: {limits: {memory: 1Gi}}}]}`,
		`pod: {volumes: [{name: tmp, emptyDir: {sizeLimit: 1Gi}}, {name: data, persistentVolumeClaim: {claimName: c}}, {name: unused}]}`,
		`{entrypoint: Ignore, workingDir: ./, expandEnv: false}`,
		`pod: {dnsPolicy: Default, dnsConfig: {searches: [x]}, hostAliases: [{ip: "::1"}], resourceClaims: [{name: gpu}]}`,
		`pod: {automountServiceAccountToken: true, workspace: {ephemeral: {}, size: 1Ti}}`,
		`outputs: [{name: "n", type: number, from: file}, {name: verdict, choices: [good, bad]}]`,
		`env: [{name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: A, value: "1"}]`,
		`outputs: [{name: verdict, type: string, choices: [good, bad]}, {name: "n", type: number}]`,
	} {
		if step := patched(t, patch); keyOf(step) != keyOf(base) || step.Changes(base) != nil {
			t.Errorf("%s changes the key: %v", patch, step.Changes(base))
		}
	}
}

func TestAKeyCoversWhatAStepDoes(t *testing.T) {
	base := patched(t, "{}")
	for field, patch := range map[string]string{
		"image":                 `image: "agent:1.5"`,
		"run":                   `run: make all`,
		"when":                  `when: steps.a.outputs.go != "no"`,
		"env.A":                 `env: [{name: A, value: "2"}, {name: B, valueFrom: {secretKeyRef: {name: s, key: k}}}]`,
		"env.B":                 `env: [{name: A, value: "1"}]`,
		"check":                 `check: {}`,
		"entrypoint":            `entrypoint: Wrap`,
		"workingDir":            `workingDir: src`,
		"expandEnv":             `expandEnv: true`,
		"outputs.n":             `outputs: [{name: "n", type: number, from: stdout}, {name: verdict, choices: [good, bad]}]`,
		"files":                 `files: []`,
		"mustChange":            `mustChange: [src/]`,
		"envFrom":               `envFrom: [{configMapRef: {name: other}}]`,
		"outputs.verdict":       `outputs: [{name: "n", type: number}, {name: verdict}]`,
		"volumeMounts./data":    `pod: {volumes: [{name: data, persistentVolumeClaim: {claimName: other}}, {name: tmp, emptyDir: {}}]}`,
		"pod.sidecars.db.image": `pod: {sidecars: [{name: db, image: "db:2", args: [--fast]}]}`,
	} {
		if step := patched(t, patch); keyOf(step) == keyOf(base) || !slices.Equal(step.Changes(base), []string{field}) {
			t.Errorf("%s: the key must change by %s, and the changes are %v", patch, field, step.Changes(base))
		}
	}
	if with := map[string][]byte{"X": []byte("x")}; base.Key(Basis{8}, nil, with) == keyOf(base) || base.Key(Basis{7}, nil, nil) == keyOf(base) {
		t.Error("the key must cover the dependencies' results and the values of with")
	}
}

func TestAKeyCoversArgsAndInitContainers(t *testing.T) {
	seen := map[Key]string{}
	for _, patch := range []string{
		`{}`, `{run: null, args: []}`, `{run: null, args: [""]}`, `{run: null, args: [a]}`, `{run: null, command: [a]}`, `{run: null, command: [a], args: [b]}`,
		`pod: {initContainers: [{name: a, image: i}, {name: b, image: i}]}`,
		`pod: {initContainers: [{name: b, image: i}, {name: a, image: i}]}`,
		`pod: {initContainers: [{name: b, image: i}, {name: a, image: i, args: [x]}]}`,
	} {
		key := keyOf(patched(t, patch))
		if other, taken := seen[key]; taken {
			t.Errorf("%s has the key of %s", patch, other)
		}
		seen[key] = patch
	}
}
