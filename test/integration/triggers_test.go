package integration

import (
	"fmt"
	"strings"
	"time"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// Runs that need no pod: one waits for an answer, and the other succeeds at once.
const (
	askingRun = "run: {steps: [{name: a, ask: {question: Go on}}]}"
	emptyRun  = "run: {steps: [{name: a, when: 'false', ask: {question: Go on}}]}"
)

func applyTrigger(spec string) *rig.Trigger {
	GinkgoHelper()
	space.Apply(rig.TriggerManifest("trigger", spec))
	return space.Trigger("trigger")
}

func latestOutcome(outcome v1alpha1.TriggerOutcome) OmegaMatcher {
	return HaveField("Events", WithTransform(func(events []v1alpha1.TriggerEvent) []v1alpha1.TriggerEvent { return events[:min(1, len(events))] },
		ConsistOf(HaveField("Outcome", outcome))))
}

var _ = Describe("A trigger with a schedule", func() {
	// daily is a schedule whose latest tick came some minutes ago. The status is then set back, as downtime leaves it.
	daily := func(minutesAgo int) (cron string, tick time.Time) {
		tick = time.Now().UTC().Truncate(time.Minute).Add(-time.Duration(minutesAgo) * time.Minute)
		return fmt.Sprintf("%d %d * * *", tick.Minute(), tick.Hour()), tick
	}
	owe := func(trigger *rig.Trigger, tick time.Time) v1alpha1.TriggerStatus {
		GinkgoHelper()
		trigger.Is(v1alpha1.TriggerScheduled)
		status := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status": {"nextTick": %q}}`, tick.Format(time.RFC3339)))
		wake := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata": {"annotations": {"woken": %q}}}`, time.Now()))
		Expect(space.Client.Status().Patch(GinkgoT().Context(), trigger.Object(), status)).To(Succeed())
		Expect(space.Client.Patch(GinkgoT().Context(), trigger.Object(), wake)).To(Succeed())
		return trigger.Await(HaveField("NextTick.Time", BeTemporally(">", time.Now())))
	}
	tickAt := func(trigger *rig.Trigger, minutesAgo int) v1alpha1.TriggerEvent {
		GinkgoHelper()
		cron, tick := daily(minutesAgo)
		trigger.Patch("{schedule: {cron: " + cron + "}}")
		return owe(trigger, tick).Events[0]
	}
	// distant has no tick while a spec lasts.
	distant := func() string {
		cron, _ := daily(120)
		return "schedule: {cron: " + cron + "}\n"
	}

	It("starts only the latest missed tick, once, and shows the last and the next", func() {
		cron, tick := daily(5)
		trigger := applyTrigger("schedule: {cron: " + cron + "}\nwith: {at: event.time}\n" +
			"run: {inputs: {fixed: 1}, steps: [{name: a, ask: {question: A}}, {name: b, needs: [], ask: {question: B}}]}")
		space.Sh("kubectl label rtrg trigger team=a app.kubernetes.io/instance=gitops")
		name := "trigger-" + tick.Format("20060102-1504")
		Expect(owe(trigger, tick.AddDate(0, 0, -3)).Events).To(HaveExactElements(HaveField("Run", name), HaveField("Outcome", v1alpha1.OutcomeMissed)))
		run := space.Run(name)
		run.Await(HaveField("Pauses", HaveLen(2))) // needs: [] has arrived
		Expect(rig.JSON(run.Get().Spec.Inputs)).To(MatchJSON(fmt.Sprintf(`{"fixed": 1, "at": %q}`, tick.Format(time.RFC3339))))
		Expect(run.Get().Labels).To(Equal(map[string]string{"team": "a", v1alpha1.TriggerLabel: "trigger"}))
		trigger.Await(HaveField("LastRun.Name", name))
		Expect(space.Sh("kubectl get rtrg")).To(MatchRegexp(`NAME +SCHEDULE +REASON +ACTIVE +LAST +NEXT +AGE\ntrigger .* Scheduled +1 +\d+s +%s `, tick.AddDate(0, 0, 1).Format(time.RFC3339)))

		By("losing the write to status, with the run there and with it deleted")
		Expect(owe(trigger, tick)).To(latestOutcome(v1alpha1.OutcomeRepeated))
		space.Sh("kubectl delete wfr " + name)
		Expect(owe(trigger, tick)).To(latestOutcome(v1alpha1.OutcomeRepeated))
		Expect(trigger.Runs()).To(BeEmpty())
	})

	It("starts nothing for a tick that is past its deadline", func() {
		trigger := applyTrigger(distant() + askingRun)
		Expect(tickAt(trigger, 62).Message).To(ContainSubstring("schedule.deadline had passed"))
		Eventually(space.Sh).WithArguments("kubectl events --for runtrigger/trigger").Should(MatchRegexp("Warning +Missed"))
		Expect(trigger.Runs()).To(BeEmpty())
	})

	It("counts a paused run for each kind of overlap", func() {
		trigger := applyTrigger(distant() + askingRun)
		first, second := space.Run(tickAt(trigger, 50).Run), space.Run(tickAt(trigger, 40).Run)
		first.Pauses(v1alpha1.ReasonDecisionRequired)
		second.Pauses(v1alpha1.ReasonDecisionRequired)
		trigger.Patch("{overlap: Skip}")
		Expect(tickAt(trigger, 30).Message).To(HaveSuffix("overlap is Skip and run " + second.Name + " is paused."))
		for _, run := range []*rig.Run{first, second} {
			run.Patch("{cancel: enough}")
			run.Await(HaveField("Phase", v1alpha1.PhaseAbandoned))
		}
		Expect(tickAt(trigger, 25).Outcome).To(Equal(v1alpha1.OutcomeCreated))

		trigger.Patch("{overlap: Replace}")
		older := space.Run(tickAt(trigger, 20).Run)
		older.Pauses(v1alpha1.ReasonDecisionRequired)
		newer := space.Run(tickAt(trigger, 10).Run)
		Expect(rig.Message(older.Await(HaveField("Reason", v1alpha1.ReasonCancelled)))).To(ContainSubstring(newer.Name))
		newer.Pauses(v1alpha1.ReasonDecisionRequired)
	})

	It("keeps the newest finished runs and every paused one, and leaves them all when it is deleted", func() {
		trigger := applyTrigger(distant() + "keep: {succeeded: 1, abandoned: 0}\n" + askingRun)
		paused, cancelled := tickAt(trigger, 50).Run, tickAt(trigger, 40).Run
		space.Run(cancelled).Patch("{cancel: enough}")
		trigger.Patch("{" + emptyRun + "}")
		tickAt(trigger, 30)
		newest := tickAt(trigger, 20).Run
		Eventually(trigger.Runs).Should(ConsistOf(paused, newest))
		Expect(space.Run(paused).Get().OwnerReferences).To(BeEmpty())
	})

	It("has no tick while it is suspended, and is healthy then", func() {
		trigger := applyTrigger("schedule: {cron: '* * * * *'}\nsuspend: true\n" + askingRun)
		Expect(trigger.Await(HaveField("Reason", v1alpha1.TriggerSuspended)).NextTick).To(BeNil())
		showsHealth("Healthy", kstatus.CurrentStatus)
		trigger.Patch("{suspend: false}")
		trigger.Await(HaveField("NextTick.Time", BeTemporally("~", time.Now(), 2*time.Minute)))
	})

	It("says that its template is missing or does not fit, until that is repaired", func() {
		trigger := applyTrigger(distant() + "with: {day: event.time}\nrun: {template: report}")
		Expect(trigger.Is(v1alpha1.TriggerInvalidRun)).To(Equal("spec.run.template: there is no RunTemplate report in this namespace"))
		showsHealth("Degraded", kstatus.FailedStatus)
		space.Apply(rig.Template(v1alpha1.TemplateKind, "report", "steps: [{name: a, ask: {question: Why}}]"))
		Eventually(trigger.Is).WithArguments(v1alpha1.TriggerInvalidRun).Should(HavePrefix("spec.with.day: template report has no such parameter"))
		space.Apply(rig.Template(v1alpha1.TemplateKind, "report", "parameters: [{name: day}]\nsteps: [{name: a, ask: {question: Why}}]"))
		trigger.Is(v1alpha1.TriggerScheduled)
		showsHealth("Healthy", kstatus.CurrentStatus)
	})

	DescribeTable("says what is wrong with", func(spec string, reason v1alpha1.TriggerReason, message string) {
		Expect(applyTrigger(spec).Is(reason)).To(HavePrefix(message))
	},
		Entry("its cron line", "schedule: {cron: '61 * * * *'}\n"+askingRun, v1alpha1.TriggerInvalidSpec, `spec.schedule.cron: "61 * * * *": `),
		Entry("a misspelt field of its run", "schedule: {cron: '@yearly'}\nrun: {template: a, failfast: true}", v1alpha1.TriggerInvalidRun, `spec.run: unknown field "spec.failfast"`),
		Entry("a quantity that would take hours to read", "schedule: {cron: '@yearly'}\nrun: {template: a, workspace: {sizeLimit: '1e-999999999'}}",
			v1alpha1.TriggerInvalidRun, "spec.run: spec.workspace.sizeLimit: Invalid value"),
		Entry("a quantity that Go cannot read", "webhook: {sender: HMAC, secretRef: {name: a}, listener: {resources: {limits: {cpu: '1e1.5'}}}}\n"+askingRun,
			v1alpha1.TriggerInvalidSpec, "spec: quantities must match"),
	)

	It("is refused by the API server without one source of events, or with a name that its runs cannot have", func() {
		applyTrigger(distant() + askingRun)
		for manifest, complaint := range map[string]string{
			rig.TriggerManifest("none", askingRun):                                                      "exactly one of schedule and webhook",
			rig.TriggerManifest(strings.Repeat("a", 48), distant()+askingRun):                           "at most 47 characters",
			rig.TriggerManifest("trigger", "webhook: {sender: HMAC, secretRef: {name: a}}\n"+askingRun): "cannot change between",
		} {
			output, _ := space.Try("kubectl apply -f -", manifest)
			Expect(output).To(ContainSubstring(complaint))
		}
	})
})

// showsHealth checks how Argo CD and Flux see the trigger.
func showsHealth(argo string, flux kstatus.Status) {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.TriggerKind))
	Expect(space.Client.Get(GinkgoT().Context(), client.ObjectKey{Namespace: space.Namespace, Name: "trigger"}, object)).To(Succeed())
	var settings corev1.ConfigMap
	Expect(yaml.UnmarshalStrict([]byte(read("config", "gitops", "argocd-cm.yaml")), &settings)).To(Succeed())
	health := (&argoCD{healthScript: settings.Data["resource.customizations.health.reprise.dev_RunTrigger"]}).health(object)
	Expect(gitOpsView{health.Status, fluxHealth("flux-wait.yaml", object), fluxHealth("flux-accepted.yaml", object)}).To(Equal(gitOpsView{argo, flux, flux}))
	Expect(health.Message).NotTo(BeEmpty())
}
