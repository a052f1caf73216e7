package integration

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("Every command that a pause prints", func() {
	// Each entry gets to a pause, and gives the number of commands that it must print.
	DescribeTable("is accepted as printed", func(reason v1alpha1.Reason, commands int, spec string, then func(*rig.Run)) {
		for i := range commands {
			run := space.Run(fmt.Sprint("run-", i))
			space.Apply(rig.Manifest(run.Name, withDefaults(spec)))
			if then != nil {
				then(run)
			}
			pause := run.Pauses(reason)
			Expect(pause.Commands).To(HaveLen(commands))
			space.Sh("command " + pause.Commands[i].Run)
			status := run.Await(HaveField("Pauses", Not(ContainElement(HaveField("ID", pause.ID)))))
			Expect(status.Resumes).NotTo(ContainElement(HaveField("Accepted", false)), pause.Commands[i].Run)
		}
	},
		Entry(nil, v1alpha1.ReasonStepFailed, 3, `steps: [{name: a, run: exit 1}]`, nil),
		Entry("StepFailed, with failed items to skip", v1alpha1.ReasonStepFailed, 4, `steps: [{name: a, forEach: {items: ["it's", b]}, run: exit 1}]`, nil),
		Entry("StepFailed, with a group's item to skip", v1alpha1.ReasonStepFailed, 4, `steps: [{name: a, forEach: {items: ["it's [odd]"]}, steps: [{name: b, run: exit 1}]}]`, nil),
		Entry("StepFailed, with more memory", v1alpha1.ReasonStepFailed, 3, `steps: [{name: a, resources: {limits: {memory: 64Mi}}, run: reprise note begun; sleep 600}]`, func(run *rig.Run) {
			Expect(plane.Kill(run.Running("a"), "OOMKilled")).To(Succeed())
			Expect(run.Pauses(v1alpha1.ReasonStepFailed).Commands[0].Run).To(ContainSubstring(`"memory":"128Mi"`))
		}),
		Entry(nil, v1alpha1.ReasonBudget, 2, `steps: [{name: a, run: exit 75}]`, nil),
		Entry(nil, v1alpha1.ReasonBudget, 2, "budget: {usd: 2.50}\nsteps: [{name: a, run: reprise usage usd=2.5}, {name: b, run: x}]", nil),
		Entry(nil, v1alpha1.ReasonBudget, 2, "budget: {time: 1ms}\nsteps: [{name: a, run: sleep 0.01}, {name: b, run: x}]", nil),
		Entry(nil, v1alpha1.ReasonUnconfirmed, 3, `steps: [{name: a, run: exit 1, effect: true}]`, nil),
		Entry(nil, v1alpha1.ReasonUnconfirmed, 4, `steps: [{name: a, run: exit 1, effect: true, confirm: echo perhaps}]`, nil),
		Entry(nil, v1alpha1.ReasonDecisionRequired, 3, `steps: [{name: a, ask: {question: "Go?", choices: [go, "don't $(go)"]}}]`, nil),
		Entry(nil, v1alpha1.ReasonDecisionRequired, 2, `steps: [{name: a, ask: {question: "Why?"}}]`, nil),
		Entry(nil, v1alpha1.ReasonMissingProgram, 2, `steps: [{name: a, run: x, requires: [no-such-program]}]`, nil),
		Entry(nil, v1alpha1.ReasonEnvironmentFault, 2, `steps: [{name: a, run: x, envFrom: [{secretRef: {name: absent}}], pod: {startDeadline: 0s}}]`, nil),
		Entry(nil, v1alpha1.ReasonWorkspaceConflict, 3, `steps: [{name: a, forEach: {items: ["it's", b]}, run: echo $REPRISE_ITEM > file}]`, nil),
		Entry(nil, v1alpha1.ReasonCheckRefused, 2, `steps: [{name: a, run: exit 1, check: {}}]`, nil),
		Entry(nil, v1alpha1.ReasonNoProgress, 2, `steps: [{name: a, run: "true"}, {name: b, run: exit 1, check: {fix: [a]}}]`, nil),
		Entry(nil, v1alpha1.ReasonDecisionRequired, 4, `steps: [{name: a, run: "true"}, {name: b, run: reprise finding --deferrable --fix a nit, check: {}}]`, nil),
		Entry(nil, v1alpha1.ReasonDeadlock, 2, "locks: [{name: l, key: run.name}]\nsteps: [{name: a, run: x, locks: [{name: l, key: run.name}]}]", nil),
		Entry(nil, v1alpha1.ReasonInvalidSpec, 1, `steps: [{name: a, run: x, needs: [b]}]`, nil),
		Entry(nil, v1alpha1.ReasonSuspended, 2, "suspend: true\nsteps: [{name: a, run: x}]", nil),
		Entry(nil, v1alpha1.ReasonSuspended, 2, "stop: [a]\nsteps: [{name: a, run: x}]", nil),
		Entry(nil, v1alpha1.ReasonInterrupted, 3, `steps: [{name: a, run: reprise note begun; sleep 600}]`, func(run *rig.Run) {
			space.Sh("kubectl delete pod --wait=false " + run.Running("a").Name)
		}),
		Entry(nil, v1alpha1.ReasonSpecChanged, 3, `steps: [{name: a, run: "true"}]`, func(run *rig.Run) {
			run.Succeeds()
			run.Set("steps/0/run", "echo")
		}),
		Entry(nil, v1alpha1.ReasonCheckpointExists, 3, `steps: [{name: a, run: "true"}]`, func(run *rig.Run) {
			run.Succeeds()
			space.Sh("kubectl get wfr " + run.Name + " -o yaml | kubectl replace --force -f -")
		}),
	)
})

