package collect

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// lost returns the ending of an attempt whose runner will not report, or nil while it may.
func lost(v *run.View, attempt *record.Attempt, clock *facts.Clock) *record.Ended {
	pod, ending := v.Facts.PodOf(attempt), &record.Ended{Reason: v1alpha1.ReasonInterrupted, PodSpent: true}
	switch {
	case !pod.Ended(clock):
		return nil
	case pod.Exit == nil:
		ending.MayLive, ending.NoRestart = true, true
		ending.Message = takenAway(pod) + ", and nobody saw its processes end, so they may still be running"
	case pod.Exit.OutOfMemory && commandSucceeded(attempt, pod):
		ending.Message = outOfMemory(v, attempt)
	case pod.Exit.OutOfMemory:
		// On cgroup v2 the kernel kills the runner with the step. The ending is classified as if it had reported.
		ending.ExitCode, ending.LogTail = protocol.ExitKilled, logTailOf(attempt, pod.Exit)
		classifyExit(v, attempt, &protocol.Report{Outcome: protocol.OutOfMemory, ExitCode: ending.ExitCode, LogTail: ending.LogTail}, ending)
	case pod.Leaving() || pod.Disruption != "":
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
func commandSucceeded(attempt *record.Attempt, pod *facts.Pod) bool {
	return attempt.Succeeded || (pod.Exit != nil && strings.Contains(pod.Exit.LastWords, protocol.SucceededMessage(attempt.ID)))
}

// logTailOf returns an attempt's part of the end of the pod's log, which the kubelet puts in the
// status of a container that failed.
func logTailOf(attempt *record.Attempt, exit *facts.Exit) string {
	log := exit.LastWords
	if _, own, found := strings.Cut(log, protocol.StartingMessage(attempt.Title())+"\n"); found {
		log = own
	}
	return strings.ToValidUTF8(log[max(0, len(log)-protocol.MaxTailSize):], "")
}

// interruption returns the reason of an attempt that was cut short.
func interruption(attempt *record.Attempt) v1alpha1.Reason {
	if attempt.Stopping {
		return v1alpha1.ReasonSuspended
	}
	return v1alpha1.ReasonInterrupted
}

func takenAway(pod *facts.Pod) string {
	switch {
	case pod.Disruption != "":
		return fmt.Sprintf("its pod %s was taken away (%s)", pod.Name, pod.Disruption)
	case pod.Leaving():
		return fmt.Sprintf("its pod %s was deleted", pod.Name)
	default:
		return fmt.Sprintf("its pod %s was told to stop", pod.Name)
	}
}
