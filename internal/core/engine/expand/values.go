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
	byResult map[seenAs]expr.Record
	size     int64
	// current is the evaluation under way.
	current *evaluation
}

// seenAs is a result and the step that declares its outputs. An edit may declare them otherwise.
type seenAs struct {
	step   *graph.Step
	result int64
}

func newValues() *values { return &values{byResult: map[seenAs]expr.Record{}} }

// stepValue returns what an expression sees under steps.NAME.
func (e *Expander) stepValue(step *graph.Step) expr.Record { return e.itemValue(step, "") }

// itemValue returns what an expression sees of one item of a step, or of the step as a whole.
func (e *Expander) itemValue(step *graph.Step, item string) expr.Record {
	task := e.State.Task(record.TaskID{Step: step.Name, Item: item})
	if task.Result != nil {
		return e.resultValue(step, task.Result)
	}
	// Only a hook can ask about work that has no result.
	value := e.resultValue(nil, nil)
	if (item == "" && e.State.Failed(step)) || (item != "" && e.State.ItemFailed(step, item)) {
		value.Fields[graph.FieldPhase] = string(v1alpha1.StepFailed)
	} else if e.State.Abandoned() && e.State.Begun(step, item) {
		value.Fields[graph.FieldPhase] = string(v1alpha1.StepCancelled)
	}
	if e.addLastAttempt(value, step, task); step.HasItems() && item == "" {
		var begun []string
		for _, task := range e.State.Step(step.Name).Tasks {
			if task.ID.Role == record.RoleStep && task.ID.Item != "" && e.State.Knows(task.ID) {
				begun = append(begun, task.ID.Item)
			}
		}
		e.addItemValues(value, step, begun)
	}
	return value
}

// addLastAttempt adds how a task's latest attempt ended, and the outputs that it left even if it failed.
func (e *Expander) addLastAttempt(value expr.Record, step *graph.Step, task *record.Task) {
	outputs := map[string]any{}
	if last := task.LastEnded(); last != nil {
		value.Unlisted[graph.FieldExitCode] = last.End.ExitCode
		for name, output := range last.End.Outputs {
			outputs[name] = e.Cache.values.stored(step.Output(name), output)
		}
	}
	if step.Group == nil {
		value.Unlisted[graph.FieldLast] = map[string]any{graph.FieldOutputs: outputs}
	}
}

func (e *Expander) addItemValues(value expr.Record, step *graph.Step, keys []string) {
	items, listed := make(map[string]any, len(keys)), make([]any, len(keys))
	for i, key := range keys {
		item := e.itemValue(step, key)
		if items[key], listed[i] = item, key; step.ForEach == nil {
			value.Fields[graph.FieldOutputs] = item.Fields[graph.FieldOutputs] // a loop has the outputs of its last pass
		}
	}
	value.Fields[graph.FieldItems], value.Fields[graph.FieldKeys] = items, listed
}

// taskValue returns what an expression sees of one item. The task may be nil.
func (e *Expander) taskValue(t *Task) expr.Record {
	if t == nil {
		return e.resultValue(nil, nil)
	}
	return e.resultValue(t.of, e.State.Task(t.ID).Result)
}

func (e *Expander) resultValue(step *graph.Step, result *record.Result) expr.Record {
	known := e.Cache.values
	if result == nil { // as when a first pass asks about the one before
		return stepRecord(v1alpha1.StepPending, map[string]any{})
	}
	if value, found := known.byResult[seenAs{step, result.ID}]; found {
		return value
	}
	value := stepRecord(result.Origin.Phase(), known.outputs(step, result))
	if step.HasItems() && result.Task.Item == "" {
		e.addItemValues(value, step, result.Items)
	} else {
		e.addLastAttempt(value, step, e.State.Task(result.Task))
	}
	known.byResult[seenAs{step, result.ID}] = value
	return value
}

func stepRecord(phase v1alpha1.StepPhase, outputs map[string]any) expr.Record {
	return expr.Record{Fields: map[string]any{graph.FieldPhase: string(phase), graph.FieldOutputs: outputs}, Unlisted: map[string]any{}}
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