var _ = Describe("A budget", func() {
	It("stops new starts, lets siblings finish, and carries the spend over a resume", func() {
		run := start(`
budget: {usd: 2.50}
steps:
- {name: spender, needs: [], run: 'until [ -e $SCRATCH/begun ]; do sleep 0.02; done; reprise usage usd=2.4; reprise usage usd=0.1 tokens=900'}
- {name: sibling, needs: [], run: 'touch $SCRATCH/begun; ` + untilLet + `; echo sibling >> $SCRATCH/ran'}
- {name: next, needs: [spender], run: echo next >> $SCRATCH/ran; reprise usage usd=1}`)
		Expect(run.Await(HaveField("Pauses", HaveLen(1))).Pauses[0].Message).To(ContainSubstring("usd is at 2.5 of 2.5"))
		let()
		pause := run.Pauses(v1alpha1.ReasonBudget)
		Expect(witnessed()).To(Equal([]string{"sibling"}))
		run.Resume(pause)
		Expect(run.Succeeds().Spend).To(SatisfyAll(HaveKeyWithValue("usd", "3.5"), HaveKeyWithValue("tokens", "900")))
	})

	It("is recognised in the log of a program that knows nothing of Reprise", func() {
		run := start(`
steps:
- name: agent
  pauseOn: [{match: session limit, wait: 1s}]
  run: if [ -e draft ]; then exit; fi; touch draft; echo "You have hit your session limit"; exit 1`)
		run.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
		Expect(run.State().Step("agent").Attempts[0].End.Reason).To(Equal(v1alpha1.ReasonBudget))
	})
})

