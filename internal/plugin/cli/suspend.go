package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/duration"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) suspendCommand() *cobra.Command {
	var now bool
	var terms operate.Suspension
	command := &cobra.Command{
		Use:   "suspend RUN [STEP]",
		Short: "Hold a run, or stop one step, until it is resumed",
		Long: `Hold all new starts of a run; the steps that run go on to their end, unless --now is given.
With the path of a step, a group or an item of one, stop and hold only that.
A stopped step uses no attempt. The latest --reason and --until apply to all that is held.`,
		Example: `  kubectl reprise suspend release
  kubectl reprise suspend release --now
  kubectl reprise suspend release --reason "database upgrade" --until 2h
  kubectl reprise suspend ci test`,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			run, err := t.Existing(ctx, t.key)
			switch {
			case err != nil:
			case len(args) > 0:
				run, err = t.Stop(ctx, run, args[0], terms)
			case now:
				run, err = t.SuspendNow(ctx, run, terms)
			default:
				run, err = t.Suspend(ctx, run, terms)
			}
			if err != nil {
				return err
			}
			return show(p, view.StatusOf(run), printRunState)
		}),
	}
	command.Flags().BoolVar(&now, "now", false, "Also stop the steps that run, and wait for them to end")
	command.Flags().StringVar(&terms.Reason, "reason", "", "The `TEXT` that says why")
	command.Flags().Func("until", "Go on without a resume at this `TIME`, in RFC 3339, or after a duration such as 2h", func(text string) (err error) {
		terms.Until, err = futureTime(text)
		return err
	})
	p.addFormatFlag(command)
	return command
}

func futureTime(text string) (*metav1.Time, error) {
	at, err := duration.ParseWakeUp(text, time.Now())
	if err != nil {
		return nil, errors.New("write a duration such as 2h, or a time such as 2030-01-31T09:00:00Z")
	}
	if !at.After(time.Now()) {
		return nil, errors.New("that time has passed")
	}
	return v1alpha1.Timestamp(at.Add(time.Second - 1)), nil // the API server keeps whole seconds
}
