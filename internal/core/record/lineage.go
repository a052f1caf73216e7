package record

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Forked starts a run from another. It holds all that the run takes, so the parent is never read again.
type Forked struct {
	Parent string              `json:"parent"`
	Mode   v1alpha1.ParentMode `json:"mode"`
	Depth  int32               `json:"depth"`
	// Position is where the parent's journal stood. The fork goes on from there, so that results keep
	// their identities and with them their keys.
	Position int64 `json:"position"`
	// Inherited holds what a fork reuses, or what a reproduction is compared with.
	Inherited []*InheritedTask `json:"heirlooms,omitempty"`
	// Ancestry holds the discarded results and the syncs that a fork's files were built on.
	Ancestry []*Result `json:"ancestry,omitempty"`
	// RefusedInParent names the steps that have refused in the parent, and which no condition may skip in the fork.
	RefusedInParent []string `json:"owed,omitempty"`
	// Fixes, Prefer and Requests hold those fields of the steps that have them.
	Requests map[string][]Request `json:"requests,omitempty"`
	Fixes    map[string]*FixStart `json:"fixes,omitempty"`
	Prefer   map[string][]string  `json:"prefer,omitempty"`
	Anchors  map[string]*Anchor   `json:"anchors,omitempty"`
	// ApprovalEdits holds those of the parent, and how the run's spec changes the parent's approvals.
	ApprovalEdits []graph.ApprovalEdit `json:"approvalEdits,omitempty"`
	// Secrets and CacheScope are as in the parent's State.
	Secrets    cache.Secrets `json:"secrets,omitempty"`
	CacheScope string        `json:"cacheScope,omitempty"`
	// Pinned holds the templates of a reproduction, which are those of its parent.
	Pinned graph.Pinned `json:"pinned,omitzero"`
}

// InheritedTask is a task as the parent had it. One without a result is an effect that may have happened.
type InheritedTask struct {
	Task    TaskID       `json:"visit"`
	Result  *Result      `json:"result,omitempty"`
	Attempt *PastAttempt `json:"attempt,omitempty"`
	// PossibleEffect says that the attempt was at an effect.
	PossibleEffect bool       `json:"doubt,omitempty"`
	Deferred       []*Finding `json:"deferred,omitempty"`
	// EarlierRounds is as in Task.
	EarlierRounds []FileChange `json:"earlierRounds,omitempty"`
}

// PastAttempt is an attempt of an ancestor.
type PastAttempt struct {
	Run        string             `json:"run"`
	FirstOwner types.UID          `json:"founder,omitempty"`
	ID         protocol.AttemptID `json:"id"`
	Round      int                `json:"round,omitempty"`
	Started    Started            `json:"started"`
	Ended      Ended              `json:"ended"`
	Revision   int32              `json:"revision"`
	Resume     *Cause             `json:"resume,omitempty"`
	StartedAt  time.Time          `json:"startedAt"`
	EndedAt    time.Time          `json:"endedAt"`
}

// ForChild returns an attempt of the run with that name and founder as its descendants keep it.
func (a *Attempt) ForChild(run string, firstOwner types.UID) *PastAttempt {
	past := &PastAttempt{
		Run: cmp.Or(a.Ancestor, run), FirstOwner: cmp.Or(a.FirstOwner, firstOwner), ID: a.ID, Round: a.Round,
		Started: a.Started, Revision: a.Revision, Resume: a.Resume, StartedAt: a.StartedAt, EndedAt: a.EndedAt,
		Ended: *cmp.Or(a.End, &Ended{Attempt: a.ID, Reason: v1alpha1.ReasonInterrupted, MayLive: true, Message: "it was still running in " + run}),
	}
	past.Ended.Image, past.Started.Runner = a.Image, Runner{Pod: a.Runner.Pod, Node: a.Runner.Node}
	past.Ended.Memo = nil // its trees are only for making an entry, and are not copied to the child
	return past
}

func (p *PastAttempt) attempt() *Attempt {
	if p == nil {
		return nil
	}
	return &Attempt{
		ID: p.ID, Started: p.Started, Number: 1, Revision: p.Revision, Resume: p.Resume, Ancestor: p.Run, Image: p.Ended.Image,
		FirstOwner: p.FirstOwner, Round: p.Round, StartedAt: p.StartedAt, End: &p.Ended, EndedAt: p.EndedAt,
	}
}

// Event implements Change.
func (c *Forked) Event() Event { return Event{Forked: c} }

