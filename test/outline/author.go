package outline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

const (
	maxDepth = 3
	// maxTasks keeps a run small enough to be played many thousand times.
	maxTasks = 14
)

// Author writes and edits the tree of a run at random, and keeps it valid.
type Author struct {
	Root *Step
	// Draw returns a number from 0 to n-1, and Next one that it has not returned before.
	Draw func(n int) int
	Next func() int
	// Fill says what a new step that is no group does.
	Fill func(Place)
	// Nests allows groups and sequential items.
	Nests bool
	// KeepsStored leaves stored templates the steps that they have, so that any version of one fits any caller.
	KeepsStored bool
}

func choose[T any](a Author, all ...T) T { return all[a.Draw(len(all))] }

func (a Author) oneIn(n int) bool { return a.Draw(n) == n-1 }

func (a Author) place(step *Step) Place {
	places := a.Root.Places()
	return places[slices.IndexFunc(places, func(p Place) bool { return p.Step == step })]
}

func (a Author) hasRoom() bool { return a.Root.size() < maxTasks/2 }

func (s *Step) size() (tasks int) {
	for _, inner := range s.Body {
		tasks += inner.size()
	}
	return max(1, tasks) * len(s.items())
}

// Insert adds a step to a group.
func (a Author) Insert(group *Step, index int) {
	step := &Step{Step: v1alpha1.Step{Name: fmt.Sprint("s", a.Next())}}
	if a.Draw(20) > 10 {
		step.Needs = []string{}
		for _, above := range group.Body[:index] {
			if a.Draw(5) > 2 {
				step.Needs = append(step.Needs, above.Name)
			}
		}
	}
	group.Body = slices.Insert(group.Body, index, step)
	if a.oneIn(16) {
		step.When = new(JSON(false))
	}
	if !a.Nests || a.place(step).Depth == maxDepth || !a.hasRoom() || !a.oneIn(2) {
		a.Fill(a.place(step))
	} else {
		a.makeGroup(step)
		for i := range choose(a, 1, 2, 2, 3) {
			a.Insert(step, i)
		}
	}
	if a.Nests && step.Ask == nil {
		a.addValues(a.place(step))
	}
}

func (a Author) makeGroup(step *Step) {
	step.AllowFailure = a.oneIn(6)
	switch a.Draw(5) {
	case 1, 2, 3:
		step.ForEach = &v1alpha1.ForEach{Items: JSON([]string{"x", "y"}), Parallelism: choose[int32](a, 0, 0, 1), MaxFailures: choose[int32](a, 0, 0, 0, 1)}
	case 4:
		step.Loop = &v1alpha1.Loop{Until: until(choose(a, 1, 2, 2)), Max: choose[int32](a, 0, 0, 1)}
	}
	if a.oneIn(3) {
		a.move(step)
	}
}

// addValues chains a step's items, and lets it read a variable in with or in set.
func (a Author) addValues(p Place) {
	if p.ForEach != nil && a.oneIn(3) {
		p.ForEach = &v1alpha1.ForEach{Items: p.ForEach.Items, Sequential: true}
	}
	value := asText(choose(a, append(p.Variables, constant)...))
	switch kind := a.Draw(5); {
	case kind == 4 && p.IsGroup():
		p.Set = map[string]string{groupImage: imagePrefix + value}
	case kind == 4:
		p.Set = map[string]string{stepImage: imagePrefix + value}
	case kind > 0 && p.Uses != "":
		p.With = map[string]string{Parameter: value}
	case kind > 1 && !p.IsGroup() && p.With == nil:
		p.With = map[string]string{Value: value}
	}
}

// move keeps a group's steps in another place: in itself, in spec.templates or in a new stored template.
func (a Author) move(group *Step) {
	if group.Uses = choose(a, inlinePrefix, "stored-", "stored-", v1alpha1.ClusterTemplatePrefix+"stored-", ""); group.Uses != "" {
		group.Uses += fmt.Sprint(a.Next())
	}
}

// Pick returns one of the steps that match, and whether there is one.
func (a Author) Pick(matches func(Place) bool) (Place, bool) {
	places := slices.DeleteFunc(a.Root.Places(), func(p Place) bool { return !matches(p) })
	if len(places) == 0 {
		return Place{}, false
	}
	return choose(a, places...), true
}

