package record

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// shellPrefix starts the step of a shell's task. No anchor or hook has a colon in its name.
const shellPrefix = graph.HelperPrefix + "shell:"

// Shell is a debug shell. Unless it has joined a running attempt, its pod is that of an attempt at a helper task.
type Shell struct {
	ShellOpened
	Since time.Time
	// Closed is set once it is over. A rejected shell is over from the start, and has no Closed.
	Closed *ShellClosed
	// Earlier is the shell whose kept files it started from, if any.
	Earlier *Shell
}

// Task returns the helper task that gives the shell its pod.
func (s *Shell) Task() TaskID { return TaskID{Step: shellPrefix + s.Request.ID, Role: RoleShell} }

// Who names the person who asked for the shell.
func (s *Shell) Who() string { return cmp.Or(s.Request.By, "someone unnamed") }

// Shell returns the shell with that id, or nil.
func (s *State) Shell(id string) *Shell { return s.shells[id] }

// ShellOf returns the shell whose pod a task gives, or nil.
func (s *State) ShellOf(task TaskID) *Shell {
	if task.Role != RoleShell {
		return nil
	}
	return s.shells[task.Step[len(shellPrefix):]]
}

// ShellOpened is the verdict on an entry of spec.debug.
type ShellOpened struct {
	Request v1alpha1.DebugRequest `json:"request"`
	// Rejected says that nothing is opened. Message then says why, and otherwise what the shell has.
	Rejected bool   `json:"rejected,omitempty"`
	Message  string `json:"message"`
	// Attempt is the one that the shell looks into. Joined says that it is running, and shares its pod.
	Attempt protocol.AttemptID `json:"attempt,omitempty"`
	Joined  bool               `json:"joined,omitempty"`
	// Files and Home are what a shell with a pod of its own starts from.
	Files content.Ref   `json:"files,omitzero"`
	Home  protocol.Home `json:"home,omitempty"`
	// Withheld says that the shell lacks the attempt's credentials.
	Withheld bool `json:"withheld,omitempty"`
}

// Event implements Change.
func (c *ShellOpened) Event() Event { return Event{ShellOpened: c} }

func (c *ShellOpened) apply(s *State, now time.Time) error {
	shell, attempt := &Shell{ShellOpened: *c, Since: now}, s.Attempts[c.Attempt]
	if s.shells == nil {
		s.shells = map[string]*Shell{}
	}
	if s.shells[c.Request.ID] = shell; c.Rejected {
		return nil
	}
	if attempt == nil {
		return fmt.Errorf("shell %s is for attempt %d, which never started", c.Request.ID, c.Attempt)
	}
	switch s.OpenShells = append(s.OpenShells, shell); {
	case c.Joined:
		attempt.JoinedBy = append(attempt.JoinedBy, shell.Who())
	case c.Request.Before:
		shell.Earlier = attempt.kept
	default:
		shell.Earlier = s.Task(attempt.Task).Kept
	}
	return nil
}

func (c *ShellOpened) summary(*State) string {
	if c.Rejected {
		return "debug shell " + c.Request.ID + " refused"
	}
	return "debug shell " + c.Request.ID + " opened on " + c.Request.Path
}

// ShellClosed ends a debug shell.
type ShellClosed struct {
	ID      string `json:"id"`
	Message string `json:"message"`
	// Kept is what the next attempt of the shell's step starts from, if the shell's files are kept. It has Files.
	Kept *protocol.Snapshot `json:"kept,omitempty"`
}

// Event implements Change.
func (c *ShellClosed) Event() Event { return Event{ShellClosed: c} }

func (c *ShellClosed) apply(s *State, _ time.Time) error {
	shell := s.shells[c.ID]
	if shell == nil || shell.Rejected || shell.Closed != nil {
		return fmt.Errorf("shell %s is not open", c.ID)
	}
	shell.Closed, s.OpenShells = c, slices.DeleteFunc(s.OpenShells, func(open *Shell) bool { return open == shell })
	if c.Kept == nil {
		return nil
	}
	attempt := s.Attempts[shell.Attempt]
	task := s.task(attempt.Task)
	// The session is replaced even by an empty one, so that it is never ahead of the files.
	task.Saved, task.SavedHome = c.Kept.Files, &c.Kept.Home
	task.NextFiles, task.NextHome, task.Kept = task.Saved, task.SavedHome, shell
	if *c.Kept.Files == attempt.Files && maps.Equal(withoutAbsent(c.Kept.Home), attempt.Home) {
		task.Kept = attempt.kept // the shell has only put back what the attempt started from
	}
	return nil
}

func (c *ShellClosed) summary(*State) string {
	if c.Kept != nil {
		return "debug shell " + c.ID + " closed, and its files kept"
	}
	return "debug shell " + c.ID + " closed"
}

// Intervention names the people who had a hand in a result through debug shells.
type Intervention struct {
	// ChangedBy holds those whose files it was made from, and JoinedBy those who were in its pod while it was made.
	ChangedBy []string `json:"changedBy,omitempty"`
	JoinedBy  []string `json:"joinedBy,omitempty"`
}

// Intervened reports whether anyone had.
func (i Intervention) Intervened() bool { return len(i.ChangedBy)+len(i.JoinedBy) > 0 }

// Intervention returns who has had a hand in the task's files so far, in this fix round and those before.
func (v *Task) Intervention() Intervention {
	changed, joined := slices.Clone(v.earlierIntervention.ChangedBy), slices.Clone(v.earlierIntervention.JoinedBy)
	for shell := v.Kept; shell != nil; shell = shell.Earlier {
		changed = append(changed, shell.Who())
	}
	for attempt := v.Last; attempt != nil; attempt = attempt.Previous {
		if joined = append(joined, attempt.JoinedBy...); attempt.Files == attempt.Input {
			break
		}
	}
	slices.Sort(changed)
	slices.Sort(joined)
	return Intervention{ChangedBy: slices.Compact(changed), JoinedBy: slices.Compact(joined)}
}

// ChangedBy names the people whose kept files the tasks of a step have started from, or will.
func (s *State) ChangedBy(step string) (names []string) {
	if len(s.shells) == 0 && s.Fork == nil {
		return nil // which spares status a walk over the items of every fan-out
	}
	for _, task := range s.Step(step).Tasks {
		if task.Result != nil {
			names = append(names, task.Result.ChangedBy...)
		} else if task.Kept != nil {
			names = append(names, task.Intervention().ChangedBy...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// carryIntervention is called as the task is invalidated. A fix round builds on the files of the round before.
func (v *Task) carryIntervention(fix bool) {
	if !fix {
		v.earlierIntervention = Intervention{}
	} else if v.Result != nil {
		v.earlierIntervention = v.Result.Intervention
	}
}
