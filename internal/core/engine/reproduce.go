package engine

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// replays reports whether a reproduction takes a task from its parent's record, and does not run it.
func (d *decision) replays(step *graph.Step, id record.TaskID) bool {
	if !d.state.Reproducing() {
		return false
	}
	if step.Ask != nil && (d.state.Task(id).SendsBack || d.nextRequest(step) != nil) {
		return false
	}
	original := d.state.Original(id)
	if step.Effect || original.PossibleEffect {
		return true
	}
	return original.Result != nil && original.Result.Origin != v1alpha1.OriginSkipped && (step.Ask != nil || step == d.accepted.Checkout ||
		original.Result.Origin == v1alpha1.OriginImported || original.Result.Origin == v1alpha1.OriginReplayed)
}

// nextRequest returns the answer with which a reproduction's parent sent the work back at this point, or nil.
func (d *decision) nextRequest(ask *graph.Step) (next *record.Request) {
	if !d.state.Reproducing() {
		return nil
	}
	for fixer, requests := range d.state.Fork.Requests {
		given := len(d.state.Step(fixer).Requests)
		if given < len(requests) && requests[given].Ask == ask.Name && d.canFix(ask, fixer) && (next == nil || requests[given].Position < next.Position) {
			next = &requests[given]
		}
	}
	return next
}

// replay gives a unit the outputs that the parent recorded, and makes its recorded changes to the files.
func (d *decision) replay(l *layout, u *unit) error {
	original := d.state.OriginalWork(u.id)
	if original == nil {
		return d.resolve(l, u, record.Supplied{Origin: v1alpha1.OriginSkipped}, nil)
	}
	replayed := record.Supplied{Origin: original.Origin, Outputs: original.Outputs, Source: original.Source}
	if original.Origin.Phase() == v1alpha1.StepSucceeded && original.Origin != v1alpha1.OriginImported {
		replayed.Origin, replayed.Source = v1alpha1.OriginReplayed, d.state.Fork.Parent
	}
	files, err := d.rebase(l, u.id, *l.input, original.Input, original.Files, true)
	if err != nil {
		return err
	}
	return d.resolve(l, u, replayed, &files)
}

// replayDeferral defers a check's findings if the parent's were the same and a person deferred them.
func (d *decision) replayDeferral(id record.TaskID) bool {
	var ids []string
	for _, finding := range d.state.Task(id).Review.Outstanding() {
		if !finding.Deferrable || !slices.ContainsFunc(d.state.Original(id).Deferred, func(f *record.Finding) bool { return f.ID == finding.ID }) {
			return false
		}
		ids = append(ids, finding.ID)
	}
	d.emit(&record.Released{Step: id.Step, Defer: ids})
	return true
}

// compareWithParent journals how a reproduction came out, and reports whether the run may end.
func (d *decision) compareWithParent() bool {
	if !d.state.Reproducing() {
		return true
	}
	compared := &record.Compared{}
	var failure error
	for _, id := range d.comparable() {
		original, result := d.state.OriginalWork(id), d.state.Work(id)
		difference, err := Differ(id, original, result, func() (Difference, error) {
			works := Divergence{original.Input, original.Files, result.Input, result.Files}
			return lookUpStored(d.facts.Divergences, &d.Wants.Divergences, works, true)
		})
		if failure = cmp.Or(failure, err); difference != nil {
			compared.Differences = append(compared.Differences, *difference)
		}
	}
	if failure != nil {
		d.stumble(record.TaskID{}, failure)
		return false
	}
	d.emit(compared)
	return true
}

// comparable returns the tasks that have a result in a reproduction or in its parent.
func (d *decision) comparable() []record.TaskID {
	var ids []record.TaskID
	for _, step := range d.accepted.Steps {
		ids = append(ids, d.tasksOf(step.Name, func(task *record.Task) bool { return task.ID.Role == record.RoleStep && task.Result != nil })...)
	}
	for _, original := range d.state.Fork.Inherited {
		if d.state.Task(original.Task).Result == nil {
			ids = append(ids, original.Task)
		}
	}
	return ids
}

// Differ returns how two results of a task differ, or nil. Either may be nil. diverge compares their
// files, and is called only if that can tell something.
func Differ(id record.TaskID, a, b *record.Result, diverge func() (Difference, error)) (*v1alpha1.Difference, error) {
	difference := &v1alpha1.Difference{Step: id.String()}
	if outcomeOf(a) != outcomeOf(b) {
		difference.Outcome = outcomeOf(a) + ", then " + outcomeOf(b)
	}
	if a != nil && b != nil {
		for _, name := range sets.List(sets.KeySet(a.Outputs).Union(sets.KeySet(b.Outputs))) {
			one, inA := a.Outputs[name]
			if other, inB := b.Outputs[name]; (inA != inB || one.Ref() != other.Ref()) && len(difference.Outputs) < maxNames {
				difference.Outputs = append(difference.Outputs, clip(printable(name), maxCause/4))
			}
		}
		// What a fan-out gathers, its items have told.
		gathered := len(a.Items) > 0 && len(b.Items) > 0
		if !gathered && a.Files != b.Files && (a.Input != a.Files || b.Input != b.Files) {
			paths, err := diverge()
			if err != nil {
				return nil, err
			}
			difference.Paths, difference.PathCount = paths.Paths, count32(paths.Count)
		}
	}
	if difference.Outcome == "" && len(difference.Outputs) == 0 && difference.PathCount == 0 {
		return nil, nil //nolint:nilnil // no difference, and no error
	}
	return difference, nil
}

func outcomeOf(result *record.Result) string {
	if result == nil {
		return "no result"
	}
	return strings.ToLower(string(result.Origin.Phase()))
}

// tellComparison returns a sentence on a reproduction's outcome, or nothing for any other run.
func (d *decision) tellComparison() string {
	if !d.state.Reproducing() {
		return ""
	}
	var steps []string
	for _, difference := range d.state.Comparison.Differences {
		steps = append(steps, difference.Step)
	}
	if len(steps) == 0 {
		return " Outputs and files are identical to those of " + d.state.Fork.Parent + "."
	}
	return " Different from " + d.state.Fork.Parent + ": " + list(steps) + "."
}
