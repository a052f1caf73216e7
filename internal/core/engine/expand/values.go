package expand

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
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

// values holds results as expressions see them, so that each output is fetched and decoded once.
type values struct {
	byResult map[int64]map[string]any
	size     int64
	// current is the evaluation under way.
	current *evaluation
}

func newValues() *values { return &values{byResult: map[int64]map[string]any{}} }

// evaluation notes what one expression has read. CEL can swallow an error, as in `x || true`, so a
// value that could not be had is noted here and not only returned.
type evaluation struct {
	facts   *facts.Reader
	failure error
	secrets []content.Value
	size    int64
}

// Evaluate returns the value of the expression in a field. subject is the item, or a hook's event.
func (e *Expander) Evaluate(g *graph.Graph, field string, expression *expr.Expr, subject Value) (Value, error) {
	scope := expr.Scope{Inputs: g.Inputs, Steps: map[string]any{}, Subject: subject.Data}
	for _, ref := range expression.Refs {
		switch ref.Variable {
		case expr.Steps:
			scope.Steps[ref.Path[0]] = e.stepValue(g.Step(ref.Path[0]))
		case expr.Git:
			scope.Git = e.stepValue(g.Checkout)[graph.FieldOutputs]
		}
	}
	read := &evaluation{facts: e.Facts, secrets: slices.Clip(subject.Secrets)}
	e.Cache.values.current = read
	data, cost, err := expression.Eval(scope)
	e.Cache.values.current = nil
	switch {
	case read.size > maxRead:
		return Value{}, invalid(field, expression, fmt.Errorf("it reads more than %d MiB of outputs; pass that much as files", maxRead>>20))
	case read.failure != nil:
		return Value{}, read.failure
	case err != nil && len(read.secrets) > 0:
		return Value{}, invalid(field, expression, errors.New("it failed on a value that holds a Secret"))
	case err != nil:
		return Value{}, invalid(field, expression, err)
	}
	return Value{data, read.secrets, cost}, nil
}

func invalid(field string, expression *expr.Expr, err error) *hold.Hold {
	if expression != nil {
		field += " (" + phrase.Clip(expression.Source, phrase.MaxCause) + ")"
	}
	return &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: fmt.Sprintf("cannot use its %s: %s", field, phrase.Clip(err.Error(), phrase.MaxCause))}
}

// stepValue returns what an expression sees under steps.NAME.
func (e *Expander) stepValue(step *graph.Step) map[string]any {
	result, known := e.State.Result(step.Name), e.Cache.values
	if result == nil { // only a hook can ask about a step that has not finished
		return map[string]any{graph.FieldPhase: string(v1alpha1.StepPending), graph.FieldOutputs: map[string]any{}}
	}
	if value := known.byResult[result.ID]; value != nil {
		return value
	}
	value := known.of(step, result)
	if step.ForEach != nil {
		items, keys := make(map[string]any, len(result.Items)), make([]any, len(result.Items))
		for i, key := range result.Items {
			items[key], keys[i] = known.of(step, e.State.Task(record.TaskID{Step: step.Name, Item: key}).Result), key
		}
		value[graph.FieldItems], value[graph.FieldKeys] = items, keys
	}
	known.byResult[result.ID] = value
	return value
}

func (v *values) of(step *graph.Step, result *record.Result) map[string]any {
	outputs := make(map[string]any, len(result.Outputs))
	for name, output := range result.Outputs {
		outputs[name] = v.output(step.Output(name), output)
	}
	return map[string]any{graph.FieldOutputs: outputs, graph.FieldPhase: string(result.Origin.Phase())}
}

// output returns an output that is fetched and decoded when an expression first reads it.
func (v *values) output(declared protocol.Output, output content.Value) expr.Lazy {
	var decoded *any
	var countedIn *evaluation
	return func() (any, error) {
		read := v.current
		if countedIn != read {
			countedIn, read.size = read, read.size+output.Size()
			if output.Secret {
				read.secrets = append(read.secrets, output)
			}
		}
		if read.size > maxRead {
			return nil, errors.ErrUnsupported // Evaluate says why
		}
		if decoded != nil {
			return *decoded, nil
		}
		text, err := read.facts.Read(output)
		if err != nil {
			read.failure = err
			return nil, err
		}
		decode := declared.Decode
		if !output.ExactNumbers {
			decode = declared.DecodeRounded
		}
		value, err := decode(text)
		if err == nil {
			decoded, v.size = &value, v.size+output.Size()
		}
		return value, err
	}
}
