//go:build e2e

package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// BenchmarkLockHandOver times the way from a lock's release to the next holder's pod, in a queue of 20 and of 200.
// The holder is paused, and the clock starts before the patch that cancels it. It stops when a watch shows the pod.
// The baseline is the same for the pod of a run without a lock, from the patch that ends its suspension.
func BenchmarkLockHandOver(b *testing.B) {
	const handOvers = 10
	for _, waiters := range []int{20, 200} {
		b.Run(fmt.Sprint(waiters, " waiting"), func(b *testing.B) {
			c := local(b)
			var locked, free []float64
			for b.Loop() {
				c.within(func(namespace string) {
					runs := c.queueUp(namespace, waiters+1)
					for i := range handOvers {
						c.awaitQuestion(runs[i])
						locked = append(locked, c.timeToPod(runs[i], `{"cancel":"done"}`, runs[i+1]))
						c.awaitQuestion(runs[i+1])
						plain := row(namespace, fmt.Sprint("plain-", i), 1, "true")
						plain.Spec.Suspend = true
						c.mustRun(plain, v1alpha1.PhasePaused)
						free = append(free, c.timeToPod(plain, `{"suspend":false}`, plain))
						c.until(func() bool {
							return c.Get(b.Context(), client.ObjectKeyFromObject(plain), plain) == nil && plain.Status.Phase.Finished()
						})
					}
					for _, run := range slices.Backward(runs) { // so that no waiter gets the lock
						check(b, c.Delete(b.Context(), run))
					}
				})
			}
			slices.Sort(locked)
			slices.Sort(free)
			b.ReportMetric(locked[len(locked)/2], "s")
			b.ReportMetric(locked[len(locked)-1], "s-worst")
			b.ReportMetric(free[len(free)/2], "s-no-lock")
			b.ReportMetric(locked[len(locked)/2]/free[len(free)/2], "of-no-lock")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// queueUp creates runs that want one lock. Each runs a step, and then asks a question.
func (c cluster) queueUp(namespace string, count int) (runs []*v1alpha1.WorkflowRun) {
	for i := range count {
		run := row(namespace, fmt.Sprint("run-", i), 1, "true")
		run.Spec.Locks = []v1alpha1.Lock{{Name: "door"}}
		run.Spec.Steps = append(run.Spec.Steps, v1alpha1.Step{Name: "stay", Ask: &v1alpha1.Ask{Question: "Leave?"}})
		check(c.b, c.Create(c.b.Context(), run))
		if runs = append(runs, run); i == 0 {
			c.awaitQuestion(run)
		}
	}
	c.until(func() bool {
		var table v1alpha1.RunLockTable
		return c.Get(c.b.Context(), client.ObjectKey{Namespace: namespace, Name: v1alpha1.LockTableName}, &table) == nil && len(table.Status.Requests) == count
	})
	return runs
}

func (c cluster) awaitQuestion(run *v1alpha1.WorkflowRun) {
	c.until(func() bool {
		return c.Get(c.b.Context(), client.ObjectKeyFromObject(run), run) == nil && run.Status.Reason == v1alpha1.ReasonDecisionRequired
	})
}

// timeToPod returns the seconds from a patch of one run's spec until another has a pod.
func (c cluster) timeToPod(patched *v1alpha1.WorkflowRun, spec string, next *v1alpha1.WorkflowRun) float64 {
	c.awaitNoPods(next.Namespace)
	pods, err := c.Watch(c.b.Context(), &corev1.PodList{}, client.InNamespace(next.Namespace), client.MatchingLabels{v1alpha1.RunLabel: next.Name},
		&client.ListOptions{Raw: &metav1.ListOptions{TimeoutSeconds: new(int64(time.Minute.Seconds()))}})
	check(c.b, err)
	defer pods.Stop()
	return timed(func() {
		check(c.b, c.Patch(c.b.Context(), patched, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))))
		if event := <-pods.ResultChan(); event.Type != watch.Added {
			c.b.Fatalf("%s gets no pod", next.Name)
		}
	})
}
