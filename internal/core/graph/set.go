package graph

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/schema"
)

// Setter is one entry of `set` that applies to a step.
type Setter struct {
	Binding
	// Up counts the groups between the step and the one that the entry is written on. It is 0 for the step's own.
	Up int
	// InTemplate says that the entry is in the template that this group uses, and so reads its parameters.
	InTemplate bool

	path  schema.Path
	layer *layer
	depth int
}

// unsettable holds the fields of a step that set cannot give. They decide what is run or how an ending
// is judged, and the engine has to know them without evaluating anything.
var unsettable = []string{
	"name", "run", "confirm", "ask", "steps", "uses", "defaults", "loop", "set", "needs", "when", "with", "outputs", "forEach",
	"allowFailure", "effect", "check", "locks", "retry", "pauseOn", "requires", "keepHome", "saveEvery", "usage",
}

// fieldChoices is the one part of a question that set can give.
const fieldChoices = "ask.choices"

// unkeyed matches the paths of settings that are no part of a key.
var unkeyed = regexp.MustCompile(`^set\.(defaults\.)?(caches|resources|timeout|budget|memoize\.maxAge|imagePullPolicy|securityContext|pod\.(nodeSelector|affinity|tolerations|priorityClassName|labels|annotations|workspace))\b`)

// compileSet compiles the `set` of a step. If ofDefaults is not nil, it is that of a group or a template, for that layer.
func (c *compiler) compileSet(owner place, set map[string]string, sees visible, ofDefaults *layer) (setters []Setter) {
	for _, text := range slices.Sorted(maps.Keys(set)) {
		at, described, setting := owner.child("set", text), schema.Step, text
		if ofDefaults != nil {
			var found bool
			if setting, found = strings.CutPrefix(text, "defaults."); !found {
				at.report("a group can set only the defaults of its steps, as in defaults.image")
				continue
			}
			described = schema.Settings
		}
		if field, _, _ := strings.Cut(setting, "."); slices.Contains(unsettable, field) && setting != fieldChoices {
			at.report("%s cannot be set from an expression; pass values to a script in with", field)
			continue
		}
		path, err := described().ParsePath(setting)
		if err != nil {
			at.report("%v", err)
		}
		if compiled := c.expression(at, set[text], sees); compiled != nil && err == nil {
			setters = append(setters, Setter{Binding: Binding{Name: setting, Field: "set." + text, Expr: compiled}, path: path, layer: ofDefaults})
		}
	}
	return setters
}

// applyRunSet replaces the pipeline by one with the values that its `set` gives. They are known before the run starts.
func (c *compiler) applyRunSet() {
	if len(c.pipeline.Set) == 0 {
		return
	}
	bare := *c.pipeline
	bare.Steps, bare.Templates = nil, nil
	document := canonical(bare)
	for _, text := range slices.Sorted(maps.Keys(bare.Set)) {
		at := c.root.child("set", text)
		path, err := schema.Template().ParsePath(text)
		if field, _, _ := strings.Cut(text, "."); !slices.Contains([]string{"git", "budget", "defaults", "workspace", "parallelism"}, field) {
			err = errors.New("a run can set only what is under git, budget, defaults, workspace and parallelism")
		}
		compiled := c.expression(at, bare.Set[text], visible{scope: c.graph.Scope, inputs: c.graph.Inputs, beforeSteps: true})
		var value any
		if compiled != nil && err == nil && c.needsCaller(compiled) {
			if value = standIns[text]; value == nil {
				continue
			}
		} else if compiled != nil && err == nil {
			value, err = c.evaluate(compiled, c.graph.Inputs)
		}
		if err != nil {
			at.report("%v", err)
		} else if compiled != nil {
			document = path.Set(document, value)
		}
	}
	if changed := decodeAt[v1alpha1.Pipeline](c.root.child("set"), schema.Template(), expr.Encode(document)); changed != nil {
		changed.Steps, changed.Templates = c.pipeline.Steps, c.pipeline.Templates
		c.pipeline = changed
	}
}

// settable is what it takes to compile a step again with the values of its setters.
type settable struct {
	node   *node
	traits traits
	// known holds recent outcomes by their values, since the items of a fan-out often have the same.
	known map[string]*Step
}

// WithSet returns the step as if these values, one for each entry of Set, had been written in the spec.
func (s *Step) WithSet(values []any) (*Step, error) {
	const maxKnown = 256
	id := string(expr.Encode(values))
	if s.settable.known[id] == nil {
		compiled, problems := s.Definition.compileWith(values)
		if problems != nil {
			return nil, errors.New(strings.TrimPrefix(problems[0].Field+": "+problems[0].Detail, ": "))
		}
		if len(s.settable.known) == maxKnown {
			clear(s.settable.known)
		}
		s.settable.known[id] = compiled
	}
	step, compiled := *s, s.settable.known[id]
	step.Settings, step.Command, step.ImageEntrypoint, step.parts = compiled.Settings, compiled.Command, compiled.ImageEntrypoint, compiled.parts
	step.Files, step.Memoize = compiled.Files, compiled.Memoize
	step.MustChange, step.Ask = compiled.MustChange, compiled.Ask
	return &step, nil
}

func (s *Step) compileWith(values []any) (_ *Step, problems Problems) {
	at, n := place{problems: &problems, mistakes: new(Problems)}, s.settable.node
	withValues := func(written any, of *layer) []byte {
		document := canonical(written)
		for i, setter := range s.Set {
			if setter.layer == of {
				document = setter.path.Set(document, values[i])
			}
		}
		return expr.Encode(document)
	}
	var defaults *v1alpha1.Settings
	for _, l := range n.layers {
		settings := l.settings
		if len(l.setters) > 0 {
			if settings = decodeAt[v1alpha1.Settings](at, schema.Settings(), withValues(settings, l)); settings == nil {
				return nil, problems
			}
			checkSettings(at, settings)
		}
		defaults = withDefaults(settings, defaults)
	}
	spec := decodeAt[v1alpha1.Step](at, schema.Step(), withValues(n.spec, nil))
	if spec == nil {
		return nil, problems
	}
	step, traits := *s, s.settable.traits
	if step.Ask != nil {
		step.setChoices(at, spec.Ask.Choices)
		return &step, problems
	}
	step.MustChange = patterns(at.child("mustChange"), spec.MustChange)
	step.setCommand(at, spec)
	step.setFiles(at, spec)
	traits.Entrypoint, traits.MemoryUnknown = step.ImageEntrypoint, false
	step.Settings = settingsOf(at, &spec.Settings, defaults, traits)
	step.setMemoize(at, spec)
	step.checkCoverage(at)
	if step.parts = partsOf(&step); step.Effect || step.InHook() {
		step.guardGit()
	}
	return &step, problems
}
