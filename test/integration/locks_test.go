package integration

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

func lockTable(ctx context.Context) (*v1alpha1.RunLockTable, error) {
	table := &v1alpha1.RunLockTable{}
	return table, space.Client.Get(ctx, client.ObjectKey{Namespace: space.Namespace, Name: v1alpha1.LockTableName}, table)
}

var _ = Describe("A lock", func() {
	const (
		waiter = `steps: [{name: a, locks: [{name: db}], run: echo waiter >> $SCRATCH/ran}]`
		// The holder takes its time to stop, and says when it has.
		holder = `steps: [{name: a, locks: [{name: db}], run: 'trap "sleep 0.3; echo holder >> $SCRATCH/ran; exit 1" TERM; reprise note begun; sleep 600 & wait'}]`
		paused = "locks: [{name: db}]\nsteps: [{name: a, ask: {question: Why}}]"
	)
	isEmpty := HaveField("Status.Requests", BeEmpty())

	DescribeTable("is freed only when the holder's processes have ended, after", func(ctx context.Context, command string) {
		startNamed("holder", holder).Running("a")
		next := startNamed("waiter", waiter)
		Expect(next.Waits(v1alpha1.ReasonWaitingForLock)).To(Equal("Step a waits for lock db, which is held by step a of run holder."))
		Expect(space.Pods()).To(HaveLen(1))
		space.Sh(command)
		next.Succeeds()
		Expect(witnessed()).To(Equal([]string{"holder", "waiter"}))
		Eventually(lockTable).WithContext(ctx).Should(isEmpty)
	},
		Entry("a cancel", `kubectl patch wfr holder --type merge -p '{"spec":{"cancel":"no"}}'`),
		Entry("a deletion", "kubectl delete wfr holder"),
		Entry("a deletion of its checkpoints too", "kubectl delete runcheckpoints -l reprise.dev/run=holder; kubectl delete wfr holder"),
	)

	It("is freed by a holder that is cleaned, or deleted while no manager runs", func() {
		first := startNamed("first", paused)
		first.Pauses(v1alpha1.ReasonDecisionRequired)
		second := startNamed("second", paused)
		second.Waits(v1alpha1.ReasonWaitingForLock)
		third := startNamed("third", waiter)
		third.Waits(v1alpha1.ReasonWaitingForLock)

		first.Patch("{clean: true}")
		second.Await(HaveField("Reason", v1alpha1.ReasonDecisionRequired))
		Eventually(func() string { return rig.Message(third.Get().Status) }).Should(HaveSuffix("held by run second."))
		stopManager()
		space.Sh("kubectl delete wfr second")
		startManager(plane.Config, options)
		third.Succeeds()
	})

	It("stays taken after a pod is lost, until its node is deleted", func(ctx context.Context) {
		lost := startNamed("holder", holder)
		pod := lost.Running("a")
		next := startNamed("waiter", waiter)
		next.Waits(v1alpha1.ReasonWaitingForLock)
		stopManager()
		space.Sh("kubectl delete wfr holder; kubectl delete pod --ignore-not-found --force --grace-period 0 " + pod.Name)
		startManager(plane.Config, options)
		Eventually(func() string { return rig.Message(next.Get().Status) }).Should(ContainSubstring("Nobody saw the processes of run holder end in pod " + pod.Name))

		// The embedded node has to stay, so the table is told that the pod ran on another.
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: space.Namespace}}
		Expect(space.Client.Create(ctx, node)).To(Succeed())
		space.Sh(fmt.Sprintf(`kubectl patch runlocktable locks --subresource status --type json -p '[{"op":"add","path":"/status/requests/0/pods/0/node","value":%q}]'`, node.Name))
		Expect(space.Client.Delete(ctx, node)).To(Succeed())
		restartManager() // in place of a wait for the next look
		next.Succeeds()
	})

	It("keeps its holder when the table is deleted", func(ctx context.Context) {
		first := startNamed("first", paused)
		first.Pauses(v1alpha1.ReasonDecisionRequired)
		space.Sh("kubectl delete runlocktable locks")
		Eventually(lockTable).WithContext(ctx).Should(HaveField("Status.Requests", ConsistOf(HaveField("State", v1alpha1.LockHeld))))
		startNamed("second", waiter).Waits(v1alpha1.ReasonWaitingForLock)
	})

	It("reports a deadlock between two runs with its cycle", func() {
		crossed := func(name, outer, inner string) *rig.Run {
			return startNamed(name, fmt.Sprintf("locks: [{name: %s}]\nsteps: [{name: go, ask: {question: Now, choices: [now]}}, {name: inner, locks: [{name: %s}], run: 'true'}]", outer, inner))
		}
		one, two := crossed("one", "a", "b"), crossed("two", "b", "a")
		question := two.Pauses(v1alpha1.ReasonDecisionRequired)
		one.Resume(one.Pauses(v1alpha1.ReasonDecisionRequired))
		one.Waits(v1alpha1.ReasonWaitingForLock)
		two.Resume(question)
		pause := two.Pauses(v1alpha1.ReasonDeadlock)
		Expect(pause.Cause).To(HavePrefix("Step inner is in a deadlock: it waits for lock a, which run one holds; " +
			"that cannot end while step inner of run one waits for lock b, which run two holds;"))
		space.Sh("command " + pause.Commands[len(pause.Commands)-1].Run)
		one.Succeeds()
	})

	It("is counted in the metrics, and works as the docs say", func() {
		watched := options
		watched.MetricsBindAddress, watched.WatchNamespace = freeAddress(), space.Namespace
		useManager(plane.Config, watched)
		manifest := blocks("docs/reference/locks.md", "yaml")[0]
		space.Apply(manifest)
		first := space.Run("release-7")
		question := first.Pauses(v1alpha1.ReasonDecisionRequired)
		space.Apply(strings.Replace(manifest, "release-7", "release-8", 1))
		second := space.Run("release-8")
		Expect(second.Waits(v1alpha1.ReasonWaitingForLock) + "\n").To(Equal(blocks("docs/reference/locks.md", "text")[0]))
		Eventually(get).WithArguments(watched.MetricsBindAddress, "/metrics").Should(SatisfyAll(
			ContainSubstring(`reprise_lock_requests{state="Held"} 1`), ContainSubstring(`reprise_lock_requests{state="Waiting"} 1`),
			ContainSubstring("reprise_lock_wait_seconds_count 3\n")))
		first.Resume(question)
		first.Succeeds()
		second.Await(HaveField("Reason", v1alpha1.ReasonDecisionRequired))
	})
})
