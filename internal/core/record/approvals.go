package record

import (
	"cmp"
	"time"

	"github.com/reprise-dev/reprise/internal/core/graph"
)

// ApprovalEdited records that the resume before it has adopted a change to an approval. Nothing undoes the record.
type ApprovalEdited struct{ graph.ApprovalEdit }

// Event implements Change.
func (c *ApprovalEdited) Event() Event { return Event{ApprovalEdited: c} }

func (c *ApprovalEdited) apply(s *State, _ time.Time) error {
	s.ApprovalEdits = append(s.ApprovalEdits, c.ApprovalEdit)
	return nil
}

func (c *ApprovalEdited) summary(*State) string { return "approval edited: " + c.String() }

// ResumedBy returns the name in the latest accepted resume, or "".
func (s *State) ResumedBy() string { return cmp.Or(s.resume, &Cause{}).By }
