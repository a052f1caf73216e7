package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

type logsOptions struct {
	selector view.Selector
	follow   bool
}

var sideRoles = []string{
	string(record.RoleProbe), string(record.RoleConfirm), string(record.RoleRecheck),
	string(record.RoleRead), string(record.RolePurge), string(record.RoleHook),
}

func (p *plugin) logsCommand() *cobra.Command {
	var o logsOptions
	command := &cobra.Command{
		Use:   "logs RUN [STEP]",
		Short: "Print the log of any attempt, also after its pod is gone",
		Long: `Print the log of a step's latest attempt. Without a step, print that of the attempt that paused the run, or
else the latest. For a group or one of its items, print the logs of its steps in order.`,
		Example: `  kubectl reprise logs release
  kubectl reprise logs release publish --attempt 1
  kubectl reprise logs map-reduce map --item 2 -f
  kubectl reprise logs screen 'sample[s1]'`,
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps),
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			task := &o.selector.Task
			if err := selectPath(task, optional(args)); err != nil {
				return err
			}
			if task.Role != record.RoleStep && !slices.Contains(sideRoles, string(task.Role)) {
				return view.BadRequest("--role takes %s", strings.Join(sideRoles, ", "))
			}
			if task.Step == "" && o.selector != (view.Selector{}) {
				return view.BadRequest("--item, --attempt and --role need a step")
			}
			return p.logs(ctx, t, o)
		}),
	}
	addSelectorFlags(command, &o.selector)
	command.Flags().BoolVarP(&o.follow, "follow", "f", false, "Wait for the attempt to start, and print its log until it ends")
	command.Flags().StringVar((*string)(&o.selector.Task.Role), "role", "", "Print the log of a `ROLE`: a step's probe, confirm or recheck, or the read, purge or hook of @NAME")
	must(command.RegisterFlagCompletionFunc("role", cobra.FixedCompletions(sideRoles, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func addSelectorFlags(command *cobra.Command, selector *view.Selector) {
	command.Flags().StringVar(&selector.Task.Item, "item", "", "The `KEY` of an item of a fan-out")
	command.Flags().IntVar(&selector.Attempt, "attempt", 0, "The attempt's `NUMBER`, as in history; the default is the latest")
}

func (p *plugin) logs(ctx context.Context, t target, o logsOptions) error {
	journal, err := t.Journal(ctx, t.key)
	if err != nil {
		return err
	}
	if task := o.selector.Task; journal.HoldsSteps(task) && task.Role == record.RoleStep && o.selector.Attempt == 0 {
		announce := func(task record.TaskID) { fmt.Fprintf(p.out, "==> %s <==\n", oneLine(task.String())) }
		return t.WriteLogs(ctx, journal, task, o.follow, announce, p.streams.Out)
	}
	attempt, found, err := journal.Find(o.selector)
	if err != nil && o.follow {
		attempt, found, err = t.Await(ctx, journal, o.selector)
	}
	if err != nil {
		return err
	}
	if o.selector.Task.Step == "" {
		fmt.Fprintf(p.errOut, "Log of %s, attempt %d:\n", oneLine(found.Task.String()), found.Attempt)
	}
	if o.follow {
		return t.FollowLog(ctx, journal, attempt, p.streams.Out)
	}
	return journal.WriteLog(ctx, attempt, p.streams.Out)
}
