package graph

import (
	"maps"
	"slices"
)

// compileChoices compiles the `set` of a question, which can give its choices and nothing else.
func (c *compiler) compileChoices(n *node, step *Step, sees visible) {
	for _, path := range slices.Sorted(maps.Keys(n.spec.Set)) {
		if path != fieldChoices {
			n.at.child("set", path).report("a question runs nothing, so set can give it only %s", fieldChoices)
			return
		}
	}
	if step.Set = c.compileSet(n.at, n.spec.Set, sees, nil); len(step.Set) > 0 {
		step.settable = &settable{node: n, known: map[string]*Step{}}
	} else {
		checkChoicesToFix(n.at, step.Ask)
	}
}

// setChoices gives a copy of a question the choices that an expression has given.
func (s *Step) setChoices(at place, choices []string) {
	ask := *s.Ask
	if ask.Choices = choices; len(choices) == 0 {
		at.child(fieldChoices).report("the list is empty, so there is nothing to choose from")
	}
	for i, choice := range choices {
		if slices.Index(choices, choice) < i {
			at.child(fieldChoices).report("the list has %q twice", choice)
		}
	}
	checkChoicesToFix(at, &ask)
	s.Ask = &ask
	s.parts = partsOf(s)
}

func checkChoicesToFix(at place, ask *Ask) {
	for _, choice := range slices.Sorted(maps.Keys(ask.Fix)) {
		if !slices.Contains(ask.Choices, choice) {
			at.child("ask", "fix", choice).report("this is not one of the choices")
		}
	}
}
