package plan

import (
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/memoize"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	// MaxListed is how many steps to run the plan in status lists.
	MaxListed  = 100
	maxChoices = 20
)

// Describe tells a plan, in lists of at most limit steps and twice as many names of reused ones.
func (p *Planner) Describe(plan *Plan, limit int) *v1alpha1.Plan {
	status := &v1alpha1.Plan{Requires: plan.Requires}
	status.ReuseCount, status.RunCount = plan.Counts()
	var again, rest []v1alpha1.PlannedStep
	for _, step := range plan.Steps {
		switch {
		case step.omitted:
		case step.Stands:
			if len(status.Reuse) < 2*limit {
				status.Reuse = append(status.Reuse, step.Name)
				p.noteMemoized(status, step.Name)
			}
		case step.Removed:
			if len(status.Remove) < limit {
				status.Remove = append(status.Remove, step.Name)
			}
		case step.Loses && len(again) < limit:
			again = append(again, p.describeStep(plan, step))
		case len(rest) < limit:
			rest = append(rest, p.describeStep(plan, step))
		}
	}
	status.Run = slices.Concat(again, rest[:min(len(rest), limit-len(again))])
	return status
}

func (p *Planner) noteMemoized(status *v1alpha1.Plan, step string) {
	if result := p.view.State.Result(step); result != nil && result.Memo != nil {
		if status.Memoized == nil {
			status.Memoized = map[string]string{}
		}
		status.Memoized[step] = result.Source
	}
}

func (p *Planner) describeStep(plan *Plan, step *Step) v1alpha1.PlannedStep {
	planned, mayHaveHappened := v1alpha1.PlannedStep{Step: step.Name, Cause: phrase.Clip(step.Cause, phrase.MaxCause/4), Again: step.Loses}, false
	for _, task := range p.view.State.Step(step.Name).Tasks {
		if task.ID.Role == record.RoleStep && task.ID.Item != "" && task.Result != nil && step.keepsItem(task.ID.Item) {
			planned.ReusedItems++
		}
		mayHaveHappened = mayHaveHappened || task.PossibleEffect != nil
	}
	if changedBy := p.view.State.ChangedBy(step.Name); len(changedBy) > 0 && step.discards() {
		planned.Cause += "; it loses the files that " + phrase.Names(changedBy) + " kept from a debug shell"
	} else if len(changedBy) > 0 {
		planned.Cause += "; it has the files that " + phrase.Names(changedBy) + " kept from a debug shell"
	}
	planned.Memoize = step.step.Memoize != nil && memoize.MayHit(p.view, step.step, plan.from)
	if step.Loses && mayHaveHappened {
		planned.Cause += "; as an effect it needs repeat or confirm"
	}
	return planned
}

// Choices returns what each answer that sends work back would cost, beyond the plan of a plain resume.
func (p *Planner) Choices(plain *Plan) (choices []v1alpha1.PlannedChoice) {
	for _, pause := range p.view.State.Pauses {
		if pause.Reason != v1alpha1.ReasonDecisionRequired {
			continue
		}
		step := p.view.Desired.Step(pause.Step)
		if step == nil || step.Ask == nil {
			continue
		}
		for _, choice := range slices.Sorted(maps.Keys(step.Ask.Fix)) {
			if len(choices) == maxChoices {
				return choices
			}
			if again := p.lostByChoice(plain, step, choice); len(again) > 0 {
				choices = append(choices, v1alpha1.PlannedChoice{
					Pause: pause.ID, Choice: choice, RunAgain: again[:min(len(again), MaxListed)], RunAgainCount: int32(len(again)),
				})
			}
		}
	}
	return choices
}

func (p *Planner) lostByChoice(plain *Plan, ask *graph.Step, choice string) (names []string) {
	if plain.Step(ask.Name).DiscardAll {
		return nil
	}
	for _, planned := range Downstream(p.view.State, RoundOrigins(p.view.Desired, map[string]string{ask.FixerFor(choice): ask.Name})).Steps {
		if planned.Loses && !plain.Step(planned.Name).Loses {
			names = append(names, planned.Name)
		}
	}
	return names
}
