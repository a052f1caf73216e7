package manifest

import (
	"strings"
	"testing"
)

func TestPools(t *testing.T) {
	const (
		pool   = "apiVersion: reprise.dev/v1alpha1\nkind: RunnerPool\nmetadata: {name: tools}\nspec:\n  "
		run    = "\n---\napiVersion: reprise.dev/v1alpha1\nkind: WorkflowRun\nmetadata: {name: run}\nspec:\n  "
		secret = "env: [{name: T, valueFrom: {secretKeyRef: {name: login, key: token}}}]"
	)
	for name, c := range map[string]struct{ text, problem, warning string }{
		"a plain one":       {text: "defaults: {image: a}"},
		"no image":          {text: "defaults: {}", problem: "file:5: spec.defaults.image: no image"},
		"a negative size":   {text: "{size: -1, defaults: {image: a}}", problem: "spec.size: should be greater than or equal to 0"},
		"a misspelt field":  {text: "{replicas: 2, defaults: {image: a}}", problem: "spec.replicas: unknown field"},
		"a short life":      {text: "{maxAge: 5s, defaults: {image: a}}", problem: "spec.maxAge: pods would be replaced all the time"},
		"the run's label":   {text: `defaults: {image: a, env: [{name: R, valueFrom: {fieldRef: {fieldPath: "metadata.labels['reprise.dev/run']"}}}]}`, problem: "read $REPRISE_RUN"},
		"a shared Secret":   {text: "defaults: {image: a, envFrom: [{secretRef: {name: login}}], pod: {sidecars: [{name: s, image: b, " + secret + "}]}}"},
		"a sidecar's own":   {text: "defaults: {image: a, pod: {sidecars: [{name: s, image: b, " + secret + "}]}}", problem: "reads more of the Secret login"},
		"the workspace":     {text: "defaults: {image: a, pod: {sidecars: [{name: s, image: b, volumeMounts: [{name: workspace, mountPath: /w}]}]}}", problem: "mounts the workspace"},
		"a step it serves":  {text: "defaults: {image: a}" + run + "steps: [{name: g, steps: [{name: s, image: a, timeout: 1m, env: [{name: X, value: z}], run: ls}]}]"},
		"no step it serves": {text: "defaults: {image: a}" + run + "steps: [{name: s, image: a, resources: {limits: {cpu: 1}}, run: ls}]", warning: "none would take a pod"},
	} {
		t.Run(name, func(t *testing.T) {
			file, _ := Read("file", strings.NewReader(pool+c.text), Overrides{})
			for want, got := range map[*string]string{&c.problem: file.Problems.Error(), &c.warning: file.Pools[0].Warnings.Error()} {
				if !strings.Contains(got, *want) || (*want == "") != (got == "") {
					t.Errorf("got %q, want %q", got, *want)
				}
			}
		})
	}
}
