package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// cellWidth is how much of a value a table shows. JSON has it whole.
const cellWidth = 44

func (p *plugin) compareCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "compare RUN RUN",
		Short: "Set two runs side by side",
		Long: `Compare the inputs, step definitions, image digests, records, outputs, changed files, findings, verdicts and
decisions of two runs. A difference gives exit code 1. History, spend and times are shown and do not count.`,
		Example: `  kubectl reprise compare screen screen-2
  kubectl reprise compare screen screen-2 --all -o json`,
		Args: cobra.ExactArgs(2), ValidArgsFunction: completeArguments(p.completeRuns, p.completeRuns),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			other, err := p.target(args[0])
			if err != nil {
				return err
			}
			comparison, err := t.Compare(ctx, t.key, other.key)
			if err != nil {
				return err
			}
			return cmp.Or(show(p, comparison, func(w io.Writer, c *view.Comparison) { printComparison(w, c, all) }), differsIf(len(comparison.DifferIn) > 0))
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "Also list what is the same")
	p.addFormatFlag(command)
	return command
}

func printComparison(w io.Writer, comparison *view.Comparison, all bool) {
	rows := [][]string{{"", "WHAT", "OF", comparison.A, comparison.B}}
	for _, aspect := range view.Aspects {
		same := 0
		for _, row := range comparison.Rows {
			if row.Aspect != aspect {
				continue
			}
			switch a, b := truncateAtDifference(row.A, row.B); {
			case row.Differs && aspect.Decisive():
				rows = append(rows, []string{"!", string(aspect), row.Subject, a, b})
			case all || !aspect.Decisive():
				rows = append(rows, []string{"", string(aspect), row.Subject, a, b})
			default:
				same++
			}
		}
		if same > 0 {
			rows = append(rows, []string{"", string(aspect), fmt.Sprintf("(%d alike)", same), "", ""})
		}
	}
	printTable(w, rows)
	if len(comparison.DifferIn) == 0 {
		fmt.Fprintf(w, "\nRuns %s and %s did the same work, with the same results.\n", comparison.A, comparison.B)
		return
	}
	aspects := make([]string, len(comparison.DifferIn))
	for i, aspect := range comparison.DifferIn {
		aspects[i] = string(aspect) + "s"
	}
	fmt.Fprintf(w, "\nRuns %s and %s differ in: %s.\n", comparison.A, comparison.B, strings.Join(aspects, ", "))
}

// truncateAtDifference cuts two texts to cells that show where they begin to differ.
func truncateAtDifference(a, b string) (string, string) {
	x, y := []rune(a), []rune(b)
	start := 0
	for a != b && max(len(x), len(y)) > cellWidth && start < min(len(x), len(y)) && x[start] == y[start] {
		start++
	}
	start = max(0, start-cellWidth/4)
	cell := func(text []rune) string {
		shown := string(text[start:min(len(text), start+cellWidth)])
		if start > 0 {
			shown = "…" + shown
		}
		if len(text) > start+cellWidth {
			shown += "…"
		}
		return orDash(shown)
	}
	return cell(x), cell(y)
}
