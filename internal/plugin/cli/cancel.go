package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/finish"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

type cancelOptions struct {
	selector, reason string
	wait             bool
}

func (p *plugin) cancelCommand() *cobra.Command {
	var o cancelOptions
	command := &cobra.Command{
		Use:   "cancel {RUN | -l SELECTOR}",
		Short: "Stop a run and end it for good",
		Long: `Stop a moving or paused run, and end it as Abandoned with the reason Cancelled.
Effects that have started are left to end, and hooks are told. Its files and logs are kept.`,
		Example: `  kubectl reprise cancel release
  kubectl reprise cancel -l branch=topic --reason "superseded by a newer push"`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || (strings.TrimSpace(o.selector) != "") == (len(args) == 1) {
				return errors.New("name one run, or give a selector with -l")
			}
			return nil
		},
		ValidArgsFunction: completeArguments(p.completeRuns),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return p.cancelMatching(command.Context(), o)
			}
			return p.onRun(func(ctx context.Context, t target, _ []string) error { return p.cancel(ctx, t, o) })(command, args)
		},
	}
	command.Flags().StringVarP(&o.selector, "selector", "l", "", "Cancel the namespace's unfinished runs whose labels match this `SELECTOR`")
	command.Flags().StringVar(&o.reason, "reason", "", "The `TEXT` for the record and the hooks; the default names you")
	command.Flags().BoolVar(&o.wait, "wait", false, "Also wait until its steps have ended and its hooks have had their tries")
	p.addFormatFlag(command)
	return command
}

func (p *plugin) cancel(ctx context.Context, t target, o cancelOptions) error {
	run, err := t.Existing(ctx, t.key)
	if err == nil {
		run, err = t.Cancel(ctx, run, o.reason)
	}
	if err != nil {
		return err
	}
	if run.Status.Reason != v1alpha1.ReasonCancelled {
		return view.BadRequest("run %s has already finished as %s", run.Name, run.Status.Phase)
	}
	if run, err = p.settle(ctx, t.Runs, run, o.wait); err != nil {
		return err
	}
	return show(p, view.StatusOf(run), printOutcome)
}

// cancelMatching asks all the runs to cancel before it waits for any. An error with one does not spare the others.
func (p *plugin) cancelMatching(ctx context.Context, o cancelOptions) error {
	selector, err := labels.Parse(o.selector)
	if err != nil {
		return view.BadRequest("--selector: %v", err)
	}
	runs, namespace, err := p.connect()
	if err != nil {
		return err
	}
	matching, err := runs.Unfinished(ctx, namespace, selector)
	if err != nil {
		return err
	}
	var asked []*v1alpha1.WorkflowRun
	var failures []error
	for i := range matching {
		run, err := runs.RequestCancel(ctx, &matching[i], o.reason)
		if failures = append(failures, err); err == nil {
			asked = append(asked, run)
		}
	}
	ended := []*view.Status{}
	for _, run := range asked {
		if run, err = runs.AwaitCancel(ctx, run); err == nil {
			run, err = p.settle(ctx, runs, run, o.wait)
		}
		if err == nil {
			ended = append(ended, view.StatusOf(run))
		} else if !errors.Is(err, operate.ErrDeleted) {
			failures = append(failures, err)
		}
	}
	if len(matching) == 0 {
		fmt.Fprintln(p.errOut, "No unfinished run matches.")
	}
	return errors.Join(append(failures, show(p, ended, func(w io.Writer, ended []*view.Status) {
		for _, status := range ended {
			printOutcome(w, status)
		}
	}))...)
}

// settle says so if a finished run still has steps or hooks under way, and with wait returns only after them.
func (p *plugin) settle(ctx context.Context, runs operate.Runs, run *v1alpha1.WorkflowRun, wait bool) (*v1alpha1.WorkflowRun, error) {
	switch {
	case finish.Settled(run):
		return run, nil
	case wait:
		fmt.Fprintf(p.errOut, "Waiting for the steps and hooks of run %s to end.\n", run.Name)
		return runs.AwaitSettled(ctx, run)
	default:
		fmt.Fprintf(p.errOut, "Run %s still has steps or hooks that are ending. Deleting it now would cut them short.\n", run.Name)
		return run, nil
	}
}

// cleanOrCancel cleans a run. It cancels the run first if told to, or if it is live and the user agrees.
func (p *plugin) cleanOrCancel(ctx context.Context, t target, purge, cancel bool) error {
	if !cancel {
		err := t.Clean(ctx, t.key, purge)
		if !errors.Is(err, operate.ErrLive) || !p.agrees("Run "+t.key.Name+" is live. Cancel it, tell its hooks, and then clean it?") {
			return err
		}
	}
	run, err := t.Get(ctx, t.key)
	if err == nil && run != nil {
		if run, err = t.Cancel(ctx, run, ""); err == nil {
			_, err = p.settle(ctx, t.Runs, run, true)
		}
	}
	if err != nil && !errors.Is(err, operate.ErrDeleted) { // its end may have deleted it, and left the checkpoints
		return err
	}
	return t.Clean(ctx, t.key, purge)
}

// agrees asks a question on a terminal. Without one the answer is no.
func (p *plugin) agrees(question string) bool {
	if !printers.IsTerminal(p.streams.In) {
		return false
	}
	fmt.Fprintf(p.errOut, "%s [y/N] ", question)
	line, _ := bufio.NewReader(p.streams.In).ReadString('\n') // a failed read is a no
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
