package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// How much of the reports a terminal shows. JSON has them whole.
const (
	printedFailures     = 50
	printedSummaryLines = 40
)

// printReports takes nil for none.
func printReports(w io.Writer, reports *view.Reports) {
	if reports == nil {
		return
	}
	if tests := reports.Tests; tests.Passed+tests.Failed+tests.Skipped > 0 {
		fmt.Fprintf(w, "\nTests: %d failed, %d passed, %d skipped\n", tests.Failed, tests.Passed, tests.Skipped)
	}
	failures := reports.Failures[:min(len(reports.Failures), printedFailures)]
	for _, test := range failures {
		cause, _, _ := strings.Cut(test.Message, "\n")
		fmt.Fprintf(w, "  %s\n", oneLine(strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", test.Path, strings.TrimSpace(test.Class+" "+test.Name), phrase.Clip(cause, 160)), ": ")))
	}
	if more := reports.Tests.Failed - len(failures); more > 0 {
		fmt.Fprintf(w, "  and %d more\n", more)
	}
	for _, problem := range reports.Problems {
		fmt.Fprintf(w, "\nReports of %s: %s\n", oneLine(problem.Path), oneLine(problem.Text))
	}
	for _, summary := range reports.Summaries {
		lines := strings.Split(strings.TrimSpace(summary.Text), "\n")
		if more := len(lines) - printedSummaryLines; more > 0 {
			lines = append(lines[:printedSummaryLines], fmt.Sprintf("(%s more; -o json has them)", phrase.Count(more, "line")))
		}
		fmt.Fprintf(w, "\nSummary of %s:\n%s\n", oneLine(summary.Path), indent("  ", strings.Join(lines, "\n")))
	}
	if more := reports.SummaryCount - len(reports.Summaries); more > 0 {
		fmt.Fprintf(w, "\n%d more steps or items have a summary. Give one's path to status.\n", more)
	}
}
