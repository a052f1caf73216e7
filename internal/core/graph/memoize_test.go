package graph

import (
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/cache"
)

func TestWhatCannotBeMemoizedIsRefused(t *testing.T) {
	const mount = "volumeMounts: [{name: v, mountPath: /v}], "
	step := func(fields string) string { return "steps: [{name: a, memoize: {}, " + fields + "}]" }
	for spec, want := range map[string]string{
		step("run: a, effect: true"):         "an effect must happen in every run",
		step("ask: {question: q}"):           "a question is put in every run",
		step("steps: [{name: b, run: b}]"):   "a group runs nothing itself",
		step("run: a, keepHome: [.x]"):       "keepHome",
		step(`run: 'echo "${REPRISE_RUN}"'`): "is not given $REPRISE_RUN",
		step("run: a, " + mount + "pod: {volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]}"):     `what volume "v" holds; set memoize.version`,
		step("run: a, " + mount + "pod: {volumes: [{name: v, projected: {sources: [{downwardAPI: {}}]}}]}"): `what volume "v" holds`,
		step("run: a, env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]"):              "the variable NODE",
		step("run: a, pod: {sidecars: [{name: db, image: 'db:1'}]}"):                                        `the image of container "db"`,
		"services: [{name: db, image: db}]\n" + step("run: a, with: {DB: services.db.host}"):                "the state of service db",
		"steps: [{name: a, run: a}]\nhooks: [{name: h, events: [Succeeded], " + step("run: a") + "}]":       "the steps of a hook",
		"steps: [{name: a, run: a, memoize: {maxAge: 0s}}]":                                                 "no result is that young",
		"steps: [{name: a, run: a, files: ['!a']}]":                                                         "no path can match",
	} {
		if _, problems := CompileSpec(parse(t, "defaults: {image: i}\n"+spec), Environment{}); !strings.Contains(problems.String(), want) {
			t.Errorf("%s: the problems are %q, and lack %q", spec, problems, want)
		}
	}
}

func TestSetCannotBringWhatNoKeyCovers(t *testing.T) {
	step := compile(t, "inputs: {v: x}\nsteps: [{name: a, image: i, run: a, set: {memoize.version: inputs.v}, env: [{name: IP, valueFrom: {fieldRef: {}}}]}]").Step("a")
	if versioned, err := step.WithSet([]any{"2"}); err != nil || versioned.Memoize.Version != "2" {
		t.Errorf("with a version: %v", err)
	}
	if _, err := step.WithSet([]any{""}); err == nil || !strings.Contains(err.Error(), "set memoize.version") {
		t.Errorf("without a version: %v", err)
	}
}

func TestAMemoKeyCoversWhatAStepCanTell(t *testing.T) {
	parts := func(patch string) map[string]string {
		return patched(t, "{memoize: {version: a}, "+patch+"}").MemoParts("b", map[string][]byte{"X": []byte("x")})
	}
	base := cache.Entry{Parts: parts("")}
	for patch, want := range map[string]string{
		"image: 'other:2', when: 'true', files: [x], timeout: 1h, retry: {attempts: 2}, resources: {limits: {cpu: 1}}, pod: {labels: {a: b}}": "",

		"image: 'agent@sha256:1'":                   "image",
		"securityContext: {runAsUser: 7}":           "securityContext",
		"pod: {securityContext: {fsGroup: 7}}":      "pod.securityContext",
		"pod: {nodeSelector: {arch: arm64}}":        "pod.nodeSelector",
		"pod: {hostAliases: [{ip: '::1'}]}":         "pod.hostAliases",
		"pod: {automountServiceAccountToken: true}": "Secrets",
		"pod: {serviceAccountName: ci}":             "Secrets pod.serviceAccountName",
		"pauseOn: [{match: quota, always: true}]":   "pauseOn.0",
		"envFrom: [{secretRef: {name: other}}]":     "Secrets envFrom",
		"pod: {sidecars: [{name: db, image: 'db:1', args: [--fast], securityContext: {runAsUser: 7}}]}": "container db",
	} {
		if got := strings.Join(base.Differences(parts(patch)), " "); got != want {
			t.Errorf("%s changes the parts %q, and should change %q", patch, got, want)
		}
	}
}
