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
	FieldOutputs  = "outputs"
	FieldPhase    = "phase"
	FieldItems    = "items"
	FieldKeys     = "keys"
	FieldExitCode = "exitCode"
	FieldLast     = "last"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)

// visible is what an expression can read from where it is written.
type visible struct {
	// scope is where names of steps are looked up. They must come before after.
	scope *Scope
	after *Step
	// beforeSteps says that the value is needed before any step has run.
	beforeSteps bool
	// template is the group whose parameters are the inputs, or nil for the run's.
	template *Group
	// inputs holds those whose values are known before the run.
	inputs map[string]any

	// addresses says that those of services can be read, and carried holds the services behind each parameter.
	addresses bool
	carried   map[string][]*Service

	item, event, pass, previous, outputs bool
}

func (c *compiler) condition(at place, source string, sees visible) *expr.Expr {
	compiled := c.expression(at, source, sees)
	if compiled != nil && !compiled.MayBeBool() {
		at.report("%q does not give true or false", source)
	}
	return compiled
}

func (c *compiler) compileBinding(at place, name, source string, sees visible) Binding {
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
		c.checkRefs(at, compiled, sees)
	}
	return Binding{Name: name, Field: "with." + name, Expr: cmp.Or(compiled, &expr.Expr{})}
}

// expression compiles an expression. It returns nil if that cannot be parsed, or names what it cannot read.
func (c *compiler) expression(at place, source string, sees visible) *expr.Expr {
	compiled, err := c.parse(source)
	if err != nil {
		at.report("%q: %v", source, err)
		return nil
	}
	if !c.checkRefs(at, compiled, sees) {
		return nil
	}
	return compiled
}

func (c *compiler) parse(source string) (*expr.Expr, error) {
	source = strings.TrimSpace(script(source))
	if known := c.exprs[source]; known != nil {
		return known, nil
	}
	if err := c.environment.Pacer.Pace(); err != nil {
		return nil, err
	}
	compiled, err := expr.Compile(source, func(word string) bool { return c.names[word] })
	c.exprs[source] = compiled
	return compiled, err
}

// maxCompileCost bounds the operations of all expressions that are evaluated before a run starts.
const maxCompileCost = 10_000_000

// evaluate returns the value of an expression that reads nothing but the run and these inputs.
func (c *compiler) evaluate(compiled *expr.Expr, inputs map[string]any) (any, error) {
	if c.limited && c.evaluated > maxCompileCost {
		return nil, fmt.Errorf("the expressions that are evaluated before the run starts together exceed the cost limit of %d operations", maxCompileCost)
	}
	value, cost, err := compiled.EvalPaced(expr.Scope{expr.Inputs: inputs, expr.Run: c.environment.Run.Value()}, c.environment.Pacer)
	c.evaluated += cost
	return value, err
}

// checkRefs reports whether an expression names only what it can read.
func (c *compiler) checkRefs(at place, compiled *expr.Expr, sees visible) bool {
	for _, ref := range compiled.Refs {
		if fault := cmp.Or(addressFault(ref, sees), c.refFault(ref, compiled, sees)); fault != "" {
			at.report("%q: %s", compiled.Source, fault)
			return false
		}
		if ref.Variable == expr.Git {
			c.gitRefs = append(c.gitRefs, ref)
		}
		if ref.Variable == expr.Run {
			c.graph.Pinned.Run = &c.environment.Run
		}
		if ref.Variable == expr.Inputs && sees.template == nil && sees.after != nil {
			c.noteDefaults(sees.after, ref)
		}
	}
	return true
}

// noteDefaults makes the defaults of the parameters that a step reads part of its definition, so that a
// template which changes one counts as changing the step.
func (c *compiler) noteDefaults(reader *Step, ref expr.Ref) {
	if reader.IsEnd() && reader.Scope.Group != nil {
		reader = reader.Scope.Group
	}
	for _, name := range slices.Sorted(maps.Keys(c.defaulted)) {
		if len(ref.Path) == 0 || ref.Path[0] == name {
			reader.defaultsRead = append(reader.defaultsRead, part{"parameters." + name, string(expr.Encode(c.graph.Inputs[name]))})
		}
	}
}

