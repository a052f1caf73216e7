package pods

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/pool"
)

// Offer lets runs take the pods that a pool's decision offers and no others, and deletes those that it gives up.
func (f *Fleet) Offer(ctx context.Context, key types.NamespacedName, decision *pool.Decision) error {
	f.Pools.with(key.Namespace, func(n *pooledNamespace) {
		for uid, known := range n.pods {
			if poolOf(known.pod) == key.Name {
				known.offeredUntil = decision.Offers[uid]
			}
		}
	})
	var deletions errgroup.Group
	deletions.SetLimit(parallelRequests)
	for _, pod := range decision.Delete {
		deletions.Go(func() error { return f.deleteWaiting(ctx, key.Namespace, pod) })
	}
	return deletions.Wait()
}

// deleteWaiting deletes a pod only in the version that the pool has seen, since a run may have taken it meanwhile.
func (f *Fleet) deleteWaiting(ctx context.Context, namespace string, pod pool.Pod) error {
	object := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: pod.Name}}
	if err := f.Writer.Delete(ctx, object, client.Preconditions{UID: &pod.UID, ResourceVersion: &pod.Version}); err != nil {
		return ignoreChanged(err) // the change has an event of its own
	}
	f.Pools.with(namespace, func(n *pooledNamespace) {
		if known := n.pods[pod.UID]; known != nil && known.pod.ResourceVersion == pod.Version {
			known.deleted = true
		}
	})
	return nil
}

// Refill adds pods to a pool. It returns how many, and why not more if the API server refused one.
func (f *Fleet) Refill(ctx context.Context, object *v1alpha1.RunnerPool, spec *graph.Pool, revision string, count int) (int, *facts.CreateFailure) {
	for created := range count {
		pod, err := f.submit(ctx, *spec.Shape, func(shape *graph.Shape) *corev1.Pod { return f.Template.buildWaiting(object, spec, shape, revision) })
		if err != nil {
			return created, &facts.CreateFailure{Kind: createFailureKind(err), Message: createFailureMessage(err), At: time.Now()}
		}
		f.Pools.with(object.Namespace, func(n *pooledNamespace) { f.Pools.record(n, pod) })
	}
	return count, nil
}
