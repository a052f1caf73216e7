package expand

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// maxExpanded bounds the steps that one step may come to, with all its items and those of the groups around it.
const maxExpanded = 250_000

// ErrNoSuchItem says that a scope belongs to an item that its group's list no longer has.
var ErrNoSuchItem = &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: "belongs to an item that is no longer listed"}

// TaskOf returns the task of the group that a scope belongs to.
func (e *Expander) TaskOf(scope *graph.Scope) (*Task, error) {
	l, err := e.Layout(scope.Group)
	if err == nil && l.Task(scope.Item) == nil {
		err = e.Grow(l)
	}
	if err != nil && (l == nil || l.Task(scope.Item) == nil) {
		return nil, err
	}
	if l.Task(scope.Item) == nil {
		return nil, ErrNoSuchItem
	}
	return l.Task(scope.Item), nil
}

// checkSize rejects a step with so many items that the run would grow too large.
func (e *Expander) checkSize(l *Layout, items int) error {
	l.copies = max(1, items)
	for scope := range l.Step.Scope.Outward() {
		if scope.Group == nil || !scope.Group.HasItems() {
			continue
		}
		around, err := e.Layout(scope.Group)
		if err != nil {
			return err
		}
		l.copies *= around.copies
		break
	}
	if steps := l.copies * cmp.Or(l.Step.Group, &graph.Group{Size: 1}).Size; steps > maxExpanded {
		return &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: fmt.Sprintf(
			"has %s, which with the groups in and around it come to %d steps; the limit is %d", phrase.Count(items, "item"), steps, maxExpanded)}
	}
	return nil
}

// Grow adds a pass to a loop for as long as the last one has succeeded without meeting its condition. It
// does nothing for any other step.
func (e *Expander) Grow(l *Layout) error {
	for l.Step.Group != nil && l.Step.Group.Loop != nil && !l.Skip && !l.loopEnded {
		last := l.Tasks[len(l.Tasks)-1]
		result := e.State.Task(last.ID).Result
		if result == nil {
			return nil
		}
		site := Site{Scope: l.Step.Inside(last.ID.Item), outputsOf: last}
		if site.Scope.IsTemplate() {
			site.Scope, site.Task = l.Step.Scope, last
		}
		ended := result.Origin == v1alpha1.OriginFailed
		if !ended {
			var err error
			if ended, err = e.IsTrue(site, "loop.until", l.Step.Group.Loop.Until); err != nil {
				return err
			}
		}
		if l.loopEnded = ended; !ended {
			l.add(strconv.Itoa(len(l.Tasks)+1), Value{})
		}
	}
	return nil
}

// Arguments returns the values of the parameters of the template that a task of a group uses.
func (e *Expander) Arguments(t *Task) (_ map[string]Value, failure error) {
	if t.arguments != nil && !e.addresses {
		return t.arguments, nil
	}
	var list valueList
	arguments := map[string]Value{}
	for _, parameter := range t.of.Group.Parameters {
		arguments[parameter.Name] = Value{Data: parameter.Default}
		i := slices.IndexFunc(t.of.With, func(binding graph.Binding) bool { return binding.Name == parameter.Name })
		if i < 0 {
			continue
		}
		given := t.of.With[i]
		value, err := list.evaluate(e, t.site(), given.Field, given.Expr)
		if misfit := parameter.Check(value.Data); err == nil && misfit != nil {
			err = invalid(given.Field, given.Expr, misfit)
		}
		arguments[parameter.Name], failure = value, cmp.Or(failure, err)
	}
	if failure == nil && !e.addresses {
		t.arguments = arguments
	}
	return arguments, failure
}

// CheckArguments returns the error of Arguments for a task that is about to be entered.
func (e *Expander) CheckArguments(t *Task) error {
	return e.once(len(t.of.With) > 0, func() error {
		_, err := e.Arguments(t)
		return err
	})
}

// InputKey returns the key of the input that a task of a group gives to its steps.
func (e *Expander) InputKey(l *Layout, t *Task) graph.Key { return graph.InputKey(e.BasisOf(l, t)) }

// GroupResult returns the key and the outputs of a scope whose steps all have results.
func (e *Expander) GroupResult(scope *graph.Scope) (graph.Key, Inputs, error) {
	basis, _ := e.Basis(scope.End)
	outputs, err := e.Render(Site{Scope: scope}, scope.Group.Group.Outputs)
	return graph.GroupKey(basis, outputs.Values), outputs, err
}

// Failed reports whether a step of a scope has failed that only the allowFailure of a group around it lets pass.
func (e *Expander) Failed(scope *graph.Scope) bool {
	return scope.Group != nil && scope.Group.AllowFailure && slices.ContainsFunc(scope.Steps, func(step *graph.Step) bool {
		result := e.State.Result(step.Name)
		return step.FailsGroup && result != nil && result.Origin.Phase() == v1alpha1.StepFailed
	})
}

// GatherOrigin returns the origin of a step whose items all have results. A failed item fails a loop, and a fan-out
// that only a group around it allows to fail.
func (e *Expander) GatherOrigin(l *Layout) v1alpha1.Origin {
	failed := func(t *Task) bool {
		result := e.State.Task(t.ID).Result
		return result != nil && result.Origin == v1alpha1.OriginFailed
	}
	if (l.Step.FailsGroup || l.Step.ForEach == nil) && slices.ContainsFunc(l.Tasks, failed) {
		return v1alpha1.OriginFailed
	}
	return v1alpha1.OriginRan
}
