package graph

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Parameter is an input of a template.
type Parameter struct {
	Name string
	// Type is string, number, boolean or json.
	Type     string
	Required bool
	Default  any
}

// ParameterOf returns a parameter with its type worked out.
func ParameterOf(spec v1alpha1.Parameter) Parameter {
	parameter := Parameter{Name: spec.Name, Type: cmp.Or(spec.Type, protocol.TypeString), Required: spec.Default == nil}
	if !parameter.Required {
		parameter.Default = Decode(*spec.Default)
		parameter.Type = cmp.Or(spec.Type, typeOf(parameter.Default))
	}
	return parameter
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return protocol.TypeString
	case json.Number:
		return protocol.TypeNumber
	case bool:
		return protocol.TypeBoolean
	default:
		return protocol.TypeJSON
	}
}

// Check says why a value does not fit the parameter, if it does not. The error does not quote the value.
func (p Parameter) Check(value any) error { return p.checkType(typeOf(value)) }

func (p Parameter) checkType(given string) error {
	if p.Type == protocol.TypeJSON || p.Type == given {
		return nil
	}
	if given == protocol.TypeJSON || given == protocol.TypeLines {
		given = "list, an object or null"
	}
	return fmt.Errorf("the parameter %s takes a %s, and this is a %s", p.Name, p.Type, given)
}

func compileParameters(at place, template *v1alpha1.TemplateSpec) (parameters []Parameter) {
	for i, spec := range template.Parameters {
		parameter := ParameterOf(spec)
		if err := parameter.Check(parameter.Default); err != nil && !parameter.Required {
			at.child("parameters").index(i).child("default").report("%v", err)
		}
		if findParameter(parameters, spec.Name) != nil {
			at.child("parameters").index(i).child("name").report("another parameter has this name")
		}
		parameters = append(parameters, parameter)
	}
	return parameters
}

func findParameter(parameters []Parameter, name string) *Parameter {
	if i := slices.IndexFunc(parameters, func(p Parameter) bool { return p.Name == name }); i >= 0 {
		return &parameters[i]
	}
	return nil
}

// checkArguments checks that exactly a template's parameters are given, less any that have defaults.
func checkArguments(at place, template string, parameters []Parameter, given []string) {
	var names []string
	for _, parameter := range parameters {
		if names = append(names, parameter.Name); parameter.Required && !slices.Contains(given, parameter.Name) {
			at.report("template %s needs the parameter %s", template, parameter.Name)
		}
	}
	for _, name := range given {
		if !slices.Contains(names, name) {
			at.child(name).report("template %s has no such parameter; it has %s", template, cmp.Or(phrase.Names(names), "none"))
		}
	}
}

// compileArguments compiles the `with` of a step that uses a template. It returns the values that are
// known before the run, whose types it has checked.
func (c *compiler) compileArguments(n *node, step *Step, sees visible) map[string]any {
	parameters, at, known := step.Group.Parameters, n.at.child("with"), map[string]any{}
	names := slices.Sorted(maps.Keys(n.spec.With))
	checkArguments(at, n.spec.Uses, parameters, names)
	for _, parameter := range parameters {
		if _, given := n.spec.With[parameter.Name]; !given {
			known[parameter.Name] = parameter.Default
		}
	}
	for _, name := range names {
		source := n.spec.With[name]
		compiled, err := c.parse(source)
		if err != nil {
			at.child(name).report(`%q: %v; with takes expressions, so a fixed text needs quotes of its own, as in "'main'"`, source, err)
			continue
		}
		parameter := findParameter(parameters, name)
		if !c.checkRefs(at.child(name), compiled, sees) || parameter == nil {
			continue
		}
		step.With = append(step.With, Binding{Name: name, Field: "with." + name, Expr: compiled})
		if value, constant, _ := c.evaluateNow(compiled, sees.inputs); constant {
			known[name], err = value, parameter.Check(value)
		} else if declared := declaredType(compiled, step.Scope); declared != "" {
			err = parameter.checkType(declared)
		}
		if err != nil {
			at.child(name).report("%v", err)
		}
	}
	return known
}

// declaredType returns the type of an expression that is nothing but a declared output of a step, and otherwise "".
func declaredType(compiled *expr.Expr, scope *Scope) string {
	if len(compiled.Refs) != 1 {
		return ""
	}
	ref := compiled.Refs[0]
	if len(ref.Path) != 3 || ref.Path[1] != FieldOutputs || compiled.Source != expr.Steps+"."+strings.Join(ref.Path, ".") {
		return ""
	}
	if declared := scope.Lookup(ref.Path[0]).Output(ref.Path[2]).Type; declared != protocol.TypeJSON {
		return declared
	}
	return ""
}

// evaluateNow evaluates an expression if it reads nothing but the run and these inputs, and reports whether it has.
// That only finds faults early, so it leaves half of maxCompileCost to the expressions that must be evaluated.
func (c *compiler) evaluateNow(compiled *expr.Expr, inputs map[string]any) (value any, constant bool, err error) {
	if c.evaluated > maxCompileCost/2 {
		return nil, false, nil
	}
	for _, ref := range compiled.Refs {
		if ref.Variable == expr.Run {
			continue
		}
		if ref.Variable != expr.Inputs || len(ref.Path) == 0 {
			return nil, false, nil
		}
		if _, known := inputs[ref.Path[0]]; !known {
			return nil, false, nil
		}
	}
	value, err = c.evaluate(compiled, inputs)
	return value, err == nil, err
}
