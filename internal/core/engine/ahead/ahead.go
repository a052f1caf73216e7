// Package ahead says which pods are worth starting before their steps are ready, so that a step which needs
// a new pod does not wait for it. It writes no events: such a pod has no work until its runner is given a job.
package ahead

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/memoize"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	// maxPods is how many pods of a run may wait for their steps.
	maxPods = 4
	// lead is how long before a step's usual end the next pod is started, and holdLimit how long it then waits.
	lead      = 5 * time.Second
	holdLimit = 30 * time.Second
	// spareDelay is how long a step runs before a spare for its own pod is started. A shorter one has seldom changed it.
	spareDelay = time.Second
	// handOver is how long a new pod is held back after a step has been given its files, so that it does not slow their restore.
	handOver = 200 * time.Millisecond
	// roomPoll is how often a run with such pods looks whether another pod needs their room.
	roomPoll = time.Second
)

// Job is one that is likely to come next. A pod that it lacks is made at NotBefore.
type Job struct {
	*admit.Job
	NotBefore time.Time
}

// Plan says which pods are worth having before their steps are ready.
type Plan struct {
	// Jobs are likely to come next. Their files are those known so far.
	Jobs []Job
	// NoOthers says that a pod which was started for another job should go at once: its room is wanted, or what
	// it has read may be changing.
	NoOthers bool
}

// Decide returns the plan for now.
func Decide(w *run.Writer, q *admit.Queue, fanOuts map[string]*expand.Layout) (plan Plan) {
	if !w.Accepted.Runnable() {
		return plan
	}
	risks := risksOf(w.View, q)
	if plan.NoOthers = w.Facts.ShortOfRoom || risks.secrets; w.Facts.ShortOfRoom || w.State.Halted() {
		return plan
	}
	for _, next := range nextSteps(w, q, fanOuts) {
		var role record.Role
		if next.step, role = firstToStart(w.View, next); next.step == nil || len(plan.Jobs) == maxPods || !mayStart(w.View, next.step, risks) || !isDue(w, next) {
			continue
		}
		// A ConfigMap that cannot be read is reported when the step is ready.
		if job, err := q.JobFor(next.step, record.Started{Task: record.TaskID{Step: next.step.Name, Role: role}, Files: knownFiles(next)}); err == nil {
			plan.Jobs = append(plan.Jobs, Job{job, notBefore(next)})
			w.Clock.Wake(w.Clock.Now.Add(roomPoll))
		}
	}
	return plan
}

// knownFiles returns the files that are worth fetching for a step. One that selects its files needs few of them, and
// one with less room may be able to hold only what the work before it leaves.
func knownFiles(next nextStep) content.Ref {
	if next.fileless || next.step.Files != nil || next.step.Memoize != nil || len(next.after) == 0 || !next.step.Shape.HasRoomOf(next.after[0].step.Shape) {
		return content.Ref{}
	}
	return next.after[0].files
}

func notBefore(next nextStep) (at time.Time) {
	for _, before := range next.after {
		if settled := before.since.Add(handOver); before.running && !before.files.IsZero() && settled.After(at) {
			at = settled
		}
	}
	return at
}

// firstToStart returns the step whose pod is needed first for a step, or nil. A memoized one may need none of its
// own, but its look-up needs one that tells what its tag means, unless the work before it does.
func firstToStart(v *run.View, next nextStep) (*graph.Step, record.Role) {
	step := next.step
	if step.Memoize == nil {
		return step, record.RoleStep
	}
	if memo.PinnedDigest(step.Shape.Container.Image) != "" || memoize.KnownImage(v, step) != "" ||
		slices.ContainsFunc(next.after, func(before work) bool { return before.step.Shape.ID == step.Shape.ID }) {
		return nil, record.RoleStep
	}
	return step.ImageProbe(), record.RoleImage
}

// risks says what the work under way may change of what a pod reads as it starts.
type risks struct{ secrets, images bool }

func risksOf(v *run.View, q *admit.Queue) (r risks) {
	add := func(step *graph.Step) {
		if step != nil && step.Shape != nil {
			r.secrets, r.images = r.secrets || step.Effect || step.Shape.MountsToken(), r.images || step.Effect
		}
	}
	for _, attempt := range v.State.Running {
		if attempt.Task.Role == record.RoleStep {
			add(v.Accepted.Step(attempt.Task.Step))
		}
	}
	for _, job := range q.Jobs() {
		if job.Start.Task.Role == record.RoleStep {
			add(job.Step)
		}
	}
	return r
}

// mayStart reports whether a step's pod is known, holds little, and will be the same as one started later.
func mayStart(v *run.View, step *graph.Step, r risks) bool {
	shape, anchor := step.Shape, v.Accepted.Anchor(step.Name)
	switch {
	case len(step.Set) > 0 || !shape.MayStartAhead():
		return false
	case anchor != nil && anchor.Git:
		return true // it reads its Secret from a volume as it works, and the kubelet keeps that current
	case r.images && shape.Tagged() && v.State.Shapes[shape.ID] == nil:
		return false // a node keeps the first image that it has pulled under a tag
	default:
		return !r.secrets || !shape.ReadsSecrets()
	}
}

// isDue reports whether the work before a step is near its end, and has not kept a pod waiting for too long.
func isDue(w *run.Writer, next nextStep) bool {
	if len(next.after) == 0 {
		return true
	}
	var due time.Time
	for _, before := range next.after {
		delay := max(0, before.usual-lead)
		if shape := next.step.Shape; before.step.Shape.ID == shape.ID && shape.Reusable {
			if history := w.State.Shapes[shape.ID]; history == nil || history.Latest == nil {
				// On a node that is slow to start pods every step looks long, and spares would only slow it further.
				delay = max(delay, spareDelay, before.podStart/2)
			} else if !history.Latest.End.PodSpent {
				return false // the step will likely have that work's pod
			}
		}
		if delay > 0 && !before.running {
			return false
		}
		if at := before.since.Add(delay); at.After(due) {
			due = at
		}
	}
	return w.Clock.Reached(due) && !w.Clock.Reached(due.Add(holdLimit))
}
