//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("The web page", func() {
	It("reads a log and resumes in the name of a user with one namespace", func() {
		editor := grant("edit", space)
		editor.exits(75, "run -f -", failingRun)
		pause := space.Run("run").Pauses(v1alpha1.ReasonStepFailed)
		Expect(space.Sh(fmt.Sprintf(`
			coproc kubectl-reprise ui -n %s --as %s 2>/dev/null
			trap 'kill $COPROC_PID' EXIT
			read -r address <&"${COPROC[0]}"
			get() { curl -fsS --noproxy '*' "${address}api/$1" "${@:2}"; }
			get runs; get 'runs/%[1]s/run/log?step=build'; get runs/%[1]s/run/act -d '{"pause":"%[3]s","purpose":"run it on the files that it left"}'`,
			space.Namespace, editor.name, pause.ID))).To(SatisfyAll(ContainSubstring(`"needsYou":true`), ContainSubstring(`"text":"5000"`), ContainSubstring("1 step reused")))
		Expect(space.Run("run").Succeeds().Resumes).To(ConsistOf(HaveField("By", editor.name)))
	})

	It("serves a team from the chart's Deployment, to each viewer with their own rights", func() {
		space.Sh(`helm template reprise charts/reprise -n ` + space.Namespace + ` --set ui.enabled=true -s templates/ui.yaml | kubectl apply -f -
			for role in view edit; do
				kubectl create serviceaccount $role
				kubectl create rolebinding $role --clusterrole reprise-$role --serviceaccount ` + space.Namespace + `:$role
			done`)
		run := start(`steps:
- name: test
  reports: [junit.xml]
  run: |
    echo '# Tested' > $REPRISE_SUMMARY; seq 5000
    echo '<testsuite><testcase name="adds"><failure/></testcase></testsuite>' > junit.xml
- {name: approve, ask: {question: Ship, choices: [ship]}}`)
		answer := fmt.Sprintf(`/act -d '{"pause":"%s","purpose":"choose ship"}'`, run.Pauses(v1alpha1.ReasonDecisionRequired).ID)
		address := space.Sh("kubectl rollout status deployment/reprise-ui --timeout 2m >/dev/null; kubectl get service reprise-ui -o jsonpath='{.spec.clusterIP}'")
		as := func(account, request string) string {
			token := "unknown"
			if account != "" {
				token = "$(kubectl create token " + account + ")"
			}
			output, _ := space.Try(fmt.Sprintf(`hack/cluster exec curl -sS --noproxy '*' -w ' %%{http_code}' -H "Authorization: Bearer %s" http://%s/api/runs/%s/run%s`,
				token, address, space.Namespace, request), "")
			return output
		}
		Eventually(as).WithArguments("", "").Should(HaveSuffix(" 401"))
		Eventually(as).WithArguments("view", "/log?step=test").Should(ContainSubstring(`"text":"5000"`))
		Expect(as("view", "/reports")).To(SatisfyAll(ContainSubstring("Tested"), ContainSubstring("adds")))
		Expect(as("view", answer)).To(HaveSuffix(" 403"))
		Expect(as("edit", answer)).To(HaveSuffix(" 200"))
		Expect(run.Succeeds().Resumes).To(ConsistOf(HaveField("By", "system:serviceaccount:"+space.Namespace+":edit")))
	})
})
