package runner

import (
	"cmp"
	"errors"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/caches"
	"github.com/reprise-dev/reprise/internal/runner/gitguard"
	"github.com/reprise-dev/reprise/internal/runner/steplog"
)

// attempt is one assignment on its way to a report: prepare, execute, finish.
type attempt struct {
	*runner
	assignment *protocol.Assignment
	variables  variables
	progress   *progress
	findings   *findings
	caches     *caches.Set
	given      given
	baseline   baseline
	shells     *shells
	log        *steplog.Log
	report     protocol.Report
	// keptHome holds the paths of keepHome.
	keptHome map[string]keptPath
	// gitGuard is set if git's hooks and settings are disabled for the command.
	gitGuard *gitguard.Guard
	// givenJUnit holds the files that matched reports before the command began.
	givenJUnit map[string]time.Time
	// overBudget is told when the attempt has spent its allowance of a meter.
	overBudget chan struct{}
	// views holds the workspace as each save has found it, and finalView as the command left it.
	views     []content.Ref
	finalView content.Ref
	// notReusable says why the pod cannot be reused, if that is already known.
	notReusable error
}

// run carries out an assignment and returns the message that reports it.
func (r *runner) run(assignment *protocol.Assignment) protocol.Sync {
	r.secrets.SetAttemptValues(nil)
	r.console.printf("%s", protocol.StartingMessage(assignment.Title))
	a := &attempt{
		runner:     r,
		assignment: assignment,
		variables:  r.inherited.forStep(assignment, r.layout),
		progress:   newProgress(assignment.Attempt, r.gateway),
		shells:     newShells(),
		findings:   &findings{secrets: r.secrets},
		overBudget: make(chan struct{}, 1),
		log:        steplog.New(protocol.LogHeadSize, protocol.LogTailSize),
	}
	if err := a.perform(); err != nil {
		a.neverBegan(err)
	}

	a.report.Progress, a.report.Pause = a.progress.snapshot(), a.progress.pauseRequest()
	a.report.Message = maskAndTruncate(r.secrets, a.report.Message, protocol.MaxMessageSize)
	if a.report.Message != "" {
		r.console.printf("%s: %s", assignment.Title, a.report.Message)
	}
	message := protocol.Sync{Report: &a.report, Leaving: assignment.LastInPod || r.shutdown.begun()}
	if !message.Leaving && a.notReusable != nil {
		message.Leaving, message.Trace = true, maskAndTruncate(r.secrets, a.notReusable.Error(), protocol.MaxMessageSize)
		r.console.printf("this pod is not reused: %s", message.Trace)
	}
	return message
}

// perform returns an error only if the command never began.
func (a *attempt) perform() error {
	if a.isProbe() && !a.wrapped() {
		a.report.Outcome = protocol.Succeeded
		return a.searchPath().require(a.assignment.Requires)
	}
	began := time.Now()
	command, err := untilDone(a.shutdown.running, a.prepare)
	a.report.Restore = time.Since(began).Round(time.Millisecond)
	if err = cmp.Or(err, a.shutdown.running.Err()); err == nil && a.assignment.Shell {
		err = a.hostShell(command)
	} else if err == nil {
		err = a.execute(command)
	}
	if err != nil {
		a.notReusable = errors.New("its last command could not begin")
	}
	return err
}

// isProbe reports whether the attempt only looks for required programs.
func (a *attempt) isProbe() bool {
	return a.assignment.Script == "" && len(a.assignment.Command) == 0 && !a.assignment.ImageEntrypoint
}

func (a *attempt) neverBegan(cause error) {
	switch _, missing := errors.AsType[*missingError](cause); {
	case missing:
		a.setOutcome(protocol.MissingProgram, cause.Error()+a.wrapHint())
	case a.shutdown.begun():
		a.report = *notBegunReport(a.assignment.Attempt)
	default:
		a.setOutcome(protocol.Unprepared, explainFull(cause).Error())
		a.report.Damaged = content.DamagedBlob(cause)
	}
}

func (a *attempt) setOutcome(outcome protocol.Outcome, message string) {
	a.report.Outcome, a.report.Message = outcome, message
}

// failSuccess turns a success into a failure. Any other outcome stays, and the cause is added to its message.
func (a *attempt) failSuccess(outcome protocol.Outcome, message string) {
	if a.report.Outcome == protocol.Succeeded {
		a.setOutcome(outcome, message)
	} else {
		a.report.Message += "; " + message
	}
}

func (a *attempt) searchPath() searchPath {
	return searchPath{list: a.variables["PATH"], dir: a.layout.workingDir(a.assignment.Launch)}
}
