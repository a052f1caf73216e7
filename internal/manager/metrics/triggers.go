package metrics

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Triggers counts triggers and their events. It is safe for concurrent use.
type Triggers struct {
	events   *prometheus.CounterVec
	byReason *prometheus.GaugeVec
	// reasons holds the latest v1alpha1.TriggerReason of each trigger.
	reasons sync.Map
}

func newTriggers() *Triggers {
	t := &Triggers{
		events: prometheus.NewCounterVec(prometheus.CounterOpts{
			Namespace: namespace, Name: "trigger_events_total", Help: "Ticks, and deliveries whose signature was right.",
		}, []string{"outcome"}),
		byReason: prometheus.NewGaugeVec(prometheus.GaugeOpts{Namespace: namespace, Name: "triggers", Help: "Triggers that exist."}, []string{"reason"}),
	}
	// An alert sees the first increase of a series only if it was there before.
	t.events.WithLabelValues(string(v1alpha1.OutcomeFailed))
	t.events.WithLabelValues(string(v1alpha1.OutcomeMissed))
	t.byReason.WithLabelValues(string(v1alpha1.TriggerScheduled))
	return t
}

// Count counts an event.
func (t *Triggers) Count(outcome v1alpha1.TriggerOutcome) {
	t.events.WithLabelValues(string(outcome)).Inc()
}

// SetReason takes note of a trigger's status.
func (t *Triggers) SetReason(trigger types.NamespacedName, reason v1alpha1.TriggerReason) {
	t.byReason.WithLabelValues(string(reason)).Inc()
	t.uncount(t.reasons.Swap(trigger, reason))
}

// Forget takes note that a trigger is gone.
func (t *Triggers) Forget(trigger types.NamespacedName) { t.uncount(t.reasons.LoadAndDelete(trigger)) }

func (t *Triggers) uncount(reason any, counted bool) {
	if counted {
		t.byReason.WithLabelValues(string(reason.(v1alpha1.TriggerReason))).Dec()
	}
}
