package resume

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// NamesUnverified says why no approver can answer in an install without the admission policy.
const NamesUnverified = "No answer can count, because this install of Reprise does not verify who writes one. Set admission.enabled in its chart."

// answerQuestion makes an entry's reply the result of a question, or a refusal if it sends the work back. If more
// approvers must answer, it opens the question again.
func (j *Judge) answerQuestion(entry v1alpha1.Resume, pause target, release *record.Released) ([]record.Change, error) {
	step, whole := pause.step, record.TaskID{Step: pause.Step}
	if err := cmp.Or(checkReply(entry, pause), j.checkApprover(entry, step)); err != nil {
		return nil, err
	}
	if fixer := step.FixerFor(entry.Choice); fixer != "" {
		return []record.Change{release, &record.Refused{Task: whole, Findings: []protocol.Finding{{
			ID: fmt.Sprint(step.LocalName, "-", len(j.State.Task(whole).Review.Findings)+1), Fix: fixer,
			Message: cmp.Or(strings.TrimSpace(entry.Note+"\n"+entry.Answer), cmp.Or(entry.By, "Someone")+" chose "+entry.Choice+"."),
		}}}}, nil
	}
	release.Tasks, release.Supplied = []record.TaskID{whole}, &record.Supplied{Origin: v1alpha1.OriginAnswered, Outputs: askOutputs(entry, false)}
	if step.HasApprovers() {
		reopened := pause.Paused
		reopened.Approvals = withAnswer(pause.Approvals, entry)
		agreed := whoChose(reopened.Approvals, entry.Choice)
		if len(agreed) < int(step.Ask.Approvers.Count) {
			return []record.Change{&reopened}, nil
		}
		release.Supplied.Source = "by " + strings.Join(agreed, " and ")
	}
	return []record.Change{release}, nil
}

// checkReply goes by the choices that the pause has offered, which an expression may have given.
func checkReply(entry v1alpha1.Resume, pause target) error {
	switch choices := strings.Join(pause.Options, ", "); {
	case choices == "" && (entry.Choice != "" || entry.Answer == ""):
		return inapplicable("Step %s takes free text in answer, and no choice", pause.Step)
	case choices != "" && !slices.Contains(pause.Options, entry.Choice):
		return inapplicable("Step %s needs a choice, one of %s%s", pause.Step, choices, andNot(entry.Choice))
	}
	return nil
}

// checkApprover trusts the entry's by and group, which the admission policy has held to those of its writer.
func (j *Judge) checkApprover(entry v1alpha1.Resume, step *graph.Step) error {
	if !step.HasApprovers() {
		return nil
	}
	if j.Facts.NamesUnverified {
		return &Rejection{v1alpha1.ReasonNotApprover, NamesUnverified}
	}
	if approvers := step.Ask.Approvers; !approvers.Include(entry.By, entry.Group) {
		return &Rejection{v1alpha1.ReasonNotApprover, fmt.Sprintf(
			"Step %s needs %s, and this entry is from %s. An approver can answer with kubectl reprise resume, which fills in by and group.",
			step.Name, approvers.Describe(), cmp.Or(entry.By, "someone who gave no name"))}
	}
	return nil
}

// withAnswer adds an entry's answer to those so far. It replaces an earlier one by the same person.
func withAnswer(approvals []v1alpha1.Approval, entry v1alpha1.Resume) []v1alpha1.Approval {
	others := slices.DeleteFunc(slices.Clone(approvals), func(approval v1alpha1.Approval) bool { return approval.By == entry.By })
	return append(others, v1alpha1.Approval{By: entry.By, Choice: entry.Choice})
}

func whoChose(approvals []v1alpha1.Approval, choice string) (names []string) {
	for _, approval := range approvals {
		if approval.Choice == choice {
			names = append(names, approval.By)
		}
	}
	return names
}

// asApprover returns an entry as one of a pause's approvers would write it, if the pause has any.
func asApprover(entry v1alpha1.Resume, pause *record.Pause) v1alpha1.Resume {
	switch approvers := pause.Approvers; {
	case approvers == nil:
	case len(approvers.Users) > 0:
		entry.By = approvers.Users[0]
	default:
		entry.By, entry.Group = "a member", approvers.Groups[0]
	}
	return entry
}

func askOutputs(entry v1alpha1.Resume, expired bool) map[string]content.Value {
	return map[string]content.Value{
		graph.OutputChoice:  {Text: entry.Choice},
		graph.OutputAnswer:  {Text: entry.Answer},
		graph.OutputExpired: {Text: strconv.FormatBool(expired)},
	}
}
