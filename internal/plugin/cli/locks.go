package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

func (p *plugin) locksCommand() *cobra.Command {
	var release string
	command := &cobra.Command{
		Use:   "locks [NAME]",
		Short: "Show who holds each lock, and who waits for it",
		Long: `List the namespace's locks with their holders, and their queues in the order of asking.

A lock is Unconfirmed if its holder has ended and nobody saw its processes end, as after a forced deletion of its
pod. It stays taken until the pod's node is deleted, or until you vouch with --release that the processes are gone.`,
		Example: `  kubectl reprise locks
  kubectl reprise locks deploy -o json
  kubectl reprise locks --release nightly-7`,
		Args: cobra.MaximumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case release == "":
				return p.locks(command.Context(), optional(args))
			case len(args) > 0:
				return view.BadRequest("--release frees all unconfirmed locks of a run, so it takes no lock's name")
			default:
				return p.releaseLocks(command.Context(), release)
			}
		},
	}
	command.Flags().StringVar(&release, "release", "", "Free the unconfirmed locks of this `RUN`, whose processes you know to be gone")
	p.addFormatFlag(command)
	return command
}

func (p *plugin) locks(ctx context.Context, name string) error {
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	locks, err := runs.Locks(ctx, namespace, name)
	if err != nil {
		return err
	}
	if len(locks) == 0 && p.format == "" {
		fmt.Fprintln(p.errOut, "No lock is held or waited for.")
		return nil
	}
	return show(p, locks, printLocks)
}

func printLocks(w io.Writer, locks []view.Lock) {
	rows := [][]string{{"LOCK", "LIMIT", "STATE", "RUN", "STEP", "FOR"}}
	var messages []string
	for _, lock := range locks {
		for _, user := range slices.Concat(lock.Holders, lock.Waiters) {
			rows = append(rows, []string{lock.String(), strconv.Itoa(int(lock.Limit)), string(user.State), user.Run, orDash(user.Step), age(user.Since.Time)})
			if user.Message != "" && !slices.Contains(messages, user.Message) {
				messages = append(messages, user.Message)
			}
		}
	}
	printTable(w, rows)
	for _, message := range messages {
		fmt.Fprintln(w, "\n"+oneLine(message))
	}
}

func (p *plugin) releaseLocks(ctx context.Context, run string) error {
	t, err := p.target(run)
	if err != nil {
		return err
	}
	released, err := t.ReleaseLocks(ctx, t.key.Namespace, run)
	if err != nil {
		return err
	}
	return show(p, released, func(w io.Writer, released []v1alpha1.LockID) {
		for _, lock := range released {
			fmt.Fprintf(w, "Lock %s of run %s is released.\n", oneLine(lock.String()), run)
		}
	})
}

// describeLocks lists those of a run's locks that are in a state, as in "db, deploy[eu] (step push)".
func describeLocks(locks []v1alpha1.LockStatus, state v1alpha1.LockState) string {
	var names []string
	for _, lock := range locks {
		if lock.State == state {
			names = append(names, strings.TrimSuffix(lock.String()+" (step "+lock.Step+")", " (step )"))
		}
	}
	return strings.Join(names, ", ")
}
