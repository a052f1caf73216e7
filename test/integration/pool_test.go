package integration

import (
	"context"
	"fmt"
	"strings"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A RunnerPool", func() {
	health := func(ctx context.Context) (string, kstatus.Status) {
		GinkgoHelper()
		object, settings := &unstructured.Unstructured{}, corev1.ConfigMap{}
		object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.PoolKind))
		Expect(space.Client.Get(ctx, client.ObjectKey{Namespace: space.Namespace, Name: "pool"}, object)).To(Succeed())
		Expect(yaml.Unmarshal([]byte(read("config", "gitops", "argocd-cm.yaml")), &settings)).To(Succeed())
		argo := &argoCD{healthScript: settings.Data["resource.customizations.health.reprise.dev_RunnerPool"]}
		return argo.health(object).Status, fluxHealth("flux-wait.yaml", object)
	}
	isHealth := func(ctx context.Context, argo string, flux kstatus.Status) {
		GinkgoHelper()
		inArgo, inFlux := health(ctx)
		Expect([]any{inArgo, inFlux}).To(Equal([]any{argo, flux}))
	}

	It("works as the docs say", func() {
		manifests := blocks("docs/reference/pools.md", "yaml")
		space.Apply(manifests[0])
		waiting := space.Pool("tools").Full()
		space.Apply(manifests[1])
		run := space.Run("quick")
		run.Succeeds()
		Expect(waiting).To(ContainElement(run.PodOf("greet")))
		space.Sh(blocks("docs/reference/pools.md", "sh")[0])
		Eventually(space.Pods).Should(BeEmpty())
		Expect(space.Sh("kubectl get runnerpools")).To(MatchRegexp(`NAME +SIZE +WAITING +REASON +IMAGE +AGE\ntools +0 +0 +ScaledToZero +busybox:1.35 `))
	})

	It("makes a pod wholly that of the run that takes it, also under a new manager", func(ctx context.Context) {
		pool := space.StartPool("size: 2\ndefaults: {image: any}")
		before := pool.Full()
		restartManager()
		pool.Sh("kubectl scale runnerpool pool --replicas 3")
		waiting := pool.Full()
		Expect(waiting).To(ContainElements(before), "a new manager keeps the pods that wait")

		run := start(`steps: [{name: a, timeout: 1h, run: 'echo $REPRISE_RUN; reprise note up; ` + untilLet + `'}]`)
		pod := &corev1.Pod{}
		Expect(space.Client.Get(ctx, run.Running("a"), pod)).To(Succeed())
		Expect(waiting).To(ContainElement(pod.Name))
		Expect(pod.OwnerReferences).To(ConsistOf(HaveField("UID", run.Get().UID)))
		Expect(pod.Labels).To(SatisfyAll(HaveKeyWithValue(v1alpha1.RunLabel, "run"), Not(HaveKey(v1alpha1.PoolLabel))))

		pool.Sh("kubectl delete runnerpool pool")
		Eventually(space.Pods).Should(ConsistOf(HaveField("Name", pod.Name)))
		let()
		run.Succeeds()
		Expect(run.Text(run.State().Step("a").Attempts[0].End.Log)).To(Equal("run\n"))
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("gives no pod to two runs, none to other settings, and a check one of its own", func() {
		waiting := space.StartPool("size: 3\ndefaults: {image: any}").Full()
		run := start(`
steps:
- {name: other, image: other, run: "true"}
- {name: a, run: "true"}
- {name: check, check: {}, run: "true"}`)
		run.Succeeds()
		Expect(waiting).To(SatisfyAll(ContainElements(run.PodOf("a"), run.PodOf("check")), Not(ContainElement(run.PodOf("other")))))

		var manifests []string
		for n := range 5 {
			manifests = append(manifests, rig.Manifest(fmt.Sprint("run-", n), withDefaults(`steps: [{name: a, run: "true"}]`)))
		}
		space.Apply(strings.Join(manifests, "---\n"))
		used := map[string]bool{run.PodOf("a"): true, run.PodOf("check"): true}
		for n := range manifests {
			next := space.Run(fmt.Sprint("run-", n))
			next.Succeeds()
			used[next.PodOf("a")] = true
		}
		Expect(used).To(HaveLen(7))
	})

	DescribeTable("hands out no pod that has read an older", func(kind, reads string) {
		write := func(value string) {
			space.Sh("kubectl create " + kind + " source --from-literal=VALUE=" + value + " --dry-run=client -o yaml | kubectl apply -f -")
		}
		runs := func(name string) *rig.Run {
			space.Apply(rig.Manifest(name, "defaults: {image: any, "+reads+"}\n"+`steps: [{name: a, run: 'echo $VALUE; echo ${#VALUE} > $REPRISE_OUTPUTS/length'}]`))
			space.Run(name).Succeeds()
			return space.Run(name)
		}
		write("first-value")
		pool := space.StartPool("size: 3\ndefaults: {image: any, " + reads + "}")
		waiting := pool.Full()
		before := runs("before")
		Expect(waiting).To(ContainElement(before.PodOf("a")))
		masked := before.Text(before.State().Step("a").Attempts[0].End.Log) == "***\n"
		Expect(masked).To(Equal(kind != "configmap"))

		write("the-second-value")
		after := runs("after")
		Expect(after.Output("a", "length")).To(Equal("16"))
		Expect(after.Starts()).To(HaveLen(1))
		pool.Full(waiting...)
	},
		Entry("Secret's key", "secret generic", "env: [{name: VALUE, valueFrom: {secretKeyRef: {name: source, key: VALUE}}}]"),
		Entry("Secret", "secret generic", "envFrom: [{secretRef: {name: source}}]"),
		Entry("ConfigMap", "configmap", "envFrom: [{configMapRef: {name: source}}]"),
	)

	It("tells GitOps tools how it is doing, and replaces its pods after an edit", func(ctx context.Context) {
		release := plane.Hold(space.Namespace)
		DeferCleanup(release)
		pool := space.StartPool("defaults: {image: any}")
		pool.Shows(v1alpha1.PoolFilling)
		isHealth(ctx, "Progressing", kstatus.InProgressStatus)
		release()
		first := pool.Full()
		isHealth(ctx, "Healthy", kstatus.CurrentStatus)

		start(`steps: [{name: a, run: "true"}]`).Succeeds()
		DeferCleanup(plane.Hold(space.Namespace))
		pool.Shows(v1alpha1.PoolRefilling)
		isHealth(ctx, "Healthy", kstatus.CurrentStatus)
		Eventually(pool.Members).Should(SatisfyAll(HaveLen(1), Not(Equal(first))))
		second := pool.Members()

		space.StartPool("defaults: {image: other, pod: {startDeadline: 0s}}")
		Expect(pool.Shows(v1alpha1.PoolCannotStart)).To(ContainSubstring("kubectl describe pod pool-"))
		Expect(pool.Members()).NotTo(ContainElement(second[0]))
		isHealth(ctx, "Degraded", kstatus.FailedStatus)

		space.StartPool("defaults: {image: any, volumeMounts: [{name: data, mountPath: /data}]}")
		Expect(pool.Shows(v1alpha1.PoolInvalidSpec)).To(Equal(`spec.defaults.volumeMounts: pod.volumes has no volume "data"`))
		isHealth(ctx, "Degraded", kstatus.FailedStatus)
		Expect(pool.Members()).To(BeEmpty())
	})
})
