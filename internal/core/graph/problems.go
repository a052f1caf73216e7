package graph

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/utils/field"
)

// Problem is one thing wrong with a spec.
type Problem struct {
	// Template is the stored template that holds the field, or "" if the run does.
	Template string
	// Field is a path such as spec.steps[2].with.PLAN.
	Field string
	// Step is the path of the step that holds the field, if one does.
	Step   string
	Detail string
	// Missing is the name of a template, if the problem is that it does not exist.
	Missing string
}

func (p Problem) String() string {
	where := p.Field
	if p.Template != "" {
		where = "template " + p.Template + ": " + where
	}
	if p.Step != "" {
		where += " (step " + p.Step + ")"
	}
	return where + ": " + p.Detail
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

// distinct drops the repeats of a problem in a template that is used several times.
func (p Problems) distinct() Problems {
	seen := map[Problem]bool{}
	return slices.DeleteFunc(p, func(problem Problem) bool {
		problem.Step = ""
		defer func() { seen[problem] = true }()
		return seen[problem]
	})
}

// place is a field of a run or a template, at which problems can be reported.
type place struct {
	template string
	path     *field.Path
	step     string
	// mistakes collects what compiles, but is almost surely not meant.
	problems, mistakes *Problems
}

func specRoot(problems *Problems) place {
	return place{path: field.NewPath("spec"), problems: problems}
}

func (p place) child(name string, more ...string) place {
	p.path = p.path.Child(name, more...)
	return p
}

// below returns the place of a path that is already text, and may be empty.
func (p place) below(path string) place {
	if path == "" {
		return p
	}
	return p.child(path)
}

func (p place) index(i int) place {
	p.path = p.path.Index(i)
	return p
}

// forStep returns the place as that of a step, inside the step that it belonged to so far.
func (p place) forStep(name string) place {
	p.step = strings.TrimPrefix(p.step+"/"+name, "/")
	return p
}

// inTemplate returns the spec of a stored template, and inRun that of the run.
func (p place) inTemplate(name string) place {
	p.template, p.path, p.step = name, field.NewPath("spec"), ""
	return p
}

func (p place) inRun() place { return p.inTemplate("") }

func (p place) problem(detail string) Problem {
	problem := Problem{Template: p.template, Step: p.step, Detail: detail}
	if p.path != nil {
		problem.Field = p.path.String()
	}
	return problem
}

func (p place) report(format string, args ...any) {
	*p.problems = append(*p.problems, p.problem(fmt.Sprintf(format, args...)))
}

func (p place) reportMistake(format string, args ...any) {
	*p.mistakes = append(*p.mistakes, p.problem(fmt.Sprintf(format, args...)))
}

func (p place) reportMissing(template, detail string) {
	problem := p.problem(detail)
	problem.Missing = template
	*p.problems = append(*p.problems, problem)
}
