package ui

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// timed reports how long the page took to come to something, and the longest that it did not answer meanwhile.
func timed(what string, do func()) {
	GinkgoHelper()
	evaluate[bool](`window.longest = 0; window.watcher?.disconnect();
		(window.watcher = new PerformanceObserver(tasks => tasks.getEntries().forEach(task => longest = Math.max(longest, task.duration)))).observe({type: 'longtask'}); true`)
	began := time.Now()
	do()
	elements := evaluate[int]("document.querySelectorAll('*').length")
	AddReportEntry(what, fmt.Sprintf("%s; longest task past 50 ms: %.0f ms; %d elements", time.Since(began).Round(time.Millisecond), evaluate[float64]("longest"), elements))
	Expect(elements).To(BeNumerically("<", 5000), "the page holds only what can be read")
}

var _ = Describe("At scale, the page", Label("scale"), func() {
	BeforeEach(func() {
		if GinkgoLabelFilter() == "" {
			Skip("make bench-heavy runs this")
		}
	})

	It("lists 2,000 runs", func(ctx context.Context) {
		for i := range 2000 {
			run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: space.Namespace, Name: fmt.Sprint("run-", i)}}
			run.Spec.Steps = []v1alpha1.Step{{Name: "approve", Ask: &v1alpha1.Ask{Question: "Go on?"}}}
			Expect(cluster.Client.Create(ctx, run)).To(Succeed())
		}
		space.Run("run-1999").Pauses(v1alpha1.ReasonDecisionRequired)
		open("/")
		timed("list", func() { sees("h2", "Needs you2,000") })
		timed("filter", func() {
			focus("input[type=search]", "")
			keys("run-1234")
			Eventually(text).WithArguments("tbody a").Should(Equal("run-1234"))
		})
	})

	It("follows 5,000 items, and 1,000 steps", func() {
		run := start("run", `
steps:
- {name: list, run: seq 5000 > $REPRISE_OUTPUTS/all, outputs: [{name: all, type: lines}]}
- {name: each, forEach: {items: steps.list.outputs.all}, with: {I: item}, run: 'echo "item $I"; [ $I != 4321 ]'}`)
		run.Patience = 5 * time.Minute
		open(page("run"))
		timed("while they run", func() { run.Pauses(v1alpha1.ReasonStepFailed) })
		open("/")
		timed("first look", func() {
			task(page("run"))
			sees("aside li:first-child", "4321")
		})
		timed("an item's log", func() {
			press("aside a", "4321")
			sees(".log", "item 4321")
		})
		shoot("items")

		steps := "steps:"
		for i := range 1000 {
			steps += fmt.Sprintf("\n- {name: step-%d, run: exit %d}", i, i/900)
		}
		start("long", steps).Pauses(v1alpha1.ReasonStepFailed)
		timed("1,000 steps", func() {
			task(page("long"))
			sees(".grid", "step-900")
		})
		shoot("grid")
	})

	It("pages through a log of 50 MB", func() {
		start("run", "steps: [{name: a, run: seq 6400000}]").Succeeds()
		open("/")
		timed("its end", func() {
			task(page("run"))
			sees(".log", "6400000")
		})
		timed("its start", func() {
			press("button", "Start")
			Eventually(text).WithArguments(".log").Should(HavePrefix("1\n2\n"))
		})
		timed("a search", func() {
			fill("input[name=find]", "6234567")
			sees(".line.marked", "6234567")
		})
		Expect(evaluate[string]("document.querySelector('.marked a').dataset.number")).To(Equal("6234567"))
		shoot("log")
	})
})
