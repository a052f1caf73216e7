// Package metrics tells Prometheus about runs. No label holds a name that users choose without bound.
package metrics

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const namespace = "reprise"

// Steps name their own meters, so only the first few get a label value each.
const (
	maxMeters  = 20
	otherMeter = "other"
)

// Metrics counts what one manager does. It is safe for concurrent use.
type Metrics struct {
	Triggers *Triggers
	// StandbyBytes has the label direction.
	StandbyBytes *prometheus.CounterVec

	steps         *prometheus.HistogramVec
	handOvers     prometheus.Histogram
	lockWaits     prometheus.Histogram
	pauses        *prometheus.CounterVec
	resumes       *prometheus.CounterVec
	spend         *prometheus.CounterVec
	cacheLookups  *prometheus.CounterVec
	cacheSaves    *prometheus.CounterVec
	reusedSteps   prometheus.Counter
	reusedSeconds prometheus.Counter
	aheadSeconds  *prometheus.CounterVec

	mu     sync.Mutex
	meters map[string]bool
}

// New returns metrics that are all at zero.
func New() *Metrics {
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}
	}
	return &Metrics{
		Triggers:     newTriggers(),
		StandbyBytes: prometheus.NewCounterVec(counter("standby_transferred_bytes_total", "Bytes of blobs that this replica has carried while it did not lead."), []string{"direction"}),
		steps: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Namespace: namespace, Name: "step_duration_seconds", Help: "How long the commands of steps ran.",
			Buckets: []float64{0.1, 1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 24 * 3600},
		}, []string{"outcome"}),
		handOvers: prometheus.NewHistogram(prometheus.HistogramOpts{
			Namespace: namespace, Name: "handover_seconds", Help: "The time from a runner's report to its next assignment, checkpoint included.",
			Buckets: prometheus.ExponentialBuckets(0.002, 2, 12),
		}),
		lockWaits:     newLockWaits(),
		pauses:        prometheus.NewCounterVec(counter("pauses_total", "Pauses that were journalled."), []string{"reason"}),
		resumes:       prometheus.NewCounterVec(counter("resumes_total", "Entries of spec.resume that were judged."), []string{"verdict"}),
		spend:         prometheus.NewCounterVec(counter("spend_total", "Usage that steps have reported."), []string{"meter"}),
		cacheLookups:  newCacheLookups(),
		cacheSaves:    newCacheSaves(),
		reusedSteps:   prometheus.NewCounter(counter("reused_steps_total", "Results that a resume or a fork did not have to make again.")),
		reusedSeconds: prometheus.NewCounter(counter("reused_seconds_total", "How long the commands of those results had run.")),
		aheadSeconds:  newAheadSeconds(),
		meters:        map[string]bool{},
	}
}

// Collectors returns what there is to register.
func (m *Metrics) Collectors() []prometheus.Collector {
	return []prometheus.Collector{m.StandbyBytes, m.Triggers.events, m.Triggers.byReason, m.steps, m.handOvers, m.lockWaits, m.pauses, m.resumes, m.spend, m.cacheLookups, m.cacheSaves, m.reusedSteps, m.reusedSeconds, m.aheadSeconds}
}

// Committed counts events that are now in the journal and in the state. spent is the state's Spend before them.
func (m *Metrics) Committed(state *record.State, events []record.Event, spent map[string]float64) {
	saved := false
	for _, event := range events {
		m.countCaches(event)
		switch change := event.Change().(type) {
		case *record.Ended:
			if attempt := state.Attempts[change.Attempt]; !change.NotBegun && attempt.Task.Role == record.RoleStep {
				m.steps.WithLabelValues(string(attempt.Outcome())).Observe(change.Duration.Seconds())
			}
		case *record.Paused:
			m.pauses.WithLabelValues(string(change.Reason)).Inc()
		case *record.Judged:
			m.resumes.WithLabelValues(string(change.Reason)).Inc()
			saved = saved || (change.Accepted() && !change.Entry.Abandon && savesWork(state.LatestResume().Reason))
		case *record.LockAcquired:
			m.lockWaits.Observe(change.Waited.Seconds())
		case *record.Forked:
			saved = true
		}
	}
	if saved {
		m.reused(state)
	}
	for meter, total := range state.Spend {
		if more := total - spent[meter]; more > 0 {
			m.spend.WithLabelValues(m.label(meter)).Add(more)
		}
	}
}

// savesWork reports whether a run would have started over for this pause, had it no checkpoints.
func savesWork(pause v1alpha1.Reason) bool {
	plannedByUser := pause.ByDesign() && pause.Class() == v1alpha1.ClassNeedsYou
	return !plannedByUser
}

func (m *Metrics) reused(state *record.State) {
	for _, step := range state.Steps {
		for _, task := range step.Tasks {
			if producer := task.Producer(); producer != nil && task.ID.Role == record.RoleStep && task.Result.ID < state.LastResume {
				m.reusedSteps.Inc()
				m.reusedSeconds.Add(max(0, producer.End.Duration.Seconds()))
			}
		}
	}
}

func (m *Metrics) label(meter string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.meters[meter] && len(m.meters) >= maxMeters {
		return otherMeter
	}
	m.meters[meter] = true
	return meter
}

// HandedOver counts the calls that have reported an attempt and been given the next in one decision.
func (m *Metrics) HandedOver(calls []facts.Call, replies map[facts.CallID]actions.Reply, state *record.State, decided time.Time) {
	for _, call := range calls {
		if replies[call.ID].Assignment == nil || call.Sync.Report == nil {
			continue
		}
		if attempt := state.Attempts[call.Sync.Report.Attempt]; attempt != nil && attempt.EndedAt.Equal(decided) {
			m.handOvers.Observe(time.Since(call.Since).Seconds())
		}
	}
}
