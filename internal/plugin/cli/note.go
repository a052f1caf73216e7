package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/view"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func (p *plugin) noteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "note RUN TEXT",
		Short: "Leave a note for the attempts that start from now on",
		Long: `Leave a note in your name, without pausing the run. Every attempt that starts afterwards finds it in the
file $REPRISE_CONTEXT. An attempt that is running does not, and no finished work is discarded.`,
		Example: `  kubectl reprise note ticket 'Keep the old flag working'`,
		Args:    cobra.MinimumNArgs(2), ValidArgsFunction: completeArguments(p.completeRuns),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			text := strings.Join(args, " ")
			if strings.TrimSpace(text) == "" || len(text) > protocol.MaxNoteSize {
				return view.BadRequest("a note needs a text of at most %d bytes", protocol.MaxNoteSize)
			}
			run, err := t.Existing(ctx, t.key)
			if err != nil {
				return err
			}
			if _, err := t.Note(ctx, run, text); err != nil {
				return err
			}
			_, err = fmt.Fprintf(p.out, "Run %s has the note. Attempts that start from now on are given it.\n", run.Name)
			return err
		}),
	}
}
