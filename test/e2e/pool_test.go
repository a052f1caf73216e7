//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A RunnerPool", func() {
	runs := func(name, defaults, script string) *rig.Run {
		GinkgoHelper()
		space.Apply(rig.Manifest(name, defaults+"\nsteps: [{name: a, run: '"+script+"'}]"))
		space.Run(name).Succeeds()
		return space.Run(name)
	}

	It("hands out a pod with Secrets only while they are unchanged", func() {
		const defaults = `defaults:
  image: "busybox:1.35"
  securityContext: {runAsUser: 1000}
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: login, key: token}}}]
  volumeMounts: [{name: login, mountPath: /etc/key, subPath: key}]
  pod: {volumes: [{name: login, secret: {secretName: login}}]}`
		const script = `echo $TOKEN; echo ${#TOKEN} $(wc -c < /etc/key) $(ls /reprise/secrets/0) > $REPRISE_OUTPUTS/seen`
		space.Sh("kubectl create secret generic login --from-literal=token=first-token --from-literal=key=first-key --from-literal=other=unread")
		pool := space.StartPool("size: 3\n" + defaults)
		waiting := pool.Full()

		space.Sh(`kubectl patch secret login -p '{"stringData": {"other": "changed"}}'`)
		before := runs("before", defaults, script)
		Expect(waiting).To(ContainElement(before.PodOf("a")))
		Expect(before.Output("a", "seen")).To(Equal("11 9 @run key token"))
		Expect(before.Text(before.State().Step("a").Attempts[0].End.Log)).To(Equal("***\n"))

		space.Sh(`kubectl patch secret login -p '{"stringData": {"token": "the-second-token", "key": "the-second-key"}}'`)
		after := runs("after", defaults, script)
		Expect(after.Output("a", "seen")).To(HavePrefix("16 14"))
		Expect(after.Starts()).To(HaveLen(1))
		Expect(pool.Members()).NotTo(ContainElement(BeElementOf(waiting)))
	})

	It("gives up its pods when a new one shows that their image's tag has moved", func() {
		image := "pooled:" + space.Namespace
		load := func(version string) {
			space.Sh(`root=$(mktemp -d); trap 'rm -r "$root"' EXIT; chmod 755 "$root"` + withBusybox + `
				echo ` + version + ` > "$root/version"; hack/cluster image ` + image + ` "$root"`)
		}
		load("1")
		pool := space.StartPool("defaults: {image: " + image + "}")
		old := pool.Full()
		load("2")
		space.Sh("kubectl scale runnerpool pool --replicas 2")
		waiting := pool.Full(old...)
		run := runs("run", "defaults: {image: "+image+"}", "cp /version $REPRISE_OUTPUTS")
		Expect(run.Output("a", "version")).To(Equal("2"))
		Expect(waiting).To(ContainElement(run.PodOf("a")))
	})

	It("makes room for a pod that a run needs under a quota", func() {
		space.Sh("kubectl create quota tight --hard=pods=2; kubectl wait quota/tight --for=jsonpath='{.status.hard}'")
		pool := space.StartPool("size: 3\ndefaults: {image: \"busybox:1.35\"}")
		Expect(pool.Shows(v1alpha1.PoolWaitingForQuota)).To(ContainSubstring("exceeded quota: tight"))
		run := start(`steps: [{name: a, run: "true", resources: {requests: {cpu: 1m}}}]`)
		pool.Shows(v1alpha1.PoolYielding)
		run.Succeeds()
	})
})
