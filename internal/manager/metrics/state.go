package metrics

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

var (
	runsDesc  = prometheus.NewDesc(namespace+"_runs", "Runs that exist.", []string{"phase", "reason"}, nil)
	pauseDesc = prometheus.NewDesc(namespace+"_oldest_pause_age_seconds", "For how long the oldest open pause has waited.", []string{"reason"}, nil)
	storeDesc = prometheus.NewDesc(namespace+"_store_bytes", "What the store held when it was last measured.", nil, nil)

	fullestDesc  = prometheus.NewDesc(namespace+"_store_fullest_namespace_ratio", "The largest share of its limit that a namespace uses.", nil, nil)
	refusalsDesc = prometheus.NewDesc(namespace+"_store_refused_writes_total", "Writes that the limit of a namespace has refused.", nil, nil)
)

// StateCollector reports gauges for the runs and the store. Only the leader starts it, so that replicas do not add up.
type StateCollector struct {
	// Runs must be a cache.
	Runs  client.Reader
	Store *store.Store
	Cache *cacheindex.Index

	started atomic.Bool
}

// Start measures the store until the context ends. It implements manager.Runnable.
func (c *StateCollector) Start(ctx context.Context) error {
	c.started.Store(true)
	for {
		began := time.Now()
		if _, err := c.Store.Size(ctx); err != nil && ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot measure the store")
		}
		// Measuring lists every object, so a large store is measured seldom.
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(max(time.Minute, 200*time.Since(began))):
		}
	}
}

// Describe implements prometheus.Collector.
func (c *StateCollector) Describe(to chan<- *prometheus.Desc) {
	to <- runsDesc
	to <- pauseDesc
	to <- storeDesc
	to <- fullestDesc
	to <- refusalsDesc
	describeCaches(to)
	to <- lockRequestsDesc
}

// Collect implements prometheus.Collector.
func (c *StateCollector) Collect(to chan<- prometheus.Metric) {
	if !c.started.Load() {
		return
	}
	if totals := c.Store.Totals(); totals.Measured {
		to <- prometheus.MustNewConstMetric(storeDesc, prometheus.GaugeValue, float64(totals.Bytes))
		to <- prometheus.MustNewConstMetric(fullestDesc, prometheus.GaugeValue, totals.Fullest)
		to <- prometheus.MustNewConstMetric(refusalsDesc, prometheus.CounterValue, float64(totals.Refusals))
	}
	collectCaches(to, c.Cache.Usage())
	c.collectLocks(to)
	var runs v1alpha1.WorkflowRunList
	if err := c.Runs.List(context.Background(), &runs, client.UnsafeDisableDeepCopy); err != nil {
		to <- prometheus.NewInvalidMetric(runsDesc, err)
		return
	}
	type standing struct {
		phase  v1alpha1.Phase
		reason v1alpha1.Reason
	}
	// One series is always there, so that its absence means that no manager leads.
	counts, ages := map[standing]int{{phase: v1alpha1.PhaseRunning}: 0}, map[v1alpha1.Reason]time.Duration{}
	for i := range runs.Items {
		status := &runs.Items[i].Status
		counts[standing{cmp.Or(status.Phase, v1alpha1.PhasePending), status.Reason}]++
		for _, pause := range status.Pauses {
			ages[pause.Reason] = max(ages[pause.Reason], time.Since(pause.Since.Time))
		}
	}
	for key, count := range counts {
		to <- prometheus.MustNewConstMetric(runsDesc, prometheus.GaugeValue, float64(count), string(key.phase), string(key.reason))
	}
	for reason, age := range ages {
		to <- prometheus.MustNewConstMetric(pauseDesc, prometheus.GaugeValue, age.Seconds(), string(reason))
	}
}
