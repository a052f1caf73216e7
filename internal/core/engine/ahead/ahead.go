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
	// reuseDelay is how long a step runs before a spare for its own pod is started. A shorter one has seldom changed it.
	reuseDelay = 250 * time.Millisecond
	// handOver is how long a new pod is held back after a step has been given its files, so that it does not slow their restore.
	handOver = 200 * time.Millisecond
	// quotaPoll is how often a run with such pods looks whether another pod needs their room.
	quotaPoll = time.Second
)

// Job is one that is likely to come next. A pod that it lacks is made at NotBefore.
type Job struct {
	*admit.Job
	NotBefore time.Time
}

// Jobs returns the jobs that are likely to come next and should have a pod now. Their files are those known so far.
func Jobs(w *run.Writer, q *admit.Queue, fanOuts map[string]*expand.Layout) (jobs []Job) {
	if w.Facts.QuotaFull || w.State.Halted() || w.State.Outcome != nil || !w.Accepted.Runnable() {
		return nil
	}
	for _, next := range nextSteps(w, q, fanOuts) {
		if next.step = firstToStart(w.View, next); next.step == nil || len(jobs) == maxPods || !mayStart(next) || !isDue(w, next) {
			continue
		}
		// A ConfigMap that cannot be read is reported when the step is ready.
		if job, err := q.JobFor(next.step, record.Started{Task: record.TaskID{Step: next.step.Name}, Files: knownFiles(next)}); err == nil {
			jobs = append(jobs, Job{job, notBefore(next)})
			w.Clock.Wake(w.Clock.Now.Add(quotaPoll))
		}
	}
	return jobs
}

// knownFiles returns the files that are worth fetching for a step. One that selects its files needs few of them.
func knownFiles(next nextStep) content.Ref {
	if next.step.Files != nil || next.step.Memoize != nil {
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
func firstToStart(v *run.View, next nextStep) *graph.Step {
	step := next.step
	if step.Memoize == nil {
		return step
	}
	if memo.PinnedDigest(step.Shape.Container.Image) != "" || memoize.KnownImage(v, step) != "" ||
		slices.ContainsFunc(next.after, func(before work) bool { return before.step.Shape.ID == step.Shape.ID }) {
		return nil
	}
	return step.ImageProbe()
}

// mayStart reports whether a step's pod is known, holds little, and will be the same as one started later.
func mayStart(next nextStep) bool {
	step := next.step
	if len(step.Set) > 0 || !step.Shape.MayStartAhead() {
		return false
	}
	return !step.Shape.ReadsSecrets() || !slices.ContainsFunc(next.after, func(before work) bool { return mayChangeSecrets(before.step) })
}

func mayChangeSecrets(step *graph.Step) bool { return step.Effect || step.Shape.MountsToken() }

// isDue reports whether the work before a step is near its end, and has not kept a pod waiting for too long.
func isDue(w *run.Writer, next nextStep) bool {
	var due time.Time
	for _, before := range next.after {
		delay := max(0, before.usual-lead)
		if shape := next.step.Shape; before.step.Shape.ID == shape.ID && shape.Reusable {
			if history := w.State.Shapes[shape.ID]; history != nil && history.Latest != nil && !history.Latest.End.PodSpent {
				return false // the step will likely have that work's pod
			}
			delay = max(delay, reuseDelay)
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
