package chart

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("The rights to pools", func() {
	It("let a manager of one namespace hand their pods out, and only those who may write runs scale them", func() {
		install("--set watchNamespace=" + space.Namespace)
		startManager()
		waiting := space.StartPool("defaults: {image: any}").Full()
		run := space.Start(`steps: [{name: a, image: any, run: "true"}]`)
		run.Succeeds()
		Expect(waiting).To(ConsistOf(HavePrefix("pool-")))
		Expect(space.Sh("kubectl get runcheckpoints -o yaml")).To(ContainSubstring(waiting[0]))

		for role, writes := range map[string]string{"reprise-view": "no", "reprise-edit": "yes"} {
			space.Sh("kubectl create rolebinding " + role + " --clusterrole " + role + " --user " + role)
			may := func(what string) string {
				answer, _ := space.Try("kubectl auth can-i "+what+" --as "+role+" 2> /dev/null | tr -d '\n'", "")
				return answer
			}
			Eventually(may).WithArguments("list runnerpools").Should(Equal("yes"))
			Expect([]string{may("create runnerpools"), may("patch runnerpools --subresource scale"), may("patch runnerpools --subresource status")}).
				To(Equal([]string{writes, writes, "no"}), role)
		}
	})
})
