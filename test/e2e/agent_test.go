//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("An agent step", func() {
	// The agent makes at most four edits a second. It writes each to a file, to its session, and then to its log.
	const (
		editsPerSave = 12
		agent        = `
steps:
- name: work
  keepHome: [.agent]
  saveEvery: 3s
  run: |
    mkdir -p ~/.agent; touch edits ~/.agent/session
    echo "$(wc -l < edits) $(wc -l < ~/.agent/session)" > "$REPRISE_OUTPUTS/found"
    [ "$REPRISE_ATTEMPT" != 3 ] || exit 0
    cp edits ~/.agent/session
    for n in $(seq $(($(wc -l < edits) + 1)) 1000); do
      echo "$n" >> edits; echo "$n" >> ~/.agent/session; echo "edit $n"
      [ $((n % 4)) != 0 ] || [ -e "$TMPDIR/noted" ] || { reprise note editing; touch "$TMPDIR/noted"; }
      sleep 0.25
    done
- {name: next, keepHome: [.agent], run: 'wc -l < ~/.agent/session > "$REPRISE_OUTPUTS/turns"; ls -A > "$REPRISE_OUTPUTS/files"'}`
	)

	lastEdit := func(log string) int {
		GinkgoHelper()
		edit, err := strconv.Atoi(strings.Fields(log[strings.LastIndex(log, "edit "):])[1])
		Expect(err).NotTo(HaveOccurred(), log)
		return edit
	}
	found := func(run *rig.Run, attempt int) (edits, turns int) {
		GinkgoHelper()
		text := space.Sh(fmt.Sprintf("kubectl reprise cp %s work:found - --outputs --attempt %d", run.Name, attempt))
		Expect(fmt.Sscan(text, &edits, &turns)).To(Equal(2))
		return edits, turns
	}

	It("loses at most one saveEvery to a SIGKILL, and no edit to an eviction", func(ctx context.Context) {
		run := start(agent)
		pod := run.RunningPod("work")
		Expect(pod.Annotations).To(SatisfyAll(
			HaveKeyWithValue("karpenter.sh/do-not-disrupt", "true"), HaveKeyWithValue("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")))
		Eventually(func() bool { return run.State().Step("work").Attempts[0].Snapshot.Files != nil }).Should(BeTrue())
		killedAt := lastEdit(space.Sh(`
			id=$(kubectl get pod ` + pod.Name + ` -o jsonpath='{.status.containerStatuses[0].containerID}')
			kubectl logs --follow ` + pod.Name + ` | { read -r; hack/cluster exec ctr -n k8s.io tasks kill --all --signal KILL "${id#*://}"; cat; }`))

		run.Await(HaveField("Steps", ContainElement(HaveField("Attempts", BeEquivalentTo(2)))))
		pod = run.RunningPod("work")
		Expect(cluster.Client.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})).To(Succeed())
		run.Succeeds()

		edits, turns := found(run, 2)
		AddReportEntry("SIGKILL", fmt.Sprintf("killed at edit %d, continued from edit %d and turn %d", killedAt, edits, turns))
		Expect(turns).To(SatisfyAll(BeNumerically(">", 0), BeNumerically(">=", killedAt-editsPerSave), BeNumerically("<=", edits)))

		evictedAt := lastEdit(run.Text(run.State().Step("work").Attempts[1].End.Log))
		edits, turns = found(run, 3)
		AddReportEntry("eviction", fmt.Sprintf("evicted at edit %d, continued from edit %d and turn %d", evictedAt, edits, turns))
		Expect([]int{edits, turns}).To(HaveEach(BeNumerically(">=", evictedAt)))
		Expect(run.Output("next", "turns")).To(Equal(strconv.Itoa(turns)))
		Expect(run.Output("next", "files")).To(Equal("edits"))
	})

	It("keeps its session through its budget's pause, as docs/reference/agents.md shows", func() {
		page, err := os.ReadFile(filepath.Join(rig.Root(), "docs/reference/agents.md"))
		Expect(err).NotTo(HaveOccurred())
		block := func(language string) string {
			return strings.Split(strings.Split(string(page), "```"+language+"\n")[1], "```")[0]
		}
		space.Apply(block("yaml"))
		run := space.Run("agent")
		pause := run.Pauses(v1alpha1.ReasonBudget)
		Expect(pause.Cause).To(Equal(strings.Join(strings.Fields(block("text")), " ")))
		run.Resume(pause)
		Expect(run.Succeeds().Spend).To(HaveKeyWithValue("usd", "1.2"))
		Expect(run.Output("summarise", "turns")).To(Equal("3"))
		Expect(space.Sh(block("sh"))).To(Equal("turn\nturn\nturn\n"))

		output, err := space.Try("kubectl reprise cp agent implement:.other - --home", "")
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring(`implement has kept [".agent"]`))
	})

	It("keeps a folder of the image's own home around a mounted Secret, as a user who is not root too", func() {
		space.Sh("kubectl create secret generic login --from-literal key=the-made-up-key")
		run := space.Start(`
defaults:
  image: busybox:1.35
  keepHome: [.agent]
steps:
- {name: first, securityContext: {runAsUser: 1000}, run: 'mkdir -m 700 ~/.agent; echo one > ~/.agent/session'}
- name: mounted
  env: [{name: HOME, value: /home/agent}]
  pod: {volumes: [{name: login, secret: {secretName: login}}]}
  volumeMounts: [{name: login, mountPath: /home/agent/.agent/login}]
  run: test -s ~/.agent/login/key; echo two >> ~/.agent/session
- {name: last, securityContext: {runAsUser: 2000}, run: 'cd ~/.agent; echo $(ls) $(cat session) > "$REPRISE_OUTPUTS/seen"'}
- name: wrong
  env: [{name: HOME, value: /home/agent}]
  pod: {volumes: [{name: own, emptyDir: {}}]}
  volumeMounts: [{name: own, mountPath: /home/agent/.agent}]
  run: "true"`)
		Expect(run.Pauses(v1alpha1.ReasonEnvironmentFault).Message).To(ContainSubstring("~/.agent: a volume is mounted there"))
		Expect(run.Output("last", "seen")).To(Equal("session one two"))
	})
})
