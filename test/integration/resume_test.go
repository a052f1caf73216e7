package integration

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A run that fails", func() {
	const spec = `
steps:
- name: build
  run: echo build >> $SCRATCH/ran; echo built > app
- name: ship
  env: [{name: TARGET, value: nowhere}]
  run: |
    echo ship >> $SCRATCH/ran
    ls -A > $REPRISE_OUTPUTS/saw
    touch debris $HOME/debris $TMPDIR/debris
    echo "cannot reach $TARGET"
    test $TARGET != nowhere`

	var run *rig.Run
	var pause v1alpha1.Pause
	BeforeEach(func() {
		run = start(spec)
		pause = run.Pauses(v1alpha1.ReasonStepFailed)
	})

	It("says why, holds no pod, and shows it to kubectl", func() {
		Expect(pause.Message).To(SatisfyAll(
			ContainSubstring("Step ship failed after 1 attempt: exit code 1"),
			ContainSubstring("cannot reach nowhere"),
			ContainSubstring(pause.Commands[0].Run)))
		space.Sh("kubectl wait wfr/run --for=condition=Paused --timeout=10s")
		Expect(space.Sh("kubectl get wfr")).To(MatchRegexp(`PHASE +PROGRESS +STEP +REASON +AGE\nrun +Paused +1/2 +ship +StepFailed`))
		Expect(space.Sh("kubectl get runcheckpoints")).To(MatchRegexp(`(?s)spec accepted.*build succeeded; ship started.*ship failed; paused ship-`))
		Eventually(space.Sh).WithArguments("kubectl get events").Should(ContainSubstring("Paused as " + pause.ID))
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("runs only the edited step at a resume, with the edited values and without the debris", func() {
		run.Set("steps/1/env/0/value", "production")
		run.Resume(pause)
		status := run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"build", "ship", "ship"}))
		Expect(run.Output("ship", "saw")).To(Equal("app"))
		Expect(status.Steps).To(HaveExactElements(HaveField("Result", v1alpha1.OriginReused), HaveField("Attempts", BeEquivalentTo(2))))
		Expect(status.Resumes).To(ConsistOf(HaveField("Accepted", true)))
		space.Sh("kubectl wait wfr/run --for=condition=Ready --timeout=10s")
	})

	It("answers one pause once, and refuses the old id visibly", func() {
		run.Resume(pause)
		again := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(again.ID).NotTo(Equal(pause.ID))

		run.Patch("{resume: null}")
		run.Resume(pause)
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).To(Equal(again.ID))
		run.Patch(fmt.Sprintf("{resume: [{pause: %s, fresh: true}]}", pause.ID))
		status := run.Await(HaveField("Resumes", HaveLen(2)))
		Expect(status.Resumes[1].Reason).To(Equal(v1alpha1.ReasonStalePause))
		Expect(witnessed()).To(Equal([]string{"build", "ship", "ship"}))
	})

	It("pauses for an edit to the finished step, and keeps its result when that is reverted", func() {
		run.Set("steps/0/image", "other")
		Expect(run.Pauses(v1alpha1.ReasonSpecChanged).Message).To(ContainSubstring("build (image changed)"))
		run.Set("steps/0/image", "any")
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).ID).To(Equal(pause.ID))
		Expect(run.Get().Status.Plan.Reuse).To(ConsistOf("build"))
	})

	It("can be abandoned", func() {
		run.Patch(fmt.Sprintf("{resume: [{pause: %s, abandon: true}]}", pause.ID))
		Expect(rig.Message(run.Await(HaveField("Phase", v1alpha1.PhaseAbandoned)))).To(ContainSubstring("exit code 1"))
	})

	DescribeTable("loses nothing when it is deleted and applied again", func(command int, ran []string) {
		space.Sh("kubectl delete wfr run")
		run = start(strings.Replace(spec, "value: nowhere", "value: production", 1))
		space.Sh("command " + run.Pauses(v1alpha1.ReasonCheckpointExists).Commands[command].Run)
		run.Succeeds()
		Expect(witnessed()).To(Equal(ran))
	},
		Entry("and goes on", 0, []string{"build", "ship", "ship"}),
		Entry("and starts fresh", 1, []string{"build", "ship", "build", "ship"}),
	)

	It("has its status rebuilt from the journal", func() {
		space.Sh(`kubectl patch wfr run --subresource status --type json -p '[{"op":"replace","path":"/status","value":{"observedGeneration":-1}}]'`)
		Expect(run.Pauses(v1alpha1.ReasonStepFailed)).To(Equal(pause))
	})

	It("has checkpoints that cannot be changed", func() {
		output, err := space.Try(`kubectl patch rcp run-000001 --type merge -p '{"spec":{"summary":"other"}}'`, "")
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring("a checkpoint is immutable"))
	})

	It("starts nothing on a journal whose end is missing, until that is restored", func() {
		last := run.Checkpoints()[len(run.Checkpoints())-1]
		space.Sh("kubectl delete rcp " + last.Name)
		restartManager()
		Expect(run.Await(HaveField("Reason", v1alpha1.ReasonQuarantined)).Pauses[0].Message).To(ContainSubstring(last.Name + " is missing"))
		run.Resume(pause)
		Expect(run.Await(Not(BeZero())).Resumes).To(ConsistOf(HaveField("Reason", v1alpha1.ReasonQuarantined)))
		Expect(witnessed()).To(HaveLen(2))

		last.ResourceVersion, last.UID = "", ""
		Expect(cluster.Client.Create(context.Background(), &last)).To(Succeed())
		run.Set("steps/1/env/0/value", "production")
		again := run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(again.ID).NotTo(Equal(pause.ID), "the refused resume does not go off later")
		run.Resume(again)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"build", "ship", "ship"}))
	})
})

var _ = Describe("A retry", func() {
	It("leaves the failed attempt its exit code, log and files, and tells the next attempt", func(ctx context.Context) {
		run := start(`
steps:
- name: flaky
  retry: {attempts: 2, backoff: 10ms}
  run: |
    cp $REPRISE_CONTEXT $REPRISE_OUTPUTS/context
    [ $REPRISE_ATTEMPT = 1 ] || { [ ! -e evidence ]; exit; }
    echo broken > evidence; echo "the network is down"; exit 7`)
		run.Succeeds()
		failed := run.State().Step("flaky").Attempts[0].End
		Expect(failed.ExitCode).To(Equal(7))
		Expect(run.Text(failed.Log)).To(Equal("the network is down\n"))
		Expect(treetest.Files(ctx, run.Store(), *failed.Files)).To(Equal(map[string]string{"evidence": "broken\n"}))
		Expect(run.Output("flaky", "context")).To(SatisfyAll(ContainSubstring("exit code 7"), ContainSubstring("the network is down")))
	})

	It("pauses when it runs out, and a resume brings a new allowance", func() {
		run := start(`
steps:
- {name: first, run: echo first >> $SCRATCH/ran}
- name: flaky
  retry: {attempts: 2, backoff: 10ms}
  run: echo flaky >> $SCRATCH/ran; [ $REPRISE_ATTEMPT = 4 ]`)
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"first", "flaky", "flaky", "flaky", "flaky"}))
	})

	It("starts from what the step saved, after a resume too", func() {
		run := start(`
steps:
- name: train
  run: |
    if [ -e epoch ]; then cp epoch $REPRISE_OUTPUTS/from; exit; fi
    echo 5 > epoch; reprise save
    echo 6 > epoch; exit 1`)
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Succeeds()
		Expect(run.Output("train", "from")).To(Equal("5"))
	})
})
