// Package manifest reads WorkflowRuns from a file as kubectl would, and puts them through the checks
// of the API server and the manager. It needs no cluster.
package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Manifest is a valid run, with the defaults that the API server would give it.
type Manifest struct {
	// Object is what to send. Run is the same for reading: Go's types would not write it back unchanged.
	Object *unstructured.Unstructured
	Run    *v1alpha1.WorkflowRun
	// Warnings holds what is allowed but probably not meant.
	Warnings Problems
}

// File is what a file holds.
type File struct {
	Runs []*Manifest
	// Others holds the kinds of its other objects, which are not checked.
	Others []string
}

// Overrides change each run before it is checked.
type Overrides struct {
	Name string
	// Inputs holds text, or JSON for an input to which the file gives a value that is not text.
	Inputs map[string]string
}

// Problem is one thing wrong with a file.
type Problem struct {
	File string `json:"file"`
	// Line is zero if the problem has no one place.
	Line   int    `json:"line,omitempty"`
	Field  string `json:"field,omitempty"`
	Detail string `json:"detail"`
}

func (p Problem) String() string {
	place := p.File
	if p.Line > 0 {
		place += fmt.Sprintf(":%d", p.Line)
	}
	if p.Field != "" {
		place += ": " + p.Field
	}
	return place + ": " + p.Detail
}

// Problems is all that is wrong with a file.
type Problems []Problem //nolint:errname // it is a result as much as an error

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

// Read reads and checks a file of that name. If it is at fault, the error is Problems.
func Read(name string, from io.Reader, overrides Overrides) (*File, error) {
	text, err := readText(from)
	if err != nil {
		return nil, err
	}
	documents, problems := parse(text)
	file := &File{}
	for _, doc := range documents {
		if kind, foreign := foreignKind(doc.object); foreign {
			file.Others = append(file.Others, kind)
			continue
		}
		if doc.changed != nil {
			// Other checks would speak of values that the user never wrote.
			problems = append(problems, doc.changed...)
			continue
		}
		run, found := check(doc.object, overrides)
		for _, problem := range found {
			problem.Line = doc.line(problem.Field)
			problems = append(problems, problem)
		}
		if run != nil {
			for i, warning := range run.Warnings {
				run.Warnings[i].File, run.Warnings[i].Line = name, doc.line(warning.Field)
			}
		}
		file.Runs = append(file.Runs, run)
	}
	if len(problems) == 0 && len(file.Runs) == 0 {
		problems = Problems{{Detail: "the file holds no " + v1alpha1.RunKind}}
	}
	if len(problems) == 0 {
		return file, nil
	}
	for i := range problems {
		problems[i].File = name
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return nil, slices.Compact(problems)
}

// foreignKind reports whether an object is plainly something else, and not a run with a slip in its type.
func foreignKind(object *unstructured.Unstructured) (string, bool) {
	kind := object.GetKind()
	return kind, kind != "" && object.GetAPIVersion() != "" && !strings.EqualFold(kind, v1alpha1.RunKind) &&
		object.GroupVersionKind().Group != v1alpha1.GroupVersion.Group
}

func check(object *unstructured.Unstructured, overrides Overrides) (*Manifest, Problems) {
	var problems Problems
	for field, want := range map[string]string{"apiVersion": v1alpha1.GroupVersion.String(), "kind": v1alpha1.RunKind} {
		if object.Object[field] != want {
			problems = append(problems, Problem{Field: field, Detail: "must be " + want})
		}
	}
	if problems != nil {
		return nil, slices.SortedFunc(slices.Values(problems), func(a, b Problem) int { return cmp.Compare(a.Field, b.Field) })
	}
	if problems := overrides.apply(object); problems != nil {
		return nil, problems
	}
	// The schema says nothing of metadata.
	for _, field := range []string{"name", "namespace"} {
		value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", field)
		if _, isText := value.(string); value != nil && !isText {
			return nil, Problems{{Field: "metadata." + field, Detail: fmt.Sprintf("must be text, and YAML reads this as %v; put it in quotes", value)}}
		}
	}
	if problems := runSchema().admit(object); problems != nil {
		return nil, problems
	}
	run := &v1alpha1.WorkflowRun{}
	encoded, err := json.Marshal(object)
	if err = cmp.Or(err, json.Unmarshal(encoded, run)); err != nil {
		return nil, Problems{{Detail: err.Error()}}
	}
	compiled, rejected := graph.Admit(&run.Spec, nil, graph.Environment{})
	if rejected != nil {
		return &Manifest{Object: object, Run: run}, problemsOf(rejected)
	}
	return &Manifest{Object: object, Run: run, Warnings: problemsOf(compiled.Warnings)}, nil
}

func problemsOf(found graph.Problems) (problems Problems) {
	for _, problem := range found {
		problems = append(problems, Problem{Field: problem.Field, Detail: problem.Detail})
	}
	return problems
}

func (o Overrides) apply(object *unstructured.Unstructured) Problems {
	if o.Name != "" {
		object.SetName(o.Name)
	}
	var problems Problems
	for _, name := range slices.Sorted(maps.Keys(o.Inputs)) {
		var value any = o.Inputs[name]
		written, _, _ := unstructured.NestedFieldNoCopy(object.Object, "spec", "inputs", name) // setting it meets the same error
		var err error
		if _, isText := written.(string); written != nil && !isText {
			value, err = decodeInput(o.Inputs[name])
		}
		if err != nil {
			problems = append(problems, Problem{Field: "spec.inputs." + name, Detail: err.Error()})
		} else if err := unstructured.SetNestedField(object.Object, value, "spec", "inputs", name); err != nil {
			problems = append(problems, Problem{Field: "spec.inputs", Detail: "must be a map, for an input to be set"})
		}
	}
	return problems
}
