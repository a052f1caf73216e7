package graph

import (
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// standIn takes the place of an image or a repository that only a template's caller knows.
const standIn = "stand-in"

// AdmitTemplate is Admit for a stored template without a caller. It finds what would be wrong for every
// caller: the values of required parameters count as unknown, and an image may be missing.
func AdmitTemplate(name string, environment Environment) (*Graph, Problems) {
	workflow := &v1alpha1.Workflow{Template: name}
	if spec, _ := environment.Template(name); spec != nil && (spec.Defaults == nil || spec.Defaults.Image == "") { // Admit reports the error
		workflow.Defaults = &v1alpha1.Settings{Image: standIn}
	}
	environment.noCaller = true
	return Admit(&v1alpha1.WorkflowRunSpec{Workflow: *workflow}, nil, environment)
}

// AdmitWithout is Admit for the run of a trigger, which will have these further inputs. It finds what would be
// wrong whatever their values are.
func AdmitWithout(unknown []string, spec *v1alpha1.WorkflowRunSpec, environment Environment) (*Graph, Problems) {
	environment.unknownInputs = unknown
	return Admit(spec, nil, environment)
}

// bindDefaults gives the parameters of a template without a caller their defaults, and marks the others as unknown.
func (c *compiler) bindDefaults(parameters []Parameter) {
	for _, parameter := range parameters {
		c.graph.Inputs[parameter.Name] = parameter.Default
		if parameter.Required {
			c.unknown = append(c.unknown, parameter.Name)
		}
	}
}

// knownInputs returns the run's inputs, less those that only a caller would know.
func (c *compiler) knownInputs() map[string]any {
	known := maps.Clone(c.graph.Inputs)
	maps.DeleteFunc(known, func(name string, _ any) bool { return slices.Contains(c.unknown, name) })
	return known
}

// needsCaller reports whether an expression reads what only a template's caller, or a trigger's event, would know.
func (c *compiler) needsCaller(compiled *expr.Expr) bool {
	return (c.environment.noCaller || len(c.unknown) > 0) && slices.ContainsFunc(compiled.Refs, func(ref expr.Ref) bool {
		return ref.Variable == expr.Run || len(ref.Path) == 0 || slices.Contains(c.unknown, ref.Path[0])
	})
}

// standIns holds values for the settings of a run that cannot be left out when their expressions need a caller.
var standIns = map[string]any{"git": map[string]any{"url": standIn}, "git.url": standIn, "defaults.image": standIn}
