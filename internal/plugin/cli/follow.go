package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/moby/term"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// followAndExit follows a run until it is paused or finished, unless told to detach, and returns its exit code.
func (p *plugin) followAndExit(ctx context.Context, runs operate.Runs, run *v1alpha1.WorkflowRun, detach bool) error {
	if detach {
		return show(p, view.StatusOf(run), func(io.Writer, *view.Status) {})
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	progress := p.progress()
	rested, err := runs.Follow(ctx, run, func(run *v1alpha1.WorkflowRun) { progress.update(view.StatusOf(run)) })
	if err != nil && ctx.Err() != nil {
		fmt.Fprintf(p.errOut, "\nDetached; the run goes on. To see where it stands:\n  kubectl reprise status %s -n %s\n", run.Name, run.Namespace)
		return exitError{exitInterrupted}
	} else if err != nil {
		return err
	}
	fmt.Fprintln(p.progressOut())
	if lineage := rested.Status.Lineage; lineage != nil && lineage.Identical != nil && rested.Status.Phase == v1alpha1.PhaseSucceeded {
		return p.reportReproduction(ctx, runs, rested)
	}
	if err := show(p, view.StatusOf(rested), printRunState); err != nil {
		return err
	}
	return outcome(rested)
}

// printRunState prints a run's state at the end of a command.
func printRunState(w io.Writer, status *view.Status) {
	printOutcome(w, status)
	printOutputs(w, status)
	printPauses(w, status)
}

// progress shows a run as it moves.
type progress interface{ update(*view.Status) }

func (p *plugin) progress() progress {
	fd, isTerminal := term.GetFdInfo(p.streams.Out)
	if !isTerminal || p.format != "" || os.Getenv("TERM") == "dumb" {
		return &linePrinter{to: p.progressOut(), printed: map[string]string{}}
	}
	return &liveTable{to: p.streams.Out, height: func() int {
		if size, err := term.GetWinsize(fd); err == nil && size.Height > 0 {
			return int(size.Height)
		}
		return 24
	}}
}

// linePrinter prints a line for each change.
type linePrinter struct {
	to io.Writer
	// printed holds the latest line about each step, and under no name that about the run's wait.
	printed map[string]string
}

func (t *linePrinter) update(status *view.Status) {
	for _, step := range status.Steps {
		if step.Phase == v1alpha1.StepPending {
			continue
		}
		line := step.Name + ": " + stepPhase(step)
		if step.Result == v1alpha1.OriginOmitted || step.Phase == v1alpha1.StepSucceeded && step.Result != v1alpha1.OriginRan {
			line += ", " + strings.ToLower(string(step.Result))
		} else if step.Attempts > 1 && step.Items == nil {
			line += fmt.Sprintf(", attempt %d", step.Attempts)
		}
		t.printIfChanged(step.Name, line)
	}
	if status.Reason != "" && status.Message != "" {
		t.printIfChanged("", string(status.Reason)+": "+oneLine(status.Message))
	}
}

func (t *linePrinter) printIfChanged(subject, line string) {
	if t.printed[subject] != line {
		t.printed[subject] = line
		fmt.Fprintln(t.to, time.Now().Format(time.TimeOnly), line)
	}
}

// liveTable draws the steps over their last drawing.
type liveTable struct {
	to     io.Writer
	height func() int
	// drawn counts the lines of the last drawing.
	drawn int
}

// The terminal's escapes. Lines are not wrapped, so that each takes one row whatever it holds.
const (
	cursorUp   = "\x1b[%dA"
	eraseBelow = "\r\x1b[J"
	wrapOff    = "\x1b[?7l"
	wrapOn     = "\x1b[?7h"
)

func (b *liveTable) update(status *view.Status) {
	const margin = 4 // the header, the line below the steps, and the prompt
	var drawing strings.Builder
	if len(status.Steps) > 0 {
		printTable(&drawing, stepRows(window(status.Steps, max(1, b.height()-margin))))
	}
	if phase := status.Phase; phase != v1alpha1.PhasePaused && !phase.Finished() {
		fmt.Fprintln(&drawing, oneLine(status.Progress+" "+cmp.Or(status.Message, string(phase))))
	}
	erase := eraseBelow
	if b.drawn > 0 {
		erase = fmt.Sprintf(cursorUp, b.drawn) + erase
	}
	fmt.Fprint(b.to, erase+wrapOff+drawing.String()+wrapOn)
	b.drawn = strings.Count(drawing.String(), "\n")
}

// window returns as many steps as fit, from shortly before the first that has no result.
func window(steps []v1alpha1.StepStatus, room int) []v1alpha1.StepStatus {
	open := slices.IndexFunc(steps, func(step v1alpha1.StepStatus) bool { return step.Result == "" })
	if open < 0 {
		open = len(steps)
	}
	start := max(0, min(open-room/4, len(steps)-room))
	return steps[start:min(len(steps), start+room)]
}
