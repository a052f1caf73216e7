package resume

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Stage is what judging entries and edits works with.
type Stage struct {
	*run.Writer
	Judge   *Judge
	Guard   *integrity.Guard
	Anchors *anchors.Watcher
}

// JudgeEntries gives each new entry of spec.resume its verdict, and carries out those that it accepts.
// It reports whether it had the facts to judge them all.
func (s Stage) JudgeEntries() (decided bool) {
	for _, entry := range s.Object.Spec.Resume {
		if s.State.Judged(entry) {
			continue
		}
		pause := s.State.Pause(entry.Pause)
		var readings []anchors.Reading
		effect, err := s.Judge.ExamineAndAssess(entry, pause)
		if err == nil {
			readings, err = s.compareAnchors(entry, effect)
		}
		switch rejection := RejectionOf(err); {
		case rejection != nil:
			s.reject(entry, pause, rejection)
			s.Anchors.NoteDrift(readings...)
		case err != nil:
			return false
		default:
			s.accept(entry, pause, effect, readings)
		}
		if s.Guard.Damaged() && !s.State.Abandoned() {
			s.Guard.Verify()
		}
	}
	return true
}

// compareAnchors reads the anchors for an entry that is otherwise acceptable, and rejects it if they have drifted.
func (s Stage) compareAnchors(entry v1alpha1.Resume, effect *Effect) ([]anchors.Reading, error) {
	// Adding the entry made this generation, so a read for it has started after the entry was written.
	occasion := fmt.Sprint(run.ReadForResume, " ", entry.Pause, " ", s.Object.Generation)
	files := s.State.Latest
	if s.Guard.Damaged() {
		files = content.Ref{} // the latest files may be among the damage
	}
	readings, err := s.Anchors.Read(s.Judge.AnchorsToCompare(entry, effect), occasion, files)
	if err != nil {
		return nil, err
	}
	return readings, CheckDrift(entry, readings)
}

// reject gives the pause a new id, so that the entry cannot take effect later, when its obstacle has gone.
func (s Stage) reject(entry v1alpha1.Resume, pause *record.Pause, rejection *Rejection) {
	verdict := &record.Judged{Entry: entry, Reason: rejection.Reason, Message: rejection.Brief()}
	if pause != nil {
		verdict.NewID = s.NewPauseID(pause.Step)
		verdict.Message += " The pause is now " + verdict.NewID + "; status.pauses has its commands."
	}
	s.Emit(verdict)
}

func (s Stage) accept(entry v1alpha1.Resume, pause *record.Pause, effect *Effect, readings []anchors.Reading) {
	s.Emit(&record.Judged{Entry: entry, Reason: v1alpha1.ReasonAccepted, Message: effect.Summary()})
	if entry.Abandon {
		s.Abandon("by a resume", pause)
		return
	}
	s.Anchors.Record(readings, entry.AcceptDrift)
	startsAnew := entry.Fresh && s.Accepted != nil
	plan.Apply(s.Writer, effect.plan, effect.desired)
	s.Notify(record.Occurred{Type: v1alpha1.EventResumed, Pause: entry.Pause, Step: pause.Step, Reason: pause.Reason, Message: entry.Note, By: entry.By})
	if startsAnew {
		s.Notify(record.Occurred{Type: v1alpha1.EventStarted})
	}
	for _, change := range effect.changes {
		if paused, opens := change.(*record.Paused); opens {
			s.Pause(*paused)
		} else {
			s.Emit(change)
		}
	}
	if pause.Reason == v1alpha1.ReasonQuarantined {
		s.Guard.ReleaseDamaged()
	}
	for _, path := range entry.Repeat {
		s.allowRepeat(path)
	}
}

// allowRepeat lets the effects at a path start once more.
func (s Stage) allowRepeat(path string) {
	tasks := repeatable(s.State, path)
	if len(tasks) == 0 {
		return
	}
	s.Emit(&record.RepeatAllowed{Tasks: tasks})
	// The entry may have answered another pause. The effect's own would go on asking for leave that it now has.
	for _, task := range tasks {
		if open := s.State.StepPause(task.Step); open != nil && open.Reason == v1alpha1.ReasonUnconfirmed {
			s.Unpause(open)
		}
	}
}

// repeatable returns the tasks at a path that may have had their effect, and neither run nor have a result.
func repeatable(state *record.State, path string) []record.TaskID {
	return slices.DeleteFunc(state.PossibleEffects(path), func(id record.TaskID) bool { return state.Task(id).IsWork() })
}
