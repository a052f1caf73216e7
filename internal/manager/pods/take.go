package pods

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/pool"
)

// take gives a run as many of a demand's pods as pools have waiting, and returns how many that was. A pod that cannot
// be had is no error, since the run can create its own.
func (f *Fleet) take(ctx context.Context, run *v1alpha1.WorkflowRun, demand actions.Demand) int {
	revision := func() string { return f.Template.Revision(demand.Shape, demand.Kind.Config) }
	reserved, served := f.Pools.reserve(run.Namespace, revision, demand.Create)
	var taken atomic.Int64
	var patches errgroup.Group
	patches.SetLimit(parallelRequests)
	for _, waiting := range reserved {
		patches.Go(func() error {
			// The patch applies only to this very version of the pod. So of two runs, two leaders, or a run and the
			// pool's own deletion, one wins.
			pod := handOver(waiting, run, demand)
			err := f.Writer.Patch(ctx, pod, client.MergeFromWithOptions(&corev1.Pod{ObjectMeta: waiting.ObjectMeta}, client.MergeFromWithOptimisticLock{}))
			if err == nil {
				taken.Add(1)
				f.track(client.ObjectKeyFromObject(run), pod, false)
			}
			f.Pools.release(pod, err == nil)
			return ignoreChanged(err)
		})
	}
	if err := patches.Wait(); err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Cannot take a pod from a pool")
	}
	if served {
		f.Pools.with(run.Namespace, func(*pooledNamespace) {
			f.Pools.usage.Taken += int(taken.Load())
			f.Pools.usage.Missed += demand.Create - int(taken.Load())
		})
	}
	return int(taken.Load())
}

// TakenSince returns when a run first took one of its pods from a pool. It is zero if the run has had to create one.
func (f *Fleet) TakenSince(run types.NamespacedName) (since time.Time) {
	f.with(run, func(s *runPods) {
		var times []time.Time
		for _, known := range s.pods {
			times = append(times, takenAt(known.pod))
		}
		if len(times) > 0 && len(s.createFailures) == 0 {
			since = slices.MinFunc(times, time.Time.Compare)
		}
	})
	return since
}

// ignoreChanged drops the errors that say a pod is gone, or is no longer as it was seen.
func ignoreChanged(err error) error {
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// reserve sets aside up to count waiting pods of a revision, and reports whether any pool makes such pods.
func (p *Pools) reserve(namespace string, revisionOf func() string, count int) (reserved []*corev1.Pod, served bool) {
	p.with(namespace, func(n *pooledNamespace) {
		if len(n.pools) == 0 {
			return
		}
		revision, now := revisionOf(), time.Now()
		for _, state := range n.pools {
			served = served || state.revision == revision
		}
		for _, known := range n.oldestFirst() {
			state := n.pools[poolOf(known.pod)]
			if len(reserved) == count || state == nil || known.pod.Labels[revisionLabel] != revision || !known.available(now) {
				continue
			}
			// If taking it fails, the pool looks at it again before it is offered anew.
			known.offeredUntil, known.reserved, reserved = time.Time{}, true, append(reserved, known.pod)
			if now.Sub(state.takenAt) > pool.RefillAfter {
				state.takingSince = now
			}
			state.takenAt = now
		}
	})
	return reserved, served
}

// available reports whether a pod is on offer, and nothing has happened to it since the pool offered it.
func (p *pooledPod) available(now time.Time) bool {
	return now.Before(p.offeredUntil) && !p.reserved && p.waiting() && !p.outdated &&
		p.pod.DeletionTimestamp == nil && runnerStarted(p.pod) && disruption(p.pod) == ""
}

// release ends the reservation of a pod. If it was taken, its runner hears of that now.
func (p *Pools) release(pod *corev1.Pod, taken bool) {
	p.with(pod.Namespace, func(n *pooledNamespace) {
		if known := n.pods[pod.UID]; known != nil {
			if known.reserved = false; taken {
				p.record(n, pod)
			}
		}
		p.wake(n, poolOf(pod))
	})
}
