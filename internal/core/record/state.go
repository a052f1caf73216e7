package record

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// State is the fold of a journal. Only Apply changes it.
type State struct {
	// Position counts the events so far.
	Position int64
	// Owner is the WorkflowRun that has the journal, and FirstOwner the first that did.
	Owner, FirstOwner types.UID
	// FirstVersion is the resourceVersion that Owner had when it took the journal.
	FirstVersion string
	// TakeOvers is how often the store had been taken over when the journal began.
	TakeOvers int
	// Workflow is the accepted one, from the owner's Generation. Revision counts them.
	Workflow   *v1alpha1.Workflow
	Pinned     graph.Pinned
	Generation int64
	Revision   int32

	Steps    map[string]*Step
	Attempts map[protocol.AttemptID]*Attempt
	// Results holds every result that a step as a whole or a sync has had, the discarded ones too.
	Results map[int64]*Result
	// Resolutions holds every result that no attempt's success gave, oldest first.
	Resolutions []*Result
	// MemosDue holds the memoized attempts that have succeeded, and have yet to be saved for other runs.
	MemosDue []*Attempt
	// Judging holds the steps that have ever refused or been checked again.
	Judging []string
	// Running holds the attempts that have not ended, oldest first.
	Running []*Attempt
	// Foreground counts those of them that are not in the background.
	Foreground int
	// Reports counts the attempts that have ended with protocol.Reports, inherited ones included.
	Reports int32
	// SavingCaches holds the attempts that have ended and are still saving their caches, oldest first.
	SavingCaches []*Attempt
	// Secrets names the credentials whose values could be in the run's files and outputs by now.
	Secrets cache.Secrets
	// CacheScope is the latest that the spec of the run, or of an ancestor, has named. Leaving it out of an edit or a
	// fork does not make the run's files trusted.
	CacheScope string
	// Pods holds the latest attempt of each pod that has had one.
	Pods map[types.UID]*Attempt
	// ImageUnknown holds, by pod, the attempts at steps that have ended and whose image is not known.
	ImageUnknown map[types.UID][]*Attempt
	// Shapes holds how many pods of each shape have been used, and how the latest attempt ended.
	Shapes map[string]*ShapeHistory
	// Durations holds how long each step's command took at its latest success, by its path without keys.
	Durations map[string]time.Duration
	// LiveServices holds the services that have started and not ended, oldest first.
	LiveServices []*Service
	Locks        Locks
	// OpenShells holds the debug shells that have not closed, oldest first.
	OpenShells []*Shell

	Pauses   []*Pause
	Verdicts []*Judged
	// LastResume is the position of the latest accepted resume.
	LastResume int64
	Notes      []protocol.Note
	// Spend holds the total of each meter that steps have reported.
	Spend map[string]float64

	Anchors map[string]*Anchor
	Hooks   map[string]*Hook
	// AnchorsReadFor is the latest value of spec.readAnchors that has been acted on.
	AnchorsReadFor string
	// ApprovalEdits holds the changes to approvals that the run and its ancestors have accepted.
	ApprovalEdits []graph.ApprovalEdit
	// LastWake is the position of the latest wake-up.
	LastWake int64
	// LastEffect is where the latest attempt at an effect ended, and the files that it had.
	LastEffect struct {
		Position int64
		Files    content.Ref
	}
	// Latest is the tree that a step or a sync has left last.
	Latest content.Ref

	// Fork says where the run comes from, and Comparison how a reproduction came out.
	Fork       *Forked
	Comparison *Compared
	Salvages   []*Salvaged

	StartedAt time.Time
	// IdleSince is when the latest attempt ended.
	IdleSince  time.Time
	Outcome    *Finished
	FinishedAt time.Time

	resume    *Cause
	originals map[TaskID]*InheritedTask
	tasks     map[TaskID]*Task
	judged    map[content.Digest]bool
	pauseIDs  map[string]bool
	shells    map[string]*Shell
	noteIDs   map[string]bool
	services  map[ServiceID]*Service
	busy      time.Duration
	busySince time.Time
	wentOnAt  time.Time

	// hookSecrets is as Secrets, for the files that the steps of hooks pass to each other.
	hookSecrets cache.Secrets
}

