// Package engine decides what a run does next. It is pure: a spec, a folded journal and facts go in, and
// events, actions and status come out. It has no client, clock or I/O. What it needs to know it asks for in
// Wants, and is told in the Facts of the next call.
//
// A decision is a fixed sequence of stages, which Decide spells out. Each is a package of its own:
//
//	collect    journals what runners have reported, and what has become of their pods
//	memoize    saves the results of memoized steps for other runs
//	resume     judges entries of spec.resume and edits to the spec
//	advance    takes every step as far as it goes without a pod, and offers the rest as jobs
//	services   starts the services that those jobs need, and later stops the ones that nothing needs
//	admit      decides which jobs may start: parallelism, locks, budgets and holds
//	hooks      offers the deliveries of the run's events
//	debug      opens and closes debug shells
//	ahead      says which pods to start before their steps are ready
//	supply     gives jobs to runners, and creates and deletes pods
//	finish     ends the run
//	status     renders the status
//
// Stages share only what they are handed. A run.View lets them read, and a run.Writer also lets them add events.
package engine

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/advance"
	"github.com/reprise-dev/reprise/internal/core/engine/ahead"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/caches"
	"github.com/reprise-dev/reprise/internal/core/engine/collect"
	"github.com/reprise-dev/reprise/internal/core/engine/debug"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/core/engine/hooks"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
	"github.com/reprise-dev/reprise/internal/core/engine/memoize"
	"github.com/reprise-dev/reprise/internal/core/engine/resume"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/engine/services"
	"github.com/reprise-dev/reprise/internal/core/engine/status"
	"github.com/reprise-dev/reprise/internal/core/engine/supply"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Run is a journal's state, with what has been worked out from it.
type Run struct{ loaded *run.Loaded }

// New returns the run that a journal has come to. The run takes the state over.
func New(state *record.State) *Run { return &Run{run.Load(state)} }

// State returns the state, which includes the events of every decision so far.
func (r *Run) State() *record.State { return r.loaded.State }

// Outdated reports whether the object is older than one that the run has already seen.
func (r *Run) Outdated(object *v1alpha1.WorkflowRun) bool { return r.loaded.Outdated(object) }

// Broken reports whether the run's journal is damaged, and has not been salvaged in the course of these facts.
func (r *Run) Broken(known *facts.Facts) bool {
	return known.Break != nil && !slices.ContainsFunc(r.State().Salvages, func(s *record.Salvaged) bool { return s.Through == known.Break.Through })
}

// Decision is what a run does next. Its Events are journalled first, and nothing else is acted on unless they were.
type Decision struct {
	Events []record.Event
	// Wants asks for facts. While it does and they can be had, only Events counts, and the caller decides
	// again with the answers.
	Wants facts.Wants

	actions.List
	Status v1alpha1.WorkflowRunStatus
	// Lingers says that there may be more to journal even if the run has finished.
	Lingers bool
	// WakeAt is when to decide again if nothing else happens, or zero.
	WakeAt time.Time
}

// Decide returns what the run does next, and folds the decision's events into the run's state. If
// they then cannot be journalled, the Run must be thrown away.
func (r *Run) Decide(object *v1alpha1.WorkflowRun, known *facts.Facts) *Decision {
	s := newStages(r.loaded.View(object, known))
	if !r.Broken(known) || s.salvage() {
		s.decide()
	}
	s.decision.Events, s.decision.Wants, s.decision.WakeAt = s.w.Events, s.w.Facts.Wants, s.w.Clock.WakeAt
	return &s.decision
}

// stages holds the parts that one decision's stages are handed, and what each has returned.
type stages struct {
	w       *run.Writer
	queue   *admit.Queue
	locks   *admit.Locks
	guard   *integrity.Guard
	anchors *anchors.Watcher
	judge   *resume.Judge

	holds    admit.Holds
	progress advance.Result
	decision Decision
}

func newStages(view *run.View) *stages {
	w, queue := run.NewWriter(view), admit.NewQueue(view)
	guard := integrity.NewGuard(w)
	s := &stages{w: w, queue: queue, locks: admit.NewLocks(w, queue), guard: guard, anchors: anchors.NewWatcher(w, queue), judge: resume.NewJudge(view, guard.Examiner)}
	s.decision.Replies = map[facts.CallID]actions.Reply{}
	return s
}

