// Package run gives the engine's stages their access to one run. A stage that is handed a View can only
// read. A stage that is handed a Writer can also add events and set timers.
package run

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Loaded is a journal's state, with what has been worked out from it and from the spec. Only the state
// bears on a decision: a run that is loaded anew decides the same.
type Loaded struct {
	State *record.State
	// Accepted is the workflow that the run follows, or nil. Desired is the one in the spec: the same graph
	// if the two are equal, and nil if the spec has Problems.
	Accepted, Desired *graph.Graph
	Problems          graph.Problems

	compiledFrom specVersion
	layouts      *expand.Cache
	compared     map[facts.Comparison]facts.Difference
	changes      map[string][]string
}

type specVersion struct {
	uid        types.UID
	generation int64
}

// Load returns the run that a journal has come to. The run takes the state over.
func Load(state *record.State) *Loaded {
	loaded := &Loaded{State: state}
	if state.Workflow != nil {
		loaded.Accepted = graph.CompileAccepted(state.Workflow)
	}
	loaded.forget()
	return loaded
}

func (l *Loaded) forget() {
	l.layouts, l.compared, l.changes = expand.NewCache(), map[facts.Comparison]facts.Difference{}, map[string][]string{}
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

func (l *Loaded) compile(object *v1alpha1.WorkflowRun) {
	version := specVersion{object.UID, object.Generation}
	if version == l.compiledFrom {
		return
	}
	l.compiledFrom = version
	l.Desired, l.Problems = graph.Admit(&object.Spec, l.State.Workflow)
	if l.Desired != nil && l.Accepted != nil && l.Desired.Digest == l.Accepted.Digest {
		l.Desired = l.Accepted
	}
	l.forget()
}

// SpecAccepted reports whether the run follows the spec that its object has.
func (l *Loaded) SpecAccepted() bool { return l.Desired != nil && l.Desired == l.Accepted }

// Changed names the fields in which the desired spec changes what a step does.
func (l *Loaded) Changed(step string) []string {
	if l.Desired == l.Accepted {
		return nil
	}
	fields, known := l.changes[step]
	if before, after := l.Accepted.Step(step), l.Desired.Step(step); !known && before != nil && after != nil {
		fields = after.Changes(before)
		l.changes[step] = fields
	}
	return fields
}

// Edited reports whether an edit that has not been accepted changes or removes a step.
func (l *Loaded) Edited(step string) bool {
	return l.Desired != nil && (l.Desired.Step(step) == nil || len(l.Changed(step)) > 0)
}
