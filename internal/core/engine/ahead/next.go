package ahead

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/podstart"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxUnderWay is the number of tasks under way above which a run is too busy for its next pod to matter.
const maxUnderWay = 32

// work is a task that runs, or waits only for its pod.
type work struct {
	step    *graph.Step
	running bool
	// since is when it started, or began to wait. usual is how long it has taken before, or zero.
	since time.Time
	usual time.Duration
	// podStart is how long it waited for its pod.
	podStart time.Duration
	files    content.Ref
}

// nextStep is a step or a helper task that will be ready once some work, if any, has ended.
type nextStep struct {
	step  *graph.Step
	after []work
	// fileless says that it is a helper task which is given no files.
	fileless bool
}

// search follows the graph from the work that is under way.
type search struct {
	*run.View
	// ending holds the steps and groups whose last work is under way.
	ending map[*graph.Step][]work
	// busy holds the steps that have any work under way, and preparing the probes and reads that steps wait for.
	busy      map[*graph.Step]bool
	preparing []work
	found     []nextStep
}

func nextSteps(w *run.Writer, q *admit.Queue, fanOuts map[string]*expand.Layout) []nextStep {
	if len(w.State.Running)+len(q.Jobs()) > maxUnderWay {
		return nil
	}
	s := &search{View: w.View, ending: map[*graph.Step][]work{}, busy: map[*graph.Step]bool{}}
	if w.State.Outcome != nil {
		if slices.ContainsFunc(w.Events, func(event record.Event) bool { return event.Finished != nil }) {
			s.followSuccess()
		}
		return s.found
	}
	for _, attempt := range w.State.Running {
		if step, _ := w.StepOf(attempt); step != nil && step.Shape != nil && !attempt.Superseded && !attempt.Stopping {
			s.add(attempt.Task, work{step: step, running: true, since: attempt.StartedAt, podStart: attempt.Timing().PodStart, files: attempt.Files}, fanOuts)
		}
	}
	for _, job := range q.Jobs() {
		if since, starting := startingSince(w, job); starting {
			s.add(job.Start.Task, work{step: job.Step, since: since, files: job.Start.Files}, fanOuts)
		} else {
			return nil // the room is better kept for that pod
		}
	}
	for _, step := range slices.SortedFunc(maps.Keys(s.ending), graph.Compare) {
		s.follow(step)
	}
	if len(s.preparing) > 0 {
		s.followPreparation()
	}
	return s.found
}

// startingSince returns when a job's pod was made, and reports whether nothing keeps it from starting.
func startingSince(w *run.Writer, job *admit.Job) (time.Time, bool) {
	if obstacle, held := podstart.CreateFailure(w.View, job.Kind); obstacle != nil || held != nil {
		return time.Time{}, false
	}
	if pods := podstart.Unused(w.View, job.Kind); len(pods) > 0 {
		return pods[0].Created, !pods[0].Stuck()
	}
	return w.Clock.Now, true
}

func (s *search) add(id record.TaskID, task work, fanOuts map[string]*expand.Layout) {
	switch step := s.Accepted.Step(id.Step); {
	case id.Role == record.RoleProbe || id.Role == record.RoleRead || id.Role == record.RoleSync:
		s.preparing = append(s.preparing, task)
	case step == nil || id.Background():
	default:
		s.busy[step] = true
		if layout := fanOuts[step.Name]; id.Role == record.RoleStep && (layout == nil || (!step.Chained() && !layout.Backlog.Waiting())) {
			task.usual = s.UsualDuration(step)
			s.ending[step] = append(s.ending[step], task)
		}
	}
}

// follow finds what comes after a step that is ending.
func (s *search) follow(step *graph.Step) {
	if step.Effect {
		for _, anchor := range s.Accepted.Anchors {
			s.enterRead(anchor, s.ending[step])
		}
	}
	scope := step.Scope
	for _, next := range scope.Steps {
		if slices.Contains(next.Needs, step) {
			s.enter(next, s.awaitedBy(next))
		}
	}
	switch group, after := scope.Group, s.awaitedBy(scope.End); {
	case after == nil:
	case group == nil:
		s.enterHooks(after)
	case group.Chained():
		s.enterScope(group.Inside(""), after)
	case !group.HasItems():
		s.ending[group] = after
		s.follow(group)
	}
}

// followPreparation finds what waits only for a probe or for an anchor.
func (s *search) followPreparation() {
	s.followResumes()
	s.followReady(s.Accepted.Scope)
	if _, ended := s.Expand.Basis(s.Accepted.End); ended {
		s.enterHooks(s.preparing)
	}
}

