//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("The pod of the next step", func() {
	const steps = `
steps:
- {name: first, run: echo 1 > kept; echo 1 > changed; echo 1 > removed}
- {name: second, run: 'reprise note begun; echo 2 > changed; rm removed; touch /bin/dirt; until [ -e /tmp/go ]; do sleep 0.1; done'}
- {name: third, image: "library/busybox:1.35", run: 'grep . * > $REPRISE_OUTPUTS/saw'}
- {name: fourth, run: "true"}`
	const ahead = "kubectl get pods -l reprise.dev/ahead -o jsonpath='{.items[?(@.spec.containers[0].image==\"library/busybox:1.35\")].metadata.name}'"

	It("starts while this one runs, fetches the known files, and then takes the last changes", func() {
		run := start(steps)
		pod := run.RunningPod("second")
		exec := func(pod, command string) (string, error) {
			return space.Try("command kubectl -n "+space.Namespace+" exec "+pod+" -c step -- "+command, "")
		}
		Eventually(func() (string, error) { return exec("$("+ahead+")", "cat /reprise/step/workspace/changed") }).Should(Equal("1\n"))
		waiting := space.Sh(ahead)
		_, _ = exec(pod.Name, "touch /tmp/go") // the pod may end before kubectl does
		run.Succeeds()
		Expect(run.State().Step("third").Attempts[0].Runner.Pod).To(Equal(waiting))
		Expect(run.Output("third", "saw")).To(Equal("changed:2\nkept:1"))
		Expect(space.Sh("kubectl reprise history " + run.Name)).To(SatisfyAll(
			ContainSubstring("a new pod that was started ahead"), ContainSubstring("since that of second was given up: /bin/dirt has changed"),
			MatchRegexp(`first succeeded.*pod start \S+, restore \S+, (command \S+, )?save`)))
	})

	It("gives its room under a quota to a pod that is needed", func() {
		space.Sh("kubectl create quota few --hard pods=2")
		Eventually(space.Sh).WithArguments("kubectl get quota few -o jsonpath='{.status.hard.pods}'").Should(Equal("2"))
		run := start(steps)
		run.Running("second")
		Eventually(space.Sh).WithArguments(ahead).ShouldNot(BeEmpty())
		other := space.Run("other")
		space.Apply(rig.Manifest("other", `steps: [{name: a, image: "busybox:1.35", run: "true"}]`))
		other.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
		Expect(space.Sh(ahead)).To(BeEmpty())
	})
})
