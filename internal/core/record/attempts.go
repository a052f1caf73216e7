package record

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Runner is the process that an attempt is bound to.
type Runner struct {
	Pod  string    `json:"pod"`
	UID  types.UID `json:"uid"`
	Node string    `json:"node,omitempty"`
	// Session is the digest of the secret that the process speaks with.
	Session content.Digest `json:"session"`
	Shape   string         `json:"shape"`
}

// Started binds an attempt to a runner. Its position is the attempt's identity.
type Started struct {
	Task   TaskID    `json:"visit"`
	Runner Runner    `json:"runner"`
	Key    graph.Key `json:"key"`
	// NewPod is set for the first attempt in a pod.
	NewPod *NewPod `json:"newPod,omitempty"`
	// Input is the tree that the results in Basis left, and Files the one that the attempt starts from.
	Basis graph.Basis `json:"basis,omitempty"`
	Input content.Ref `json:"input,omitzero"`
	Files content.Ref `json:"files,omitzero"`
	// Home holds the paths of keepHome that it starts with.
	Home protocol.Home `json:"home,omitempty"`
	// Config holds a digest for each graph.ConfigRead of the pod.
	Config map[string]content.Digest `json:"config,omitempty"`
	// Memory is the memory limit of the attempt in bytes, or its request if it has no limit.
	Memory int64 `json:"memory,omitempty"`
	// Memo is set if the attempt is memoized.
	Memo *MemoStart `json:"memo,omitempty"`
	// Given holds the inputs of an anchor's helper task.
	Given  map[string]string `json:"given,omitempty"`
	Effect bool              `json:"effect,omitempty"`
	// Secrets names the credentials that the attempt has, and no earlier one had.
	Secrets cache.Secrets `json:"secrets,omitempty"`
	Caches  *CacheGrant   `json:"caches,omitempty"`
}

// Event implements Change.
func (c *Started) Event() Event { return Event{Started: c} }

func (c *Started) apply(s *State, now time.Time) error {
	attempt, err := s.start(c, now)
	if err != nil {
		return err
	}
	s.Shapes[c.Runner.Shape] = cmp.Or(s.Shapes[c.Runner.Shape], &ShapeHistory{})
	attempt.ReadyAt = s.readyAt(attempt)
	if before := s.Pods[c.Runner.UID]; before != nil {
		attempt.FirstInPod = before.FirstInPod
	} else {
		attempt.FirstInPod, attempt.SameShapeBefore = attempt.ID, s.Shapes[c.Runner.Shape].Latest
		s.Shapes[c.Runner.Shape].Pods++
	}
	s.Pods[c.Runner.UID], s.Running = attempt, append(s.Running, attempt)
	s.step(c.Task.Step).Running++
	s.Locks.started(attempt)
	if c.Task.Background() {
		s.hookSecrets = s.hookSecrets.With(c.Secrets)
	} else {
		s.Secrets = s.Secrets.With(c.Secrets)
		s.busy, s.busySince, s.StartedAt = s.Busy(now), now, cmp.Or(s.StartedAt, now)
		s.Foreground++
	}
	return nil
}

// start makes an attempt the latest of its task.
func (s *State) start(c *Started, now time.Time) (*Attempt, error) {
	task := s.task(c.Task)
	if task.Running() || task.Superseded != nil || task.PossibleEffect != nil {
		return nil, fmt.Errorf("%s starts while an earlier attempt is unsettled", c.Task)
	}
	attempt := &Attempt{
		ID: protocol.AttemptID(s.Position), Started: *c, Round: task.Round, Number: 1, Previous: task.Last,
		Revision: s.Revision, Resume: s.resume, StartedAt: now, kept: task.Kept,
	}
	if task.Last != nil {
		attempt.Number = task.Last.Number + 1
		if task.Last.Input != c.Input {
			task.Saved, task.SavedHome = nil, nil
		}
	}
	task.Last, task.Released, task.Result, s.Attempts[attempt.ID] = attempt, false, nil, attempt
	if c.Task.Role == RoleStep || c.Task.Role == RoleRecheck {
		own := s.task(c.Task.As(RoleStep))
		own.Charged = append(own.Charged, attempt)
	}
	if c.Task.Role == RoleRecheck {
		s.noteJudging(c.Task.Step)
	}
	if c.Effect {
		task.PossibleEffect = attempt
	}
	if c.Task.Role == RoleStep {
		step := s.step(c.Task.Step)
		step.Attempts = append(step.Attempts, attempt)
	}
	return attempt, nil
}

func (s *State) running(id protocol.AttemptID) (*Attempt, error) {
	if attempt := s.Attempts[id]; attempt != nil && attempt.End == nil {
		return attempt, nil
	}
	return nil, fmt.Errorf("attempt %d is not running", id)
}

