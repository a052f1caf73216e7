package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) inspect(ctx context.Context, t target, run *v1alpha1.WorkflowRun, resume operate.Resume) error {
	preview, err := t.InspectAfterReading(ctx, run, resume)
	if err == nil {
		err = show(p, preview, printPreview)
	}
	switch {
	case err != nil, preview.Verdict != nil && preview.Verdict.Accepted:
		return err
	case len(preview.Problems) > 0:
		return exitError{exitInvalid}
	case preview.Verdict != nil:
		return exitError{exitRejected}
	default:
		return nil
	}
}

func printPreview(w io.Writer, preview *view.Preview) {
	if plan := preview.Plan; plan != nil {
		printTable(w, planRows(plan))
		printAnchors(w, preview.Anchors)
		fmt.Fprintln(w)
		printChoices(w, plan.Choices)
	}
	if len(preview.Anchors) > 0 && !preview.AnchorsRead {
		fmt.Fprintln(w, "This goes by the last readings. A resume reads the anchors anew.")
	}
	if preview.FilesUnchecked {
		fmt.Fprintln(w, "You may not read the run's files, so this takes them to be intact. A resume checks them.")
	} else if preview.ManagerDown {
		fmt.Fprintln(w, "The manager does not answer, so this takes the run's files to be intact. A resume checks them.")
	}
	for _, problem := range preview.Problems {
		fmt.Fprintln(w, oneLine(problem))
	}
	switch verdict := preview.Verdict; {
	case verdict != nil && verdict.Accepted:
		fmt.Fprintf(w, "A resume of %s would be accepted. %s\n", verdict.Pause, verdict.Message)
	case verdict != nil:
		fmt.Fprintf(w, "A resume of %s would be refused (%s). %s\n", verdict.Pause, verdict.Reason, verdict.Message)
	case preview.Plan != nil && preview.Plan.Requires != "":
		fmt.Fprintf(w, "The run has no open pause. This spec would pause it, and a resume would need --%s.\n", preview.Plan.Requires)
	default:
		fmt.Fprintln(w, "The run has no open pause.")
	}
}

// printChoices names the finished steps that each answer to a question would run again.
func printChoices(w io.Writer, choices []v1alpha1.PlannedChoice) {
	for _, choice := range choices {
		fmt.Fprintf(w, "The choice %q for %s sends work back. These steps would run again: %s.\n",
			choice.Choice, choice.Pause, andMore(choice.RunAgain, int(choice.RunAgainCount)))
	}
}

func planRows(plan *v1alpha1.Plan) [][]string {
	rows := [][]string{{"STEP", "WOULD", "BECAUSE"}}
	for _, step := range plan.Reuse {
		because := "its result stands"
		if source := plan.Memoized[step]; source != "" {
			because = "its result stands, Memoized from " + source
		}
		rows = append(rows, []string{step, "be reused", because})
	}
	for _, step := range plan.Run {
		would := "run"
		if step.Again {
			would = "run again"
		}
		if step.Memoize {
			would += " unless memoized"
		}
		if step.ReusedItems > 0 {
			would += fmt.Sprintf(", reusing %d of its items", step.ReusedItems)
		}
		rows = append(rows, []string{step.Step, would, step.Cause})
	}
	for _, step := range plan.Remove {
		rows = append(rows, []string{step, "be dropped", "it is no longer in the spec"})
	}
	return rows
}
