//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

func (f *forge) start(steps string) *rig.Run {
	GinkgoHelper()
	return space.Start(fmt.Sprintf(`
defaults: {image: "%[1]s", securityContext: {runAsUser: 1234}}
git: {url: "%[2]s", branch: work, base: main, image: "%[1]s", secretRef: {name: %[3]s}}
%[4]s`, gitImage, f.URL, forgeSecret, steps))
}

var _ = Describe("A run on a git branch", func() {
	It("refuses a resume when the branch has moved or cannot be seen, and goes on from the new head when told to", func() {
		server, user := startForge(), grant("edit", space)
		run := server.start(`
steps:
- {name: implement, run: echo ours > ours; git add .; git commit -qm ours; echo draft > notes}
- {name: test, check: {}, run: ls}
- {name: approve, ask: {question: "Push?", choices: [push]}}
- {name: publish, effect: true, run: git push origin HEAD; ls > $REPRISE_OUTPUTS/files}
- {name: merge, ask: {question: "Merge?", choices: [merge]}}`)
		run.Pauses(v1alpha1.ReasonDecisionRequired)

		By("not taking an unreachable remote to be unmoved")
		server.Disconnect()
		Expect(user.exits(65, "resume run --choice push", "")).To(SatisfyAll(ContainSubstring("Drifted"), ContainSubstring("cannot be read")))
		server.Reconnect()

		By("refusing after someone else's push")
		server.Sh("echo theirs > theirs; git add .; git commit -qm theirs; git push -q origin HEAD:work")
		theirs := server.Head("work")
		Expect(user.exits(65, "resume run --choice push", "")).To(ContainSubstring(`moved from "absent" to "` + theirs))

		By("reading the branch anew with --inspect, and answering nothing")
		pause, verdicts := run.Pauses(v1alpha1.ReasonDecisionRequired).ID, len(run.State().Verdicts)
		server.Sh("git switch -q work; echo more >> theirs; git commit -qam more; git push -q origin work")
		theirs = server.Head("work")
		Expect(user.exits(65, "resume run --choice push --inspect", "")).To(MatchRegexp(`git +absent +` + theirs + ` \(moved\) +\d+s`))
		user.exits(0, "resume run --choice push --accept-drift --inspect", "")
		Expect([]any{run.Pauses(v1alpha1.ReasonDecisionRequired).ID, len(run.State().Verdicts)}).To(Equal([]any{pause, verdicts}))

		By("keeping its work and checking again with --accept-drift")
		user.exits(75, "resume run --choice push --accept-drift", "")
		Expect(run.Output("publish", "files")).To(Equal("README\nnotes\nours\ntheirs"))
		Expect(server.Sh("git log --format=%s origin/work")).To(SatisfyAll(ContainSubstring("ours"), ContainSubstring("theirs")))
		Expect(run.Starts()).To(ContainElement("recheck of test"))
		Expect(run.State().Step("implement").Attempts).To(HaveLen(1))

		By("taking its own push for no drift")
		user.exits(0, "resume run --choice merge", "")

		By("purging its branch")
		user.exits(64, "clean --all --purge", "")
		user.exits(0, "clean run --purge", "")
		Expect([]string{server.Head("work"), server.Head("main")}).To(HaveExactElements(BeEmpty(), HaveLen(40)))
	})

	It("joins parallel steps that each ran git status", func() {
		run := startForge().start(`
steps:
- {name: look, forEach: {items: [a, b, c]}, run: touch README; sleep 1; git status; echo seen > $REPRISE_ITEM}
- {name: also, needs: [], run: git status; git diff}
- {name: join, run: git fsck; git status --short > $REPRISE_OUTPUTS/status}`)
		run.Succeeds()
		Expect(run.Output("join", "status")).To(Equal("?? a\n?? b\n?? c"))
	})
})

var _ = Describe("A webhook", func() {
	It("gets every event in order once its receiver is back, though the manager was killed in between", Serial, func() {
		space.Sh("kubectl create service clusterip receiver --tcp 8080")
		address := space.Sh("kubectl get service receiver -o jsonpath='{.spec.clusterIP}'")
		run := start(`
hooks:
- {name: all, events: [started, paused, resumed, succeeded], attempts: 1000, backoff: 100ms, webhook: {url: "http://` + address + `:8080/cgi-bin/hook"}}
steps: [{name: a, run: '[ $REPRISE_ATTEMPT = 2 ]'}]`)
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Await(HaveField("Hooks", ConsistOf(SatisfyAll(HaveField("Pending", BeEquivalentTo(4)), HaveField("Error", Not(BeEmpty()))))))
		killManager()
		space.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: receiver, labels: {app: receiver}}
spec:
  terminationGracePeriodSeconds: 1
  containers:
  - name: httpd
    image: busybox:1.35
    command:
    - sh
    - -ec
    - |
      mkdir /cgi-bin
      printf '#!/bin/sh\nhead -c $CONTENT_LENGTH >> /events; printf "Status: 200\\r\\n\\r\\n"' > /cgi-bin/hook
      chmod +x /cgi-bin/hook; exec httpd -f -p 8080 -h /`)
		run.Await(HaveField("Hooks", ConsistOf(v1alpha1.HookStatus{Name: "all", Delivered: 4})))
		events := regexp.MustCompile(`dev\.reprise\.run\.\w+`).FindAllString(space.Sh("command kubectl -n "+space.Namespace+" exec receiver -- cat /events"), -1)
		Expect(strings.ReplaceAll(strings.Join(events, " "), "dev.reprise.run.", "")).To(Equal("started paused resumed succeeded"))
	})
})
