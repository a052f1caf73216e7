package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
)

var (
	cacheBytesDesc     = prometheus.NewDesc(namespace+"_cache_bytes", "What caches and memoized results take in all namespaces.", nil, nil)
	cacheEntriesDesc   = prometheus.NewDesc(namespace+"_cache_entries", "Entries of caches and memoized results.", nil, nil)
	cacheTransferDesc  = prometheus.NewDesc(namespace+"_cache_transferred_bytes_total", "Bytes of caches that steps have restored or saved.", []string{"direction"}, nil)
	cacheEvictionsDesc = prometheus.NewDesc(namespace+"_cache_evictions_total", "Entries that went to keep a namespace within its limit.", nil, nil)
)

// The outcomes of a save.
const (
	saveSucceeded = "saved"
	saveFailed    = "failed"
)

// newCacheLookups starts hits and misses at zero, so that their ratio is there from the first one on.
func newCacheLookups() *prometheus.CounterVec {
	lookups := prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: "cache_lookups_total", Help: "Looks for a cache or a memoized result."}, []string{"kind", "outcome"})
	for _, kind := range []cache.Kind{cache.Folder, cache.Result} {
		lookups.WithLabelValues(string(kind), string(protocol.CacheHit))
		lookups.WithLabelValues(string(kind), string(protocol.CacheMiss))
	}
	return lookups
}

func newCacheSaves() *prometheus.CounterVec {
	saves := prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: "cache_saves_total", Help: "Saves of a step's cache."}, []string{"outcome"})
	saves.WithLabelValues(saveSucceeded)
	saves.WithLabelValues(saveFailed)
	return saves
}

// countCaches counts the hits, misses and saves that an event tells of.
func (m *Metrics) countCaches(event record.Event) {
	switch change := event.Change().(type) {
	case *record.Ended:
		for _, use := range change.Caches {
			m.cacheLookups.WithLabelValues(string(cache.Folder), string(use.Outcome)).Inc()
		}
	case *record.Resolved:
		if change.Memo != nil {
			m.cacheLookups.WithLabelValues(string(cache.Result), string(protocol.CacheHit)).Inc()
		}
	case *record.MemoMissed:
		m.cacheLookups.WithLabelValues(string(cache.Result), string(protocol.CacheMiss)).Inc()
	case *record.CachesSaved:
		for _, save := range change.Saves {
			outcome := saveSucceeded
			if save.Entry == "" {
				outcome = saveFailed
			}
			m.cacheSaves.WithLabelValues(outcome).Inc()
		}
	}
}

func describeCaches(to chan<- *prometheus.Desc) {
	to <- cacheBytesDesc
	to <- cacheEntriesDesc
	to <- cacheTransferDesc
	to <- cacheEvictionsDesc
}

func collectCaches(to chan<- prometheus.Metric, usage cacheindex.Usage) {
	to <- prometheus.MustNewConstMetric(cacheBytesDesc, prometheus.GaugeValue, float64(usage.Bytes))
	to <- prometheus.MustNewConstMetric(cacheEntriesDesc, prometheus.GaugeValue, float64(usage.Entries))
	to <- prometheus.MustNewConstMetric(cacheTransferDesc, prometheus.CounterValue, float64(usage.Served), "restored")
	to <- prometheus.MustNewConstMetric(cacheTransferDesc, prometheus.CounterValue, float64(usage.Received), "saved")
	to <- prometheus.MustNewConstMetric(cacheEvictionsDesc, prometheus.CounterValue, float64(usage.Evictions))
}
