package admit

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Holds is what keeps all work from starting, besides the pauses in the journal.
type Holds struct {
	// Undecided says that a resume or an edit waits for facts before it can be judged.
	Undecided bool
	// Unanchored says that an anchor has yet to be read.
	Unanchored bool
}

// Halt reports whether no holdable task may start.
func (h Holds) Halt(state *record.State) bool { return h.Undecided || h.Unanchored || state.Halted() }

// Admit leaves in the queue only what may start now, and reports whether the run's work may go on at all.
// It pauses the run if there is work to start and the budget is used up.
func Admit(w *run.Writer, q *Queue, holds Holds) bool {
	if q.holdable > 0 && !holds.Halt(w.State) {
		checkBudget(w)
	}
	if holds.Halt(w.State) {
		q.Remove((*Job).Holdable)
		return false
	}
	// The reads of anchors get runners first, because other work may be waiting for them.
	slices.SortStableFunc(q.jobs, func(a, b *Job) int { return cmp.Compare(a.rank(), b.rank()) })
	return true
}

func (j *Job) rank() int {
	if j.Holdable() {
		return 1
	}
	return 0
}
