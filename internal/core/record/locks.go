package record

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Locks is what the journal knows of the run's requests for locks.
type Locks struct {
	// Open holds the requests that have not been released, oldest first.
	Open []*LockRequest
	// Unconfirmed holds, for each request that was released while processes may have lived, their pods.
	Unconfirmed map[int64][]v1alpha1.LockPod
	// ChangedAt is the position at which a request was last made or released.
	ChangedAt int64

	byHolder map[TaskID]*LockRequest
	// waiting and alike count the requests that have not been acquired: by step, and by what they ask for.
	waiting, alike map[string]int
}

// LockRequest is a request that has not been released.
type LockRequest struct {
	// ID is the position of the event that made it.
	ID int64
	LockRequested
	RequestedAt time.Time
	// Acquired says that the run has taken its grant up, and Used that an attempt has started under it.
	Acquired, Used bool
	// Inherited says that an earlier object of the run's name made it, or that it precedes a salvage.
	// Nothing more may start under it.
	Inherited bool
	// Running holds the attempts that run under it. MayLive holds those whose processes nobody saw end,
	// until a resume vouches for that.
	Running, MayLive []*Attempt
}

// Of returns the open request of a holder, or nil.
func (l *Locks) Of(holder TaskID) *LockRequest { return l.byHolder[holder] }

// Waiting counts the open requests of a step that have not been acquired.
func (l *Locks) Waiting(step string) int { return l.waiting[step] }

// WaitingLike counts the open requests that have not been acquired, and ask for the same locks inside the same holders.
func (l *Locks) WaitingLike(request *LockRequested) int { return l.alike[request.likeness()] }

func (c *LockRequested) likeness() string { return fmt.Sprintf("%#v %v", c.Locks, c.Within) }

func (l *Locks) countWaiting(request *LockRequested, change int) {
	likeness := request.likeness()
	l.waiting[request.Holder.Step] += change
	if l.alike[likeness] += change; l.alike[likeness] == 0 {
		delete(l.alike, likeness)
	}
}

// Find returns the open request with that id, or nil.
func (l *Locks) Find(id int64) *LockRequest {
	if i, found := slices.BinarySearchFunc(l.Open, id, func(r *LockRequest, id int64) int { return int(r.ID - id) }); found {
		return l.Open[i]
	}
	return nil
}

// Path returns the path of the holder, which is empty for the run.
func (c *LockRequested) Path() string { return taskpath.Item(c.Holder.Step, c.Holder.Item) }

// Covers reports whether a task is the holder, or lies inside it.
func (c *LockRequested) Covers(task TaskID) bool {
	if c.Holder.Step == "" || task.As(RoleStep) == c.Holder {
		return true
	}
	rest, inside := strings.CutPrefix(task.Step, c.Path())
	// A loop holds its locks through all its passes.
	return inside && (strings.HasPrefix(rest, "/") || (c.Holder.Item == "" && strings.HasPrefix(rest, "[")))
}

// started puts an attempt under the locks that cover it. Helper tasks and probes run none of a step's commands.
func (l *Locks) started(attempt *Attempt) {
	if len(l.Open) == 0 || IsHelper(attempt.Task.Step) || attempt.Task.Role.OnlyInspects() {
		return
	}
	for _, request := range l.Open {
		if request.Acquired && request.Covers(attempt.Task) {
			request.Running, request.Used = append(request.Running, attempt), true
		}
	}
}

func (l *Locks) ended(attempt *Attempt) {
	for _, request := range l.Open {
		if i := slices.Index(request.Running, attempt); i >= 0 {
			if request.Running = slices.Delete(request.Running, i, i+1); attempt.End.MayLive {
				request.MayLive = append(request.MayLive, attempt)
			}
		}
	}
}

// vouch records that a step's lost processes are gone. Its pause has asked the user to make sure of that before resuming.
func (l *Locks) vouch(step string) {
	for _, request := range l.Open {
		if !request.Inherited {
			request.MayLive = slices.DeleteFunc(request.MayLive, func(attempt *Attempt) bool { return attempt.Task.Step == step })
		}
	}
}

