package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// dueRounds returns what fix rounds will repeat: the round that the resume's answer asks for, and any that is
// already due. Only the refusals of the items that are kept count.
func (b *builder) dueRounds(kept func(judge *graph.Step, item string) bool) *Plan {
	sentBy := map[string]string{}
	for _, ask := range b.answered() {
		if kept(ask, "") {
			sentBy[ask.FixerFor(b.request.Choice)] = ask.Name
		}
	}
	for _, judge := range b.Judges(b.Desired, b.State.Refusing) {
		for _, task := range b.State.Step(judge.Name).Tasks {
			if !b.request.Resume || b.request.Fork || !checks.RoundIsDue(b.State, judge, task) || !kept(judge, task.ID.Item) {
				continue
			}
			for _, finding := range b.State.ReviewOf(task.ID).Outstanding() {
				sentBy[checks.FixerOf(finding, judge)] = judge.Name
			}
		}
	}
	return Downstream(b.State, RoundOrigins(b.Desired, sentBy))
}

// answered returns the questions whose work the request's answer sends back.
func (b *builder) answered() (asks []*graph.Step) {
	named := b.Desired.Step(b.request.Ask)
	if named == nil {
		return nil
	}
	for _, pause := range b.State.Pauses {
		ask := b.Desired.Step(pause.Step)
		if ask == named || (b.request.AllItems && ask != nil && ask.Definition == named.Definition && pause.Reason == v1alpha1.ReasonDecisionRequired) {
			asks = append(asks, ask)
		}
	}
	return asks
}

// planFixRounds adds the work that fix rounds will repeat. The rounds themselves discard it when they start.
func (b *builder) planFixRounds() {
	if len(b.rounds.Steps) == 0 {
		return
	}
	rounds := b.dueRounds(func(judge *graph.Step, item string) bool {
		planned := b.plan.byName[judge.Name]
		dismissed := judge.Check != nil && b.mayNotJudgeAgain(judge)
		return planned != nil && !planned.DiscardAll && !planned.Discard.Has(item) && !dismissed
	})
	for _, repeated := range rounds.Steps {
		if planned := b.plan.byName[repeated.Name]; planned != nil && !planned.DiscardAll && (repeated.Loses || repeated.Reopen.Len() > 0) {
			planned.Asked = planned.Asked || !planned.Loses
			planned.Stands, planned.Loses, planned.Cause, planned.repeated = false, planned.Loses || repeated.Loses, repeated.Cause, repeated
		}
	}
}

// planOverrides notes each way in which the plan would get past a check that refuses.
func (b *builder) planOverrides() error {
	for _, check := range b.Judges(b.Accepted, b.State.Refusing) {
		if check.Check == nil {
			if err := b.dismissIfTurnedOff(check); err != nil {
				return err
			}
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
		if b.mayNotJudgeAgain(check) {
			b.dismiss(check, how)
		}
	}
	return nil
}

// dismissIfTurnedOff drops a question's refusal if the edit makes the condition of a group around it false. The
// refusal would otherwise keep that group running.
func (b *builder) dismissIfTurnedOff(ask *graph.Step) error {
	for before := ask.Scope.Group; before != nil && !b.SpecAccepted(); before = before.Scope.Group {
		group := b.Desired.Step(before.Name)
		if group == nil || !slices.Contains(b.Changed(group.Name), graph.FieldWhen) {
			continue
		}
		if holds, err := b.Expand.Holds(group); errors.Is(err, facts.ErrWanted) {
			return err
		} else if err == nil && !holds {
			b.dismiss(ask, group.Name+" changed")
			break
		}
	}
	return nil
}

// dismiss plans to drop what a check or a question has found.
func (b *builder) dismiss(judge *graph.Step, cause string) {
	planned := b.plan.byName[judge.Name]
	if planned == nil {
		planned = b.plan.append(&Step{Name: judge.Name, Removed: true})
	}
	planned.DiscardAll, planned.Dismiss, planned.Cause = true, true, cause
}

// mayNotJudgeAgain reports whether the desired spec has no place for a check, or another condition for it or a group around it.
func (b *builder) mayNotJudgeAgain(check *graph.Step) bool {
	if after := b.Desired.Step(check.Name); after == nil || after.Check == nil || b.plan.Step(check.Name).Removed {
		return true
	}
	for step := check; step != nil; step = step.Scope.Group {
		if slices.Contains(b.Changed(step.Name), graph.FieldWhen) {
			return true
		}
	}
	return false
}

// override says how the plan would get past a check, or "" if it would not.
func (b *builder) override(check *graph.Step) (string, error) {
	if how := b.overrideByEdit(check); how != "" {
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

func (b *builder) overrideByEdit(check *graph.Step) string {
	if b.SpecAccepted() {
		return ""
	}
	after := b.Desired.Step(check.Name)
	if after == nil || b.plan.Step(check.Name).Removed {
		return "it is no longer in the spec"
	}
	if fields := b.Changed(check.Name); len(fields) > 0 {
		return phrase.Names(fields) + " changed"
	}
	if edit := b.editedItems[after.Scope]; edit != "" {
		return edit
	}
	for group := after.Scope.Group; group != nil; group = group.Scope.Group {
		if slices.ContainsFunc(b.Changed(group.Name), func(field string) bool { return field == graph.FieldWhen || graph.ChangesValues(field) }) {
			return group.Name + " changed"
		}
	}
	return b.bypass(check.Definition, after.Definition)
}

// bypass names a step that the edit would free from waiting for a check, which is after in the desired spec.
func (b *builder) bypass(check, after *graph.Step) string {
	for step := range b.Desired.Walk(nil) {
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
