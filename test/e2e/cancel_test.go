//go:build e2e

package e2e

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// hasPhases matches a status whose steps have these phases, in order.
func hasPhases(phases ...v1alpha1.StepPhase) OmegaMatcher {
	var each []OmegaMatcher
	for _, phase := range phases {
		each = append(each, HaveField("Phase", phase))
	}
	return HaveField("Steps", HaveExactElements(each))
}

func hookDelivered(events int) OmegaMatcher {
	return HaveField("Hooks", ConsistOf(HaveField("Delivered", BeEquivalentTo(events))))
}

var _ = Describe("Cancelling", func() {
	cancelled := SatisfyAll(HaveField("Phase", v1alpha1.PhaseAbandoned), HaveField("Reason", v1alpha1.ReasonCancelled))

	It("stops a step, leaves an effect to end, and then runs a hook's steps under their conditions", func() {
		run := start(`
hooks:
- name: exit
  events: [started, abandoned]
  when: event.type != "started"
  steps:
  - {name: blame, when: event.reason != "Cancelled", run: exit 1}
  - name: report
    with: {SEEN: "[event.message, steps.work.phase, steps.push.phase]"}
    run: echo "$SEEN" $(ls)
steps:
- {name: work, run: touch draft; reprise note begun; sleep 600}
- {name: push, needs: [], effect: true, run: 'reprise note begun; until [ -e /tmp/go ]; do sleep 0.1; done; touch pushed'}
- {name: later, run: "true"}`)
		run.Running("work")
		effect := run.RunningPod("push")
		Expect(space.Sh("kubectl reprise cancel run --reason superseded")).To(ContainSubstring("Abandoned (Cancelled)\n  superseded"))
		run.Await(SatisfyAll(cancelled, hasPhases(v1alpha1.StepCancelled, v1alpha1.StepRunning, v1alpha1.StepPending), hookDelivered(0)))

		space.Sh("command kubectl -n " + space.Namespace + " exec " + effect.Name + " -- touch /tmp/go")
		run.Await(SatisfyAll(cancelled, hasPhases(v1alpha1.StepCancelled, v1alpha1.StepSucceeded, v1alpha1.StepPending), hookDelivered(1)))
		Expect(space.Sh("kubectl reprise logs run exit/report")).To(Equal(`["superseded","Cancelled","Succeeded"] draft pushed` + "\n"))
		Expect(run.Starts()).To(ConsistOf("work", "push", HaveSuffix("/report")))
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("comes at the first failure with failFast", func() {
		run := start(`
failFast: true
steps:
- {name: slow, run: reprise note begun; sleep 600}
- {name: bad, needs: [], run: 'reprise note begun; until [ -e /tmp/go ]; do sleep 0.1; done; exit 3'}
- {name: later, needs: [slow], run: "true"}`)
		run.Running("slow")
		space.Sh("command kubectl -n " + space.Namespace + " exec " + run.RunningPod("bad").Name + " -- sh -c '(sleep 0.2; touch /tmp/go) >/dev/null 2>&1 &'")
		status := run.Await(SatisfyAll(cancelled, hasPhases(v1alpha1.StepCancelled, v1alpha1.StepFailed, v1alpha1.StepPending)))
		Expect(rig.Message(status)).To(ContainSubstring("spec.failFast. Step bad failed after 1 attempt: exit code 3"))
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("comes at the deadline, to a run that moves and to one that rests in a pause", func() {
		// The manager unloads a paused run unless it is due within 5 s.
		space.Apply(rig.Manifest("resting", "deadline: 10s\nsteps: [{name: approve, ask: {question: Ship}}]"))
		resting, moving := space.Run("resting"), start("deadline: 10s\nsteps: [{name: slow, run: sleep 600}]")
		for _, run := range []*rig.Run{resting, moving} {
			Expect(rig.Message(run.Await(cancelled))).To(ContainSubstring("spec.deadline, 10s after"))
		}
		Expect(space.Sh("kubectl reprise history resting")).To(ContainSubstring("DecisionRequired"))
		Eventually(space.Pods).Should(BeEmpty())
	})
})

var _ = Describe("A failure", func() {
	It("leaves the reports of failed and passed items to a hook", func() {
		run := start(`
abandonAfter: 0s
hooks: [{name: upload, events: [abandoned], with: {CODE: steps.test.items.red.exitCode}, run: echo $CODE *.xml}]
steps: [{name: test, forEach: {items: [red, green]}, run: 'touch $REPRISE_ITEM.xml; [ $REPRISE_ITEM = green ] || exit 4'}]`)
		run.Await(SatisfyAll(hasPhases(v1alpha1.StepFailed), hookDelivered(1)))
		Expect(space.Sh("kubectl reprise logs run upload")).To(Equal("4 green.xml red.xml\n"))
	})

	It("of the checkout is told with its commit, and a hook that needs more does not hold up cleaning", func() {
		loadGitImage()
		commit := strings.Repeat("5a", 20)
		run := start(`
abandonAfter: 0s
inputs: {commit: ` + commit + `}
set: {git.revision: inputs.commit}
git: {url: "file:///missing.git", image: "` + gitImage + `"}
hooks:
- {name: status, events: [started, abandoned], required: true, with: {COMMIT: git.commit}, run: echo $EVENT_TYPE $COMMIT}
- {name: summary, events: [abandoned], required: true, with: {TEXT: steps.test.outputs.summary}, run: "true"}
steps: [{name: test, run: "true"}]`)
		run.Await(HaveField("Hooks", ConsistOf(
			v1alpha1.HookStatus{Name: "status", Delivered: 2}, SatisfyAll(HaveField("Dropped", BeEquivalentTo(1)), HaveField("Pending", BeZero())))))
		Expect(space.Sh("kubectl reprise logs run status --attempt 1; kubectl reprise logs run status")).To(Equal("started " + commit + "\nabandoned " + commit + "\n"))
		space.Sh("kubectl reprise clean run")
		Expect(run.Checkpoints()).To(BeEmpty())
	})

	It("of a corrupt sample is skipped with the printed command", func() {
		run := start(`
steps:
- name: sample
  forEach: {items: [good, corrupt]}
  steps:
  - {name: trim, with: {ID: item}, run: 'touch $ID.trimmed; [ $ID = good ]'}
  - {name: align, with: {ID: item}, run: touch $ID.aligned}
- {name: report, with: {KEYS: steps.sample.keys}, run: 'echo "$KEYS" * > $REPRISE_OUTPUTS/seen'}`)
		var skip v1alpha1.Command
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Commands).To(ContainElement(HaveField("Purpose", "go on without sample[corrupt]"), &skip))
		space.Sh("command " + skip.Run)
		Expect(rig.Message(run.Succeeds())).To(ContainSubstring("Went on without: sample[corrupt]."))
		Expect(run.Output("report", "seen")).To(Equal(`["good"] good.aligned good.trimmed`))
		Expect(run.Starts()).To(HaveLen(4))
	})

	It("for lack of memory doubles it up to maxMemory, and the printed command raises it further", func() {
		run := start(`steps: [{name: hungry, resources: {limits: {memory: 64Mi}}, retry: {maxMemory: 128Mi}, run: dd if=/dev/zero of=/dev/null bs=160M count=1}]`)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(pause.Message).To(SatisfyAll(ContainSubstring("out of memory at its limit of 128Mi"), ContainSubstring("with 256Mi of memory")))
		run.Resume(pause)
		run.Succeeds()
		Expect(run.State().Step("hungry").Attempts).To(HaveExactElements(
			HaveField("Memory", int64(64<<20)), HaveField("Memory", int64(128<<20)), HaveField("Memory", int64(256<<20))))
	})
})
