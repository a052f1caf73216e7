package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// Pinned is what a run has read from outside its spec. The journal keeps it with the accepted workflow.
type Pinned struct {
	// Templates holds the RunTemplates and ClusterRunTemplates that the workflow uses, by the names that it has for them.
	Templates map[string]*v1alpha1.TemplateSpec `json:"templates,omitempty"`
	// Run is set if an expression reads the variable run.
	Run *RunInfo `json:"run,omitempty"`
}

// RunInfo is what expressions read as run.
type RunInfo struct {
	Name      string            `json:"name"`
	Namespace string            `json:"namespace"`
	Labels    map[string]string `json:"labels,omitempty"`
}

// Value returns the information as a JSON value.
func (r *RunInfo) Value() map[string]any {
	labels := make(map[string]any, len(r.Labels))
	for name, value := range r.Labels {
		labels[name] = value
	}
	return map[string]any{"name": r.Name, "namespace": r.Namespace, "labels": labels}
}

// Environment is what a workflow may read from outside its spec.
type Environment struct {
	// Template returns the template with a name, or nil if there is none. An error says why it cannot be used.
	// If Template is nil, there are none.
	Template func(name string) (*v1alpha1.TemplateSpec, error)
	Run      RunInfo
	// Pacer paces the work on expressions. A graph is of no use if it has returned an error.
	Pacer expr.Pacer

	// noCaller says that a template is compiled by itself.
	noCaller bool
	// unknownInputs names inputs that the run will have, and whose values are not known yet.
	unknownInputs []string
}

// Over returns an environment that has what is pinned, and otherwise what live has.
func (p Pinned) Over(live Environment) Environment {
	return Environment{Run: *cmp.Or(p.Run, &live.Run), Pacer: live.Pacer, Template: func(name string) (*v1alpha1.TemplateSpec, error) {
		if pinned := p.Templates[name]; pinned != nil || live.Template == nil {
			return pinned, nil
		}
		return live.Template(name)
	}}
}

// Digest returns a digest that is equal for equal parts of a spec, however their free-form JSON is spelt.
func Digest(value any) content.Digest { return content.Sum(expr.Encode(canonical(value))) }

// fetch pins a stored template and returns it, or reports why it cannot and returns nil.
func (c *compiler) fetch(at place, name string) *v1alpha1.TemplateSpec {
	pinned := &c.graph.Pinned
	switch spec, err := pinned.Over(c.environment).Template(name); {
	case err != nil:
		at.report("template %s cannot be read: %v", name, err)
	case spec == nil:
		what := "no RunTemplate " + name + " in this namespace"
		if bare, clusterWide := strings.CutPrefix(name, v1alpha1.ClusterTemplatePrefix); clusterWide {
			what = "no ClusterRunTemplate " + bare
		}
		at.reportMissing(name, "there is "+what)
	default:
		if pinned.Templates == nil {
			pinned.Templates = map[string]*v1alpha1.TemplateSpec{}
		}
		pinned.Templates[name] = spec
		return spec
	}
	return nil
}

// runWideFields names the fields of a pipeline that a group cannot have.
func runWideFields(p *v1alpha1.Pipeline) []string {
	return fieldsSet(map[string]bool{
		"git": p.Git != nil, "anchors": p.Anchors != nil, "hooks": p.Hooks != nil, "budget": p.Budget != nil,
		"workspace": p.Workspace != nil, "parallelism": p.Parallelism != 0, "supersede": p.Supersede != "",
	})
}

func fieldsSet(isSet map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(isSet)), func(field string) bool { return !isSet[field] })
}

// choosePipeline sets the pipeline that the run follows: its own or its template's, after set and with what
// the run adds. It reports whether there is one.
func (c *compiler) choosePipeline() bool {
	workflow, own := c.graph.Workflow, c.root
	c.compileInputs()
	c.pipeline = &workflow.Pipeline
	if workflow.Template == "" {
		c.applyRunSet()
		return true
	}
	added := &workflow.Pipeline
	for _, field := range fieldsSet(map[string]bool{
		"steps": added.Steps != nil, "git": added.Git != nil, "anchors": added.Anchors != nil, "workspace": added.Workspace != nil,
		"parallelism": added.Parallelism != 0, "outputs": added.Outputs != nil, "set": added.Set != nil, "templates": added.Templates != nil,
		"services": added.Services != nil,
	}) {
		own.child(field).report("a run with a template may add only inputs, defaults, budget, hooks, locks and supersede")
	}
	template := c.fetch(own.child("template"), workflow.Template)
	if template == nil {
		return false
	}
	c.root, c.pipeline = own.inTemplate(workflow.Template), &template.Pipeline
	c.addNames(template)
	if parameters := compileParameters(c.root, template); c.environment.noCaller {
		c.bindDefaults(parameters)
	} else if !c.bindInputs(own.child("inputs"), parameters) {
		return false
	}
	c.applyRunSet()
	merged := *c.pipeline
	if added.Defaults != nil {
		checkSettings(own.child("defaults"), added.Defaults)
		merged.Defaults = withDefaults(added.Defaults, merged.Defaults)
	}
	merged.Budget = maps.Collect(maps.All(merged.Budget))
	maps.Copy(merged.Budget, added.Budget)
	merged.Hooks, c.pipeline = slices.Concat(merged.Hooks, added.Hooks), &merged
	return true
}

// addNames makes the names that a template declares known to expressions.
func (c *compiler) addNames(template *v1alpha1.TemplateSpec) {
	for _, parameter := range template.Parameters {
		c.names[parameter.Name] = true
	}
	for _, output := range template.Outputs {
		c.names[output.Name] = true
	}
}

// bindInputs holds the run's inputs to its template's parameters, adds their defaults, and reports whether they fit.
func (c *compiler) bindInputs(at place, parameters []Parameter) bool {
	before := len(*at.problems)
	checkArguments(at, c.graph.Workflow.Template, parameters, slices.Sorted(maps.Keys(c.graph.Inputs)))
	for _, parameter := range parameters {
		if value, given := c.graph.Inputs[parameter.Name]; !given {
			c.graph.Inputs[parameter.Name], c.defaulted[parameter.Name] = parameter.Default, true
		} else if err := parameter.Check(value); err != nil && !slices.Contains(c.unknown, parameter.Name) {
			at.child(parameter.Name).report("%v", err)
		}
	}
	return len(*at.problems) == before
}
