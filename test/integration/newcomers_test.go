package integration

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("The example for those who come from", func() {
	toldOnce := HaveField("Hooks", ConsistOf(HaveField("Delivered", BeEquivalentTo(1))))

	It("Argo Workflows runs", func() {
		space.Apply(blocks("docs/guides/from-argo.md", "yaml")[0])
		run := space.Run("from-argo")
		run.Resume(run.Pauses(v1alpha1.ReasonDecisionRequired))
		run.Succeeds()
		Expect(run.Output("send", "sent")).To(Equal("hello ada\nhello bob"))
		run.Await(toldOnce)
	})

	It("Tekton runs", func() {
		space.Apply(blocks("docs/guides/from-tekton.md", "yaml")[0])
		run := space.Run("from-tekton")
		run.Succeeds()
		Expect(run.Output("publish", "published")).To(Equal("app 1.4.0"))
		run.Await(toldOnce)
	})

	It("Tekton ends on a failure, and runs its last hook", func() {
		space.Apply(strings.Replace(blocks("docs/guides/from-tekton.md", "yaml")[0], "1.4.0", "2.0.0", 1))
		run := space.Run("from-tekton")
		run.Await(SatisfyAll(HaveField("Phase", v1alpha1.PhaseAbandoned), toldOnce))
		Expect(run.Starts()).NotTo(ContainElement("publish"))
	})
})
