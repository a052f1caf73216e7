package expand

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// maxRead bounds the outputs that one expression reads, and those that are kept decoded.
const maxRead = 128 << 20

// Value is the value of an expression.
type Value struct {
	Data any
	// Secrets holds the secret outputs that it was made from.
	Secrets []content.Value

	cost int64
}

// Secret reports whether the value was made from an output that holds a Secret's value.
func (v Value) Secret() bool { return len(v.Secrets) > 0 }

// Site is where an expression is evaluated. A name means the nearest thing that has it, from here outward.
type Site struct {
	Scope *graph.Scope
	// Task is that of the step on which the expression is written, if it can read that step's item.
	Task *Task
	// Hook is the name of the hook, if the expression is one of its own.
	Hook string

	// outputsOf is the pass that a loop's condition is asked about.
	outputsOf *Task
}

// evaluation notes what one expression has read. CEL can swallow an error, as in `x || true`, so a
// value that could not be had is noted here and not only returned.
type evaluation struct {
	*Expander
	failure error
	secrets []content.Value
	size    int64
}

// use notes that the expression reads a value, or fails to.
func (r *evaluation) use(value Value, err error) any {
	r.secrets, r.failure = append(r.secrets, value.Secrets...), cmp.Or(r.failure, err)
	return value.Data
}

// Evaluate returns the value of the expression in a field.
func (e *Expander) Evaluate(site Site, field string, expression *expr.Expr) (Value, error) {
	read, scope := &evaluation{Expander: e}, expr.Scope{}
	for _, ref := range expression.Refs {
		read.bind(scope, site, ref)
	}
	if read.failure != nil {
		return Value{}, read.failure
	}
	// The output of a group is an expression too, so evaluations nest.
	outer := e.Cache.values.current
	e.Cache.values.current = read
	data, cost, err := expression.EvalPaced(scope, e.Facts.Effort.Pacer)
	e.Cache.values.current = outer
	e.Facts.Effort.Count(cost)
	switch {
	case read.size > maxRead:
		return Value{cost: cost}, invalid(field, expression, fmt.Errorf("it reads more than %d MiB of outputs; pass that much as files", maxRead>>20))
	case read.failure != nil:
		return Value{cost: cost}, read.failure
	case err != nil && len(read.secrets) > 0:
		return Value{cost: cost}, invalid(field, expression, errors.New("it failed on a value that holds a Secret"))
	case err != nil:
		return Value{cost: cost}, invalid(field, expression, err)
	}
	return Value{data, read.secrets, cost}, nil
}

// once is Effort.Once for work that may have no expression to evaluate, and is then never postponed.
func (e *Expander) once(evaluates bool, work func() error) error {
	if !evaluates {
		return work()
	}
	return e.Facts.Effort.Once(work)
}

// valueList evaluates the entries of one field, such as `with`, within a limit on their operations together.
type valueList struct{ spent int64 }

// maxListCost also bounds the size of the values, which are all in memory at once.
const maxListCost = 20_000_000

func (l *valueList) evaluate(e *Expander, site Site, field string, expression *expr.Expr) (Value, error) {
	if l.spent > maxListCost {
		return Value{}, invalid(field, expression, fmt.Errorf("the values before it together exceed the cost limit of %d operations; work them out in a step", maxListCost))
	}
	value, err := e.Evaluate(site, field, expression)
	l.spent += value.cost
	return value, err
}

// bind gives a variable the value that one use of it needs.
func (r *evaluation) bind(scope expr.Scope, site Site, ref expr.Ref) {
	g := site.Scope.Graph
	switch ref.Variable {
	case expr.Steps:
		steps, _ := scope[expr.Steps].(map[string]any)
		if steps == nil {
			steps = map[string]any{}
		}
		steps[ref.Path[0]], scope[expr.Steps] = r.stepValue(site.Scope.Lookup(ref.Path[0])), steps
	case expr.Inputs:
		scope[expr.Inputs] = r.inputs(site, ref)
	case expr.Git:
		if scope[expr.Git] = r.stepValue(g.Checkout).Fields[graph.FieldOutputs]; r.State.Result(g.Checkout.Name) == nil && g.PinnedCommit() != "" {
			scope[expr.Git] = map[string]any{protocol.OutputCommit: g.PinnedCommit()}
		}
	case expr.Run:
		scope[expr.Run] = g.Pinned.Run.Value()
	case expr.Services:
		scope[expr.Services] = r.addService(scope[expr.Services], site.Scope, ref.Path[0])
	case expr.Event:
		hook := site.Hook
		for around := range site.Scope.Outward() {
			if around.Group != nil {
				hook = around.Group.Name
			}
		}
		scope[expr.Event] = r.NextEvent(hook)
	case expr.Outputs:
		scope[expr.Outputs] = r.taskValue(site.outputsOf).Fields[graph.FieldOutputs]
	case expr.Item:
		scope[expr.Item] = r.use(r.nearest(site, func(step *graph.Step) bool { return step.ForEach != nil }).Item, nil)
	case expr.Pass:
		scope[expr.Pass] = r.nearest(site, func(step *graph.Step) bool { return step.HasItems() && step.ForEach == nil }).index + 1
	case expr.Previous:
		scope[expr.Previous] = r.taskValue(r.nearest(site, (*graph.Step).Chained).Previous)
	}
}

// nearest returns the task of the nearest step that matches, from a site outward. The compiler has made sure that there is one.
func (r *evaluation) nearest(site Site, matches func(*graph.Step) bool) *Task {
	if site.Task != nil && matches(site.Task.of) {
		return site.Task
	}
	for scope := range site.Scope.Outward() {
		if scope.Group != nil && matches(scope.Group) {
			task, err := r.TaskOf(scope)
			r.use(Value{}, err)
			return cmp.Or(task, &Task{})
		}
	}
	return &Task{}
}

// inputs returns the parameters of the nearest template, or else the run's inputs.
func (r *evaluation) inputs(site Site, ref expr.Ref) map[string]any {
	for scope := range site.Scope.Outward() {
		if !scope.IsTemplate() {
			continue
		}
		var arguments map[string]Value
		task, err := r.TaskOf(scope)
		if err == nil {
			arguments, err = r.Arguments(task)
		}
		r.use(Value{}, err)
		inputs := make(map[string]any, len(arguments))
		for _, name := range slices.Sorted(maps.Keys(arguments)) {
			if inputs[name] = arguments[name].Data; len(ref.Path) == 0 || ref.Path[0] == name {
				r.use(arguments[name], nil)
			}
		}
		return inputs
	}
	return site.Scope.Graph.Inputs
}

func invalid(field string, expression *expr.Expr, err error) *hold.Hold {
	if expression != nil {
		field += " (" + phrase.Clip(expression.Source, phrase.MaxCause) + ")"
	}
	return &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: fmt.Sprintf("cannot use its %s: %s", field, phrase.Clip(err.Error(), phrase.MaxCause))}
}
