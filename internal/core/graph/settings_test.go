package graph

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

func fromYAML[T any](t *testing.T, text string) *T {
	t.Helper()
	value := new(T)
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(text), value)).To(Succeed())
	return value
}

func TestUnionsAndListsReplaceTheDefaultsWhole(t *testing.T) {
	const (
		local   = "seccompProfile: {type: Localhost, localhostProfile: x}, appArmorProfile: {type: Localhost, localhostProfile: x}"
		runtime = "seccompProfile: {type: RuntimeDefault}, appArmorProfile: {type: RuntimeDefault}"
	)
	defaults := fromYAML[v1alpha1.Settings](t, `
securityContext: {runAsUser: 1, `+local+`}
resources: {claims: [{name: gpu, request: large}]}
pod: {securityContext: {fsGroup: 1, sysctls: [{name: a, value: "1"}], `+local+`}}`)
	own := fromYAML[v1alpha1.Settings](t, `
securityContext: {`+runtime+`}
resources: {claims: [{name: nic}]}
pod: {securityContext: {sysctls: [{name: b, value: ""}], `+runtime+`}}`)
	want := own.DeepCopy()
	want.SecurityContext.RunAsUser, want.Pod.SecurityContext.FSGroup = new(int64(1)), new(int64(1))
	NewWithT(t).Expect(expr.Encode(withDefaults(own, defaults))).To(MatchJSON(expr.Encode(want)))
}

func TestFallbackResourcesCompleteAHelpersOwn(t *testing.T) {
	workflow := fromYAML[v1alpha1.Workflow](t, `
defaults: {resources: {requests: {cpu: 100m}}}
steps:
- {name: a}
- {name: b, resources: {requests: {memory: 64Mi}, limits: {cpu: 500m, memory: 128Mi, nvidia.com/gpu: 1}}}`)
	for own, want := range map[string]string{
		`{}`:                              `{requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 500m, memory: 128Mi}}`,
		`{limits: {memory: 32Mi}}`:        `{requests: {cpu: 100m}, limits: {cpu: 500m, memory: 32Mi}}`,
		`{requests: {memory: 1Gi}}`:       `{requests: {cpu: 100m, memory: 1Gi}, limits: {cpu: 500m, memory: 1Gi}}`,
		`{limits: {cpu: 1, memory: 1Gi}}`: `null`,
	} {
		got := fallbackResources(*fromYAML[corev1.ResourceRequirements](t, own), []corev1.ResourceRequirements{
			resourcesOf(workflow.Defaults, &workflow.Steps[0].Settings), resourcesOf(workflow.Defaults, &workflow.Steps[1].Settings),
		})
		NewWithT(t).Expect(expr.Encode(got)).To(MatchYAML(want), own)
	}
}
