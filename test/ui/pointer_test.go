package ui

import (
	"fmt"

	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

type point struct{ X, Y float64 }

// corner is a place on the page with nothing to click.
var corner = point{2, 2}

// middleOf returns where the element is that matches a selector and shows some words.
func middleOf(selector, words string) point {
	GinkgoHelper()
	sees(selector, words)
	return evaluate[point](fmt.Sprintf(`(box => ({X: box.x + box.width / 2, Y: box.y + box.height / 2}))(
		[...document.querySelectorAll(%q)].find(element => element.innerText.includes(%q)).getBoundingClientRect())`, selector, words))
}

func (p point) hover() point {
	GinkgoHelper()
	Expect(chromedp.Do(browser, chromedp.MouseEvent(chromedp.MouseMoved, p.X, p.Y))).To(Succeed())
	return p
}

// click reports whether a click here made the page ask the plugin for an action.
func (p point) click() (acted bool) {
	GinkgoHelper()
	evaluate[bool](`window.realFetch ??= fetch; window.fetch = (url, options) => (acted ||= options.method === 'POST', realFetch(url, options)); window.acted = false`)
	Expect(chromedp.Do(browser, chromedp.MouseClickXY(p.X, p.Y))).To(Succeed())
	return evaluate[bool]("acted")
}

// shows returns the text of the closest element here that matches a selector.
func (p point) shows(selector string) string {
	GinkgoHelper()
	return evaluate[string](fmt.Sprintf(`document.elementFromPoint(%f, %f).closest(%q)?.innerText ?? ''`, p.X, p.Y, selector))
}

// setClock stops the page's clock at a time, so that no spec depends on how fast it runs.
func setClock(milliseconds int) {
	GinkgoHelper()
	evaluate[bool](fmt.Sprintf("performance.now = () => %d; true", 1_000_000+milliseconds))
}

// answerAs answers the pause of a step with kubectl, as another person would.
func answerAs(name string, run *rig.Run, step, options string) {
	GinkgoHelper()
	var pause v1alpha1.Pause
	run.Await(HaveField("Pauses", ContainElement(HaveField("Step", step), &pause)))
	run.Patch(fmt.Sprintf("{resume: [{pause: %s, by: %s, %s}]}", pause.ID, name, options))
}

const twoDeployments = `
steps:
- {name: staging, ask: {question: "Deploy to staging?", choices: [deploy, skip]}}
- {name: production, ask: {question: "Deploy to PRODUCTION?", choices: [deploy, skip]}}`

var _ = Describe("When a run changes under the pointer, the page", func() {
	AfterEach(func() { corner.hover() })

	It("keeps an answered card in place, with who answered and what was typed", func() {
		run := start("release", twoDeployments)
		open(page("release"))
		focus("input[name=note]", "")
		keys("checked the dashboards")
		aim := middleOf("button", "Choose deploy").hover()
		answerAs("alice", run, "staging", "choice: deploy, note: looks good")
		sees(".pause", "PRODUCTION")

		Expect(aim.shows(".pause")).To(SatisfyAll(ContainSubstring("Deploy to staging?"), ContainSubstring("Answered by alice, who chose deploy.\nNote: looks good")))
		Expect(middleOf("button", "Choose deploy")).To(Equal(aim))
		Expect(aim.click()).To(BeFalse())
		Expect(evaluate[[]string](`[...document.querySelectorAll('input[name=note]')].map(input => input.value)`)).To(Equal([]string{"checked the dashboards", ""}))
		shoot("answered")

		By("ignoring a click on the next card, which Dismiss has brought under the pointer")
		setClock(0)
		press("button", "Dismiss")
		Expect(aim.shows(".pause")).To(ContainSubstring("PRODUCTION"))
		Expect(aim.shows("button")).To(Equal("Choose deploy"))
		setClock(60_000)
		Expect(aim.click()).To(BeFalse())
		sees("#ignored", "That click did nothing")
		Expect(evaluate[string](`getComputedStyle(document.querySelector('button:hover')).cursor`)).To(Equal("not-allowed"))
		shoot("ignored")

		By("taking the click once the pointer has left and come back")
		corner.hover()
		Expect(aim.hover().click()).To(BeTrue())
		sees("h1", "Succeeded")
	})

	It("takes no click on a button that has only just appeared", func() {
		open(page("release"))
		setClock(0)
		start("release", twoDeployments)
		aim := middleOf("button", "Choose skip").hover()
		Expect(aim.click()).To(BeFalse())
		setClock(1000)
		Expect(aim.click()).To(BeTrue())
		sees(".ending", "who chose skip")
	})

	It("gives a pause with a new id a new card, with the text typed so far", func() {
		run := start("release", "steps: [{name: why, ask: {question: Why}}]")
		open(page("release"))
		focus("textarea", "")
		keys("because")
		aim := middleOf("button", "Answer, in").hover()
		answerAs("bob", run, "why", "choice: nonsense")
		sees(".ending", "The answer from bob was refused")
		sees(".pause:not(.closed)", "Why")
		Expect(aim.click()).To(BeFalse())
		shoot("refused")
		press("button", "Answer, in")
		sees(".ending", "Answer: because")
	})

	It("keeps a card's buttons in place when its commands change, and a more pressing pause opens", func() {
		run := start("release", `steps: [{name: build, run: echo one}, {name: ship, run: exit 1}]`)
		open(page("release"))
		aim := middleOf("button", "Run ship again").hover()
		run.Set("steps/0/run", "echo two")
		sees(".pause", "SpecChanged")
		Expect(aim.shows("button")).To(Equal("Run ship again"))
		Expect(aim.click()).To(BeFalse())
		shoot("changed")
	})

	It("keeps a link in place when a card appears above it", func() {
		start("release", `steps: [{name: build, run: 'until [ -e $SCRATCH/go ]; do sleep 0.05; done'}, {name: approve, ask: {question: Go}}]`)
		open(page("release"))
		aim := middleOf(".node", "build").hover()
		space.Sh("touch " + scratch + "/go")
		sees(".pause", "asks: Go")
		Expect(aim.shows("a")).To(ContainSubstring("build"))
	})

	It("keeps the order of the runs until the pointer leaves the list", func() {
		const question = "steps: [{name: go, ask: {question: Go, choices: [go]}}]"
		for _, name := range []string{"c", "b", "a"} {
			start(name, question).Pauses(v1alpha1.ReasonDecisionRequired)
		}
		open("/")
		Eventually(text).WithArguments("section:first-child tbody a").Should(Equal("a\nb\nc"))
		aim := middleOf("tbody a", "c").hover()
		answerAs("alice", space.Run("a"), "go", "choice: go")
		space.Sh("kubectl delete wfr b")
		start("d", question)
		sees("tbody", "Succeeded")
		sees(".gone a", "b")
		sees("tbody a", "d")
		Expect(text("tbody a")).To(HavePrefix("a\nb\nc\n"))
		Expect(aim.shows("a")).To(Equal("c"))
		shoot("held")
		corner.hover()
		Eventually(text).WithArguments("tbody a").Should(BeElementOf("d\nc\na", "c\nd\na"))
	})

	It("keeps a card usable when status has no more room for its pause", func() {
		steps := "steps:\n- {name: fails, needs: [], run: 'until [ -e $SCRATCH/go ]; do sleep 0.05; done; exit 1'}"
		for i := range 11 {
			steps += fmt.Sprintf("\n- {name: q%d, needs: [], ask: {question: Go, choices: [go%[1]d]}}", i)
		}
		run := start("release", steps)
		open(page("release"))
		sees("main", "Also paused: q10.")
		space.Sh("touch " + scratch + "/go")
		sees(".pause", "StepFailed")
		Expect(run.Get().Status.Pauses).NotTo(ContainElement(HaveField("Step", "q9")))
		press("button", "Choose go9")
		sees(".ending", "who chose go9")
	})
})
