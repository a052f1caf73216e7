package view

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Span is a stretch of a run's time: a pause, or attempts of one step.
type Span struct {
	// Step is a path without keys, or empty for a pause of the whole run.
	Step  string    `json:"step"`
	Start time.Time `json:"start"`
	// End is absent while it lasts.
	End   time.Time `json:"end,omitzero"`
	Pause bool      `json:"pause,omitempty"`
	// Outcome is a pause's reason, or as in a Producer.
	Outcome string `json:"outcome"`
	// Attempts counts those that it stands for. Items that overlap and end alike share a span.
	Attempts int `json:"attempts,omitempty"`
}

func (c *historyBuilder) trackPauses(state *record.State, now time.Time) {
	open := sets.New(state.Pauses...)
	for pause, span := range c.open {
		if !open.Has(pause) {
			span.End = now
			delete(c.open, pause)
		}
	}
	for _, pause := range state.Pauses {
		if c.open[pause] == nil {
			step, _ := definitionOf(pause.Step)
			c.open[pause] = &Span{Step: step, Start: pause.Since, Pause: true, Outcome: string(pause.Reason)}
			c.waits = append(c.waits, c.open[pause])
		}
	}
}

// maxSpans is how many of its latest spans a step keeps.
const maxSpans = 200

// spans returns the run's attempts and pauses in the order of their starts.
func (c *historyBuilder) spans(state *record.State) []Span {
	rows := map[string][]Span{}
	for _, wait := range c.waits {
		rows[wait.Step] = append(rows[wait.Step], *wait)
	}
	for step, attempts := range attemptsByDefinition(state) {
		for _, attempt := range attempts {
			rows[step] = append(rows[step], Span{Step: step, Start: attempt.StartedAt, End: attempt.EndedAt, Outcome: outcomeOf(attempt), Attempts: 1})
		}
	}
	spans := []Span{}
	for _, row := range rows {
		row = joinOverlapping(row)
		spans = append(spans, row[max(0, len(row)-maxSpans):]...)
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Or(a.Start.Compare(b.Start), strings.Compare(a.Step, b.Step)) })
	return spans
}

// joinOverlapping sorts the spans of a step, and makes one of those that overlap and are alike.
func joinOverlapping(spans []Span) (joined []Span) {
	type kind struct {
		pause   bool
		outcome string
	}
	latest := map[kind]int{}
	slices.SortStableFunc(spans, func(a, b Span) int { return a.Start.Compare(b.Start) })
	for _, span := range spans {
		i, met := latest[kind{span.Pause, span.Outcome}]
		if !met || !joined[i].End.IsZero() && !span.Start.Before(joined[i].End) {
			latest[kind{span.Pause, span.Outcome}], joined = len(joined), append(joined, span)
			continue
		}
		if joined[i].Attempts += span.Attempts; span.End.IsZero() || !joined[i].End.IsZero() && span.End.After(joined[i].End) {
			joined[i].End = span.End
		}
	}
	return joined
}

// attemptsByDefinition returns the attempts of each step in all items, by its path without keys.
func attemptsByDefinition(state *record.State) map[string][]*record.Attempt {
	attempts := map[string][]*record.Attempt{}
	for name, step := range state.Steps {
		if len(step.Attempts) > 0 {
			definition, _ := definitionOf(name)
			attempts[definition] = append(attempts[definition], step.Attempts...)
		}
	}
	return attempts
}

// outcomeOf tells in a word how an attempt has ended, if it has.
func outcomeOf(attempt *record.Attempt) string {
	if attempt.End == nil {
		return string(v1alpha1.StepRunning)
	}
	return string(attempt.Outcome())
}
