package engine

import (
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// markSecretInput tells the runner to mask an input, if its expression names any secret output.
// items is the expression that gave the step's item, or nil.
func (d *decision) markSecretInput(assignment *protocol.Assignment, binding graph.Binding, items *expr.Expr) {
	refs := binding.Expr.Refs
	if items != nil && slices.ContainsFunc(refs, func(ref expr.Ref) bool { return ref.Variable == expr.Item }) {
		refs = slices.Concat(refs, items.Refs)
	}
	var outputs []content.Value
	for _, ref := range refs {
		if ref.Variable == expr.Steps {
			outputs = append(outputs, d.secretOutputs(record.TaskID{Step: ref.Path[0]}, ref.Path[1:])...)
		}
	}
	if len(outputs) > 0 {
		assignment.SecretInputs = append(assignment.SecretInputs, binding.Name)
		assignment.SecretOutputs = append(assignment.SecretOutputs, outputs...)
	}
}

// secretOutputs returns the secret outputs of a task's result that lie at or below a path, such
// as outputs.token or items.
func (d *decision) secretOutputs(id record.TaskID, path []string) (outputs []content.Value) {
	result := d.state.Task(id).Result
	if result == nil {
		return nil
	}
	reaches := func(field, name string) bool {
		return (len(path) < 1 || path[0] == field) && (len(path) < 2 || path[1] == name)
	}
	for _, name := range slices.Sorted(maps.Keys(result.Outputs)) {
		if result.Outputs[name].Secret && reaches(graph.FieldOutputs, name) {
			outputs = append(outputs, result.Outputs[name])
		}
	}
	for _, item := range result.Items {
		if reaches(graph.FieldItems, item) {
			outputs = append(outputs, d.secretOutputs(record.TaskID{Step: id.Step, Item: item}, path[min(2, len(path)):])...)
		}
	}
	return outputs
}
