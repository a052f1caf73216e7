package engine

import (
	"fmt"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/graph"
	"github.com/reprise-dev/reprise/internal/record"
)

// afterAttempt says what follows an attempt that ended without a result: another, now or later, or a pause.
func (d *decision) afterAttempt(step *graph.Step, visit *record.Visit) standing {
	ending, retry := visit.Last.End, step.Retry
	switch ending.Reason {
	case v1alpha1.ReasonSuspended, v1alpha1.ReasonUnconfirmed:
		// It was stopped on purpose, or before it began.
		return standing{ready: true}
	case v1alpha1.ReasonInterrupted:
		if !ending.NoRestart && visit.Interruptions <= retry.Interruptions {
			return standing{ready: true}
		}
	case v1alpha1.ReasonStepFailed:
		if ending.NoRestart || !covers(retry.ExitCodes, ending.ExitCode) || visit.Failures >= retry.Attempts {
			break
		}
		at := visit.Last.EndedAt.Add(backoff(retry, visit.Failures))
		if d.reached(at) {
			return standing{ready: true}
		}
		d.waitFor(v1alpha1.ReasonWaitingToRetry, "Step %s failed (%s), and starts attempt %d of %d at %s",
			visit.ID, ending.Message, visit.Failures+1, retry.Attempts, at.Format(time.RFC3339))
		return standing{busy: true}
	default:
	}
	return standing{hold: &hold{reason: ending.Reason, cause: causeOf(visit), logTail: ending.LogTail, until: ending.Until, damaged: ending.Damaged}}
}

// covers reports whether a spec's exitCodes apply to an exit. An empty list applies to all.
func covers(codes []int32, exit int) bool {
	return len(codes) == 0 || slices.ContainsFunc(codes, func(code int32) bool { return int(code) == exit })
}

func backoff(retry graph.Retry, failures int) time.Duration {
	wait := retry.Backoff
	for ; failures > 1 && wait < retry.MaxBackoff; failures-- {
		wait *= 2
	}
	return min(wait, retry.MaxBackoff)
}

// causeOf tells how a visit's last attempt ended, and what that cost.
func causeOf(visit *record.Visit) string {
	ending := visit.Last.End
	message := clip(ending.Message, maxCause)
	var cause string
	switch ending.Reason {
	case v1alpha1.ReasonStepFailed:
		return fmt.Sprintf("failed after %s: %s", count(visit.Failures, "attempt"), message)
	case v1alpha1.ReasonNoProgress:
		return "makes no progress, failing in the same way twice: " + message
	case v1alpha1.ReasonInterrupted:
		cause = "was interrupted: " + message
	case v1alpha1.ReasonBudget:
		cause = "paused: " + message
		if !ending.Until.IsZero() {
			cause = fmt.Sprintf("paused until %s: %s", ending.Until.Format(time.RFC3339), message)
		}
	case v1alpha1.ReasonMissingProgram:
		cause = "lacks a program: " + message
	default:
		cause = "cannot run: " + message
	}
	return sentence(cause) + " No attempt was used"
}

// awaitsOldPod reports whether the pod of an attempt that was cut short is still on its way out.
// What it holds, such as a volume or a lock, would be in the next attempt's way.
func (d *decision) awaitsOldPod(visit *record.Visit) bool {
	if visit.Last == nil || (visit.Last.End.Reason != v1alpha1.ReasonInterrupted && !visit.Last.Stopping) {
		return false
	}
	pod := d.podOf(visit.Last)
	if d.over(pod) {
		return false
	}
	d.waitFor(v1alpha1.ReasonProgressing, "Step %s waits for its old pod %s to end", visit.ID, pod.Name)
	return true
}
