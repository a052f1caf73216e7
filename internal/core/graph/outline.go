package graph

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/schema"
)

// Limits on a workflow with its groups and templates written out.
const (
	// MaxDepth is how many groups may lie inside each other.
	MaxDepth       = 10
	maxDefinitions = 20_000
)

// node is a step as it is written, with the place where that is.
type node struct {
	spec *v1alpha1.Step
	at   place
	// layers holds the defaults that apply to it, the weakest first.
	layers []*layer
	// body is set for a group.
	body *body
}

// body is the steps of a run, a group or a template.
type body struct {
	nodes []*node
	// template is the one that the group uses, and at is where it or the group is written.
	template *v1alpha1.TemplateSpec
	at       place
	// layers holds the defaults that the group and its template add.
	inner, outer *layer
}

// layer is the defaults of a run, a group or a template, and what its set adds to them.
type layer struct {
	settings *v1alpha1.Settings
	set      map[string]string
	setters  []Setter
	// merged is the settings on top of all layers below, and size what that weighs.
	merged *v1alpha1.Settings
	size   int64
}

// namedTemplate is a template, with the inline templates that its steps can use.
type namedTemplate struct {
	spec   *v1alpha1.TemplateSpec
	at     place
	beside map[string]*namedTemplate
}

// outliner writes a workflow out in full: it decodes the steps of groups, and puts in those of templates.
// It stops early if the outcome would be too large to compile.
type outliner struct {
	*compiler
	steps int
	// using holds the templates that are being written out, outermost first, and usedAs their names.
	using  []*namedTemplate
	usedAs []string
	// stored and decoded spare a template that is used often the same work each time.
	stored  map[string]*namedTemplate
	decoded map[*apiextensionsv1.JSON]*v1alpha1.Step
	weighed map[settingsID]bool
	weight  int64
}

// outline returns the run's own steps.
func (c *compiler) outline(templates map[string]*namedTemplate) []*node {
	o := &outliner{compiler: c, stored: map[string]*namedTemplate{}, decoded: map[*apiextensionsv1.JSON]*v1alpha1.Step{}, weighed: map[settingsID]bool{}}
	if name := c.graph.Workflow.Template; name != "" {
		o.using, o.usedAs = []*namedTemplate{o.storedTemplate(c.root, name)}, []string{name}
	}
	base := newLayer(c.root.child("defaults"), c.pipeline.Defaults, nil, nil)
	c.resources = append(c.resources, resourcesOf(base.merged, base.merged))
	o.weight = base.size * int64(len(c.pipeline.Anchors)+len(c.pipeline.Hooks))
	c.hookNodes = map[int]*node{}
	for i, hook := range c.pipeline.Hooks {
		if hook.Steps != nil {
			n := &node{spec: groupOfHook(hook), at: c.hookPlace(i), layers: []*layer{base}}
			n.body, c.hookNodes[i] = o.group(n, templates, 1), n
		}
	}
	return o.list(c.root, pointers(c.pipeline.Steps), []*layer{base}, templates, 0)
}

func pointers(steps []v1alpha1.Step) []*v1alpha1.Step {
	specs := make([]*v1alpha1.Step, len(steps))
	for i := range steps {
		specs[i] = &steps[i]
	}
	return specs
}

func newLayer(at place, settings *v1alpha1.Settings, set map[string]string, below *layer) *layer {
	l := &layer{settings: cmp.Or(settings, &v1alpha1.Settings{}), set: set}
	checkSettings(at, l.settings)
	findSettingsMistakes(at, l.settings)
	if l.merged = l.settings; below != nil {
		l.merged = withDefaults(l.settings, below.merged)
	}
	l.size = weigh(l.merged, expr.Encode(l.merged))
	return l
}

