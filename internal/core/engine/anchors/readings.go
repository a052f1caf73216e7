// Package anchors watches the values in the outside world that a run's work rests on. They are recorded at
// the start and after each effect, and compared before an effect and at every resume and wake-up. A change
// that someone else has made is drift.
package anchors

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Reading is what a read of an anchor found, beside what the journal had recorded.
type Reading struct {
	name            string
	recorded, value string
	// fault is why there is no value. An anchor that cannot be read is not taken to be unmoved.
	fault string
	// own says that any change is the run's own doing.
	own bool
	// acceptsDrift says that a change by someone else needs no person.
	acceptsDrift bool
	at           time.Time
}

// Moved reports whether someone else has changed the anchor.
func (r Reading) Moved() bool { return r.fault == "" && r.value != r.recorded && !r.own }

// NeedsAccepting reports whether the anchor has moved, and a person must accept that.
func (r Reading) NeedsAccepting() bool { return r.Moved() && !r.acceptsDrift }

func readingOf(state *record.State, anchor *graph.Anchor, attempt *record.Attempt) Reading {
	reading := Reading{name: anchor.Read.Name, value: attempt.End.Stdout, at: attempt.EndedAt, own: true, acceptsDrift: anchor.AcceptsDrift}
	if recorded := state.Anchors[reading.name]; recorded != nil {
		_, accounted := attempt.End.Outputs[protocol.OutputOwn]
		if !anchor.Git {
			accounted = state.LastEffect.Position > recorded.Position && recorded.Moved == nil
		}
		reading.recorded, reading.own = recorded.Value, accounted
	}
	if attempt.End.Reason != "" {
		reading.fault, reading.value = lifecycle.FailureOf(attempt.End), ""
	}
	return reading
}

// DescribeDrift says which anchors cannot be read, or have moved and need a person, or "" if none.
func DescribeDrift(readings []Reading) string {
	var sentences []string
	for _, reading := range readings {
		if name := record.Plain(reading.name); reading.fault != "" {
			sentences = append(sentences, phrase.Sentence(fmt.Sprintf("Anchor %s cannot be read: %s", name, reading.fault)))
		} else if reading.NeedsAccepting() {
			sentences = append(sentences, fmt.Sprintf("Anchor %s has moved from %q to %q.",
				name, phrase.Clip(reading.recorded, phrase.MaxCause/4), phrase.Clip(reading.value, phrase.MaxCause/4)))
		}
	}
	return strings.Join(sentences, " ")
}

// Recorded returns those of a graph's anchors that have a value to compare with.
func Recorded(state *record.State, g *graph.Graph) []*graph.Anchor {
	return slices.DeleteFunc(slices.Clone(g.Anchors), func(anchor *graph.Anchor) bool {
		return state.Anchors[anchor.Read.Name] == nil || (anchor.Git && state.Result(graph.CheckoutName) == nil)
	})
}

// LastReadings returns the latest that is known of each anchor. One that has never been read is left out.
func LastReadings(state *record.State, anchors []*graph.Anchor) (readings []Reading) {
	for _, anchor := range anchors {
		attempt := state.Task(record.TaskID{Step: anchor.Read.Name, Role: record.RoleRead}).LastEnded()
		checkout := state.Result(graph.CheckoutName)
		if !anchor.Git || checkout == nil || (attempt != nil && int64(attempt.ID) >= checkout.ID) {
			if attempt != nil {
				readings = append(readings, readingOf(state, anchor, attempt))
			}
		} else if made := state.Task(checkout.Task).Producer(); made != nil { // a checkout that was replayed has read nothing
			head := checkout.Outputs[protocol.OutputHead].Text
			readings = append(readings, Reading{name: anchor.Read.Name, recorded: head, value: head, at: made.EndedAt})
		}
	}
	return readings
}

// KnownDrift reports whether the last reading of an anchor found drift that a person must accept.
func KnownDrift(v *run.View) bool {
	return v.Accepted != nil && slices.ContainsFunc(LastReadings(v.State, Recorded(v.State, v.Accepted)), Reading.NeedsAccepting)
}

// Status returns the last reading of each anchor of the accepted graph, which may be nil.
func Status(state *record.State, accepted *graph.Graph) (statuses []v1alpha1.AnchorStatus) {
	if accepted == nil || state.Reproducing() {
		return nil
	}
	for _, reading := range LastReadings(state, accepted.Anchors) {
		statuses = append(statuses, v1alpha1.AnchorStatus{
			Name: record.Plain(reading.name), Recorded: phrase.Excerpt(reading.recorded, phrase.MaxCause/4), Read: phrase.Excerpt(reading.value, phrase.MaxCause/4),
			Error: reading.fault, Drifted: reading.Moved() || reading.fault != "", ReadAt: *v1alpha1.Timestamp(reading.at),
		})
	}
	return statuses
}
