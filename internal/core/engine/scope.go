package engine

import (
	"errors"
	"fmt"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxRead bounds the outputs that one expression reads, and those that are kept decoded.
const maxRead = 128 << 20

// values holds results as expressions see them, so that each output is fetched and decoded once.
type values struct {
	byResult map[int64]map[string]any
	size     int64
	// reading is the evaluation under way.
	reading *reading
}

func newValues() *values { return &values{byResult: map[int64]map[string]any{}} }

// reading notes what one evaluation has met. CEL can swallow an error, as in `x || true`, so a
// value that could not be had is noted here and not only returned.
type reading struct {
	decision *decision
	failure  error
	secret   bool
	size     int64
}

// evaluated is the value of an expression.
type evaluated struct {
	value any
	// secret says that it was made from an output that holds a Secret's value.
	secret bool
	cost   int64
}

// evaluate returns the value of the expression in a field of a step of g.
func (d *decision) evaluate(g *graph.Graph, field string, expression *expr.Expr, item evaluated) (evaluated, error) {
	scope := expr.Scope{Inputs: g.Inputs, Steps: map[string]any{}, Subject: item.value}
	for _, ref := range expression.Refs {
		switch ref.Variable {
		case expr.Steps:
			scope.Steps[ref.Path[0]] = d.stepValue(g.Step(ref.Path[0]))
		case expr.Git:
			scope.Git = d.stepValue(g.Checkout)[graph.FieldOutputs]
		}
	}
	read := &reading{decision: d, secret: item.secret}
	d.values.reading = read
	value, cost, err := expression.Eval(scope)
	d.values.reading = nil
	switch {
	case read.size > maxRead:
		return evaluated{}, invalid(field, expression, fmt.Errorf("it reads more than %d MiB of outputs; pass that much as files", maxRead>>20))
	case read.failure != nil:
		return evaluated{}, read.failure
	case err != nil && read.secret:
		return evaluated{}, invalid(field, expression, errors.New("it failed on a value that holds a Secret"))
	case err != nil:
		return evaluated{}, invalid(field, expression, err)
	}
	return evaluated{value, read.secret, cost}, nil
}

func invalid(field string, expression *expr.Expr, err error) *hold {
	if expression != nil {
		field += " (" + clip(expression.Source, maxCause) + ")"
	}
	return &hold{reason: v1alpha1.ReasonInvalidSpec, cause: fmt.Sprintf("cannot use its %s: %s", field, clip(err.Error(), maxCause))}
}

func (d *decision) stepValue(step *graph.Step) map[string]any {
	result := d.state.Result(step.Name)
	if result == nil { // only a hook can ask about a step that has not finished
		return map[string]any{graph.FieldPhase: string(v1alpha1.StepPending), graph.FieldOutputs: map[string]any{}}
	}
	if known := d.values.byResult[result.ID]; known != nil {
		return known
	}
	value := d.values.of(step, result)
	if step.ForEach != nil {
		items, keys := make(map[string]any, len(result.Items)), make([]any, len(result.Items))
		for i, key := range result.Items {
			items[key], keys[i] = d.values.of(step, d.state.Task(record.TaskID{Step: step.Name, Item: key}).Result), key
		}
		value[graph.FieldItems], value[graph.FieldKeys] = items, keys
	}
	d.values.byResult[result.ID] = value
	return value
}

func (v *values) of(step *graph.Step, result *record.Result) map[string]any {
	outputs := make(map[string]any, len(result.Outputs))
	for name, output := range result.Outputs {
		outputs[name] = v.output(step, name, output)
	}
	return map[string]any{graph.FieldOutputs: outputs, graph.FieldPhase: string(result.Origin.Phase())}
}

func (v *values) output(step *graph.Step, name string, output content.Value) expr.Lazy {
	var decoded *any
	var countedIn *reading
	return func() (any, error) {
		if countedIn != v.reading {
			countedIn = v.reading
			v.reading.size += output.Size()
			v.reading.secret = v.reading.secret || output.Secret
		}
		if v.reading.size > maxRead {
			return nil, errors.ErrUnsupported // evaluate says why
		}
		if decoded == nil {
			text, err := v.reading.decision.read(output)
			if err != nil {
				v.reading.failure = err
				return nil, err
			}
			decode := step.Output(name).Decode
			if !output.ExactNumbers {
				decode = step.Output(name).DecodeRounded
			}
			value, err := decode(text)
			if err != nil {
				return nil, err
			}
			decoded, v.size = &value, v.size+output.Size()
		}
		return *decoded, nil
	}
}