func (o *outliner) list(owner place, specs []*v1alpha1.Step, layers []*layer, templates map[string]*namedTemplate, depth int) (nodes []*node) {
	for i, spec := range specs {
		if spec == nil || o.tooLarge {
			continue
		}
		n := &node{spec: spec, at: owner.child("steps").index(i).forStep(spec.Name), layers: layers}
		o.names[spec.Name] = true
		for _, output := range spec.Outputs {
			o.names[output.Name] = true
		}
		switch o.count(n); {
		case spec.Steps == nil && spec.Uses == "":
			o.resources = append(o.resources, resourcesOf(layers[len(layers)-1].merged, &spec.Settings))
		case depth == MaxDepth:
			n.at.report("groups and templates may lie at most %d deep inside each other", MaxDepth)
		default:
			n.body = o.group(n, templates, depth+1)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// count adds a step to the size of the workflow. Each step whose settings differ from those of the others
// gets a copy of the defaults, so a spec that fits etcd could fill the manager's memory.
func (o *outliner) count(n *node) {
	defaults, encoded := n.layers[len(n.layers)-1], expr.Encode(&n.spec.Settings)
	if id := (settingsID{defaults: defaults, own: string(encoded)}); !o.weighed[id] {
		o.weighed[id], o.weight = true, o.weight+defaults.size+weigh(&n.spec.Settings, encoded)
	}
	switch o.steps++; {
	case !o.limited:
	case o.steps > maxDefinitions:
		o.tooLarge = true
		o.root.child("steps").report("with all groups and templates written out, there are more than %d steps", maxDefinitions)
	case o.weight > maxSettingsSize:
		o.tooLarge = true
		o.root.child("steps").report("with the defaults applied, their settings come to more than %d MiB; "+
			"shorten the defaults, or let steps differ only in run, command and with", maxSettingsSize>>20)
	}
}

// group returns the body of a group, or nil if it has none that can be used.
func (o *outliner) group(n *node, templates map[string]*namedTemplate, depth int) *body {
	b, layers := &body{at: n.at}, slices.Clip(n.layers)
	push := func(at place, settings *v1alpha1.Settings, set map[string]string) *layer {
		if settings == nil && set == nil {
			return &layer{}
		}
		layers = append(layers, newLayer(at, settings, set, layers[len(layers)-1]))
		o.weight += layers[len(layers)-1].size
		return layers[len(layers)-1]
	}
	specs := o.decodeSteps(n)
	if b.inner = new(layer); n.spec.Uses != "" {
		used := o.use(n, templates)
		if used == nil {
			return nil
		}
		o.using, o.usedAs = append(o.using, used), append(o.usedAs, n.spec.Uses)
		defer func() { o.using, o.usedAs = o.using[:len(o.using)-1], o.usedAs[:len(o.usedAs)-1] }()
		b.template, b.at, specs, templates = used.spec, used.at, pointers(used.spec.Steps), used.beside
		b.at.step = n.at.step
		b.inner = push(b.at.child("defaults"), used.spec.Defaults, used.spec.Set)
		o.addNames(used.spec)
	}
	var defaults *v1alpha1.Settings
	if n.spec.Defaults != nil {
		defaults = decodeAt[v1alpha1.Settings](n.at.child("defaults"), schema.Settings(), n.spec.Defaults.Raw)
	}
	b.outer = push(n.at.child("defaults"), defaults, n.spec.Set)
	b.nodes = o.list(b.at, specs, layers, templates, depth)
	return b
}

func (o *outliner) decodeSteps(n *node) []*v1alpha1.Step {
	specs := make([]*v1alpha1.Step, len(n.spec.Steps))
	for i := range n.spec.Steps {
		raw := &n.spec.Steps[i]
		if _, known := o.decoded[raw]; !known {
			o.decoded[raw] = decodeAt[v1alpha1.Step](n.at.child("steps").index(i), schema.Step(), raw.Raw)
		}
		specs[i] = o.decoded[raw]
	}
	return specs
}

// use returns the template that a step uses, or nil if it cannot.
func (o *outliner) use(n *node, templates map[string]*namedTemplate) *namedTemplate {
	at, used := n.at.child("uses"), templates[n.spec.Uses]
	if used == nil {
		used = o.storedTemplate(at, n.spec.Uses)
	}
	if used == nil || used.spec == nil {
		return nil
	}
	if i := slices.Index(o.using, used); i >= 0 {
		at.report("a template cannot use itself: %s uses %s; to repeat steps, give their group a loop", strings.Join(o.usedAs[i:], " uses "), n.spec.Uses)
		return nil
	}
	if fields := runWideFields(&used.spec.Pipeline); len(fields) > 0 {
		at.report("template %s has %s, which only a whole run can have; start it with spec.template", n.spec.Uses, strings.Join(fields, " and "))
	}
	return used
}

// storedTemplate returns a RunTemplate or a ClusterRunTemplate, or nil.
func (o *outliner) storedTemplate(at place, name string) *namedTemplate {
	if o.stored[name] == nil {
		if spec := o.fetch(at, name); spec != nil {
			o.stored[name] = &namedTemplate{spec: spec, at: at.inTemplate(name), beside: inlineTemplates(at.inTemplate(name), spec.Templates, nil)}
		}
	}
	return o.stored[name]
}

// inlineTemplates decodes the templates that a pipeline holds. They can use each other, and those around them.
func inlineTemplates(owner place, written []apiextensionsv1.JSON, around map[string]*namedTemplate) map[string]*namedTemplate {
	if len(written) == 0 {
		return around
	}
	templates, own := maps.Collect(maps.All(around)), []*namedTemplate{}
	for i, raw := range written {
		at := owner.child("templates").index(i)
		fields, _ := Decode(raw).(map[string]any)
		name, _ := fields["name"].(string)
		if name == "" || templates[name] != around[name] {
			at.child("name").report("each template needs a name of its own")
			continue
		}
		delete(fields, "name")
		templates[name] = &namedTemplate{spec: decodeAt[v1alpha1.TemplateSpec](at, schema.Template(), expr.Encode(fields)), at: at}
		own = append(own, templates[name])
	}
	for _, template := range own {
		if template.spec != nil {
			template.beside = inlineTemplates(template.at, template.spec.Templates, templates)
		}
	}
	return templates
}

// decodeAt decodes a part of the spec that the API server has not checked, or reports why it cannot and returns nil.
func decodeAt[T any](at place, described schema.Schema, text []byte) *T {
	decoded := new(T)
	faults := described.Decode(text, decoded)
	for _, fault := range faults {
		field := at.below(fault.Field)
		field.report("%s", cmp.Or(SetHint(field.problem("").Field, fault.Text), fault.Detail))
	}
	if faults != nil {
		return nil
	}
	return decoded
}
