package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// source is an object of a file.
type source struct {
	// Object is what to send, with the defaults that the API server would give it.
	Object *unstructured.Unstructured
	// Graph is nil if a template that it uses has problems, or the user may not read one.
	Graph *graph.Graph
	// Warnings holds what is allowed but probably not meant.
	Warnings Problems

	file     *File
	document document
}

// Manifest is a run.
type Manifest struct {
	source
	// Run is Object for reading: Go's types would not write it back unchanged.
	Run *v1alpha1.WorkflowRun
}

// Templates returns those that the run's file holds.
func (m *Manifest) Templates() []*Template { return m.file.Templates }

// Template is a RunTemplate or a ClusterRunTemplate.
type Template struct {
	source
	// Spec is nil if the API server would refuse the template.
	Spec *v1alpha1.TemplateSpec
}

// IsClusterWide reports whether it is a ClusterRunTemplate.
func (t *Template) IsClusterWide() bool {
	return strings.EqualFold(t.Object.GetKind(), v1alpha1.ClusterTemplateKind)
}

// Name returns the name by which a spec refers to it.
func (t *Template) Name() string {
	if t.IsClusterWide() {
		return v1alpha1.ClusterTemplatePrefix + t.Object.GetName()
	}
	return t.Object.GetName()
}

func (t *Template) admit() {
	kind, decoded := v1alpha1.TemplateKind, &v1alpha1.RunTemplate{}
	if t.IsClusterWide() {
		kind = v1alpha1.ClusterTemplateKind
	}
	if t.isWrittenAs(kind) && t.decode(decoded) {
		t.Spec = &decoded.Spec
	}
}

// admit applies the overrides, and reports whether the API server would accept the run.
func (m *Manifest) admit(overrides Overrides, template func(name string) (*v1alpha1.TemplateSpec, error)) bool {
	if !m.isWrittenAs(v1alpha1.RunKind) {
		return false
	}
	var parameters []v1alpha1.Parameter
	if name, _, _ := unstructured.NestedString(m.Object.Object, "spec", "template"); name != "" && len(overrides.Inputs) > 0 {
		if spec, _ := template(name); spec != nil { // compiling meets the same error
			parameters = spec.Parameters
		}
	}
	m.Run = &v1alpha1.WorkflowRun{}
	return m.report(overrides.apply(m.Object, parameters)...) && m.decode(m.Run)
}

// isWrittenAs reports whether the object says that it is of a kind, and has the values that its author wrote.
func (s *source) isWrittenAs(kind string) bool {
	if !s.report(s.document.changed...) {
		return false // other checks would speak of values that the user never wrote
	}
	var problems Problems
	for _, field := range [][2]string{{"apiVersion", v1alpha1.GroupVersion.String()}, {"kind", kind}} {
		if s.Object.Object[field[0]] != field[1] {
			problems = append(problems, Problem{Field: field[0], Detail: "must be " + field[1]})
		}
	}
	return s.report(problems...)
}

// decode does to the object what the API server would, and reports whether that would accept it.
func (s *source) decode(into any) bool {
	// The schema says nothing of metadata.
	for _, field := range []string{"name", "namespace"} {
		value, _, _ := unstructured.NestedFieldNoCopy(s.Object.Object, "metadata", field)
		if _, isText := value.(string); value != nil && !isText {
			return s.report(Problem{Field: "metadata." + field, Detail: fmt.Sprintf("must be text, and YAML reads this as %v; put it in quotes", value)})
		}
	}
	if !s.report(schemas[s.Object.GetKind()]().admit(s.Object)...) {
		return false
	}
	encoded, err := json.Marshal(s.Object)
	if err = cmp.Or(err, json.Unmarshal(encoded, into)); err != nil {
		return s.report(Problem{Detail: err.Error()})
	}
	return true
}

// report adds problems to the object's file, and reports whether there were none.
func (s *source) report(problems ...Problem) bool {
	for _, problem := range problems {
		s.file.Problems = append(s.file.Problems, s.place(problem))
	}
	return len(problems) == 0
}

// place gives a problem its file and line.
func (s *source) place(problem Problem) Problem {
	problem.File, problem.Line = s.file.Name, cmp.Or(problem.Line, s.document.line(problem.Field))
	return problem
}
