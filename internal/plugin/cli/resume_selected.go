package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// parallelResumes is how many runs resume -l has waiting for a verdict at once.
const parallelResumes = 8

// resumeOutcome is what resume -l did with one run.
type resumeOutcome struct {
	Run string `json:"run"`
	// Outcome is resumed, would resume, skipped, refused or failed.
	Outcome string `json:"outcome"`
	Message string `json:"message"`

	err error
}

func parseSelector(text string) (labels.Selector, error) {
	selector, err := labels.Parse(text)
	if err != nil {
		return nil, view.BadRequest("--selector: %v", err)
	}
	return selector, nil
}

// resumeSelected answers one pause in each run that has certain labels, and follows none. Its exit code is that
// of the first run that could not be resumed.
func (p *plugin) resumeSelected(ctx context.Context, o *resumeOptions) error {
	selector, err := parseSelector(o.selector)
	if err != nil {
		return err
	} else if selector.Empty() {
		return view.BadRequest("--selector must name a label")
	} else if _, err := o.request(); err != nil {
		return err
	}
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	var list v1alpha1.WorkflowRunList
	if err := runs.API.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return err
	} else if len(list.Items) == 0 {
		return view.BadRequest("no run in namespace %s matches %s", namespace, selector)
	}
	outcomes := make([]resumeOutcome, len(list.Items))
	var group errgroup.Group
	group.SetLimit(parallelResumes)
	for i := range list.Items {
		group.Go(func() error {
			outcomes[i] = resumeOne(ctx, runs, &list.Items[i], o)
			return nil
		})
	}
	_ = group.Wait() // each outcome has its own error
	if err := show(p, outcomes, printOutcomes); err != nil {
		return err
	}
	if i := slices.IndexFunc(outcomes, func(outcome resumeOutcome) bool { return outcome.err != nil }); i >= 0 {
		return exitError{codeOf(outcomes[i].err)}
	}
	return nil
}

func resumeOne(ctx context.Context, runs operate.Runs, run *v1alpha1.WorkflowRun, o *resumeOptions) resumeOutcome {
	outcome, message, err := answerOnlyPause(ctx, runs, run, o)
	switch {
	case is[*operate.RejectedError](err):
		outcome, message = "refused", strings.TrimPrefix(err.Error(), "resume refused ")
	case err != nil:
		outcome, message = "failed", err.Error()
	}
	return resumeOutcome{Run: run.Name, Outcome: outcome, Message: message, err: err}
}

func answerOnlyPause(ctx context.Context, runs operate.Runs, run *v1alpha1.WorkflowRun, o *resumeOptions) (outcome, message string, _ error) {
	run, open, err := runs.Pauses(ctx, run)
	if err != nil {
		return "", "", err
	}
	pauses := o.meant(run, open)
	switch {
	case len(open) == 0:
		return "skipped", fmt.Sprintf("It is %s, and has no open pause.", run.Status.Phase), nil
	case len(pauses) == 0:
		return "skipped", "It has no pause at " + o.step + ".", nil
	case len(pauses) > 1:
		return "", "", view.BadRequest("%d pauses are open; say which with --step, or add --all-items", len(pauses))
	}
	resume, _ := o.request() // the caller has seen its error
	if resume.Entry.Pause = pauses[0].ID; !o.inspect {
		_, message, err = runs.Resume(ctx, run, resume)
		return "resumed", message, err
	}
	preview, err := runs.InspectAfterReading(ctx, run, resume)
	if err != nil {
		return "", "", err
	} else if verdict := preview.Verdict; !verdict.Accepted {
		return "", "", &operate.RejectedError{Reason: verdict.Reason, Message: verdict.Message}
	}
	return "would resume", preview.Verdict.Message, nil
}

func printOutcomes(w io.Writer, outcomes []resumeOutcome) {
	rows := [][]string{{"RUN", "OUTCOME", "MESSAGE"}}
	for _, outcome := range outcomes {
		rows = append(rows, []string{outcome.Run, outcome.Outcome, outcome.Message})
	}
	printTable(w, rows)
}
