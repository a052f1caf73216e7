package pods

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
)

func TestAPodsEndIsReadFromWhereverItShows(t *testing.T) {
	const running = "containerStatuses: [{name: step, state: {running: {}}}]"
	const noSandbox = `phase: Pending, conditions: [{type: PodReadyToStartContainers, status: "False"}], containerStatuses: [{name: step, state: {waiting: {}}}]`
	for name, test := range map[string]struct {
		status, disruption string
		exit               *facts.Exit
	}{
		"a preemption that has only been announced": {
			status:     `{conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler}], ` + running + `}`,
			disruption: "PreemptionByScheduler",
		},
		"Kueue's preemption": {
			status:     `{conditions: [{type: TerminationTarget, status: "True", reason: WorkloadEvicted, message: make room}], ` + running + `}`,
			disruption: "WorkloadEvicted: make room",
		},
		"an eviction by the kubelet": {
			status:     `{phase: Failed, reason: Evicted, message: low on memory}`,
			disruption: "Evicted: low on memory", exit: &facts.Exit{Message: "the pod failed: low on memory"},
		},
		"the collection of a deleted node's pod": {
			status:     `{phase: Failed, conditions: [{type: DisruptionTarget, status: "True", reason: DeletionByPodGC}], ` + running + `}`,
			disruption: "DeletionByPodGC", exit: &facts.Exit{Message: "the pod failed"},
		},
		"a node that restarted after the init container": {
			status:     `{` + noSandbox + `, initContainerStatuses: [{name: install, state: {terminated: {exitCode: 0}}}]}`,
			disruption: "its sandbox stopped before the step's container started, as when a node restarts",
		},
		"a start that the kubelet cancelled": {
			status:     `{phase: Failed, initContainerStatuses: [{name: install, state: {terminated: {exitCode: 128, reason: StartError, message: "shim task: context canceled"}}}]}`,
			disruption: "the kubelet cancelled the start of a container",
			exit:       &facts.Exit{Message: "container install exited with 128 (StartError: shim task: context canceled)"},
		},
		"a sandbox that is still to be made": {
			status: `{` + noSandbox + `, initContainerStatuses: [{name: install, state: {waiting: {}}}]}`,
		},
		"a failed init container that the phase has yet to follow": {
			status: `{` + noSandbox + `, initContainerStatuses: [{name: install, state: {terminated: {exitCode: 0}}}, {name: own, state: {terminated: {exitCode: 1}}}]}`,
		},
		"the whole container out of memory": {
			status: `containerStatuses: [{name: step, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]`,
			exit:   &facts.Exit{Message: "container step exited with 137 (OOMKilled)", OutOfMemory: true},
		},
		"a runner's exit beside a proxy that runs on": {
			status: `{phase: Running, containerStatuses: [{name: proxy, state: {running: {}}}, {name: step, state: {terminated: {exitCode: 0}}}]}`,
			exit:   &facts.Exit{},
		},
		"a proxy's exit beside a runner that runs on": {
			status: `{phase: Running, containerStatuses: [{name: proxy, state: {terminated: {exitCode: 1}}}, {name: step, state: {running: {}}}]}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, pod := NewWithT(t), &corev1.Pod{}
			g.Expect(yaml.UnmarshalStrict([]byte(test.status), &pod.Status)).To(Succeed())
			fact := describe(pod, "")
			g.Expect(fact.Disruption).To(Equal(test.disruption))
			g.Expect(fact.Exit).To(Equal(test.exit))
		})
	}
}

func TestAMissingPodIsDeadOnlyIfItsNodeIsGone(t *testing.T) {
	api := fake.NewClientBuilder().WithObjects(
		&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "present"}},
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "a-unwatched", UID: "a-unwatched"}},
		&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "b-replaced", UID: "another"}},
	).Build()
	on := func(pod, node string) record.Runner {
		return record.Runner{Pod: pod, UID: types.UID(pod), Node: node}
	}
	run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "run"}}
	observed, err := (&Fleet{Reader: api}).Observe(t.Context(), run, []record.Runner{
		on("a-unwatched", "present"), on("b-replaced", "present"), on("c-stranded", "deleted"),
	})
	g := NewWithT(t)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(observed.Pods).To(HaveExactElements(
		HaveField("Gone", false),
		SatisfyAll(HaveField("Gone", true), HaveField("Exit", BeNil())),
		SatisfyAll(HaveField("Gone", true), HaveField("Exit.Message", "its node deleted was deleted")),
	))
}

func TestAWarningThatTheKubeletGoesOnFromIsNoCause(t *testing.T) {
	g := NewWithT(t)
	events := []corev1.Event{{Type: corev1.EventTypeWarning, Reason: "MissingClusterDNS", Message: "falling back to the Default policy"}}
	g.Expect(currentWarning(events)).To(BeEmpty())
	events = append(events, corev1.Event{Type: corev1.EventTypeWarning, Reason: "FailedMount", Message: "no Secret"})
	g.Expect(currentWarning(events)).To(Equal("FailedMount: no Secret"))
}

func TestOnlyAnEvictionForStorageIsOutOfSpace(t *testing.T) {
	for message, want := range map[string]bool{
		`Usage of EmptyDir volume "reprise-step" exceeds the limit "1Gi". `:             true,
		`Pod ephemeral local storage usage exceeds the total limit of containers 1Gi. `: true,
		`Container step exceeded its local ephemeral storage limit "1Gi". `:             true,
		`The node was low on resource: ephemeral-storage. `:                             true,
		`The node was low on resource: memory. `:                                        false,
	} {
		pod := &corev1.Pod{Status: corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted", Message: message}}
		NewWithT(t).Expect(describe(pod, "").OutOfSpace).To(Equal(want), message)
	}
}
