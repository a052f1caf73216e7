//go:build e2e

package e2e

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// loadToolsImage loads tools:local: busybox and bash, an empty and a filled VOLUME, and a setuid
// copy of env that stands for sudo. A second copy cannot be read, like Red Hat's sudo.
func loadToolsImage() {
	GinkgoHelper()
	loadImage("tools:local", `
		work=$(mktemp -d); trap 'rm -r "$work"' EXIT; root=$work/root
		install -D "$(command -v busybox)" "$root/bin/busybox"
		"$root/bin/busybox" --install "$root/bin"
		install "$(command -v bash)" "$root/bin/bash"
		install -D -m 4755 /usr/bin/env "$root/usr/bin/sudo"
		install -D -m 4111 /usr/bin/env "$root/usr/sbin/sudo"
		install /usr/bin/touch "$root/usr/bin/gnu-touch"
		ldd "$root"/{bin/bash,usr/bin/sudo} | grep -o '/[^ ]* (' | tr -d ' (' | sort -u | xargs cp -L --parents -t "$root"
		install -d -m 1777 "$root"/{tmp,empty,filled}; touch "$root/filled/seed"
		install -d -m 700 "$root"/root{,/deep}

		tar -C "$root" --owner=0 --group=0 -cf "$work/layer.tar" .
		jq -n --arg layer "sha256:$(sha256sum <"$work/layer.tar" | cut -d' ' -f1)" --arg arch "$(go env GOARCH)" '
			{os: "linux", architecture: $arch, rootfs: {type: "layers", diff_ids: [$layer]},
			 config: {Env: ["PATH=/usr/bin:/bin"], Volumes: {"/empty": {}, "/filled": {}}}}' >"$work/config.json"
		echo '[{"Config": "config.json", "RepoTags": ["tools:local"], "Layers": ["layer.tar"]}]' >"$work/manifest.json"
		tar -C "$work" -cf "$work/image.tar" manifest.json config.json layer.tar
		hack/cluster load "$work/image.tar"`)
}

