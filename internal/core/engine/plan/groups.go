package plan

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// planGroup plans a group whose dependencies all stand. edit tells how the spec changes it, and values how
// that may change what the expressions of its steps give.
func (b *builder) planGroup(planned *Step, edit, values string) error {
	step := planned.step
	result := b.State.Result(step.Name)
	if result != nil && b.untouched(step, "") {
		planned.Stands, planned.reusedSteps = true, max(1, result.Steps)
		return nil
	}
	planned.Cause = b.unfinished(step.Name, edit)
	if len(b.State.Step(step.Name).Tasks) == 0 {
		planned.newSteps = step.Group.Size
		return nil
	}
	if off, err := b.turnedOff(step, edit); off || err != nil {
		b.plan.discardStep(step, edit)
		return err
	}
	l, err := b.Expand.Layout(step)
	if err == nil {
		// A pass whose condition cannot be evaluated is the last that can stand.
		if err = b.Expand.Grow(l); !errors.Is(err, facts.ErrWanted) {
			err = nil
		}
	}
	switch {
	case errors.Is(err, facts.ErrWanted):
		return err
	case err == nil && l.Skip && result != nil && result.Key == step.SkipKey(l.Basis):
		planned.Stands, planned.reusedSteps = true, 1
	case err == nil && l.Skip && result == nil && edit == "" && len(b.State.EnteredItems(step)) == 0:
		// It has yet to be skipped. Discarding it would also drop the answer to a conflict in its input.
	case err != nil || l.Skip || (result != nil && result.Origin == v1alpha1.OriginSkipped):
		b.plan.discardStep(step, cmp.Or(edit, "it changed"))
	default:
		return b.planItems(planned, l, edit, values)
	}
	return nil
}

// turnedOff reports whether an edit makes the condition of a group false that has begun. Its layout does not tell,
// since such a group goes on whatever its condition says.
func (b *builder) turnedOff(group *graph.Step, edit string) (bool, error) {
	before := b.Accepted.Step(group.Name)
	if edit == "" || before == nil || group.When == nil || len(b.State.EnteredItems(group)) == 0 {
		return false, nil
	}
	holds, err := b.Expand.Holds(group)
	if !holds && err == nil && !slices.Contains(b.Changed(group.Name), graph.FieldWhen) {
		held, beforeErr := b.Expand.Holds(before)
		holds, err = !held, beforeErr // a refusal has overruled the condition, and the edit leaves it as it was
	}
	if errors.Is(err, facts.ErrWanted) {
		return false, err
	}
	return !holds, nil
}

// untouched reports whether nothing could keep the finished work of a group, or of one item, from standing.
// The plan then does not go into it, so that its cost does not grow with finished work.
func (b *builder) untouched(group *graph.Step, item string) bool {
	if !b.SpecAccepted() || (b.request.Resume && group.Group.ReadsConfig) {
		return false
	}
	return !b.asked.touches(group.Name, item) && !b.rounds.touches(group.Name, item)
}

func (b *builder) planItems(planned *Step, l *expand.Layout, edit, values string) (failure error) {
	step, broken := l.Step, ""
	for _, t := range l.Tasks {
		stands, err := b.planItem(planned, l, t, cmp.Or(values, b.itemEdit(l, t)), broken)
		if failure = cmp.Or(failure, err); !stands && step.Chained() && broken == "" {
			broken = "it comes after " + t.ID.String() + ", which runs again"
		}
	}
	if !b.SpecAccepted() {
		for _, task := range b.State.Step(step.Name).Tasks {
			if item := task.ID.Item; l.Task(item) == nil && task.Result != nil && (item != "" || task.ID.Role == record.RoleInput) {
				planned.fall(cmp.Or(edit, "it changed"))
				planned.Discard.Insert(item) // its steps are among the removals
			}
		}
	}
	result := b.State.Result(step.Name)
	if result == nil || failure != nil {
		return failure
	}
	if key, done := b.Expand.GatherKey(l); step.HasItems() && (planned.falls || !done || key != result.Key || b.staleFailure(step, result) ||
		b.Expand.GatherOrigin(l) != result.Origin) {
		b.plan.reopen(step, "", cmp.Or(edit, "it changed"))
	}
	planned.Stands = !planned.falls
	return nil
}

// itemEdit says how the spec changes the value of an item, or "" if it does not.
func (b *builder) itemEdit(l *expand.Layout, t *expand.Task) string {
	before := b.Accepted.Step(l.Step.Name)
	if before == nil || before == l.Step || l.Step.ForEach == nil {
		return ""
	}
	if old, err := b.Expand.Layout(before); err == nil && old.Task(t.ID.Item) != nil && reflect.DeepEqual(old.Task(t.ID.Item).Item.Data, t.Item.Data) {
		return ""
	}
	return "the item " + t.ID.String() + " changed"
}

// planItem plans one task of a group, and reports whether its result stands. broken is set if that of the one before does not.
func (b *builder) planItem(planned *Step, l *expand.Layout, t *expand.Task, values, broken string) (stands bool, _ error) {
	step, item := l.Step, t.ID.Item
	task := b.State.Task(t.ID)
	if task.Result != nil && b.untouched(step, item) {
		planned.reusedSteps += task.Result.Steps
		return true, nil
	}
	switch input := b.State.Task(t.ID.As(record.RoleInput)).Result; {
	case input == nil && task.Progress == (record.Progress{Released: task.Released}):
		planned.newSteps += step.Group.Size
		return false, nil
	case input == nil || broken != "" || input.Key != b.Expand.InputKey(l, t):
		b.plan.discardItem(step, item, cmp.Or(broken, "what it starts from changed"))
		return false, nil
	}
	scope, first := step.Inside(item), len(b.plan.Steps)
	if err := b.planScope(scope, values); err != nil || task.Result == nil {
		return false, err
	}
	cause, err := b.staleGroupResult(scope, task.Result, b.plan.Steps[first:])
	if cause != "" {
		b.plan.reopen(step, item, cause)
	}
	return cause == "", err
}

// staleGroupResult says why the result of a scope does not stand, or "" if it does. inside is the plan of its steps.
func (b *builder) staleGroupResult(scope *graph.Scope, result *record.Result, inside []*Step) (string, error) {
	failed := result.Origin == v1alpha1.OriginFailed || result.Origin == v1alpha1.OriginOmitted
	if b.staleFailure(scope.Group, result) {
		return noLongerAllowed, nil
	}
	for _, planned := range inside {
		if !planned.Stands && !planned.omitted && (planned.discards() || !failed) {
			return planned.Name + " runs again", nil
		}
	}
	if result.Origin != v1alpha1.OriginOmitted && failed != b.Expand.Failed(scope) {
		return failsOtherwise, nil
	}
	if failed {
		for _, planned := range inside {
			planned.omitted = !planned.Stands // the failure has ended the group before this step
		}
		return "", nil
	}
	key, _, err := b.Expand.GroupResult(scope)
	if hold.From(err) != nil || (err == nil && key != result.Key) {
		return "its steps or outputs changed", nil //nolint:nilerr // outputs that cannot be evaluated are the answer
	}
	return "", err
}
