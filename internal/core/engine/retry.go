package engine

import (
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// afterAttempt says what follows an attempt that ended without a result: another, now or later, or a pause.
func (d *decision) afterAttempt(step *graph.Step, task *record.Task) standing {
	ending, retry := task.Last.End, step.Retry
	switch ending.Reason {
	case v1alpha1.ReasonSuspended, v1alpha1.ReasonUnconfirmed:
		// It was stopped on purpose, or before it began.
		return standing{ready: true}
	case v1alpha1.ReasonInterrupted:
		if !ending.NoRestart && task.Interruptions <= retry.Interruptions {
			return standing{ready: true}
		}
	case v1alpha1.ReasonStepFailed:
		if ending.NoRestart || !covers(retry.ExitCodes, ending.ExitCode) || task.Failures >= retry.Attempts {
			break
		}
		at := task.Last.EndedAt.Add(backoff(retry, task.Failures))
		if d.reached(at) {
			return standing{ready: true}
		}
		d.waitFor(v1alpha1.ReasonWaitingToRetry, "Step %s failed (%s), and starts attempt %d of %d at %s",
			task.ID, ending.Message, task.Failures+1, retry.Attempts, at.Format(time.RFC3339))
		return standing{busy: true}
	default:
	}
	return standing{hold: &hold{reason: ending.Reason, cause: causeOf(task), logTail: ending.LogTail, until: ending.Until, damaged: ending.Damaged}}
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

// causeOf tells how a task's last attempt ended, and what that cost.
func causeOf(task *record.Task) string {
	ending := task.Last.End
	cause := ending.Reason.Phrase(count(task.Failures, "attempt"), ending.Until) + ": " + clip(ending.Message, maxCause)
	if ending.Reason.Info().Counts == v1alpha1.CountsAsFailure {
		return cause
	}
	return sentence(cause) + " No attempt was used"
}

// awaitsOldPod reports whether the pod of an attempt that was cut short is still on its way out.
// What it holds, such as a volume or a lock, would be in the next attempt's way.
func (d *decision) awaitsOldPod(task *record.Task) bool {
	if task.Last == nil || (task.Last.End.Reason != v1alpha1.ReasonInterrupted && !task.Last.Stopping) {
		return false
	}
	pod := d.podOf(task.Last)
	if d.over(pod) {
		return false
	}
	d.waitFor(v1alpha1.ReasonProgressing, "Step %s waits for its old pod %s to end", task.ID, pod.Name)
	return true
}