var _ = Describe("A step's container", func() {
	DescribeTable("carries nothing over to the next step", func(trace, reason string) {
		loadToolsImage()
		run := space.Start(fmt.Sprintf(`
defaults: {image: "tools:local", securityContext: {runAsUser: 1234}}
steps:
- {name: trace, run: '%s'}
- {name: look, run: 'find /empty /filled -type f > $REPRISE_OUTPUTS/saw; sudo /usr/bin/gnu-touch -r /root/deep/x $TMPDIR/x && exit 1; :'}`, trace))
		run.Succeeds()
		Expect(run.Output("look", "saw")).To(Equal("/filled/seed"))
		if got := run.State().Step("trace").Attempts[0].End.Trace; reason == "" {
			Expect(run.PodsUsed()).To(Equal(1), got)
		} else {
			Expect(got).To(ContainSubstring(reason))
		}
	},
		Entry("in an empty VOLUME, and is reused", "touch /empty/x; cat /filled/seed", ""),
		Entry("in a VOLUME with files", "touch /filled/x", "/filled/x has changed"),
		Entry("through sudo", "sudo /usr/bin/gnu-touch /root/deep/x", "setuid program /usr/bin/sudo"),
		Entry("through a sudo that cannot be read", "/usr/sbin/sudo /usr/bin/gnu-touch /root/deep/x", "setuid program /usr/sbin/sudo"),
	)

	It("is not reused after a write deep in the image, whose other folders are not examined", func() {
		loadToolsImage()
		run := space.Start(`
defaults: {image: "tools:local"}
steps:
- {name: read, run: 'cat /usr/bin/* > /dev/null'}
- {name: write, run: echo >> /usr/bin/gnu-touch}
- {name: next, run: "true"}`)
		run.Succeeds()
		Expect(run.PodOf("write")).To(Equal(run.PodOf("read")))
		Expect(run.State().Step("write").Attempts[0].End.Trace).To(Equal("/usr/bin/gnu-touch has changed"))
	})

	It("loses what a step added to the image's home, and is reused", func() {
		loadToolsImage()
		run := space.Start(`
defaults: {image: "tools:local", env: [{name: HOME, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['home']"}}}], pod: {annotations: {home: /root}}}
steps:
- {name: add, run: mkdir -p ~/.cache/tool; touch ~/.cache/tool/x ~/deep/x}
- {name: look, run: 'find ~ > $REPRISE_OUTPUTS/saw'}`)
		run.Succeeds()
		Expect(run.Output("look", "saw")).To(Equal("/root\n/root/deep"))
		Expect(run.PodsUsed()).To(Equal(1), run.State().Step("add").Attempts[0].End.Trace)
	})

	It("has its /tmp emptied if that is a tmpfs, as under gVisor", func(ctx context.Context) {
		mutatePods(ctx,
			"/spec/volumes/-", `Object.spec.volumes{name: "tmp", emptyDir: Object.spec.volumes.emptyDir{medium: "Memory"}}`,
			"/spec/containers/0/volumeMounts/-", `Object.spec.containers.volumeMounts{name: "tmp", mountPath: "/tmp"}`)
		run := start(`steps: [{name: a, run: grep "/tmp tmpfs" /proc/mounts; touch /tmp/x}, {name: b, run: test ! -e /tmp/x}]`)
		run.Succeeds()
		Expect(run.PodsUsed()).To(Equal(1))
	})

	It("waits for a process that finishes the output, and names those that it stops", func() {
		loadToolsImage()
		run := space.Start(`
defaults: {image: "tools:local", securityContext: {runAsUser: 1234}}
steps:
- name: write
  run: seq 1000 > >({ sleep 1; gzip; } > out.gz); tail -f /dev/null &
- name: verify
  run: test "$(gzip -dc out.gz | wc -l)" = 1000`)
		run.Succeeds()
		const stopped = "processes that outlived the command were stopped: tail"
		Expect(run.Text(run.State().Step("write").Attempts[0].End.Log)).To(ContainSubstring(stopped))
		Expect(space.Sh("kubectl reprise history run")).To(ContainSubstring(stopped))
	})

	It("gives the folders above a mount in the workspace to the step's user", func() {
		space.Sh("kubectl create configmap site --from-literal=site.ini=b")
		run := space.Start(`
defaults: {image: "busybox:1.35", securityContext: {runAsUser: 1234, runAsGroup: 1234}}
steps:
- {name: make, run: mkdir -p conf/deep; chmod 750 conf; echo a > conf/deep/base.ini}
- name: use
  pod: {volumes: [{name: site, configMap: {name: site}}]}
  volumeMounts: [{name: site, mountPath: conf/deep/site.ini, subPath: site.ini}]
  run: cd conf/deep; cat base.ini site.ini > all.ini; stat -c '%u %a' .. > $REPRISE_OUTPUTS/conf
- {name: read, run: cp conf/deep/all.ini $REPRISE_OUTPUTS; test ! -e conf/deep/site.ini}`)
		run.Succeeds()
		Expect(run.Output("use", "conf")).To(Equal("1234 750"))
		Expect(run.Output("read", "all.ini")).To(Equal("a\nb"))
	})

	It("has its own seccomp profile in place of the default, and half a CPU as a bare number", func() {
		space.Start(`
defaults: {image: "busybox:1.35", securityContext: {seccompProfile: {type: Localhost, localhostProfile: profiles/x.json}}}
steps:
- name: a
  securityContext: {seccompProfile: {type: RuntimeDefault}}
  resources: {requests: {cpu: 0.05}, limits: {cpu: 0.5}}
  env: [{name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}]
  run: test $CPU = 500`).Succeeds()
	})
})

var _ = DescribeTable("The pods that Reprise adds start with no further setting", func(policy string) {
	server := startForge()
	space.Apply(policy)
	Eventually(func() error {
		_, err := space.Try("kubectl run trial --image=any --dry-run=server", "")
		return err
	}).Should(HaveOccurred())
	run := server.start(`
anchors: [{name: version, read: echo 1}]
hooks: [{name: tell, events: [succeeded], required: true, attempts: 1, webhook: {url: "http://` + server.address + `/absent"}}]
steps:
- name: use
  resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: 500m, memory: 128Mi}}
  pod: {volumes: [{name: cache, emptyDir: {}}]}
  volumeMounts: [{name: cache, mountPath: build/cache}]
  run: cat README`)
	// The git server refuses the webhook, which shows that its pod ran.
	Expect(run.Pauses(v1alpha1.ReasonDeliveryFailed).Message).To(MatchRegexp(`\b40[14]\b`))
},
	Entry("under a ResourceQuota", `
{apiVersion: v1, kind: ResourceQuota, metadata: {name: all}, spec: {hard: {requests.cpu: "1", requests.memory: 1Gi, limits.cpu: "4", limits.memory: 2Gi}}}`),
	Entry("under a LimitRange", `
{apiVersion: v1, kind: LimitRange, metadata: {name: all}, spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: "10", memory: "4"}}]}}`),
)
