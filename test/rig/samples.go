package rig

import (
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// samples takes each sample to its end.
var samples = map[string]func(*Run){
	"release": func(run *Run) {
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		run.Sh("kubectl create secret generic registry --from-literal=token=s3cr3t-t0ken")
		run.Resume(pause)
		run.Succeeds()
		Expect(run.Starts()).To(Equal([]string{"build", "test", "publish", "publish"}))
		Expect(run.Text(run.State().Step("publish").Attempts[1].End.Log)).To(MatchRegexp(`^published app 1.4.0, .* with token \*\*\*\n$`))
	},
	"stuck": func(run *Run) {
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Debug).To(HaveSuffix(" build"))
	},
	"ci": func(run *Run) {
		run.Succeeds()
		Expect(run.Output("package", "files")).To(Equal("bin/greet\nreports/lint\nreports/test"))
	},
	"map-reduce": func(run *Run) {
		run.Succeeds()
		Expect(run.Output("reduce", "counts")).To(Equal("[4,4,5]"))
		Expect(run.Output("reduce", "commonest")).To(Equal("run"))
	},
	"ticket": func(run *Run) {
		pause := run.Await(HaveField("Reason", v1alpha1.ReasonDecisionRequired)).Pauses[0]
		Expect(pause.Message).To(SatisfyAll(ContainSubstring(`-echo "hello"`), ContainSubstring(`+echo "hello, $1"`)))
		run.Resume(pause)
		Expect(run.Succeeds().Spend).To(HaveKeyWithValue("usd", "1.6"))
		Expect(run.Starts()).To(Equal([]string{"source", "plan", "implement", "implement", "test", "implement", "test", "review", "publish"}))
		Expect(run.State().Step("implement").Attempts[0].End.Reason).To(Equal(v1alpha1.ReasonBudget))
	},
	"screen": func(run *Run) {
		run.Resume(run.Pauses(v1alpha1.ReasonDecisionRequired))
		run.Succeeds()
		Expect(run.Output("rank", "best")).To(HavePrefix(run.Output("report", "chosen") + "\n"))
		Expect(run.Output("report", "chosen")).To(MatchRegexp(`^\d+ compound-\d+$`))
	},
	"many-samples": func(run *Run) {
		Expect(JSON(run.Succeeds().Outputs)).To(MatchJSON(`{"richest": "s2"}`))
		Expect(run.Starts()).To(SatisfyAll(HaveLen(10), ContainElement("sample[s3]/split")))
	},
	"planner": func(run *Run) {
		run.Succeeds()
		Expect(run.Starts()).To(Equal([]string{
			"plan", "task[add]/implement", "task[add]/test", "task[subtract]/implement", "task[subtract]/test",
			"task[subtract]/implement", "task[subtract]/test", "task[multiply]/implement", "task[multiply]/test", "demo",
		}))
		Expect(run.Output("demo", "result")).To(Equal("21"))
	},
	"loop": func(run *Run) {
		Expect(JSON(run.Succeeds().Outputs)).To(MatchJSON(`{"root": 1.414216}`))
		Expect(run.Starts()).To(SatisfyAll(HaveLen(7), ContainElement("refine[3]/measure")))
	},
	"approval": func(run *Run) {
		pause := run.Pauses(v1alpha1.ReasonDecisionRequired)
		Expect(pause.Message).To(ContainSubstring("Summary: a fix for ENG-482"))
		run.Resume(pause)
		Expect(run.Succeeds().Spend).To(HaveKeyWithValue("usd", "0.4"))
		Expect(run.Starts()).To(Equal([]string{"implement", "deploy"}))
	},
}

// DescribeSamples adds a spec for each file in config/samples, run in the space that is then current.
func DescribeSamples(space func() *Space) bool {
	return Describe("The sample", func() {
		files, _ := filepath.Glob(filepath.Join(Root(), "config", "samples", "*.yaml"))
		for _, file := range files {
			name := strings.TrimSuffix(filepath.Base(file), ".yaml")
			It(name+" runs", func() {
				Expect(samples).To(HaveKey(name), "every sample needs a test")
				space().Sh("kubectl apply -f config/samples/" + name + ".yaml")
				samples[name](space().Run(name))
			})
		}
	})
}
