package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// compileStep compiles what a step has besides its needs, its settings and its expressions.
func (c *compiler) compileStep(scope *Scope, index int, n *node) *Step {
	spec, at := n.spec, n.at
	step := &Step{
		Name: spec.Name, LocalName: spec.Name, Scope: scope, Index: index, Script: script(spec.Run),
		AllowFailure: spec.AllowFailure, Effect: spec.Effect, Confirm: script(spec.Confirm), Settings: &Settings{},
	}
	if step.Definition = step; scope.Group != nil {
		step.Name = scope.Group.Name + "/" + spec.Name
		step.FailsGroup = scope.Group.AllowFailure && !spec.AllowFailure
		step.AllowFailure = step.AllowFailure || step.FailsGroup
	}
	if spec.ForEach != nil {
		step.ForEach = compileForEach(at.child("forEach"), spec.ForEach)
	}
	findStepMistakes(at, spec)
	if n.body != nil {
		compileGroup(n, step)
		return step
	}
	if spec.Loop != nil {
		at.child("loop").report("only a group can loop; put the step in steps")
	}
	if spec.Services != nil {
		at.child("services").report("only a group or a run has services; a container for one step goes in pod.sidecars")
	}
	if spec.Defaults != nil {
		at.child("defaults").report("only a group has defaults")
	}
	if spec.Confirm != "" && !spec.Effect {
		at.child("confirm").report("only a step with effect: true can have confirm")
	}
	if spec.Ask != nil {
		compileAsk(at, spec, step)
		return step
	}
	step.Check, step.MustChange = compileCheck(at, spec), patterns(at.child("mustChange"), spec.MustChange)
	step.Reports = patterns(at.child("reports"), spec.Reports)
	for i, output := range spec.Outputs {
		step.Outputs = append(step.Outputs, compileOutput(at.child("outputs").index(i), output))
	}
	return step
}

func compileOutput(at place, output v1alpha1.Output) protocol.Output {
	if len(output.Choices) > 0 && (output.Type == protocol.TypeJSON || output.Type == protocol.TypeBoolean) {
		at.child("choices").report("an output of type %s cannot have choices", output.Type)
	}
	if output.Value != "" {
		at.child("value").report("only an output of a group has a value; a step writes the file $REPRISE_OUTPUTS/%s", output.Name)
	}
	return protocol.Output{Name: output.Name, Type: cmp.Or(output.Type, protocol.TypeString), Choices: output.Choices, FromStdout: output.From == "stdout"}
}

func compileAsk(at place, spec *v1alpha1.Step, step *Step) {
	step.Ask = &Ask{
		Question: spec.Ask.Question, Choices: spec.Ask.Choices, Fix: spec.Ask.Fix,
		Timeout: duration(at.child("ask", "timeout"), spec.Ask.Timeout), Approvers: compileApprovers(at, spec),
	}
	step.Outputs = []protocol.Output{{Name: OutputExpired, Type: protocol.TypeBoolean}}
	if spec.Files != nil {
		at.child("files").report("a question is given no files")
	}
	if spec.Reports != nil {
		at.child("reports").report("a question runs no tests")
	}
	if spec.Memoize != nil {
		at.child("memoize").report("a question is put in every run, so it cannot be memoized")
	}
	if spec.Timeout != "" {
		at.child("timeout").report("a question's time limit is ask.timeout")
	}
	if long, _ := canonical(spec.LongStep).(map[string]any); len(long) > 0 {
		at.child(slices.Min(slices.Collect(maps.Keys(long)))).report("an ask runs nothing, so this has no meaning for it")
	}
	runs := spec.Run != "" || spec.Command != nil || spec.Args != nil || spec.ForEach != nil || spec.Outputs != nil || spec.Effect
	if runs || spec.Check != nil || spec.MustChange != nil {
		at.child("ask").report("an ask runs nothing, so it cannot have run, command, forEach, outputs, effect, check or mustChange")
	}
}

