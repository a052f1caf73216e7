//go:build e2e

package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("Two replicas on S3, over HTTPS with a private CA,", Serial, func() {
	It("both carry files, and lose and repeat nothing when the leader is killed during a step", func(ctx context.Context) {
		space.UseBucket(ctx, "{}")
		run := start(`
steps:
- {name: make, run: head -c 9000000 /dev/urandom > data; md5sum data > sum}
- {name: long, pod: {reuse: false}, run: 'reprise note began; until [ -e /tmp/go ]; do sleep 0.1; done; seq 5000'}
- {name: use, run: md5sum -c sum}`)
		pod := run.RunningPod("long")
		leader := func() string {
			_, address, _ := strings.Cut(space.Sh("command kubectl get lease reprise-manager -n "+ownNamespace+" -o jsonpath='{.spec.holderIdentity}'"), "@")
			return strings.TrimSuffix(address, ":10250")
		}
		first := leader()
		// The Service picks a replica for each connection, so runs are made until the standby has had its share of both ways.
		standby := strings.TrimSpace(space.Sh("command kubectl get pods -n " + ownNamespace + " --field-selector status.podIP!=" + first + ",status.phase=Running -o jsonpath='{.items[0].status.podIP}'"))
		Eventually(func() string {
			name := "files-" + strings.ToLower(rand.Text())
			space.Apply(rig.Manifest(name, `
defaults: {image: "busybox:1.35", pod: {reuse: false}}
steps:
- {name: make, forEach: {items: lists.range(2)}, run: 'head -c 20000000 /dev/urandom > data-$REPRISE_ITEM; md5sum data-$REPRISE_ITEM > sum-$REPRISE_ITEM'}
- {name: use, run: cat sum-* | md5sum -c}`))
			space.Run(name).Succeeds()
			return space.Sh("hack/cluster exec curl -sS --noproxy '*' http://" + standby + ":8080/metrics | grep ^reprise_standby")
		}).Should(MatchRegexp(`"received"} [\d.]+e\+0[67]\n.*"served"} [\d.]+e\+0[678]`))
		space.Sh(fmt.Sprintf(`
			manager=(command kubectl -n %s)
			read -r name id < <("${manager[@]}" get pods --field-selector status.podIP=%s -o jsonpath='{.items[0].metadata.name} {.items[0].status.containerStatuses[0].containerID}{"\n"}')
			hack/cluster exec ctr -n k8s.io tasks kill --signal KILL "${id#*://}"
			"${manager[@]}" delete pod "$name" --wait=false
			command kubectl exec -n %s %s -- touch /tmp/go`, ownNamespace, first, pod.Namespace, pod.Name))
		began := time.Now()
		run.Succeeds()
		AddReportEntry("from the kill to success", time.Since(began))
		Expect(leader()).NotTo(Equal(first))
		Expect(run.Starts()).To(Equal([]string{"make", "long", "use"}))

		// The API server's proxy picks a replica at random, so some of these reads go through the standby.
		space.Sh("command kubectl rollout status deployment/reprise-manager -n " + ownNamespace)
		reader := grant("edit", space)
		Eventually(space.Try).WithArguments("kubectl reprise verify run", "").MustPassRepeatedly(3).Should(ContainSubstring("is intact"))
		Expect(reader.exits(0, "logs run long", "")).To(HaveSuffix("\n5000\n"))
		reader.exits(0, "clean run", "")
	})
})
