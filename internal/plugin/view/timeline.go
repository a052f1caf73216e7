package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Span is a stretch of a run's time: a pause, or attempts of one step.
type Span struct {
	// Step is empty for a pause of the whole run.
	Step  string    `json:"step"`
	Start time.Time `json:"start"`
	// End is absent while it lasts.
	End   time.Time `json:"end,omitzero"`
	Pause bool      `json:"pause,omitempty"`
	// Outcome is a pause's reason, or as in a Producer.
	Outcome string `json:"outcome"`
	// Attempts counts those that it stands for. Items of a fan-out that overlap and end alike share a span.
	Attempts int `json:"attempts,omitempty"`
}

func (c *historyBuilder) trackPauses(state *record.State, now time.Time) {
	for pause, span := range c.open {
		if !slices.Contains(state.Pauses, pause) {
			span.End = now
			delete(c.open, pause)
		}
	}
	for _, pause := range state.Pauses {
		if c.open[pause] == nil {
			c.open[pause] = &Span{Step: pause.Step, Start: pause.Since, Pause: true, Outcome: string(pause.Reason)}
			c.waits = append(c.waits, c.open[pause])
		}
	}
}

// spans returns the run's attempts and pauses in the order of their starts.
func (c *historyBuilder) spans(state *record.State) []Span {
	spans := []Span{}
	for _, wait := range c.waits {
		spans = append(spans, *wait)
	}
	for name, step := range state.Steps {
		latest := map[string]int{}
		for _, attempt := range step.Attempts {
			outcome := outcomeOf(attempt)
			if i, met := latest[outcome]; met && attempt.Task.Item != "" && (attempt.End == nil || !attempt.StartedAt.After(spans[i].End)) {
				spans[i].Attempts++
				spans[i].End = slices.MaxFunc([]time.Time{spans[i].End, attempt.EndedAt}, time.Time.Compare)
				continue
			}
			latest[outcome] = len(spans)
			spans = append(spans, Span{Step: name, Start: attempt.StartedAt, End: attempt.EndedAt, Outcome: outcome, Attempts: 1})
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.Start.Compare(b.Start), strings.Compare(a.Step, b.Step)) })
	return spans
}

// outcomeOf tells in a word how an attempt has ended, if it has.
func outcomeOf(attempt *record.Attempt) string {
	if attempt.End == nil {
		return string(v1alpha1.StepRunning)
	}
	return string(attempt.Outcome())
}
