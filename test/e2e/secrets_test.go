//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A secret output", func() {
	It("is masked wherever it is handed to, and stays secret when it is copied", func() {
		space.Sh("kubectl create secret generic tok --from-literal=token=hunter2-token")
		run := start(`
hooks: [{name: tell, events: [succeeded], required: true, with: {T: steps.login.outputs.token}, run: 'echo "hook $T"'}]
steps:
- name: login
  env: [{name: T, valueFrom: {secretKeyRef: {name: tok, key: token}}}]
  run: echo "$T" > $REPRISE_OUTPUTS/token; echo "https://me:$T@host/" > $REPRISE_OUTPUTS/url
- name: part
  with: {URL: steps.login.outputs.url}
  run: echo "$URL"; echo "$URL" | cut -d':' -f3 | cut -d@ -f1 | tee $REPRISE_OUTPUTS/copy
- name: computed
  with: {T: steps.part.outputs.copy.upperAscii(), J: "{'key': steps.part.outputs.copy.substring(0, 9)}", SET: "steps.part.outputs.copy != ''"}
  run: echo "$T $SET"; echo "$J" | cut -d'"' -f4
- name: unrelated
  run: echo HUNTER2-TOKEN | wc -c; echo hunter2-t > $REPRISE_OUTPUTS/x
- name: fan
  forEach: {items: "['Bearer ' + steps.login.outputs.token]"}
  with: {HEADER: item}
  run: echo "$HEADER"; echo "${HEADER#Bearer }"
- name: retried
  retry: {attempts: 2, backoff: 0s}
  with: {T: steps.login.outputs.token}
  run: reprise note "got $T"; echo "$T" > $REPRISE_OUTPUTS/draft; grep draft $REPRISE_CONTEXT || { echo "auth failed for $T"; exit 1; }
- name: push
  effect: true
  confirm: echo "confirm $T"; echo yes
  with: {T: steps.login.outputs.token}
  run: exit 1`)
		run.Succeeds()

		state, logs := run.State(), map[string]string{}
		for _, attempt := range state.Attempts {
			logs[attempt.Task.Step] += run.Text(attempt.End.Log)
		}
		Expect(logs).To(SatisfyAll(
			HaveKeyWithValue("part", "https://me:***@host/\n***\n"),
			HaveKeyWithValue("computed", "*** true\n***\n"),
			HaveKeyWithValue("fan", "***\n***\n"),
			HaveKeyWithValue("retried", SatisfyAll(ContainSubstring("auth failed for ***"), ContainSubstring(`"draft": "***"`))),
			HaveKeyWithValue("push", "confirm ***\nyes\n"),
			HaveKeyWithValue("@tell", "hook ***\n"),
		))
		Expect(state.Result("part").Outputs["copy"].Secret).To(BeTrue())
		Expect(state.Result("unrelated").Outputs["x"].Secret).To(BeFalse(), "a step does not inherit the masks of the one before it in its pod")
		Expect(rig.JSON(run.Get().Status) + rig.JSON(run.Checkpoints()) + space.Sh("kubectl get events -o yaml")).NotTo(ContainSubstring("hunter2-token"))
	})
})
