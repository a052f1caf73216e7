package graph

import (
	"math/big"
	"slices"
	"strings"
)

// link resolves the needs of a scope's steps, and puts the steps in order. It reports whether they form a graph.
func (c *compiler) link(scope *Scope, steps []*Step) bool {
	before, byName := len(*c.root.problems), map[string]*Step{}
	var first []*Step
	if scope.Group == nil && c.graph.Checkout != nil {
		first, byName[CheckoutName] = []*Step{c.graph.Checkout}, c.graph.Checkout
	}
	for _, step := range steps {
		if byName[step.LocalName] != nil {
			c.nodes[step].at.child("name").report("another step has this name")
		}
		byName[step.LocalName] = step
	}
	// A step without needs comes after all above it, so the next such step need only name that one
	// and those in between.
	barrier := 0
	for i, step := range steps {
		n := c.nodes[step]
		if n.spec.Needs == nil {
			step.Needs, barrier = slices.Clone(steps[barrier:i]), i
		}
		step.Needs = append(step.Needs, first...)
		for j, name := range n.spec.Needs {
			if need := byName[name]; need != nil {
				step.Needs = append(step.Needs, need)
			} else {
				checkOuterNeed(n.at.child("needs").index(j), scope, name)
			}
		}
	}
	order := sorter{placed: map[*Step]bool{}}
	for _, step := range steps {
		if cycle := order.place(step); cycle != nil {
			c.nodes[step].at.child("needs").report("steps wait for each other: %s (a step without needs waits for every step above it)", strings.Join(cycle, " needs "))
			break
		}
	}
	scope.setSteps(order.steps, slices.Clone(steps[barrier:]))
	return len(*c.root.problems) == before
}

// checkOuterNeed checks a need that is not in a step's own scope. It adds nothing, since the group must have it already.
func checkOuterNeed(at place, scope *Scope, name string) {
	if need := scope.Lookup(name); need == nil {
		at.report("there is no step %q", name)
	} else if !scope.Group.After(need) {
		at.report("step %s does not come before the group %s; add it to the group's needs", name, scope.Group.Name)
	}
}

// setSteps gives a scope its steps, in order, and an End that needs the last of them.
func (s *Scope) setSteps(steps, last []*Step) {
	s.Steps, s.positions = steps, make(map[string]int, len(steps))
	for i, step := range steps {
		step.position, s.positions[step.LocalName] = i, i
	}
	s.End = &Step{Scope: s, Needs: last, Settings: &Settings{}, position: len(steps)}
	if s.End.Definition = s.End; s.Group != nil {
		s.End.Name = s.Group.Name
	}
	reduce(s.End)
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
		return append(s.path[slices.Index(s.path, step.LocalName):], step.LocalName)
	}
	s.placed[step], s.path = false, append(s.path, step.LocalName)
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
