package record

import (
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Resolved gives a task a result without a successful attempt: a skip, an import, a fan-out's merge and the like.
type Resolved struct {
	Task    TaskID                   `json:"visit"`
	Origin  v1alpha1.Origin          `json:"origin"`
	Key     graph.Key                `json:"key"`
	Basis   graph.Basis              `json:"basis,omitempty"`
	Input   content.Ref              `json:"input,omitzero"`
	Files   content.Ref              `json:"files,omitzero"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	// Home holds the paths of keepHome as the task left them.
	Home protocol.Home `json:"home,omitempty"`
	// Items holds the keys of a fan-out, in order.
	Items []string `json:"items,omitempty"`
	// MemoizedItems counts those whose results are memoized.
	MemoizedItems int `json:"memoizedItems,omitempty"`
	// Steps is set for a group and for its items, and counts the steps inside that have a result.
	Steps int `json:"steps,omitempty"`
	// Source says where an imported result came from, which approvers answered, or which run made a memoized one.
	Source string   `json:"source,omitempty"`
	Memo   *MemoHit `json:"memo,omitempty"`
}

// Event implements Change.
func (c *Resolved) Event() Event { return Event{Resolved: c} }

func (c *Resolved) apply(s *State, _ time.Time) error {
	task := s.task(c.Task)
	if s.resolve(task, *c); c.Memo != nil {
		s.Secrets = s.Secrets.With(c.Memo.Secrets)
	}
	if c.Task.Role != RoleInput {
		s.Resolutions = append(s.Resolutions, task.Result)
	}
	return nil
}

func (s *State) resolve(task *Task, resolved Resolved) {
	result := &Result{ID: s.Position, SyncedTo: s.syncedTo(task, resolved), Resolved: resolved}
	if resolved.Origin == v1alpha1.OriginImported || resolved.Origin == v1alpha1.OriginAnswered {
		result.Resume = task.SuppliedBy
	}
	if resolved.Origin == v1alpha1.OriginRan || resolved.Files != resolved.Input {
		result.Intervention = task.Intervention()
	}
	task.Result, task.Supplied, task.Failures, task.Interruptions = result, nil, 0, 0
	if producer := task.Producer(); producer != nil {
		result.Config, result.Records = producer.Config, producer.Records
	} else if resolved.Memo != nil {
		result.Config, result.Records = resolved.Memo.Config, resolved.Memo.Records
	}
	switch own := s.task(task.ID.As(RoleStep)); {
	case task == own:
		own.Review.pass(resolved.Origin)
	case task.ID.Role == RoleRecheck && own.Result != nil:
		own.Review.pass(resolved.Origin)
		own.Result.Rechecked = append(own.Result.Rechecked, resolved.Input)
	}
	if result.isBuiltOn() {
		s.Results[result.ID] = result
	}
}

// syncedTo returns a result's SyncedTo. Only a sync brings files up to date; a step passes on those that it was given.
func (s *State) syncedTo(task *Task, resolved Resolved) (since int64) {
	if task.ID.Role != RoleSync && len(resolved.Basis) > 0 {
		return s.SyncedTo(resolved.Basis)
	}
	since = s.Position
	for attempt := task.Last; attempt != nil; attempt = attempt.Previous {
		if since = int64(attempt.ID); attempt.Files == attempt.Input {
			break
		}
	}
	for _, item := range resolved.Items {
		if gathered := s.Task(TaskID{Step: task.ID.Step, Item: item}).Result; gathered != nil {
			since = min(since, gathered.SyncedTo)
		}
	}
	return since
}

// Invalidated discards the work of a step's tasks, which then begin a new round.
type Invalidated struct {
	Step string `json:"step"`
	// Items limits it to these tasks; the empty key is the step as a whole. Without it all are
	// discarded, and the step's pause is closed.
	Items []string `json:"items,omitempty"`
	Cause string   `json:"cause"`
	// KeepInput leaves the items of a group their input, so that the steps inside them stand.
	KeepInput bool `json:"keepInput,omitempty"`
	// Fix says that a fix round is the cause. Any other cause resets a check's count of rounds.
	Fix bool `json:"fix,omitempty"`
	// Dismiss drops the findings of a check that will no longer judge them.
	Dismiss bool `json:"dismiss,omitempty"`
}

// Event implements Change.
func (c *Invalidated) Event() Event { return Event{Invalidated: c} }

func (c *Invalidated) apply(s *State, _ time.Time) error {
	s.Outcome = nil
	step := s.step(c.Step)
	for _, task := range c.tasksIn(s) {
		if step.Fix == nil {
			task.EarlierRounds = nil
		}
		if c.Fix && task.Result != nil {
			task.EarlierRounds = append(task.EarlierRounds, FileChange{task.Result.Input, task.Result.Files})
		}
		task.carryOver(c.Fix)
		task.carryIntervention(c.Fix)
		if task.invalidate(); !c.Fix {
			task.Review.renew()
		}
		if c.Dismiss {
			task.Review.settle(v1alpha1.FindingDropped)
		}
	}
	if len(c.Items) == 0 {
		if step.Prefer, step.Fix = nil, nil; !c.Fix {
			step.Requests, step.RefusedInParent = nil, false
		}
		if step.PassesAtResume, step.abandonedFailing = 0, false; step.pause != nil {
			s.closePauses(func(p *Pause) bool { return p.Step == c.Step })
		}
	}
	// The merge at the end of the run will have other files, so the preferences for its conflicts go.
	if delete(s.Steps, ""); s.Reproducing() {
		s.inheritPreference(c.Step)
		s.inheritPreference("")
	}
	return nil
}

// tasksIn returns the tasks that are invalidated. A probe is about the step's image, and stands when single items are.
func (c *Invalidated) tasksIn(s *State) (tasks []*Task) {
	if len(c.Items) == 0 {
		return s.Step(c.Step).Tasks
	}
	for _, item := range c.Items {
		for _, role := range []Role{RoleStep, RoleConfirm, RoleRecheck, RoleInput} {
			if task := s.tasks[TaskID{c.Step, item, role}]; task != nil && (role != RoleInput || !c.KeepInput) {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

func (v *Task) invalidate() {
	if v.Running() {
		v.Last.Superseded, v.Superseded = true, v.Last
	}
	v.Round++
	v.Progress = Progress{}
}
