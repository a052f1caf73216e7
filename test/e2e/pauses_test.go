//go:build e2e

package e2e

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("An eviction", func() {
	const saves = `
steps:
- name: train
  run: |
    if [ -e epoch ]; then cp epoch $REPRISE_OUTPUTS; exit; fi
    trap 'echo 6 > epoch; reprise save; exit 1' TERM
    echo 5 > epoch; reprise save; reprise note begun
    sleep 600 & wait`

	evict := func(ctx context.Context) {
		key := space.Run("run").Running("train")
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
		Expect(cluster.Client.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})).To(Succeed())
	}

	It("pauses the step at no cost, and keeps what it saved on its way out", func(ctx context.Context) {
		run := start(saves)
		evict(ctx)
		pause := run.Pauses(v1alpha1.ReasonInterrupted)
		Expect(pause.Message).To(SatisfyAll(ContainSubstring("EvictionByEvictionAPI"), ContainSubstring("No attempt was used")))
		run.Resume(pause)
		run.Succeeds()
		Expect(run.Output("train", "epoch")).To(Equal("6"))
	})

	It("restarts a step with retry, once the old pod has ended", func(ctx context.Context) {
		run := start(saves + "\n  retry: {attempts: 1}")
		evict(ctx)
		Expect(run.Succeeds().Steps[0].Interruptions).To(BeEquivalentTo(1))
		Expect(run.Output("train", "epoch")).To(Equal("6"))
	})
})

var _ = Describe("A step that runs out of memory", func() {
	It("says so, and more memory and a resume mend it", func() {
		run := start(`
steps:
- {name: first, run: "true"}
- {name: hungry, resources: {limits: {memory: 64Mi}}, run: dd if=/dev/zero of=/dev/null bs=200M count=1}`)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(pause.Message).To(ContainSubstring("out of memory at its limit of 64Mi"))
		run.Set("steps/1/resources/limits/memory", "512Mi")
		run.Resume(pause) // it asks for 128Mi, and the spec's higher limit wins
		run.Succeeds()
		Expect(run.Starts()).To(Equal([]string{"first", "hungry", "hungry"}))
	})
})

var _ = Describe("A pod that cannot start", func() {
	It("shows its bad image at once, and pauses at its deadline", func() {
		// The node has no route out, and this name would lead nowhere else either.
		run := start(`steps: [{name: a, image: "localhost:1/no-such:1", run: "true"}]`)
		Expect(run.Waits(v1alpha1.ReasonWaitingForPod)).To(ContainSubstring("localhost:1/no-such:1"))
		run.Set("steps/0/pod", map[string]string{"startDeadline": "1s"})
		pause := run.Pauses(v1alpha1.ReasonEnvironmentFault)
		Expect(pause.Message).To(ContainSubstring("localhost:1/no-such:1"))
		run.Set("steps/0/image", "busybox:1.35")
		run.Resume(pause)
		Expect(run.Succeeds().Steps[0].Attempts).To(BeEquivalentTo(1))
	})

	It("gets a second pod when its container fails to start, and pauses if that fails too", func() {
		run := start(`steps: [{name: a, run: "true", volumeMounts: [{name: v, mountPath: /bin/sh/x}], pod: {volumes: [{name: v, emptyDir: {}}]}}]`)
		pause := run.Pauses(v1alpha1.ReasonEnvironmentFault)
		Expect(pause.Message).To(SatisfyAll(ContainSubstring("StartError"), ContainSubstring("not a directory")))
		Eventually(space.Sh).WithArguments("kubectl get events --field-selector reason=Scheduled -o name | wc -l").Should(Equal("2\n"))
		run.Set("steps/0/volumeMounts/0/mountPath", "/v")
		run.Resume(pause)
		Expect(run.Succeeds().Steps[0].Attempts).To(BeEquivalentTo(1))
	})

	DescribeTable("names its missing Secret, and goes on when that exists", func(settings string) {
		run := start(`steps: [{name: a, run: "true", ` + settings + `}]`)
		Expect(run.Waits(v1alpha1.ReasonWaitingForPod)).To(ContainSubstring(`secret "absent" not found`))
		space.Sh("kubectl create secret generic absent --from-literal=key=value")
		run.Succeeds()
	},
		Entry("for a variable", `env: [{name: KEY, valueFrom: {secretKeyRef: {name: absent, key: key}}}]`),
		Entry("for a volume", `volumeMounts: [{name: v, mountPath: /v}], pod: {volumes: [{name: v, secret: {secretName: absent}}]}`),
	)

	It("names a full quota, and goes on when that has room", func() {
		space.Sh("kubectl create quota tight --hard=requests.cpu=10m; kubectl wait quota/tight --for=jsonpath='{.status.hard}'")
		run := start(`steps: [{name: a, run: "true", resources: {requests: {cpu: 100m}}, pod: {startDeadline: 0s}}]`)
		Expect(run.Waits(v1alpha1.ReasonWaitingForQuota)).To(ContainSubstring("exceeded quota: tight"))
		space.Sh(`kubectl patch quota tight -p '{"spec":{"hard":{"requests.cpu":"100m"}}}'`)
		run.Succeeds()
	})

	It("is queued while it is gated, as by Kueue", func(ctx context.Context) {
		mutatePods(ctx, "/spec/schedulingGates", `[{"name": "kueue.x-k8s.io/admission"}]`)
		run := start(`steps: [{name: a, run: "true", pod: {startDeadline: 0s, labels: {kueue.x-k8s.io/queue-name: batch}}}]`)
		Expect(run.Waits(v1alpha1.ReasonQueued)).To(ContainSubstring("kueue.x-k8s.io/admission"))
		space.Sh(`kubectl patch $(kubectl get pods -l kueue.x-k8s.io/queue-name=batch -o name) --type json -p '[{"op":"remove","path":"/spec/schedulingGates"}]'`)
		run.Succeeds()
	})

	It("pauses when its runner cannot reach the gateway", Serial, func() {
		const service = "command kubectl -n " + ownNamespace + " patch service reprise-gateway --type json -p "
		space.Sh(service + `'[{"op":"add","path":"/spec/selector/cut","value":"off"}]'`)
		mend := func() { _, _ = space.Try(service+`'[{"op":"remove","path":"/spec/selector/cut"}]'`, "") }
		DeferCleanup(mend)
		Eventually(space.Sh).WithArguments("hack/cluster exec iptables-save").Should(MatchRegexp(`reprise-gateway\S* has no endpoints`))
		run := start(`steps: [{name: a, run: "true", pod: {startDeadline: 1s}}]`)
		pause := run.Pauses(v1alpha1.ReasonEnvironmentFault)
		Expect(pause.Message).To(ContainSubstring("has not reached the gateway"))
		mend()
		run.Set("steps/0/pod", map[string]string{})
		run.Resume(pause)
		run.Succeeds()
	})
})

var _ = Describe("A missing program", func() {
	It("that a late step requires pauses the run before any step", func() {
		run := start(`steps: [{name: costly, run: "true"}, {name: late, run: git push, requires: [tar, git]}]`)
		Expect(run.Pauses(v1alpha1.ReasonMissingProgram).Message).To(SatisfyAll(ContainSubstring("git"), Not(ContainSubstring("tar"))))
		Expect(run.Starts()).To(Equal([]string{"probe of late"}))
	})
})
