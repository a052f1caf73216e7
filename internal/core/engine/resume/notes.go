package resume

import (
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// TakeNotes journals the new entries of spec.notes, so that every attempt that starts from now on has them.
func TakeNotes(w *run.Writer) {
	for _, entry := range w.Object.Spec.Notes {
		if !w.State.Noted(entry.ID) {
			w.Emit(&record.Noted{Entry: entry})
		}
	}
}