// Reshape makes one edit to the shape of the run, and names it. It returns "" if the one that it drew fits no step.
func (a Author) Reshape() string {
	free := func(p Place) bool { return !p.Stored || !a.KeepsStored }
	group := func(p Place) bool { return free(p) && p.IsGroup() }
	list := func(p Place) bool { return p.ForEach != nil }
	edits := []struct {
		name string
		fits func(Place) bool
		edit func(Place)
	}{
		{"insert", free, func(p Place) { a.Insert(p.Group, p.Index+a.Draw(2)) }},
		{"remove", func(p Place) bool { return free(p) && len(p.Group.Body) > 1 }, func(p Place) { p.replace() }},
		{"lengthen", list, func(p Place) {
			items := p.items()
			p.ForEach.Items = JSON(slices.Insert(items, a.Draw(len(items)+1), fmt.Sprint("i", a.Next())))
		}},
		{"shorten", func(p Place) bool { return list(p) && len(p.items()) > 1 }, func(p Place) {
			at := a.Draw(len(p.items()))
			p.ForEach.Items = JSON(slices.Delete(p.items(), at, at+1))
		}},
		{"reorder", list, func(p Place) { p.ForEach.Items = JSON(append(p.items()[1:], p.items()[0])) }},
		{"chain", list, func(p Place) {
			p.ForEach = &v1alpha1.ForEach{Items: p.ForEach.Items, Sequential: !p.ForEach.Sequential}
		}},
		{"wrap", free, a.wrap},
		{"unwrap", group, func(p Place) { p.replace(p.Body...) }},
		{"move", group, func(p Place) { a.move(p.Step) }},
		{"passes", func(p Place) bool { return p.Loop != nil }, func(p Place) { p.Loop.Until = until(1 + a.Draw(3)) }},
		{"allowFailure", group, func(p Place) { p.AllowFailure = !p.AllowFailure }},
		{"values", func(p Place) bool { return p.Ask == nil }, a.addValues},
	}
	if !a.Nests {
		edits = edits[:5]
	}
	edit := choose(a, edits...)
	place, found := a.Pick(edit.fits)
	if !found {
		return ""
	}
	edit.edit(place)
	a.Mend()
	return edit.name
}

func (p Place) replace(steps ...*Step) {
	p.Group.Body = slices.Replace(p.Group.Body, p.Index, p.Index+1, steps...)
}

func (a Author) wrap(p Place) {
	group := &Step{Step: v1alpha1.Step{Name: fmt.Sprint("s", a.Next()), Needs: slices.Clone(p.Needs)}, Body: []*Step{p.Step}}
	if a.hasRoom() && a.oneIn(2) {
		a.makeGroup(group)
	}
	p.replace(group)
}

// Mend takes out what the steps may no longer have where they now stand.
func (a Author) Mend() {
	for _, p := range a.Root.Places() {
		p.Needs = slices.DeleteFunc(p.Needs, func(need string) bool {
			return !slices.ContainsFunc(p.Group.Body[:p.Index], func(above *Step) bool { return above.Name == need })
		})
		gone := func(name string) bool { return !slices.Contains(p.Producers(), name) }
		dangles := func(_, expression string) bool {
			if name, isStep := strings.CutPrefix(expression, "steps."); isStep {
				return gone(name)
			}
			return variableIn(expression) != constant && !slices.Contains(p.Variables, variableIn(expression))
		}
		maps.DeleteFunc(p.With, dangles)
		maps.DeleteFunc(p.Set, dangles)
		switch {
		case p.IsGroup():
			if p.AllowFailure = p.AllowFailure && !p.hasGate(); p.Uses == "" {
				p.With = nil
			}
		case p.Ask != nil:
			maps.DeleteFunc(p.Ask.Fix, func(_, fixer string) bool { return gone(fixer) })
		case p.Check != nil:
			if p.Check.Fix = slices.DeleteFunc(p.Check.Fix, gone); len(p.Check.Fix) == 0 {
				p.Check = &v1alpha1.Check{}
			}
		}
	}
}

// Path returns the path of a step or of an item. Where it leaves a key out, it stands for every item.
func (a Author) Path() string {
	var segments []string
	for step := a.Root; step.IsGroup() && (step == a.Root || !a.oneIn(4)); {
		step = choose(a, step.Body...)
		if item := choose(a, step.items()...); item != "" && a.Nests && a.oneIn(2) {
			segments = append(segments, step.Name+"["+item+"]")
		} else {
			segments = append(segments, step.Name)
		}
	}
	return strings.Join(segments, "/")
}
