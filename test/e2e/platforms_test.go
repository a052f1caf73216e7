//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A control plane that reaches pods only on 443 and 10250", Serial, func() {
	It("still serves logs and files", func() {
		manager := space.Sh("command kubectl get endpointslices -n " + ownNamespace + " -l kubernetes.io/service-name=reprise-gateway -o jsonpath='{..addresses[0]}'")
		// The node's own traffic stands for the control plane's. The kubelet's probes go to 8081.
		rule := fmt.Sprintf("OUTPUT --destination %s --protocol tcp --match multiport --dports 1024:8080,8082:10249 --jump REJECT", manager)
		space.Sh("hack/cluster exec iptables --insert " + rule)
		DeferCleanup(space.Sh, "hack/cluster exec iptables --delete "+rule)
		Expect(space.Sh("! hack/cluster exec curl -sS --noproxy '*' http://" + manager + ":8080/metrics")).To(ContainSubstring("Failed to connect"))

		start("steps: [{name: a, run: seq 5000}]").Succeeds()
		Expect(space.Sh("kubectl reprise logs run a")).To(ContainSubstring("\n5000"))
	})
})
