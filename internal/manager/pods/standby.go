package pods

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// This file serves the runners that wait in the pods of pools.

// StandBy opens a runner's call. It returns a channel that is closed when it is worth asking for the pod's Taker, and
// a function that ends the call. Both are nil if the watch has not shown the pod.
func (p *Pools) StandBy(namespace string, pod types.UID) (changed <-chan struct{}, hangUp func()) {
	p.with(namespace, func(n *pooledNamespace) {
		known := n.pods[pod]
		if known == nil {
			return
		}
		if !known.waiting() && !known.taken() {
			p.wake(n, poolOf(known.pod))
		}
		known.calls++
		changed, hangUp = known.changed, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			known.calls, known.hungUpAt = known.calls-1, time.Now()
		}
	})
	return changed, hangUp
}

// Taker returns the run that has taken a pod, or zero.
func (p *Pools) Taker(namespace string, pod types.UID) (taker protocol.Taker) {
	p.with(namespace, func(n *pooledNamespace) {
		if known := n.pods[pod]; known != nil {
			run, taken := RunOf(known.pod)
			if owner := metav1.GetControllerOfNoCopy(known.pod); taken && owner != nil {
				taker = protocol.Taker{Name: run.Name, UID: string(owner.UID)}
			}
		}
	})
	return taker
}

// ReportOutdated withdraws all pods of a pool, because one of them has seen a Secret change. Otherwise a step would
// try them one after another. Only a pod's first report counts, or its step could use the pod's token to empty the pool again and again.
func (p *Pools) ReportOutdated(namespace string, pod types.UID) {
	p.with(namespace, func(n *pooledNamespace) {
		reporter := n.pods[pod]
		if reporter == nil || reporter.outdated {
			return
		}
		for _, known := range n.pods {
			if poolOf(known.pod) == poolOf(reporter.pod) {
				known.outdated = true
			}
		}
		p.wake(n, poolOf(reporter.pod))
	})
}
