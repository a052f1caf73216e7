//go:build e2e

package e2e

import (
	"fmt"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// These fill the folder of an image.
const (
	withBusybox = `
		install -D "$(command -v busybox)" $root/bin/busybox
		for program in $(busybox --list | grep -vx busybox); do ln -s busybox $root/bin/$program; done`
	withOnlyJQ = `
		install -D "$(command -v jq)" $root/app/jq
		ldd $root/app/jq | grep -o '/[^ ]* (' | tr -d ' (' | xargs cp -L --parents -t $root`
)

var _ = Describe("An image's entrypoint", func() {
	It("gets args as they are written, in an image with no shell and a registry with a login", func() {
		images := startRegistry()
		config := v1.Config{User: "65532", WorkingDir: "/app", Entrypoint: []string{"./jq", "-nr"}, Cmd: []string{`"default"`}}
		image := images.push("jq:1", config, withOnlyJQ)
		space.Sh("kubectl label namespace " + space.Namespace + " pod-security.kubernetes.io/enforce=restricted")
		defaults := fmt.Sprintf(`
defaults:
  image: %s
  securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
  pod: {imagePullSecrets: [{name: absent}, {name: %s}], %s}`, image, pullSecret, reachRegistry)
		run := space.Start(defaults + `
steps:
- {name: given, args: [--arg, x, "$(HOME) $$ * 'a'", $x], outputs: [{name: out, from: stdout}]}
- {name: default, args: [], outputs: [{name: out, from: stdout}]}
- {name: count, args: ["[range(3)]"], outputs: [{name: out, from: stdout, type: json}]}
- name: use
  with: {LAST: "steps.count.outputs.out[2]"}
  workingDir: sub/dir
  args: ['env.LAST + " " + env.PWD']
  outputs: [{name: out, from: stdout}]`)
		run.Succeeds()
		Expect(run.Output("given", "out")).To(Equal("$(HOME) $$ * 'a'"))
		Expect(run.Output("default", "out")).To(Equal("default"))
		Expect(run.Output("use", "out")).To(Equal("2 /reprise/step/workspace/sub/dir"))
		Expect(run.PodsUsed()).To(Equal(1))

		By("being that of the node's image after the tag has moved")
		config.Cmd = []string{`"moved"`}
		images.push("jq:1", config, withOnlyJQ)
		space.Apply(rig.Manifest("later", defaults+`
steps:
- {name: cached, args: [], outputs: [{name: out, from: stdout}]}
- {name: pulled, args: [], outputs: [{name: out, from: stdout}], imagePullPolicy: Always}`))
		later := space.Run("later")
		later.Succeeds()
		Expect(later.Output("cached", "out")).To(Equal("default"))
		Expect(later.Output("pulled", "out")).To(Equal("moved"))
	})

	It("is named by the pause of a missing program, and then wraps the script", func() {
		image := startRegistry().push("tool:1", v1.Config{Entrypoint: []string{"/activate"}, Env: []string{"PATH=/bin"}}, withBusybox+`
			printf '#!/bin/sh\necho Welcome\nexport PATH=/opt/$FLAVOUR:/bin\ncd /opt\nexec $@\n' > $root/activate
			mkdir -p $root/opt/mild; printf '#!/bin/sh\necho "$PWD: $1"\n' > $root/opt/mild/tool
			chmod +x $root/activate $root/opt/mild/tool`)
		space.Sh(`kubectl patch serviceaccount default -p '{"imagePullSecrets": [{"name": "` + pullSecret + `"}]}'`)
		run := space.Start(fmt.Sprintf(`
defaults: {image: "%s", env: [{name: FLAVOUR, value: mild}], pod: {%s}}
steps:
- {name: script, run: 'tool one; reprise note found; test ! -e /reprise/pull-secrets', outputs: [{name: out, from: stdout}]}
- {name: command, command: [tool], args: ["two  words"], outputs: [{name: out, from: stdout}]}`, image, reachRegistry))
		Expect(run.Pauses(v1alpha1.ReasonMissingProgram).Message).To(ContainSubstring("set entrypoint: Wrap"))

		run.Patch("{defaults: {entrypoint: Wrap, requires: [tool]}}")
		run.Resume(run.Pauses(v1alpha1.ReasonMissingProgram))
		run.Succeeds()
		Expect(run.Output("script", "out")).To(Equal("/reprise/step/workspace: one"))
		Expect(run.Output("command", "out")).To(Equal("/reprise/step/workspace: two  words"))
	})

	It("cannot be looked up for an image that is only on the node", func() {
		run := start(`steps: [{name: a, imagePullPolicy: Never, args: [echo]}]`)
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(
			ContainSubstring("write it in command: the image was loaded onto the node"))
	})
})

var _ = Describe("A step's pod", func() {
	It("has the files of a home that is read-only, and can write there", func() {
		image := startRegistry().push("home:1", v1.Config{User: "1000", Env: []string{"PATH=/bin", "HOME=/home/tool"}}, withBusybox+`
			mkdir -p $root/home/tool/.config; echo licensed > $root/home/tool/.toolrc; seq 100000 > $root/home/tool/.config/large`)
		const script = `test "$(cat ~/.toolrc)" = licensed; grep -qx 100000 ~/.config/large; echo more >> ~/.toolrc; mkdir ~/.config/new`
		run := space.Start(fmt.Sprintf(`
defaults: {image: "%s", securityContext: {readOnlyRootFilesystem: true}, pod: {imagePullSecrets: [{name: %s}]}}
steps: [{name: first, run: '%[3]s'}, {name: second, run: '%[3]s'}]`, image, pullSecret, script))
		run.Succeeds()
		Expect(run.PodsUsed()).To(Equal(1))
	})

	It("starts init containers and sidecars with the step's files, and saves their changes", func() {
		run := space.Start(`
defaults: {image: "busybox:1.35", securityContext: {runAsUser: 1234}}
steps:
- {name: make, run: mkdir site; echo stub > site/reply; echo old > old; echo kept > kept}
- name: test
  pod:
    initContainers:
    - {name: edit, image: "busybox:1.35", command: [sh, -ec, "mv /w/old /w/new"], volumeMounts: [{name: workspace, mountPath: /w}]}
    sidecars:
    - name: mock
      image: "busybox:1.35"
      command: [sh, -ec, "trap exit TERM; cp /srv/reply /tmp; httpd -f -p 8080 -h /tmp & wait"]
      volumeMounts: [{name: workspace, mountPath: /srv, subPath: site}]
      startupProbe: {tcpSocket: {port: 8080}, periodSeconds: 1}
  run: wget -qO got http://127.0.0.1:8080/reply
- {name: read, run: grep -r . * | sort, outputs: [{name: out, from: stdout}]}`)
		run.Succeeds()
		Expect(run.Output("read", "out")).To(Equal("got:stub\nkept:kept\nnew:old\nsite/reply:stub"))
	})

	It("has its DNS settings, a token on request, a variable made from its address, and a volume for the workspace", func() {
		run := start(`
steps:
- name: a
  expandEnv: true
  env: [{name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}, {name: DOCKER_HOST, value: "tcp://$(IP):2375"}]
  pod:
    automountServiceAccountToken: true
    dnsPolicy: None
    dnsConfig: {nameservers: [127.0.0.1], searches: [lab.example]}
    hostAliases: [{ip: 127.0.0.2, hostnames: [db.example]}]
    workspace: {ephemeral: {}, size: 1Gi}
  run: |
    grep -x "search lab.example" /etc/resolv.conf; grep db.example /etc/hosts
    test "$DOCKER_HOST" = "tcp://$(hostname -i):2375"
    grep " /reprise/step " /proc/self/mountinfo | grep -v empty-dir
    cat /var/run/secrets/kubernetes.io/serviceaccount/token
- {name: b, pod: {serviceAccountName: default, automountServiceAccountToken: false}, run: test ! -e /var/run/secrets}`)
		run.Succeeds()
		Expect(run.Text(run.State().Step("a").Attempts[0].End.Log)).To(HaveSuffix("\n***"))
	})

	It("waits for the node that has its device", func() {
		space.Apply(`
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu}
spec: {spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu.example}}]}}}`)
		run := start(`steps: [{name: a, run: "true", resources: {claims: [{name: gpu}]}, pod: {resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]}}]`)
		Eventually(run.Waits).WithArguments(v1alpha1.ReasonWaitingForNode).Should(ContainSubstring("gpu.example"))
	})

	It("names the init container that it waits for, and the one that fails", func() {
		run := start(`steps: [{name: a, run: "true", pod: {initContainers: [{name: setup, image: "busybox:1.35", command: [sh, -c, "sleep 3; exit 7"]}]}}]`)
		Expect(run.Waits(v1alpha1.ReasonWaitingForPod)).To(ContainSubstring("init container setup has not ended"))
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(ContainSubstring("container setup exited with 7"))
	})

	DescribeTable("fails its step, once, by running out of space", func(settings, script, cause string) {
		run := start(fmt.Sprintf("steps: [{name: a, retry: {interruptions: 3}, %s, run: '%s'}]", settings, script))
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Message).To(MatchRegexp(cause))
		Expect(run.Starts()).To(HaveLen(1))
	},
		Entry("on a full volume", "pod: {workspace: {emptyDir: {medium: Memory}, size: 4Mi}}",
			"head -c 5000000 /dev/zero > large", "volume is full, so raise pod.workspace.size"),
		Entry("in an eviction", "resources: {limits: {ephemeral-storage: 20Mi}}",
			"head -c 30000000 /dev/zero > /large; sleep 600", "ran out of disk space.*ephemeral.* storage"),
	)
})
