//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// terminal is the plugin in a pseudo-terminal.
type terminal struct {
	*exec.Cmd
	keys   *os.File
	screen *gbytes.Buffer
}

// debugInTerminal returns once the shell has shown its prompt.
func debugInTerminal(arguments ...string) terminal {
	GinkgoHelper()
	t := terminal{Cmd: exec.Command("kubectl-reprise", append([]string{"debug", "-n", space.Namespace}, arguments...)...), screen: gbytes.NewBuffer()}
	var err error
	t.keys, err = pty.StartWithSize(t.Cmd, &pty.Winsize{Cols: 100, Rows: 30})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _, _ = t.Process.Kill(), t.keys.Close() })
	go func() { _, _ = io.Copy(t.screen, t.keys) }()
	Eventually(t.screen).Should(gbytes.Say(`workspace [#$] `))
	return t
}

func (t terminal) answers(keys, pattern string) {
	GinkgoHelper()
	Expect(t.keys.WriteString(keys)).Error().NotTo(HaveOccurred())
	Eventually(t.screen).Should(gbytes.Say(pattern))
}

func (t terminal) exits(code int) {
	GinkgoHelper()
	_ = t.Wait() // the code says more
	Expect(t.ProcessState.ExitCode()).To(Equal(code), string(t.screen.Contents()))
}

var _ = Describe("A debug shell", func() {
	It("is a terminal in the attempt's image, whose files can be kept, and goes with its client", func() {
		run := start(`steps:
- {name: build, run: touch half; test -e mended}
- {name: wait, run: 'reprise note started; until [ -e open ]; do sleep 0.1; done'}`)
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Debug).To(Equal("kubectl reprise debug run -n " + space.Namespace + " build"))
		shell := debugInTerminal("run", "build", "--keep")
		shell.answers("ls; stty size\r", `(?s)half.*30 100`)
		Expect(pty.Setsize(shell.keys, &pty.Winsize{Cols: 132, Rows: 43})).To(Succeed())
		shell.answers(`until [ "$(stty size)" = "43 132" ]; do sleep 0.1; done; sh -c 'echo re""sized; exec sleep 600'`+"\r", "resized")
		shell.answers("\x03", `workspace [#$] `)
		shell.answers("touch mended; exit 3\r", "The next resume starts build from the files")
		shell.exits(3)
		Eventually(space.Pods).Should(BeEmpty())

		By("losing its pod when its client freezes")
		shell = debugInTerminal("run", "build", "--disconnect-after", "3s")
		Expect(shell.Process.Signal(syscall.SIGSTOP)).To(Succeed())
		Eventually(space.Pods).Should(BeEmpty())
		Expect(shell.Process.Signal(syscall.SIGCONT)).To(Succeed())
		Eventually(shell.screen).Should(gbytes.Say("its client was silent for 3s"))

		By("joining a running attempt, and ending with it")
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		pod := run.Running("wait")
		shell = debugInTerminal("run", "wait")
		shell.answers("hostname\r", pod.Name)
		shell.answers("touch open\r", "The attempt has ended")
		Expect(rig.Message(run.Succeeds())).To(MatchRegexp(`Files changed in a debug shell: build \(by .*Joined by a debug shell: wait`))
	})

	It("has what the entrypoint sets, takes another image, and gives an effect's credentials only when asked", func() {
		images := startRegistry()
		tool := images.push("tool:1", v1.Config{Entrypoint: []string{"/activate"}, Env: []string{"PATH=/bin"}}, withBusybox+`
			printf '#!/bin/sh\nexport ACTIVE=yes\nexec "$@"\n' > $root/activate; chmod +x $root/activate`)
		bare := images.push("jq:1", v1.Config{}, withOnlyJQ)
		space.Sh("kubectl create secret generic token --from-literal=value=s3cr3t-t0ken; kubectl create serviceaccount deployer")
		run := space.Start(fmt.Sprintf(`
defaults: {pod: {imagePullSecrets: [{name: %s}], %s}}
steps:
- {name: wrapped, image: "%s", entrypoint: Wrap, run: seq 200000 > long}
- name: push
  effect: true
  image: "%s"
  command: [/app/jq, -n, "1"]
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: value}}}]
  volumeMounts: [{name: token, mountPath: /token}]
  pod: {serviceAccountName: deployer, volumes: [{name: token, secret: {secretName: token}}]}`, pullSecret, reachRegistry, tool, bare))
		run.Succeeds()
		debug := func(arguments string) string {
			GinkgoHelper()
			return space.Sh("command kubectl reprise debug -n " + space.Namespace + " run " + arguments)
		}
		Expect(debug(`wrapped -- sh -c 'cat long; echo $ACTIVE' | tail -n 2`)).To(HaveSuffix("200000\nyes\n"))
		Expect(debug("push || echo code $?")).To(ContainSubstring("neither bash nor sh; to bring other programs, debug with --image\ncode 127"))
		const look = ` --image busybox:1.35 -- sh -c 'echo "[$TOKEN]" $(ls /token) $(ls /var/run/secrets/kubernetes.io/serviceaccount/token 2>/dev/null)'`
		Expect(debug("push" + look)).To(HaveSuffix("\n[]\n"))
		Expect(debug("push --credentials" + look)).To(HaveSuffix("\n[s3cr3t-t0ken] value /var/run/secrets/kubernetes.io/serviceaccount/token\n"))
	})
})
