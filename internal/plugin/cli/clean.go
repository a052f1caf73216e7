package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
)

func (p *plugin) cleanCommand() *cobra.Command {
	var all, purge, cancel bool
	command := &cobra.Command{
		Use:   "clean {RUN | --all}",
		Short: "Remove a run with its checkpoints, files and logs",
		Long: `Remove a paused, finished or deleted run with its checkpoints, files and logs, for good.
Removing a run tells no hook. For a live run it offers to cancel it first, which does; without a terminal it exits with 75.`,
		Example: `  kubectl reprise clean release
  kubectl reprise clean eng-482 --purge
  kubectl reprise clean ci --cancel
  kubectl reprise clean --all`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || all == (len(args) == 1) {
				return errors.New("name one run, or give --all")
			}
			return nil
		},
		ValidArgsFunction: completeArguments(p.completeRuns),
		RunE: func(command *cobra.Command, args []string) error {
			cleaned := []string{}
			err := p.clean(command.Context(), optional(args), all, purge, cancel, func(name string) {
				fmt.Fprintf(p.progressOut(), "Run %s is cleaned.\n", name)
				cleaned = append(cleaned, name)
			})
			if err != nil {
				return err
			}
			return show(p, cleaned, func(w io.Writer, cleaned []string) {
				if len(cleaned) == 0 {
					fmt.Fprintln(w, "No run has finished.")
				}
			})
		},
	}
	command.Flags().BoolVar(&all, "all", false, "Clean every finished run of the namespace")
	command.Flags().BoolVar(&purge, "purge", false, "Also delete the run's branch on the remote, unless it is base or the default branch")
	command.Flags().BoolVar(&cancel, "cancel", false, "First cancel the run if it has not finished, and wait until its hooks are told")
	command.MarkFlagsMutuallyExclusive("all", "purge")
	command.MarkFlagsMutuallyExclusive("all", "cancel")
	p.addFormatFlag(command)
	return command
}

// clean cleans one run, or all finished ones.
func (p *plugin) clean(ctx context.Context, name string, all, purge, cancel bool, done func(name string)) error {
	if all {
		runs, namespace, err := p.connect()
		if err != nil {
			return err
		}
		return runs.CleanFinished(ctx, namespace, done)
	}
	t, err := p.target(name)
	if err != nil {
		return err
	}
	if err = p.cleanOrCancel(ctx, t, purge, cancel); err == nil {
		done(name)
	}
	return err
}
