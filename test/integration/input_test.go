package integration

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A manifest", func() {
	DescribeTable("is refused at apply", func(spec, message string) {
		output, err := space.Try("kubectl apply -f -", rig.Manifest("run", spec))
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring(message))
	},
		Entry("without an image", `steps: [{name: a, run: x}]`, "a step has no image"),
		Entry("with a step's name twice", `steps: [{name: a, run: x, image: i}, {name: a, run: x, image: i}]`, "Duplicate value"),
		Entry("with a timeout in words", `steps: [{name: a, run: x, image: i, timeout: 2 hours}]`, "spec.steps[0].timeout"),
		Entry("with run and command", `steps: [{name: a, run: x, command: [x], image: i}]`, "exactly one of run, command, ask, steps and uses"),
		Entry("with a misspelt field", `steps: [{name: a, run: x, image: i, need: [b]}]`, `unknown field "spec.steps[0].need"`),
		Entry("with a quantity that takes hours to parse", `steps: [{name: a, run: x, image: i, resources: {limits: {cpu: "1e-999999999"}}}]`, "limits.cpu"),
		Entry("without steps", `steps: []`, "spec.steps"),
	)

	DescribeTable("pauses as invalid and starts no pod", func(steps, message string) {
		run := start("steps: " + steps)
		Expect(run.Pauses(v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring(message))
		Expect(space.Pods()).To(BeEmpty())

		start(`steps: [{name: a, run: "true"}]`)
		if status := run.Await(Not(BeNil())); len(status.Pauses) > 0 {
			run.Resume(status.Pauses[0])
		}
		run.Succeeds()
	},
		Entry("for a bad expression", `[{name: a, run: x, with: {X: "inputs.("}}]`, "spec.steps[0].with.X (step a)"),
		Entry("for a runaway expression", `[{name: a, run: x, when: 'lists.range(999999).distinct() == []'}]`, "cost limit"),
		Entry("for keys that are costly only together",
			`[{name: a, run: x, forEach: {items: lists.range(50000), key: 'item + lists.range(999999).size()'}}]`, "together exceed the cost limit"),
		Entry("for values that are costly only together", `[{name: a, run: x, with: `+costlyValues("A", "B", "C", "D", "E", "F", "G")+`}]`, "together exceed the cost limit"),
		Entry("for a cycle", `[{name: a, run: x, needs: [b]}, {name: b, run: x}]`, "a needs b needs a"),
		Entry("for a quantity that only the schema accepts", `[{name: a, run: x, resources: {limits: {cpu: "1e1.5"}}}]`, "quantities must"),
		Entry("for settings that make no pod", `[{name: a, run: x, resources: {requests: {cpu: "2"}, limits: {cpu: "1"}}}]`, "resources.requests"),
	)

	It("works as people mean it", func() {
		space.Apply(strings.ReplaceAll(rig.Manifest("run", `
inputs: {count: 3, ratio: 0.5, dry-run: false, tags: [a, 1]}
defaults: {image: any, timeout: 2d}
steps:
- name: unit-test
  run: "echo one \\\r\n  two > $REPRISE_OUTPUTS/log-line\r\necho 41 > $REPRISE_OUTPUTS/n\r\n"
  outputs: [{name: "n", type: number}]
- name: never
  when: false
  run: exit 1
- name: report
  with:
    ALL: '[inputs.count, inputs.ratio, inputs.dry-run, inputs.tags, steps.unit-test.outputs.n + 1]'
    LINE: steps.unit-test.outputs.log-line
  run: |
    echo "$ALL $LINE" > $REPRISE_OUTPUTS/got`), "\n", "\r\n"))
		run := space.Run("run")
		run.Succeeds()
		Expect(run.Output("report", "got")).To(Equal(`[3,0.5,false,["a",1],42] one two`))
	})

	It("keeps the meaning of empty needs", func() {
		run := start(`
steps:
- {name: waits, run: '` + untilLet + `'}
- {name: lets, needs: [], run: touch $SCRATCH/go}`)
		run.Succeeds()
		restartManager()
		run.Patch("{parallelism: 5}")
		Expect(run.Succeeds().Revision).To(BeEquivalentTo(2))
	})
})

