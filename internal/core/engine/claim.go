package engine

import (
	"fmt"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// claim makes the journal this object's. Work that an earlier object of the name left is neither
// used nor dropped until someone says which.
func (d *decision) claim() {
	if d.state.Owner == d.object.UID {
		return
	}
	claimed := &record.Claimed{Owner: d.object.UID}
	if d.state.Position == 0 {
		claimed.TakeOvers = d.facts.TakeOvers
	}
	d.emit(claimed)
	if !d.state.HasWork() {
		return
	}
	done := 0
	for _, step := range d.state.Workflow.Steps {
		if d.state.Result(step.Name) != nil {
			done++
		}
	}
	d.pause(record.Paused{Reason: v1alpha1.ReasonCheckpointExists, Message: fmt.Sprintf(
		"An earlier run of this name left checkpoints, with %d of its %d steps finished. Go on from them, or start fresh.",
		done, len(d.state.Workflow.Steps))})
}

func (d *decision) unclaimed() bool { return d.state.RunPause(v1alpha1.ReasonCheckpointExists) != nil }
