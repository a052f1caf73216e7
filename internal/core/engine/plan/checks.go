package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// planFixRounds adds the work that fix rounds will repeat: the round that the resume's answer asks for,
// and any that is already due. The rounds themselves discard that work when they start.
func (b *builder) planFixRounds() {
	sentBy := map[string]string{}
	for _, judge := range b.Desired.Judges {
		planned := b.plan.Step(judge.Name)
		if planned.DiscardAll {
			continue
		}
		if judge.Name == b.request.Ask {
			sentBy[b.request.Fixer] = judge.Name
		}
		for _, task := range b.State.Step(judge.Name).Tasks {
			if !checks.RoundIsDue(b.State, judge, task) || slices.Contains(planned.Discard, task.ID.Item) {
				continue
			}
			for _, finding := range task.Review.Outstanding() {
				sentBy[checks.FixerOf(finding, judge)] = judge.Name
			}
		}
	}
	for step, cause := range checks.RepeatedByRound(b.Desired, sentBy) {
		if planned := b.plan.Step(step.Name); !planned.DiscardAll && slices.ContainsFunc(b.State.Step(step.Name).Tasks, (*record.Task).IsWork) {
			planned.Asked = planned.Asked || !planned.Loses
			planned.Stands, planned.Loses, planned.Cause, planned.ReusedItems = false, true, cause, 0
		}
	}
}

// planOverrides notes each way in which the plan would get past a check that refuses.
func (b *builder) planOverrides() error {
	for _, check := range cmp.Or(b.Accepted, &graph.Graph{}).Judges {
		if check.Check == nil || !b.State.Refusing(check.Name) {
			continue
		}
		how, err := b.override(check)
		if err != nil {
			return err
		}
		if how == "" {
			continue
		}
		b.plan.Overrides = append(b.plan.Overrides, fmt.Sprintf("%s (%s)", check.Name, how))
		if after := b.Desired.Step(check.Name); after == nil || after.Check == nil || slices.Contains(b.Changed(check.Name), graph.FieldWhen) {
			planned := b.plan.byName[check.Name]
			if planned == nil {
				planned = b.plan.add(&Step{Name: check.Name, Removed: true})
			}
			planned.DiscardAll, planned.Dismiss, planned.Cause = true, true, how
		}
	}
	return nil
}

// override says how the plan would get past a check, or "" if it would not.
func (b *builder) override(check *graph.Step) (string, error) {
	after := b.Desired.Step(check.Name)
	if after == nil {
		return "it is no longer in the spec", nil
	}
	if fields := b.Changed(check.Name); len(fields) > 0 {
		return phrase.Names(fields) + " changed", nil
	}
	if how := b.bypass(check, after); how != "" {
		return how, nil
	}
	for _, task := range b.State.Step(check.Name).Tasks {
		if refusal := task.Review.Refusal; refusal != nil && refusal.Attempt != 0 && b.request.Resume {
			if name, err := b.Facts.ChangedConfig(b.State.Attempts[refusal.Attempt].Config); name != "" || err != nil {
				return "ConfigMap " + name + " changed", err
			}
		}
	}
	return "", nil
}

// bypass names a step that the edit would free from waiting for a check, which is after in the desired spec.
func (b *builder) bypass(check, after *graph.Step) string {
	for _, step := range b.Desired.Steps {
		before := b.Accepted.Step(step.Name)
		waited := before != nil && before.After(check)
		newEffect := step.Effect && (before == nil || !before.Effect) && !after.After(step)
		if (waited || newEffect) && !step.After(after) {
			return step.Name + " would not wait for it"
		}
		if waited && before.Effect && !step.Effect {
			return step.Name + " would no longer be an effect"
		}
	}
	return ""
}
