package ui

import (
	"net/http"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

const markup = `<img src=x onerror="faults.push('markup ran')"><script>faults.push('script ran')</script><b>&amp;</b>`

var _ = Describe("The page", func() {
	It("shows why a run paused, resumes it, and sees it finish", func() {
		open("/")
		sees("main", "No runs in "+space.Namespace+" yet")
		review("empty")
		space.Sh("kubectl apply -f config/samples/release.yaml")
		sees("section:first-child", "Needs you")
		press("table a", "release")
		sees(".pause h2", "Step publish failed after 1 attempt")
		sees(".pause", "A resume reuses 2 steps and runs 1")
		sees(".command", space.Run("release").Pauses(v1alpha1.ReasonStepFailed).Commands[0].Run)
		sees(".pause", "kubectl reprise debug release -n "+space.Namespace+" publish")
		sees(".log", "token")
		review("paused")

		space.Sh("kubectl create secret generic registry --from-literal=token=s3cr3t-t0ken")
		focus("input[name=note]", "")
		keys("added the token")
		press("button", "Run publish again")
		sees("h1", "Succeeded")
		Expect(text(".node small")).To(Equal("Reused\nReused\nRan · 2 tries"))
		sees(".log", "with token ***")
		sees(".entries", "added the token")
		sees(".ending", "Note: added the token")
		Expect(text(".pause:not(.closed)")).To(BeEmpty())
		press(".history summary", "events")
		review("succeeded")
		press(".attempts a", "1")
		sees(".provenance", "exit code 1")
		sees(".outcome", "StepFailed")
		Expect(text(".timing")).To(MatchRegexp(`(?s)pod start \d.*command \d.*in a new pod`))
	})

	It("shows what a step found in its cache, and what it saved", func() {
		start("run", `steps:
- {name: fill, caches: [{name: tools, path: ~/tools}], run: touch ~/tools/x}
- {name: use, caches: [{name: tools, path: ~/tools}], run: ls ~/tools}`).Succeeds()
		open(page("run") + "?step=use")
		sees(".step", "cache tools: hit from fill of run run, scope default")
		press(".history summary", "events")
		sees(".history", "cache tools: miss")
	})

	It("answers a choice and a question in free text", func() {
		run := start("run", `
steps:
- {name: pick, ask: {question: Ship it, choices: [ship, drop]}}
- {name: why, ask: {question: Why}}
- {name: tell, with: {C: steps.pick.outputs.choice, A: steps.why.outputs.answer}, run: 'echo "$C: $A" > $REPRISE_OUTPUTS/told'}`)
		open(page("run"))
		press("button", "Choose drop")
		fill("textarea", " \n")
		press("button", "Answer, in your own words")
		sees(".problem", "Write your answer first")
		fill("textarea", "it's $(late)")
		review("answer")
		press("button", "Answer, in your own words")
		sees("h1", "Succeeded")
		task(page("run") + "?step=tell&tab=outputs")
		sees(".outputs", "drop: it's $(late)")
		Expect(run.Get().Status.Resumes).To(HaveEach(HaveField("By", Not(BeEmpty()))))
		press(".node", "pick")
		sees(".answer", run.Get().Status.Resumes[0].By+" chose drop")
	})

	It("shows markup as text, wherever it comes from", func() {
		start("run", `
inputs: {markup: `+rig.JSON(markup)+`}
steps:
- name: make
  forEach: {items: ['<u>item']}
  with: {M: inputs.markup}
  run: 'echo "$M" | tee "<i>.html" $REPRISE_OUTPUTS/out; reprise note "$M"; printf "\033[31mred\033[0m\n"; until [ -e $SCRATCH/go ]; do sleep 0.05; done; echo "the end"'
- {name: judge, check: {}, with: {M: inputs.markup}, run: 'reprise finding "$M"; exit 1'}`)
		open(page("run"))
		press("aside a", "<u>item")
		sees(".log", markup+"\nred")
		space.Sh("touch " + scratch + "/go")
		sees(".log", "the end")
		press(".tabs a", "Outputs")
		sees(".outputs", markup)
		press(".tabs a", "Files")
		sees(".file", "<i>.html")
		sees(".diff", "+"+markup)
		sees(".pause", markup)
		Expect(strings.Count(text(".entries"), markup)).To(Equal(2))
		Expect(evaluate[int]("document.querySelectorAll('main :is(img, script, b, i, u)').length")).To(BeZero())
	})

	It("shows what an action would lose before it is taken", func() {
		run := start("run", `steps: [{name: build, run: echo one}, {name: test, run: "true"}, {name: ship, run: exit 1}]`)
		run.Pauses(v1alpha1.ReasonStepFailed)
		run.Set("steps/0/run", "echo two")
		open(page("run"))
		sees(".node small", "Stale\nStale")
		press("button", "Go on, adopting")
		sees("dialog", "build because run changed")
		review("loss")
		press("dialog button", "Cancel")
		Eventually(text).WithArguments("dialog, .pause[aria-busy]").Should(BeEmpty())
		Expect(run.Get().Status.Resumes).To(BeEmpty())

		press("button", "Go on, adopting")
		press("dialog button", "Go on")
		run.Await(HaveField("Revision", int32(2)))
		sees(".pause", "StepFailed")
		Eventually(text).WithArguments(".pause:not(.closed)").ShouldNot(ContainSubstring("SpecChanged"))
		press("button", "Give the run up")
		press("dialog button", "Give it up")
		sees("h1", "Abandoned")
	})

	It("raises a budget and lifts a suspension", func() {
		run := start("run", "suspend: true\nbudget: {usd: 1, other: 5}\nsteps: [{name: a, run: reprise usage usd=2}, {name: b, run: echo b}]")
		open(page("run"))
		press("button", "Go on")
		press("button", "Raise usd to 4")
		sees("h1", "Succeeded")
		Expect(run.Get().Spec.Budget).To(HaveLen(2))
	})

	It("puts what needs a person first, filters, and shows each side of a run", func() {
		space.Sh("kubectl apply -f config/samples/ticket.yaml -f config/samples/release.yaml -f config/samples/ci.yaml -f config/samples/screen.yaml")
		start("nightly", "steps: [{name: train, run: 'echo epoch 1; sleep 600'}]")
		space.Run("ticket").Await(HaveField("Reason", v1alpha1.ReasonDecisionRequired))
		space.Run("screen").Pauses(v1alpha1.ReasonDecisionRequired)
		space.Run("ci").Succeeds()
		open("/")
		Eventually(text).WithArguments("section:first-child tbody a").Should(WithTransform(strings.Fields, ConsistOf("ticket", "release", "screen")))
		Expect(text("section:last-child tbody a")).To(Equal("nightly\nci"))
		review("list")
		focus("select[name=reason]", "")
		keys("S")
		Eventually(text).WithArguments("tbody a").Should(Equal("release"))
		focus("input[type=search]", "")
		keys("zz")
		sees("main", "No run matches")

		task(page("ticket") + "?step=implement&tab=files")
		sees(".diff", `+echo "hello, $1"`)
		Expect(evaluate[[]string](`[...document.querySelectorAll(".span.waits")].map(bar => bar.title.split(",")[0])`)).To(Equal([]string{"Paused (Budget)", "Paused (DecisionRequired)"}))
		review("ticket")
		task(page("ci"))
		sees("h1", "Succeeded")
		review("branches")
		space.Sh(plugin + " fork screen --name strict --input cutoff=70 --detach -n " + space.Namespace)
		task(page("strict") + "?step=score&item=compound-3&tab=files")
		sees(".facts", "Forked from\nscreen")
		sees(".provenance", "Ran in screen")
		sees(".pause", "Which of the best")
		review("fork")
	})

	It("shows findings, and a pass that has gone stale", func() {
		start("run", `
steps:
- {name: write, run: echo one > main.go}
- {name: test, check: {}, run: "true"}
- {name: format, run: echo two > main.go}
- {name: review, check: {}, run: 'reprise finding --id naming --deferrable "x is a poor name"; exit 1'}`)
		open(page("run"))
		sees(".entries", "naming from review")
		sees(".entries", "test: main.go")
		sees(".node", "Stale")
		review("findings")
		press("button", "Accept the deferrable findings")
		sees("h1", "Succeeded")
	})

	It("names the trigger of a run", func() {
		start("run", `steps: [{name: a, ask: {question: Why}}]`).Sh("kubectl label wfr run reprise.dev/trigger=nightly")
		open(page("run"))
		sees(".facts", "Trigger\nnightly")
	})

	It("says what is wrong when a run is not there, or the plugin has stopped", func() {
		stop := open(page("nobody"))
		sees(".problem", `There is no run "nobody"`)
		review("missing")
		start("nobody", "steps: [{name: a, run: echo a}]")
		sees("h1", "Succeeded")
		stop()
		sees("#trouble", "kubectl reprise ui has stopped")
		shoot("stopped")
	})
})

var _ = Describe("The server", func() {
	It("serves nobody without the token, for another host, or from another site", func() {
		run := start("run", "steps: [{name: a, run: exit 1}]")
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		address, _ := serve()
		status := func(method, address string, header ...string) int {
			request, err := http.NewRequest(method, address, strings.NewReader(`{"pause":"`+pause.ID+`","purpose":"run a again"}`))
			Expect(err).NotTo(HaveOccurred())
			for pair := range slices.Chunk(header, 2) {
				request.Header.Set(pair[0], pair[1])
			}
			request.Host = request.Header.Get("Host")
			response, err := http.DefaultClient.Do(request)
			Expect(err).NotTo(HaveOccurred())
			Expect(response.Body.Close()).To(Succeed())
			return response.StatusCode
		}
		origin := address[:strings.LastIndex(strings.TrimSuffix(address, "/"), "/")]
		Expect(origin).To(HavePrefix("http://127.0.0.1:"))
		for method, path := range map[string]string{http.MethodGet: "api/runs", http.MethodPost: "api/runs" + page("run") + "/act"} {
			Expect(status(method, origin+"/"+path)).To(Equal(http.StatusForbidden))
			Expect(status(method, origin+"/"+strings.Repeat("A", 26)+"/"+path)).To(Equal(http.StatusForbidden))
			Expect(status(method, address+path, "Host", "rebound.example")).To(Equal(http.StatusForbidden))
			Expect(status(method, address+path, "Origin", "http://127.0.0.1:1")).To(Equal(http.StatusForbidden))
			Expect(status(method, address+path, "Sec-Fetch-Site", "same-site")).To(Equal(http.StatusForbidden))
		}
		Expect(run.Get().Status.Resumes).To(BeEmpty())
		Expect(status(http.MethodPost, address+"api/runs"+page("run")+"/act", "Origin", origin)).To(Equal(http.StatusOK))
		Expect(run.Get().Status.Resumes).To(HaveLen(1))
	})
})
