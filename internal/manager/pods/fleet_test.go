package pods

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
)

func TestAPodThatARestoreBringsBackIsNoLongerLeaving(t *testing.T) {
	for name, watch := range map[string]func(*Fleet, *corev1.Pod){
		"the watch showed its deletion": func(fleet *Fleet, pod *corev1.Pod) {
			leaving := pod.DeepCopy()
			leaving.DeletionTimestamp = new(metav1.Now())
			fleet.OnPodEvent(leaving, false)
			fleet.OnPodEvent(pod, false)
		},
		"the watch missed it": func(*Fleet, *corev1.Pod) { time.Sleep(2 * watchLag) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := NewWithT(t)
				run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "run"}}
				pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
					Namespace: "team", Name: "pod", UID: "pod", Labels: map[string]string{v1alpha1.RunLabel: "run", shapeLabel: "shape"},
				}, Status: corev1.PodStatus{Phase: corev1.PodSucceeded}}
				// The deletion goes to one API server, and the other stands for its restored state.
				fleet := &Fleet{Writer: fake.NewFakeClient(pod.DeepCopy()), Reader: fake.NewFakeClient(pod.DeepCopy())}
				fleet.OnPodEvent(pod, false)
				g.Expect(fleet.Delete(t.Context(), client.ObjectKeyFromObject(run), []*facts.Pod{{Name: pod.Name, UID: pod.UID}})).To(Succeed())
				g.Expect(fleet.Idle(client.ObjectKeyFromObject(run))).To(BeTrue())

				watch(fleet, pod)

				g.Expect(fleet.Idle(client.ObjectKeyFromObject(run))).To(BeFalse())
				g.Expect(fleet.Observe(t.Context(), run, nil)).To(HaveField("Pods", ConsistOf(HaveField("Deadline", BeZero()))))
			})
		})
	}
}

func TestAPodThatFitsNoNodeEmptiesPoolsOnlyIfItIsNeeded(t *testing.T) {
	for ahead, needed := range map[string]bool{"": true, "1": false} {
		g, fleet, pool := NewWithT(t), &Fleet{}, client.ObjectKey{Namespace: "team", Name: "pool"}
		fleet.Pools.Observe(pool, "pool", "revision")
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
			Namespace: "team", UID: "pod", Labels: map[string]string{v1alpha1.RunLabel: "run", shapeLabel: "shape", aheadLabel: ahead},
		}}
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Message: "0/1 nodes are available: 1 Insufficient cpu."}}
		fleet.OnPodEvent(pod, false)
		fleet.Pools.OnPodEvent(pod, false)
		g.Expect(fleet.ShortOfRoom("team")).To(BeTrue())
		g.Expect(fleet.ShortOfRoom("other")).To(BeFalse())
		g.Expect(fleet.Pools.Observe(pool, "pool", "revision").ShortAt.IsZero()).To(Equal(!needed))
	}
}
