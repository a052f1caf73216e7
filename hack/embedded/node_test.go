package embedded_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

var _ = Describe("The node", func() {
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }
	ref := func(name string) corev1.LocalObjectReference { return corev1.LocalObjectReference{Name: name} }
	awaitGone := func(ctx context.Context, pod *corev1.Pod) {
		GinkgoHelper()
		Eventually(api.Get).WithArguments(ctx, client.ObjectKeyFromObject(pod), &corev1.Pod{}).Should(Satisfy(apierrors.IsNotFound))
	}

	It("reports how a container ended, and ends what it left behind", func(ctx context.Context) {
		proceed := filepath.Join(GinkgoT().TempDir(), "proceed")
		pod := create(ctx, newPod(spawnStrays+`; until [ -e `+proceed+` ]; do sleep 0.05; done
			printf farewell >"$EMBEDDED_ROOT/dev/termination-log"; exit 3`))
		strays := awaitStrays(pod)
		Expect(os.WriteFile(proceed, nil, 0o600)).To(Succeed())
		Eventually(statusOf(ctx, pod)).Should(And(
			HaveField("Phase", corev1.PodFailed),
			haveContainer("Terminated.ExitCode", int32(3)),
			haveContainer("Terminated.Message", "farewell"),
		))
		Expect(strays).NotTo(ContainElement(Satisfy(alive)))
	})

	It("confines the runner to the pod's folder and gives it a token bound to the pod", func(ctx context.Context) {
		pod := create(ctx, newPod(`echo "$REPRISE_RUNNER"; sleep 600`))
		var config protocol.Config
		Eventually(logsOf(pod)).Should(Satisfy(func(log string) bool { return json.Unmarshal([]byte(log), &config) == nil }))
		Expect(config.SharedHost).To(BeTrue())
		Expect([]string{config.Root, config.Scratch[0], config.TokenFile, config.TerminationLog}).
			To(HaveEach(And(ContainSubstring(string(pod.UID)), BeAnExistingFile())))

		token, err := os.ReadFile(config.TokenFile)
		Expect(err).NotTo(HaveOccurred())
		review := create(ctx, &authenticationv1.TokenReview{
			Spec: authenticationv1.TokenReviewSpec{Token: string(token), Audiences: []string{protocol.Audience}},
		})
		Expect(review.Status.User.Extra).To(HaveKeyWithValue("authentication.kubernetes.io/pod-uid", ConsistOf(string(pod.UID))))
	})

	It("resolves variables as the kubelet does, once their Secret exists", func(ctx context.Context) {
		GinkgoT().Setenv("OF_THE_HOST", "leaked")
		create(ctx, &corev1.ConfigMap{ObjectMeta: named("settings"), Data: map[string]string{"MODE": "fast"}})
		pod := newPod(`echo "$APP_MODE $KEY $POD $TEXT ${OF_THE_HOST:-clean}"`)
		step := &pod.Spec.Containers[0]
		step.EnvFrom = []corev1.EnvFromSource{{Prefix: "APP_", ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: ref("settings")}}}
		step.Env = []corev1.EnvVar{
			{Name: "KEY", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: ref("keys"), Key: "key"}}},
			{Name: "POD", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}},
			{Name: "TEXT", Value: "$(KEY),$$(KEY),$(NONE),$$$$"},
		}
		create(ctx, pod)
		Eventually(statusOf(ctx, pod)).Should(And(
			haveContainer("Waiting.Reason", "CreateContainerConfigError"),
			haveContainer("Waiting.Message", `secret "keys" not found`),
		))

		create(ctx, &corev1.Secret{ObjectMeta: named("keys"), StringData: map[string]string{"key": "k"}})
		Eventually(statusOf(ctx, pod)).Should(HaveField("Phase", corev1.PodSucceeded))
		Expect(logsOf(pod)()).To(Equal("fast k " + pod.Name + " k,$(KEY),$(NONE),$$ clean\n"))
	})

	It("tells of a volume's missing Secret in an event, and mounts it once it exists", func(ctx context.Context) {
		pod := newPod(`cat "$EMBEDDED_ROOT/etc/keys/key"`)
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "keys", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "keys"}}})
		step := &pod.Spec.Containers[0]
		step.VolumeMounts = append(step.VolumeMounts, corev1.VolumeMount{Name: "keys", MountPath: "/etc/keys"})
		create(ctx, pod)
		Eventually(func() ([]corev1.Event, error) {
			var events corev1.EventList
			err := api.List(ctx, &events, client.InNamespace(namespace), client.MatchingFields{"reason": "FailedMount"})
			return events.Items, err
		}).Should(ContainElement(HaveField("Message", HaveSuffix(`secret "keys" not found`))))

		create(ctx, &corev1.Secret{ObjectMeta: named("keys"), StringData: map[string]string{"key": "k"}})
		Eventually(logsOf(pod)).Should(Equal("k"))
	})

	It("runs sidecars until the container ends", func(ctx context.Context) {
		pod := newPod(`until [ -e "$EMBEDDED_ROOT/reprise/work/up" ]; do sleep 0.05; done`)
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{
			Name:          "sidecar",
			Image:         "ignored",
			RestartPolicy: new(corev1.ContainerRestartPolicyAlways),
			Command:       []string{"sh", "-c", `trap 'echo stopped; exit' TERM; touch "$EMBEDDED_ROOT/work/up"; sleep 600 & wait`},
			VolumeMounts:  []corev1.VolumeMount{{Name: "work", MountPath: "/work"}},
		})
		Eventually(statusOf(ctx, create(ctx, pod))).Should(HaveField("Phase", corev1.PodSucceeded))
		Expect(logsOf(pod)()).To(Equal("stopped\n"))
	})

	It("sends an evicted pod SIGTERM, then SIGKILL, and reports its end before removing it", func(ctx context.Context) {
		pod := newPod(`trap 'echo warned' TERM; echo ready; while :; do sleep 600 & wait; done`)
		pod.Spec.TerminationGracePeriodSeconds = new(int64(1))
		pod.Finalizers = []string{"example.com/watch"}
		Eventually(logsOf(create(ctx, pod))).Should(Equal("ready\n"))
		Eventually(statusOf(ctx, pod)).Should(HaveField("Phase", corev1.PodRunning))

		Expect(api.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})).To(Succeed())
		Eventually(statusOf(ctx, pod)).Should(And(
			haveContainer("Terminated.ExitCode", int32(137)),
			HaveField("Conditions", ContainElement(HaveField("Type", corev1.DisruptionTarget))),
		))
		Expect(logsOf(pod)()).To(Equal("ready\nwarned\n"))

		watched := client.MergeFrom(pod.DeepCopy())
		pod.Finalizers = nil
		Expect(api.Patch(ctx, pod, watched)).To(Succeed())
		awaitGone(ctx, pod)
	})

	It("deletes the pods of a run that is gone", func(ctx context.Context) {
		run := &v1alpha1.WorkflowRun{ObjectMeta: named("run")}
		run.Spec.Steps = []v1alpha1.Step{{Name: "a", Run: "true", Settings: v1alpha1.Settings{Image: "ignored"}}}
		pod := newPod("sleep 600")
		pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(create(ctx, run), v1alpha1.GroupVersion.WithKind("WorkflowRun"))}
		Eventually(statusOf(ctx, create(ctx, pod))).Should(HaveField("Phase", corev1.PodRunning))
		Expect(api.Delete(ctx, run)).To(Succeed())
		awaitGone(ctx, pod)
	})

	It("leaves unschedulable a pod that selects another node", func(ctx context.Context) {
		pod := newPod("true")
		pod.Spec.NodeSelector = map[string]string{"gpu": "yes"}
		Eventually(statusOf(ctx, create(ctx, pod))).
			Should(HaveField("Conditions", ContainElement(HaveField("Reason", corev1.PodReasonUnschedulable))))
	})

	It("holds pods until they are released", func(ctx context.Context) {
		release := cluster.Hold(namespace)
		pod := create(ctx, newPod("true"))
		Eventually(statusOf(ctx, pod)).Should(haveContainer("Waiting.Reason", "PodInitializing"))
		Expect(cluster.Kill(client.ObjectKeyFromObject(pod), "")).To(MatchError(ContainSubstring("is not running")))
		release()
		Eventually(statusOf(ctx, pod)).Should(HaveField("Phase", corev1.PodSucceeded))
	})

	It("kills a pod with a given reason", func(ctx context.Context) {
		pod := create(ctx, newPod(spawnStrays+"; wait"))
		strays := awaitStrays(pod)
		Expect(cluster.Kill(client.ObjectKeyFromObject(pod), "OOMKilled")).To(Succeed())
		Expect(strays).NotTo(ContainElement(Satisfy(alive)))
		Eventually(statusOf(ctx, pod)).Should(And(haveContainer("Terminated.ExitCode", int32(137)), haveContainer("Terminated.Reason", "OOMKilled")))
	})
})
