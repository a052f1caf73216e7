package integration

import (
	"encoding/json"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A check", func() {
	It("gives the fixer its findings whole, the changed paths and the baseline, and changes nothing itself", func() {
		run := start(`
steps:
- {name: source, run: echo original > code; echo same > other}
- name: implement
  run: |
    echo "$(cat code) edited" > code; ls > $REPRISE_OUTPUTS/files
    cp $REPRISE_CONTEXT $REPRISE_OUTPUTS/context; cp "$(reprise baseline)/code" $REPRISE_OUTPUTS/baseline
- name: test
  check: {fix: [implement]}
  run: |
    echo "saw $(cat code)" > $REPRISE_OUTPUTS/report
    grep -q "edited edited" code || { seq 5000 | reprise finding --id long --location code:1; status=1; }
    echo mangled > code; touch litter; exit ${status:-0}`)
		Expect(run.Succeeds().Steps[1].Rounds).To(BeEquivalentTo(1))
		var context struct {
			Changed  []string
			Findings []protocol.OpenFinding
		}
		Expect(json.Unmarshal([]byte(run.Output("implement", "context")), &context)).To(Succeed())
		Expect(context.Changed).To(Equal([]string{"code"}))
		Expect(context.Findings).To(ConsistOf(SatisfyAll(HaveField("ID", "long"), HaveField("Message", MatchRegexp(`(?s)^1\n.*\n5000\n?$`)))))
		Expect([]string{run.Output("implement", "baseline"), run.Output("implement", "files")}).To(Equal([]string{"original", "code\nother"}))

		attempts, producers := run.State().Step("test").Attempts, run.State().Step("implement").Attempts
		Expect(attempts[0].End.Outputs).To(HaveKeyWithValue("report", HaveField("Text", "saw original edited")))
		Expect(attempts).NotTo(ContainElement(HaveField("Runner.UID", BeElementOf(producers[0].Runner.UID, producers[1].Runner.UID))))
	})

	It("that refuses is not passed by any resume option", func() {
		run := start(`
steps:
- {name: implement, run: date +%N > code}
- {name: test, check: {}, run: reprise finding --id bug it is wrong}
- {name: publish, effect: true, run: echo publish >> $SCRATCH/ran}`)
		for _, options := range []string{
			"", "adopt: true", "fresh: true", "from: implement", "from: publish", "keepFiles: true", "repeat: [publish]", "prefer: test",
			"choice: ship", "answer: fine", "defer: [bug]", "import: {source: me}",
		} {
			run.Patch(fmt.Sprintf("{resume: [{pause: %s, %s}]}", run.Pauses(v1alpha1.ReasonCheckRefused).ID, options))
		}
		run.Pauses(v1alpha1.ReasonCheckRefused)
		run.Set("steps/1/run", "true")
		run.Patch(fmt.Sprintf("{resume: [{pause: %s}]}", run.Pauses(v1alpha1.ReasonSpecChanged).ID))
		run.Pauses(v1alpha1.ReasonSpecChanged)
		Expect(witnessed()).To(BeEmpty())
	})

	It("judges again before an effect when its files have changed, and not for what git ignores", func() {
		run := start(`
steps:
- {name: source, run: git init -q .; echo good > code; echo /out > .gitignore}
- {name: test, check: {}, run: echo test >> $SCRATCH/ran; grep -q good code}
- {name: build, run: mkdir out; touch out/app code; git add .}
- {name: stage, effect: true, run: echo stage >> $SCRATCH/ran}
- {name: spoil, run: echo bad > code}
- {name: publish, effect: true, run: echo publish >> $SCRATCH/ran}`)
		run.Pauses(v1alpha1.ReasonCheckRefused)
		Expect(run.Get().Status.Gaps).To(Equal([]v1alpha1.Gap{{Check: "test", Paths: []string{"code"}, PathCount: 1}}))
		Expect(witnessed()).To(Equal([]string{"test", "stage", "test"}))

		run.Set("steps/4/run", "echo good too > code")
		run.Resume(run.Pauses(v1alpha1.ReasonSpecChanged))
		Expect(run.Succeeds().Gaps).To(BeEmpty())
		Expect(witnessed()[3:]).To(Equal([]string{"test", "publish"}))
	})

	It("has a deferral recorded and shown", func() {
		run := start(`steps: [{name: review, check: {}, run: reprise finding --id naming --deferrable a poor name}]`)
		run.Resume(run.Pauses(v1alpha1.ReasonDecisionRequired))
		status := run.Succeeds()
		Expect(rig.Message(status)).To(ContainSubstring("Deferred: naming of review"))
		Expect(status.Findings).To(ConsistOf(HaveField("State", v1alpha1.FindingDeferred)))
	})

	It("with coverage does not pass by looking away", func() {
		run := start(`
steps:
- {name: implement, run: touch seen unseen}
- {name: review, check: {fix: [implement], coverage: true}, run: echo seen > $REPRISE_OUTPUTS/coverage}`)
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Message).To(ContainSubstring("unseen"))
	})
})

var _ = Describe("A step that leaves its mustChange paths alone", func() {
	It("makes no progress the second time", func() {
		run := start(`steps: [{name: implement, mustChange: [src/], retry: {attempts: 9, backoff: 0s}, run: echo ran >> $SCRATCH/ran; touch notes}]`)
		Expect(run.Pauses(v1alpha1.ReasonNoProgress).Message).To(ContainSubstring("src/"))
		Expect(witnessed()).To(HaveLen(2))
	})
})
