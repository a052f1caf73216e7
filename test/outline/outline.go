// Package outline is what the simulation and the property tests know of a pipeline without asking the compiler
// or the engine. It holds the steps as a tree, edits that tree at random, and works out which tasks it comes to.
package outline

import (
	"encoding/json"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

const (
	// Parameter is the one parameter of every template.
	Parameter = "p"
	// Value is the variable in which a step takes its item, its pass or its template's parameter.
	Value = "VALUE"
	// inlinePrefix starts the name of a template in spec.templates. Any other is a stored one.
	inlinePrefix = "inline-"
)

// Step is a step with the steps inside it. The run itself is a group without a name.
type Step struct {
	v1alpha1.Step
	// Body holds the steps of a group, whether they are written in place or in the template that it uses.
	Body []*Step
}

// Templates holds stored templates by name.
type Templates = map[string]*v1alpha1.TemplateSpec

type inlineTemplate struct {
	Name                  string `json:"name"`
	v1alpha1.TemplateSpec `json:",inline"`
}

// JSON returns a value as a spec holds it.
func JSON(value any) apiextensionsv1.JSON {
	raw, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return apiextensionsv1.JSON{Raw: raw}
}

func decode[T any](raw ...apiextensionsv1.JSON) []T {
	values := make([]T, len(raw))
	for i := range raw {
		if err := json.Unmarshal(raw[i].Raw, &values[i]); err != nil {
			panic(err)
		}
	}
	return values
}

// IsGroup reports whether the step has steps.
func (s *Step) IsGroup() bool { return s.Body != nil }

func (s *Step) isStored() bool { return s.Uses != "" && !strings.HasPrefix(s.Uses, inlinePrefix) }

// hasGate reports whether the step is or holds a check, or a question with approvers.
func (s *Step) hasGate() bool {
	return s.Check != nil || (s.Ask != nil && s.Ask.Approvers != nil) || slices.ContainsFunc(s.Body, (*Step).hasGate)
}

// Read returns the tree of a workflow. It shares no memory with it.
func Read(workflow *v1alpha1.Workflow, stored Templates) *Step {
	var read func(spec v1alpha1.Step, inline []inlineTemplate) *Step
	read = func(spec v1alpha1.Step, inline []inlineTemplate) *Step {
		step, body := &Step{Step: *spec.DeepCopy()}, decode[v1alpha1.Step](spec.Steps...)
		step.Steps, step.Outputs = nil, nil
		if step.isStored() {
			body, inline = stored[spec.Uses].Steps, decode[inlineTemplate](stored[spec.Uses].Templates...)
		} else if spec.Uses != "" {
			body = inline[slices.IndexFunc(inline, func(t inlineTemplate) bool { return t.Name == spec.Uses })].Steps
		}
		for _, inner := range body {
			step.Body = append(step.Body, read(inner, inline))
		}
		return step
	}
	root, inline := read(v1alpha1.Step{Uses: workflow.Template}, nil), decode[inlineTemplate](workflow.Templates...)
	for _, spec := range workflow.Steps {
		root.Body = append(root.Body, read(spec, inline))
	}
	return root
}

// Write puts the tree of a run in a workflow, and returns the stored templates that it needs.
func (s *Step) Write(workflow *v1alpha1.Workflow) Templates {
	stored := Templates{}
	workflow.Template, workflow.Steps, workflow.Templates = s.Uses, nil, nil
	if s.Uses == "" {
		workflow.Steps = s.writeBody(&workflow.Templates, stored)
	} else {
		s.write(nil, stored)
	}
	return stored
}

func (s *Step) writeBody(inline *[]apiextensionsv1.JSON, stored Templates) (body []v1alpha1.Step) {
	for _, inner := range s.Body {
		body = append(body, inner.write(inline, stored))
	}
	return body
}

// write returns a step as a spec has it. A group has one output, which is all that its last step gives.
func (s *Step) write(inline *[]apiextensionsv1.JSON, stored Templates) v1alpha1.Step {
	spec := *s.DeepCopy()
	if !s.IsGroup() {
		return spec
	}
	output := v1alpha1.ComputedOutput{Name: "last", Value: "steps." + s.Body[len(s.Body)-1].Name}
	template := &v1alpha1.TemplateSpec{Parameters: []v1alpha1.Parameter{{Name: Parameter, Default: new(JSON(defaultArgument))}}}
	switch template.Outputs = []v1alpha1.ComputedOutput{output}; {
	case s.isStored():
		template.Steps, stored[s.Uses] = s.writeBody(&template.Templates, stored), template
	case s.Uses != "":
		template.Steps = s.writeBody(inline, stored)
		*inline = append(*inline, JSON(inlineTemplate{s.Uses, *template}))
	default:
		spec.Outputs = []v1alpha1.Output{{Name: output.Name, Value: output.Value}}
		for _, inner := range s.writeBody(inline, stored) {
			spec.Steps = append(spec.Steps, JSON(inner))
		}
	}
	return spec
}

// Place is a step, and what it may refer to where it stands.
type Place struct {
	*Step
	// Path has no keys.
	Path string
	// Group holds the step at Index.
	Group        *Step
	Index, Depth int
	// Earlier holds the steps before it that it can name, and Variables those of item, pass and inputs.p that it can read.
	Earlier   []*Step
	Variables []string
	// Stored says that it is written in a stored template, and MayFail that a group around it has allowFailure.
	Stored, MayFail bool
}

// Places lists the steps of a run, each group followed by its own.
func (s *Step) Places() []Place { return Place{Step: s}.inside() }

func (p Place) inside() (places []Place) {
	if p.Uses != "" && p.Depth > 0 {
		p.Earlier, p.Variables = nil, []string{parameterVariable}
	}
	for i, step := range p.Body {
		place := Place{
			Step: step, Path: strings.TrimPrefix(p.Path+"/"+step.Name, "/"), Group: p.Step, Index: i, Depth: p.Depth + 1,
			Earlier: slices.Concat(p.Earlier, p.ancestors(i)), Variables: slices.Clone(p.Variables),
			Stored: p.Stored || p.isStored(), MayFail: p.MayFail || p.AllowFailure,
		}
		if step.ForEach != nil {
			place.Variables = append(place.Variables, "item")
		} else if step.Loop != nil {
			place.Variables = append(place.Variables, "pass")
		}
		places = append(append(places, place), place.inside()...)
	}
	return places
}

// ancestors returns the steps of a group that come before the one at an index.
func (s *Step) ancestors(index int) []*Step {
	needed := map[*Step]bool{s.Body[index]: true}
	for i := index; i > 0; i-- {
		for _, above := range s.Body[:i] {
			step := s.Body[i]
			needed[above] = needed[above] || (needed[step] && (step.Needs == nil || slices.Contains(step.Needs, above.Name)))
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Body[:index]), func(above *Step) bool { return !needed[above] })
}

// Producers names the earlier steps that can mend what a check finds.
func (p Place) Producers() (names []string) {
	for _, step := range p.Earlier {
		if step.Ask == nil && step.Check == nil {
			names = append(names, step.Name)
		}
	}
	return names
}