// Progressed records what a running attempt has declared.
type Progressed struct {
	Attempt protocol.AttemptID `json:"attempt"`
	Serial  int                `json:"serial,omitempty"`
	// Usage holds the attempt's totals, and Notes only the notes that are new.
	Usage     map[string]float64 `json:"usage,omitempty"`
	Notes     []string           `json:"notes,omitempty"`
	SavePoint *content.Ref       `json:"savePoint,omitempty"`
	Succeeded bool               `json:"succeeded,omitempty"`
	// SavePointHome is the kept part of $HOME at the save point.
	SavePointHome protocol.Home `json:"savePointHome,omitempty"`
	// Periodic is a later save that the step did not choose. Only an ending with KeepFiles continues from it.
	Periodic *protocol.Snapshot `json:"periodic,omitempty"`
	// Records holds all of the attempt's records, if any has changed.
	Records map[string]string `json:"records,omitempty"`
}

// Event implements Change.
func (c *Progressed) Event() Event { return Event{Progressed: c} }

func (c *Progressed) apply(s *State, _ time.Time) error {
	attempt, err := s.running(c.Attempt)
	if err != nil {
		return err
	}
	for meter, total := range c.Usage {
		s.Spend[meter] = roundAmount(s.Spend[meter] + total - attempt.Usage[meter])
	}
	for _, text := range c.Notes {
		s.Notes = append(s.Notes, protocol.Note{Step: attempt.Task.String(), Text: text})
	}
	attempt.Serial, attempt.Usage, attempt.Succeeded = c.Serial, c.Usage, c.Succeeded
	if attempt.Notes += len(c.Notes); c.Records != nil {
		attempt.Records = c.Records
	}
	if c.SavePoint != nil {
		attempt.SavePoints = append(attempt.SavePoints, *c.SavePoint)
	}
	if c.SavePoint != nil || c.SavePointHome != nil {
		attempt.Chosen = protocol.Snapshot{Files: c.SavePoint, Home: c.SavePointHome}
		s.noteSave(attempt, attempt.Chosen, true)
	}
	if c.Periodic != nil {
		s.noteSave(attempt, *c.Periodic, false)
	}
	return nil
}

// roundAmount keeps sums as people would write them: ten times 0.1 reaches a limit of 1.
func roundAmount(amount float64) float64 {
	const perUnit, exactBelow = 1e9, 1e6
	if amount >= exactBelow {
		return min(amount, math.MaxFloat64)
	}
	return math.Round(amount*perUnit) / perUnit
}

// Stopping records that an attempt's pod is deleted on purpose.
type Stopping struct {
	Attempt protocol.AttemptID `json:"attempt"`
}

// Event implements Change.
func (c *Stopping) Event() Event { return Event{Stopping: c} }

func (c *Stopping) apply(s *State, _ time.Time) error {
	attempt, err := s.running(c.Attempt)
	if err == nil {
		attempt.Stopping = true
	}
	return err
}

