package collect

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// shortestPause keeps a step that asks to be woken in the past from spinning.
	shortestPause = time.Second
	// longestPause keeps the time within the years that JSON can hold.
	longestPause = 100 * 365 * 24 * time.Hour

	filesNeverArrived = "its command succeeded, but its files never arrived"
)

// reported returns the ending that a runner's report amounts to.
func reported(v *run.View, attempt *record.Attempt, report *protocol.Report) *record.Ended {
	ending := &record.Ended{
		Message: report.Message, ExitCode: report.ExitCode, Duration: report.Duration, Files: report.Files, Outputs: report.Outputs,
		Log: report.Log, LogTail: report.LogTail, Stdout: report.Stdout, Untouched: report.Untouched,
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
	case protocol.Unsaved:
		ending.Unsaved = true
		ending.Reason, ending.NoRestart, ending.Message = v1alpha1.ReasonStepFailed, true, "its command succeeded, but "+report.Message
		if pod.Leaving() || pod.Disruption != "" {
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
			ending.Until = now.Add(min(max(until.Sub(now), shortestPause), longestPause)).UTC()
		}
	case rule != nil:
		ending.Reason, ending.NoRestart = rule.Reason, true
		ending.Message = fmt.Sprintf("exit code %d, which pauseOn lists", report.ExitCode)
		if match := rule.Match.FindString(report.LogTail); match != "" {
			ending.Message = fmt.Sprintf("its log has %q, which pauseOn looks for", phrase.Clip(match, phrase.MaxCause))
		}
		if rule.Wait > 0 {
			ending.Until = now.Add(max(rule.Wait, shortestPause))
		}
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

// judgedStep returns the step whose pauseOn and check apply to an attempt, or nil.
func judgedStep(v *run.View, attempt *record.Attempt) *graph.Step {
	if !lifecycle.RulesOf(attempt.Task.Role).Judged {
		return nil
	}
	return v.Accepted.Step(attempt.Task.Step)
}

// pauseRule returns the first entry of a step's pauseOn that matches a report, or nil. The step may be nil.
func pauseRule(step *graph.Step, report *protocol.Report) *graph.PauseRule {
	if step == nil {
		return nil
	}
	for i, rule := range step.PauseOn {
		if rule.Match != nil && (rule.Always || report.Outcome != protocol.Succeeded) &&
			graph.CoversExit(rule.ExitCodes, report.ExitCode) && rule.Match.MatchString(report.LogTail) {
			return &step.PauseOn[i]
		}
	}
	return nil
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
