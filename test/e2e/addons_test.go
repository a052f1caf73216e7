//go:build e2e

package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// These specs need the real controllers that hack/addons installs. Run them with make addons.

var _ = Describe("With Kueue", Label("addons"), func() {
	// Each step's pod takes half of the queue's quota.
	const queued = `defaults: {image: "busybox:1.35", resources: {requests: {cpu: 50m}}, pod: {labels: {kueue.x-k8s.io/queue-name: team}}}` + "\n"
	setQuota := func(cpu string) {
		GinkgoHelper()
		Eventually(func() error {
			_, err := space.Try("kubectl apply -f -", fmt.Sprintf(`
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: any}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: %[1]s}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: any, resources: [{name: cpu, nominalQuota: %[2]s}]}]}]
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: team}, spec: {clusterQueue: %[1]s}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: WorkloadPriorityClass, metadata: {name: urgent}, value: 100}`, space.Namespace, cpu))
			return err
		}).Should(Succeed(), "its webhook takes a moment to start")
	}

	It("a run waits as Queued, and then stays within its queue's quota", func() {
		setQuota("0")
		run := space.Start(queued + `steps:
- {name: each, forEach: {items: lists.range(6)}, run: 'hostname > pod-$REPRISE_ITEM; sleep 1'}
- {name: other, resources: {requests: {cpu: 100m}}, run: ls | wc -l, outputs: [{name: count, from: stdout}]}`)
		run.Waits(v1alpha1.ReasonQueued)
		setQuota("100m")
		run.Succeeds()
		Expect(run.Output("other", "count")).To(Equal("6"))
		Expect(run.PodsUsed()).To(BeNumerically("<=", 3))
		Eventually(space.Pods).Should(BeEmpty(), "Kueue has taken its finalizers off")
	})

	It("a step that is preempted continues from its files when its turn comes again", func() {
		setQuota("50m")
		run := space.Start(queued + `steps:
- name: long
  retry: {keepFiles: true}
  run: echo $REPRISE_ATTEMPT >> turns; reprise note began; [ $REPRISE_ATTEMPT = 2 ] || sleep 600; cat turns
  outputs: [{name: turns, from: stdout}]`)
		run.Running("long")
		space.Apply(rig.Manifest("urgent", strings.Replace(queued, "team", "team, kueue.x-k8s.io/priority-class: urgent", 1)+"steps: [{name: a, run: 'true'}]"))
		space.Run("urgent").Succeeds()
		run.Succeeds()
		Expect(run.Output("long", "turns")).To(Equal("1\n2"))
		Expect(run.State().Step("long").Attempts[0].End.Message).To(ContainSubstring("was taken away"))
	})
})

// flux is a Kustomization, made from a recipe in config/gitops, that applies the folder runs of a repository.
type flux struct{ *forge }

func startFlux(recipe, spec string) flux {
	GinkgoHelper()
	f := flux{startForge()}
	f.push(spec)
	space.Sh(fmt.Sprintf(`kubectl create secret generic git --from-literal username=flux --from-literal password=%s
		kubectl apply -f - <<<'{"apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository", "metadata": {"name": "flux-system"},
			"spec": {"url": "%s", "ref": {"branch": "main"}, "secretRef": {"name": "git"}, "interval": "2s"}}'
		sed -E '/namespace: flux-system/d; s/^  name: .*/  name: runs/; s|path: .*|path: ./runs\n  targetNamespace: %s|; s/(retryI|i)nterval: .*/\1nterval: 3s/' config/gitops/%s | kubectl apply -f -`,
		forgeToken, f.URL, space.Namespace, recipe))
	return f
}

// push commits the run called "run" with a spec.
func (f flux) push(spec string) {
	GinkgoHelper()
	f.Sh("mkdir -p runs; cat > runs/run.yaml <<'YAML'\n" + rig.Manifest("run", `defaults: {image: "busybox:1.35"}`+"\n"+spec) + "YAML\ngit add runs; git commit -qm change; git push -q origin HEAD:main")
}

// ready returns the status and the reason of the Kustomization's Ready condition.
func (flux) ready() string {
	return space.Sh(`kubectl get kustomization runs -o jsonpath='{range .status.conditions[?(@.type=="Ready")]}{.status} {.reason}{end}'`)
}

var _ = Describe("With Flux", Label("addons"), func() {
	const asks = "steps: [{name: build, run: echo built}, {name: approve, ask: {question: Ship, choices: [ship]}}]\n"

	It("a Kustomization that waits is ready once a resume in git has let its run succeed", func() {
		f, run := startFlux("flux-wait.yaml", asks), space.Run("run")
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		Expect(f.ready()).To(Equal("Unknown Progressing"))
		f.push(asks + "resume: [{pause: " + pause.ID + ", choice: ship}]")
		run.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
		Eventually(f.ready).Should(Equal("True ReconciliationSucceeded"))
		Expect(run.Starts()).To(Equal([]string{"build"}))
	})

	It("a Kustomization that waits fails when its run does", func() {
		f := startFlux("flux-wait.yaml", "steps: [{name: build, run: exit 1}]")
		Eventually(f.ready).Should(Equal("False HealthCheckFailed"))
	})

	It("an accepted run is healthy, keeps what the plugin has done, and holds an edit of finished work", func() {
		f, run := startFlux("flux-accepted.yaml", asks), space.Run("run")
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		Eventually(f.ready).Should(Equal("True ReconciliationSucceeded"))

		space.Sh("kubectl reprise suspend run")
		run.Patch("{resume: [{pause: " + pause.ID + ", choice: ship}]}")
		Eventually(run.Get).Should(HaveField("Spec.Resume", BeEmpty()), "Flux takes back what kubectl has patched")
		Expect(run.Get().Spec.Suspend).To(BeTrue())

		f.push(strings.Replace(asks, "built", "rebuilt", 1))
		Eventually(f.ready).Should(Equal("False HealthCheckFailed"))
		f.push(asks)
		Eventually(f.ready).Should(Equal("True ReconciliationSucceeded"))
		Expect(run.Starts()).To(Equal([]string{"build"}))

		f.Sh("git rm -q runs/run.yaml; mkdir -p runs; touch runs/.keep; git add runs; git commit -qm remove; git push -q origin HEAD:main")
		Eventually(space.Sh).WithArguments("kubectl get wfr -o name").Should(BeEmpty())
		f.push(asks)
		run.Pauses(v1alpha1.ReasonCheckpointExists)
	})
})
