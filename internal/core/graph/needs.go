package graph

import (
	"math/big"
	"slices"
	"strings"
)

// link resolves each step's needs and puts the steps in order. It reports whether they form a graph.
func (c *compiler) link(steps []*Step) bool {
	before := len(*c.root.problems)
	// A step without needs comes after all above it, so the next such step need only name that one
	// and those in between.
	barrier := 0
	for i, step := range steps {
		names := c.workflow.Steps[i].Needs
		if names == nil {
			step.Needs, barrier = slices.Clone(steps[barrier:i]), i
		}
		if c.graph.Checkout != nil {
			step.Needs = append(step.Needs, c.graph.Checkout)
		}
		for j, name := range names {
			if need := c.graph.byName[name]; need != nil {
				step.Needs = append(step.Needs, need)
			} else {
				c.at(i).child("needs").index(j).report("there is no step %q", name)
			}
		}
	}
	order := sorter{placed: map[*Step]bool{}}
	for _, step := range steps {
		if cycle := order.place(step); cycle != nil {
			c.at(step.Index).child("needs").report("steps wait for each other: %s (a step without needs waits for every step above it)",
				strings.Join(cycle, " needs "))
			break
		}
	}
	c.graph.Steps, c.graph.End = order.steps, &Step{Needs: slices.Clone(steps[barrier:]), Settings: &Settings{}}
	reduce(c.graph.End)
	c.graph.Judges = slices.DeleteFunc(slices.Clone(order.steps), func(step *Step) bool { return !step.Judges() })
	return len(*c.root.problems) == before
}

// sorter puts steps after their needs, depth first.
type sorter struct {
	steps []*Step
	// placed is false for the steps on the current path.
	placed map[*Step]bool
	path   []string
}

// place returns the names along a cycle, if it meets one.
func (s *sorter) place(step *Step) []string {
	if placed, seen := s.placed[step]; placed {
		return nil
	} else if seen {
		return append(s.path[slices.Index(s.path, step.Name):], step.Name)
	}
	s.placed[step], s.path = false, append(s.path, step.Name)
	for _, need := range step.Needs {
		if cycle := s.place(need); cycle != nil {
			return cycle
		}
	}
	s.placed[step], s.path = true, s.path[:len(s.path)-1]
	s.steps = append(s.steps, step)
	reduce(step)
	return nil
}

// reduce finds a step's ancestors and drops the needs that others imply, so that two ways of
// writing the same order give the same key.
func reduce(step *Step) {
	var indirect big.Int
	for _, need := range step.Needs {
		indirect.Or(&indirect, &need.ancestors)
	}
	step.Needs = slices.DeleteFunc(step.Needs, func(need *Step) bool { return indirect.Bit(need.Index) == 1 })
	slices.SortFunc(step.Needs, func(a, b *Step) int { return strings.Compare(a.Name, b.Name) })
	step.Needs = slices.Compact(step.Needs)
	step.ancestors.Set(&indirect)
	for _, need := range step.Needs {
		step.ancestors.SetBit(&step.ancestors, need.Index, 1)
	}
}
