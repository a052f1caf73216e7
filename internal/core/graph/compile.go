package graph

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	defaultSizeLimit       = 50 << 30
	defaultItemParallelism = 100
)

type compiler struct {
	workflow *v1alpha1.Workflow
	graph    *Graph
	root     place
	// names holds every step, input and declared output.
	names map[string]bool
	// settings and exprs spare a long spec the same work for each of its steps.
	settings map[string]*Settings
	exprs    map[string]*expr.Expr
}

// CompileSpec compiles a spec's workflow and checks its controls against it.
func CompileSpec(spec *v1alpha1.WorkflowRunSpec) (*Graph, Problems) {
	if spec.Unreadable != "" {
		return nil, Problems{{Field: "spec", Detail: spec.Unreadable}}
	}
	graph, problems := Compile(&spec.Workflow)
	if problems != nil {
		return nil, problems
	}
	root := specRoot(&problems)
	duration(root.child("abandonAfter"), spec.AbandonAfter)
	duration(root.child("ttlAfterFinished"), spec.TTLAfterFinished)
	for i, name := range spec.Stop {
		if graph.Step(name) == nil {
			root.child("stop").index(i).report("there is no step %q", name)
		}
	}
	if parent := spec.Parent; parent != nil && parent.From != "" && graph.Step(parent.From) == nil {
		root.child("parent", "from").report("there is no step %q", parent.From)
	}
	if spec.Purge && !spec.Clean {
		root.child("purge").report("purge is part of clean, which is not set")
	}
	if problems != nil {
		return nil, problems
	}
	return graph, nil
}

// Compile returns the workflow's graph, or what is wrong with it. The graph keeps the workflow.
func Compile(workflow *v1alpha1.Workflow) (*Graph, Problems) {
	c := newCompiler(workflow)
	if c.checkSize() {
		c.compile()
	}
	if c.graph.Problems != nil {
		return nil, c.graph.Problems
	}
	return c.graph, nil
}

// CompileAccepted returns the graph of a workflow that a run has accepted. A later release may find
// problems in it. The graph then says so, and holds as much of the workflow as could be compiled.
func CompileAccepted(workflow *v1alpha1.Workflow) *Graph {
	c := newCompiler(workflow)
	c.compile()
	return c.graph
}

func newCompiler(workflow *v1alpha1.Workflow) *compiler {
	graph := &Graph{Workflow: workflow, Parallelism: int(workflow.Parallelism), byName: map[string]*Step{}}
	return &compiler{
		workflow: workflow,
		graph:    graph,
		root:     specRoot(&graph.Problems),
		names:    map[string]bool{},
		settings: map[string]*Settings{},
		exprs:    map[string]*expr.Expr{},
	}
}

func (c *compiler) compile() {
	workflow := c.workflow
	c.compileInputs()
	c.compileBudget()
	c.compileWorkspace()
	if workflow.Defaults != nil {
		checkSettings(c.root.child("defaults"), workflow.Defaults)
	}
	c.compileGit()
	c.compileAnchors()
	steps := make([]*Step, len(workflow.Steps))
	for i := range workflow.Steps {
		steps[i] = c.compileStep(i)
	}
	if c.link(steps) {
		for _, step := range steps {
			c.compileExpressions(step)
			c.checkFixers(step)
			step.parts = partsOf(step)
		}
		c.compileHooks()
	}
	if c.graph.Problems == nil {
		c.guardGit()
		c.graph.Digest = content.Sum(expr.Encode(canonical(workflow)))
	}
}

func (c *compiler) at(index int) place {
	at := c.root.child("steps").index(index)
	at.step = c.workflow.Steps[index].Name
	return at
}

func (c *compiler) compileInputs() {
	c.graph.Inputs = map[string]any{}
	for name, value := range c.workflow.Inputs {
		c.graph.Inputs[name] = Decode(value)
		c.names[name] = true
	}
	c.graph.InputsDigest = content.Sum(expr.Encode(c.graph.Inputs))
}

// Decode returns a free-form field as a JSON value. Null is stored as no bytes at all.
func Decode(value apiextensionsv1.JSON) any {
	decoded, _ := protocol.DecodeJSON(value.Raw)
	return decoded
}

