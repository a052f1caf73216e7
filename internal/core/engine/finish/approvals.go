package finish

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// describeApprovals says which approvers have answered, and which approvals were edited.
func describeApprovals(v *run.View) (sentences []string) {
	var answers, edits []string
	for step := range v.Steps(v.Accepted) {
		if result := v.State.Result(step.Name); step.HasApprovers() && result != nil && result.Origin == v1alpha1.OriginAnswered {
			answer := result.Source
			if choice := result.Outputs[graph.OutputChoice].Text; choice != "" {
				answer = choice + ", " + answer
			}
			answers = append(answers, step.Name+" ("+phrase.Clip(answer, phrase.MaxCause)+")")
		}
	}
	for _, edit := range v.State.ApprovalEdits {
		edits = append(edits, phrase.Clip(edit.String(), phrase.MaxCause))
	}
	if len(answers) > 0 {
		sentences = append(sentences, "Answered by approvers: "+phrase.Names(answers)+".")
	}
	if len(edits) > 0 {
		sentences = append(sentences, "Approvals edited: "+phrase.Names(edits)+".")
	}
	return sentences
}
