package record

import (
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// Doubted says that attempts were at an effect, though the spec said so only later.
type Doubted struct {
	Attempts []protocol.AttemptID `json:"attempts"`
}

// Event implements Change.
func (c *Doubted) Event() Event { return Event{Doubted: c} }

func (c *Doubted) apply(s *State, _ time.Time) error {
	for _, id := range c.Attempts {
		if s.Attempts[id] == nil {
			return fmt.Errorf("there is no attempt %d", id)
		}
		s.visit(s.Attempts[id].Visit).Doubt = s.Attempts[id]
	}
	return nil
}

// Permitted lets effects that have started before start once more.
type Permitted struct {
	Visits []VisitID `json:"visits"`
	// Denied says that confirm, and not a person, gave leave.
	Denied bool `json:"denied,omitempty"`
}

// Event implements Change.
func (c *Permitted) Event() Event { return Event{Permitted: c} }

func (c *Permitted) apply(s *State, _ time.Time) error {
	for _, id := range c.Visits {
		s.visit(id).Doubt = nil
	}
	return nil
}