func (s *stages) decide() {
	resume.Claim(s.w)
	services.Collect(s.w)
	collect.Reports(s.w, &s.decision.List)
	caches.Collect(s.w)
	s.decision.Lingers = collect.Images(s.w)
	debug.CloseEnded(s.w)
	resume.TakeNotes(s.w)
	memoize.Save(s.w)
	if !s.w.State.Abandoned() {
		s.judgeSpec()
		s.cancelIfAsked()
		s.advanceSteps()
		s.cancelIfAsked() // a step may have paused just now
	}
	s.locks.Release()
	caches.Abandon(s.w)
	hooks.Stage{Stage: s.advancing()}.Deliver()
	debug.Serve(s.w, s.queue)
	purged := finish.Purge(s.w, s.queue, s.moving())
	if s.w.Facts.Incomplete() {
		return // nothing is bound to a runner until the facts are in
	}
	pods := supply.Stage{Writer: s.w, Queue: s.queue, Actions: &s.decision.List}
	pods.Dispatch()
	s.progress.Waits = append(s.progress.Waits, pods.Diagnose(s.guard)...)
	s.finishIfAtRest()
	if s.w.State.Outcome != nil {
		s.locks.Release() // the run may have ended just now
	}
	serving := services.Scale(s.w, s.progress.Services, s.moving(), &s.decision.List)
	next := ahead.Decide(s.w, s.queue, s.progress.FanOuts)
	pods.Scale(supply.Outlook{Moving: s.working(), Coming: s.progress.Coming, Next: next, Services: serving})
	s.guard.Poll()

	s.decision.Lingers = s.decision.Lingers || len(s.w.State.SavingCaches) > 0 // the last step of a hook may be saving
	s.decision.Status = status.Input{
		Loaded: s.w.Loaded, Object: s.w.Object, Now: s.w.Clock.Now, Activity: s.activity(), Forecast: forecast(s.judge, s.progress.Final), Purged: purged,
		Shells: debug.Status(s.w, s.queue),
	}.Render()
	if !s.w.Facts.Incomplete() {
		s.w.Trim(s.decision.Status.Phase == v1alpha1.PhasePaused)
	}
}

// judgeSpec acts on what time and people have changed: wake-ups, resumes, edits and restored data.
func (s *stages) judgeSpec() {
	resume.Wake(s.w)
	stage := resume.Stage{Writer: s.w, Judge: s.judge, Guard: s.guard, Anchors: s.anchors}
	s.holds.Undecided = !stage.JudgeEntries() || !stage.JudgeEdit()
	s.guard.Recheck()
	s.anchors.ReadOnRequest()
}

// advanceSteps leaves in the queue the jobs that may start now.
func (s *stages) advanceSteps() {
	if s.w.State.Abandoned() || s.w.State.Unclaimed() {
		return
	}
	if admit.FollowSuspensions(s.w); !s.w.Accepted.Runnable() || s.w.AwaitsParent() {
		return
	}
	if s.locks.Acquire(); !s.locks.HoldRun() {
		return
	}
	s.holds.Unanchored = s.anchors.Watch()
	s.progress = s.advancing().Run()
	if s.progress.AnchorDue {
		s.holds.Unanchored = s.anchors.Watch()
	}
	if !admit.Admit(s.w, s.queue, s.holds) {
		s.progress.Waits, s.progress.Coming, s.progress.Services = nil, nil, nil
	}
}

func (s *stages) advancing() advance.Stage {
	return advance.Stage{Writer: s.w, Queue: s.queue, Locks: s.locks, Guard: s.guard, Anchors: s.anchors, Holds: s.holds}
}

// cancelIfAsked drops all that was about to start if the run is cancelled. It waits for the facts that the
// spec is judged by, so that a run which is cancelled from the start still has hooks to tell.
func (s *stages) cancelIfAsked() {
	if s.holds.Undecided && s.w.Facts.Incomplete() {
		return
	}
	if finish.Cancel(s.w); s.w.State.Abandoned() {
		s.queue.Remove(func(*admit.Job) bool { return true })
		s.progress, s.holds = advance.Result{}, admit.Holds{}
	}
}

func (s *stages) finishIfAtRest() {
	if s.w.State.Abandoned() || s.moving() {
		return
	}
	if s.progress.Done && !s.holds.Unanchored {
		s.progress.Waits = finish.Succeed(s.w, s.guard)
	}
	finish.AbandonIfStalled(s.w)
}

// moving reports whether anything runs, or will without a resume or a wake-up.
func (s *stages) moving() bool {
	_, lockComes := s.locks.Waits()
	return lockComes || s.working()
}

// working is moving, less the waits for locks, for which no pod is kept.
func (s *stages) working() bool {
	return s.w.State.Foreground+len(s.w.State.SavingCaches)+len(s.progress.Waits) > 0 || s.holds.Undecided ||
		slices.ContainsFunc(s.queue.Jobs(), func(job *admit.Job) bool { return !job.Start.Task.Background() })
}

func (s *stages) activity() status.Activity {
	lockWaits, _ := s.locks.Waits()
	activity := status.Activity{
		Moving: s.moving(), Undecided: s.holds.Undecided, Waits: slices.Concat(s.progress.Waits, lockWaits), StoreFault: s.w.Facts.StoreFault, Outputs: s.progress.Outputs,
		Items: map[string]*v1alpha1.ItemCounts{},
	}
	for _, job := range s.queue.Jobs() {
		if !job.Start.Task.Background() {
			activity.Starting = append(activity.Starting, job.Start.Task.Step)
		}
	}
	for name, layout := range s.progress.FanOuts {
		activity.Items[name] = layout.Count(s.w.State)
	}
	return activity
}
