//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("A step whose whole container is killed, as on cgroup v2", func() {
	It("has exit code 137 and its own log tail, and honours pauseOn", func() {
		run := space.Start(`
defaults: {image: "busybox:1.35", resources: {limits: {memory: 64Mi}}}
steps:
- {name: first, run: echo an earlier step}
- name: hungry
  pauseOn: [{exitCodes: [137], match: loading, reason: EnvironmentFault}]
  run: echo loading the model; reprise note begun; sleep 600`)
		pod := run.RunningPod("hungry")
		Eventually(space.Try).WithArguments("kubectl logs "+pod.Name, "").Should(ContainSubstring("loading the model"))
		space.Sh(`
			id=$(kubectl get pod ` + pod.Name + ` -o jsonpath='{.status.containerStatuses[0].containerID}')
			hack/cluster exec ctr -n k8s.io tasks kill --all --signal KILL "${id#*://}"`)

		pause := run.Pauses(v1alpha1.ReasonEnvironmentFault)
		Expect(pause.Commands).NotTo(ContainElement(HaveField("Run", ContainSubstring("keepFiles"))))
		Expect(run.State().Step("hungry").Attempts[0].End).To(SatisfyAll(HaveField("ExitCode", 137), HaveField("LogTail", "loading the model\n")))
		Expect(run.PodsUsed()).To(Equal(1))
	})
})
