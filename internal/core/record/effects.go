package record

import (
	"cmp"
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// EffectsDeclared marks past attempts as effects, because an edit has made their step one.
type EffectsDeclared struct {
	Attempts []protocol.AttemptID `json:"attempts"`
	// MovedTo is set if an edit has moved the attempts' step into or out of a group. It is the step's new path.
	MovedTo string `json:"movedTo,omitempty"`
}

// Event implements Change.
func (c *EffectsDeclared) Event() Event { return Event{EffectsDeclared: c} }

func (c *EffectsDeclared) apply(s *State, _ time.Time) error {
	for _, id := range c.Attempts {
		if s.Attempts[id] == nil {
			return fmt.Errorf("there is no attempt %d", id)
		}
		task := s.Attempts[id].Task
		task.Step = cmp.Or(c.MovedTo, task.Step)
		s.task(task).PossibleEffect = s.Attempts[id]
	}
	return nil
}

// RepeatAllowed lets effects that have started before start once more.
type RepeatAllowed struct {
	Tasks []TaskID `json:"visits"`
	// Denied says that the confirm script allowed it by denying the effect. Otherwise a person did.
	Denied bool `json:"denied,omitempty"`
}

// Event implements Change.
func (c *RepeatAllowed) Event() Event { return Event{RepeatAllowed: c} }

func (c *RepeatAllowed) apply(s *State, _ time.Time) error {
	for _, id := range c.Tasks {
		s.task(id).PossibleEffect = nil
	}
	return nil
}
