// Package run gives the engine's stages their access to one run. A stage that is handed a View can only
// read. A stage that is handed a Writer can also add events and set timers.
package run

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Loaded is a journal's state, with what has been worked out from it and from the spec. Only the state
// bears on a decision: a run that is loaded anew decides the same.
type Loaded struct {
	State *record.State
	// Accepted is the workflow that the run follows, or nil. Desired is the one in the spec: the same graph
	// if the two are equal, and nil if the spec has Problems.
	Accepted, Desired *graph.Graph
	Problems          graph.Problems
	// Pinned is what Desired is compiled with, as far as it goes.
	Pinned graph.Pinned

	compiledFrom specVersion
	// unpinned holds the digest of each other template that Desired or Problems rest on.
	unpinned map[string]content.Digest
	// refreshed is the run with Desired compiled from the templates as they are now, or nil.
	refreshed *Loaded

	// pasts holds the run as it was at the start of some attempts.
	pasts map[protocol.AttemptID]*Loaded

	layouts  *expand.Cache
	compared map[facts.Comparison]facts.Difference
	changes  map[*graph.Step][]string
}

type specVersion struct {
	uid        types.UID
	generation int64
}

// Load returns the run that a journal has come to. The run takes the state over.
func Load(state *record.State) *Loaded {
	loaded := &Loaded{State: state, Pinned: state.Pinned, pasts: map[protocol.AttemptID]*Loaded{}}
	if state.Workflow != nil {
		loaded.Accepted = graph.CompileAccepted(state.Workflow, state.Pinned)
	}
	loaded.forget()
	return loaded
}

func (l *Loaded) forget() {
	l.layouts, l.compared, l.changes = expand.NewCache(), map[facts.Comparison]facts.Difference{}, map[*graph.Step][]string{}
}

// Trim lets go of decoded outputs, which can be large. resting says that the run has paused.
func (l *Loaded) Trim(resting bool) { l.layouts.Trim(resting) }

// Outdated reports whether the object is older than a spec that the journal has accepted from it,
// or that has been decided on.
func (l *Loaded) Outdated(object *v1alpha1.WorkflowRun) bool {
	return object.UID == l.State.Owner && object.Generation < max(l.State.Generation, l.compiledFrom.generation)
}

// ForgetSpec makes the next View compile its spec, which may be an edit that no generation stands for.
func (l *Loaded) ForgetSpec() { l.compiledFrom = specVersion{} }

// SpecAccepted reports whether the run follows the spec that its object has.
func (l *Loaded) SpecAccepted() bool { return l.Desired != nil && l.Desired == l.Accepted }

// Changed names the fields in which the desired spec changes what a step does.
func (l *Loaded) Changed(step string) []string {
	if l.Desired == l.Accepted {
		return nil
	}
	before, after := l.Accepted.Step(step), l.Desired.Step(step)
	if before == nil || after == nil {
		return nil
	}
	fields, known := l.changes[after.Definition]
	if !known {
		fields = after.Definition.Changes(before.Definition)
		l.changes[after.Definition] = fields
	}
	return fields
}

// Edited reports whether an edit that has not been accepted changes or removes a step, or the parameters that it reads.
func (l *Loaded) Edited(name string) bool {
	if l.Desired == nil || l.Desired == l.Accepted || record.IsHelper(name) {
		return false
	}
	step := l.Desired.Step(name)
	if step == nil || len(l.Changed(name)) > 0 {
		return true
	}
	for group := step.Scope.Group; group != nil; group = group.Scope.Group {
		if slices.ContainsFunc(l.Changed(group.Name), graph.ChangesValues) {
			return true
		}
	}
	return false
}

// Steps yields the steps of a graph, which may be nil, with those of every item that has begun.
func (l *Loaded) Steps(g *graph.Graph) iter.Seq[*graph.Step] {
	if g == nil {
		return slices.Values([]*graph.Step(nil))
	}
	return g.Walk(l.State.EnteredItems)
}

// Judges returns the checks and asks of a graph that have ever refused or been checked again, and that match.
func (l *Loaded) Judges(g *graph.Graph, matches func(step string) bool) (judges []*graph.Step) {
	for _, name := range l.State.Judging {
		if !matches(name) {
			continue
		}
		if step := g.Step(name); step != nil && step.Judges() {
			judges = append(judges, step)
		}
	}
	slices.SortFunc(judges, graph.Compare)
	return judges
}
