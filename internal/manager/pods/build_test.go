package pods

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestCSIVolumesOfCredentialsAreMasked(t *testing.T) {
	g, shape := NewWithT(t), &graph.Shape{}
	g.Expect(yaml.UnmarshalStrict([]byte(`
Container: {volumeMounts: [{name: vault, mountPath: /vault}, {name: bucket, mountPath: /bucket}]}
Pod: {volumes: [{name: vault, csi: {driver: secrets-store.csi.k8s.io}}, {name: bucket, csi: {driver: gcsfuse.csi.storage.gke.io}}]}`), shape)).To(Succeed())
	env := Template{}.Build(&v1alpha1.WorkflowRun{}, facts.PodKind{}, shape).Spec.Containers[0].Env
	var config protocol.Config
	g.Expect(json.Unmarshal([]byte(env[len(env)-1].Value), &config)).To(Succeed())
	g.Expect(config.SecretPaths).To(ConsistOf("/vault"))
}

func TestAPodThatMountsTheRunnerHasNoContainerToCopyIt(t *testing.T) {
	g, template := NewWithT(t), Template{RunnerImage: "reprise:1", RunnerPullPolicy: corev1.PullNever, MountRunner: true}
	spec := template.Build(&v1alpha1.WorkflowRun{}, facts.PodKind{}, &graph.Shape{}).Spec
	g.Expect(spec.InitContainers).To(BeEmpty())
	g.Expect(spec.Volumes[0].Image).To(Equal(&corev1.ImageVolumeSource{Reference: "reprise:1", PullPolicy: corev1.PullNever}))
	g.Expect(spec.Containers[0].VolumeMounts[0]).To(Equal(corev1.VolumeMount{Name: spec.Volumes[0].Name, MountPath: "/reprise/bin", SubPath: "runner", ReadOnly: true}))

	spec = template.Build(&v1alpha1.WorkflowRun{}, facts.PodKind{}, &graph.Shape{ReadsEntrypoint: true}).Spec
	g.Expect(spec.InitContainers[0].Name).To(Equal(installContainer))
	g.Expect(spec.Volumes[0].EmptyDir).NotTo(BeNil(), "the entrypoint is written there")
}

func TestAPlainKillIsOutOfMemoryOnlyWithALimitAndNoOtherCause(t *testing.T) {
	const (
		limited = "spec: {containers: [{name: step, resources: {limits: {memory: 64Mi}}}]}\n"
		killed  = "containerStatuses: [{name: step, state: {terminated: {exitCode: 137, reason: Error, message: some output}}}]"
	)
	for manifest, want := range map[string]bool{
		limited + "status: {" + killed + "}":                                                        true,
		"status: {" + killed + "}":                                                                  false,
		limited + "status: {reason: Evicted, " + killed + "}":                                       false,
		limited + "metadata: {deletionTimestamp: '2030-01-01T00:00:00Z'}\nstatus: {" + killed + "}": false,
	} {
		g, pod := NewWithT(t), &corev1.Pod{}
		g.Expect(yaml.UnmarshalStrict([]byte(manifest), pod)).To(Succeed())
		g.Expect(exit(pod)).To(Equal(&facts.Exit{Message: "container step exited with 137 (Error)", OutOfMemory: want, LastWords: "some output"}), manifest)
	}
}
