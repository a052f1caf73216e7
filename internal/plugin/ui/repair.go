package ui

import (
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// repairRequest asks for a resume that a pause does not print. It has one of From, Edit and Import.
type repairRequest struct {
	Pause  string            `json:"pause"`
	Note   string            `json:"note"`
	From   string            `json:"from"`
	Edit   *operate.StepEdit `json:"edit"`
	Import *v1alpha1.Import  `json:"import"`
	// Accepts is the Digest of the preview that the user has seen.
	Accepts content.Digest `json:"accepts"`
}

// repairOutcome has a preview if nothing was done.
type repairOutcome struct {
	outcome
	Preview *view.Preview  `json:"preview,omitempty"`
	Digest  content.Digest `json:"digest,omitempty"`
}

// repair resumes a run only if that would do what the user has seen in a preview. Otherwise it returns the preview.
func repair(r request, asked repairRequest) (result repairOutcome, _ error) {
	run, pause, err := r.openPause(asked.Pause)
	if err != nil {
		return result, err
	}
	resume := operate.Resume{Entry: v1alpha1.Resume{Pause: pause.ID, Note: asked.Note, From: asked.From, Import: asked.Import}}
	if asked.Import != nil && strings.TrimSpace(asked.Import.Source) == "" {
		return result, view.BadRequest("Say where or by whom the work was done.")
	} else if asked.Edit != nil {
		if resume.Edit, err = r.runs.EditStep(r.Context(), run, pause.Step, *asked.Edit); err != nil {
			return result, err
		}
	}
	preview, err := r.runs.Inspect(r.Context(), run, resume)
	if err == nil && asked.Edit != nil && preview.Plan != nil && preview.Plan.Requires != "" {
		resume.Entry.Adopt = true // the preview shows what that costs
		preview, err = r.runs.Inspect(r.Context(), run, resume)
	}
	if err != nil {
		return result, err
	}
	if digest := content.Sum(expr.Encode([]any{resume.Entry, asked.Edit, preview.Plan})); digest != asked.Accepts || !preview.Verdict.Accepted {
		return repairOutcome{outcome{Loss: lossOf(pause.Step, resume.Entry, preview.Plan)}, preview, digest}, nil
	}
	_, message, err := r.runs.Resume(r.Context(), run, resume)
	result.outcome, err = outcomeOf(message, err)
	return result, err
}

func stepText(r request) (string, error) {
	run, err := r.runs.Existing(r.Context(), r.key)
	if err != nil {
		return "", err
	}
	return r.runs.StepText(r.Context(), run, r.selector.Task.String())
}
