package advance

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxCopiedOutput is the size up to which a group's output is copied into its result, for people to read.
// Expressions do not use the copy.
const maxCopiedOutput = 1 << 10

// advanceGroup advances the items of a group that have begun, and begins as many others as its parallelism
// allows. It reports whether any can go on without a resume.
func (p *pass) advanceGroup(l *expand.Layout) (goesOn bool) {
	each, backlog := cmp.Or(l.Step.ForEach, &graph.ForEach{Parallelism: 1}), &l.Backlog
	active, limit := 0, cmp.Or(each.MaxFailures, math.MaxInt)
	backlog.Paused = 0
	advance := func(t *expand.Task) {
		switch moving := p.advanceItem(l, t); {
		case p.State.Task(t.ID).Result != nil:
		case moving:
			active++
		default:
			backlog.Paused++
		}
	}
	for _, t := range backlog.Begun {
		advance(t)
	}
	unstarted := false
	for t := range backlog.Untouched() {
		// A paused item takes no room, so it holds no other.
		if unstarted = active >= each.Parallelism || backlog.Paused >= limit; unstarted {
			break
		}
		advance(t)
	}
	if active+backlog.Paused == 0 && !unstarted && l.Step.HasItems() && !l.Step.Chained() {
		return p.gatherOrPause(l)
	}
	return active > 0
}

// advanceItem advances the steps of one task of a group, and gives the task its result when they have
// theirs. It reports whether the task can go on without a resume.
func (p *pass) advanceItem(l *expand.Layout, t *expand.Task) (goesOn bool) {
	scope := l.Step.Inside(t.ID.Item)
	if p.State.StepPause(scope.End.Name) != nil {
		return false
	}
	if p.State.Task(t.ID).Supplied != nil || cmp.Or(p.State.Original(t.ID).Result, &record.Result{}).Origin == v1alpha1.OriginOmitted {
		return p.endItem(l, t, v1alpha1.OriginOmitted)
	}
	held, err := p.Locks.Hold(l.Step, t)
	if !held && err == nil {
		p.expect(l.Step)
		return true
	}
	if err == nil && p.State.ScopeInput(scope) == nil {
		err = p.enter(l, t)
	}
	if err == nil {
		if goesOn = !p.Expand.Failed(scope) && p.advanceScope(scope); p.Expand.Failed(scope) {
			return p.endItem(l, t, v1alpha1.OriginFailed)
		}
		if !goesOn && p.probed {
			p.Services.Idle(scope)
		}
		if _, ended := p.Expand.Basis(scope.End); !ended {
			return goesOn
		}
		err = p.Facts.Effort.Once(func() error { return p.completeItem(scope, t) })
	}
	if err != nil {
		p.pauseOrWait(record.TaskID{Step: scope.End.Name}, err)
	}
	return p.State.StepPause(scope.End.Name) == nil
}

// enter gives the steps of a task their input.
func (p *pass) enter(l *expand.Layout, t *expand.Task) error {
	if err := p.Expand.CheckArguments(t); err != nil {
		return err
	}
	p.giveInput(l, t)
	return nil
}

func (p *pass) giveInput(l *expand.Layout, t *expand.Task) {
	p.Emit(resolved(p.Expand.InputOf(l, t), t.ID.As(record.RoleInput), v1alpha1.OriginRan, p.Expand.InputKey(l, t)))
}

// completeItem gives a task whose steps all have results their merge, and the group's outputs.
func (p *pass) completeItem(scope *graph.Scope, t *expand.Task) error {
	basis, _ := p.Expand.Basis(scope.End)
	merged, err := p.Trees.Inherited(&expand.Layout{Step: scope.End, Basis: basis})
	key, outputs, outputsErr := p.Expand.GroupResult(scope)
	if err = cmp.Or(err, outputsErr); err != nil {
		return err
	}
	result := resolved(merged, t.ID, v1alpha1.OriginRan, key)
	result.Outputs = map[string]content.Value{}
	for name, value := range outputs.Values {
		if len(value) <= maxCopiedOutput && !slices.Contains(outputs.Secret, name) {
			result.Outputs[name] = content.TextValue(value)
		}
	}
	p.leave(scope, result)
	return nil
}

func (p *pass) leave(scope *graph.Scope, result *record.Resolved) {
	result.Steps = max(1, p.State.StepsDone(scope))
	p.Emit(result)
	p.Expand.Cache.Forget(scope.Steps...)
}

// endItem ends a task that has failed or is omitted, once its running steps have ended. Its input passes through.
func (p *pass) endItem(l *expand.Layout, t *expand.Task, origin v1alpha1.Origin) (goesOn bool) {
	scope := l.Step.Inside(t.ID.Item)
	if p.Queue.Remove(func(job *admit.Job) bool { return scope.Holds(job.Start.Task.Step) }); p.runsInside(scope) {
		return true
	}
	for _, pause := range slices.Clone(p.State.Pauses) {
		if scope.Holds(pause.Step) {
			p.Unpause(pause)
		}
	}
	if p.State.ScopeInput(scope) == nil {
		p.giveInput(l, t)
	}
	input := p.State.ScopeInput(scope)
	p.leave(scope, resolved(expand.Input{Files: input.Files, From: graph.Basis{input.ID}}, t.ID, origin, input.Key))
	return true
}

func (p *pass) runsInside(scope *graph.Scope) bool {
	return slices.ContainsFunc(p.State.Running, func(attempt *record.Attempt) bool { return scope.Holds(attempt.Task.Step) })
}

// loopLimit returns the hold of a loop that has run as many passes as it may, or nil.
func (p *pass) loopLimit(l *expand.Layout) *hold.Hold {
	if l.Step.ForEach != nil || len(l.Backlog.Begun) == 0 {
		return nil
	}
	next, done := l.Backlog.Begun[0].ID, len(l.Tasks)-1
	if done < l.Step.Group.Loop.Max+p.State.Step(l.Step.Name).PassesAtResume || p.State.Knows(next) || p.State.Original(next).Result != nil {
		return nil
	}
	return &hold.Hold{Reason: v1alpha1.ReasonNoProgress, Cause: fmt.Sprintf("has looped %s, and its until (%s) is still false. A resume allows %d more",
		phrase.Count(done, "time"), phrase.Clip(l.Step.Group.Loop.Until.Source, phrase.MaxCause), l.Step.Group.Loop.Max)}
}
