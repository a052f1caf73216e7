package ui

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("A confirmation", func() {
	gone := func() {
		GinkgoHelper()
		Eventually(evaluate[int]).WithArguments("document.querySelectorAll('dialog, [aria-busy]').length").Should(BeZero())
	}

	It("names its run, and is gone after any navigation", func() {
		run := start("release", twoDeployments)
		open("/")
		press("table a", "release")
		press("button", "Give the run up")
		sees("dialog h2", "release: Give the run up?")
		sees("dialog", "in namespace "+space.Namespace+", paused at step staging")
		shoot("abandon")
		evaluate[bool]("history.back(); true")
		sees("h1", "Runs")
		gone()

		By("staying on the run's page")
		task(page("release"))
		press("button", "Give the run up")
		sees("dialog", "ends for good")
		task(page("release") + "?step=production")
		gone()

		By("leaving before the plugin has said what would be lost")
		evaluate[bool](`const realFetch = fetch, { promise, resolve } = Promise.withResolvers();
			window.fetch = (url, options) => options.method === 'POST' ? promise.then(() => realFetch(url, options)) : realFetch(url, options);
			window.release = resolve; true`)
		press("button", "Give the run up")
		task(page("release") + "?step=staging")
		sees(".step h3", "staging")
		evaluate[bool]("release(); true")
		gone()
		Expect(run.Get().Status.Resumes).To(BeEmpty())
	})

	It("can only be cancelled once someone else has answered", func() {
		run := start("release", twoDeployments)
		open(page("release"))
		press("button", "Give the run up")
		aim := middleOf("dialog button", "Give it up")
		answerAs("alice", run, "staging", "choice: skip")
		sees("dialog", "Answered by alice, who chose skip. There is nothing left to confirm.")
		Expect(aim.shows("button:disabled")).To(Equal("Give it up"))
		shoot("overtaken")
		keys("\x1b")
		gone()
	})

	It("is needed for a choice that sends work back, whose cost the card shows", func() {
		run := start("release", `steps: [{name: other, run: exit 0}, {name: draft, run: exit 0}, {name: format, run: exit 0},
  {name: review, ask: {question: Good, choices: [ship, redo], fix: {redo: draft}}}]`)
		open(page("release"))
		sees(".sends-back", "The choice redo runs 2 finished steps again: draft, format.")
		press(".actions > button", "redo")
		sees("dialog", "The work of 2 steps would be lost")
		Expect(text("dialog li strong")).To(Equal("draft\nformat"))
		shoot("choice")
		Expect(run.Get().Status.Resumes).To(BeEmpty())
		press("dialog button", "Go on")
		run.Await(HaveField("Steps", HaveExactElements(
			HaveField("Attempts", int32(1)), HaveField("Attempts", int32(2)), HaveField("Attempts", int32(2)), HaveField("Name", "review"))))
	})

	It("is needed to cancel a moving run", func() {
		run := start("release", `hooks: [{name: tell, events: [abandoned], with: {X: steps.build.outputs.absent}, run: exit 0}]
steps: [{name: build, run: echo begun; sleep 600}]`)
		open(page("release"))
		sees(".log", "begun")
		press("button", "Cancel the run")
		press("dialog button", "Keep it")
		gone()
		Expect(run.Get().Spec.Cancel).To(BeEmpty())
		press("button", "Cancel the run")
		sees("dialog", "hooks are told")
		press("dialog button", "End it")
		sees("h1", "Cancelled")
		sees(".node", "Cancelled")
		sees(".entries", "1 dropped")
		shoot("cancelled")
		Expect(run.Get().Spec.Cancel).To(HavePrefix("Cancelled by "))
	})

	It("is needed to go on without failed items", func() {
		run := start("release", `steps: [{name: sample, forEach: {items: [good, corrupt]}, run: '[ $REPRISE_ITEM = good ]'}]`)
		open(page("release"))
		press("button", "Go on without the failed items")
		sees("dialog", "goes on without what has failed in sample")
		Expect(run.Get().Status.Resumes).To(BeEmpty())
		press("dialog button", "Go on")
		sees(".outlook", "Went on without: sample[corrupt]")
	})

	It("is needed to mark an effect as done", func() {
		run := start("release", "steps: [{name: pay, effect: true, run: exit 1}]")
		open(page("release"))
		press("button", "Go on without running it")
		sees("dialog", "The effect pay is recorded as done and does not run")
		shoot("done")
		Expect(run.Get().Status.Resumes).To(BeEmpty())
		press("dialog button", "Mark it as done")
		sees("h1", "Succeeded")
		Expect(run.Succeeds().Steps[0].Result).To(Equal(v1alpha1.OriginImported))
	})
})
