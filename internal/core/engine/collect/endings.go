package collect

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const filesNeverArrived = "its command succeeded, but its files never arrived"

// reported returns the ending that a runner's report amounts to.
func reported(v *run.View, attempt *record.Attempt, report *protocol.Report) *record.Ended {
	ending := &record.Ended{
		Message: report.Message, ExitCode: report.ExitCode, Duration: report.Duration, Restore: report.Restore, Files: report.Files, Outputs: report.Outputs,
		Log: report.Log, LogTail: report.LogTail, Stdout: report.Stdout, Untouched: report.Untouched, Caches: report.Caches, Home: report.Home, Memo: report.Memo,
		Reports: report.Reports,
	}
	switch pod := v.Facts.PodOf(attempt); outcomeOf(v, attempt, report) {
	case protocol.Returned:
		ending.Reason, ending.NotBegun, ending.Message = v1alpha1.ReasonSuspended, true, "its pod stopped before the command began"
	case protocol.Unprepared:
		ending.Reason, ending.NotBegun = v1alpha1.ReasonEnvironmentFault, true
		if report.Damaged.Valid() {
			ending.Damaged = report.Damaged
		}
	case protocol.MissingProgram:
		ending.Reason, ending.NotBegun = v1alpha1.ReasonMissingProgram, true
	case protocol.Interrupted:
		ending.Reason, ending.Message = interruption(attempt), takenAway(pod)
	case protocol.OverBudget:
		ending.Reason, ending.OverBudget = v1alpha1.ReasonBudget, true
	case protocol.Disconnected:
		ending.Reason = v1alpha1.ReasonInterrupted
	case protocol.Unsaved:
		ending.Unsaved = true
		ending.Reason, ending.NoRestart, ending.Message = v1alpha1.ReasonStepFailed, true, "its command succeeded, but "+report.Message
		if report.OverLimit {
			ending.Reason = v1alpha1.ReasonStoreLimit
		} else if report.OutOfTime || pod.Leaving() || pod.Disruption != "" {
			ending.Reason, ending.Message = v1alpha1.ReasonInterrupted, filesNeverArrived+": "+takenAway(pod)
		}
	default:
		classifyExit(v, attempt, report, ending)
	}
	if attempt.Stopping && attempt.Task.Role == record.RoleRecheck && ending.Reason != "" {
		ending.Reason = v1alpha1.ReasonSuspended // it has judged files that nobody wants any more
	}
	if step := v.Accepted.Step(attempt.Task.Step); step != nil && step.Fault != "" && ending.Reason == v1alpha1.ReasonStepFailed {
		ending.Reason = step.Fault
	}
	if ending.Reason == "" {
		ending.LogTail = "" // nothing will quote it
	}
	return ending
}

// outcomeOf returns what a report comes to. The kubelet takes the volumes from a pod that was deleted
// by force while it still runs, so a failure there says nothing about the step.
func outcomeOf(v *run.View, attempt *record.Attempt, report *protocol.Report) protocol.Outcome {
	switch outcome := report.Outcome; {
	case !v.Facts.PodOf(attempt).Gone:
	case outcome == protocol.Unprepared || outcome == protocol.MissingProgram:
		return protocol.Returned
	case report.Pause != nil || report.ExitCode == protocol.ExitPause || pauseRule(judgedStep(v, attempt), report) != nil:
	case outcome == protocol.Failed || outcome == protocol.BadOutputs:
		return protocol.Interrupted
	}
	return report.Outcome
}

// classifyExit gives the reason to the ending of a command that ran to its own end.
func classifyExit(v *run.View, attempt *record.Attempt, report *protocol.Report, ending *record.Ended) {
	step, now := judgedStep(v, attempt), v.Facts.Now
	switch rule := pauseRule(step, report); {
	case report.Pause != nil:
		ending.Reason, ending.Message = v1alpha1.ReasonBudget, cmp.Or(report.Pause.Message, "it called reprise pause")
		if until := report.Pause.Until; !until.IsZero() {
			ending.Until = boundWakeUp(until, now)
		}
	case rule != nil:
		applyPauseRule(rule, v.State.Task(attempt.Task), ending, now)
	case step != nil && step.Check != nil && checks.Refuses(report):
		ending.Reason, ending.Message = v1alpha1.ReasonCheckRefused, cmp.Or(report.Message, "it reported findings")
	case report.Outcome == protocol.Succeeded:
	case len(report.Untouched) > 0 && attempt.Previous != nil && slices.Equal(report.Untouched, attempt.Previous.End.Untouched):
		ending.Reason = v1alpha1.ReasonNoProgress
	case report.Outcome == protocol.Failed && report.ExitCode == protocol.ExitPause:
		ending.Reason = v1alpha1.ReasonBudget
	case report.Outcome == protocol.Failed && (report.ExitCode == protocol.ExitNotExecutable || report.ExitCode == protocol.ExitNotFound):
		ending.Reason = v1alpha1.ReasonMissingProgram
	case report.Outcome == protocol.OutOfMemory:
		ending.Reason, ending.Message, ending.OutOfMemory = v1alpha1.ReasonStepFailed, outOfMemory(v, attempt), true
		if step != nil && attempt.Memory > 0 && attempt.Memory < step.Retry.MaxMemory {
			ending.NextMemory = min(2*attempt.Memory, step.Retry.MaxMemory)
		}
	default:
		ending.Reason = v1alpha1.ReasonStepFailed
	}
}

// continuesAfter reports whether a step's retry policy has the next attempt go on from the files of one that ended so.
func continuesAfter(step *graph.Step, ending *record.Ended) bool {
	switch {
	case step == nil || ending.NotBegun:
		return false
	case ending.Reason == v1alpha1.ReasonInterrupted || ending.Reason == v1alpha1.ReasonSuspended || ending.OutOfMemory:
		return step.Retry.KeepsInterrupted
	default:
		return step.Retry.KeepsFailed && ending.Reason != "" && ending.Reason != v1alpha1.ReasonCheckRefused
	}
}

// judgedStep returns the step whose pauseOn and check apply to an attempt, or nil.
func judgedStep(v *run.View, attempt *record.Attempt) *graph.Step {
	if !lifecycle.RulesOf(attempt.Task.Role).Judged {
		return nil
	}
	return v.Accepted.Step(attempt.Task.Step)
}

func outOfMemory(v *run.View, attempt *record.Attempt) string {
	step, _ := v.StepOf(attempt)
	if step != nil {
		step, _ = v.SettingsOf(step, attempt)
	}
	if step != nil && step.Shape != nil {
		if limit := step.Shape.WithMemory(attempt.Memory).Container.Resources.Limits.Memory(); !limit.IsZero() {
			return fmt.Sprintf("out of memory at its limit of %s; raise resources.limits.memory", limit)
		}
	}
	return "out of memory; raise resources.requests.memory"
}
