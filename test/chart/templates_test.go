package chart

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("The rights to templates", func() {
	It("let a manager of one namespace watch and read both kinds", func() {
		install("--set watchNamespace=" + space.Namespace)
		startManager()
		run := space.Start("template: outer")
		run.Pauses(v1alpha1.ReasonInvalidSpec)
		space.Apply(rig.Template(v1alpha1.TemplateKind, "outer", "steps: [{name: a, uses: cluster/inner}]"))
		run.Await(HaveField("Templates", HaveLen(2)))
		space.Apply(rig.Template(v1alpha1.ClusterTemplateKind, "inner", "steps: [{name: b, ask: {question: Go on}}]"))
		run.Await(HaveField("Reason", v1alpha1.ReasonDecisionRequired))
	})

	DescribeTable("of a role, even when it is bound for the whole cluster, are", func(role string, reads, writes string) {
		install("")
		user := role + "-" + space.Namespace
		space.Sh("kubectl create clusterrolebinding " + user + " --clusterrole " + role + " --user " + user)
		may := func(what string) string {
			answer, _ := space.Try("kubectl auth can-i "+what+" --as "+user+" 2> /dev/null | tr -d '\n'", "")
			return answer
		}
		Eventually(may).WithArguments("list clusterruntemplates").Should(Equal("yes"))
		Expect(may("list runtemplates")).To(Equal(reads))
		Expect(may("patch runtemplates")).To(Equal(writes))
		Expect(may("create clusterruntemplates")).To(Equal("no"))
	},
		Entry("to read", "reprise-view", "yes", "no"),
		Entry("to write those of namespaces", "reprise-edit", "yes", "yes"),
		Entry("to read those of the cluster", "reprise-cluster-templates", "no", "no"),
	)
})
