package record

import (
	"cmp"
	"fmt"
	"time"
)

// Change is the content of an Event.
type Change interface {
	// Event wraps the change for the journal.
	Event() Event
	apply(s *State, now time.Time) error
	// summary tells the change in a few words, given the state after it. It may be empty.
	summary(s *State) string
}

// Change returns the event's content, or nil if it is of no known kind.
func (e Event) Change() Change {
	return cmp.Or(change(e.Claimed), change(e.Accepted), change(e.Started), change(e.Progressed), change(e.Stopping),
		change(e.Ended), change(e.Resolved), change(e.Invalidated), change(e.Paused), change(e.Unpaused),
		change(e.Judged), change(e.Released), change(e.EffectsDeclared), change(e.RepeatAllowed), change(e.Refused), change(e.SentBack),
		change(e.AnchorRecorded), change(e.AnchorObserved), change(e.AnchorDue), change(e.Occurred), change(e.NotStarted), change(e.Delivered),
		change(e.ImageIdentified), change(e.CachesSaved),
		change(e.AnchorsRead), change(e.ApprovalEdited),
		change(e.ShellOpened), change(e.ShellClosed), change(e.Noted),
		change(e.ServiceStarted), change(e.ServiceEnded), change(e.ServiceEmptied),
		change(e.LockRequested), change(e.LockAcquired), change(e.LockReleased),
		change(e.MemoMissed), change(e.MemoSaved),
		change(e.Salvaged), change(e.Forked), change(e.Compared), change(e.Finished))
}

func change[T any, P interface {
	*T
	Change
}](field P) Change {
	if field == nil {
		return nil
	}
	return field
}

// Apply folds one event in. After an error the state is of no use.
func (s *State) Apply(event Event, now time.Time) error {
	s.Position++
	change := event.Change()
	if change == nil {
		return fmt.Errorf("event %d is of no known kind", s.Position)
	}
	if err := change.apply(s, now); err != nil {
		return fmt.Errorf("event %d: %w", s.Position, err)
	}
	s.noteTime(change, now)
	return nil
}

// ApplyUpTo folds in those events of a commit that lie at or before a position.
func (s *State) ApplyUpTo(position int64, commit Commit) (err error) {
	for i := 0; err == nil && i < len(commit.Events) && s.Position < position; i++ {
		err = s.Apply(commit.Events[i], commit.Time)
	}
	return err
}

func (s *State) step(name string) *Step {
	s.Steps[name] = s.Step(name)
	return s.Steps[name]
}

func (s *State) task(id TaskID) *Task {
	if s.tasks[id] == nil {
		s.tasks[id] = &Task{ID: id}
		step := s.step(id.Step)
		step.Tasks = append(step.Tasks, s.tasks[id])
	}
	return s.tasks[id]
}

func (s *State) noteJudging(name string) {
	if step := s.step(name); !step.judging {
		step.judging, s.Judging = true, append(s.Judging, name)
	}
}
