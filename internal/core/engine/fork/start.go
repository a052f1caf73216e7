// Package fork makes a run from another. It plans what a fork or a reproduction inherits, starts the run
// from that, and compares a finished reproduction with its parent.
package fork

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Start starts a run that awaits its parent. It reports whether it has, and whether it had the facts to tell.
func Start(w *run.Writer) (started, decided bool) {
	parent, inheritance := w.Object.Spec.Parent, w.Facts.Inheritance
	switch {
	case parent == nil:
		inheritance = &facts.Inheritance{Reason: v1alpha1.ReasonInvalidSpec,
			Message: "The earlier run of this name was a reproduction, which runs no effect. Choose another name, or clean this run and create it again."}
	case w.State.Fork != nil || len(w.State.Attempts) > 0 || w.State.HasWork():
		inheritance = facts.NoInheritance(v1alpha1.ReasonInvalidSpec, parent.Name,
			"is not where the earlier run of this name came from. Choose another name, or clean this run and create it again")
	case inheritance == nil:
		w.Facts.Wants.Inheritance = &cmp.Or(w.Desired, &graph.Graph{}).Pinned
		return false, false
	case inheritance.Forked != nil:
		for _, pause := range slices.Clone(w.State.Pauses) {
			w.Unpause(pause)
		}
		if w.Emit(inheritance.Forked); w.State.Reproducing() {
			w.Repin()
		}
		if w.Desired != nil {
			plan.Apply(w, &plan.Plan{}, w.Desired)
		}
		return true, true
	case inheritance.Reason == "":
		w.Clock.Poll(w.Clock.Now)
		return false, false
	}
	for _, pause := range slices.Clone(w.State.Pauses) {
		if pause.Reason != inheritance.Reason && pause.Reason != v1alpha1.ReasonSuspended {
			w.Unpause(pause)
		}
	}
	w.PauseRun(record.Paused{Reason: inheritance.Reason, Message: inheritance.Message})
	w.Clock.Poll(w.State.RunPause(inheritance.Reason).Since)
	return false, true
}
