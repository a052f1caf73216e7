package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

const defaultLoopMax = 10

// compileScope compiles the steps of the run or of a group, and puts them in order. It reports whether they form a graph.
func (c *compiler) compileScope(scope *Scope, nodes []*node) bool {
	steps := make([]*Step, len(nodes))
	for i, n := range nodes {
		steps[i] = c.compileStep(scope, i, n)
		c.nodes[steps[i]] = n
	}
	linked := c.link(scope, steps)
	for _, step := range steps {
		if step.Group != nil {
			linked = c.compileScope(step.Group.body, c.nodes[step].body.nodes) && linked
		}
	}
	return linked
}

// compileGroup compiles what a group has besides its steps and expressions.
func compileGroup(n *node, step *Step) {
	spec, at := n.spec, n.at
	step.Settings, step.Group = &Settings{}, &Group{Template: spec.Uses}
	step.Group.body = &Scope{Graph: step.Scope.Graph, Group: step, depth: step.Scope.depth + 1}
	if fields := fieldsSet(map[string]bool{
		"run": spec.Run != "", "command": spec.Command != nil, "args": spec.Args != nil, "ask": spec.Ask != nil, "effect": spec.Effect,
		"confirm": spec.Confirm != "", "check": spec.Check != nil, "mustChange": spec.MustChange != nil, "files": spec.Files != nil,
		"memoize": spec.Memoize != nil, "reports": spec.Reports != nil,
	}); len(fields) > 0 {
		at.report("a group runs nothing itself, so it cannot have %s; give that to one of its steps", strings.Join(fields, " or "))
	}
	if settings, _ := canonical(spec.Settings).(map[string]any); len(settings) > 0 {
		at.child(slices.Min(slices.Collect(maps.Keys(settings)))).report("a group gives settings to its steps in defaults")
	}
	switch {
	case spec.Steps != nil && spec.Uses != "":
		at.report("a group has steps or uses, not both")
	case spec.Uses != "" && spec.Outputs != nil:
		at.child("outputs").report("the outputs of this step are those of its template")
	case spec.Uses == "" && spec.With != nil:
		at.child("with").report("with is for the parameters of a template; the steps of a group can read the same values themselves")
	case spec.Loop != nil && spec.ForEach != nil:
		at.child("loop").report("a group has loop or forEach, not both; put one group inside another")
	case len(n.body.nodes) == 0:
		n.body.at.child("steps").report("a group needs steps")
	}
	if spec.Loop != nil {
		step.Group.Loop = &Loop{Max: int(cmp.Or(spec.Loop.Max, defaultLoopMax))}
	}
	if n.body.template != nil {
		step.Group.Parameters = compileParameters(n.body.at, n.body.template)
	}
}

// completeGroup compiles the expressions of a group and of its steps. outside is what its own `with` can read.
func (c *compiler) completeGroup(n *node, step *Step, outside visible) {
	group, b := step.Group, n.body
	inside := outside
	inside.scope, inside.after = group.body, group.body.End
	if b.template != nil {
		inside = visible{scope: group.body, after: group.body.End, inputs: c.compileArguments(n, step, outside.withAddresses()), template: group}
		inside.carried = outside.carriedBy(step)
	}
	early := inside
	early.beforeSteps = true
	if b.template != nil {
		c.compileLocks(b.at, b.template.Locks, step, early, true)
	}
	b.outer.setters, b.inner.setters = c.compileSet(n.at, b.outer.set, outside, b.outer), c.compileSet(b.at, b.inner.set, early, b.inner)
	for i := range b.outer.setters {
		b.outer.setters[i].depth = step.Scope.depth
	}
	for i := range b.inner.setters {
		b.inner.setters[i].depth, b.inner.setters[i].InTemplate = step.Scope.depth, true
	}
	c.compileGroupServices(n, group.body)
	c.completeScope(group.body, inside)
	group.Outputs = c.compileOutputs(b.at, outputsOf(n), inside)
	if group.Loop != nil {
		until := inside
		if b.template != nil {
			until = outside
		}
		until.outputs = true
		group.Loop.Until = c.condition(n.at.child("loop", "until"), n.spec.Loop.Until, until)
	}
	group.summarize()
	if group.HasChecks && step.AllowFailure && n.spec.AllowFailure {
		n.at.child("allowFailure").report("a group with a check cannot be allowed to fail, since that would get past the check")
	}
	if group.HasApprovers && n.spec.AllowFailure {
		n.at.child("allowFailure").report("a group with a question for approvers cannot be allowed to fail, since that would get past them")
	}
}

func outputsOf(n *node) (outputs []v1alpha1.ComputedOutput) {
	if n.body.template != nil {
		return n.body.template.Outputs
	}
	for i, output := range n.spec.Outputs {
		if output.Value == "" || output.Type != "" || output.Choices != nil || output.From != "" {
			n.at.child("outputs").index(i).report("an output of a group has a name and a value, and the type of that value")
			continue
		}
		outputs = append(outputs, v1alpha1.ComputedOutput{Name: output.Name, Value: output.Value})
	}
	return outputs
}

func (c *compiler) compileOutputs(owner place, outputs []v1alpha1.ComputedOutput, sees visible) (bindings []Binding) {
	for i, output := range outputs {
		at := owner.child("outputs").index(i)
		if slices.ContainsFunc(bindings, func(b Binding) bool { return b.Name == output.Name }) {
			at.child("name").report("another output has this name")
		}
		compiled := c.expression(at.child("value"), output.Value, sees)
		bindings = append(bindings, Binding{Name: output.Name, Field: "outputs." + output.Name, Expr: cmp.Or(compiled, &expr.Expr{})})
	}
	return bindings
}

// summarize sets what the engine needs to know of a group without going into it.
func (g *Group) summarize() {
	for _, step := range g.body.Steps {
		own := step.Group
		if own == nil {
			own = &Group{Size: 1, HasChecks: step.Check != nil, HasApprovers: step.HasApprovers(), ReadsConfig: len(step.Set) > 0}
		}
		if step.Shape != nil {
			own.Shapes, own.ReadsConfig = []string{step.Shape.ID}, own.ReadsConfig || len(step.ConfigReads()) > 0
		}
		g.Size, g.Shapes = g.Size+own.Size, append(g.Shapes, own.Shapes...)
		g.HasChecks, g.ReadsConfig = g.HasChecks || own.HasChecks, g.ReadsConfig || own.ReadsConfig
		g.HasApprovers = g.HasApprovers || own.HasApprovers
	}
	g.Shapes = slices.Compact(slices.Sorted(slices.Values(g.Shapes)))
}