func (c *compiler) compileBudget() {
	c.graph.Budget = Budget{}
	for _, meter := range slices.Sorted(maps.Keys(c.workflow.Budget)) {
		at := c.root.child("budget", meter)
		text := string(expr.Render(Decode(c.workflow.Budget[meter])))
		if meter == protocol.TimeMeter {
			c.graph.Budget[meter] = duration(at, v1alpha1.Duration(text)).Seconds()
			continue
		}
		limit, err := json.Number(text).Float64()
		if err != nil || limit < 0 || math.IsNaN(limit) || math.IsInf(limit, 0) {
			at.report("%q is not a plain number such as 25 or 2.50", text)
		}
		c.graph.Budget[meter] = limit
	}
}

func (c *compiler) compileWorkspace() {
	c.graph.SizeLimit = defaultSizeLimit
	workspace := c.workflow.Workspace
	if workspace == nil {
		return
	}
	c.graph.Exclude = patterns(c.root.child("workspace", "exclude"), workspace.Exclude)
	if workspace.SizeLimit != nil {
		if c.graph.SizeLimit = workspace.SizeLimit.Value(); workspace.SizeLimit.CmpInt64(1) < 0 {
			c.root.child("workspace", "sizeLimit").report("%s is less than a byte; write a size such as 500Mi", workspace.SizeLimit)
		}
	}
}

func (c *compiler) compileStep(index int) *Step {
	spec, at := &c.workflow.Steps[index], c.at(index)
	step := &Step{
		Name: spec.Name, Index: index, Script: script(spec.Run),
		Command: slices.Concat(spec.Command, spec.Args), ImageEntrypoint: len(spec.Command) == 0 && spec.Args != nil,
		AllowFailure: spec.AllowFailure, Effect: spec.Effect, Confirm: script(spec.Confirm),
	}
	if c.graph.byName[step.Name] != nil {
		at.child("name").report("another step has this name")
	}
	c.graph.byName[step.Name], c.names[step.Name] = step, true
	if spec.Confirm != "" && !spec.Effect {
		at.child("confirm").report("only a step with effect: true can have confirm")
	}
	if spec.Ask != nil {
		compileAsk(at, spec, step)
		return step
	}
	if (spec.Run == "") == (len(spec.Command) == 0 && spec.Args == nil) {
		at.report("a step needs exactly one of run, command and ask; args go with command, or alone for the image's entrypoint")
	}
	traits := traits{Check: spec.Check != nil, Entrypoint: step.ImageEntrypoint}
	if spec.Effect {
		traits.GitSecret = c.gitSecret()
	}
	step.Settings = c.compileSettings(at, &spec.Settings, traits)
	c.warnOfReferences(at, spec, step.Settings)
	step.Check, step.MustChange = compileCheck(at, spec), patterns(at.child("mustChange"), spec.MustChange)
	for i, output := range spec.Outputs {
		c.names[output.Name] = true
		if len(output.Choices) > 0 && (output.Type == protocol.TypeJSON || output.Type == protocol.TypeBoolean) {
			at.child("outputs").index(i).child("choices").report("an output of type %s cannot have choices", output.Type)
		}
		step.Outputs = append(step.Outputs, protocol.Output{
			Name: output.Name, Type: cmp.Or(output.Type, protocol.TypeString), Choices: output.Choices,
			FromStdout: output.From == "stdout",
		})
	}
	return step
}

func compileAsk(at place, spec *v1alpha1.Step, step *Step) {
	step.Ask = &Ask{
		Question: spec.Ask.Question, Choices: spec.Ask.Choices, Fix: spec.Ask.Fix,
		Timeout: duration(at.child("ask", "timeout"), spec.Ask.Timeout),
	}
	step.Settings = &Settings{}
	step.Outputs = []protocol.Output{{Name: OutputExpired, Type: protocol.TypeBoolean}}
	if spec.Timeout != "" {
		at.child("timeout").report("a question's time limit is ask.timeout")
	}
	runs := spec.Run != "" || spec.Command != nil || spec.Args != nil || spec.ForEach != nil || spec.Outputs != nil || spec.Effect
	if runs || spec.Check != nil || spec.MustChange != nil {
		at.child("ask").report("an ask runs nothing, so it cannot have run, command, forEach, outputs, effect, check or mustChange")
	}
}

// script undoes what Windows editors do to a file, which no shell would understand.
func script(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
}

func duration(at place, text v1alpha1.Duration) time.Duration {
	parsed, err := text.Parse()
	if err != nil {
		at.report("%v", err)
	}
	return parsed
}
