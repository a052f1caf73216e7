package runner

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
	"github.com/reprise-dev/reprise/internal/runner/process"
)

// entryLimit is how long the pod of a debug shell waits for someone to enter it.
const entryLimit = 2 * time.Minute

// hostShell stands in for execute in the pod of a debug shell. Its command only idles, behind the image's
// entrypoint if the step has that. Of all that the shell leaves, at most the workspace and the paths of keepHome are saved.
func (a *attempt) hostShell(command process.Command) error {
	ctx, cancel := context.WithCancel(a.shutdown.saving)
	defer cancel()
	releaseGit, err := a.guardGit(&command)
	if err != nil {
		return err
	}
	stopControl, err := a.serveControl(ctx)
	if err != nil {
		return err
	}
	defer stopControl()
	output, err := newCapture(io.MultiWriter(a.log, a.console), a.secrets, stdoutUses{})
	if err != nil {
		return fmt.Errorf("the step's output could not be opened: %w", err)
	}
	defer output.close()
	command.Stdout, command.Stderr = output.stdout, output.stderr
	exited, err := a.processes.Start(command)
	if err != nil {
		return startError(command.Args[0], err)
	}

	began := time.Now()
	a.awaitShells(exited)
	a.report.Duration = time.Since(began)
	a.shells.hangUp()
	a.endProcesses(min(leftoverGrace, a.shutdown.termGrace))
	stopControl()
	releaseGit()
	a.takeBackCaches(ctx)
	a.report.Files, err = a.saveFiles(ctx)
	if a.noteUnsaved("files", err); !a.assignment.DiscardFiles {
		a.report.Home, err = a.saveFinalHome(ctx)
		a.noteUnsaved("paths of keepHome", err)
	}
	return nil
}

// awaitShells sets the outcome once nobody is in the pod any more.
func (a *attempt) awaitShells(exited <-chan process.Exit) {
	for unentered := time.After(entryLimit); a.report.Outcome == ""; {
		select {
		case cause := <-a.shells.over:
			if a.setOutcome(protocol.Succeeded, ""); cause != nil {
				a.setOutcome(protocol.Disconnected, cause.Error())
			}
		case <-unentered:
			if !a.shells.wereEntered() {
				a.setOutcome(protocol.Disconnected, fmt.Sprintf("nobody entered it within %v", entryLimit))
			}
		case exit := <-exited:
			if !a.shells.wereEntered() {
				a.setOutcome(protocol.Failed, "the image's entrypoint ended with "+exit.String()+" before it began: "+tailOf(a.log.Bytes(), protocol.MaxMessageSize/2))
			}
		case <-a.shutdown.running.Done():
			a.setOutcome(protocol.Interrupted, "the pod was told to stop")
		}
	}
}

// serveControl answers the step and people's shells until stop is called.
func (a *attempt) serveControl(ctx context.Context) (stop func(), _ error) {
	if !a.wrapped() {
		a.shells.offer(a.variables.pairs())
	}
	stop, err := control.Serve(ctx, a.layout.socket(), a.handle)
	if err != nil {
		return nil, fmt.Errorf("the step's socket could not be opened: %w", err)
	}
	return stop, nil
}