// followReady finds the steps of a scope, and of its plain groups, that have all they need and have not begun.
func (s *search) followReady(scope *graph.Scope) {
	for _, step := range scope.Steps {
		if s.State.Result(step.Name) != nil || s.busy[step] {
			continue
		}
		switch _, reached := s.Expand.Basis(step); {
		case !reached:
		case !s.State.Step(step.Name).Begun():
			s.enterStep(step, s.preparing)
		case step.Group != nil && !step.HasItems():
			s.followReady(step.Inside(""))
		}
	}
}

// followResumes finds the paused steps that run again once the anchors have been compared for a resume.
func (s *search) followResumes() {
	for _, entry := range s.Object.Spec.Resume {
		pause := s.State.Pause(entry.Pause)
		if pause == nil || !s.Desired.Runnable() || entry.From != "" || entry.Import != nil || entry.Skip != nil || entry.Memory != nil {
			continue
		}
		if step := s.Desired.Step(pause.Step); step != nil && step.Shape != nil && len(step.Locks) == 0 {
			s.addNext(nextStep{step: step, after: s.preparing})
		}
	}
}

// enterRead adds the read of an anchor.
func (s *search) enterRead(anchor *graph.Anchor, after []work) {
	if !s.State.Reproducing() {
		s.addNext(nextStep{step: anchor.Read, after: after, fileless: !anchor.Git})
	}
}

// enterHooks adds the hooks that the run's readiness will wait for once its steps have succeeded.
func (s *search) enterHooks(after []work) {
	for _, hook := range s.Accepted.Hooks {
		if hook.Required && slices.Contains(hook.Events, v1alpha1.EventSucceeded) && !s.Accepted.Workflow.DryRun {
			s.enterHook(hook, after)
		}
	}
}

// followSuccess finds the hooks that have just been given the run's success. They get their jobs in the next
// decision, and the pods that they could use must last until then.
func (s *search) followSuccess() {
	for _, hook := range s.Accepted.Hooks {
		if events := s.State.Hooks[hook.Name]; events != nil && len(events.Queue) == 1 && events.Queue[0].Type == v1alpha1.EventSucceeded {
			s.enterHook(hook, nil)
		}
	}
}

func (s *search) enterHook(hook *graph.Hook, after []work) {
	switch {
	case hook.When != nil || s.State.Reproducing():
	case hook.Group != nil:
		s.enterScope(hook.Inside(""), after)
	default:
		s.addNext(nextStep{step: hook.Step, after: after, fileless: hook.Webhook})
	}
}

func (s *search) addNext(next nextStep) {
	if !slices.ContainsFunc(s.found, func(other nextStep) bool { return other.step == next.step }) {
		s.found = append(s.found, next)
	}
}

// awaitedBy returns the work that a step waits for, or nil if it also needs a step that is not ending.
func (s *search) awaitedBy(step *graph.Step) (after []work) {
	for _, need := range step.Needs {
		if len(s.ending[need]) == 0 && s.State.Result(need.Name) == nil {
			return nil
		}
		after = append(after, s.ending[need]...)
	}
	return after
}

// enter adds a step that follows other steps, and the anchors that are read in between.
func (s *search) enter(step *graph.Step, after []work) {
	if after == nil {
		return
	}
	for _, anchor := range s.Accepted.Anchors {
		if step.When == nil && anchor.ReadBefore(step) {
			s.enterRead(anchor, after)
		}
	}
	s.enterStep(step, after)
}

// enterStep adds a step, or the first steps of a group. One with a condition may never run, and one without its
// locks may wait for long, so they are left out.
func (s *search) enterStep(step *graph.Step, after []work) {
	switch {
	case step.When != nil || (step.Effect && s.Accepted.Workflow.DryRun) || s.State.StepPause(step.Name) != nil || s.Suspended(step.Name):
	case len(step.Locks) > 0 && !cmp.Or(s.State.Locks.Of(record.TaskID{Step: step.Name}), &record.LockRequest{}).Acquired:
	case step.Group != nil:
		s.enterScope(step.Inside(""), after)
	case step.Shape != nil:
		s.addNext(nextStep{step: step, after: after})
	}
}

func (s *search) enterScope(scope *graph.Scope, after []work) {
	for _, step := range scope.Steps {
		if len(step.Needs) == 0 {
			s.enterStep(step, after)
		}
	}
}
