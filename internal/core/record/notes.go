package record

import (
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Noted takes an entry of spec.notes.
type Noted struct {
	Entry v1alpha1.NoteRequest `json:"entry"`
}

// Event implements Change.
func (c *Noted) Event() Event { return Event{Noted: c} }

func (c *Noted) apply(s *State, _ time.Time) error {
	if s.noteIDs == nil {
		s.noteIDs = map[string]bool{}
	}
	s.noteIDs[c.Entry.ID], s.Notes = true, append(s.Notes, protocol.Note{By: c.Entry.By, Text: c.Entry.Text})
	return nil
}

func (*Noted) summary(*State) string { return "note left" }

// Noted reports whether the entry of spec.notes with that id has been taken.
func (s *State) Noted(id string) bool { return s.noteIDs[id] }