// Ended ends an attempt. A success is its task's result, unless the attempt was superseded.
type Ended struct {
	Attempt protocol.AttemptID `json:"attempt"`
	// Reason is empty for a success, and otherwise that of the pause which the ending calls for.
	// StepFailed and NoProgress use an attempt, Interrupted an interruption, and Suspended needs no pause.
	Reason   v1alpha1.Reason `json:"reason,omitempty"`
	Message  string          `json:"message,omitempty"`
	ExitCode int             `json:"exitCode,omitempty"`
	Until    time.Time       `json:"until,omitzero"`
	Duration time.Duration   `json:"duration,omitempty"`
	// Restore is how long the runner took to put the files and inputs in place.
	Restore time.Duration `json:"restore,omitempty"`

	// NotBegun says that the command is known not to have run.
	NotBegun bool `json:"notBegun,omitempty"`
	// Damaged is the blob that kept it from beginning, if one did.
	Damaged content.Digest `json:"damaged,omitempty"`
	// NoRestart says that only a resume may start the task again, whatever its retry policy.
	NoRestart bool `json:"noRestart,omitempty"`
	// KeepFiles says that the next attempt continues from this one's last save, as it always does after Budget.
	KeepFiles bool `json:"keepFiles,omitempty"`
	// OverBudget says that it was stopped at its step's own budget.
	OverBudget bool `json:"overBudget,omitempty"`
	// RuleWait says that Until comes from pauseOn, so that the pause counts toward maxPauses.
	RuleWait bool `json:"ruleWait,omitempty"`
	// Unsaved says that the command succeeded but its files could not be saved. allowFailure does not cover that.
	Unsaved bool `json:"unsaved,omitempty"`
	// OutOfMemory says that the kernel killed it for its memory. NextMemory is what the next attempt gets,
	// if retry.maxMemory allows more. The ending then uses no attempt.
	OutOfMemory bool  `json:"outOfMemory,omitempty"`
	NextMemory  int64 `json:"nextMemory,omitempty"`
	// MayLive says that nobody saw the attempt's processes end.
	MayLive bool `json:"mayLive,omitempty"`
	// Marks holds the store's marks of starts that the journal lacks, if those stopped an effect.
	Marks []string `json:"marks,omitempty"`
	// PodSpent says that the pod takes no more work. Trace names what the attempt left in it, if that is why.
	PodSpent bool   `json:"podSpent,omitempty"`
	Trace    string `json:"trace,omitempty"`

	Files   *content.Ref             `json:"files,omitempty"`
	Home    protocol.Home            `json:"home,omitempty"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	Log     content.Value            `json:"log,omitzero"`
	LogTail string                   `json:"logTail,omitempty"`
	Stdout  string                   `json:"verdict,omitempty"`
	// Reports holds the summary and the tests that the command left, if any.
	Reports *protocol.Reports `json:"reports,omitempty"`
	// Memo is set for the success of a memoized attempt.
	Memo *protocol.MemoReport `json:"memo,omitempty"`
	// Untouched holds the patterns of mustChange that the attempt did not meet.
	Untouched []string `json:"untouched,omitempty"`
	// Caches says what the attempt found in each of its caches.
	Caches []protocol.CacheUse `json:"caches,omitempty"`
	// Image is the image that ran, as the kubelet identifies it, if it had by then.
	Image string `json:"image,omitempty"`
}

// Event implements Change.
func (c *Ended) Event() Event { return Event{Ended: c} }

func (c *Ended) apply(s *State, now time.Time) error {
	attempt, err := s.running(c.Attempt)
	if err != nil {
		return err
	}
	s.end(attempt, c, now)
	task := s.task(attempt.Task)
	task.SeenMarks = append(task.SeenMarks, c.Marks...)
	if c.NotBegun && task.PossibleEffect == attempt {
		task.PossibleEffect = nil
	}
	if attempt.Superseded {
		task.Superseded = nil
		return nil
	}
	task.noteSave(attempt.Left(), c.KeepFiles || c.Reason == v1alpha1.ReasonBudget)
	if c.RuleWait {
		task.RuleWaits++
	} else if c.Reason.Info().Counts == v1alpha1.CountsAsFailure {
		task.RuleWaits = 0
	}
	switch counts := c.Reason.Info().Counts; {
	case c.Reason == "":
		if c.Memo != nil && attempt.Memo != nil {
			s.MemosDue = append(s.MemosDue, attempt)
		}
		s.resolve(task, Resolved{
			Task: task.ID, Origin: v1alpha1.OriginRan, Key: attempt.Key, Basis: attempt.Basis, Input: attempt.Input,
			Files: *cmp.Or(c.Files, &attempt.Input), Home: c.Home, Outputs: c.Outputs,
		})
	case c.NextMemory > 0:
		task.Memory = c.NextMemory
	case counts == v1alpha1.CountsAsFailure:
		task.Failures++
	case counts == v1alpha1.CountsAsInterruption:
		task.Interruptions++
		s.step(task.ID.Step).Interruptions++
	}
	return nil
}

// end takes note of what an ending means for the run as a whole.
func (s *State) end(attempt *Attempt, ending *Ended, now time.Time) {
	attempt.End, attempt.EndedAt, attempt.endedPosition = ending, now, s.Position
	if attempt.Image = ending.Image; attempt.Image == "" && !IsHelper(attempt.Task.Step) {
		s.ImageUnknown[attempt.Runner.UID] = append(s.ImageUnknown[attempt.Runner.UID], attempt)
	}
	s.Shapes[attempt.Runner.Shape].Latest = attempt
	if ending.Reports != nil {
		s.Reports++
	}
	if path, err := taskpath.Parse(attempt.Task.Step); err == nil && ending.Reason == "" && attempt.Task.Role == RoleStep {
		s.Durations[path.Definition().String()] = ending.Duration
	}
	s.Running = slices.DeleteFunc(s.Running, func(a *Attempt) bool { return a == attempt })
	s.step(attempt.Task.Step).Running--
	s.Locks.ended(attempt)
	if attempt.UnsavedCaches() != nil {
		s.SavingCaches = append(s.SavingCaches, attempt)
	}
	if !attempt.Task.Background() {
		s.busy, s.busySince, s.IdleSince = s.Busy(now), now, now
		s.Foreground--
	}
	if ending.Files != nil && !attempt.Task.Background() {
		s.Latest = *ending.Files
	}
	if attempt.Effect && !ending.NotBegun {
		// One that changed no files has nothing to add to those of an effect that ended beside it.
		if files := *cmp.Or(ending.Files, &attempt.Files); files != attempt.Files || s.LastEffect.Position < int64(attempt.ID) {
			s.LastEffect.Files = files
		}
		s.LastEffect.Position = s.Position
	}
	if attempt.Task.Role == RoleHook {
		s.delivered(attempt)
	}
}

// ImageIdentified names the image of a pod in which an attempt ended before the kubelet had said.
type ImageIdentified struct {
	Pod   types.UID `json:"pod"`
	Image string    `json:"image"`
}

// Event implements Change.
func (c *ImageIdentified) Event() Event { return Event{ImageIdentified: c} }

func (c *ImageIdentified) apply(s *State, _ time.Time) error {
	for _, attempt := range s.ImageUnknown[c.Pod] {
		attempt.Image = c.Image
	}
	delete(s.ImageUnknown, c.Pod)
	return nil
}