// compileCommand compiles what a step runs, and its settings. Where `set` has yet to give a value, the
// outcome is only good for comparing edits, and WithSet checks the rest.
func (c *compiler) compileCommand(n *node, step *Step, sees visible) {
	for _, l := range n.layers {
		for _, setter := range l.setters {
			setter.Up = step.Scope.depth - setter.depth
			step.Set = append(step.Set, setter)
		}
	}
	step.Set = append(step.Set, c.compileSet(n.at, n.spec.Set, sees, nil)...)
	spec, at, defaults := *n.spec, n.at, n.layers[len(n.layers)-1]
	for _, setter := range step.Set {
		switch field, _, _ := strings.Cut(setter.Name, "."); field {
		case "image":
			spec.Image = cmp.Or(spec.Image, defaults.merged.Image, setter.Expr.Source)
		case "command":
			spec.Command = append(slices.Clip(spec.Command), setter.Expr.Source)
		case "memoize":
			spec.Memoize = cmp.Or(spec.Memoize, &v1alpha1.Memoize{})
		case "args":
			spec.Args = append(slices.Clip(spec.Args), setter.Expr.Source)
		case "ask":
			n.at.child("set", setter.Name).report("only a question has choices")
		case "mustChange":
			if step.Check != nil {
				n.at.child("set", setter.Name).report("a check changes nothing, so it cannot have mustChange")
			}
		case "pod", "volumeMounts":
			checkSettings(n.at, &spec.Settings)
			at.problems = new(Problems) // a mount may name a volume that is yet to be set
		}
	}
	step.setCommand(n.at, &spec)
	step.setFiles(n.at, &spec)
	step.judgeGivenFiles()
	traits := traits{Check: spec.Check != nil, Entrypoint: step.ImageEntrypoint, MemoryUnknown: len(step.Set) > 0}
	if spec.Effect {
		traits.GitSecret = c.gitSecret()
	}
	if step.Settings = c.compileSettings(at, &spec.Settings, defaults, traits); len(step.Set) > 0 {
		step.settable = &settable{node: n, traits: traits, known: map[string]*Step{}}
	}
	step.setMemoize(n.at, &spec)
	c.warnOfReferences(n, step.Settings)
	c.warnOfPortedSyntax(n)
}

func (s *Step) setCommand(at place, spec *v1alpha1.Step) {
	s.Command, s.ImageEntrypoint = slices.Concat(spec.Command, spec.Args), len(spec.Command) == 0 && spec.Args != nil
	if (spec.Run == "") == (len(spec.Command) == 0 && spec.Args == nil) {
		at.report("a step needs exactly one of run, command, ask, steps and uses; args go with command, or alone for the image's entrypoint")
	}
}

// completeScope compiles the expressions and settings of a scope's steps, which have been put in order.
func (c *compiler) completeScope(scope *Scope, around visible) {
	for _, step := range slices.SortedFunc(slices.Values(scope.Steps), func(a, b *Step) int { return a.Index - b.Index }) {
		n, sees := c.nodes[step], around
		if n == nil {
			continue // the checkout
		}
		if sees.after = step; n.spec.When != nil {
			step.When = c.condition(n.at.child("when"), string(expr.Render(Decode(*n.spec.When))), sees)
		}
		if step.ForEach != nil {
			c.compileItems(n.at.child("forEach"), step.ForEach, n.spec.ForEach, sees)
		}
		sees.item, sees.previous = sees.item || step.ForEach != nil, sees.previous || step.Chained()
		c.compileLocks(n.at, n.spec.Locks, step, sees, false)
		if step.Group != nil {
			sees.pass = sees.pass || step.Group.Loop != nil
			c.completeGroup(n, step, sees)
		} else {
			if step.Ask == nil {
				c.compileCommand(n, step, sees)
				sees = sees.withAddresses()
			} else {
				c.compileChoices(n, step, sees)
			}
			for _, name := range slices.Sorted(maps.Keys(n.spec.With)) {
				step.With = append(step.With, c.compileBinding(n.at.child("with", name), name, n.spec.With[name], sees))
			}
			step.Services = sees.servicesOf(step.With...)
			if checkFixers(n.at, step); !step.isSet("memoize") {
				step.checkCoverage(n.at)
			}
		}
		step.parts = partsOf(step)
	}
}
