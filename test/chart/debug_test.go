package chart

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("The admission policy for shells and notes", func() {
	It("asks for the right to exec and for a true name, of new entries only", func() {
		const shell, ownName = "debug: [{id: s, path: a, by: ada}]", "must be your own name"
		install("--set watchNamespace=" + space.Namespace)
		space.Sh(`kubectl create rolebinding editors --clusterrole reprise-edit --user ada --user kim
			kubectl create role exec --verb create --resource pods/exec; kubectl create rolebinding exec --role exec --user ada`)
		apply := func(as, fields string) string {
			output, err := space.Try("kubectl apply --server-side --force-conflicts -f - --as "+as, rig.Manifest("run", "steps: [{name: a, image: any, run: exit 1}]\n"+fields))
			if err == nil {
				return ""
			}
			return output
		}
		Eventually(apply).WithArguments("kim --dry-run=server", "debug: [{id: s, path: a, by: kim}]").Should(ContainSubstring("the right to create pods/exec"))
		Eventually(apply).WithArguments("ada", "").Should(BeEmpty())
		Eventually(apply).WithArguments("ada", "debug: [{id: s, path: a, by: kim}]").Should(ContainSubstring(ownName))
		Expect(apply("ada", "debug: [{id: s, path: a}]")).To(ContainSubstring(ownName))
		Expect(apply("ada", shell)).To(BeEmpty())
		Expect(apply("kim", shell+"\nnotes: [{id: one, text: hello, by: ada}]")).To(ContainSubstring(ownName))
		Expect(apply("kim", shell+"\nnotes: [{id: one, text: hello, by: kim}]")).To(BeEmpty())
	})
})