var _ = Describe("An effect", func() {
	It("that someone finished by hand is imported, and marked so", func() {
		run := start(`
steps:
- {name: upload, effect: true, run: echo upload >> $SCRATCH/ran; exit 1, retry: {attempts: 3}, outputs: [{name: url}]}
- {name: tell, with: {URL: steps.upload.outputs.url}, run: echo $URL >> $SCRATCH/ran}`)
		pause := run.Pauses(v1alpha1.ReasonUnconfirmed)
		run.Patch(fmt.Sprintf("{resume: [{pause: %s, import: {source: a laptop, outputs: {url: there}}}]}", pause.ID))
		status := run.Succeeds()
		Expect(rig.Message(status)).To(ContainSubstring("Imported: upload"))
		Expect(status.Steps[0].Result).To(Equal(v1alpha1.OriginImported))
		Expect(witnessed()).To(Equal([]string{"upload", "there"}))
	})

	It("runs again only when confirm denies it, under one idempotency key", func() {
		run := start(`
steps:
- name: pay
  effect: true
  retry: {attempts: 5, backoff: 10ms}
  run: |
    echo $REPRISE_IDEMPOTENCY_KEY >> $SCRATCH/ran
    [ $REPRISE_ATTEMPT = 1 ] || touch $SCRATCH/$REPRISE_IDEMPOTENCY_KEY
    exit 1
  confirm: if [ -e $SCRATCH/$REPRISE_IDEMPOTENCY_KEY ]; then echo yes; else echo no; fi`)
		Expect(run.Succeeds().Steps[0].Result).To(Equal(v1alpha1.OriginConfirmed))
		Expect(witnessed()).To(SatisfyAll(HaveLen(2), HaveEach(witnessed()[0])))
	})

	It("is not repeated when its checkpoints are lost", func() {
		const spec = `steps: [{name: pay, effect: true, run: echo pay >> $SCRATCH/ran}]`
		start(spec).Succeeds()
		space.Sh("kubectl delete wfr,rcp --all")
		run := start(spec)
		answer(run, run.Pauses(v1alpha1.ReasonQuarantined), "fresh: true")
		Expect(run.Pauses(v1alpha1.ReasonUnconfirmed).Message).To(ContainSubstring("the store has the mark"))
		Expect(witnessed()).To(HaveLen(1))
	})
})

var _ = Describe("A step that hangs", func() {
	It("can be stopped and let go again while its sibling works on", func() {
		run := start(`
steps:
- {name: hangs, needs: [], run: 'reprise note begun; [ $REPRISE_ATTEMPT = 2 ] || sleep 600; touch $SCRATCH/go'}
- {name: sibling, needs: [], run: 'echo sibling >> $SCRATCH/ran; ` + untilLet + `'}`)
		run.Running("hangs")
		run.Patch("{stop: [hangs]}")
		status := run.Await(HaveField("Steps", ContainElement(HaveField("Phase", v1alpha1.StepPaused))))
		run.Resume(status.Pauses[0])
		run.Succeeds()
		Expect(witnessed()).To(HaveLen(1))
	})
})

var _ = Describe("A question", func() {
	It("shows earlier values, and passes the reply and the note on", func() {
		run := start(`
steps:
- {name: plan, run: echo rewrite it all > $REPRISE_OUTPUTS/plan}
- {name: approve, ask: {question: "Go ahead?", choices: [ship, drop]}, with: {Plan: steps.plan.outputs.plan}}
- {name: ship, when: steps.approve.outputs.choice == "ship", run: cp $REPRISE_CONTEXT $REPRISE_OUTPUTS/context}`)
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		Expect(pause.Message).To(ContainSubstring("Plan: rewrite it all"))
		Expect(space.Sh("kubectl get wfr")).To(MatchRegexp(`Paused +1/3 +approve +DecisionRequired`))
		run.Patch(fmt.Sprintf("{resume: [{pause: %s, choice: ship, note: keep it small, by: the reviewer}]}", pause.ID))
		run.Succeeds()
		Expect(run.Output("ship", "context")).To(SatisfyAll(ContainSubstring("keep it small"), ContainSubstring("the reviewer")))
	})

	It("that expires approves nothing", func() {
		run := start(`steps: [{name: approve, ask: {question: "Go?", timeout: 200ms}}, {name: ship, run: echo ship >> $SCRATCH/ran}]`)
		Expect(run.Await(HaveField("Reason", v1alpha1.ReasonStepFailed)).Pauses[0].Message).To(ContainSubstring("expired"))
		Expect(witnessed()).To(BeEmpty())
	})
})

