package record

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Occurred queues an event of the run for hooks. It stands in the commit of the change that it tells of.
type Occurred struct {
	Hooks   []string           `json:"hooks"`
	Type    v1alpha1.HookEvent `json:"type"`
	Pause   string             `json:"pause,omitempty"`
	Step    string             `json:"step,omitempty"`
	Reason  v1alpha1.Reason    `json:"reason,omitempty"`
	Message string             `json:"message,omitempty"`
	By      string             `json:"by,omitempty"`
}

// Occurrence is an event in a hook's queue.
type Occurrence struct {
	*Occurred
	// Key is that of the attempts to deliver it.
	Key  graph.Key
	Time time.Time
	// Files is the run's latest tree at that time.
	Files content.Ref
}

// Hook is what the journal knows of a hook.
type Hook struct {
	// Queue holds what it has yet to be told, oldest first.
	Queue     []*Occurrence
	Delivered int
	// Failures counts the failed tries at the first in the queue, since the last event or resume.
	Failures int
	// Hopeless says that trying that event again would not help until then.
	Hopeless bool
	// Dropped counts the events that it could not be told of and that have left the queue.
	Dropped int
	// WhyDropped tells the latest of them.
	WhyDropped string
	// LastFailure is the ending of the latest try, if that failed.
	LastFailure *Ended
}

// Event implements Change.
func (c *Occurred) Event() Event { return Event{Occurred: c} }

func (c *Occurred) apply(s *State, now time.Time) error {
	occurrence := &Occurrence{Occurred: c, Key: graph.Key(strconv.FormatInt(s.Position, 10)), Time: now, Files: s.Latest}
	for _, name := range c.Hooks {
		hook := cmp.Or(s.Hooks[name], &Hook{})
		hook.Queue, hook.Failures, hook.Hopeless, s.Hooks[name] = append(hook.Queue, occurrence), 0, false, hook
	}
	return nil
}

func (*Occurred) summary(*State) string { return "" }

// delivered takes note of how an attempt at a hook ended.
func (s *State) delivered(attempt *Attempt) {
	hook := s.Hooks[attempt.Task.Step]
	switch {
	case hook == nil || len(hook.Queue) == 0 || hook.Queue[0].Key != attempt.Key:
	case attempt.End.Reason == "":
		hook.next()
		hook.Delivered++
	case attempt.End.Reason != v1alpha1.ReasonSuspended:
		hook.Failures++
		hook.LastFailure, hook.Hopeless = attempt.End, attempt.End.NoRestart && attempt.Runner.Pod == ""
	}
}

func (h *Hook) next() { h.Queue, h.Failures, h.Hopeless, h.LastFailure = h.Queue[1:], 0, false, nil }

// Delivered takes the first event from a hook's queue without an attempt of the hook's own. By default its steps have finished.
type Delivered struct {
	Hook string `json:"hook"`
	// Skipped says that the hook's condition is false for the event.
	Skipped bool `json:"skipped,omitempty"`
	// Dropped is why the hook can never be told of it.
	Dropped string `json:"dropped,omitempty"`
}

// Event implements Change.
func (c *Delivered) Event() Event { return Event{Delivered: c} }

func (c *Delivered) apply(s *State, _ time.Time) error {
	hook := s.Hooks[c.Hook]
	if hook == nil || len(hook.Queue) == 0 {
		return fmt.Errorf("hook %s waits for no event", c.Hook)
	}
	if hook.next(); c.Dropped != "" {
		hook.Dropped, hook.WhyDropped = hook.Dropped+1, c.Dropped
	} else if !c.Skipped {
		hook.Delivered++
	}
	return nil
}

func (c *Delivered) summary(*State) string {
	switch {
	case c.Dropped != "":
		return "hook " + Plain(c.Hook) + " dropped an event"
	case c.Skipped:
		return "hook " + Plain(c.Hook) + " skipped"
	default:
		return "hook " + Plain(c.Hook) + " succeeded"
	}
}

// NotStarted ends an attempt at a helper task before it has a runner, because its pod or its inputs cannot
// be had. A step pauses for that; a helper task fails.
type NotStarted struct {
	Task    TaskID    `json:"visit"`
	Key     graph.Key `json:"key"`
	Message string    `json:"message"`
	// Hopeless says that another try would end the same way.
	Hopeless bool `json:"hopeless,omitempty"`
}

// Event implements Change.
func (c *NotStarted) Event() Event { return Event{NotStarted: c} }

func (c *NotStarted) apply(s *State, now time.Time) error {
	attempt, err := s.start(&Started{Task: c.Task, Key: c.Key}, now)
	if err != nil {
		return err
	}
	attempt.EndedAt = now
	attempt.End = &Ended{Attempt: attempt.ID, Reason: v1alpha1.ReasonEnvironmentFault, Message: c.Message, NotBegun: true, NoRestart: c.Hopeless}
	s.delivered(attempt)
	return nil
}

func (c *NotStarted) summary(s *State) string {
	if s.Task(TaskID{Step: c.Task.Step, Item: string(c.Key), Role: RoleInput}).Result != nil {
		return c.Task.String() + " failed" // in one of its steps
	}
	return c.Task.String() + " could not start"
}
