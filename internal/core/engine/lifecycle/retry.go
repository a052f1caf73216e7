package lifecycle

import (
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Phase is a place in the lifecycle of a task.
type Phase int

// The phases of a task.
const (
	// Ready means that an attempt may start.
	Ready Phase = iota
	// Running means that an attempt has started and not ended.
	Running
	// BackingOff means that the next attempt waits for a time.
	BackingOff
	// Succeeded means that an attempt with the key has succeeded.
	Succeeded
	// Failed means that no attempt starts by itself.
	Failed
)

// Standing is where a task stands.
type Standing struct {
	Phase Phase
	// Last is the attempt that it has succeeded, failed or backs off after.
	Last *record.Attempt
	// RetryAt is when the backoff ends.
	RetryAt time.Time
}

// Of returns where a task stands that would start with this key. If it backs off, the clock is set to wake the run.
func Of(state *record.State, id record.TaskID, key graph.Key, retry graph.Retry, clock *facts.Clock) Standing {
	rules, task := roles[id.Role], state.Task(id)
	past := rules.history(state, task, key)
	switch {
	case past.last != nil && past.last.End.Reason == "":
		return Standing{Phase: Succeeded, Last: past.last}
	case past.last != nil && !rules.mayRestart(past, retry):
		return Standing{Phase: Failed, Last: past.last}
	case task.Running() || task.Superseded != nil:
		return Standing{Phase: Running}
	case past.last == nil || !rules.isFailure(past.last.End):
		return Standing{Phase: Ready}
	}
	// Until is a receiver's Retry-After, which a resume does not shorten.
	at := past.last.End.Until
	if backedOff := past.last.EndedAt.Add(backoff(retry, past.failures)); past.failures > 0 && backedOff.After(at) {
		at = backedOff
	}
	if clock.Reached(at) {
		return Standing{Phase: Ready}
	}
	return Standing{Phase: BackingOff, Last: past.last, RetryAt: at}
}

// isFailure reports whether an ending uses up one of the retry policy's attempts.
func (r Rules) isFailure(ending *record.Ended) bool {
	return (ending.Reason == v1alpha1.ReasonStepFailed && ending.NextMemory == 0) || (r.retriesAll && ending.Reason != v1alpha1.ReasonSuspended)
}

// mayRestart reports whether another attempt may follow the last one without a resume.
func (r Rules) mayRestart(past history, retry graph.Retry) bool {
	switch ending := past.last.End; {
	case ending.Reason == v1alpha1.ReasonSuspended || ending.Reason == v1alpha1.ReasonUnconfirmed:
		return true // it was stopped on purpose, or before it began
	case ending.NextMemory > 0:
		return true
	case ending.OverBudget:
		return true // the budget itself holds the task, unless an edit has raised it
	case !r.usesRetry:
		return ending.Reason == v1alpha1.ReasonInterrupted && past.interruptions <= r.restarts
	case r.retriesAll:
		return past.failures < retry.Attempts
	case ending.NoRestart:
		return false
	case ending.Reason == v1alpha1.ReasonInterrupted:
		return past.interruptions <= retry.Interruptions
	default:
		return r.isFailure(ending) && graph.CoversExit(retry.ExitCodes, ending.ExitCode) && past.failures < retry.Attempts
	}
}

func backoff(retry graph.Retry, failures int) time.Duration {
	wait := retry.Backoff
	for ; failures > 1 && wait < retry.MaxBackoff; failures-- {
		wait *= 2
	}
	return min(wait, retry.MaxBackoff)
}
