package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) historyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "history RUN [STEP]",
		Short: "Show all that has happened to a run",
		Long:  "Show a run's attempts, outputs, pauses and resumes in order, from its checkpoints. The run may have been deleted.",
		Example: `  kubectl reprise history release
  kubectl reprise history release publish -o json`,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			entries, err := t.History(ctx, t.key, optional(args))
			if err != nil && len(entries) == 0 {
				return err
			}
			return cmp.Or(show(p, entries, printHistory), err)
		}),
	}
	p.addFormatFlag(command)
	return command
}

func printHistory(w io.Writer, entries []view.Entry) {
	margin := strings.Repeat(" ", len(time.DateTime)+4)
	for _, entry := range entries {
		fmt.Fprintf(w, "%s  %s", entry.Time.Local().Format(time.DateTime), oneLine(entry.Summary))
		if entry.Attempt > 0 {
			fmt.Fprintf(w, " (attempt %d)", entry.Attempt)
		}
		details, more, _ := strings.Cut(strings.Join(entry.Details, "; "), "\n")
		fmt.Fprintln(w, strings.TrimSuffix(": "+details, ": "))
		if more != "" {
			fmt.Fprintln(w, indent(margin, more))
		}
		for _, name := range slices.Sorted(maps.Keys(entry.Outputs)) {
			fmt.Fprintf(w, "%soutput %s: %s\n", margin, oneLine(name), outputText(entry.Outputs[name]))
		}
	}
}

func outputText(output view.Output) string {
	const longest = 100
	switch {
	case output.Secret:
		return "(secret)"
	case output.Text == nil || output.Size > longest:
		return fmt.Sprintf("(%d bytes)", output.Size)
	default:
		return fmt.Sprintf("%q", *output.Text)
	}
}
