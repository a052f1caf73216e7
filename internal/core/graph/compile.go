package graph

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const defaultSizeLimit = 50 << 30

type compiler struct {
	graph       *Graph
	environment Environment
	// limited says that the limits on a workflow's size apply, and tooLarge that it has passed one.
	limited, tooLarge bool
	// pipeline is the one that the run follows, and root is where that is written.
	pipeline *v1alpha1.Pipeline
	root     place
	// defaulted holds the inputs whose values are the defaults of parameters.
	defaulted map[string]bool
	// unknown holds those that have no value, because a template is compiled without a caller.
	unknown []string
	nodes   map[*Step]*node
	// hookNodes holds the hooks that have steps, by index, and gitRefs what the current hook reads of git.
	hookNodes map[int]*node
	gitRefs   []expr.Ref
	// resources holds those of each step, with its defaults.
	resources []corev1.ResourceRequirements
	// names holds every step, input and declared output.
	names map[string]bool
	// settings and exprs spare a long spec the same work for each of its steps.
	settings map[settingsID]*Settings
	exprs    map[string]*expr.Expr
	// evaluated counts the operations of the expressions that have been evaluated.
	evaluated int64
}

// CompileSpec compiles a spec's workflow and checks its controls against it.
func CompileSpec(spec *v1alpha1.WorkflowRunSpec, environment Environment) (*Graph, Problems) {
	if spec.Unreadable != "" {
		return nil, Problems{{Field: "spec", Detail: spec.Unreadable}}
	}
	graph, problems := Compile(&spec.Workflow, environment)
	if problems != nil {
		return nil, problems
	}
	root := specRoot(&problems)
	duration(root.child("abandonAfter"), spec.AbandonAfter)
	duration(root.child("deadline"), spec.Deadline)
	duration(root.child("ttlAfterFinished"), spec.TTLAfterFinished)
	for i, path := range spec.Stop {
		if !graph.Has(path) {
			root.child("stop").index(i).report("there is no step %q", path)
		} else if graph.Step(path) == nil {
			root.child("stop").index(i).report("%q is one item of a step; only the step as a whole, or an item of a group, can be stopped", path)
		}
	}
	if parent := spec.Parent; parent != nil && parent.From != "" && !graph.Has(parent.From) {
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
func Compile(workflow *v1alpha1.Workflow, environment Environment) (*Graph, Problems) {
	graph := build(workflow, environment, true)
	if graph.Problems != nil {
		return nil, graph.Problems
	}
	return graph, nil
}

// CompileAccepted returns the graph of a workflow that a run has accepted. A later release may find
// problems in it. The graph then says so, and holds as much of the workflow as could be compiled.
func CompileAccepted(workflow *v1alpha1.Workflow, pinned Pinned) *Graph {
	return build(workflow, pinned.Over(Environment{}), false)
}

func build(workflow *v1alpha1.Workflow, environment Environment, limited bool) *Graph {
	graph := &Graph{Workflow: workflow, Pipeline: &workflow.Pipeline}
	graph.Scope = &Scope{Graph: graph}
	c := &compiler{
		graph: graph, environment: environment, limited: limited, root: specRoot(&graph.Problems),
		defaulted: map[string]bool{}, nodes: map[*Step]*node{}, names: map[string]bool{}, settings: map[settingsID]*Settings{}, exprs: map[string]*expr.Expr{},
	}
	if c.root.mistakes = &graph.mistakes; c.choosePipeline() {
		c.compilePipeline()
	}
	if graph.Problems = graph.Problems.distinct(); graph.Problems == nil {
		c.guardGit()
		graph.Digest = Digest([]any{workflow, graph.Pinned})
	}
	return graph
}

func (c *compiler) compilePipeline() {
	graph, before := c.graph, len(c.graph.Problems)
	graph.Pipeline, graph.Parallelism = c.pipeline, int(c.pipeline.Parallelism)
	for _, output := range c.pipeline.Outputs {
		c.names[output.Name] = true
	}
	nodes := c.outline(inlineTemplates(c.root, c.pipeline.Templates, nil))
	// Steps that could not be read would only cause more problems, about the names that they lack.
	if c.tooLarge || (len(graph.Problems) > before && c.limited && (slices.ContainsFunc(nodes, (*node).isGroup) || len(c.hookNodes) > 0)) {
		return
	}
	c.compileBudget()
	c.compileWorkspace()
	c.compileGit()
	c.compileAnchors()
	c.compileSupersede()
	c.compileRunLocks()
	findPipelineMistakes(c.root, c.pipeline)
	if c.compileScope(graph.Scope, nodes) {
		sees := visible{scope: graph.Scope, after: graph.End, inputs: c.knownInputs()}
		c.compileServices(c.root, graph.Scope, c.pipeline.Services, nodes)
		c.completeScope(graph.Scope, sees)
		graph.Outputs = c.compileOutputs(c.root, c.pipeline.Outputs, sees)
		sees.event = true
		c.compileHooks(sees)
	}
	if graph.Workflow.DryRun {
		// Both have been checked. Hooks would tell of work that was not done, and supersede would cancel real runs.
		graph.Hooks, graph.Supersede = nil, ""
	}
}

func (n *node) isGroup() bool { return n.spec.Steps != nil || n.spec.Uses != "" }

func (c *compiler) compileInputs() {
	c.graph.Inputs = map[string]any{}
	for _, name := range findKeyMistakes(c.root.child("inputs"), c.graph.Workflow.Inputs) {
		c.graph.Inputs[name], c.names[name] = Decode(c.graph.Workflow.Inputs[name]), true
		findValueMistakes(c.root.child("inputs", name), c.graph.Inputs[name])
	}
	for _, name := range c.environment.unknownInputs {
		c.graph.Inputs[name], c.names[name], c.unknown = nil, true, append(c.unknown, name)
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
	for _, meter := range slices.Sorted(maps.Keys(c.pipeline.Budget)) {
		at := c.root.child("budget", meter)
		if _, added := c.graph.Workflow.Budget[meter]; added {
			at = at.inRun().child("budget", meter)
		}
		c.graph.Budget[meter] = limitOf(at, meter, c.pipeline.Budget[meter])
	}
}

// limitOf reads one entry of a budget.
func limitOf(at place, meter string, written apiextensionsv1.JSON) float64 {
	text := string(expr.Render(Decode(written)))
	if meter == protocol.TimeMeter {
		return duration(at, v1alpha1.Duration(text)).Seconds()
	}
	limit, err := json.Number(text).Float64()
	if err != nil || limit < 0 || math.IsNaN(limit) || math.IsInf(limit, 0) {
		at.report("%q is not a plain number such as 25 or 2.50", text)
	}
	return limit
}

func (c *compiler) compileWorkspace() {
	c.graph.SizeLimit = defaultSizeLimit
	workspace := c.pipeline.Workspace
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