func (l *Locks) inherit() {
	for _, request := range l.Open {
		request.Inherited = true
	}
}

// LockRequested asks for all the locks of a step, a group or the run. Its position is the request's identity.
type LockRequested struct {
	// Holder is a task of a step or a group, a loop as a whole, or without a step the run.
	Holder TaskID               `json:"holder"`
	Locks  []v1alpha1.LockClaim `json:"locks"`
	// Within holds the acquired requests that cannot end until this one is granted.
	Within []int64 `json:"within,omitempty"`
	// Created is set if the request takes its place in the queue as of the run's creation.
	Created time.Time `json:"created,omitzero"`
}

// Event implements Change.
func (c *LockRequested) Event() Event { return Event{LockRequested: c} }

func (c *LockRequested) apply(s *State, now time.Time) error {
	l := &s.Locks
	if l.Of(c.Holder) != nil {
		return fmt.Errorf("%s asks for locks while it has a request", c.Holder)
	}
	if l.byHolder == nil {
		l.byHolder, l.waiting, l.alike, l.Unconfirmed = map[TaskID]*LockRequest{}, map[string]int{}, map[string]int{}, map[int64][]v1alpha1.LockPod{}
	}
	request := &LockRequest{ID: s.Position, LockRequested: *c, RequestedAt: now}
	l.Open, l.byHolder[c.Holder], l.ChangedAt = append(l.Open, request), request, s.Position
	l.countWaiting(c, 1)
	return nil
}

func (c *LockRequested) summary(*State) string {
	names := make([]string, len(c.Locks))
	for i, lock := range c.Locks {
		names[i] = phrase.Printable(lock.String())
	}
	return holderName(c.Holder) + " asks for lock " + brief(names)
}

func holderName(holder TaskID) string {
	if holder.Step == "" {
		return "run"
	}
	return holder.String()
}

// LockAcquired takes up the grant of a request. Anchors are then compared, as they are after a pause.
type LockAcquired struct {
	Holder TaskID        `json:"holder"`
	Waited time.Duration `json:"waited,omitempty"`
}

// Event implements Change.
func (c *LockAcquired) Event() Event { return Event{LockAcquired: c} }

func (c *LockAcquired) apply(s *State, _ time.Time) error {
	request := s.Locks.Of(c.Holder)
	if request == nil || request.Acquired {
		return fmt.Errorf("%s does not wait for locks", c.Holder)
	}
	request.Acquired, s.LastWake = true, s.Position
	s.Locks.countWaiting(&request.LockRequested, -1)
	return nil
}

func (c *LockAcquired) summary(*State) string { return holderName(c.Holder) + " holds its locks" }

// LockReleased ends a request, whether or not it was granted.
type LockReleased struct {
	Holder TaskID `json:"holder"`
	// Withdrawn says that it had not been acquired.
	Withdrawn bool `json:"withdrawn,omitempty"`
	// MayLive holds the pods in which processes may still run. The locks stay taken until those are known to be gone.
	MayLive []v1alpha1.LockPod `json:"mayLive,omitempty"`
}

// Event implements Change.
func (c *LockReleased) Event() Event { return Event{LockReleased: c} }

func (c *LockReleased) apply(s *State, _ time.Time) error {
	l, request := &s.Locks, s.Locks.Of(c.Holder)
	if request == nil {
		return fmt.Errorf("%s has asked for no locks", c.Holder)
	}
	if !request.Acquired {
		l.countWaiting(&request.LockRequested, -1)
	}
	if len(c.MayLive) > 0 {
		l.Unconfirmed[request.ID] = c.MayLive
	}
	delete(l.byHolder, c.Holder)
	l.Open, l.ChangedAt = slices.DeleteFunc(l.Open, func(other *LockRequest) bool { return other == request }), s.Position
	return nil
}

func (c *LockReleased) summary(*State) string {
	switch {
	case len(c.MayLive) > 0:
		return holderName(c.Holder) + " leaves its locks unconfirmed"
	case c.Withdrawn:
		return holderName(c.Holder) + " stops waiting for its locks"
	default:
		return holderName(c.Holder) + " releases its locks"
	}
}
