package integration

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("spec.supersede", func() {
	push := func(name, branch string) string {
		return rig.Manifest(name, withDefaults("template: ci\ninputs: {branch: "+branch+"}"))
	}
	supersededBy := func(run OmegaMatcher) OmegaMatcher {
		return SatisfyAll(HaveField("Reason", v1alpha1.ReasonCancelled), HaveField("Supersede.By", run))
	}

	It("cancels the older run of a template with the same value, and no other", func() {
		applyTemplate("ci", `{parameters: [{name: branch}], supersede: inputs.branch, steps: [{name: a, run: 'reprise note up; `+untilLet+`'}]}`)
		space.Apply(push("first", "main") + "---\n" + push("other", "feature"))
		space.Run("first").Running("a")
		space.Apply(push("second", "main"))
		Expect(rig.Message(space.Run("first").Await(supersededBy(Equal("second"))))).To(Equal("Superseded by the newer run second."))
		let()
		space.Run("second").Succeeds()
		space.Run("other").Succeeds()
	})

	It("keeps the last of the runs that were created at once while no manager ran", func() {
		applyTemplate("ci", `{parameters: [{name: branch}], supersede: inputs.branch, steps: [{name: a, ask: {question: "Go on?"}}]}`)
		var manifests []string
		for n := 6; n > 0; n-- { // so that the order of the names is no help
			manifests = append(manifests, push(fmt.Sprint("run-", n), "main"))
		}
		stopManager()
		space.Apply(strings.Join(manifests, "---\n"))
		startManager(plane.Config, options)
		for n := 6; n > 1; n-- {
			space.Run(fmt.Sprint("run-", n)).Await(supersededBy(Not(BeEmpty())))
		}
		space.Run("run-1").Pauses(v1alpha1.ReasonDecisionRequired)
	})
})
