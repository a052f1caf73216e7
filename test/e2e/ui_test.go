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
})
