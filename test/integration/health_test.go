package integration

import (
	"strings"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// gitOpsView is a run's health in Argo CD, and under each of the two recipes for Flux.
type gitOpsView struct {
	Argo           string
	Wait, Accepted kstatus.Status
}

var _ = Describe("GitOps: the health of a run", func() {
	var (
		unread   = gitOpsView{"Progressing", kstatus.InProgressStatus, kstatus.InProgressStatus}
		moving   = gitOpsView{"Progressing", kstatus.InProgressStatus, kstatus.CurrentStatus}
		waiting  = gitOpsView{"Suspended", kstatus.InProgressStatus, kstatus.CurrentStatus}
		stalled  = gitOpsView{"Degraded", kstatus.FailedStatus, kstatus.CurrentStatus}
		rejected = gitOpsView{"Degraded", kstatus.FailedStatus, kstatus.FailedStatus}
		done     = gitOpsView{"Healthy", kstatus.CurrentStatus, kstatus.CurrentStatus}
	)
	// shows checks the view and Argo CD's actions, among which is cancel until the run has finished. It returns Argo CD's message.
	shows := func(run *rig.Run, view gitOpsView, actions string) string {
		GinkgoHelper()
		argo, object := newArgoCD(), liveObject(run)
		health := argo.health(object)
		Expect(gitOpsView{health.Status, fluxHealth("flux-wait.yaml", object), fluxHealth("flux-accepted.yaml", object)}).To(Equal(view))
		if !run.Get().Status.Phase.Finished() {
			actions += " cancel"
		}
		Expect(argo.offers(object)).To(ConsistOf(strings.Fields(actions)))
		return health.Message
	}

	It("follows it from its creation to its success, and never rests on an old status", func() {
		stopManager()
		run := start(`steps: [{name: a, run: 'reprise note begun; ` + untilLet + `'}]`)
		release := plane.Hold(space.Namespace)
		DeferCleanup(release)
		DeferCleanup(restartManager)
		shows(run, unread, "suspend")
		restartManager()
		run.Await(HaveField("Phase", v1alpha1.PhasePending))
		shows(run, moving, "suspend")
		release()
		run.Await(HaveField("Phase", v1alpha1.PhaseRunning))
		shows(run, moving, "suspend")
		let()
		Expect(rig.Message(run.Succeeds())).To(Equal(shows(run, done, "")))
		stopManager()
		run.Set("steps/0/run", "echo")
		shows(run, unread, "")
	})

	It("is never good for a dry run, and offers no answer to approvers", func() {
		run := start("dryRun: true\nsteps: [{name: a, ask: {question: Why, approvers: {users: [ada]}}}, {name: b, run: exit 1, effect: true}]")
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		shows(run, waiting, "suspend")
		run.Patch("{resume: [{pause: " + pause.ID + ", answer: because, by: ada}]}")
		run.Succeeds()
		Expect(shows(run, waiting, "")).To(HavePrefix("This was a dry run"))
	})

	It("is bad once it is abandoned", func() {
		run := start("abandonAfter: 0s\nsteps: [{name: a, run: exit 1}]")
		run.Await(HaveField("Phase", v1alpha1.PhaseAbandoned))
		shows(run, stalled, "")
	})

	DescribeTable("is bad once Argo CD has cancelled it", func(spec, reason, message string) {
		run := start(spec)
		run.Await(HaveField("Phase", v1alpha1.PhasePaused))
		Expect(newArgoCD().offers(liveObject(run))).To(ContainElement("cancel"))
		Expect(newArgoCD().act(run, "cancel", reason)).To(Succeed())
		run.Await(HaveField("Reason", v1alpha1.ReasonCancelled))
		Expect(shows(run, stalled, "")).To(Equal("The run was cancelled: " + message))
	},
		Entry("with a reason", `steps: [{name: a, ask: {question: Why}}]`, "it's stale", "it's stale"),
		Entry("before its template exists", `template: absent`, "", "Cancelled in Argo CD."),
	)

	It("names a question, and an edit that is held, while another branch runs", func() {
		run := start(`steps: [{name: a, ask: {question: Why}}, {name: b, needs: [], run: 'reprise note begun; ` + untilLet + `'}]`)
		run.Await(HaveField("Phase", v1alpha1.PhaseRunning))
		run.Running("b")
		Expect(shows(run, moving, "suspend answer")).To(ContainSubstring(run.Get().Status.Pauses[0].ID))
		run.Set("steps/1/run", "echo")
		run.Await(HaveField("Pauses", HaveLen(2)))
		Expect(shows(run, gitOpsView{"Progressing", kstatus.InProgressStatus, kstatus.FailedStatus}, "suspend answer")).To(ContainSubstring("SpecChanged"))
	})

	const succeeds = `steps: [{name: a, run: "true"}]`
	DescribeTable("in a pause", func(reason v1alpha1.Reason, view gitOpsView, actions, spec string, then func(*rig.Run)) {
		run := start(spec)
		if then != nil {
			then(run)
		}
		pause := run.Await(HaveField("Reason", reason)).Pauses[0]
		Expect(shows(run, view, actions)).To(SatisfyAll(ContainSubstring(pause.ID), ContainSubstring(pause.Message)))

		err := newArgoCD().act(run, "resume")
		if !strings.Contains(actions, "resume") {
			Expect(err).To(MatchError(ContainSubstring("No open pause takes a plain resume")))
			return
		}
		Expect(err).NotTo(HaveOccurred())
		status := run.Await(HaveField("Pauses", Not(ContainElement(HaveField("ID", pause.ID)))))
		Expect(status.Resumes).NotTo(ContainElement(HaveField("Accepted", false)))
	},
		func(reason v1alpha1.Reason, _ gitOpsView, actions, _ string, _ func(*rig.Run)) string {
			return string(reason) + " offers " + actions
		},
		Entry(nil, v1alpha1.ReasonBudget, waiting, "suspend resume", `steps: [{name: a, run: exit 75}]`, nil),
		Entry(nil, v1alpha1.ReasonBudget, waiting, "suspend", "budget: {usd: 1}\nsteps: [{name: a, run: reprise usage usd=1}, {name: b, run: x}]", func(run *rig.Run) {
			run.Pauses(v1alpha1.ReasonBudget)
		}),
		Entry(nil, v1alpha1.ReasonDecisionRequired, waiting, "suspend answer", `steps: [{name: a, ask: {question: Why}}]`, nil),
		Entry(nil, v1alpha1.ReasonDecisionRequired, waiting, "suspend resume", `steps: [{name: a, run: "true"}, {name: b, run: reprise finding --deferrable --fix a nit, check: {}}]`, nil),
		Entry(nil, v1alpha1.ReasonSuspended, waiting, "resume", "suspend: true\n"+succeeds, nil),
		Entry(nil, v1alpha1.ReasonSuspended, waiting, "suspend resume", "stop: [a]\n"+succeeds, nil),
		Entry(nil, v1alpha1.ReasonStepFailed, stalled, "suspend resume", `steps: [{name: a, run: exit 1}]`, nil),
		Entry(nil, v1alpha1.ReasonUnconfirmed, stalled, "suspend", `steps: [{name: a, run: exit 1, effect: true}]`, nil),
		Entry(nil, v1alpha1.ReasonDeadlock, stalled, "suspend resume", "locks: [{name: l}]\nsteps: [{name: a, run: x, locks: [{name: l}]}]", nil),
		Entry(nil, v1alpha1.ReasonMissingProgram, stalled, "suspend resume", `steps: [{name: a, run: x, requires: [no-such-program]}]`, nil),
		Entry(nil, v1alpha1.ReasonEnvironmentFault, stalled, "suspend resume", `steps: [{name: a, run: x, envFrom: [{secretRef: {name: absent}}], pod: {startDeadline: 0s}}]`, nil),
		Entry(nil, v1alpha1.ReasonWorkspaceConflict, stalled, "suspend", `steps: [{name: a, forEach: {items: [a, b]}, run: echo $REPRISE_ITEM > file}]`, nil),
		Entry(nil, v1alpha1.ReasonCheckRefused, stalled, "suspend resume", `steps: [{name: a, run: exit 1, check: {}}]`, nil),
		Entry(nil, v1alpha1.ReasonNoProgress, stalled, "suspend resume", `steps: [{name: a, run: "true"}, {name: b, run: exit 1, check: {fix: [a]}}]`, nil),
		Entry(nil, v1alpha1.ReasonDeliveryFailed, stalled, "suspend resume", "hooks: [{name: h, events: [succeeded], required: true, attempts: 1, run: exit 1}]\n"+succeeds, nil),
		Entry(nil, v1alpha1.ReasonDrifted, stalled, "suspend", `
anchors: [{name: schema, read: ls $SCRATCH}]
steps: [{name: a, run: touch $SCRATCH/moved; reprise pause --for 1s}]`, nil),
		Entry(nil, v1alpha1.ReasonInterrupted, stalled, "suspend resume", `steps: [{name: a, run: reprise note begun; sleep 600}]`, func(run *rig.Run) {
			space.Sh("kubectl delete pod --wait=false " + run.Running("a").Name)
		}),
		Entry(nil, v1alpha1.ReasonInvalidSpec, rejected, "suspend", `steps: [{name: a, run: x, needs: [b]}]`, nil),
		Entry(nil, v1alpha1.ReasonSpecChanged, rejected, "suspend", succeeds, func(run *rig.Run) {
			run.Succeeds()
			run.Set("steps/0/run", "echo")
		}),
		Entry(nil, v1alpha1.ReasonCheckpointExists, rejected, "suspend resume", succeeds, func(run *rig.Run) {
			run.Succeeds()
			space.Sh("kubectl get wfr run -o yaml | kubectl replace --force -f -")
		}),
		Entry(nil, v1alpha1.ReasonQuarantined, rejected, "suspend", `steps: [{name: a, run: exit 1}]`, func(run *rig.Run) {
			run.Pauses(v1alpha1.ReasonStepFailed)
			space.Sh("kubectl delete rcp run-000001")
			restartManager()
		}),
	)
})
