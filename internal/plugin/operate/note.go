package operate

import (
	"context"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// maxNotes is how many entries spec.notes has room for.
const maxNotes = 20

// Note leaves a note in the user's name, and returns once the attempts that start will have it.
func (r Runs) Note(ctx context.Context, run *v1alpha1.WorkflowRun, text string) (*v1alpha1.WorkflowRun, error) {
	entry := v1alpha1.NoteRequest{ID: newID(), Text: text}
	user, _ := r.User(ctx) // a cluster may keep it to itself
	entry.By = user.Username
	run, err := r.patchSpec(ctx, run, func(run *v1alpha1.WorkflowRun) (specChange, error) {
		entries := slices.Clone(run.Spec.Notes)
		switch {
		case run.Status.Phase.Finished():
			return nil, view.BadRequest("run %s has finished, so no attempt would read the note", run.Name)
		case len(entries) == maxNotes && statusIsCurrent(run):
			entries = entries[1:] // the journal has it
		}
		return specChange{"notes": append(entries, entry)}, nil
	})
	if err != nil {
		return nil, err
	}
	return r.await(ctx, run, statusIsCurrent)
}
