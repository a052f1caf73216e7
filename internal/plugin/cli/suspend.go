package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) suspendCommand() *cobra.Command {
	var now bool
	command := &cobra.Command{
		Use:   "suspend RUN [STEP]",
		Short: "Hold a run, or stop one step, until it is resumed",
		Long: `Hold all new starts of a run; the steps that run go on to their end, unless --now is given.
With the path of a step, a group or an item of one, stop and hold only that.
A stopped step uses no attempt.`,
		Example: `  kubectl reprise suspend release
  kubectl reprise suspend release --now
  kubectl reprise suspend ci test`,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			run, err := t.Existing(ctx, t.key)
			switch {
			case err != nil:
			case len(args) > 0:
				run, err = t.Stop(ctx, run, args[0])
			case now:
				run, err = t.SuspendNow(ctx, run)
			default:
				run, err = t.Suspend(ctx, run)
			}
			if err != nil {
				return err
			}
			return show(p, view.StatusOf(run), printRunState)
		}),
	}
	command.Flags().BoolVar(&now, "now", false, "Also stop the steps that run, and wait for them to end")
	p.addFormatFlag(command)
	return command
}
