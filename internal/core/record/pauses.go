package record

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Paused opens a pause.
type Paused struct {
	ID     string          `json:"id"`
	Reason v1alpha1.Reason `json:"reason"`
	// Step is empty if the whole run pauses.
	Step    string    `json:"step,omitempty"`
	Message string    `json:"message"`
	Until   time.Time `json:"until,omitzero"`
	// Options holds the replies that it takes: the choices of an ask, the sides of a conflict, the
	// refused items that a check no longer lists.
	Options []string `json:"options,omitempty"`
	// Approvers is set for a question that only they can answer, and Approvals holds their answers so far.
	Approvers *v1alpha1.Approvers `json:"approvers,omitempty"`
	Approvals []v1alpha1.Approval `json:"approvals,omitempty"`
	// Damaged is the first blob that a quarantine is about, if it is about blobs of this journal.
	Damaged content.Digest `json:"damaged,omitempty"`
	// OwnBudget says that a Budget pause is about the step's own limits, and so holds no other step.
	OwnBudget bool `json:"ownBudget,omitempty"`
}

// Event implements Change.
func (c *Paused) Event() Event { return Event{Paused: c} }

func (c *Paused) apply(s *State, now time.Time) error {
	pause := &Pause{Paused: *c, Since: now}
	if s.Pauses = append(s.Pauses, pause); c.Step != "" {
		s.step(c.Step).pause = pause
	}
	s.pauseIDs[c.ID] = true
	return nil
}

func (s *State) closePauses(matches func(*Pause) bool) {
	s.Pauses = slices.DeleteFunc(s.Pauses, func(pause *Pause) bool {
		closed := matches(pause)
		if closed && s.Step(pause.Step).pause == pause {
			s.Step(pause.Step).pause = nil
		}
		return closed
	})
}

func anyPause(*Pause) bool { return true }

// Unpaused closes a pause.
type Unpaused struct {
	ID string `json:"id"`
	// Wake says that the run goes on after a time, as it does at a resume.
	Wake bool `json:"wake,omitempty"`
}

// Event implements Change.
func (c *Unpaused) Event() Event { return Event{Unpaused: c} }

func (c *Unpaused) apply(s *State, _ time.Time) error {
	s.closePauses(func(p *Pause) bool { return p.ID == c.ID })
	if c.Wake {
		s.LastWake = s.Position
	}
	return nil
}

// Judged is the verdict on an entry of spec.resume.
type Judged struct {
	Entry   v1alpha1.Resume `json:"entry"`
	Reason  v1alpha1.Reason `json:"reason"`
	Message string          `json:"message"`
	// NewID replaces the id of the pause that a refused entry named.
	NewID string `json:"newID,omitempty"`
}

// Event implements Change.
func (c *Judged) Event() Event { return Event{Judged: c} }

// Accepted reports whether the entry took effect.
func (c *Judged) Accepted() bool { return c.Reason == v1alpha1.ReasonAccepted }

func (c *Judged) apply(s *State, _ time.Time) error {
	s.Verdicts = append(s.Verdicts, c)
	s.judged[entryDigest(c.Entry)], s.pauseIDs[c.Entry.Pause] = true, true
	pause := s.Pause(c.Entry.Pause)
	switch {
	case pause == nil:
	case c.Accepted():
		s.LastResume, s.resume = s.Position, &Cause{Pause: pause.ID, Reason: pause.Reason, By: c.Entry.By, Note: c.Entry.Note}
		for _, hook := range s.Hooks {
			hook.Failures, hook.Hopeless = 0, false
		}
		if !c.Entry.Abandon {
			s.Locks.vouch(pause.Step)
		}
		if c.Entry.Fresh {
			clear(s.Anchors)
		}
		s.closePauses(func(p *Pause) bool { return p == pause })
		if c.Entry.Note != "" {
			s.Notes = append(s.Notes, protocol.Note{Step: pause.Step, By: c.Entry.By, Text: c.Entry.Note})
		}
	default:
		pause.ID, s.pauseIDs[c.NewID] = c.NewID, true
	}
	return nil
}

// Released lets tasks start again whose last attempts ended without a result. A resume or a wake-up writes it.
type Released struct {
	Step  string   `json:"step"`
	Tasks []TaskID `json:"visits,omitempty"`
	// Renew resets their retry counts.
	Renew     bool `json:"renew,omitempty"`
	KeepFiles bool `json:"keepFiles,omitempty"`
	// Supplied takes the place of their next attempt.
	Supplied *Supplied `json:"supplied,omitempty"`
	// Prefer names a side that wins the step's conflicts.
	Prefer string `json:"prefer,omitempty"`
	// Memory is the limit in bytes that their next attempts have at least.
	Memory int64 `json:"memory,omitempty"`
	// Passes is how many passes a loop has run. It may now run as many more as it could at its start.
	Passes int `json:"passes,omitempty"`
	// Refill names the tasks whose spend no longer counts toward their step's own budget.
	Refill []TaskID `json:"refill,omitempty"`
	// Defer names findings of the step that are accepted.
	Defer []string `json:"defer,omitempty"`
}

// Event implements Change.
func (c *Released) Event() Event { return Event{Released: c} }

func (c *Released) apply(s *State, _ time.Time) error {
	if c.Renew {
		s.Locks.vouch(c.Step) // a resume with allItems answers pauses that it does not name
	}
	if c.Passes > 0 {
		s.step(c.Step).PassesAtResume = c.Passes
	}
	if c.Prefer != "" {
		step := s.step(c.Step)
		step.Prefer = append(step.Prefer, c.Prefer)
	}
	for _, task := range s.Step(c.Step).Tasks {
		task.Review.accept(c.Defer)
	}
	for _, id := range c.Refill {
		s.task(id).Charged = nil
	}
	for _, id := range c.Tasks {
		task := s.task(id)
		if task.Released, task.Supplied = true, c.Supplied; c.Supplied != nil {
			task.SuppliedBy = s.resume
		}
		task.Releases++
		task.Memory = max(task.Memory, c.Memory)
		if c.Renew {
			task.Failures, task.Interruptions, task.RuleWaits = 0, 0, 0
			s.task(id.As(RoleStep)).Review.renew()
		}
		if c.KeepFiles {
			task.NextFiles, task.NextHome = task.Saved, task.SavedHome
		}
	}
	return nil
}

// Supplied is a result that a resume has brought, or the expiry of a question.
type Supplied struct {
	Origin  v1alpha1.Origin          `json:"origin"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	Source  string                   `json:"source,omitempty"`
	// Files is a tree to lay over the task's input.
	Files content.Ref `json:"files,omitzero"`
}
