package rig

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// Run is one WorkflowRun.
type Run struct {
	*Space
	Name string
	// Patience is how long to wait for it, if not the suite's default.
	Patience time.Duration
}

// Run returns the run of that name.
func (s *Space) Run(name string) *Run { return &Run{Space: s, Name: name} }

// Key returns the run's namespace and name.
func (r *Run) Key() types.NamespacedName {
	return types.NamespacedName{Namespace: r.Namespace, Name: r.Name}
}

// Get returns the object as it is now.
func (r *Run) Get() *v1alpha1.WorkflowRun {
	GinkgoHelper()
	run := &v1alpha1.WorkflowRun{}
	Expect(r.Client.Get(context.Background(), r.Key(), run)).To(Succeed())
	return run
}

// Await returns the run's status once that describes its current spec and satisfies the matcher.
func (r *Run) Await(matcher OmegaMatcher) v1alpha1.WorkflowRunStatus {
	GinkgoHelper()
	var status v1alpha1.WorkflowRunStatus
	assertion := Eventually(func(g Gomega) {
		run := &v1alpha1.WorkflowRun{}
		g.Expect(r.Client.Get(context.Background(), r.Key(), run)).To(Succeed())
		g.Expect(run.Status.ObservedGeneration).To(Equal(run.Generation))
		status = run.Status
		g.Expect(matcher.Match(status)).To(BeTrue(), func() string { return matcher.FailureMessage(status) })
	})
	if r.Patience > 0 {
		assertion = assertion.WithTimeout(r.Patience).WithPolling(r.Patience / 1000)
	}
	assertion.Should(Succeed())
	return status
}

func (r *Run) rest() v1alpha1.WorkflowRunStatus {
	GinkgoHelper()
	return r.Await(HaveField("Phase", BeElementOf(v1alpha1.PhasePaused, v1alpha1.PhaseSucceeded, v1alpha1.PhaseAbandoned)))
}

// Succeeds waits until the run comes to rest, which must be in success.
func (r *Run) Succeeds() v1alpha1.WorkflowRunStatus {
	GinkgoHelper()
	status := r.rest()
	Expect(status.Phase).To(Equal(v1alpha1.PhaseSucceeded), Message(status))
	return status
}

// Pauses waits until the run comes to rest, which must be in a pause for this reason.
func (r *Run) Pauses(reason v1alpha1.Reason) v1alpha1.Pause {
	GinkgoHelper()
	status := r.rest()
	Expect(status.Reason).To(Equal(reason), Message(status))
	return status.Pauses[0]
}

// Waits waits until the moving run gives this reason, and returns its message.
func (r *Run) Waits(reason v1alpha1.Reason) string {
	GinkgoHelper()
	status := r.Await(HaveField("Reason", reason))
	Expect(status.Pauses).To(BeEmpty())
	return Message(status)
}

// Message returns the message of the Ready condition.
func Message(status v1alpha1.WorkflowRunStatus) string {
	return meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady).Message
}

// Patch applies a merge patch to the run's spec.
func (r *Run) Patch(spec string) {
	GinkgoHelper()
	output, err := r.Try(fmt.Sprintf("kubectl patch wfr %s --type merge --patch-file /dev/stdin", r.Name), "spec: "+spec)
	Expect(err).NotTo(HaveOccurred(), output)
}

// Set changes the value at a JSON pointer below the run's spec.
func (r *Run) Set(pointer string, value any) {
	GinkgoHelper()
	patch := fmt.Sprintf(`[{"op":"add","path":"/spec/%s","value":%s}]`, pointer, JSON(value))
	output, err := r.Try(fmt.Sprintf("kubectl patch wfr %s --type json --patch-file /dev/stdin", r.Name), patch)
	Expect(err).NotTo(HaveOccurred(), output)
}

// Resume runs the first command that a pause prints, as it is printed.
func (r *Run) Resume(pause v1alpha1.Pause) {
	GinkgoHelper()
	r.Sh("command " + pause.Commands[0].Run)
}

