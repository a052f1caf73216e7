// Package finish ends a run, and says what may happen to it afterwards: the deletion of its branch, its
// cleaning and its expiry.
package finish

import (
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/fork"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Succeed ends a run whose steps are done, if nothing else holds it and its stored data is whole.
// It returns what that waits for, if it has to wait.
func Succeed(w *run.Writer, guard *integrity.Guard) (waits run.Waits) {
	if w.State.Outcome != nil || len(w.State.Pauses) > 0 || !w.SpecAccepted() || !guard.VerifyForSuccess() {
		return nil
	}
	if w.State.Reproducing() {
		compared, err := fork.Compare(w.View)
		if err != nil {
			guard.PauseOrWait(record.TaskID{}, err, &waits)
			return waits
		}
		w.Emit(compared)
	}
	w.Finish(v1alpha1.PhaseSucceeded, record.Occurred{Type: v1alpha1.EventSucceeded, Message: successMessage(w.View)})
	return nil
}

// AbandonIfStalled gives up a run that is at rest, once it has been stalled for as long as its spec allows.
func AbandonIfStalled(w *run.Writer) {
	patience, err := w.Object.Spec.AbandonAfter.Parse()
	if w.Object.Spec.AbandonAfter == "" || err != nil || w.State.Unclaimed() {
		return
	}
	// A run that has succeeded is not given up for a mere edit.
	i := slices.IndexFunc(w.State.Pauses, func(pause *record.Pause) bool {
		return !pause.Reason.ByDesign() && (w.State.Outcome == nil || pause.Reason == v1alpha1.ReasonDeliveryFailed)
	})
	if i < 0 {
		return
	}
	stalled := w.State.Pauses[i]
	if since := slices.MaxFunc([]time.Time{stalled.Since, w.State.IdleSince}, time.Time.Compare); w.Clock.Reached(since.Add(patience)) {
		w.Abandon("by spec.abandonAfter", stalled)
	}
}

const changedInShell, joinedByShell = "changed", "joined"

// notable lists the origins of results, and the states of findings, that the message of a success names.
var notable = []struct{ kind, words string }{
	{string(v1alpha1.OriginImported), "Imported"},
	{changedInShell, "Files changed in a debug shell"},
	{joinedByShell, "Joined by a debug shell"},
	{string(v1alpha1.OriginConfirmed), "Confirmed to have happened"},
	{string(v1alpha1.OriginReplayed), "Replayed"},
	{string(v1alpha1.OriginMemoized), "Memoized"},
	{string(v1alpha1.FindingDeferred), "Deferred"},
	{string(v1alpha1.FindingDropped), "Findings dropped"},
	{string(v1alpha1.OriginFailed), "Allowed to fail"},
	{string(v1alpha1.OriginExpired), "Allowed to expire"},
	{string(v1alpha1.OriginOmitted), "Went on without"},
	{string(v1alpha1.OriginSkipped), "Skipped"},
}

// notableTasks returns the names that the message of a success lists, by the kinds in notable.
func notableTasks(v *run.View) map[string][]string {
	names := map[string][]string{}
	for step := range v.Steps(v.Accepted) {
		for _, task := range v.State.Step(step.Name).Tasks {
			if result := task.Result; result != nil && result.Origin != v1alpha1.OriginRan && result.Origin != v1alpha1.OriginDeferred {
				names[string(result.Origin)] = append(names[string(result.Origin)], task.ID.String())
			}
			if result := task.Result; result != nil && result.Intervened() {
				for kind, people := range map[string][]string{changedInShell: result.ChangedBy, joinedByShell: result.JoinedBy} {
					if len(people) > 0 {
						names[kind] = append(names[kind], task.ID.String()+" (by "+phrase.Names(people)+")")
					}
				}
			}
			for _, finding := range task.Review.Findings {
				if step.Judges() {
					names[string(finding.State)] = append(names[string(finding.State)], finding.ID+" of "+finding.Check)
				}
			}
		}
	}
	return names
}

// successMessage names every result that is not what its step's command made.
func successMessage(v *run.View) string {
	names := notableTasks(v)
	sentences := []string{phrase.Count(v.State.StepsDone(v.Accepted.Scope), "step") + " finished."}
	for _, row := range notable {
		if len(names[row.kind]) > 0 {
			sentences = append(sentences, row.words+": "+phrase.Names(names[row.kind])+".")
		}
	}
	sentences = append(sentences, describeApprovals(v)...)
	if v.Object.Spec.Verify == v1alpha1.VerifyFull {
		sentences = append(sentences, "All stored data was read and matches its digests.")
	}
	if v.State.Reproducing() {
		sentences = append(sentences, describeComparison(v.State))
	}
	return strings.Join(sentences, " ")
}

func describeComparison(state *record.State) string {
	var steps []string
	for _, difference := range state.Comparison.Differences {
		steps = append(steps, difference.Step)
	}
	if len(steps) == 0 {
		return "Outputs and files are identical to those of " + state.Fork.Parent + "."
	}
	return "Different from " + state.Fork.Parent + ": " + phrase.Names(steps) + "."
}
