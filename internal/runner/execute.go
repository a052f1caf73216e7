package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/process"
	"github.com/reprise-dev/reprise/internal/runner/steplog"
)

const (
	// slowFinish is how long a success may wait for its files before it is journalled without them.
	slowFinish = 200 * time.Millisecond
	// secretsInterval is how often a silent step's Secrets are read, which it may print only after
	// they have been rotated again.
	secretsInterval = 2 * time.Second
)

// execute runs the command and completes the report. It returns an error only if the command never began.
func (a *attempt) execute(command process.Command) error {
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
	usage, err := newUsageReader(a.assignment.Usage, a.addUsage, a.logRemark)
	if err != nil {
		return err
	}
	printed := openStdoutFiles(a.layout.outputs.Path, a.assignment.Outputs)
	output, err := newCapture(io.MultiWriter(a.log, a.console, usage), a.secrets, stdoutUses{stdoutSummaryFor(a.assignment), printed, a.stdoutPipe()})
	if err != nil {
		return fmt.Errorf("the step's output could not be opened: %w", err)
	}
	command.Stdout, command.Stderr = output.stdout, output.stderr
	if a.stdoutPipe() != "" {
		command.Stdout = output.stderr
	}

	a.givenJUnit = a.junitFiles()
	oomKills, began := a.oomKills(), time.Now()
	exited, err := a.processes.Start(command)
	if err != nil {
		output.close()
		return startError(command.Args[0], err)
	}
	stopSaving := a.startBackgroundWork(ctx)
	settled := a.await(exited)
	stopSaving()
	a.report.Duration = time.Since(began)
	if a.report.Outcome == protocol.Failed && a.oomKills() > oomKills {
		a.setOutcome(protocol.OutOfMemory, "out of memory, "+a.report.Message)
	}
	if a.judgeLaunch(); a.report.Outcome == protocol.Succeeded {
		a.announceSuccess(ctx)
	}
	var leftovers stopped
	if !settled {
		leftovers = a.endLeftovers()
	}
	stopControl()
	a.noteDisturbances()
	a.report.Findings = a.findings.report()
	a.report.Stdout = maskAndTruncate(a.secrets, output.close(), protocol.MaxMessageSize)
	usage.flush()
	a.judgeSpend()
	if err := printed.close(); err != nil {
		a.failSuccess(protocol.BadOutputs, err.Error())
	}
	releaseGit()
	a.logStopped(leftovers)
	a.finish(ctx)
	a.reportStopped(leftovers)
	a.reportMemo(ctx)
	return nil
}

// startBackgroundWork starts what goes on beside the command. All of it ends with the context, and periodic saves sooner if asked.
func (a *attempt) startBackgroundWork(ctx context.Context) (stopSaving context.CancelFunc) {
	go a.progress.publish(ctx)
	go every(ctx, steplog.StreamInterval, a.log.Streamer(a.putLog))
	go every(ctx, secretsInterval, func(context.Context) { a.secrets.Current() })
	saving, stopSaving := context.WithCancel(ctx)
	go a.savePeriodically(saving)
	return stopSaving
}

// noteDisturbances keeps a pod from being reused in which more than the command may have been at work.
func (a *attempt) noteDisturbances() {
	if a.baseline.abandoned.Load() {
		a.notReusable = errors.New("the step ended while its baseline was being restored")
	}
	if a.shells.wereEntered() {
		a.notReusable = errors.New("a debug shell has joined it")
	}
}

func startError(program string, cause error) error {
	if errors.Is(cause, syscall.ENOENT) || errors.Is(cause, syscall.EACCES) || errors.Is(cause, syscall.ENOEXEC) {
		return fmt.Errorf("%w: %w", &missingError{programs: []string{program}}, cause)
	}
	return fmt.Errorf("%s could not be started: %w", program, cause)
}

// await sets the outcome as the command leaves it, and reports whether its processes have been
// dealt with.
func (a *attempt) await(exited <-chan process.Exit) (settled bool) {
	var timeout <-chan time.Time
	if a.assignment.Timeout > 0 {
		timeout = time.After(a.assignment.Timeout)
	}
	select {
	case exit := <-exited:
		a.exited(exit)
		return false
	case <-timeout:
		a.setOutcome(protocol.TimedOut, fmt.Sprintf("timed out after %v", a.assignment.Timeout))
	case <-a.timeAllowance():
		a.setOverBudget(protocol.TimeMeter)
	case <-a.overBudget:
		a.judgeSpend()
	case <-a.shutdown.running.Done():
		a.setOutcome(protocol.Interrupted, "the pod was told to stop")
	}

	// The command may have ended just before, unnoticed.
	if a.processes.Reap(); len(exited) > 0 {
		a.exited(<-exited)
		return false
	}
	awaitSave := a.saveIfSlowToStop()
	a.endProcesses(a.shutdown.termGrace)
	awaitSave()
	if len(exited) > 0 {
		a.report.ExitCode = (<-exited).Code
	}
	return true
}

func (a *attempt) endProcesses(termGrace time.Duration) {
	if !a.processes.End(termGrace) {
		a.notReusable = errors.New("a process of the step could not be ended")
	}
}

func (a *attempt) exited(exit process.Exit) {
	a.report.ExitCode = exit.Code
	switch {
	case exit.Code == 0:
		a.setOutcome(protocol.Succeeded, "")
	case a.shutdown.begun(): // the signal may have reached the whole container
		a.setOutcome(protocol.Interrupted, "the pod was told to stop")
	default:
		a.setOutcome(protocol.Failed, exit.String()+a.explainFailure(exit.Code))
	}
}

// announceSuccess records that the command need not run again, in case the pod dies before
// its report. A step that asked to pause has not succeeded.
func (a *attempt) announceSuccess(ctx context.Context) {
	if a.assignment.DiscardFiles || a.progress.pauseRequest() != nil || len(a.exhaustedMeters()) > 0 {
		return
	}
	a.writeTerminationLog(protocol.SucceededMessage(a.assignment.Attempt))
	go func() {
		select {
		case <-ctx.Done():
		case <-time.After(slowFinish):
			_ = a.progress.succeed(ctx) // the report says the same
		}
	}()
}

func (r *runner) writeTerminationLog(message string) {
	if r.config.TerminationLog == "" {
		return
	}
	if err := overwrite(r.config.TerminationLog, message); err != nil && message != "" {
		r.console.printf("the termination log could not be written: %v", err)
	}
}

// overwrite is os.WriteFile, but cuts the file to length afterwards. A file that is emptied and then written is flushed to
// disk as it is closed, on ext4 and XFS.
func overwrite(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Truncate(int64(len(text))), file.Close())
}

func (a *attempt) putLog(ctx context.Context, offset int64, part []byte) error {
	return a.gateway.PutLog(ctx, a.assignment.Attempt, offset, part)
}