// NewState returns the state of an empty journal.
func NewState() *State {
	return &State{
		Steps: map[string]*Step{}, Attempts: map[protocol.AttemptID]*Attempt{}, Pods: map[types.UID]*Attempt{},
		Durations: map[string]time.Duration{}, Results: map[int64]*Result{}, Shapes: map[string]*ShapeHistory{}, Spend: map[string]float64{},
		Anchors: map[string]*Anchor{}, Hooks: map[string]*Hook{}, ImageUnknown: map[types.UID][]*Attempt{},
		tasks: map[TaskID]*Task{}, judged: map[content.Digest]bool{}, pauseIDs: map[string]bool{},
	}
}

// Step is what the journal knows of one step.
type Step struct {
	Tasks []*Task
	// Attempts holds every attempt at the step's own work, in all rounds, oldest first.
	Attempts      []*Attempt
	Interruptions int
	// Running counts its attempts that have not ended, in any role.
	Running int
	// Prefer holds the sides that win its conflicts, strongest first.
	Prefer []string
	// Fix is its input in the current fix round, and Rounds counts those that it has been sent into.
	Fix    *FixStart
	Rounds int
	// Requests holds what people have sent its current work back for, oldest first.
	Requests []Request
	// RefusedInParent says that it refused in the run's parent, so that its condition cannot skip it.
	RefusedInParent bool
	// PassesAtResume is how many passes a loop had run when a resume last let it go on.
	PassesAtResume int

	pause   *Pause
	judging bool
	// abandonedFailing says that the step was paused for a failure when the run was abandoned.
	abandonedFailing bool
}

// Begun reports whether the step has had an attempt, or the steps of a group their input.
func (s *Step) Begun() bool {
	return len(s.Attempts) > 0 || slices.ContainsFunc(s.Tasks, func(task *Task) bool { return task.ID.Role == RoleInput && task.Result != nil })
}

// Request is an answer that sent work back.
type Request struct {
	Position int64            `json:"position"`
	Ask      string           `json:"ask"`
	Finding  protocol.Finding `json:"finding"`
}

// Attempt is one start of a task.
type Attempt struct {
	ID protocol.AttemptID
	Started
	Round int
	// Number counts the attempts of the task's round from 1, and Previous is the one before.
	Number   int
	Previous *Attempt
	// Revision is that of the workflow under which it started.
	Revision int32
	// Resume is the latest that was accepted before it started.
	Resume *Cause
	// Ancestor is the run that made it, if not this one, and FirstOwner that run's.
	Ancestor   string
	FirstOwner types.UID
	// Image is as in Ended, or was learnt later.
	Image     string
	StartedAt time.Time
	// ReadyAt is when it could have started. SameShapeBefore is set in a new pod, to the attempt that had ended last in one of its shape.
	ReadyAt         time.Time
	SameShapeBefore *Attempt
	// FirstInPod is the first attempt that its pod had.
	FirstInPod protocol.AttemptID
	SavePoints []content.Ref
	// Snapshot is its latest save while it ran, and Chosen the latest that it asked for.
	Snapshot, Chosen protocol.Snapshot

	Serial    int
	Usage     map[string]float64
	Notes     int
	Records   map[string]string
	Succeeded bool
	// JoinedBy names the people whose debug shells have joined its pod, which is then not reused.
	JoinedBy []string
	// CacheSaves says how the saving of its caches ended, once it has.
	CacheSaves []protocol.CacheSave
	// LostService is the end of a service for which it is being stopped, if it is.
	LostService *ServiceEnded

	Stopping   bool
	Superseded bool
	// CutByTheEnd says that the run was abandoned while the attempt ran.
	CutByTheEnd bool
	End         *Ended
	EndedAt     time.Time

	endedPosition int64
	// kept is its task's Kept as it started.
	kept *Shell
}

// Title names the attempt to people, as in "build, attempt 2".
func (a *Attempt) Title() string { return fmt.Sprintf("%s, attempt %d", a.Task, a.Number) }

// Cause records the resume that led to some work: who asked, and why.
type Cause struct {
	Pause  string          `json:"pause"`
	Reason v1alpha1.Reason `json:"reason"`
	By     string          `json:"by,omitempty"`
	Note   string          `json:"note,omitempty"`
}

