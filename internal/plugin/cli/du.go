package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) duCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use:   "du",
		Short: "Show what runs hold in the store",
		Long: `Show what each run of the namespace holds in the store, largest first, and the namespace's limit.
A deleted run keeps its files for the retention period. kubectl reprise clean frees those of any run at once.`,
		Example: `  kubectl reprise du
  kubectl reprise du -A`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			runs, namespace, err := p.connect()
			if err != nil {
				return err
			}
			write := printRunUsage
			if all {
				namespace, write = "", printNamespaceUsage
			}
			usages, err := runs.Usage(command.Context(), namespace)
			if err != nil {
				return err
			}
			return show(p, usages, write)
		},
	}
	command.Flags().BoolVarP(&all, "all-namespaces", "A", false, "Show a line for each namespace")
	p.addFormatFlag(command)
	return command
}

func printRunUsage(w io.Writer, usages []view.Usage) {
	for _, usage := range usages {
		rows := [][]string{{"RUN", "PHASE", "SIZE"}}
		for _, run := range usage.Runs {
			rows = append(rows, []string{run.Name, string(run.Phase), phrase.Bytes(run.Bytes)})
		}
		if len(usage.Runs) > 0 {
			printTable(w, rows)
		}
		fmt.Fprintf(w, "The runs of namespace %s hold %s of %s. Its caches hold %s besides.\n",
			usage.Namespace, phrase.Bytes(usage.Bytes), phrase.Bytes(usage.Limit), phrase.Bytes(usage.CacheBytes))
	}
}

func printNamespaceUsage(w io.Writer, usages []view.Usage) {
	rows := [][]string{{"NAMESPACE", "RUNS", "SIZE", "LIMIT", "USED", "CACHES", "LARGEST RUN"}}
	for _, usage := range usages {
		largest := "-"
		if len(usage.Runs) > 0 {
			largest = fmt.Sprintf("%s (%s)", usage.Runs[0].Name, phrase.Bytes(usage.Runs[0].Bytes))
		}
		rows = append(rows, []string{
			usage.Namespace, fmt.Sprint(len(usage.Runs)), phrase.Bytes(usage.Bytes), phrase.Bytes(usage.Limit),
			fmt.Sprintf("%.0f%%", 100*float64(usage.Bytes)/float64(usage.Limit)), phrase.Bytes(usage.CacheBytes), largest,
		})
	}
	if len(usages) == 0 {
		rows = [][]string{{"The store holds nothing."}}
	}
	printTable(w, rows)
}
