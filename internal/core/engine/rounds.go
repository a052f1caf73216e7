package engine

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// refusalToFix is a refusal that calls for a fix round.
type refusalToFix struct {
	task   record.TaskID
	layout *layout
	fixers []string
}

// canFix reports whether a check or an ask may send work back to a step.
func (d *decision) canFix(judge *graph.Step, fixer string) bool {
	if judge.Ask != nil {
		return slices.Contains(slices.Collect(maps.Values(judge.Ask.Fix)), fixer)
	}
	return judge.Check != nil && slices.Contains(judge.Check.Fix, fixer)
}

func (d *decision) awaitFix(l *layout, task *record.Task) standing {
	refusal := refusalToFix{task: task.ID, layout: l}
	for _, finding := range task.Review.Outstanding() {
		if fixer := fixerOf(finding, l.step); !slices.Contains(refusal.fixers, fixer) {
			refusal.fixers = append(refusal.fixers, fixer)
		}
	}
	d.refusals = append(d.refusals, refusal)
	return standing{busy: true}
}

// sendBack starts one fix round, if one is due, and reports whether it did.
func (d *decision) sendBack() bool {
	if d.halted() || !d.specAccepted() {
		return false
	}
	waiting := map[string]bool{}
	for _, refusal := range d.refusals {
		for _, fixer := range refusal.fixers {
			if _, known := waiting[fixer]; !known {
				waiting[fixer] = d.verdictComing(fixer)
			}
		}
		if slices.ContainsFunc(refusal.fixers, func(fixer string) bool { return waiting[fixer] }) {
			continue
		}
		d.startRound(slices.DeleteFunc(slices.Clone(d.refusals), func(other refusalToFix) bool {
			return !slices.ContainsFunc(other.fixers, func(fixer string) bool { return slices.Contains(refusal.fixers, fixer) })
		}))
		return true
	}
	return false
}

// verdictComing reports whether work is under way toward the verdict of a check that could send
// work to a fixer. The round waits for it, so that the fixer hears of everything at once.
func (d *decision) verdictComing(fixer string) bool {
	var active []*graph.Step
	for _, attempt := range d.state.Running {
		if step := d.accepted.Step(attempt.Task.Step); step != nil && !attempt.Superseded {
			active = append(active, step)
		}
	}
	for _, j := range d.jobs {
		active = append(active, j.step)
	}
	return slices.ContainsFunc(d.accepted.Judges, func(judge *graph.Step) bool {
		if judge.Check == nil || !d.canFix(judge, fixer) || d.state.Result(judge.Name) != nil || d.behindRefusal(judge) {
			return false
		}
		return slices.ContainsFunc(active, func(step *graph.Step) bool {
			return step == judge || (judge.After(step) && step.After(d.accepted.Step(fixer)))
		})
	})
}

func (d *decision) behindRefusal(step *graph.Step) bool {
	return slices.ContainsFunc(d.refusals, func(refusal refusalToFix) bool { return step.After(refusal.layout.step) })
}

// startRound runs the fixers of these refusals again on the files that were refused, and then all below them.
func (d *decision) startRound(refusals []refusalToFix) {
	round, judged, sentBy := &record.SentBack{}, map[string]*layout{}, map[string]string{}
	for _, refusal := range refusals {
		round.By = append(round.By, refusal.task)
		for _, fixer := range refusal.fixers {
			judged[fixer] = cmp.Or(judged[fixer], refusal.layout)
			sentBy[fixer] = judged[fixer].step.Name
		}
	}
	var fixers []*graph.Step
	var discarded []*stepPlan
	for step, cause := range repeatedByRound(d.accepted, sentBy) {
		if l := judged[step.Name]; l != nil {
			fixer := record.Fixer{Step: step.Name}
			if !slices.ContainsFunc(fixers, step.After) {
				fixer.Start = &record.FixStart{Files: *l.input, Basis: l.parents, Baseline: d.baseline(step, d.state.Result(step.Name).Input)}
			}
			fixers, round.Fixers = append(fixers, step), append(round.Fixers, fixer)
		}
		planned := &stepPlan{name: step.Name}
		d.discardStep(planned, cause)
		discarded = append(discarded, planned)
	}
	d.invalidate(discarded, true)
	d.emit(round)
}

