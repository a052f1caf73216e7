package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/reprise-dev/reprise/internal/manager/pods"
)

// PoolCollectors returns the metrics of what pools cost and give.
func PoolCollectors(pools *pods.Pools) []prometheus.Collector {
	counter := func(name, help string, value func(pods.PoolUsage) float64) prometheus.Collector {
		return prometheus.NewCounterFunc(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, func() float64 { return value(pools.Usage()) })
	}
	return []prometheus.Collector{
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: "pool_pods", Help: "Pods of pools that have a node and no run."},
			func() float64 { return float64(pools.Usage().Pods) }),
		counter("pool_pod_seconds_total", "The time that pods of pools have spent on a node without a run.",
			func(usage pods.PoolUsage) float64 { return usage.PodSeconds }),
		counter("pool_pods_taken_total", "Pods that runs have taken from pools.",
			func(usage pods.PoolUsage) float64 { return float64(usage.Taken) }),
		counter("pool_pods_missed_total", "Pods that runs had to create because a pool with their settings had none waiting.",
			func(usage pods.PoolUsage) float64 { return float64(usage.Missed) }),
	}
}