var _ = Describe("A value", func() {
	It("reaches the step byte for byte", func() {
		const value = "it's \"quoted\" $(touch $SCRATCH/ran) `id` $$ $(HOME) ${X} \\n\n\tünï <&> {{x}} "
		run := start(`
inputs: {value: ` + rig.JSON(value) + `}
steps:
- name: script
  with: {FROM_INPUT: inputs.value}
  env: [{name: LITERAL, value: ` + rig.JSON(value) + `}]
  run: |
    printf %s "$FROM_INPUT" > $REPRISE_OUTPUTS/variable
    printf %s "$LITERAL" > $REPRISE_OUTPUTS/literal
    cp $REPRISE_INPUTS/FROM_INPUT $REPRISE_OUTPUTS/file
- name: command
  with: {PASSED: steps.script.outputs.file}
  command: [sh, -c, 'printf %s "$1" > $REPRISE_OUTPUTS/argument; printf %s "$PASSED" > $REPRISE_OUTPUTS/passed', sh, ` + rig.JSON(value) + `]`)
		run.Succeeds()
		Expect([]string{
			run.Output("script", "variable"), run.Output("script", "literal"), run.Output("script", "file"),
			run.Output("command", "argument"), run.Output("command", "passed"),
		}).To(HaveEach(value))
		Expect(witnessed()).To(BeEmpty())
	})

	It("arrives whole at some megabytes, also from a new manager", func() {
		run := start(`
steps:
- name: make
  run: head -c 6000000 /dev/urandom > data; echo end | tr -d '\n' >> data; cp data $REPRISE_OUTPUTS/data
- name: take
  with: {DATA: steps.make.outputs.data}
  run: cmp data $REPRISE_INPUTS/DATA; [ -e $SCRATCH/go ]`)
		pause := run.Pauses(v1alpha1.ReasonStepFailed)
		restartManager()
		let()
		run.Resume(pause)
		run.Succeeds()
		Expect(run.Output("make", "data")).To(HaveLen(6000003))
	})

	DescribeTable("that breaks its contract fails the step", func(step, message string) {
		Expect(start("steps: [" + step + "]").Pauses(v1alpha1.ReasonStepFailed).Message).To(ContainSubstring(message))
	},
		Entry("when it is missing", `{name: a, run: "true", outputs: [{name: x}]}`, `output "x" is missing`),
		Entry("when it has another type", `{name: a, run: echo many > $REPRISE_OUTPUTS/x, outputs: [{name: x, type: number}]}`, "not a number"),
		Entry("when it is not a choice", `{name: a, run: echo c > $REPRISE_OUTPUTS/x, outputs: [{name: x, choices: [a, b]}]}`, "not one of a, b"),
		Entry("when it has too many lines", `{name: a, run: seq 1000001 > $REPRISE_OUTPUTS/x, outputs: [{name: x, type: lines}]}`, "more than 1000000 lines"),
		Entry("when it comes too late", `{name: a, run: sleep 600, timeout: 100ms}`, "100ms"),
	)

	It("from a Secret shows in no log, status, event or checkpoint", func() {
		space.Sh("kubectl create secret generic one --from-literal=key=first-hunter2; kubectl create secret generic two --from-literal=TWO=second-hunter2")
		run := start(`
steps:
- name: leak
  env: [{name: ONE, valueFrom: {secretKeyRef: {name: one, key: key}}}]
  envFrom: [{secretRef: {name: two}}]
  run: |
    env; echo "$ONE" > $REPRISE_OUTPUTS/token; reprise note "it is $TWO"
    echo "using $ONE and $TWO"; exit 1`)
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Message).To(ContainSubstring("using *** and ***"))
		Expect(run.Text(run.State().Step("leak").Attempts[0].End.Log)).NotTo(ContainSubstring("hunter2"))
		Expect(space.Sh("kubectl get wfr,rcp,events -o yaml")).NotTo(ContainSubstring("hunter2"))
	})
})

var _ = rig.DescribeSamples(func() *rig.Space { return space })

var _ = Describe("The CRDs", func() {
	It("are installed by a plain kubectl apply, and explain their fields", func() {
		Expect(space.Sh("kubectl apply -f config/crd/bases")).To(MatchRegexp(`(?s)runcheckpoints\S+ configured.*workflowruns\S+ configured`))
		Eventually(space.Try).WithArguments("kubectl explain wfr.spec.steps.needs", "").Should(ContainSubstring("every step above"))
	})
})

// costlyValues returns a map in which each name has an expression of about 4,000,000 operations.
func costlyValues(names ...string) string {
	return "{" + strings.Join(names, costlyValue+", ") + costlyValue + "}"
}

const costlyValue = `: "[1, 2, 3, 4].all(i, lists.range(999999).size() > size(run.name))"`
