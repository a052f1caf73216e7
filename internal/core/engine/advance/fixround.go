package advance

import (
	"cmp"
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
	task   record.TaskID
	layout *expand.Layout
	fixers []string
}

// afterRefusal says what follows a refusal by a check or its recheck: a pass if all that it found is
// deferred, a fix round, or a pause.
func (p *pass) afterRefusal(l *expand.Layout, task *record.Task) (standing, error) {
	own := task.ID.As(record.RoleStep)
	if last := task.Last; len(p.State.Task(own).Review.Outstanding()) == 0 {
		p.Emit(&record.Resolved{
			Task: task.ID, Origin: v1alpha1.OriginDeferred, Key: last.Key, Basis: last.Basis, Input: last.Input, Files: last.Input, Outputs: last.End.Outputs,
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
	refused := refusal{task: task.ID, layout: l}
	for _, finding := range task.Review.Outstanding() {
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
func (p *pass) judgementComing(fixer string) bool {
	var active []*graph.Step
	for _, attempt := range p.State.Running {
		if step := p.Accepted.Step(attempt.Task.Step); step != nil && !attempt.Superseded {
			active = append(active, step)
		}
	}
	for _, job := range p.Queue.Jobs() {
		active = append(active, job.Step)
	}
	return slices.ContainsFunc(p.Accepted.Judges, func(judge *graph.Step) bool {
		if judge.Check == nil || !judge.CanFix(fixer) || p.State.Result(judge.Name) != nil || p.behindRefusal(judge) {
			return false
		}
		return slices.ContainsFunc(active, func(step *graph.Step) bool {
			return step == judge || (judge.After(step) && step.After(p.Accepted.Step(fixer)))
		})
	})
}

func (p *pass) behindRefusal(step *graph.Step) bool {
	return slices.ContainsFunc(p.refusals, func(refused refusal) bool { return step.After(refused.layout.Step) })
}

// startRound runs the fixers of these refusals again on the files that were refused, and then all after them.
func (p *pass) startRound(refusals []refusal) {
	round, judged, sentBy := &record.SentBack{}, map[string]*expand.Layout{}, map[string]string{}
	for _, refused := range refusals {
		round.By = append(round.By, refused.task)
		for _, fixer := range refused.fixers {
			judged[fixer] = cmp.Or(judged[fixer], refused.layout)
			sentBy[fixer] = judged[fixer].Step.Name
		}
	}
	var fixers []*graph.Step
	var discarded []*plan.Step
	for step, cause := range checks.RepeatedByRound(p.Accepted, sentBy) {
		if l := judged[step.Name]; l != nil {
			fixer := record.Fixer{Step: step.Name}
			if !slices.ContainsFunc(fixers, step.After) {
				fixer.Start = &record.FixStart{Files: l.Input.Files, Basis: l.Input.From, Baseline: checks.Baseline(p.View, step, p.State.Result(step.Name).Input)}
			}
			fixers, round.Fixers = append(fixers, step), append(round.Fixers, fixer)
		}
		discarded = append(discarded, plan.Discarded(p.State, step.Name, cause))
	}
	plan.Discard(p.Writer, discarded, true)
	p.Emit(round)
}
