package record

import (
	"slices"
	"time"
)

// NewPod says when the pod was made in which an attempt is the first, and when its runner asked for work.
type NewPod struct {
	Created time.Time `json:"created"`
	Ready   time.Time `json:"ready"`
	// Ahead says that it was started before the attempt's step was ready.
	Ahead bool `json:"ahead,omitempty"`
}

// Timing splits the time from a task's being ready to the end of its attempt.
type Timing struct {
	// Waiting is for room, a lock, a retry or a pod that does not exist yet. PodStart is for a pod that is starting.
	Waiting, PodStart time.Duration
	// Restore ends as the command begins, and Save as the attempt's end is journalled.
	Restore, Command, Save time.Duration
}

// Timing returns where an attempt's time went. The last three parts are known only if its runner has reported them.
func (a *Attempt) Timing() (t Timing) {
	if pod := a.NewPod; pod != nil {
		t.PodStart = max(0, pod.Ready.Sub(latest(pod.Created, a.ReadyAt)))
	}
	if !a.ReadyAt.IsZero() {
		t.Waiting = max(0, a.StartedAt.Sub(a.ReadyAt)-t.PodStart)
	}
	if a.End != nil && a.End.Duration > 0 {
		t.Restore, t.Command = a.End.Restore, a.End.Duration
		t.Save = max(0, a.EndedAt.Sub(a.StartedAt)-t.Restore-t.Command)
	}
	return t
}

// readyAt returns when the last thing happened that an attempt had to wait for: a result, its own
// last attempt, an accepted spec or the end of a pause.
func (s *State) readyAt(attempt *Attempt) time.Time {
	at := s.wentOnAt
	if attempt.Previous != nil {
		at = latest(at, attempt.Previous.EndedAt)
	}
	for _, id := range attempt.Basis {
		if result := s.Results[id]; result != nil {
			at = latest(at, result.madeAt)
		}
	}
	return at
}

// noteTime keeps the times that readyAt needs.
func (s *State) noteTime(change Change, now time.Time) {
	switch change.(type) {
	case *Accepted, *Judged, *Unpaused, *SentBack:
		s.wentOnAt = now
	}
	if result := s.Results[s.Position]; result != nil {
		result.madeAt = now
	}
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
