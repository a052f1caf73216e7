package manifest_test

import (
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/plugin/manifest"
)

func TestScalarsThatYAMLChangesAreRefused(t *testing.T) {
	for added, want := range map[string]string{
		"      forEach: {items: [3.9, 3.10]}":                        "f:11: spec.steps[0].forEach.items[1]: 3.10 would arrive as 3.1; quote it",
		"      forEach:\n        items:\n        - se\n        - no": "f:14: spec.steps[0].forEach.items[1]: no would arrive as false; quote it",
		"      forEach: {items: [{mode: 0755}]}":                     "0755 would arrive as 493; quote it",
		"      with: {N: inputs.a}":                                  "f:11: spec.steps[0].with.N: YAML reads the key N as false; quote it",
		"      pod: {labels: {on: x}}":                               "the key on as true; quote it",
		"      retry: {attempts: 010}":                               "YAML reads 010 as the octal number for 8",
		"  inputs: {a: {x: 1, y: 2}}":                                "spec.inputs.a.y: YAML reads the key y as true",
		"  inputs: {a: {3.10: x}}":                                   "the key 3.10 as 3.1",
		"  inputs: {a: 1.0}":                                         "1.0 would arrive as 1;",
		"  inputs: {a: !!float 1.0}":                                 "1.0 would arrive as 1;",
		"  inputs: {seed: 18446744073709551557}":                     "would arrive as 18446744073709552000; quote it",
		"  inputs: {commit: 1234e56}":                                "would arrive as 1.234e+59",
		"  inputs: {zip: 08540}":                                     "would arrive as 8540",
		"  inputs: {a: [0x1F, 1_000, +1, True, NULL]}":               "a[4]: NULL would arrive as null",
		"  budget: {usd: &a 2.50}\n  inputs: {<<: [{a: *a}]}":        "f:11: spec.inputs.a: 2.50 would arrive as 2.5",
		`  inputs: {"false": 1}`:                                     "f:11: spec.inputs.false: this is what YAML makes of a key",
	} {
		_, err := manifest.Read("f", strings.NewReader(plain+added), manifest.Overrides{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %q: got %v, want %q", added, err, want)
		}
	}
}

func TestScalarsThatArriveAsWrittenAreAccepted(t *testing.T) {
	const kept = plain + `      effect: yes
      pod: {volumes: [{name: s, secret: {secretName: s, defaultMode: 0440}}]}
      resources: {limits: {memory: 1.50Gi}}
      forEach: {items: [3.9, "3.10", 'no', !!str 0755, 2027-01-02, 12:30, 1.2.3, -4, 9007199254740993, 1e-5, 2.5e-07, 1e+21]}
  budget: {usd: 2.50}
  inputs: {"y": true, 1: null, b: ~, c: , d: not on, e: "-"}
---
apiVersion: v1
kind: ConfigMap
data: {on: "other kinds are not checked"}
`
	if _, err := manifest.Read("f", strings.NewReader(kept), manifest.Overrides{}); err != nil {
		t.Error(err)
	}
}

func TestNumbersInJSONAreCheckedToo(t *testing.T) {
	const file = `{"apiVersion":"reprise.dev\/v1alpha1","kind":"WorkflowRun","metadata":{"name":"run"},
		"spec":{"steps":[{"name":"a","image":"any","run":"echo \ud83d\ude00 \\/ \\"}],
		"inputs":{"rate":RATE}}}`
	read := func(inFile, onCommandLine string) error {
		_, err := manifest.Read("f", strings.NewReader(strings.Replace(file, "RATE", inFile, 1)), manifest.Overrides{Inputs: map[string]string{"rate": onCommandLine}})
		return err
	}
	for _, rates := range [][2]string{{"1.0", "1"}, {"1", `{"a": [1.0]}`}} {
		if err := read(rates[0], rates[1]); err == nil || !strings.HasPrefix(err.Error(), "f:3: spec.inputs.rate: 1.0 would arrive as 1; quote it") {
			t.Errorf("%q: got %v", rates, err)
		}
	}
	if err := read("0.5", `"1.0"`); err != nil {
		t.Error(err)
	}
}
