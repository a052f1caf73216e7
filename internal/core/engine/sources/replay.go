package sources

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/engine/trees"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// replay has the results that a reproduction takes from its parent's record: effects, answers, imports and the checkout.
type replay struct{ *run.View }

func (r replay) Lookup(l *expand.Layout, t *expand.Task) (*Result, error) {
	if !r.replays(l.Step, t.ID) {
		return nil, nil
	}
	original := r.State.Original(t.ID).Result
	if original == nil {
		return &Result{Origin: v1alpha1.OriginSkipped}, nil // it is an effect that the parent did not have
	}
	result := &Result{Origin: original.Origin, Outputs: original.Outputs, Source: original.Source, Home: original.Home}
	for _, change := range r.State.OriginalChanges(t.ID) {
		result.Changes = append(result.Changes, trees.Change{From: change.From, To: change.To, Wins: true})
	}
	if original.Origin.Phase() == v1alpha1.StepSucceeded && original.Origin != v1alpha1.OriginImported {
		result.Origin, result.Source = v1alpha1.OriginReplayed, r.State.Fork.Parent
	}
	return result, nil
}

func (r replay) replays(step *graph.Step, id record.TaskID) bool {
	if step.Ask != nil && (r.State.Task(id).SendsBack || NextRequest(r.State, step) != nil) {
		return false
	}
	original := r.State.Original(id)
	if step.Effect || original.PossibleEffect {
		return true
	}
	if original.Result == nil || original.Result.Origin == v1alpha1.OriginSkipped {
		return false
	}
	return step.Ask != nil || step == r.Accepted.Checkout || original.Result.Origin == v1alpha1.OriginImported ||
		original.Result.Origin == v1alpha1.OriginReplayed || original.Result.Origin == v1alpha1.OriginOmitted
}

// NextRequest returns the answer with which a reproduction's parent sent the work back at this point, or nil.
func NextRequest(state *record.State, ask *graph.Step) (next *record.Request) {
	if !state.Reproducing() {
		return nil
	}
	for fixer, requests := range state.Fork.Requests {
		given := len(state.Step(fixer).Requests)
		if given < len(requests) && requests[given].Ask == ask.Name && ask.CanFix(fixer) && (next == nil || requests[given].Position < next.Position) {
			next = &requests[given]
		}
	}
	return next
}

// DeferredInParent returns the ids of a check's findings if a person deferred the same ones in a
// reproduction's parent, and otherwise nil.
func DeferredInParent(state *record.State, id record.TaskID) (ids []string) {
	for _, finding := range state.Task(id).Review.Outstanding() {
		if !finding.Deferrable || !slices.ContainsFunc(state.Original(id).Deferred, func(f *record.Finding) bool { return f.ID == finding.ID }) {
			return nil
		}
		ids = append(ids, finding.ID)
	}
	return ids
}
