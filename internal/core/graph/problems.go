package graph

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Problem is one thing wrong with a spec.
type Problem struct {
	// Field is a path such as spec.steps[2].with.PLAN.
	Field string
	// Step is the name of the step that holds the field, if one does.
	Step   string
	Detail string
}

func (p Problem) String() string {
	if p.Step == "" {
		return p.Field + ": " + p.Detail
	}
	return fmt.Sprintf("%s (step %s): %s", p.Field, p.Step, p.Detail)
}

// Problems is all that is wrong with a spec.
type Problems []Problem

// String tells the first few, one to a line.
func (p Problems) String() string {
	const shown = 5
	var lines []string
	for _, problem := range p[:min(len(p), shown)] {
		lines = append(lines, problem.String())
	}
	if len(p) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(p)-shown))
	}
	return strings.Join(lines, "\n")
}

// place is a field of the spec, at which problems can be reported.
type place struct {
	path     *field.Path
	step     string
	problems *Problems
}

func (p place) child(name string, more ...string) place {
	p.path = p.path.Child(name, more...)
	return p
}

func (p place) index(i int) place {
	p.path = p.path.Index(i)
	return p
}

func (p place) report(format string, args ...any) {
	*p.problems = append(*p.problems, Problem{Field: p.path.String(), Step: p.step, Detail: fmt.Sprintf(format, args...)})
}

func specRoot(problems *Problems) place {
	return place{path: field.NewPath("spec"), problems: problems}
}
