package plan

import (
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// Origin is work that is to run again, and with it all that comes after.
type Origin struct {
	Step *graph.Step
	// Item limits it to one item of the step.
	Item string
	// Cause is given for the step itself, and Later for those after it.
	Cause, Later string
}

// Origins returns what a path names among the steps that a run has come to. A group without a key stands for all its items.
func Origins(state *record.State, g *graph.Graph, text, cause string) (origins []Origin) {
	path, _ := taskpath.Parse(text)
	var follow func(scope *graph.Scope, path taskpath.Path)
	follow = func(scope *graph.Scope, path taskpath.Path) {
		step, items := scope.Own(path[0].Name), []string{path[0].Key}
		switch {
		case step == nil:
		case len(path) == 1:
			if path[0].Key == "" || state.Knows(record.TaskID{Step: step.Name, Item: path[0].Key}) || state.StepPause(taskpath.Item(step.Name, path[0].Key)) != nil {
				origins = append(origins, Origin{step, path[0].Key, cause, cause})
			}
		case step.Group != nil:
			if step.HasItems() {
				items = slices.DeleteFunc(state.EnteredItems(step), func(item string) bool { return path[0].Key != "" && item != path[0].Key })
			}
			for _, item := range items {
				follow(step.Inside(item), path[1:])
			}
		}
	}
	if path != nil {
		follow(g.Scope, path)
	}
	return origins
}

// RoundOrigins returns the origins of a fix round. sentBy holds, for each fixer, the step that sends the work back to it.
func RoundOrigins(g *graph.Graph, sentBy map[string]string) (origins []Origin) {
	for fixer, judge := range sentBy {
		if step := g.Step(fixer); step != nil {
			origins = append(origins, Origin{Step: step, Cause: judge + " sent the work back", Later: "it comes after " + fixer + ", which runs again"})
		}
	}
	slices.SortFunc(origins, func(a, b Origin) int { return graph.Compare(a.Step, b.Step) })
	return origins
}

// Downstream returns a plan that holds only what running some origins again discards. It goes by the
// journal and the graph, and evaluates nothing.
func Downstream(state *record.State, origins []Origin) *Plan {
	p := newPlan(state)
	for _, origin := range origins {
		if origin.Item == "" {
			p.discardStep(origin.Step, origin.Cause)
		} else {
			p.discardItem(origin.Step, origin.Item, origin.Cause)
		}
	}
	for _, origin := range origins {
		p.discardAfter(origin.Step, origin.Item, origin.Later)
	}
	slices.SortStableFunc(p.Steps, func(a, b *Step) int { return graph.Compare(a.step, b.step) })
	return p
}

// discardAfter discards what comes after a step or one of its items, in its own scope and in those around.
func (p *Plan) discardAfter(step *graph.Step, item, cause string) {
	if item != "" {
		p.reopen(step, "", cause)
		if step.Chained() {
			for _, later := range p.state.ItemsAfter(step, item) {
				p.discardItem(step, later, cause)
			}
		}
	}
	planned := p.entry(step)
	if planned.followed {
		return
	}
	planned.followed = true
	for _, other := range step.Scope.Steps {
		if other.After(step) {
			p.discardStep(other, cause)
		}
	}
	if group := step.Scope.Group; group != nil {
		p.reopen(group, step.Scope.Item, cause)
		p.discardAfter(group, step.Scope.Item, cause)
	}
}

// discardStep discards all that a step has, and all that the steps inside it have. The first cause stands.
func (p *Plan) discardStep(step *graph.Step, cause string) {
	planned := p.entry(step)
	if planned.whole {
		return
	}
	planned.discardWork(p.state, cause)
	if step.Group == nil {
		return
	}
	items := p.state.EnteredItems(step)
	if planned.newSteps, planned.reusedSteps = 0, 0; len(items) == 0 {
		planned.newSteps = step.Group.Size
	}
	for _, item := range items {
		p.discardInside(step.Inside(item), cause)
	}
	// An item can pause before it has its input.
	for _, pause := range p.state.Pauses {
		if !strings.HasPrefix(pause.Step, step.Name+"[") {
			continue
		}
		if end := step.Scope.Graph.Step(pause.Step); end != nil && end.IsEnd() {
			p.discardStep(end, cause)
		}
	}
}

// discardItem discards one item of a step.
func (p *Plan) discardItem(step *graph.Step, item, cause string) {
	planned := p.entry(step)
	planned.fall(cause)
	planned.Discard.Insert(item)
	if step.Group == nil {
		planned.Loses = planned.Loses || p.state.Task(record.TaskID{Step: step.Name, Item: item}).IsWork()
	} else {
		p.discardInside(step.Inside(item), cause)
	}
}

func (p *Plan) discardInside(scope *graph.Scope, cause string) {
	for _, step := range scope.Steps {
		p.discardStep(step, cause)
	}
	p.discardEnd(scope, cause)
}

// discardEnd discards the pause and the preferences that an item has for merging its steps, if it has any.
func (p *Plan) discardEnd(scope *graph.Scope, cause string) {
	if name := scope.End.Name; scope.Item != "" && (p.state.StepPause(name) != nil || len(p.state.Step(name).Prefer) > 0) {
		p.discardStep(scope.End, cause)
	}
}

// reopen discards the result of a group, of one of its items, or of a fan-out as a whole. What is inside stays.
func (p *Plan) reopen(step *graph.Step, item, cause string) {
	planned := p.entry(step)
	if planned.fall(cause); p.state.Task(record.TaskID{Step: step.Name, Item: item}).Result != nil {
		planned.Reopen.Insert(item)
	}
	if step.Group != nil && item != "" {
		p.discardEnd(step.Inside(item), cause)
	}
}
