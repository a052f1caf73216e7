package ui

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("To act, the page", func() {
	It("starts a template, runs it again in each way, compares the runs, and lists them", func() {
		const name = "nightly-screen-of-all-the-liver-samples-with-a-long-name"
		space.Apply(rig.Template(v1alpha1.TemplateKind, "screen", `
description: Screens samples.
parameters:
- {name: sample, description: The sample to screen}
- {name: cutoff, default: 50}
- {name: strict, default: false}
- {name: tags, default: [a]}
defaults: {image: any}
steps:
- {name: fetch, caches: [{name: tools, path: ~/tools}], run: touch ~/tools/x}
- {name: score, with: {S: inputs.sample, C: inputs.cutoff + 1}, run: 'echo "$S $C" > $REPRISE_OUTPUTS/score'}`))
		open("/templates")
		sees("tbody", "Screens samples.")
		review("templates")
		press("tbody button", "Start")
		fill("dialog [name=sample]", markup)
		fill("dialog [name=cutoff]", "many")
		fill("dialog [name=run-name]", name)
		press("dialog button", "Start the run")
		sees("dialog .problem", `this parameter takes a number, and "many" is not one`)
		review("start")
		fill("dialog [name=cutoff]", "60")
		press("dialog button", "Start the run")
		sees("h1", "Succeeded")
		press(".tabs a", "Outputs")
		sees(".outputs", markup+" 61")
		review("finished")

		// again starts a run from the first, and waits for it.
		again := func(selector, button, newName string, fields ...string) v1alpha1.WorkflowRunStatus {
			GinkgoHelper()
			task(page(name) + "?step=score")
			sees("h1", name)
			press(selector, button)
			fill("dialog [name=run-name]", newName)
			if fields != nil {
				fill("dialog [name="+fields[0]+"]", fields[1])
			}
			press("dialog .primary", "")
			sees("h1", newName+"\nSucceeded")
			return space.Run(newName).Succeeds()
		}
		results := func(origins ...any) OmegaMatcher {
			return HaveField("Steps", HaveExactElements(HaveField("Result", origins[0]), HaveField("Result", origins[1])))
		}
		Expect(again(".run > .controls button", "Run again", "anew")).To(SatisfyAll(results(v1alpha1.OriginRan, v1alpha1.OriginRan), HaveField("Lineage", BeNil())))
		Expect(again(".step button", "Run again from here", "from-score")).To(results(v1alpha1.OriginReused, v1alpha1.OriginRan))
		Expect(again("button", "Reproduce", "check").Lineage.Mode).To(Equal(v1alpha1.ModeReproduce))
		Expect(again("button", "Fork", "strict", "cutoff", "70")).To(results(v1alpha1.OriginReused, v1alpha1.OriginRan))
		press("button", "Fork")
		fill("dialog [name=run-name]", "anew")
		press("dialog .primary", "")
		sees("dialog .problem", "A run named anew exists")
		press("dialog button", "Close")

		press(".facts a", "compare")
		sees(".outlook", "They differ in: inputs, outputs.")
		sees(".comparison", markup+" 71")
		review("compare")

		start("holder", "locks: [{name: database}]\nsteps: [{name: a, ask: {question: Go}}]").Pauses(v1alpha1.ReasonDecisionRequired)
		space.Sh("kubectl label wfr strict team=liver; kubectl apply -f config/samples/triggers/nightly.yaml")
		for section, words := range map[string]string{"Locks": "database\t1\tHeld\tholder", "Caches": "tools", "Triggers": "30 2 * * MON-FRI"} {
			press("#sections a", section)
			sees("tbody", words)
			review(strings.ToLower(section))
		}
		task("/?template=screen")
		Eventually(count).WithArguments("tbody a").Should(Equal(5))
		review("filtered")
		fill("input[name=labels]", "team in (")
		sees(".problem", "Write labels as kubectl takes them")
		fill("input[name=labels]", "team=liver")
		Eventually(text).WithArguments("tbody a").Should(Equal("strict"))

		By("coming back to the list as it was left")
		press("tbody a", "strict")
		sees("h1", "strict")
		press("#sections a", "Runs")
		Eventually(text).WithArguments("tbody a").Should(Equal("strict"))
		evaluate[bool]("document.body.style.paddingBottom = '2000px'; scrollTo(0, 120); true")
		evaluate[bool]("document.querySelector('tbody a').focus({preventScroll: true}); true")
		keys("\r")
		sees("h1", "strict")
		evaluate[bool]("history.back(); true")
		Eventually(evaluate[string]).WithArguments("document.activeElement.innerText + ' ' + scrollY").Should(Equal("strict 120"))
	})

	It("suspends, stops a step, edits it after a preview, goes back to a step, and imports a result", func() {
		run := start("run", `
steps:
- {name: fetch, run: echo data > data}
- name: work
  steps: [{name: train, run: echo begun; sleep 600}]
- {name: publish, outputs: [{name: version, type: number}], run: exit 1}
outputs: [{name: version, value: steps.publish.outputs.version + 1}]`)
		open(page("run") + "?step=work/train")
		sees(".log", "begun")
		review("moving")
		press("button", "Stop this step")
		fill("dialog [name=reason]", "wrong data")
		press("dialog button", "Stop it")
		sees(".pause", "wrong data")

		By("editing")
		press(".pause button", "Edit the step")
		focus("dialog textarea", "")
		Expect(evaluate[string]("document.activeElement.value")).To(Equal("name: train\nrun: echo begun; sleep 600\n"))
		for edit, problem := range map[string]string{"name: train\nrun: [": "invalid YAML", "name: train\nrun: x\nneeds: [nothing]": "nothing"} {
			fill("dialog textarea", edit)
			press("dialog button", "Preview")
			sees("dialog .problem", problem)
		}
		fill("dialog textarea", "name: train\nrun: echo mended; until [ -e $SCRATCH/go ]; do sleep 0.05; done")
		press("dialog button", "Preview")
		sees("dialog .preview", "A resume reuses 1 step")
		review("edit")
		Expect(run.Get().Status.Revision).To(BeEquivalentTo(1))
		press("dialog button", "Resume")
		sees(".log", "mended")

		By("suspending")
		press("button", "Suspend")
		press("dialog button", "Suspend it")
		Eventually(run.Get).Should(HaveField("Spec.Suspend", true))
		Eventually(count).WithArguments("dialog").Should(BeZero())
		space.Sh("touch " + scratch + "/go")
		run.Pauses(v1alpha1.ReasonSuspended)
		press(".pause:not(.closed) button", "Go on")
		sees(".pause", "StepFailed")
		Eventually(count).WithArguments(".pause").Should(Equal(1), "no answered card stays above the failure")

		By("going back to a step")
		press(".node", "fetch")
		sees(".step h3", "fetch")
		press(".step button", "Run again from here")
		sees("dialog .preview", "some of them again")
		review("from")
		press("dialog button", "Resume")
		run.Await(HaveField("Steps", ContainElement(SatisfyAll(HaveField("Name", "publish"), HaveField("Attempts", int32(2))))))
		pause := run.Pauses(v1alpha1.ReasonStepFailed)

		By("importing")
		press(`.pause[data-key="`+pause.ID+`"] button`, "Import a result")
		fill("dialog [name=source]", "published by hand")
		fill("dialog [name=version]", "seven")
		press("dialog button", "Preview")
		sees("dialog .problem", "version")
		fill("dialog [name=version]", "7")
		press("dialog button", "Preview")
		sees("dialog", "publish is recorded as done and does not run")
		review("import")
		press("dialog button", "Resume")
		sees("h1", "Succeeded")
		Expect(string(run.Succeeds().Outputs["version"].Raw)).To(Equal("8"))
	})
})
