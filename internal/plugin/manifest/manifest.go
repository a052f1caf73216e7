// Package manifest reads runs, templates, triggers and pools from files as kubectl would, and puts them through the
// checks of the API server and the manager. It needs no cluster.
package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// File is what a file holds. Its objects can be used once Check has left it without problems.
type File struct {
	Name      string
	Runs      []*Manifest
	Templates []*Template
	Triggers  []*Trigger
	Pools     []*Pool
	// Others holds the kinds of its other objects, which are not checked.
	Others   []string
	Problems Problems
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

// sorted returns the problems by line, each once. A template's are found again by each of its users.
func (p Problems) sorted() Problems {
	seen := map[Problem]bool{}
	slices.SortStableFunc(p, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return slices.DeleteFunc(p, func(problem Problem) bool {
		repeated := seen[problem]
		seen[problem] = true
		return repeated
	})
}

// Parse reads the objects of a file of that name. The error is one from reading; the rest is for Check.
func Parse(name string, from io.Reader) (*File, error) {
	text, err := readText(from)
	if err != nil {
		return nil, err
	}
	documents, problems := parse(text)
	file := &File{Name: name, Problems: problems}
	for _, doc := range documents {
		object := source{Object: doc.object, file: file, document: doc}
		switch kind, foreign := foreignKind(doc.object); {
		case foreign:
			file.Others = append(file.Others, kind)
		case strings.HasSuffix(strings.ToLower(kind), "template"):
			file.Templates = append(file.Templates, &Template{source: object})
		case strings.HasSuffix(strings.ToLower(kind), "trigger"):
			file.Triggers = append(file.Triggers, &Trigger{source: object})
		case strings.HasSuffix(strings.ToLower(kind), "pool"):
			file.Pools = append(file.Pools, &Pool{source: object})
		default:
			file.Runs = append(file.Runs, &Manifest{source: object})
		}
	}
	if len(file.Problems)+len(file.Runs)+len(file.Templates)+len(file.Triggers)+len(file.Pools) == 0 {
		file.Problems = Problems{{Detail: "the file holds no " + v1alpha1.RunKind + ", template, trigger or pool"}}
	}
	for i := range file.Problems {
		file.Problems[i].File = name
	}
	return file, nil
}

// Check checks a file by itself. If it is at fault, the error is Problems.
func (f *File) Check(overrides Overrides, cluster Cluster) error {
	if err := Check([]*File{f}, overrides, cluster); err != nil || len(f.Problems) == 0 {
		return err
	}
	return f.Problems
}

// Read parses and checks a file that needs no other file and no cluster.
func Read(name string, from io.Reader, overrides Overrides) (*File, error) {
	file, err := Parse(name, from)
	if err != nil {
		return nil, err
	}
	return file, file.Check(overrides, Cluster{})
}

// foreignKind reports whether an object is plainly something else, and not a run with a slip in its type.
func foreignKind(object *unstructured.Unstructured) (string, bool) {
	kind := object.GetKind()
	return kind, kind != "" && object.GetAPIVersion() != "" && !strings.EqualFold(kind, v1alpha1.RunKind) &&
		object.GroupVersionKind().Group != v1alpha1.GroupVersion.Group
}

// Of returns the manifest of a run that no file holds. Its problems name the origin, and have no lines.
func Of(origin string, run runtime.Object, overrides Overrides, cluster Cluster) (*Manifest, error) {
	run.GetObjectKind().SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.RunKind))
	object, file := &unstructured.Unstructured{}, &File{Name: origin}
	encoded, err := json.Marshal(run)
	if err = cmp.Or(err, object.UnmarshalJSON(encoded)); err != nil {
		return nil, err
	}
	file.Runs = []*Manifest{{source: source{Object: object, file: file}}}
	return file.Runs[0], file.Check(overrides, cluster)
}
