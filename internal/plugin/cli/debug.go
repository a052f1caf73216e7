package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/moby/term"
	"github.com/spf13/cobra"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/exec"
	kubeterm "k8s.io/kubectl/pkg/util/term"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// withdrawLimit is how long a command that was interrupted tries to close its shell. The pod goes by itself otherwise.
const withdrawLimit = 5 * time.Second

type debugOptions struct {
	request         v1alpha1.DebugRequest
	command         []string
	disconnectAfter time.Duration
}

func (p *plugin) debugCommand() *cobra.Command {
	var o debugOptions
	command := &cobra.Command{
		Use:   "debug RUN STEP [-- COMMAND...]",
		Short: "Open a shell in an attempt, with its image, variables, inputs and files",
		Long: `Open a shell in a new pod that is like an attempt's, with the files that the attempt left. The run may be
paused, moving or finished. If the attempt is still running, the shell joins its pod instead.
The shell changes nothing of the run, unless --keep is given, and is listed in the run's history.
The exit code is that of the shell or the command. It needs the right to create pods/exec.`,
		Example: `  kubectl reprise debug release build
  kubectl reprise debug screen 'sample[s1]/align' --attempt 1 -- ls -l
  kubectl reprise debug release build --keep`,
		ValidArgsFunction: completeArguments(p.completeRuns, p.completeSteps),
		Args: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				args = args[:dash]
			}
			if len(args) != 2 {
				return errors.New("it takes a run and a step, and then any command after --")
			}
			return nil
		},
		RunE: p.onRun(func(ctx context.Context, t target, args []string) error {
			if o.request.Path, o.command = args[0], args[1:]; o.request.Attempt < 0 {
				return view.BadRequest("--attempt counts from 1")
			} else if o.disconnectAfter < time.Second {
				return view.BadRequest("--disconnect-after must be at least 1s")
			}
			return p.debug(ctx, t, o)
		}),
	}
	flags := command.Flags()
	flags.Int32Var(&o.request.Attempt, "attempt", 0, "The attempt's `NUMBER`, as in history; the default is the latest")
	flags.StringVar(&o.request.Image, "image", "", "Use this `IMAGE` in place of the attempt's")
	flags.BoolVar(&o.request.Before, "before", false, "Start on the files that the attempt started from, not those that it left")
	flags.BoolVar(&o.request.Credentials, "credentials", false, "Give the shell of an effect its Secrets and its service account")
	flags.BoolVar(&o.request.Keep, "keep", false, "Have the next resume start the paused step from the files that the shell leaves")
	flags.DurationVar(&o.disconnectAfter, "disconnect-after", time.Minute, "End the shell once its pod has not heard from this program for this `DURATION`")
	return command
}

func (p *plugin) debug(ctx context.Context, t target, o debugOptions) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	run, err := t.Existing(ctx, t.key)
	if err != nil {
		return err
	}
	shell, err := t.RequestShell(ctx, run, o.request)
	if err != nil {
		return err
	}
	opened, err := shell.Open(ctx, func(message string) { fmt.Fprintln(p.errOut, message) })
	if err == nil {
		fmt.Fprintln(p.errOut, opened.Message)
		err = p.enter(ctx, shell, o)
	}
	exit, exited := errors.AsType[exec.CodeExitError](err)
	if left := err == nil || exited; left {
		return p.leave(ctx, shell, o, exit.Code)
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawLimit)
	defer cancel()
	closed, _ := shell.Close(limited, false) // the first failure says more
	switch {
	case ctx.Err() != nil:
		return exitError{exitInterrupted}
	case opened.Phase == v1alpha1.DebugOpen && closed.Phase == v1alpha1.DebugClosed:
		return errors.New(closed.Message)
	default:
		return err
	}
}

// leave waits for the end of a shell whose command has exited. Files that should have been kept, and were not, are a failure.
func (p *plugin) leave(ctx context.Context, shell *operate.Shell, o debugOptions, code int) error {
	closed, err := shell.Close(ctx, true)
	switch killed := code > 128; {
	case ctx.Err() != nil:
		return exitError{exitInterrupted}
	case err != nil:
		return err
	case o.request.Keep && !closed.Kept:
		return errors.New(cmp.Or(closed.Message, "the shell's entry was taken out of spec.debug; see kubectl reprise history"))
	case o.request.Keep || (killed && closed.Phase == v1alpha1.DebugClosed):
		fmt.Fprintln(p.errOut, closed.Message)
	}
	if code != 0 {
		return exitError{exitCode(code)}
	}
	return nil
}

// enter connects the shell to the user's streams. It gets a terminal if input and output both are one.
func (p *plugin) enter(ctx context.Context, shell *operate.Shell, o debugOptions) error {
	streams := remotecommand.StreamOptions{Stdin: p.streams.In, Stdout: p.streams.Out, Stderr: p.streams.ErrOut}
	input, isTerminal := term.GetFdInfo(p.streams.In)
	if tty := (kubeterm.TTY{Out: p.streams.Out}); isTerminal && tty.IsTerminalOut() {
		before, err := term.MakeRaw(input)
		if err != nil {
			return err
		}
		defer func() { _ = term.RestoreTerminal(input, before) }() // the terminal may be gone
		streams.Tty, streams.Stderr, streams.TerminalSizeQueue = true, nil, terminalSizes{tty.MonitorSize(tty.GetSize())}
	}
	return shell.Enter(ctx, o.command, streams, o.disconnectAfter)
}

// terminalSizes gives kubectl's sizes the type of client-go's.
type terminalSizes struct{ kubeterm.TerminalSizeQueue }

func (t terminalSizes) Next() *remotecommand.TerminalSize {
	return (*remotecommand.TerminalSize)(t.TerminalSizeQueue.Next())
}

func printShells(w io.Writer, shells []v1alpha1.DebugStatus) {
	if len(shells) > 0 {
		fmt.Fprintln(w, "\nDebug shells:")
	}
	for _, shell := range shells {
		fmt.Fprintf(w, "  %s: %s. %s\n", oneLine(shell.Path+" "+byline(shell.By)), shell.Phase, oneLine(shell.Message))
	}
}
