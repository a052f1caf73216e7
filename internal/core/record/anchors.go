package record

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// AnchorRecorded records an anchor's value, which may be the one that it had.
type AnchorRecorded struct {
	Anchor string `json:"anchor"`
	Value  string `json:"value"`
	// Drift says that someone else changed it, and that the run accepts that.
	Drift bool `json:"drift,omitempty"`
	// Automatic says that onDrift accepted it. Nobody has then agreed to drop what attempts have saved, so
	// they go on from that, and their results are synced.
	Automatic bool `json:"automatic,omitempty"`
}

// Anchor is what the journal knows of an anchor.
type Anchor struct {
	Value string `json:"value"`
	// Position is that of the latest AnchorRecorded, and Looked that of the latest AnchorRecorded or AnchorObserved.
	Position int64 `json:"position"`
	Looked   int64 `json:"looked"`
	// Due is the position of the latest AnchorDue.
	Due int64 `json:"due,omitempty"`
	// Moved is the value that someone else has given it, until that is accepted or undone.
	Moved  *string `json:"moved,omitempty"`
	Drifts []Drift `json:"drifts,omitempty"`
}

// Drift is an accepted change of an anchor. Files whose SyncedTo is before it lack it.
type Drift struct {
	Position int64  `json:"position"`
	Old      string `json:"old"`
	New      string `json:"new"`
}

// Event implements Change.
func (c *AnchorRecorded) Event() Event { return Event{AnchorRecorded: c} }

func (c *AnchorRecorded) apply(s *State, _ time.Time) error {
	anchor := cmp.Or(s.Anchors[c.Anchor], &Anchor{})
	if c.Drift {
		anchor.Drifts = append(anchor.Drifts, Drift{s.Position, anchor.Value, c.Value})
		for _, task := range s.tasks {
			if !task.Running() && !c.Automatic {
				task.NextFiles, task.Saved, task.NextHome, task.SavedHome, task.Kept = nil, nil, nil, nil, nil
			}
		}
		for _, step := range s.Steps {
			step.Prefer = slices.DeleteFunc(step.Prefer, func(side string) bool { return side == protocol.PreferRun || side == protocol.PreferRemote })
		}
	}
	s.Anchors[c.Anchor] = &Anchor{Value: c.Value, Position: s.Position, Looked: s.Position, Drifts: anchor.Drifts}
	return nil
}

func (c *AnchorRecorded) summary(*State) string {
	switch {
	case !c.Drift:
		return ""
	case c.Automatic:
		return "drift of " + Plain(c.Anchor) + " accepted by onDrift"
	default:
		return "drift of " + Plain(c.Anchor) + " accepted"
	}
}

// AnchorObserved notes a read that leaves an anchor's value as it is recorded: one that failed, or found it moved.
type AnchorObserved struct {
	Anchor string  `json:"anchor"`
	Moved  *string `json:"moved,omitempty"`
}

// Event implements Change.
func (c *AnchorObserved) Event() Event { return Event{AnchorObserved: c} }

func (c *AnchorObserved) apply(s *State, _ time.Time) error {
	anchor := s.Anchors[c.Anchor]
	if anchor == nil {
		return fmt.Errorf("anchor %s has no value", c.Anchor)
	}
	anchor.Looked, anchor.Moved = s.Position, cmp.Or(c.Moved, anchor.Moved)
	return nil
}

func (*AnchorObserved) summary(*State) string { return "" }

// AnchorDue says that an anchor must be compared before anything more starts, because an effect or a question is next.
type AnchorDue struct {
	Anchor string `json:"anchor"`
}

// Event implements Change.
func (c *AnchorDue) Event() Event { return Event{AnchorDue: c} }

func (c *AnchorDue) apply(s *State, _ time.Time) error {
	anchor := s.Anchors[c.Anchor]
	if anchor == nil {
		return fmt.Errorf("anchor %s has no value", c.Anchor)
	}
	anchor.Due = s.Position
	return nil
}

func (*AnchorDue) summary(*State) string { return "" }

// AnchorsRead says that the run has done what a value of spec.readAnchors asked for.
type AnchorsRead struct {
	For string `json:"for"`
}

// Event implements Change.
func (c *AnchorsRead) Event() Event { return Event{AnchorsRead: c} }

func (c *AnchorsRead) apply(s *State, _ time.Time) error {
	s.AnchorsReadFor = c.For
	return nil
}

func (*AnchorsRead) summary(*State) string { return "" }
