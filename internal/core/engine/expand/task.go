package expand

import (
	"cmp"
	"errors"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Inputs is the rendered `with` values of a task, or the outputs of a group.
type Inputs struct {
	Values map[string][]byte
	// Secret names the values that were made from a secret output, and SecretOutputs holds those outputs.
	Secret        []string
	SecretOutputs []content.Value
}

// Render evaluates bindings. It goes on after a failure, so that all lacking facts are asked for at once.
func (e *Expander) Render(site Site, bindings []graph.Binding) (inputs Inputs, failure error) {
	inputs.Values = make(map[string][]byte, len(bindings))
	var list valueList
	for _, binding := range bindings {
		result, err := list.evaluate(e, site, binding.Field, binding.Expr)
		if failure == nil {
			failure = err
		}
		if inputs.Values[binding.Name] = expr.Render(result.Data); result.Secret() {
			inputs.Secret, inputs.SecretOutputs = append(inputs.Secret, binding.Name), append(inputs.SecretOutputs, result.Secrets...)
		}
	}
	return inputs, failure
}

func (t *Task) site() Site { return Site{Scope: t.of.Scope, Task: t} }

func (t *Task) hasValues() bool { return len(t.of.With)+len(t.of.Set) > 0 }

// With returns the values that a task receives.
func (e *Expander) With(t *Task) (Inputs, error) { return e.Render(t.site(), t.of.With) }

// StepFor returns a task's step with the settings that `set` gives it.
func (e *Expander) StepFor(t *Task) (_ *graph.Step, failure error) {
	if len(t.of.Set) == 0 || t.withSet != nil {
		return cmp.Or(t.withSet, t.of), nil
	}
	values := make([]any, len(t.of.Set))
	var list valueList
	for i, setter := range t.of.Set {
		value, err := e.evaluateSetter(&list, t, setter)
		if err == nil && value.Secret() {
			err = invalid(setter.Field, setter.Expr, errors.New("its value holds a Secret, which would be shown in the pod; pass it in with"))
		}
		values[i], failure = value.Data, cmp.Or(failure, err)
	}
	if failure != nil {
		return nil, failure
	}
	if t.withSet, failure = t.of.WithSet(values); failure != nil {
		return nil, invalid("set", nil, failure)
	}
	return t.withSet, nil
}

// evaluateSetter evaluates an entry of `set` where it is written, which may be on a group around the task.
func (e *Expander) evaluateSetter(list *valueList, t *Task, setter graph.Setter) (Value, error) {
	site, scope := t.site(), t.of.Scope
	for range setter.Up - 1 {
		scope = scope.Group.Scope
	}
	if setter.InTemplate {
		site = Site{Scope: scope}
	} else if setter.Up > 0 {
		group, err := e.TaskOf(scope)
		if err != nil {
			return Value{}, err
		}
		site = group.site()
	}
	return list.evaluate(e, site, setter.Field, setter.Expr)
}

// Key returns a task's key.
func (e *Expander) Key(l *Layout, t *Task) (key graph.Key, err error) {
	if t.key == "" {
		err = e.once(t.hasValues(), func() (err error) {
			t.key, err = e.KeyOn(t, e.BasisOf(l, t))
			return err
		})
	}
	return t.key, err
}

// MemoParts returns the parts of a memoized task's key that follow from its definition and its values. The caller must not change them.
func (e *Expander) MemoParts(t *Task) (_ memo.Parts, err error) {
	if t.memoParts == nil {
		err = e.once(t.hasValues(), func() error {
			with, err := e.With(t)
			step, setErr := e.StepFor(t)
			if err = cmp.Or(err, setErr); err == nil {
				t.memoParts = step.MemoParts(t.ID.String(), with.Values)
			}
			return err
		})
	}
	return t.memoParts, err
}

// BasisOf returns the results that a task builds on: those of its step, and that of the item before it if they are chained.
func (e *Expander) BasisOf(l *Layout, t *Task) graph.Basis {
	if t.Previous == nil {
		return l.Basis
	}
	return append(slices.Clone(l.Basis), cmp.Or(e.State.Task(t.Previous.ID).Result, &record.Result{}).ID)
}

// KeyOn returns the key that a task would have with its current values on another basis.
func (e *Expander) KeyOn(t *Task, basis graph.Basis) (graph.Key, error) {
	with, err := e.With(t)
	step, setErr := e.StepFor(t)
	if err = cmp.Or(err, setErr); err != nil {
		return "", err
	}
	return step.Key(basis, t.Item.Data, with.Values), nil
}

// InputOf returns the files that a task starts from, given that the layout has its input.
func (e *Expander) InputOf(l *Layout, t *Task) Input {
	if t.Previous == nil {
		return *l.Input
	}
	before := e.State.Task(t.Previous.ID).Result
	if l.Step.Group != nil {
		return Input{Files: before.Files, From: graph.Basis{before.ID}}
	}
	return Input{Files: before.Files, From: l.Input.From}
}
