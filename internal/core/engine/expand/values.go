package expand

import (
	"errors"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// values holds results as expressions see them, so that each output is fetched and decoded once.
type values struct {
	byResult map[seenAs]map[string]any
	size     int64
	// current is the evaluation under way.
	current *evaluation
}

// seenAs is a result and the step that declares its outputs. An edit may declare them otherwise.
type seenAs struct {
	step   *graph.Step
	result int64
}

func newValues() *values { return &values{byResult: map[seenAs]map[string]any{}} }

// stepValue returns what an expression sees under steps.NAME.
func (e *Expander) stepValue(step *graph.Step) map[string]any {
	return e.resultValue(step, e.State.Result(step.Name))
}

// taskValue returns what an expression sees of one item. The task may be nil.
func (e *Expander) taskValue(t *Task) map[string]any {
	if t == nil {
		return e.resultValue(nil, nil)
	}
	return e.resultValue(t.of, e.State.Task(t.ID).Result)
}

func (e *Expander) resultValue(step *graph.Step, result *record.Result) map[string]any {
	known := e.Cache.values
	if result == nil { // a hook can ask about a step that has not finished, and a first pass about the one before
		return map[string]any{graph.FieldPhase: string(v1alpha1.StepPending), graph.FieldOutputs: map[string]any{}}
	}
	if value := known.byResult[seenAs{step, result.ID}]; value != nil {
		return value
	}
	value := map[string]any{graph.FieldPhase: string(result.Origin.Phase()), graph.FieldOutputs: known.outputs(step, result)}
	if step.HasItems() && result.Task.Item == "" {
		items, keys := make(map[string]any, len(result.Items)), make([]any, len(result.Items))
		for i, key := range result.Items {
			item := e.resultValue(step, e.State.Task(record.TaskID{Step: step.Name, Item: key}).Result)
			if items[key], keys[i] = item, key; step.ForEach == nil {
				value[graph.FieldOutputs] = item[graph.FieldOutputs] // a loop has the outputs of its last pass
			}
		}
		value[graph.FieldItems], value[graph.FieldKeys] = items, keys
	}
	known.byResult[seenAs{step, result.ID}] = value
	return value
}

func (v *values) outputs(step *graph.Step, result *record.Result) map[string]any {
	outputs := map[string]any{}
	if step.Group == nil {
		for name, output := range result.Outputs {
			outputs[name] = v.stored(step.Output(name), output)
		}
	} else if result.Origin == v1alpha1.OriginRan && step.HasItems() == (result.Task.Item != "") {
		for _, output := range step.Group.Outputs {
			outputs[output.Name] = v.computed(step, result.Task.Item, output)
		}
	}
	return outputs
}

// computed returns an output of a group, which is evaluated when an expression first reads it. So it keeps
// its type, may be large, and is known to be secret if what it is made from is.
func (v *values) computed(group *graph.Step, item string, output graph.Binding) expr.Lazy {
	var known *Value
	return func() (any, error) {
		read := v.current
		if known == nil {
			value, err := read.Evaluate(Site{Scope: group.Inside(item)}, output.Field, output.Expr)
			if err != nil {
				return read.use(Value{}, err), err
			}
			known = &value
		}
		return read.use(*known, nil), nil
	}
}

// stored returns an output of a step, which is fetched and decoded when an expression first reads it.
func (v *values) stored(declared protocol.Output, output content.Value) expr.Lazy {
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
		text, err := read.Facts.Read(output)
		if err != nil {
			return read.use(Value{}, err), err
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
