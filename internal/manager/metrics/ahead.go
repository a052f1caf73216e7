package metrics

import (
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// WaitedAhead counts the age of the pods that were started ahead, as they get their first work or are deleted without any.
func (m *Metrics) WaitedAhead(known *facts.Facts, deleted []*facts.Pod, events []record.Event, state *record.State) {
	for _, event := range events {
		if started := event.Started; started != nil && started.NewPod != nil && started.NewPod.Ahead {
			m.aheadSeconds.WithLabelValues("used").Add(max(0, known.Now.Sub(started.NewPod.Created).Seconds()))
		}
	}
	for _, pod := range deleted {
		if pod.Ahead != nil && state.Pods[pod.UID] == nil {
			m.aheadSeconds.WithLabelValues("unused").Add(max(0, known.Now.Sub(pod.Created).Seconds()))
		}
	}
}
