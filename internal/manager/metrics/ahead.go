package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// The outcomes of a pod that was started ahead.
const (
	aheadUsed   = "used"
	aheadUnused = "unused"
)

func newAheadSeconds() *prometheus.CounterVec {
	seconds := prometheus.NewCounterVec(prometheus.CounterOpts{
		Namespace: namespace, Name: "ahead_pod_seconds_total", Help: "How long pods that were started ahead of their steps had no work.",
	}, []string{"outcome"})
	seconds.WithLabelValues(aheadUsed)
	seconds.WithLabelValues(aheadUnused)
	return seconds
}

// WaitedAhead counts the age of the pods that were started ahead, as they get their first work or are deleted without any.
func (m *Metrics) WaitedAhead(known *facts.Facts, deleted []*facts.Pod, events []record.Event, state *record.State) {
	for _, event := range events {
		if started := event.Started; started != nil && started.NewPod != nil && started.NewPod.Ahead {
			m.aheadSeconds.WithLabelValues(aheadUsed).Add(max(0, known.Now.Sub(started.NewPod.Created).Seconds()))
		}
	}
	for _, pod := range deleted {
		if pod.Ahead != nil && state.Pods[pod.UID] == nil {
			m.aheadSeconds.WithLabelValues(aheadUnused).Add(max(0, known.Now.Sub(pod.Created).Seconds()))
		}
	}
}
