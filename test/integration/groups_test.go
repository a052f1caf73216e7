package integration

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// pauseOf waits until a run rests with a pause of this step, and returns that pause.
func pauseOf(run *rig.Run, step string) (pause v1alpha1.Pause) {
	GinkgoHelper()
	status := run.Await(SatisfyAll(HaveField("Phase", v1alpha1.PhasePaused), HaveField("Pauses", ContainElement(HaveField("Step", step)))))
	Expect(status.Pauses).To(ContainElement(HaveField("Step", step), &pause))
	return pause
}

var _ = Describe("Inside a group's items", func() {
	It("a question is answered for one item, and an effect is confirmed and never repeated, also by a reproduction", func() {
		const spec = `
steps:
- name: region
  forEach: {items: [eu, us]}
  steps:
  - {name: build, with: {REGION: item}, run: echo $REGION > $REGION}
  - {name: approve, ask: {question: "Deploy?", choices: [ship, drop]}}
  - name: deploy
    when: steps.approve.outputs.choice == "ship"
    with: {REGION: item}
    effect: true
    run: echo $REGION >> $SCRATCH/ran; exit 1
    confirm: if grep -qx $REGION $SCRATCH/ran; then echo yes; else echo no; fi`
		run := start(spec)
		answer(run, pauseOf(run, "region[us]/approve"), `choice: ship`)
		Eventually(witnessed).Should(Equal([]string{"us"}))
		restartManager()
		answer(run, pauseOf(run, "region[eu]/approve"), `choice: drop`)
		Expect(rig.Message(run.Succeeds())).To(ContainSubstring("Confirmed to have happened: region[us]/deploy. Skipped: region[eu]/deploy."))

		space.Apply(rig.Manifest("again", withDefaults("parent: {name: run, mode: Reproduce}"+spec)))
		again := space.Run("again")
		Expect(again.Succeeds().Lineage.Identical).To(HaveValue(BeTrue()))
		Expect(again.Starts()).To(ConsistOf("region[eu]/build", "region[us]/build"))
		Expect(witnessed()).To(Equal([]string{"us"}))
	})

	It("one item takes an import, and the others are resumed together", func() {
		run := start(`
steps:
- name: sample
  forEach: {items: [a, b, c]}
  steps:
  - {name: measure, run: '[ $REPRISE_ATTEMPT = 2 ]; echo 1', outputs: [{name: size, from: stdout, type: number}]}
  outputs: [{name: size, value: steps.measure.outputs.size}]
outputs: [{name: sizes, value: "steps.sample.keys.map(k, steps.sample.items[k].outputs.size)"}]`)
		answer(run, pauseOf(run, "sample[b]/measure"), `import: {source: the lab, outputs: {size: "7"}}`)
		run.Await(HaveField("Pauses", HaveLen(2)))
		answer(run, pauseOf(run, "sample[a]/measure"), `allItems: true`)
		Expect(rig.JSON(run.Succeeds().Outputs)).To(MatchJSON(`{"sizes": [1, 7, 1]}`))
	})

	It("drift is refused, and once accepted reaches the rest of the item and the next", func() {
		server := newForge()
		run := server.start(`
steps:
- name: task
  forEach: {items: [one, two], sequential: true}
  steps:
  - {name: write, with: {TASK: item}, run: 'echo $TASK | tee -a $SCRATCH/ran > $TASK; git add .; git commit -qm $TASK'}
  - {name: approve, when: item == "one", ask: {question: "Go on?", choices: [go]}}
  - {name: push, effect: true, run: git push origin HEAD}`)
		pause := pauseOf(run, "task[one]/approve")
		server.outsider("git switch -qc work; echo theirs > other; git add .; git commit -qm theirs; git push -q origin work")
		Expect(refusal(run, pause).Reason).To(Equal(v1alpha1.ReasonDrifted))
		run.Resume(pauseOf(run, "task[one]/approve"))
		run.Succeeds()
		Expect(server.outsider("git ls-tree --name-only origin/work")).To(Equal("code\none\nother\ntwo"))
		Expect(witnessed()).To(Equal([]string{"one", "two"}))
	})

	It("a pause's event names the path, even with a key of the greatest length", func() {
		key := fmt.Sprintf("%0250d/ [x]", 1)
		run := start(`steps: [{name: g, forEach: {items: ["` + key + `"]}, steps: [{name: a, run: exit 1}]}]`)
		path := run.Pauses(v1alpha1.ReasonStepFailed).Step
		Expect(path).To(SatisfyAll(HavePrefix("g["), HaveSuffix("]/a")))
		Eventually(space.Sh).WithArguments("kubectl get events -o jsonpath='{.items[*].message}'").Should(ContainSubstring(path))
	})
})
