package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// shortestPause keeps a step that asks to be woken in the past from spinning.
	shortestPause = time.Second
	// longestPause keeps the time within the years that JSON can hold.
	longestPause = 100 * 365 * 24 * time.Hour
	// overdue is how long after its grace period a pod that has not ended is given up for lost.
	overdue = 30 * time.Second

	filesNeverArrived = "its command succeeded, but its files never arrived"
)

// ending judges a runner's report.
func (d *decision) ending(attempt *record.Attempt, report *protocol.Report) *record.Ended {
	ending := &record.Ended{
		Message: report.Message, ExitCode: report.ExitCode, Duration: report.Duration,
		Files: report.Files, Outputs: report.Outputs, Log: report.Log, LogTail: report.LogTail, Stdout: report.Stdout,
		Untouched: report.Untouched,
	}
	pod := d.podOf(attempt)
	switch d.outcomeOf(attempt, report) {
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
		if pod.leaving() || pod.Disruption != "" {
			ending.Reason, ending.Message = v1alpha1.ReasonInterrupted, filesNeverArrived+": "+takenAway(pod)
		}
	default:
		d.judgeExit(attempt, report, ending)
	}
	if attempt.Stopping && attempt.Task.Role == record.RoleRecheck && ending.Reason != "" {
		ending.Reason = v1alpha1.ReasonSuspended // its verdict is on files that nobody wants any more
	}
	if step := d.accepted.Step(attempt.Task.Step); step != nil && step.Fault != "" && ending.Reason == v1alpha1.ReasonStepFailed {
		ending.Reason = step.Fault
	}
	if ending.Reason == "" {
		ending.LogTail = "" // nothing will quote it
	}
	return ending
}

// outcomeOf returns what a report comes to. The kubelet takes the volumes from a pod that was deleted
// by force while it still runs, so a failure there says nothing about the step.
func (d *decision) outcomeOf(attempt *record.Attempt, report *protocol.Report) protocol.Outcome {
	switch outcome := report.Outcome; {
	case !d.podOf(attempt).Gone:
	case outcome == protocol.Unprepared || outcome == protocol.MissingProgram:
		return protocol.Returned
	case report.Pause != nil || report.ExitCode == protocol.ExitPause || d.pauseRule(attempt, report) != nil:
	case outcome == protocol.Failed || outcome == protocol.BadOutputs:
		return protocol.Interrupted
	}
	return report.Outcome
}

// judgeExit judges a command that ran to its own end.
func (d *decision) judgeExit(attempt *record.Attempt, report *protocol.Report, ending *record.Ended) {
	rule := d.pauseRule(attempt, report)
	switch {
	case report.Pause != nil:
		ending.Reason, ending.Message = v1alpha1.ReasonBudget, cmp.Or(report.Pause.Message, "it called reprise pause")
		if until := report.Pause.Until; !until.IsZero() {
			ending.Until = d.facts.Now.Add(min(max(until.Sub(d.facts.Now), shortestPause), longestPause)).UTC()
		}
	case rule != nil:
		ending.Reason, ending.NoRestart = rule.Reason, true
		ending.Message = fmt.Sprintf("exit code %d, which pauseOn lists", report.ExitCode)
		if match := rule.Match.FindString(report.LogTail); match != "" {
			ending.Message = fmt.Sprintf("its log has %q, which pauseOn looks for", clip(match, maxCause))
		}
		if rule.Wait > 0 {
			ending.Until = d.facts.Now.Add(max(rule.Wait, shortestPause))
		}
	case d.refuses(attempt, report):
		ending.Reason, ending.Message = v1alpha1.ReasonCheckRefused, cmp.Or(report.Message, "it reported findings")
	case report.Outcome == protocol.Succeeded:
	case len(report.Untouched) > 0 && attempt.Previous != nil && slices.Equal(report.Untouched, attempt.Previous.End.Untouched):
		ending.Reason = v1alpha1.ReasonNoProgress
	case report.Outcome == protocol.Failed && report.ExitCode == protocol.ExitPause:
		ending.Reason = v1alpha1.ReasonBudget
	case report.Outcome == protocol.Failed && (report.ExitCode == protocol.ExitNotExecutable || report.ExitCode == protocol.ExitNotFound):
		ending.Reason = v1alpha1.ReasonMissingProgram
	case report.Outcome == protocol.OutOfMemory:
		ending.Reason, ending.Message = v1alpha1.ReasonStepFailed, d.outOfMemory(attempt)
	default:
		ending.Reason = v1alpha1.ReasonStepFailed
	}
}

