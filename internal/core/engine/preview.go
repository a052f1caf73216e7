package engine

import (
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	maxPlanned        = 100
	maxPlannedChoices = 20
)

// preview returns what a plain resume would do, or nil if there is no pause or no telling.
func (d *decision) preview() *plan {
	if len(d.state.Pauses) == 0 || d.desired == nil {
		return nil
	}
	p, _ := d.plan(d.redoOf(v1alpha1.Resume{})) // what it lacks, it has asked for
	return p
}

func (p *plan) counts() (reused, run int32) {
	for _, step := range p.steps {
		if step.stands {
			reused++
		} else if !step.removed {
			run++
		}
	}
	return reused, run
}

// planStatus tells a plan, with lists of at most limit steps and twice as many names of reused ones.
func (d *decision) planStatus(p *plan, limit int) *v1alpha1.Plan {
	if p == nil {
		return nil
	}
	status := &v1alpha1.Plan{Requires: p.requires}
	status.ReuseCount, status.RunCount = p.counts()
	var again, rest []v1alpha1.PlannedStep
	for _, step := range p.steps {
		switch {
		case step.stands:
			status.Reuse = append(status.Reuse, step.name)
		case step.removed:
			status.Remove = append(status.Remove, step.name)
		case step.loses && len(again) < limit:
			again = append(again, d.plannedStep(step))
		case len(rest) < limit:
			rest = append(rest, d.plannedStep(step))
		}
	}
	status.Run, status.Reuse, status.Remove = first(append(again, rest...), limit), first(status.Reuse, 2*limit), first(status.Remove, limit)
	return status
}

func first[T any](all []T, n int) []T { return all[:min(len(all), n)] }

func (d *decision) plannedStep(step *stepPlan) v1alpha1.PlannedStep {
	planned := v1alpha1.PlannedStep{Step: step.name, Cause: clip(step.cause, maxCause/4), Again: step.loses, ReusedItems: step.reusedItems}
	if step.loses && slices.ContainsFunc(d.state.Step(step.name).Tasks, func(task *record.Task) bool { return task.PossibleEffect != nil }) {
		planned.Cause += "; as an effect it needs repeat or confirm"
	}
	return planned
}

// addChoices adds to the status of a plain resume's plan what each answer that sends work back would cost.
func (d *decision) addChoices(status *v1alpha1.Plan, plain *plan) {
	if plain == nil {
		return
	}
	for _, pause := range d.state.Pauses {
		step := d.desired.Step(pause.Step)
		if step == nil || step.Ask == nil || pause.Reason != v1alpha1.ReasonDecisionRequired {
			continue
		}
		for _, choice := range slices.Sorted(maps.Keys(step.Ask.Fix)) {
			if len(status.Choices) == maxPlannedChoices {
				return
			}
			chosen, err := d.plan(d.redoOf(v1alpha1.Resume{Pause: pause.ID, Choice: choice}))
			if err != nil {
				continue
			}
			var again []string
			for _, planned := range chosen.steps {
				if planned.loses && !plain.byName[planned.name].loses {
					again = append(again, planned.name)
				}
			}
			if len(again) > 0 {
				status.Choices = append(status.Choices, v1alpha1.PlannedChoice{
					Pause: pause.ID, Choice: choice, RunAgain: first(again, maxPlanned), RunAgainCount: count32(len(again)),
				})
			}
		}
	}
}
