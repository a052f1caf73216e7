package advance

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/engine/sources"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// refusal is a refusal that calls for a fix round.
type refusal struct {
	task  record.TaskID
	judge *graph.Step
	// input is the files that were refused.
	input  expand.Input
	fixers []string
}

// afterRefusal says what follows a refusal by a check or its recheck: a pass if all that it found is
// deferred, a fix round, or a pause.
func (p *pass) afterRefusal(l *expand.Layout, task *record.Task) (standing, error) {
	own := task.ID.As(record.RoleStep)
	if last := task.Last; len(p.State.Task(own).Review.Outstanding()) == 0 {
		p.Emit(&record.Resolved{
			Task: task.ID, Origin: v1alpha1.OriginDeferred, Key: last.Key, Basis: last.Basis, Input: last.Input, Files: last.Input, Outputs: last.End.Outputs,
			Home: last.End.Home,
		})
		return standing{}, nil
	}
	held := checks.NoRound(p.State, l.Step, task)
	if held == nil {
		return p.awaitFix(l, task), nil
	}
	if ids := sources.DeferredInParent(p.State, own); ids != nil {
		p.Emit(&record.Released{Step: own.Step, Defer: ids})
		return p.afterRefusal(l, task)
	}
	return standing{held: held}, nil
}

// awaitFix notes that a task's refusal calls for a fix round.
func (p *pass) awaitFix(l *expand.Layout, task *record.Task) standing {
	refused := refusal{task: task.ID.As(record.RoleStep), judge: l.Step}
	if task.ID.Role == record.RoleRecheck {
		refused.input = expand.Input{Files: task.Last.Input, From: task.Last.Basis}
	} else {
		refused.input = p.Expand.InputOf(l, l.Task(task.ID.Item))
	}
	if slices.ContainsFunc(p.refusals, func(other refusal) bool { return other.task == refused.task }) {
		return standing{busy: true} // several steps wait for this recheck
	}
	for _, finding := range p.State.ReviewOf(task.ID).Outstanding() {
		if fixer := checks.FixerOf(finding, l.Step); !slices.Contains(refused.fixers, fixer) {
			refused.fixers = append(refused.fixers, fixer)
		}
	}
	p.refusals = append(p.refusals, refused)
	return standing{busy: true}
}

// startDueRound starts one fix round, if one is due, and reports whether it did.
func (p *pass) startDueRound() bool {
	if len(p.refusals) == 0 || p.Holds.Halt(p.State) || !p.SpecAccepted() {
		return false
	}
	waiting := map[string]bool{}
	for _, refused := range p.refusals {
		for _, fixer := range refused.fixers {
			if _, known := waiting[fixer]; !known {
				waiting[fixer] = p.judgementComing(fixer)
			}
		}
		if slices.ContainsFunc(refused.fixers, func(fixer string) bool { return waiting[fixer] }) {
			continue
		}
		p.startRound(slices.DeleteFunc(slices.Clone(p.refusals), func(other refusal) bool {
			return !slices.ContainsFunc(other.fixers, func(fixer string) bool { return slices.Contains(refused.fixers, fixer) })
		}))
		return true
	}
	return false
}

// judgementComing reports whether work is under way toward a check that could send work to a fixer.
// The round waits for that check, so that the fixer hears of everything at once.
func (p *pass) judgementComing(name string) bool {
	fixer := p.Accepted.Step(name)
	var active []*graph.Step
	add := func(task record.TaskID) {
		if step := p.Accepted.Step(task.Step); step != nil && step.After(fixer) {
			active = append(active, step)
		}
	}
	for _, attempt := range p.State.Running {
		if !attempt.Superseded {
			add(attempt.Task)
		}
	}
	for _, job := range p.Queue.Jobs() {
		add(job.Start.Task)
	}
	for judge := range fixer.Scope.Walk(nil) {
		if judge.Check == nil || !judge.CanFix(name) || p.finished(judge) {
			continue
		}
		if slices.ContainsFunc(active, func(step *graph.Step) bool { return p.leadsTo(step, judge) }) {
			return true
		}
	}
	return false
}

// leadsTo reports whether a step is a check or comes before it, with no refusal in between. The check may stand for every item.
func (p *pass) leadsTo(step, check *graph.Step) bool {
	if step.Definition != check.Definition && !check.After(step) {
		return false
	}
	return !slices.ContainsFunc(p.refusals, func(refused refusal) bool { return check.After(refused.judge) })
}

// startRound runs the fixers of these refusals again on the files that were refused, and then all after them.
func (p *pass) startRound(refusals []refusal) {
	round, refused, sentBy := &record.SentBack{}, map[string]expand.Input{}, map[string]string{}
	for _, refusal := range refusals {
		round.By = append(round.By, refusal.task)
		for _, fixer := range refusal.fixers {
			if sentBy[fixer] == "" {
				refused[fixer], sentBy[fixer] = refusal.input, refusal.judge.Name
			}
		}
	}
	origins := plan.RoundOrigins(p.Accepted, sentBy)
	for i, origin := range origins {
		step, fixer := origin.Step, record.Fixer{Step: origin.Step.Name}
		if !slices.ContainsFunc(origins[:i], func(earlier plan.Origin) bool { return step.After(earlier.Step) }) {
			fixer.Start = &record.FixStart{Files: refused[step.Name].Files, Basis: refused[step.Name].From, Baseline: checks.Baseline(p.View, step, p.State.InputOf(step.Name))}
		}
		round.Fixers = append(round.Fixers, fixer)
	}
	plan.DiscardForRound(p.Writer, plan.Downstream(p.State, origins))
	p.Emit(round)
}
