package engine

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/record"
)

const (
	maxPlanned = 100
	// configInterval is how often a preview that rests on ConfigMaps is made again. They are not watched.
	configInterval = 30 * time.Second
)

// preview returns what a plain resume would do, or nil if there is no pause or no telling.
func (d *decision) preview() *plan {
	if len(d.state.Pauses) == 0 || d.desired == nil {
		return nil
	}
	p, _ := d.plan(redoOf(v1alpha1.Resume{})) // what it lacks, it has asked for
	if len(d.facts.ConfigMaps) > 0 {
		d.wakeAt(d.facts.Now.Add(configInterval))
	}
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
	if step.loses && slices.ContainsFunc(d.state.Step(step.name).Visits, func(visit *record.Visit) bool { return visit.Doubt != nil }) {
		planned.Cause += "; as an effect it needs repeat or confirm"
	}
	return planned
}