func (d *decision) pauseRule(attempt *record.Attempt, report *protocol.Report) *graph.PauseRule {
	step := d.accepted.Step(attempt.Task.Step)
	if role := attempt.Task.Role; step == nil || (role != record.RoleStep && role != record.RoleRecheck) {
		return nil
	}
	for i, rule := range step.PauseOn {
		if rule.Match != nil && (rule.Always || report.Outcome != protocol.Succeeded) && covers(rule.ExitCodes, report.ExitCode) && rule.Match.MatchString(report.LogTail) {
			return &step.PauseOn[i]
		}
	}
	return nil
}

// lost returns the ending of an attempt whose runner will not report, or nil while it may.
func (d *decision) lost(attempt *record.Attempt, pod *Pod) *record.Ended {
	ending := &record.Ended{Reason: v1alpha1.ReasonInterrupted, PodSpent: true}
	switch {
	case !d.over(pod):
		return nil
	case pod.Exit == nil:
		ending.MayLive, ending.NoRestart = true, true
		ending.Message = takenAway(pod) + ", and nobody saw its processes end, so they may still be running"
	case pod.Exit.OutOfMemory && commandSucceeded(attempt, pod):
		ending.Message = d.outOfMemory(attempt)
	case pod.Exit.OutOfMemory:
		// On cgroup v2 the kernel kills the runner with the step. The ending is judged as if it had reported.
		ending.ExitCode, ending.LogTail = protocol.ExitKilled, logTailOf(attempt, pod.Exit)
		d.judgeExit(attempt, &protocol.Report{Outcome: protocol.OutOfMemory, ExitCode: ending.ExitCode, LogTail: ending.LogTail}, ending)
	case pod.leaving() || pod.Disruption != "":
		ending.Reason, ending.Message = interruption(attempt), takenAway(pod)
	default:
		ending.Message = fmt.Sprintf("its pod %s ended without a report: %s", pod.Name, cmp.Or(pod.Exit.Message, "the runner exited"))
	}
	if commandSucceeded(attempt, pod) {
		ending.Reason, ending.NoRestart = v1alpha1.ReasonInterrupted, true
		ending.Message = filesNeverArrived + ": " + ending.Message
	}
	return ending
}

// commandSucceeded reports whether a runner left word of its command's success before it was lost.
func commandSucceeded(attempt *record.Attempt, pod *Pod) bool {
	return attempt.Succeeded || (pod.Exit != nil && strings.Contains(pod.Exit.LastWords, protocol.SucceededMessage(attempt.ID)))
}

// logTailOf returns an attempt's part of the end of the pod's log, which the kubelet puts in the
// status of a container that failed.
func logTailOf(attempt *record.Attempt, exit *Exit) string {
	log := exit.LastWords
	if _, own, found := strings.Cut(log, protocol.StartingMessage(titleOf(attempt))+"\n"); found {
		log = own
	}
	return strings.ToValidUTF8(log[max(0, len(log)-protocol.MaxTailSize):], "")
}

// over reports whether a pod has ended, or is given up for lost.
func (d *decision) over(pod *Pod) bool {
	return pod.Gone || pod.Exit != nil || (!pod.Deadline.IsZero() && d.reached(pod.Deadline.Add(overdue)))
}

func interruption(attempt *record.Attempt) v1alpha1.Reason {
	if attempt.Stopping {
		return v1alpha1.ReasonSuspended
	}
	return v1alpha1.ReasonInterrupted
}

func takenAway(pod *Pod) string {
	switch {
	case pod.Disruption != "":
		return fmt.Sprintf("its pod %s was taken away (%s)", pod.Name, pod.Disruption)
	case pod.leaving():
		return fmt.Sprintf("its pod %s was deleted", pod.Name)
	default:
		return fmt.Sprintf("its pod %s was told to stop", pod.Name)
	}
}

func (d *decision) outOfMemory(attempt *record.Attempt) string {
	if step, _ := d.stepOf(attempt); step != nil && step.Shape != nil {
		if limit := step.Shape.Container.Resources.Limits.Memory(); !limit.IsZero() {
			return fmt.Sprintf("out of memory at its limit of %s; raise resources.limits.memory", limit)
		}
	}
	return "out of memory; raise resources.requests.memory"
}
