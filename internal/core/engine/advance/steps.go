// Package advance takes every step as far as it can go without a runner. It gives results to the tasks that
// need no pod, offers those that do to the admission queue, pauses those that are held, and starts fix rounds.
package advance

import (
	"cmp"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/engine/services"
	"github.com/reprise-dev/reprise/internal/core/engine/sources"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Stage is what advancing works with.
type Stage struct {
	*run.Writer
	Queue   *admit.Queue
	Locks   *admit.Locks
	Guard   *integrity.Guard
	Anchors *anchors.Watcher
	Holds   admit.Holds
}

// Result is what advancing has found, besides its events and jobs.
type Result struct {
	Waits run.Waits
	// Coming holds the shapes of work that has yet to start, for which a free pod is worth keeping.
	Coming map[string]bool
	// Services holds what the steps ask of services.
	Services *services.Needs
	// FanOuts holds the layouts of the fan-outs that are under way, by step.
	FanOuts map[string]*expand.Layout
	// Outputs holds the values of the run's outputs, if its steps have ended.
	Outputs map[string]apiextensionsv1.JSON
	// Final is the merge of all branches, if they have all ended and a check is about it.
	Final *content.Ref
	// Done says that every step has a result, and every check has passed on the final files.
	Done bool
	// AnchorDue says that an effect or a question has called for a comparison of anchors.
	AnchorDue bool
}

// pass is one walk over the steps. A fix round discards results, so another pass follows it.
type pass struct {
	Stage
	Result
	sources []sources.Source
	// failure is set in a pass over the steps of a hook, and gets the first hold in place of a pause.
	failure *string
	// probed says that the programs which steps require have been found.
	probed bool
	// refusals holds those that call for a fix round.
	refusals []refusal
	// proofs holds, for each effect that is ready, whether the checks before it stand.
	proofs map[proof]bool
	// proving is the step for which checks are being proven.
	proving *graph.Step
}

// Run advances the run's steps.
func (s Stage) Run() (result Result) {
	if s.Facts.Effort.Bound(func() { result = s.passes() }) {
		result.Waits = slices.Insert(result.Waits, 0, run.Wait{Reason: v1alpha1.ReasonProgressing, Message: "Evaluating expressions"})
		s.Clock.DecideAgain()
	}
	return result
}

func (s Stage) passes() Result {
	result := Result{Coming: map[string]bool{}}
	for {
		p := &pass{Stage: s, sources: sources.For(s.View, s.Holds.Halt(s.State)), proofs: map[proof]bool{}}
		p.Coming, p.AnchorDue, p.FanOuts = result.Coming, result.AnchorDue, map[string]*expand.Layout{}
		p.Services = services.NewNeeds(s.Writer, &p.Waits)
		p.advanceSteps()
		s.Queue.Reserved = 0
		if result = p.Result; !p.startDueRound() {
			return result
		}
		s.Queue.Remove((*admit.Job).Holdable)
		s.Locks.Restart()
	}
}

func (p *pass) advanceSteps() {
	p.probed = p.probe()
	p.advanceScope(p.Accepted.Scope)
	if _, ended := p.Expand.Basis(p.Accepted.End); ended && p.findOutputs() && p.State.Outcome == nil {
		p.proveEnd()
	}
}

// advanceScope advances the steps of the run, of a group or of an item. It reports whether any can go on without a resume.
func (p *pass) advanceScope(scope *graph.Scope) (goesOn bool) {
	for _, step := range scope.Steps {
		if p.State.Result(step.Name) != nil {
			continue
		}
		if _, reached := p.Expand.Basis(step); !reached || !p.probed {
			p.expect(step)
			continue
		}
		moving := p.advanceStep(step)
		if goesOn = goesOn || (moving && p.State.Result(step.Name) == nil); step.FailsGroup && p.Expand.Failed(scope) {
			break
		}
	}
	return goesOn
}

// expect notes that a step will need a pod.
func (p *pass) expect(step *graph.Step) {
	if step.Shape != nil {
		p.Coming[step.Shape.ID] = true
	} else if step.Group != nil {
		for _, shape := range step.Group.Shapes {
			p.Coming[shape] = true
		}
	}
}

func (p *pass) pauseOrWait(task record.TaskID, err error) {
	if held := hold.From(err); held != nil && p.failure != nil {
		*p.failure = cmp.Or(*p.failure, "its step "+task.String()+" "+held.Cause)
		return
	}
	p.Guard.PauseOrWait(task, err, &p.Waits)
}

// advanceStep advances a step whose dependencies have results. It reports whether the step can go on without a resume.
func (p *pass) advanceStep(step *graph.Step) (goesOn bool) {
	whole := record.TaskID{Step: step.Name}
	if p.Suspended(step.Name) {
		p.pauseOrWait(whole, p.Stopped())
	}
	if step.Check != nil && len(step.Check.Fix) > 0 {
		p.expect(step.Scope.Lookup(step.Check.Fix[0]))
	}
	// A step that a waiting edit changes would only make work for that edit to discard.
	waiting := p.State.StepPause(step.Name) != nil || p.Edited(step.Name)
	l, err := p.Expand.Layout(step)
	if err == nil {
		err = p.refresh(l)
	}
	if err == nil && !waiting {
		err = p.findInput(l)
	}
	switch {
	case err != nil && waiting:
	case err != nil:
		p.pauseOrWait(whole, err)
	case waiting:
		p.pauseFailed(l)
	case l.Skip:
		p.Emit(resolved(*l.Input, whole, v1alpha1.OriginSkipped, step.SkipKey(l.Basis)))
	case step.Chained():
		return p.advanceChain(l)
	default:
		return p.advanceBacklog(l)
	}
	return p.State.StepPause(step.Name) == nil || p.State.Step(step.Name).Running > 0
}

// refresh brings a layout's tasks and its backlog up to date.
func (p *pass) refresh(l *expand.Layout) error {
	err := p.Expand.Grow(l)
	if l.Refresh(p.State); l.Step.HasItems() {
		p.FanOuts[l.Step.Name] = l
	}
	return err
}

func (p *pass) advanceBacklog(l *expand.Layout) (goesOn bool) {
	if l.Step.Group != nil {
		return p.advanceGroup(l)
	}
	p.advanceTasks(l)
	return p.State.StepPause(l.Step.Name) == nil || p.State.Step(l.Step.Name).Running > 0
}

// advanceChain advances the next item of a loop or a sequential fan-out, and goes on to the one after when it has its result.
func (p *pass) advanceChain(l *expand.Layout) (goesOn bool) {
	for len(l.Backlog.Begun) > 0 {
		next := l.Backlog.Begun[0]
		if held := p.loopLimit(l); held != nil {
			p.pauseOrWait(record.TaskID{Step: l.Step.Name}, held)
			return false
		}
		if goesOn = p.advanceBacklog(l); p.State.Task(next.ID).Result == nil {
			return goesOn
		}
		if err := p.refresh(l); err != nil {
			p.pauseOrWait(record.TaskID{Step: l.Step.Name}, err)
			return p.State.StepPause(l.Step.Name) == nil
		}
	}
	return p.gatherOrPause(l)
}

// pauseFailed pauses a step that failed while an edit to it was waiting.
func (p *pass) pauseFailed(l *expand.Layout) {
	for _, t := range l.Backlog.Begun {
		if task := p.State.Task(t.ID); task.Unanswered() && task.PossibleEffect == nil && !task.Refused() {
			if held := p.retry(l.Step, task.ID).held; held != nil {
				p.pauseOrWait(t.ID, held)
			}
		}
	}
}

// findInput sets the layout's input: the files that its dependencies left, merged, and brought up to date with any drift.
func (p *pass) findInput(l *expand.Layout) error {
	if l.Input != nil && !l.Input.Borrowed {
		return nil
	}
	l.Input = nil
	// All items of a fan-out start from the same files, whatever has happened since the first.
	for _, t := range l.Tasks {
		id := t.ID
		if l.Step.Group != nil {
			id.Role = record.RoleInput
		}
		if t.Previous != nil {
			break
		}
		if task := p.State.Task(id); task.Result != nil {
			l.Input = &expand.Input{Files: task.Result.Input, From: task.Result.Basis}
			return nil
		} else if task.Running() || task.NextFiles != nil {
			l.Input = &expand.Input{Files: task.Last.Input, From: task.Last.Basis, Borrowed: true}
			return nil
		}
	}
	input, err := p.Trees.Inherited(l)
	if err == nil {
		input, err = p.Anchors.Sync(l, input)
	}
	if err == nil {
		l.Input = &input
	}
	return err
}

// resolved returns a result that passes an input through.
func resolved(input expand.Input, id record.TaskID, origin v1alpha1.Origin, key graph.Key) *record.Resolved {
	return &record.Resolved{Task: id, Origin: origin, Key: key, Basis: input.From, Input: input.Files, Files: input.Files}
}
