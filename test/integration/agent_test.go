package integration

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("An agent step", func() {
	It("is told what is left, and has its time counted while it runs", func() {
		run := start(`
budget: {usd: 2}
steps: [{name: a, budget: {usd: 3, tokens: 100}, run: 'reprise note "$(jq -c .budget "$REPRISE_CONTEXT")"; sleep 600'}]`)
		before := run.Await(HaveField("Notes", ConsistOf(HaveField("Text", `{"tokens":100,"usd":2}`))))
		after := run.Await(HaveField("Spend", HaveKeyWithValue("time", MatchRegexp(`^([5-9]|\d\d)[.s]`))))
		Expect(after.Head).To(Equal(before.Head))
	})

	It("is left to a person when a real failure keeps quoting the phrase of pauseOn", func() {
		run := start(`steps: [{name: a, pauseOn: [{match: usage limit, wait: 1s, maxPauses: 2}], run: "echo 'FAIL: test of usage limit banner'; exit 1"}]`)
		Expect(run.Await(HaveField("Reason", v1alpha1.ReasonStepFailed)).Pauses[0].Cause).To(ContainSubstring("has waited 2 times in a row"))
		Expect(run.Starts()).To(HaveLen(3))
	})
})