// Result is the files and outputs of a finished task.
type Result struct {
	// ID is the position of the event that gave it.
	ID int64 `json:"id"`
	// SyncedTo is the journal position of the last accepted drift that these files include.
	SyncedTo int64 `json:"since"`
	Resolved
	// Config is as in Started.
	Config map[string]content.Digest `json:"config,omitempty"`
	// Rechecked holds the trees beside its input on which a check has passed.
	Rechecked []content.Ref `json:"rechecked,omitempty"`
	// Resume is the one that imported or answered it.
	Resume *Cause `json:"resume,omitempty"`
	// Records holds what its attempt put on record.
	Records map[string]string `json:"records,omitempty"`
	Intervention

	madeAt time.Time
}

// ShapeHistory is what is known of the pods of one shape.
type ShapeHistory struct {
	// Pods counts those that have taken work.
	Pods int
	// Latest is the attempt that ended last, if any has.
	Latest *Attempt
}

// Pause is an open pause.
type Pause struct {
	Paused
	Since time.Time
}

// Task returns a task, which is blank if nothing has happened to it.
func (s *State) Task(id TaskID) *Task {
	if task := s.tasks[id]; task != nil {
		return task
	}
	return &Task{ID: id}
}

// Result returns the result of a step as a whole, or nil.
func (s *State) Result(step string) *Result {
	if task := s.tasks[TaskID{Step: step}]; task != nil {
		return task.Result
	}
	return nil
}

// SyncedTo returns the SyncedTo of the merge of some results. The merge includes any drift that one of them includes.
func (s *State) SyncedTo(results []int64) (since int64) {
	for _, id := range results {
		if result := s.Results[id]; result != nil {
			since = max(since, result.SyncedTo)
		}
	}
	return since
}

// Step returns what is known of a step, which is blank if nothing has happened to it.
func (s *State) Step(name string) *Step {
	if step := s.Steps[name]; step != nil {
		return step
	}
	return &Step{}
}

// Pause returns the open pause with that id, or nil.
func (s *State) Pause(id string) *Pause {
	return s.findPause(func(p *Pause) bool { return p.ID == id })
}

// StepPause returns the open pause of a step, or nil. A step has at most one. For the step "" it returns a pause of the whole run.
func (s *State) StepPause(step string) *Pause {
	if step == "" {
		return s.findPause(func(p *Pause) bool { return p.Step == "" })
	}
	return s.Step(step).pause
}

// RunPause returns the open run-wide pause with that reason, or nil.
func (s *State) RunPause(reason v1alpha1.Reason) *Pause {
	return s.findPause(func(p *Pause) bool { return p.Step == "" && p.Reason == reason })
}

func (s *State) findPause(matches func(*Pause) bool) *Pause {
	if i := slices.IndexFunc(s.Pauses, matches); i >= 0 {
		return s.Pauses[i]
	}
	return nil
}

// LatestResume returns the latest that was accepted, or nil.
func (s *State) LatestResume() *Cause { return s.resume }

// Mentioned reports whether a pause has had this id, or a resume has named it.
func (s *State) Mentioned(id string) bool { return s.pauseIDs[id] }

// Judged reports whether the entry has had its verdict.
func (s *State) Judged(entry v1alpha1.Resume) bool { return s.judged[entryDigest(entry)] }

func entryDigest(entry v1alpha1.Resume) content.Digest { return content.Sum(expr.Encode(entry)) }

// Busy returns for how long at least one attempt has been running.
func (s *State) Busy(now time.Time) time.Duration {
	if s.Foreground == 0 {
		return s.busy
	}
	return s.busy + max(0, now.Sub(s.busySince))
}

// Succeeded reports whether the run has ended in success.
func (s *State) Succeeded() bool {
	return s.Outcome != nil && s.Outcome.Phase == v1alpha1.PhaseSucceeded
}

// HasWork reports whether any step has been attempted or has a result, or a person has been asked something.
func (s *State) HasWork() bool {
	for _, task := range s.tasks {
		if task.ID.Role == RoleStep && !task.ID.Background() && task.Touched() {
			return true
		}
	}
	return s.findPause(func(p *Pause) bool { return p.Reason == v1alpha1.ReasonDecisionRequired }) != nil
}
