package graph

import (
	"cmp"
	"iter"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Scope is a list of steps at one place in a run: the run's own steps, those of a group, or those of one
// item of a group. Every item has steps of its own, whose names are their paths.
//
// A group with items also has a scope without an item. Its steps never run. They are the definitions from
// which those of the items are copied, and stand for the same step in every item.
type Scope struct {
	Graph *Graph
	// Group is the step that the scope belongs to, or nil for the run's own steps.
	Group *Step
	Item  string
	// Steps is in the order of the spec, except that a step comes after those it needs.
	Steps []*Step
	// End stands for the end of the scope, and comes after every step. It has the scope's path as its name, and runs nothing.
	End *Step
	// Services holds the scope's own.
	Services []*Service

	depth int
	// positions holds the place in Steps of each name.
	positions map[string]int
}

// Group is what makes a step a group.
type Group struct {
	// Template is the name of the template that it uses, if it does. Its steps then see nothing outside but Parameters.
	Template   string
	Parameters []Parameter
	Outputs    []Binding
	Loop       *Loop
	// Size counts the steps in it that are no groups, for one item of each fan-out.
	Size int
	// Shapes holds the ids of their shapes.
	Shapes []string
	// HasChecks says that there is a check among them, and ReadsConfig that one may read a ConfigMap.
	HasChecks, ReadsConfig bool
	// HasApprovers says that there is a question with approvers among them.
	HasApprovers bool

	body *Scope
}

// Loop repeats a group.
type Loop struct {
	Until *expr.Expr
	Max   int
}

// HasItems reports whether the step has a task for each item of a list, or for each pass of a loop.
func (s *Step) HasItems() bool { return s.ForEach != nil || (s.Group != nil && s.Group.Loop != nil) }

// Chained reports whether each of the step's items starts on the files of the one before.
func (s *Step) Chained() bool { return s.HasItems() && (s.ForEach == nil || s.ForEach.Sequential) }

// IsEnd reports whether the step stands for the end of its scope.
func (s *Step) IsEnd() bool { return s == s.Scope.End }

// Inside returns the scope of one item of a group. A group without items has just one, with the item "".
func (s *Step) Inside(item string) *Scope {
	if s == s.Definition && item == "" {
		return s.Group.body
	}
	s.Scope.Graph.copying.Lock()
	defer s.Scope.Graph.copying.Unlock()
	if s.scopes[item] == nil {
		if s.scopes == nil {
			s.scopes = map[string]*Scope{}
		}
		s.scopes[item] = s.Group.body.copyFor(s, item)
	}
	return s.scopes[item]
}

func (s *Scope) copyFor(group *Step, item string) *Scope {
	scope := &Scope{Graph: s.Graph, Group: group, Item: item, Steps: make([]*Step, len(s.Steps)), depth: s.depth, positions: s.positions}
	scope.Services = s.Services
	path := taskpath.Item(group.Name, item)
	place := func(definition *Step, name string) *Step {
		step := *definition
		step.Name, step.Scope, step.scopes, step.Needs = name, scope, nil, make([]*Step, len(definition.Needs))
		for i, need := range definition.Needs {
			step.Needs[i] = scope.Steps[need.position]
		}
		return &step
	}
	for i, definition := range s.Steps {
		scope.Steps[i] = place(definition, path+"/"+definition.LocalName)
	}
	scope.End = place(s.End, path)
	return scope
}

// Holds reports whether the step at a path lies inside a group's scope, at any depth.
func (s *Scope) Holds(path string) bool { return strings.HasPrefix(path, s.End.Name+"/") }

// Outward yields the scope, and then those around it.
func (s *Scope) Outward() iter.Seq[*Scope] {
	return func(yield func(*Scope) bool) {
		for scope := s; yield(scope) && scope.Group != nil; {
			scope = scope.Group.Scope
		}
	}
}

// IsTemplate reports whether the scope holds the steps of a template that a step uses.
func (s *Scope) IsTemplate() bool { return s.Group != nil && s.Group.Group.Template != "" }

// InParallelItem reports whether the scope lies inside an item that runs beside others.
func (s *Scope) InParallelItem() bool {
	for scope := range s.Outward() {
		if scope.Group != nil && scope.Group.HasItems() && !scope.Group.Chained() {
			return true
		}
	}
	return false
}

// Lookup returns the nearest step with a name, here or in a scope around, or nil. A template sees only its own steps.
func (s *Scope) Lookup(name string) *Step {
	for scope := range s.Outward() {
		if step := scope.Own(name); step != nil || scope.IsTemplate() {
			return step
		}
	}
	return nil
}

// Own returns the step of this very scope that has a name, or nil.
func (s *Scope) Own(name string) *Step {
	if position, found := s.positions[name]; found {
		return s.Steps[position]
	}
	return nil
}

// Walk yields the steps of the scope, each group followed by its own. items returns the items of a
// group to go into. If it is nil, Walk yields definitions.
func (s *Scope) Walk(items func(group *Step) []string) iter.Seq[*Step] {
	return func(yield func(*Step) bool) { s.walk(items, yield) }
}

func (s *Scope) walk(items func(*Step) []string, yield func(*Step) bool) bool {
	for _, step := range s.Steps {
		if !yield(step) {
			return false
		}
		if step.Group == nil {
			continue
		}
		keys := []string{""}
		if items != nil && step.HasItems() {
			keys = items(step)
		}
		for _, key := range keys {
			if !step.Inside(key).walk(items, yield) {
				return false
			}
		}
	}
	return true
}

// Step returns the step at a path, or nil. A nil Graph has no steps. The path of a group's item gives the
// End of that item. Whether a list has the items that the path names is not looked at.
func (g *Graph) Step(text string) *Step {
	if g == nil || text == "" {
		return nil
	}
	if step := g.Own(text); step != nil {
		return step
	}
	path, err := taskpath.Parse(text)
	if err != nil {
		return nil
	}
	step, item := g.Find(path)
	if step == nil || item == "" {
		return step
	} else if step.Group != nil {
		return step.Inside(item).End
	}
	return nil
}

// Find returns the step that a path ends in, or nil, and the key of its item if the path names one.
func (g *Graph) Find(path taskpath.Path) (step *Step, item string) {
	for _, segment := range path {
		scope := g.Scope
		if step != nil && step.Group == nil {
			return nil, ""
		} else if step != nil {
			scope = step.Inside(item)
		}
		if hook := g.Hook(segment.Name); step == nil && hook != nil && hook.Group != nil && len(path) > 1 {
			step, item = hook.Step, segment.Key
		} else if step, item = scope.Own(segment.Name), segment.Key; step == nil || (item != "" && !step.HasItems()) {
			return nil, ""
		}
	}
	return step, item
}

// Within reports whether a step lies in a scope, at any depth.
func (s *Step) Within(scope *Scope) bool {
	return s.Scope.depth >= scope.depth && s.at(scope.depth).Scope == scope
}

// at returns the step itself, or the group around it that is at a lesser depth.
func (s *Step) at(depth int) *Step {
	for s.Scope.depth > depth {
		s = s.Scope.Group
	}
	return s
}

// part follows the paths of two steps down to where they part, and returns the two steps there. If they
// do not part, it returns the last pair. sameItems is false if they part in two items of one group.
func (s *Step) part(other *Step) (a, b *Step, sameItems bool) {
	for depth := 0; ; depth++ {
		a, b = s.at(depth), other.at(depth)
		if a.Scope.Item != b.Scope.Item && a.Scope.Item != "" && b.Scope.Item != "" {
			return a, b, false
		}
		if a.Definition != b.Definition || a == s || b == other {
			return a, b, true
		}
	}
}

// After reports whether a step cannot have its result before other has. So a group comes after its own steps.
// Steps in different items are not ordered, but a definition stands for every item.
func (s *Step) After(other *Step) bool {
	a, b, sameItems := s.part(other)
	if a.Definition == b.Definition {
		return sameItems && a == s && b != other
	}
	return sameItems && !b.IsEnd() && a.ancestors.Bit(b.Index) == 1
}

// Compare orders steps as Walk does, with items in the order of their keys.
func Compare(s, other *Step) int {
	a, b, _ := s.part(other)
	return cmp.Or(cmp.Compare(a.Scope.Item, b.Scope.Item), cmp.Compare(a.position, b.position), cmp.Compare(s.Scope.depth, other.Scope.depth))
}
