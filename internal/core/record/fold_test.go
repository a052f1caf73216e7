package record_test

import (
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

func TestAnEffectThatChangesNothingDoesNotHideOneBesideIt(t *testing.T) {
	pushed := content.Ref{Digest: content.Sum([]byte("pushed"))}
	state := record.NewState()
	for _, change := range []record.Change{
		&record.Started{Task: record.TaskID{Step: "push"}, Effect: true},
		&record.Started{Task: record.TaskID{Step: "notify"}, Effect: true},
		&record.Ended{Attempt: 1, Files: &pushed},
		&record.Ended{Attempt: 2},
	} {
		if err := state.Apply(change.Event(), time.Time{}); err != nil {
			t.Fatal(err)
		}
	}
	if last := state.LastEffect; last.Files != pushed || last.Position != state.Position {
		t.Errorf("the last effect is %+v, want the pushed files at position %d", last, state.Position)
	}
}
