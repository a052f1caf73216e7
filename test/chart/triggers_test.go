package chart

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("The rights to triggers", func() {
	It("let a manager of one namespace serve them, and only those who may write runs write them", func() {
		install("--set watchNamespace=" + space.Namespace)
		startManager()
		space.Sh("kubectl create secret generic hook --from-literal=secret=s3cr3t")
		space.Apply(rig.TriggerManifest("hook", "webhook: {sender: HMAC, secretRef: {name: hook}}\nrun: {steps: [{name: a, ask: {question: Why}}]}"))
		space.Trigger("hook").Is(v1alpha1.TriggerListening)

		for role, writes := range map[string]string{"reprise-view": "no", "reprise-operate": "no", "reprise-edit": "yes"} {
			space.Sh("kubectl create rolebinding " + role + " --clusterrole " + role + " --user " + role)
			may := func(what string) string {
				answer, _ := space.Try("kubectl auth can-i "+what+" --as "+role+" 2> /dev/null | tr -d '\n'", "")
				return answer
			}
			Eventually(may).WithArguments("get runtriggers").Should(Equal("yes"))
			Expect([]string{may("create runtriggers"), may("patch runtriggers"), may("update runtriggers --subresource status")}).To(Equal([]string{writes, writes, "no"}), role)
		}
	})
})
