package graph

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// What an expression can read of an earlier step.
const (
	FieldOutputs = "outputs"
	FieldPhase   = "phase"
	FieldItems   = "items"
	FieldKeys    = "keys"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)

func (c *compiler) compileExpressions(step *Step) {
	spec, at := &c.workflow.Steps[step.Index], c.at(step.Index)
	if spec.When != nil {
		source := string(expr.Render(Decode(*spec.When)))
		if step.When = c.expression(at.child("when"), step, source, ""); step.When != nil && !step.When.MayBeBool() {
			at.child("when").report("%q does not give true or false", source)
		}
	}
	subject := ""
	if spec.ForEach != nil {
		step.ForEach, subject = c.compileForEach(at.child("forEach"), step, spec.ForEach), expr.Item
	}
	for _, name := range slices.Sorted(maps.Keys(spec.With)) {
		step.With = append(step.With, c.compileBinding(at.child("with", name), step, name, spec.With[name], subject))
	}
}

func (c *compiler) compileBinding(at place, step *Step, name, source, subject string) Binding {
	const hint = "with takes expressions such as inputs.NAME, and a fixed value goes in env"
	if !variableName.MatchString(name) {
		at.report("a variable's name has only letters, digits and underscores, and starts with no digit")
	}
	checkNotReserved(at, name)
	compiled, err := c.parse(source)
	switch {
	case err != nil:
		at.report("%q: %v; %s", source, err, hint)
	case len(compiled.Refs) == 0:
		at.report("%q names no input, step or item; %s", source, hint)
	default:
		c.checkRefs(at, step, compiled, subject)
	}
	return Binding{Name: name, Field: "with." + name, Expr: cmp.Or(compiled, &expr.Expr{})}
}

func (c *compiler) compileForEach(at place, step *Step, spec *v1alpha1.ForEach) *ForEach {
	each := &ForEach{
		Parallelism: int(cmp.Or(spec.Parallelism, defaultItemParallelism)),
		MaxFailures: int(spec.MaxFailures),
	}
	if spec.Key != "" {
		each.Key = c.expression(at.child("key"), step, spec.Key, expr.Item)
	}
	switch items := Decode(spec.Items).(type) {
	case []any:
		each.Literal = items
		if each.Key == nil {
			if _, err := NameItems(items, DefaultKey); err != nil {
				at.child("items").report("%v", err)
			}
		}
	case string:
		if each.Items = c.expression(at.child("items"), step, items, ""); each.Items != nil && !each.Items.MayBeList() {
			at.child("items").report("%q does not give a list", items)
		}
	default:
		at.child("items").report("must be a list, or an expression that gives one")
	}
	return each
}

func (c *compiler) expression(at place, step *Step, source, subject string) *expr.Expr {
	compiled, err := c.parse(source)
	if err != nil {
		at.report("%q: %v", source, err)
		return nil
	}
	c.checkRefs(at, step, compiled, subject)
	return compiled
}

func (c *compiler) parse(source string) (*expr.Expr, error) {
	source = strings.TrimSpace(script(source))
	if known := c.exprs[source]; known != nil {
		return known, nil
	}
	compiled, err := expr.Compile(source, func(word string) bool { return c.names[word] })
	c.exprs[source] = compiled
	return compiled, err
}

// checkRefs checks what an expression names. subject is expr.Item or expr.Event if it may name that.
func (c *compiler) checkRefs(at place, step *Step, compiled *expr.Expr, subject string) {
	for _, ref := range compiled.Refs {
		var fault string
		switch {
		case ref.Variable == expr.Item && subject != expr.Item:
			fault = "item is known only in the with and key of a step that has forEach"
		case ref.Variable == expr.Event && subject != expr.Event:
			fault = "event is known only in a hook"
		case ref.Variable == expr.Git && c.graph.Git == nil:
			fault = "git is known only in a run that has spec.git"
		case ref.Variable == expr.Steps:
			fault = c.stepRefFault(step, ref.Path)
		case ref.Variable == expr.Inputs && len(ref.Path) > 0 && !ref.Optional:
			_, given := c.graph.Inputs[ref.Path[0]]
			tested := slices.ContainsFunc(compiled.Refs, func(other expr.Ref) bool {
				return other.Optional && other.Path[0] == ref.Path[0]
			})
			if !given && !tested {
				fault = fmt.Sprintf("spec.inputs has no %q", ref.Path[0])
			}
		}
		if fault != "" {
			at.report("%q: %s", compiled.Source, fault)
			return
		}
	}
}

func (c *compiler) stepRefFault(step *Step, path []string) string {
	if len(path) == 0 {
		return "steps must be followed by the name of a step"
	}
	target := c.graph.byName[path[0]]
	if target == nil {
		return fmt.Sprintf("there is no step %q", path[0])
	}
	if !step.After(target) {
		return fmt.Sprintf("step %s does not come before this one; move it up or add it to needs", target.Name)
	}
	fields := []string{FieldOutputs, FieldPhase}
	if target != c.graph.Checkout && c.workflow.Steps[target.Index].ForEach != nil {
		fields = []string{FieldItems, FieldKeys, FieldPhase}
	}
	if len(path) > 1 && !slices.Contains(fields, path[1]) {
		return fmt.Sprintf("step %s has no %q, only %s", target.Name, path[1], strings.Join(fields, ", "))
	}
	return ""
}
