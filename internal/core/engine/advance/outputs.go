package advance

import (
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxRunOutputs bounds the run's outputs together, since they stand in its status.
const maxRunOutputs = 64 << 10

// findOutputs works out the run's outputs once its steps have ended, and reports whether it could.
func (p *pass) findOutputs() bool {
	if p.State.StepPause(graph.OutputsName) != nil && len(p.Accepted.Outputs) > 0 {
		return false
	}
	outputs, err := p.evaluateOutputs()
	if held := hold.From(err); held != nil && held.Damaged == "" {
		p.Pause(record.Paused{Reason: held.Reason, Step: graph.OutputsName, Message: phrase.Sentence("The run "+held.Cause) + " Correct it, and the run goes on by itself."})
	} else if err != nil {
		p.pauseOrWait(record.TaskID{}, err)
	}
	p.Outputs = outputs
	return err == nil
}

func (p *pass) evaluateOutputs() (outputs map[string]apiextensionsv1.JSON, _ error) {
	size := 0
	for _, output := range p.Accepted.Outputs {
		value, err := p.Expand.Evaluate(expand.Site{Scope: p.Accepted.Scope}, output.Field, output.Expr)
		encoded := expr.Encode(value.Data)
		switch size += len(encoded); {
		case err != nil:
			return nil, err
		case value.Secret():
			return nil, &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: "cannot show its " + output.Field + " in status, because it holds a Secret's value"}
		case size > maxRunOutputs:
			return nil, &hold.Hold{Reason: v1alpha1.ReasonInvalidSpec, Cause: fmt.Sprintf(
				"cannot show its %s in status, which has room for %d KiB of outputs; leave that much in a file", output.Field, maxRunOutputs>>10)}
		case outputs == nil:
			outputs = map[string]apiextensionsv1.JSON{}
		}
		outputs[output.Name] = apiextensionsv1.JSON{Raw: encoded}
	}
	return outputs, nil
}
