// Package expand works out what a step amounts to once its dependencies have results: whether it runs,
// which tasks it has, and each task's values and key. It evaluates all expressions, and writes no events.
//
// A step, a group, a fan-out and a loop all have a Layout with a list of tasks. A task of a group stands for
// one scope of steps: it gets its input, the steps run, and their merge is its result.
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
	"github.com/reprise-dev/reprise/internal/core/memo"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Expander lays steps out against a run's state.
type Expander struct {
	State *record.State
	Facts *facts.Reader
	Cache *Cache
	// NextEvent returns the event that a hook is being told of.
	NextEvent func(hook string) map[string]any
	// Parent is set while a fork is planned. State is then the parent's, and Parent is its workflow.
	Parent *graph.Graph

	// addresses says that services have their real addresses. Nothing made from those may be kept.
	addresses bool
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

// Forget drops the layouts of steps.
func (c *Cache) Forget(steps ...*graph.Step) {
	for _, step := range steps {
		delete(c.layouts, step)
	}
}

// Layout is what a step amounts to once its dependencies have results.
type Layout struct {
	Step  *graph.Step
	Basis graph.Basis
	// Skip says that the step's condition is false. It then has no tasks.
	Skip bool
	// Tasks holds a task for each item, or one for a step without items. A loop has those that Grow has added.
	Tasks []*Task
	// Input is nil until the step's input has been worked out.
	Input   *Input
	Backlog Backlog

	byItem map[string]*Task
	// copies is how often the steps of this one would run if every item around it had as many items.
	copies int
	// loopEnded says that the last pass in Tasks has met the loop's condition.
	loopEnded bool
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

// Task is a step without items, one item of a fan-out, or one pass of a loop.
type Task struct {
	ID   record.TaskID
	Item Value
	// Previous is the task whose files this one starts on, if the step's items are chained.
	Previous *Task

	of    *graph.Step
	index int
	// These are worked out at first need, since a fan-out can be long and its values large.
	key       graph.Key
	memoParts memo.Parts
	withSet   *graph.Step
	arguments map[string]Value
}

// Task returns the task for an item, or nil. The empty key is that of a step without items.
func (l *Layout) Task(item string) *Task { return l.byItem[item] }

func (l *Layout) add(item string, value Value) {
	task := &Task{ID: record.TaskID{Step: l.Step.Name, Item: item}, Item: value, of: l.Step, index: len(l.Tasks)}
	if l.Step.Chained() && task.index > 0 {
		task.Previous = l.Tasks[task.index-1]
	}
	l.Tasks, l.byItem[item] = append(l.Tasks, task), task
}

// Basis returns the results that a step builds on, and whether they all exist. The first steps of a
// group build on its input.
func (e *Expander) Basis(step *graph.Step) (graph.Basis, bool) {
	if len(step.Needs) == 0 && step.Scope.Group != nil {
		if input := e.State.ScopeInput(step.Scope); input != nil {
			return graph.Basis{input.ID}, true
		}
		return nil, false
	}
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

// Layout works out a step whose dependencies have results.
func (e *Expander) Layout(step *graph.Step) (*Layout, error) {
	basis, _ := e.Basis(step)
	if known := e.Cache.layouts[step]; known != nil && slices.Equal(known.Basis, basis) {
		if known.fault != nil {
			return nil, known.fault
		}
		return known, nil
	}
	l := &Layout{Step: step, Basis: basis, byItem: map[string]*Task{}}
	err := e.once(step.When != nil || step.ForEach != nil, func() error { return e.addTasks(l) })
	if held := hold.From(err); held != nil && held.Reason == v1alpha1.ReasonInvalidSpec {
		e.Cache.layouts[step] = &Layout{Basis: basis, fault: held}
	}
	if err != nil {
		return nil, err
	}
	e.Cache.layouts[step] = l
	return l, nil
}

func (e *Expander) addTasks(l *Layout) error {
	runs, err := e.condition(l.Step)
	switch {
	case err != nil:
	case !runs:
		l.Skip = true
	case l.Step.ForEach != nil:
		err = e.addItems(l)
	case l.Step.HasItems():
		l.add("1", Value{})
		err = e.checkSize(l, l.Step.Group.Loop.Max)
	default:
		l.add("", Value{})
	}
	return err
}

// condition reports whether a step runs. A check or an ask that has judged always does, and so does a group
// that has begun or is around one that refuses: the condition may read what a fixer writes, and that must not be a way past it.
func (e *Expander) condition(step *graph.Step) (bool, error) {
	if step.When == nil {
		return true, nil
	}
	if ((step.Check != nil || step.Ask != nil) && e.State.HasJudged(step.Name)) ||
		(step.Group != nil && (e.State.RefusingInside(step.Name) != nil || e.State.EnteredItems(step) != nil)) {
		if e.Parent == nil {
			return true, nil
		}
		// A fork keeps a judgement that the parent gave although the same condition was false.
		if before := e.Parent.Step(step.Name); step.SameCondition(before) {
			if holds, err := e.Holds(before); err != nil || !holds {
				return true, err
			}
		}
	}
	return e.Holds(step)
}

// Holds returns the value of a step's condition.
func (e *Expander) Holds(step *graph.Step) (bool, error) {
	if step.When == nil {
		return true, nil
	}
	return e.IsTrue(Site{Scope: step.Scope}, "when", step.When)
}

// IsTrue evaluates a condition.
func (e *Expander) IsTrue(site Site, field string, condition *expr.Expr) (bool, error) {
	result, err := e.Evaluate(site, field, condition)
	if err != nil {
		return false, err
	}
	holds, ok := result.Data.(bool)
	if !ok {
		return false, invalid(field, condition, errors.New("its value is not a boolean; compare it, or declare the output with type: boolean"))
	}
	return holds, nil
}