func (c *compiler) refFault(ref expr.Ref, compiled *expr.Expr, sees visible) string {
	unless := func(known bool, fault string) string {
		if known {
			return ""
		}
		return fault
	}
	switch ref.Variable {
	case expr.Services:
		return "" // addressFault judges it
	case expr.Item:
		return unless(sees.item, "item is known only in a step that has forEach and inside such a group, but not in that step's when or items")
	case expr.Event:
		return unless(sees.event, "event is known only in a hook")
	case expr.Pass:
		return unless(sees.pass, "pass is known only inside a loop")
	case expr.Previous:
		return unless(sees.previous, "previous is known only inside a loop or a sequential fan-out")
	case expr.Outputs:
		return unless(sees.outputs, "outputs is known only in loop.until; write steps.NAME.outputs")
	case expr.Run:
		return unless(len(ref.Path) == 0 || slices.Contains([]string{"name", "namespace", "labels"}, ref.Path[0]), "run has only name, namespace and labels")
	case expr.Git:
		return cmp.Or(unless(sees.after != nil, "git is not known before the checkout"), unless(c.graph.Git != nil, "git is known only in a run that has spec.git"))
	case expr.Steps:
		if sees.beforeSteps {
			return "this value is needed before any step has run"
		}
		return c.stepRefFault(ref.Path, sees)
	default:
		return c.inputFault(ref, compiled, sees)
	}
}

func (c *compiler) inputFault(ref expr.Ref, compiled *expr.Expr, sees visible) string {
	if len(ref.Path) == 0 || slices.ContainsFunc(compiled.Refs, func(other expr.Ref) bool { return other.Optional && other.Path[0] == ref.Path[0] }) {
		return ""
	}
	name := ref.Path[0]
	switch _, given := c.graph.Inputs[name]; {
	case sees.template != nil && findParameter(sees.template.Parameters, name) != nil, sees.template == nil && given:
		return ""
	case sees.template != nil || c.graph.Workflow.Template != "":
		return fmt.Sprintf("the template has no parameter %q", name)
	default:
		return fmt.Sprintf("spec.inputs has no %q", name)
	}
}

func (c *compiler) stepRefFault(path []string, sees visible) string {
	if len(path) == 0 {
		return "steps must be followed by the name of a step"
	}
	target := sees.scope.Lookup(path[0])
	if target == nil {
		return fmt.Sprintf("there is no step %q", path[0])
	}
	if !sees.after.After(target) {
		return fmt.Sprintf("step %s does not come before this one; move it up or add it to needs", target.LocalName)
	}
	fields := []string{FieldOutputs, FieldPhase}
	if target.ForEach != nil {
		fields = []string{FieldItems, FieldKeys, FieldPhase}
	} else if target.HasItems() {
		fields = []string{FieldOutputs, FieldItems, FieldKeys, FieldPhase}
	}
	if target.Group == nil && target.ForEach == nil {
		fields = append(fields, FieldExitCode, FieldLast)
	}
	if len(path) > 1 && path[1] == FieldOutputs && target.ForEach != nil {
		return fmt.Sprintf("step %s has outputs for each item; list one with steps.%[1]s.keys.map(k, steps.%[1]s.items[k].outputs.NAME)", target.LocalName)
	}
	if len(path) > 1 && !slices.Contains(fields, path[1]) {
		return fmt.Sprintf("step %s has no %q, only %s", target.LocalName, path[1], strings.Join(fields, ", "))
	}
	if target.Group != nil && len(path) > 2 && path[1] == FieldOutputs && !c.nodes[target].declaresOutput(path[2]) {
		return fmt.Sprintf("group %s has no output %q", target.LocalName, path[2])
	}
	return ""
}

func (n *node) declaresOutput(name string) bool {
	if template := n.body.template; template != nil {
		return slices.ContainsFunc(template.Outputs, func(output v1alpha1.ComputedOutput) bool { return output.Name == name })
	}
	return slices.ContainsFunc(n.spec.Outputs, func(output v1alpha1.Output) bool { return output.Name == name })
}