// baseline returns the files against which a step's changes are told: its input before any fix
// round. That of a check is the baseline of its earliest fixer, or no files at all.
func (d *decision) baseline(step *graph.Step, input content.Ref) content.Ref {
	if step.Check == nil {
		if fix := d.state.Step(step.Name).Fix; fix != nil {
			return fix.Baseline
		}
		return input
	}
	for _, fixer := range d.accepted.Steps {
		if result := d.state.Result(fixer.Name); result != nil && d.canFix(step, fixer.Name) {
			return d.baseline(fixer, result.Input)
		}
	}
	return content.Ref{}
}

// futileFix returns a hold if a round has left a check with just what it refused. Asking it again
// could only turn up a pass by chance.
func (d *decision) futileFix(l *layout, u *unit) (*hold, error) {
	review := &d.state.Task(u.id).Review
	if l.step.Check == nil || review.Refusal.Attempt == 0 {
		return nil, nil //nolint:nilnil // no hold, and no error
	}
	before := d.state.Attempts[review.Refusal.Attempt]
	with, err := d.with(l, u)
	if err != nil || l.step.Key(before.Basis, u.item.value, with) != before.Key {
		return nil, err
	}
	for _, scope := range [][]string{nil, l.step.Check.Paths} {
		if difference, err := d.compare(before.Input, *l.input, scope); err != nil || difference.Count > 0 {
			return nil, err
		}
	}
	return d.stuck(review, v1alpha1.ReasonNoProgress, "refused, and the fix changed nothing"), nil
}

// planFixRounds adds to a plan the work that fix rounds will repeat: the one that the resume's answer
// asks for, and any that is already due. The rounds themselves discard that work when they start.
func (d *decision) planFixRounds(p *plan, request redo) {
	sentBy := map[string]string{}
	for _, judge := range d.desired.Judges {
		if p.byName[judge.Name].discardAll {
			continue
		}
		if judge.Name == request.ask {
			sentBy[request.fixer] = judge.Name
		}
		for _, task := range d.state.Step(judge.Name).Tasks {
			if d.roundIsDue(judge, task) && !slices.Contains(p.byName[judge.Name].discard, task.ID.Item) {
				for _, finding := range task.Review.Outstanding() {
					sentBy[fixerOf(finding, judge)] = judge.Name
				}
			}
		}
	}
	for step, cause := range repeatedByRound(d.desired, sentBy) {
		if planned := p.byName[step.Name]; !planned.discardAll && slices.ContainsFunc(d.state.Step(step.Name).Tasks, isWork) {
			planned.asked = planned.asked || !planned.loses
			planned.stands, planned.loses, planned.cause, planned.reusedItems = false, true, cause, 0
		}
	}
}

// roundIsDue reports whether a task's refusal will start a fix round as soon as the run goes on.
func (d *decision) roundIsDue(judge *graph.Step, task *record.Task) bool {
	if judge.Ask != nil {
		return task.SendsBack && d.canFix(judge, task.Review.Refusal.Findings[0].Fix)
	}
	// A resume of the check's own pause has it judge again.
	pause := d.state.StepPause(judge.Name)
	judgesAgain := d.unclaimed() || (pause != nil && pause.Reason != v1alpha1.ReasonSuspended)
	return !judgesAgain && refused(task) && task.Review.Refusal != nil && d.withoutRound(judge, task) == nil
}

// repeatedByRound yields the steps that a fix round runs again, each with the cause. sentBy holds, for each
// fixer, the step that sends the work back to it.
func repeatedByRound(g *graph.Graph, sentBy map[string]string) iter.Seq2[*graph.Step, string] {
	return func(yield func(*graph.Step, string) bool) {
		var fixers []*graph.Step
		for _, step := range g.Steps {
			cause := ""
			if judge := sentBy[step.Name]; judge != "" {
				fixers, cause = append(fixers, step), judge+" sent the work back"
			} else if above := slices.IndexFunc(fixers, step.After); above >= 0 {
				cause = "it comes after " + fixers[above].Name + ", which runs again"
			}
			if cause != "" && !yield(step, cause) {
				return
			}
		}
	}
}
