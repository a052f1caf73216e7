package engine

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// suspend makes the Suspended pauses follow spec.suspend and spec.stop, and stops what the latter names.
func (d *decision) suspend() {
	for _, pause := range slices.Clone(d.state.Pauses) {
		if pause.Reason == v1alpha1.ReasonSuspended && !d.suspended(pause.Step) && !d.awaitsVerdict(pause) {
			d.lapse(pause)
		}
	}
	if d.suspended("") && d.state.Outcome == nil {
		d.pauseRun(v1alpha1.ReasonSuspended, "spec.suspend holds the run.")
	}
	for _, attempt := range d.state.Running {
		if !attempt.Stopping && d.suspended(attempt.Task.Step) {
			d.emit(&record.Stopping{Attempt: attempt.ID})
		}
	}
}

// suspended reports whether the spec holds a step by name, or the run if the name is empty.
func (d *decision) suspended(step string) bool {
	if step == "" {
		return d.object.Spec.Suspend
	}
	return slices.Contains(d.object.Spec.Stop, step)
}

func stopped() *hold { return &hold{reason: v1alpha1.ReasonSuspended, cause: "is held by spec.stop"} }
