package metrics

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var lockRequestsDesc = prometheus.NewDesc(namespace+"_lock_requests", "Steps, groups and runs that hold locks or wait for them.", []string{"state"}, nil)

func newLockWaits() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Namespace: namespace, Name: "lock_wait_seconds", Help: "How long steps, groups and runs waited for the locks that they got.",
		Buckets: []float64{0.1, 1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600},
	})
}

func (c *StateCollector) collectLocks(to chan<- prometheus.Metric) {
	var tables v1alpha1.RunLockTableList
	if err := c.Runs.List(context.Background(), &tables, client.UnsafeDisableDeepCopy); err != nil {
		to <- prometheus.NewInvalidMetric(lockRequestsDesc, err)
		return
	}
	counts := map[v1alpha1.LockState]int{v1alpha1.LockWaiting: 0, v1alpha1.LockHeld: 0, v1alpha1.LockUnconfirmed: 0}
	for i := range tables.Items {
		for _, request := range tables.Items[i].Status.Requests {
			counts[request.State]++
		}
	}
	for state, count := range counts {
		to <- prometheus.MustNewConstMetric(lockRequestsDesc, prometheus.GaugeValue, float64(count), string(state))
	}
}
