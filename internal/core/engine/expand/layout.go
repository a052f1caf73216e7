// Package expand works out what a step amounts to once its dependencies have results: whether it runs,
// which tasks it has, and each task's values and key. It evaluates all expressions, and writes no events.
package expand

import (
	"errors"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Expander lays steps out against a run's state.
type Expander struct {
	State *record.State
	Facts *facts.Reader
	Cache *Cache
	// Parent is set while a fork is planned. State is then the parent's, and Parent is its workflow.
	Parent *graph.Graph
}

// Cache keeps layouts and decoded outputs between decisions. Dropping it changes no decision.
type Cache struct {
	layouts map[*graph.Step]*Layout
	values  *values
}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{layouts: map[*graph.Step]*Layout{}, values: newValues()} }

// Trim drops the decoded outputs if they have grown large, or if the run is going to rest.
func (c *Cache) Trim(resting bool) {
	if resting || c.values.size > maxRead {
		c.values = newValues()
	}
}

// Layout is what a step amounts to once its dependencies have results.
type Layout struct {
	Graph *graph.Graph
	Step  *graph.Step
	Basis graph.Basis
	// Skip says that the step's condition is false. It then has no tasks.
	Skip  bool
	Tasks []*Task
	// Input is nil until the step's input has been worked out.
	Input   *Input
	Backlog Backlog

	byItem map[string]*Task
	// fault is why the step's expressions cannot be used. Finding that out may have been costly, so it is kept.
	fault *hold.Hold
}

// Input is the files that a step starts from.
type Input struct {
	Files content.Ref
	// From holds the results that left them. That is the layout's Basis, except in a fix round or after a sync.
	From graph.Basis
	// Borrowed says that the files are those of an unfinished attempt, and hold only while its work goes on.
	Borrowed bool
}

// Task is the step itself, or one item of a fan-out.
type Task struct {
	ID   record.TaskID
	Item Value

	index int
	key   graph.Key
}

// Task returns the task for an item, or nil. The empty key is that of a step that does not fan out.
func (l *Layout) Task(item string) *Task { return l.byItem[item] }

// Basis returns the results that a step builds on, and whether they all exist.
func (e *Expander) Basis(step *graph.Step) (graph.Basis, bool) {
	var basis graph.Basis
	for _, need := range step.Needs {
		result := e.State.Result(need.Name)
		if result == nil {
			return nil, false
		}
		basis = append(basis, result.ID)
	}
	return basis, true
}

// Layout works out a step of g whose dependencies have results.
func (e *Expander) Layout(g *graph.Graph, step *graph.Step) (*Layout, error) {
	basis, _ := e.Basis(step)
	if known := e.Cache.layouts[step]; known != nil && slices.Equal(known.Basis, basis) {
		if known.fault != nil {
			return nil, known.fault
		}
		return known, nil
	}
	l := &Layout{Graph: g, Step: step, Basis: basis, byItem: map[string]*Task{}}
	runs, err := e.condition(l)
	switch {
	case err != nil:
	case !runs:
		l.Skip = true
	case step.ForEach != nil:
		l.Tasks, err = e.items(l)
	default:
		l.Tasks = []*Task{{ID: record.TaskID{Step: step.Name}}}
	}
	if held := hold.From(err); held != nil && held.Reason == v1alpha1.ReasonInvalidSpec {
		e.Cache.layouts[step] = &Layout{Basis: basis, fault: held}
	}
	if err != nil {
		return nil, err
	}
	for i, task := range l.Tasks {
		l.byItem[task.ID.Item], task.index = task, i
	}
	e.Cache.layouts[step] = l
	return l, nil
}

// condition reports whether a step runs. A check or an ask that has judged always does: its condition may
// read what a fixer writes, and that must not be a way past it.
func (e *Expander) condition(l *Layout) (bool, error) {
	if l.Step.When == nil {
		return true, nil
	}
	if (l.Step.Check != nil || l.Step.Ask != nil) && e.State.HasJudged(l.Step.Name) {
		if e.Parent == nil {
			return true, nil
		}
		// A fork keeps a judgement that the parent gave although the same condition was false.
		if l.Step.SameCondition(e.Parent.Step(l.Step.Name)) {
			if holds, err := e.isTrue(e.Parent, l.Step.When); err != nil || !holds {
				return true, err
			}
		}
	}
	return e.isTrue(l.Graph, l.Step.When)
}

func (e *Expander) isTrue(g *graph.Graph, when *expr.Expr) (bool, error) {
	result, err := e.Evaluate(g, "when", when, Value{})
	if err != nil {
		return false, err
	}
	runs, ok := result.Data.(bool)
	if !ok {
		return false, invalid("when", when, errors.New("its value is not a boolean; compare it, or declare the output with type: boolean"))
	}
	return runs, nil
}

// Inputs is the rendered `with` values of a task.
type Inputs struct {
	Values map[string][]byte
	// Secret names the values that were made from a secret output, and SecretOutputs holds those outputs.
	Secret        []string
	SecretOutputs []content.Value
}

// Render evaluates bindings. It goes on after a failure, so that all lacking facts are asked for at once.
func (e *Expander) Render(g *graph.Graph, bindings []graph.Binding, subject Value) (inputs Inputs, failure error) {
	inputs.Values = make(map[string][]byte, len(bindings))
	for _, binding := range bindings {
		result, err := e.Evaluate(g, binding.Field, binding.Expr, subject)
		if failure == nil {
			failure = err
		}
		if inputs.Values[binding.Name] = expr.Render(result.Data); result.Secret() {
			inputs.Secret, inputs.SecretOutputs = append(inputs.Secret, binding.Name), append(inputs.SecretOutputs, result.Secrets...)
		}
	}
	return inputs, failure
}

// With returns the values that a task receives.
func (e *Expander) With(l *Layout, t *Task) (Inputs, error) {
	return e.Render(l.Graph, l.Step.With, t.Item)
}

// Key returns a task's key. It is worked out at first need, since a fan-out can be long and its values large.
func (e *Expander) Key(l *Layout, t *Task) (key graph.Key, err error) {
	if t.key == "" {
		t.key, err = e.KeyOn(l, t, l.Basis)
	}
	return t.key, err
}

// KeyOn returns the key that a task would have with its current values on another basis.
func (e *Expander) KeyOn(l *Layout, t *Task, basis graph.Basis) (graph.Key, error) {
	with, err := e.With(l, t)
	if err != nil {
		return "", err
	}
	return l.Step.Key(basis, t.Item.Data, with.Values), nil
}
