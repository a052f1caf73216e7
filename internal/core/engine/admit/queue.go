// Package admit decides which of the tasks that are ready may start. Every stage offers its work to one
// Queue, which applies the limits on parallelism. Admit then applies the budget and the holds on the whole run.
// Work that needs locks is offered only once Locks says that it holds them.
package admit

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Job is an attempt that lacks only a runner.
type Job struct {
	Step *graph.Step
	// Shape is that of the step, with any memory that has been added and the image that a reproduction pins.
	Shape *graph.Shape
	Kind  facts.PodKind
	Start record.Started
}

// Holdable reports whether the job is part of the run's work, and so subject to limits and holds.
func (j *Job) Holdable() bool {
	return lifecycle.RulesOf(j.Start.Task.Role).Holdable && !j.Start.Task.Background()
}

// Queue holds the jobs of one decision, in the order in which they get runners.
type Queue struct {
	// Reserved counts the attempts that wait for a service. They take room, so that no more services start than can be used.
	Reserved int

	view   *run.View
	jobs   []*Job
	queued map[record.TaskID]bool
	// holdable counts the holdable jobs, and byStep all those of each step.
	holdable int
	byStep   map[string]int
}

// NewQueue returns an empty queue.
func NewQueue(view *run.View) *Queue {
	return &Queue{view: view, queued: map[record.TaskID]bool{}, byStep: map[string]int{}}
}

// Jobs returns the jobs in the queue.
func (q *Queue) Jobs() []*Job { return q.jobs }

// Has reports whether a task is in the queue.
func (q *Queue) Has(id record.TaskID) bool { return q.queued[id] }

// Room returns how many more attempts of a step may start, by the run's limit and its own.
func (q *Queue) Room(step *graph.Step) int {
	room := cmp.Or(q.view.Accepted.Parallelism, math.MaxInt32) - q.view.State.Foreground - q.holdable - q.Reserved
	if step.InHook() {
		room = math.MaxInt32
	}
	if step.ForEach == nil {
		return room
	}
	return min(room, step.ForEach.Parallelism-q.view.State.Step(step.Name).Running-q.byStep[step.Name])
}

// Offer adds a job to the queue. It fails as JobFor does.
func (q *Queue) Offer(step *graph.Step, start record.Started) error {
	job, err := q.JobFor(step, start)
	if err == nil {
		q.jobs = append(q.jobs, job)
		q.count(job, 1)
	}
	return err
}

// JobFor works out which kind of pod an attempt needs. It fails only if it has to ask for a ConfigMap.
func (q *Queue) JobFor(step *graph.Step, start record.Started) (_ *Job, err error) {
	if start.Config, err = q.view.Facts.Config(step.ConfigReads()); err != nil {
		return nil, err
	}
	shape := step.Shape.WithMemory(q.view.State.Task(start.Task).Memory)
	start.Memory = shape.Memory()
	job := &Job{Step: step, Shape: q.pinned(shape, start.Task), Kind: facts.PodKind{Shape: shape.ID}, Start: start}
	if job.Shape != shape {
		job.Kind.Config = string(content.Sum(expr.Encode([]any{start.Config, job.Shape.Container.Image}))[:16])
	} else {
		job.Kind.Config = facts.ConfigID(start.Config)
	}
	if start.Memo != nil && len(start.Memo.ConfigVersions) > 0 {
		// A pod from before a write may hold what was written, even if that has been undone since.
		job.Kind = job.Kind.With(start.Memo.ConfigVersions)
	}
	if effect := q.view.State.LastEffect.Position; effect > 0 && start.NeedsImage() && shape.FollowsTag() {
		// The effect may have pushed the tag, and a pod from before it still has the old image.
		job.Kind = job.Kind.With(effect)
	}
	if job.Shape.SharesWorkspace && start.Task.Role == record.RoleProbe {
		job.Kind, job.Shape = job.Kind.With(start.Task.Role), job.Shape.WithoutFiles()
	} else if job.Shape.SharesWorkspace {
		selection := q.view.SelectionFor(step, &start)
		job.Kind = job.Kind.With(start.Files, selection)
		job.Shape = job.Shape.WithFiles(start.Files, selection)
	}
	return job, nil
}

// Remove takes the jobs that match out of the queue.
func (q *Queue) Remove(matches func(*Job) bool) {
	q.jobs = slices.DeleteFunc(q.jobs, func(job *Job) bool {
		removed := matches(job)
		if removed {
			q.count(job, -1)
		}
		return removed
	})
}

// RemoveStep takes the jobs of a step out of the queue.
func (q *Queue) RemoveStep(step string) {
	if q.byStep[step] > 0 {
		q.Remove(func(job *Job) bool { return job.Start.Task.Step == step })
	}
}

func (q *Queue) count(job *Job, change int) {
	if q.queued[job.Start.Task] = change > 0; job.Holdable() {
		q.holdable += change
	}
	q.byStep[job.Start.Task.Step] += change
}

// ErrUnderWay says that something waits for a helper task that has yet to end.
var ErrUnderWay = errors.New("waiting for a helper task")

// Await returns how the helper task with the key in start has ended. Until it has, Await offers it and
// returns ErrUnderWay.
func (q *Queue) Await(step *graph.Step, start record.Started, clock *facts.Clock) (*record.Attempt, error) {
	switch now := lifecycle.Of(q.view.State, start.Task, start.Key, step.Retry, clock); {
	case now.Phase == lifecycle.Succeeded || now.Phase == lifecycle.Failed:
		return now.Last, nil
	case now.Phase == lifecycle.Ready && !q.Has(start.Task):
		return nil, cmp.Or(q.Offer(step, start), ErrUnderWay)
	default:
		return nil, ErrUnderWay
	}
}

// pinned returns the shape of a reproduction's attempt: the step's, with the image that ran in the parent.
func (q *Queue) pinned(shape *graph.Shape, id record.TaskID) *graph.Shape {
	original := q.view.State.Original(id.As(record.RoleStep)).Image()
	if original == "" {
		return shape
	}
	return shape.WithImageID(original)
}
