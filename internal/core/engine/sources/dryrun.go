package sources

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// emptyValues holds what stands in for an output of each type. That of a string or of lines is no text.
var emptyValues = map[string]string{protocol.TypeNumber: "0", protocol.TypeBoolean: "false", protocol.TypeJSON: "null"}

// dryRun skips the effects of a dry run. Their declared outputs are empty, so that expressions can still read them.
type dryRun struct{}

func (dryRun) Lookup(l *expand.Layout, _ *expand.Task) (*Result, error) {
	if !l.Step.Effect || !l.Step.Scope.Graph.Workflow.DryRun {
		return nil, nil
	}
	result := &Result{Origin: v1alpha1.OriginSkipped, Source: "spec.dryRun", Outputs: map[string]content.Value{}}
	for _, output := range l.Step.Outputs {
		text := emptyValues[output.Type]
		if len(output.Choices) > 0 && output.Type != protocol.TypeLines {
			text = output.Choices[0]
		}
		result.Outputs[output.Name] = content.TextValue([]byte(text))
	}
	return result, nil
}