func (c *Forked) apply(s *State, _ time.Time) error {
	s.Fork, s.Position = c, max(s.Position, c.Position+1)
	s.ApprovalEdits = slices.Clone(c.ApprovalEdits)
	s.Secrets, s.CacheScope = s.Secrets.With(c.Secrets), cmp.Or(s.CacheScope, c.CacheScope)
	for name := range c.Prefer {
		s.inheritPreference(name)
	}
	if c.Mode == v1alpha1.ModeReproduce {
		s.Pinned = c.Pinned
		s.originals = make(map[TaskID]*InheritedTask, len(c.Inherited))
		for _, original := range c.Inherited {
			s.originals[original.Task] = original
		}
		return nil
	}
	// A fork goes on as a resume does: its results count as reused, and its anchors are compared.
	s.LastResume, s.LastWake = s.Position, s.Position
	for name, anchor := range c.Anchors {
		s.Anchors[name] = new(*anchor)
	}
	for name, fix := range c.Fixes {
		s.step(name).Fix = fix
	}
	for _, name := range c.RefusedInParent {
		s.step(name).RefusedInParent = true
		s.noteJudging(name)
	}
	for name, requests := range c.Requests {
		s.step(name).Requests = slices.Clone(requests)
	}
	for _, result := range c.Ancestry {
		s.Results[result.ID] = result
	}
	for _, inherited := range c.Inherited {
		s.inherit(inherited)
		if inherited.Attempt != nil && inherited.Attempt.Ended.Reports != nil {
			s.Reports++
		}
	}
	return nil
}

func (s *State) inheritPreference(step string) {
	if sides := s.Fork.Prefer[step]; len(sides) > 0 && len(s.Step(step).Prefer) == 0 {
		s.step(step).Prefer = slices.Clone(sides)
	}
}

// inherit adds an inherited task. It copies what the state may change later, since the event has yet to be written.
func (s *State) inherit(inherited *InheritedTask) {
	task, attempt := s.task(inherited.Task), inherited.Attempt.attempt()
	if attempt != nil {
		s.Attempts[attempt.ID] = attempt
	}
	if inherited.PossibleEffect {
		task.PossibleEffect = attempt
	}
	if inherited.Result == nil {
		return
	}
	task.Result, task.Last, task.EarlierRounds = new(*inherited.Result), attempt, slices.Clone(inherited.EarlierRounds)
	if task.Producer() == nil && task.ID.Role != RoleInput {
		s.Resolutions = append(s.Resolutions, task.Result)
	}
	if task.Result.isBuiltOn() {
		s.Results[task.Result.ID] = task.Result
	}
	if task.ID == (TaskID{Step: task.ID.Step}) {
		s.Latest = task.Result.Files
	}
	for _, finding := range inherited.Deferred {
		s.noteJudging(task.ID.Step)
		task.Review.Findings = append(task.Review.Findings, new(*finding))
	}
}

// Reproducing reports whether the run is a reproduction.
func (s *State) Reproducing() bool { return s.originals != nil }

// Original returns what a reproduction's parent had for a task, which is blank if it had nothing.
func (s *State) Original(id TaskID) *InheritedTask {
	return cmp.Or(s.originals[id], &InheritedTask{Task: id})
}

// OriginalWork is Work for a reproduction's parent.
func (s *State) OriginalWork(id TaskID) *Result {
	return s.Original(id).Result.overRounds(s.Fork.Fixes[id.Step])
}

// OriginalChanges returns what a task of a reproduction's parent itself did to the files, round by round.
func (s *State) OriginalChanges(id TaskID) []FileChange {
	original := s.Original(id)
	changes := append(slices.Clone(original.EarlierRounds), FileChange{original.Result.Input, original.Result.Files})
	// A stored fork may lack the rounds before its own. They then count as one change.
	if first := s.OriginalWork(id).Input; id.Item == "" && first != changes[0].From {
		changes = slices.Insert(changes, 0, FileChange{first, changes[0].From})
	}
	return changes
}

// Work returns a task's result with the changes of all its fix rounds, or nil. A fixer's own result
// holds only the changes of its last round.
func (s *State) Work(id TaskID) *Result { return s.Task(id).Result.overRounds(s.Step(id.Step).Fix) }

func (r *Result) overRounds(fix *FixStart) *Result {
	if r == nil || fix == nil || r.Task.Item != "" {
		return r
	}
	whole := *r
	whole.Input, whole.Items = fix.Baseline, nil // its items cannot tell of the earlier rounds
	return &whole
}

// Compared holds where a reproduction's results differ from its parent's.
type Compared struct {
	Differences []v1alpha1.Difference `json:"differences,omitempty"`
}

// Event implements Change.
func (c *Compared) Event() Event { return Event{Compared: c} }

func (c *Compared) apply(s *State, _ time.Time) error {
	if !s.Reproducing() {
		return errors.New("the run is no reproduction")
	}
	s.Comparison = c
	return nil
}
