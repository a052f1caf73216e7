//go:build e2e

// Package nodes tests runs on three nodes of hack/cluster, while nodes are drained, cut off and lost. Run it with make nodes.
package nodes

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

func TestNodes(t *testing.T) {
	if os.Getenv("CLUSTER_NODES") != "3" {
		t.Skip("run this with make nodes")
	}
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(3 * time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Nodes")
}

var space *rig.Space

var _ = BeforeEach(func() { space = rig.Connect().Create("nodes-" + strings.ToLower(rand.Text())) })

// pipeline has a step that waits for /tmp/go in its first attempt, on one of the nodes that may be lost. Each attempt
// of that step adds a line to a file and saves it.
const pipeline = `
defaults:
  image: busybox:1.35
  pod:
    terminationGracePeriodSeconds: 5
    affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
      {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}}
steps:
- {name: make, run: head -c 9000000 /dev/urandom > data; md5sum data > sum}
- name: long
  retry: {interruptions: 3}
  run: |
    echo attempt $REPRISE_ATTEMPT >> ran; reprise save; reprise note began
    until [ $REPRISE_ATTEMPT != 1 ] || [ -e /tmp/go ]; do sleep 0.1; done
- {name: use, run: md5sum -c sum; cat ran}`

// busy is a run of the pipeline whose long step runs.
type busy struct {
	*rig.Run
	pod, node, container string
}

func startBusy(nodes string) busy {
	GinkgoHelper()
	run := space.Start(fmt.Sprintf(pipeline, nodes))
	pod := run.RunningPod("long")
	return busy{run, pod.Name, pod.Spec.NodeName, strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")}
}

// exec runs a command in the step's container, also when the API server cannot reach its node.
func (b busy) exec(command string) (string, error) {
	return space.Try(fmt.Sprintf("CLUSTER_NODE=%s hack/cluster exec ctr -n k8s.io tasks exec --exec-id %s %s %s", b.node, rand.Text(), b.container, command), "")
}

// succeeds expects the run to end with intact files, after that many attempts of its long step.
func (b busy) succeeds(attempts int) {
	GinkgoHelper()
	b.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
	starts, log := []string{"make"}, "data: OK\n"
	for i := range attempts {
		starts, log = append(starts, "long"), log+fmt.Sprintln("attempt", i+1)
	}
	Expect(b.Starts()).To(Equal(append(starts, "use")))
	Eventually(space.Try).WithArguments("kubectl reprise logs run use", "").Should(Equal(log))
	Eventually(space.Pods).Should(BeEmpty())
}

func nodesOf(run *rig.Run, step string) (nodes []string) {
	for _, attempt := range run.State().Step(step).Attempts {
		nodes = append(nodes, attempt.Runner.Node)
	}
	return nodes
}

var _ = Describe("On three nodes", func() {
	It("a workspace follows its steps, and branches on different nodes merge", func() {
		run := space.Start(`
defaults: {image: "busybox:1.35"}
steps:
- {name: make, pod: {nodeSelector: {kubernetes.io/hostname: node2}}, run: head -c 50000000 /dev/urandom > data; md5sum data > sum}
- {name: left, pod: {nodeSelector: {kubernetes.io/hostname: node3}}, run: md5sum -c sum > left}
- {name: right, needs: [make], pod: {nodeSelector: {kubernetes.io/hostname: node}}, run: md5sum -c sum > right}
- {name: both, pod: {nodeSelector: {kubernetes.io/hostname: node2}}, run: cat left right}`)
		run.Succeeds()
		for step, node := range map[string]string{"make": "node2", "left": "node3", "right": "node", "both": "node2"} {
			Expect(nodesOf(run, step)).To(Equal([]string{node}))
		}
		Expect(space.Sh("kubectl reprise logs run both")).To(Equal("data: OK\ndata: OK\n"))
	})

	It("a drain moves a step to another node, with what it had saved", func() {
		run := startBusy("node2, node3")
		DeferCleanup(space.Sh, "kubectl uncordon "+run.node)
		space.Sh("kubectl drain --delete-emptydir-data --timeout 1m " + run.node)
		run.succeeds(2)
		Expect(nodesOf(run.Run, "long")[1]).NotTo(Equal(run.node))
	})

	It("a step that runs on while its node is cut off and marked unreachable counts when the node is back", func() {
		run := startBusy("node2, node3")
		space.Sh("hack/cluster cut " + run.node)
		space.Sh("kubectl wait --for condition=Ready=Unknown --timeout 2m node/" + run.node)
		Expect(run.exec("true")).Error().NotTo(HaveOccurred())
		space.Sh("hack/cluster mend " + run.node + "; kubectl wait --for condition=Ready --timeout 2m node/" + run.node)
		Expect(run.exec("touch /tmp/go")).Error().NotTo(HaveOccurred())
		run.succeeds(1)
	})

	It("a step that is evicted from a node that is cut off does not start elsewhere until someone resumes", func() {
		run := startBusy("node2, node3")
		// Kubernetes deletes the pod in the same way, after five minutes.
		space.Sh("hack/cluster cut " + run.node + "; kubectl delete pod --wait=false " + run.pod)
		pause := run.Pauses(v1alpha1.ReasonInterrupted)
		Expect(pause.Message).To(ContainSubstring("may still be running"))
		Expect(run.exec("true")).Error().NotTo(HaveOccurred(), "it does still run")

		space.Sh("hack/cluster mend " + run.node)
		Eventually(space.Pods).Should(BeEmpty())
		Expect(run.Starts()).To(Equal([]string{"make", "long"}))
		run.Resume(pause)
		run.succeeds(2)
	})

	It("a step whose node is deleted starts again elsewhere by itself", func() {
		run := startBusy("node2, node3")
		DeferCleanup(space.Sh, "hack/cluster start "+run.node)
		space.Sh("hack/cluster stop " + run.node + "; kubectl delete node " + run.node)
		run.succeeds(2)
		Expect(nodesOf(run.Run, "long")[1]).NotTo(Equal(run.node))
	})

	It("with two replicas on S3, a run goes on when the leader's node is lost", func(ctx context.Context) {
		space.UseBucket(ctx, `{"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [
			{"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "NotIn", "values": ["node"]}]}]}}}`)
		run := startBusy("node")
		lost := space.Sh(`
			address=$(command kubectl -n reprise-system get lease reprise-manager -o jsonpath='{.spec.holderIdentity}' | sed 's/.*@//; s/:.*//')
			command kubectl -n reprise-system get pods --field-selector status.podIP=$address -o jsonpath='{.items[0].spec.nodeName}'`)
		DeferCleanup(space.Sh, "hack/cluster start "+lost)
		space.Sh("hack/cluster stop " + lost)
		began := time.Now()
		Expect(run.exec("touch /tmp/go")).Error().NotTo(HaveOccurred())
		run.Succeeds()
		AddReportEntry("from the loss to success", time.Since(began))
		run.succeeds(1)
	})
})
