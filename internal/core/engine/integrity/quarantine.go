package integrity

import (
	"errors"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Guard opens and closes a run's quarantine.
type Guard struct {
	*Examiner
	writer *run.Writer
}

// NewGuard returns a guard that has not looked yet.
func NewGuard(w *run.Writer) *Guard { return &Guard{Examiner: NewExaminer(w.View), writer: w} }

// Verify examines the run, makes the Quarantined pause follow what it finds, and reports whether the data
// is known to be whole.
func (g *Guard) Verify() bool {
	if g.Examine() != nil {
		return false
	}
	if !g.Damaged() {
		if open := g.openQuarantine(); open != nil {
			g.writer.AutoResume(open)
			g.ReleaseDamaged()
		}
		return true
	}
	g.suspect = content.DamagedBlob(g.faults[0].damage)
	g.writer.PauseRun(record.Paused{Reason: v1alpha1.ReasonQuarantined, Damaged: g.suspect, Message: g.QuarantineMessage(g.DescribeDamage())})
	_ = g.Examine() // Status must show what the next decision will find with this suspect. What is lacking has been asked for.
	return false
}

// VerifyForSuccess is Verify before the run succeeds. With spec.verify: Full it first reads every blob.
func (g *Guard) VerifyForSuccess() bool {
	if g.writer.Object.Spec.Verify == v1alpha1.VerifyFull {
		if g.examine(facts.Depth{Full: true}) != nil {
			return false
		}
		if !g.Damaged() {
			return true
		}
		// A quarantine reads only its suspect at each look. Once that is restored, this finds any other.
		g.suspect = content.DamagedBlob(g.faults[0].damage)
	}
	return g.Verify()
}

// openQuarantine returns the open quarantine if it is about a blob of this run, and otherwise nil.
func (g *Guard) openQuarantine() *record.Pause {
	if open := g.writer.State.RunPause(v1alpha1.ReasonQuarantined); open != nil && open.Damaged != "" {
		return open
	}
	return nil
}

// Recheck ends the run's quarantine if its data has been restored.
func (g *Guard) Recheck() {
	if open := g.openQuarantine(); open != nil && !g.writer.AwaitsVerdict(open) {
		g.Verify()
	}
}

// Poll has a quarantined run woken for another look, since nothing tells it when the store is restored.
func (g *Guard) Poll() {
	if open := g.openQuarantine(); open != nil {
		g.writer.Clock.Poll(open.Since)
	}
}

// ReleaseDamaged lets the attempts start again that damage kept from beginning.
func (g *Guard) ReleaseDamaged() {
	state := g.writer.State
	for _, name := range slices.Sorted(maps.Keys(state.Steps)) {
		held := state.TasksOf(name, func(task *record.Task) bool { return task.Unanswered() && task.Last.End.Damaged != "" })
		if len(held) > 0 && !record.IsHelper(name) {
			g.writer.Emit(&record.Released{Step: name, Tasks: held})
		}
	}
}

// PauseOrWait deals with an error in working a task out. A hold pauses the task's step, unless it is
// about damage, which quarantines the whole run. Lacking facts are added to waits.
func (g *Guard) PauseOrWait(task record.TaskID, err error, waits *run.Waits) {
	switch held := hold.From(err); {
	case errors.Is(err, admit.ErrUnderWay) || errors.Is(err, facts.ErrPostponed):
	case held == nil:
		waits.Add(v1alpha1.ReasonWaitingForStore, "%s waits for stored data", hold.Subject(task.String()))
	case g.writer.State.StepPause(task.Step) == nil && !g.quarantines(held.Damaged, waits):
		g.writer.PauseFor(task, held)
	}
}

// quarantines reports whether a blob that could not be read holds the whole run, or may yet.
func (g *Guard) quarantines(blob content.Digest, waits *run.Waits) bool {
	if blob == "" || g.writer.State.RunPause(v1alpha1.ReasonQuarantined) != nil {
		return blob != ""
	}
	g.suspect = blob
	if g.Examine() != nil {
		waits.Add(v1alpha1.ReasonWaitingForStore, "Stored data that could not be read is being verified")
		return true
	}
	return !g.Verify()
}
