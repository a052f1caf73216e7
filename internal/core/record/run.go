package record

import (
	"cmp"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Claimed gives the journal to a WorkflowRun object. It closes every pause and reopens the run.
type Claimed struct {
	Owner types.UID `json:"owner"`
	// TakeOvers is how often the store has been taken over. Only a journal's first event has it.
	TakeOvers int `json:"takeOvers,omitempty"`
	// Version is the object's resourceVersion. It orders runs that were created in the same second.
	Version string `json:"version,omitempty"`
}

// Event implements Change.
func (c *Claimed) Event() Event { return Event{Claimed: c} }

func (c *Claimed) apply(s *State, _ time.Time) error {
	s.closePauses(anyPause)
	s.Locks.inherit()
	s.Owner, s.FirstVersion, s.Generation, s.Outcome = c.Owner, c.Version, 0, nil
	s.FirstOwner, s.TakeOvers = cmp.Or(s.FirstOwner, c.Owner), cmp.Or(s.TakeOvers, c.TakeOvers)
	return nil
}

// Accepted makes a workflow the one that the run follows.
type Accepted struct {
	Generation int64              `json:"generation"`
	Workflow   *v1alpha1.Workflow `json:"workflow"`
	// Pinned holds the templates that it uses, as they were read.
	Pinned graph.Pinned `json:"pinned,omitzero"`
	// Reopens says that a finished run has work to do again.
	Reopens bool `json:"reopens,omitempty"`
}

// Event implements Change.
func (c *Accepted) Event() Event { return Event{Accepted: c} }

func (c *Accepted) apply(s *State, _ time.Time) error {
	if c.Workflow == nil {
		return errors.New("no workflow was accepted")
	}
	s.Workflow, s.Pinned, s.Generation = c.Workflow, c.Pinned, c.Generation
	s.CacheScope = cmp.Or(c.Workflow.CacheScope, s.CacheScope)
	s.Revision++
	if c.Reopens {
		s.Outcome = nil
	}
	return nil
}

// Salvaged goes on from the intact part of a chain, and sets the rest aside.
type Salvaged struct {
	// Through is the sequence number of the last checkpoint that is set aside.
	Through int64  `json:"through"`
	Cause   string `json:"cause"`
}

// Event implements Change.
func (c *Salvaged) Event() Event { return Event{Salvaged: c} }

// apply moves far beyond any position that the lost events had, because ids and keys are made from positions.
func (c *Salvaged) apply(s *State, _ time.Time) error {
	const eventsPerCheckpoint = 1_000_000
	s.Position += c.Through * eventsPerCheckpoint
	s.Salvages = append(s.Salvages, c)
	return nil
}

// Finished ends the run and closes every pause.
type Finished struct {
	Phase   v1alpha1.Phase `json:"phase"`
	Message string         `json:"message"`
	// Cancelled says that the run was abandoned without waiting for it to pause.
	Cancelled bool `json:"cancelled,omitempty"`
	// SupersededBy names the newer run that has cancelled it, if one has.
	SupersededBy string `json:"supersededBy,omitempty"`
}

// Event implements Change.
func (c *Finished) Event() Event { return Event{Finished: c} }

func (c *Finished) apply(s *State, now time.Time) error {
	if c.Phase == v1alpha1.PhaseAbandoned {
		s.noteAbandoned()
	}
	s.closePauses(anyPause)
	s.Outcome, s.FinishedAt = c, now
	for _, task := range s.tasks {
		// Such as those of an item that its fan-out no longer has.
		if c.Phase == v1alpha1.PhaseSucceeded && task.Result == nil {
			task.Review.settle(v1alpha1.FindingDropped)
		}
	}
	return nil
}
