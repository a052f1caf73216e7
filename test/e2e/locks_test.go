//go:build e2e

package e2e

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var lockRuns = flag.Int("lock-runs", 9, "how many runs pass through the lock while the manager is killed")

// timedRun reads a clock that all pods share as its command begins, and again as it ends.
const timedRun = `
defaults: {image: "busybox:1.35"}
locks: [{name: door, limit: 3}]
steps:
- name: inside
  run: cut -d' ' -f1 /proc/uptime > $REPRISE_OUTPUTS/from; sleep 1; cut -d' ' -f1 /proc/uptime > $REPRISE_OUTPUTS/to
  outputs: [{name: from, type: number}, {name: to, type: number}]
outputs: [{name: from, value: steps.inside.outputs.from}, {name: to, value: steps.inside.outputs.to}]`

// stay is when a run's command began and ended, in seconds.
type stay struct{ From, To float64 }

func lockRequests(ctx context.Context) ([]v1alpha1.LockRequest, error) {
	var table v1alpha1.RunLockTable
	err := cluster.Client.Get(ctx, client.ObjectKey{Namespace: space.Namespace, Name: v1alpha1.LockTableName}, &table)
	return table.Status.Requests, err
}

var _ = Describe("A lock", func() {
	It("of 3 lets runs through in order while the manager is killed again and again", Serial, func(ctx context.Context) {
		const limit, runsPerKill = 3, 20
		// The gate keeps the lock shut until all have asked, so that the order does not depend on how fast they are created.
		gate := start(`locks: [{name: door}]` + "\n" + `steps: [{name: open, ask: {question: "Open?", choices: [now]}}]`)
		question, names, kills := gate.Pauses(v1alpha1.ReasonDecisionRequired), make([]string, *lockRuns), 0
		for i := range names {
			names[i] = fmt.Sprint("run-", len(names)-i) // so that the order of the names is no help
			run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: space.Namespace, Name: names[i]}}
			Expect(yaml.UnmarshalStrict([]byte(timedRun), &run.Spec)).To(Succeed())
			if Expect(cluster.Client.Create(ctx, run)).To(Succeed()); i == 5*runsPerKill {
				killManager()
				kills++
			}
		}
		Eventually(lockRequests).WithContext(ctx).Should(HaveLen(len(names) + 1))
		Expect(space.Pods()).To(BeEmpty())

		began := time.Now()
		gate.Resume(question)
		stays := make([]stay, len(names))
		for i, name := range names {
			Expect(yaml.Unmarshal([]byte(rig.JSON(space.Run(name).Succeeds().Outputs)), &stays[i])).To(Succeed())
			if i%runsPerKill == 1 {
				killManager()
				kills++
			}
		}
		most := 0
		for i, own := range stays {
			inside := len(slices.DeleteFunc(slices.Clone(stays), func(other stay) bool { return other.From > own.From || other.To <= own.From }))
			unfinished := len(slices.DeleteFunc(slices.Clone(stays[:i]), func(earlier stay) bool { return earlier.To <= own.From }))
			Expect(unfinished).To(BeNumerically("<", limit), "%s began out of turn", names[i])
			Expect(space.Run(names[i]).Starts()).To(HaveLen(1))
			most = max(most, inside)
		}
		Expect(most).To(SatisfyAll(BeNumerically("<=", limit), BeNumerically(">", 1)))
		Eventually(lockRequests).WithContext(ctx).Should(BeEmpty())
		AddReportEntry("passage", fmt.Sprintf("%d runs and %d kills in %v, with at most %d inside", len(names), kills, time.Since(began).Round(time.Second), most))
	})

	It("is freed when a deleted holder's pod has ended, and kept after a forced deletion", func() {
		const spec = `{defaults: {image: "busybox:1.35"}, steps: [{name: a, locks: [{name: db}], run: 'reprise note begun; sleep 600'}]}`
		first, second, third := space.Run("first"), space.Run("second"), space.Run("third")
		space.Apply(rig.Manifest(first.Name, spec))
		old := first.RunningPod("a")
		// A command that ended at once might be reported before the manager sees that its pod has gone.
		space.Apply(rig.Manifest(second.Name, strings.Replace(spec, "reprise note", `trap "" TERM; reprise note`, 1)))
		Expect(second.Waits(v1alpha1.ReasonWaitingForLock)).To(Equal("Step a waits for lock db, which is held by step a of run first."))
		space.Apply(rig.Manifest(third.Name, spec))
		third.Waits(v1alpha1.ReasonWaitingForLock)

		space.Sh("kubectl delete wfr first")
		pod := second.Running("a")
		Expect(space.Pods()).NotTo(ContainElement(SatisfyAll(HaveField("Name", old.Name), HaveField("Status.Phase", BeEquivalentTo("Running")))))

		space.Sh("kubectl delete pod --force --grace-period 0 " + pod.Name)
		Expect(second.Pauses(v1alpha1.ReasonInterrupted).Message).To(ContainSubstring("holds lock db"))
		space.Sh("kubectl delete wfr second")
		Eventually(func() string { return rig.Message(third.Get().Status) }).Should(ContainSubstring("kubectl reprise locks --release second"))
		space.Sh("kubectl reprise locks --release second")
		third.Running("a")
	})
})