// State returns the fold of the run's journal.
func (r *Run) State() *record.State {
	GinkgoHelper()
	_, state := r.load(nil)
	return state
}

// Events returns the events of the run's journal.
func (r *Run) Events() (events []record.Event) {
	GinkgoHelper()
	r.load(func(_ int64, commit record.Commit, _ *record.State) { events = append(events, commit.Events...) })
	return events
}

func (r *Run) load(observe func(int64, record.Commit, *record.State)) (content.Reader, *record.State) {
	GinkgoHelper()
	source := journal.Source{API: r.Client, Observe: observe, Blobs: func(id string) content.Reader { return r.Blobs(r.Namespace, r.Name, id) }}
	if r.remote != nil {
		source = r.remote.Store(r.Key()).JournalSource(observe)
	}
	chain, state, err := source.Load(context.Background(), r.Key(), nil)
	Expect(err).NotTo(HaveOccurred())
	return source.Blobs(chain.ID), state
}

// Store returns the blobs of the run's journal.
func (r *Run) Store() content.Reader {
	GinkgoHelper()
	blobs, _ := r.load(nil)
	return blobs
}

// Text returns an output or a log.
func (r *Run) Text(value content.Value) string {
	GinkgoHelper()
	text, err := value.Bytes(context.Background(), r.Store())
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

// Output returns an output of a finished step.
func (r *Run) Output(step, name string) string {
	GinkgoHelper()
	result := r.State().Result(step)
	Expect(result).NotTo(BeNil())
	Expect(result.Outputs).To(HaveKey(name))
	return r.Text(result.Outputs[name])
}

// Starts returns the task of each attempt, in the order in which they started.
func (r *Run) Starts() []string {
	GinkgoHelper()
	attempts := r.State().Attempts
	var tasks []string
	for _, id := range slices.Sorted(maps.Keys(attempts)) {
		tasks = append(tasks, attempts[id].Task.String())
	}
	return tasks
}

// PodsUsed returns how many pods have taken work.
func (r *Run) PodsUsed() int {
	GinkgoHelper()
	return len(r.State().Pods)
}

// Running waits until a step has an attempt that runs and has left a note, and returns its pod.
// A step leaves one to show that its command has begun.
func (r *Run) Running(step string) (pod types.NamespacedName) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		attempts := r.State().Step(step).Attempts
		g.Expect(attempts).NotTo(BeEmpty())
		latest := attempts[len(attempts)-1]
		g.Expect(latest.End).To(BeNil())
		g.Expect(latest.Notes).NotTo(BeZero())
		pod = types.NamespacedName{Namespace: r.Namespace, Name: latest.Runner.Pod}
	}).Should(Succeed())
	return pod
}

// RunningPod is Running, and also waits until the kubelet has reported the container. A runner is at work
// before that, when the container has no ID yet and takes no exec.
func (r *Run) RunningPod(step string) *corev1.Pod {
	GinkgoHelper()
	pod := &corev1.Pod{}
	Eventually(func(g Gomega) {
		g.Expect(r.Client.Get(context.Background(), r.Running(step), pod)).To(Succeed())
		g.Expect(pod.Status.Phase).To(Equal(corev1.PodRunning))
	}).Should(Succeed())
	return pod
}

// Checkpoints returns the run's checkpoints.
func (r *Run) Checkpoints() []v1alpha1.RunCheckpoint {
	GinkgoHelper()
	var checkpoints v1alpha1.RunCheckpointList
	Expect(r.Client.List(context.Background(), &checkpoints, client.InNamespace(r.Namespace), client.MatchingLabels{v1alpha1.RunLabel: r.Name})).To(Succeed())
	return checkpoints.Items
}

// LargestObject returns the size of the largest among the run and its checkpoints.
func (r *Run) LargestObject() int {
	GinkgoHelper()
	largest := len(JSON(r.Get()))
	for _, checkpoint := range r.Checkpoints() {
		largest = max(largest, len(JSON(checkpoint)))
	}
	return largest
}
