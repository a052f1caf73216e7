package simulation

import (
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/test/outline"
)

// Ada and Kim are the approvers of every question that has any.
var approverNames = []string{"ada", "kim"}

// answers holds, by the path of a question, what each person has last chosen since it was put.
type answers map[string]map[string]string

// addGates gives a new run the fields that decide what may go on without a person.
func (w *world) addGates(spec *v1alpha1.WorkflowRunSpec) {
	spec.DryRun = w.chance(0.04)
	if w.chance(0.1) {
		spec.Verify = v1alpha1.VerifyFull
	}
	if spec.Anchors != nil && w.chance(0.5) {
		spec.Anchors[0].OnDrift = v1alpha1.DriftAccept
	}
}

func (w *world) addApprovers(place outline.Place) {
	if !place.MayFail && w.chance(0.5) {
		place.AllowFailure, place.Ask.Approvers = false, &v1alpha1.Approvers{Users: approverNames, Count: pick[int32](w, 1, 2)}
	}
}

// answerer returns who answers a pause. In the calm it is an approver who gets the question further.
func (w *world) answerer(pause v1alpha1.Pause, choice string) string {
	switch {
	case pause.Approvers == nil:
		return ""
	case w.stormy:
		return pick(w, "ada", "kim", "eve", "")
	case slices.Contains(pause.Approvals, v1alpha1.Approval{By: "ada", Choice: choice}):
		return "kim"
	default:
		return "ada"
	}
}

// witnessGates holds an event, which the state does not have yet, to the promises of approvers, onDrift and dry runs.
func (w *world) witnessGates(r *run, event record.Event) {
	switch change := event.Change().(type) {
	case *record.Judged:
		w.countIf(map[string]bool{"answer of no approver": change.Reason == v1alpha1.ReasonNotApprover})
		if r.checkNoDriftStops(change.Message); change.Accepted() && change.Entry.Choice != "" {
			r.noteAnswer(change.Entry)
		}
	case *record.Paused:
		r.checkNoDriftStops(change.Message)
	case *record.Invalidated:
		delete(r.answers, change.Step)
	case *record.Resolved:
		w.checkApproved(r, change)
	case *record.Forked:
		for _, inherited := range change.Inherited {
			if result := inherited.Result; result != nil && change.Mode == v1alpha1.ModeContinue {
				require(!strings.HasPrefix(result.Source, "by "), "false approval: the fork inherits %s", result.Task)
			}
		}
	case *record.Started:
		require(!r.specs[0].DryRun || (!change.Effect && change.Task.Role != record.RoleHook), "dry run: %s starts", change.Task)
	case *record.AnchorRecorded:
		w.countIf(map[string]bool{"drift accepted by onDrift": change.Automatic})
	case *record.ApprovalEdited:
		w.counts["approval edited"]++
	case *record.Finished:
		w.countIf(map[string]bool{"dry run": r.specs[0].DryRun})
	}
}

func (r *run) checkNoDriftStops(message string) {
	anchors := r.specs[0].Anchors
	require(anchors == nil || anchors[0].OnDrift == "" || !strings.Contains(message, "has moved"), "needless pause: %s", message)
}

func (r *run) noteAnswer(entry v1alpha1.Resume) {
	named := r.state.Pause(entry.Pause)
	for _, pause := range r.state.Pauses {
		if pause == named || (entry.AllItems && outline.Definition(pause.Step) == outline.Definition(named.Step)) {
			if r.answers[pause.Step] == nil {
				r.answers[pause.Step] = map[string]string{}
			}
			r.answers[pause.Step][entry.By] = entry.Choice
		}
	}
}

// checkApproved checks that a question with approvers gets its result from enough of them, unless it is not put.
func (w *world) checkApproved(r *run, result *record.Resolved) {
	task := r.tasks().Find(result.Task)
	if task == nil || task.Ask == nil || task.Ask.Approvers == nil || result.Origin == v1alpha1.OriginSkipped || result.Origin == v1alpha1.OriginReplayed {
		return
	}
	var agreed int32
	for _, name := range approverNames {
		if choice := r.answers[result.Task.Step][name]; choice != "" && choice == result.Outputs["choice"].Text {
			agreed++
		}
	}
	// A restored journal has answers that the witness has forgotten.
	require(agreed >= task.Ask.Approvers.Count || w.counts["etcd restored"] > 0, "false approval: %s is %s after the answers %v", result.Task, result.Origin, r.answers[result.Task.Step])
	w.countIf(map[string]bool{"answer of two approvers": agreed == 2})
}
