//go:build e2e

package chaos

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// firstNode has the control plane and the store, so no fault hits it as a whole.
const firstNode = "node"

// onBusyNode returns a fault that hits one of the other nodes while a step's command runs there.
func onBusyNode(inject func(w *world, ctx context.Context, node string, random *rand.Rand) error) func(*world, context.Context, *rand.Rand) error {
	return func(w *world, ctx context.Context, random *rand.Rand) error {
		living := w.witness.living()
		if len(living) == 0 {
			return errMissed
		}
		pod := &corev1.Pod{}
		if err := w.api.Get(ctx, types.NamespacedName{Namespace: w.namespace, Name: living[random.IntN(len(living))].pod}, pod); err != nil {
			return err
		} else if pod.Spec.NodeName == firstNode {
			return errMissed
		}
		return inject(w, ctx, pod.Spec.NodeName, random)
	}
}

// doom returns the pods that a node has now, and notes them as victims.
func (w *world) doom(ctx context.Context, node string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := w.api.List(ctx, &pods, client.InNamespace(w.namespace), client.MatchingFields{"spec.nodeName": node})
	for _, pod := range pods.Items {
		w.victims.Store(pod.Name, true)
	}
	return pods.Items, err
}

// drainNode does what kubectl drain does, to pods whose names it knows.
func (w *world) drainNode(ctx context.Context, node string, random *rand.Rand) error {
	if _, err := execute("kubectl", "cordon", node); err != nil {
		return err
	}
	pods, err := w.doom(ctx, node)
	for i := range pods {
		err = errors.Join(err, client.IgnoreNotFound(w.api.SubResource("eviction").Create(ctx, &pods[i], &policyv1.Eviction{})))
	}
	time.Sleep(between(random, time.Second, 5*time.Second))
	_, uncordonErr := execute("kubectl", "uncordon", node)
	return errors.Join(err, uncordonErr)
}

// cutOffNode leaves the node's steps running. The longer cuts outlast the grace period of a pod that is deleted meanwhile.
func (*world) cutOffNode(_ context.Context, node string, random *rand.Rand) error {
	if _, err := cluster("cut", node); err != nil {
		return err
	}
	time.Sleep(between(random, 3*time.Second, 25*time.Second))
	_, err := cluster("mend", node)
	return err
}

// deleteNode kills a node's processes, deletes its object, and later has it join again.
func (w *world) deleteNode(ctx context.Context, node string, random *rand.Rand) error {
	if _, err := cluster("stop", node); err != nil {
		return err
	}
	_, listErr := w.doom(ctx, node)
	_, deleteErr := execute("kubectl", "delete", "node", node)
	time.Sleep(between(random, time.Second, 8*time.Second))
	if _, err := cluster("start", node); err != nil {
		w.Errorf("a node has not come back: %v", err)
		w.stop()
	}
	return errors.Join(listErr, deleteErr)
}
