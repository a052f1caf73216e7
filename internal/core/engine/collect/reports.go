// Package collect journals what has become of running attempts: first by what their runners report, and
// then by the fate of their pods.
package collect

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/effects"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// collector is one pass over the runners' calls and the pods.
type collector struct {
	*run.Writer
	actions *actions.List
}

// Reports journals the progress and the endings of attempts, and replies to the calls that need no work.
func Reports(w *run.Writer, list *actions.List) {
	c := collector{w, list}
	for _, call := range w.Facts.Calls {
		switch latest := w.State.Pods[call.Pod]; {
		case latest != nil && latest.Runner.Session != call.Session:
			list.Reject(call)
		case call.Progress != nil:
			if latest != nil && latest.ID == call.Progress.Attempt && latest.End == nil {
				c.progress(latest, call.Progress)
			}
			list.Replies[call.ID] = actions.Reply{}
		case c.aheadOfJournal(call):
			c.discardRunner(call)
		case latest != nil && latest.End == nil && !c.awaitsCauseOfStop(w.Facts.PodOf(latest), call):
			c.sync(latest, call.Sync)
		}
	}
	for _, attempt := range slices.Clone(w.State.Running) {
		if ending := lost(w.View, attempt, w.Clock); ending != nil {
			c.end(attempt, ending)
		}
	}
}

// sync takes a Sync from the runner of a running attempt. If it does not report that attempt, the runner
// has not received it.
func (c collector) sync(attempt *record.Attempt, sync *protocol.Sync) {
	switch report := sync.Report; {
	case report != nil && report.Attempt == attempt.ID:
		final := report.Progress
		final.Serial, final.Succeeded = attempt.Serial+1, attempt.Succeeded
		c.progress(attempt, &final)
		ending := reported(c.View, attempt, report)
		ending.PodSpent, ending.Trace = sync.Leaving, sync.Trace
		if c.end(attempt, ending); ending.Reason == v1alpha1.ReasonCheckRefused && !attempt.Superseded {
			c.Emit(checks.RefusalOf(attempt, report))
		}
	case sync.Leaving:
		ending := reported(c.View, attempt, &protocol.Report{Outcome: protocol.Returned})
		ending.PodSpent = true
		c.end(attempt, ending)
	default:
		if ending := effects.UnknownStart(c.View, attempt); ending != nil {
			c.end(attempt, ending)
		}
	}
}

func (c collector) end(attempt *record.Attempt, ending *record.Ended) {
	pod := c.Facts.PodOf(attempt)
	if pod.OutOfSpace && ending.Reason == v1alpha1.ReasonInterrupted {
		// Another pod would fill up too, so this is no interruption.
		ending.Reason = v1alpha1.ReasonStepFailed
		ending.Message = "it ran out of disk space, so raise pod.workspace.size or the ephemeral-storage in resources: " + takenAway(pod)
	}
	if lost := attempt.LostService; lost != nil && ending.Reason != "" && !ending.NotBegun {
		ending.Reason, ending.Until = v1alpha1.ReasonInterrupted, time.Time{}
		ending.Message = "service " + lost.Service.String() + " was lost, because " + lost.Cause
	}
	ending.KeepFiles = ending.KeepFiles || continuesAfter(judgedStep(c.View, attempt), ending)
	if pod.Gone && ending.KeepFiles && ending.Reason != v1alpha1.ReasonBudget {
		// The kubelet empties the volumes of a pod that was deleted by force, so the periodic save before that counts.
		ending.Files, ending.Home = nil, nil
	}
	ending.Attempt, ending.Image = attempt.ID, pod.Image
	c.Emit(ending)
}

// causePatience is how long the report of a stopped runner waits for its pod to show why.
const causePatience = 5 * time.Second

// awaitsCauseOfStop reports whether a runner was told to stop for a cause that its pod does not show yet.
// The kubelet publishes an eviction only once the containers have ended.
func (c collector) awaitsCauseOfStop(pod *facts.Pod, call facts.Call) bool {
	report := call.Sync.Report
	return report != nil && report.Outcome == protocol.Interrupted &&
		!pod.Leaving() && pod.Disruption == "" && pod.Exit == nil && !c.Clock.Reached(call.Since.Add(causePatience))
}

// progress journals what is new in an attempt's declarations, if anything is.
func (c collector) progress(attempt *record.Attempt, progress *protocol.Progress) {
	if progress.Serial <= attempt.Serial || attempt.Task.Role == record.RoleShell { // what a shell declares changes nothing
		return
	}
	change := &record.Progressed{
		Attempt: attempt.ID, Serial: progress.Serial, Usage: progress.Usage, Succeeded: progress.Succeeded,
		Notes: progress.Notes[min(attempt.Notes, len(progress.Notes)):],
	}
	saved := noteSaves(attempt, progress, change, c.Facts.PodOf(attempt))
	if !maps.Equal(progress.Records, attempt.Records) {
		change.Records = progress.Records
	}
	if saved || len(change.Notes)+len(change.Records) > 0 || change.Succeeded != attempt.Succeeded || !maps.Equal(change.Usage, attempt.Usage) {
		c.Emit(change)
	}
}

// noteSaves adds to a change the saves that the journal lacks, and reports whether there are any. It ignores the
// periodic saves of a pod that was deleted by force, whose volumes the kubelet may have emptied.
func noteSaves(attempt *record.Attempt, progress *protocol.Progress, change *record.Progressed, pod *facts.Pod) bool {
	chosen := protocol.Snapshot{Files: progress.SavePoint, Home: progress.SavePointHome}
	isNew := !chosen.Equal(attempt.Chosen)
	if isNew {
		change.SavePoint, change.SavePointHome = chosen.Files, chosen.Home
	}
	// A step may also have gone back to the files of its save point since a periodic save.
	switch latest := cmp.Or(progress.Periodic, &chosen); {
	case pod.Gone:
	case isNew:
		change.Periodic = progress.Periodic
	case !latest.Equal(attempt.Snapshot):
		change.Periodic = latest
	}
	return isNew || change.Periodic != nil
}

// aheadOfJournal reports whether a runner tells of an attempt that the journal never gave it. The journal has
// then been restored from a backup, and the runner may already have done whatever it would be given now.
func (c collector) aheadOfJournal(call facts.Call) bool {
	if call.Sync.Report == nil {
		return false
	}
	attempt := c.State.Attempts[call.Sync.Report.Attempt]
	return attempt == nil || attempt.Runner.UID != call.Pod
}

// discardRunner gives up a runner that is ahead of the journal, and any attempt that it seems to have.
func (c collector) discardRunner(call facts.Call) {
	c.actions.Dismiss(call)
	if pod := c.Facts.Pod(call.Pod); pod != nil {
		c.actions.DeletePod(pod)
	}
	if attempt := c.State.Pods[call.Pod]; attempt != nil && attempt.End == nil {
		c.end(attempt, &record.Ended{
			Reason: v1alpha1.ReasonInterrupted, PodSpent: true,
			Message: "its report is in checkpoints that are lost, as after a restore from a backup",
		})
	}
}

// Images journals the images of the pods whose attempts ended before the kubelet had named them. It
// reports whether any is still to come.
func Images(w *run.Writer) (pending bool) {
	for _, pod := range w.Facts.Pods {
		if len(w.State.ImageUnknown[pod.UID]) == 0 {
			continue
		}
		if pod.Image != "" {
			w.Emit(&record.ImageIdentified{Pod: pod.UID, Image: pod.Image})
		} else if !pod.Gone {
			pending = true
		}
	}
	return pending
}