var _ = Describe("A pod that cannot start yet", func() {
	DescribeTable("names what it lacks, and goes on when that is mended", func(settings, lacks, mend string) {
		run := start(`steps: [{name: a, run: "true", ` + settings + `}]`)
		Expect(run.Waits(v1alpha1.ReasonWaitingForPod)).To(ContainSubstring(lacks))
		space.Sh(mend)
		run.Succeeds()
	},
		Entry("a Secret for a variable", `envFrom: [{secretRef: {name: absent}}]`, `secret "absent" not found`, "kubectl create secret generic absent"),
		Entry("a ConfigMap for a volume", `volumeMounts: [{name: v, mountPath: /v}], pod: {volumes: [{name: v, configMap: {name: absent}}]}`,
			`"absent" not found`, "kubectl create configmap absent"),
		Entry("a service account", `pod: {serviceAccountName: absent}`, `"absent" not found`, "kubectl create serviceaccount absent"),
	)

	It("waits for a node without a deadline", func() {
		run := start(`steps: [{name: a, run: "true", pod: {startDeadline: 0s, nodeSelector: {gpu: large}}}]`)
		run.Waits(v1alpha1.ReasonWaitingForNode)
		run.Set("steps/0/pod", map[string]string{})
		run.Succeeds()
	})

	It("pauses at once when admission refuses it", func() {
		space.Sh("kubectl label namespace " + space.Namespace + " pod-security.kubernetes.io/enforce=restricted")
		run := start(`steps: [{name: a, run: "true"}]`)
		pause := run.Pauses(v1alpha1.ReasonEnvironmentFault)
		Expect(pause.Message).To(ContainSubstring("violates PodSecurity"))

		By("needing settings for the step's own container only")
		run.Patch(`{defaults: {securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}}}`)
		run.Resume(pause)
		run.Succeeds()
	})
})

var _ = Describe("A run's end", func() {
	gone := func(run *rig.Run) func(context.Context) bool {
		return func(ctx context.Context) bool {
			return apierrors.IsNotFound(cluster.Client.Get(ctx, run.Key(), &v1alpha1.WorkflowRun{}))
		}
	}
	stored := func() string { return filepath.Join(options.Store, space.Namespace, "run") }

	It("comes at the first stall with abandonAfter: 0s", func() {
		run := start("abandonAfter: 0s\nsteps: [{name: a, run: echo the cause; exit 1}]")
		Expect(rig.Message(run.Await(HaveField("Phase", v1alpha1.PhaseAbandoned)))).To(ContainSubstring("the cause"))
	})

	It("deletes it after its time to live, and what it left after the retention period", func(ctx context.Context) {
		run := start("ttlAfterFinished: 1s\nsteps: [{name: a, run: echo x > file}]")
		Eventually(gone(run)).WithContext(ctx).Should(BeTrue())
		Expect(run.State().Result("a")).NotTo(BeNil())
		Expect(stored()).To(BeADirectory())

		kept := space.Run("kept")
		space.Apply(rig.Manifest("kept", withDefaults("steps: [{name: a, run: echo x > file}]")))
		kept.Succeeds()
		brief := options
		brief.Retention = time.Second
		useManager(plane.Config, brief)
		Eventually(run.Checkpoints).Should(BeEmpty())
		Eventually(stored).ShouldNot(BeAnExistingFile())
		Expect(kept.State().Result("a")).NotTo(BeNil())
		Expect(os.ReadDir(filepath.Dir(stored()))).To(HaveLen(1))
	})

	It("removes everything at once with clean", func(ctx context.Context) {
		run := start("steps: [{name: a, run: echo x > file; exit 1}]")
		run.Pauses(v1alpha1.ReasonStepFailed)
		run.Patch("{clean: true}")
		Eventually(gone(run)).WithContext(ctx).Should(BeTrue())
		Expect(run.Checkpoints()).To(BeEmpty())
		Expect(stored()).NotTo(BeAnExistingFile())
	})
})
