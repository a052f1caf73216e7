//go:build e2e

package e2e

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// ticketTemplate adds one file, which must hold what the file api does. The ticket "rename" changes both. A ticket that
// waits for it has done its work on the old api, so the merge is clean and breaks its test.
const ticketTemplate = `
parameters: [{name: ticket}, {name: after, default: README}]
defaults: {image: "%[1]s", securityContext: {runAsUser: 1234}}
git: {url: "%[2]s", branch: main, onDrift: Accept, image: "%[1]s", secretRef: {name: %[3]s}}
steps:
- name: implement
  with: {TICKET: inputs.ticket, AFTER: inputs.after}
  set: {mustChange: "[inputs.ticket]"}
  env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: %[3]s, key: token}}}]
  run: |
    case $TICKET in rename) echo new > api; echo done > rename;; *.caller) cp api $TICKET;; *) echo done > $TICKET;; esac
    git add .; git commit -qm "$TICKET"
    reprise note begun
    remote=$(mktemp -d)
    until rm -rf $remote; git clone -q "$(git remote get-url origin | sed "s|//|//x:$TOKEN@|")" $remote && [ -e $remote/$AFTER ]; do sleep 1; done
- name: test
  check: {fix: [implement]}
  run: for file in *.caller; do [ ! -e $file ] || cmp api $file; done
- name: approve
  ask: {question: "Land it?", choices: [land], approvers: {users: [%[4]s]}}
- name: land
  effect: true
  run: git push -q origin HEAD:main
  confirm: git fetch -q origin main; git merge-base --is-ancestor HEAD FETCH_HEAD && echo yes || echo no
  retry: {attempts: 5, backoff: 100ms}`

var _ = Describe("Five tickets on one branch", func() {
	It("land with one approval each, and nothing else from a person", func() {
		server, approver := startForge(), grant("reprise-operate", space)
		server.Sh("echo old > api; git add .; git commit -qm api; git push -q origin HEAD:main")
		space.Apply(rig.Template("RunTemplate", "ticket", fmt.Sprintf(ticketTemplate, gitImage, server.URL, forgeSecret, approver.name)))
		var runs []*rig.Run
		for i, inputs := range []string{"ticket: rename", "ticket: docs", "ticket: style", "ticket: typo", "ticket: slow.caller, after: rename"} {
			runs = append(runs, space.Run(fmt.Sprint("ticket-", i)))
			space.Apply(rig.Manifest(runs[i].Name, "{template: ticket, inputs: {"+inputs+"}}"))
		}
		together, slow := runs[:4], runs[4]
		slow.Running("implement")
		for _, run := range together {
			run.Pauses(v1alpha1.ReasonDecisionRequired)
		}

		By("approving four at the same moment, so that their pushes race")
		Expect(strings.Count(space.Sh(`for i in 0 1 2 3; do kubectl reprise resume ticket-$i --choice land --detach --as `+approver.name+` & done; wait`), "is answered")).To(Equal(4))

		By("asking about the fifth only once it has mended what the merge broke")
		slow.Pauses(v1alpha1.ReasonDecisionRequired)
		Expect(slow.State().Step("implement").Rounds).To(Equal(1))
		approver.exits(0, "resume "+slow.Name+" --choice land", "")

		pushes := 0
		for _, run := range runs {
			Expect(run.Succeeds().Resumes).To(ConsistOf(HaveField("Accepted", true)))
			pushes += len(run.State().Step("land").Attempts)
		}
		AddReportEntry("pushes tried", pushes)
		Expect(server.Sh("ls; cat api slow.caller")).To(Equal("README\napi\ndocs\nrename\nslow.caller\nstyle\ntypo\nnew\nnew"))
	})
})
