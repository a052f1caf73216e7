package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) lsCommand() *cobra.Command {
	var everywhere bool
	var labelled string
	command := &cobra.Command{
		Use: "ls", Aliases: []string{"list"},
		Short: "List runs, those that need you first",
		Long:  "List paused runs with their commands, then running and finished ones, and the checkpoints of deleted runs.",
		Example: `  kubectl reprise ls
  kubectl reprise ls -l study=liver
  kubectl reprise ls -A -o yaml`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			selector, err := parseSelector(labelled)
			if err != nil {
				return err
			}
			runs, namespace, err := p.connect()
			if err != nil {
				return err
			}
			if everywhere {
				namespace = ""
			}
			summaries, err := runs.List(command.Context(), namespace, selector)
			if err != nil {
				return err
			}
			if len(summaries) == 0 && p.format == "" {
				fmt.Fprintln(p.errOut, "No runs found.")
				return nil
			}
			return show(p, summaries, func(w io.Writer, summaries []view.Summary) { printList(w, summaries, everywhere) })
		},
	}
	command.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "List the runs of all namespaces")
	command.Flags().StringVarP(&labelled, "selector", "l", "", "List only the runs with these `LABELS`, as in kubectl get")
	p.addFormatFlag(command)
	return command
}

func printList(w io.Writer, runs []view.Summary, everywhere bool) {
	rows := [][]string{{"NAMESPACE", "NAME", "PHASE", "PROGRESS", "STEP", "REASON", "AGE"}}
	for _, run := range runs {
		rows = append(rows, []string{
			run.Namespace, run.Name, string(run.Phase), orDash(run.Progress), orDash(run.CurrentStep), orDash(run.Reason), age(run.Created.Time),
		})
	}
	if !everywhere {
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	printTable(w, rows)
	for _, run := range runs {
		for _, pause := range run.Pauses {
			for _, command := range usualCommands(pause) {
				fmt.Fprintf(w, "\n# %s (%s): %s\n%s\n", run.Name, pause.Reason, oneLine(command.Description()), command.Run)
			}
		}
	}
}

// usualCommands returns the first of a pause's commands, or all for a question, to which no answer is the usual one.
func usualCommands(pause v1alpha1.Pause) []v1alpha1.Command {
	if pause.Reason == v1alpha1.ReasonDecisionRequired {
		return pause.Commands
	}
	return pause.Commands[:min(1, len(pause.Commands))]
}
