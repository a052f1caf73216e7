package engine

import (
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// collect journals what has become of running attempts: first by their runners' word, then by
// the fate of their pods.
func (d *decision) collect() {
	for _, call := range d.facts.Calls {
		latest := d.state.Pods[call.Pod]
		switch {
		case latest != nil && latest.Runner.Session != call.Session:
			d.Replies[call.ID] = Reply{Refused: true}
		case call.Progress != nil:
			if isRunning(latest, call.Progress.Attempt) {
				d.progress(latest, call.Progress)
			}
			d.Replies[call.ID] = Reply{}
		case d.aheadOfJournal(call):
			d.discardRunner(call)
		case latest != nil && latest.End == nil && !d.awaitsCauseOfStop(d.podOf(latest), call):
			d.hear(latest, call.Sync)
		}
	}
	for _, attempt := range slices.Clone(d.state.Running) {
		if ending := d.lost(attempt, d.podOf(attempt)); ending != nil {
			d.end(attempt, ending)
		}
	}
}

func isRunning(attempt *record.Attempt, id protocol.AttemptID) bool {
	return attempt != nil && attempt.ID == id && attempt.End == nil
}

func (d *decision) podOf(attempt *record.Attempt) *Pod {
	if pod := d.pods[attempt.Runner.UID]; pod != nil {
		return pod
	}
	return &Pod{Name: attempt.Runner.Pod, Gone: true}
}

// hear takes a Sync from the runner of a running attempt. One that does not report the attempt
// comes from a runner that has not received it.
func (d *decision) hear(attempt *record.Attempt, sync *protocol.Sync) {
	report := sync.Report
	switch {
	case report != nil && report.Attempt == attempt.ID:
		d.progress(attempt, &protocol.Progress{
			Serial: attempt.Serial + 1, Usage: report.Usage, Notes: report.Notes, SavePoint: report.SavePoint,
			Succeeded: attempt.Succeeded,
		})
		ending := d.ending(attempt, report)
		ending.PodSpent, ending.Trace = sync.Leaving, sync.Trace
		d.end(attempt, ending)
		if ending.Reason == v1alpha1.ReasonCheckRefused && !attempt.Superseded {
			d.emit(refusalOf(attempt, report))
		}
	case sync.Leaving:
		ending := d.ending(attempt, &protocol.Report{Outcome: protocol.Returned})
		ending.PodSpent = true
		d.end(attempt, ending)
	default:
		if ending := d.unknownStart(attempt); ending != nil {
			d.end(attempt, ending)
		}
	}
}

func (d *decision) end(attempt *record.Attempt, ending *record.Ended) {
	pod := d.podOf(attempt)
	if pod.OutOfSpace && ending.Reason == v1alpha1.ReasonInterrupted {
		// Another pod would fill up too, so this is no interruption.
		ending.Reason = v1alpha1.ReasonStepFailed
		ending.Message = "it ran out of disk space, so raise pod.workspace.size or the ephemeral-storage in resources: " + takenAway(pod)
	}
	ending.Attempt, ending.Image = attempt.ID, pod.Image
	d.emit(ending)
}

// causePatience is how long the report of a stopped runner waits for its pod to show why.
const causePatience = 5 * time.Second

// awaitsCauseOfStop reports whether a runner was told to stop for a cause that its pod does not show yet.
// The kubelet publishes an eviction only once the containers have ended.
func (d *decision) awaitsCauseOfStop(pod *Pod, call Call) bool {
	report := call.Sync.Report
	return report != nil && report.Outcome == protocol.Interrupted &&
		!pod.leaving() && pod.Disruption == "" && pod.Exit == nil && !d.reached(call.Since.Add(causePatience))
}

// progress journals what is new in an attempt's declarations, if anything is.
func (d *decision) progress(attempt *record.Attempt, progress *protocol.Progress) {
	if progress.Serial <= attempt.Serial {
		return
	}
	change := &record.Progressed{
		Attempt: attempt.ID, Serial: progress.Serial, Usage: progress.Usage, Succeeded: progress.Succeeded,
		Notes: progress.Notes[min(attempt.Notes, len(progress.Notes)):],
	}
	carry := d.state.Task(attempt.Task).NextFiles
	if point := progress.SavePoint; point != nil && (carry == nil || *carry != *point) {
		change.SavePoint = point
	}
	if change.SavePoint != nil || len(change.Notes) > 0 || change.Succeeded != attempt.Succeeded ||
		!maps.Equal(change.Usage, attempt.Usage) {
		d.emit(change)
	}
}

// aheadOfJournal reports whether a runner tells of an attempt that the journal never gave it. The journal has
// then been restored from a backup, and the runner may already have done whatever it would be given now.
func (d *decision) aheadOfJournal(call Call) bool {
	if call.Sync.Report == nil {
		return false
	}
	reported := d.state.Attempts[call.Sync.Report.Attempt]
	return reported == nil || reported.Runner.UID != call.Pod
}

// discardRunner gives up a runner that is ahead of the journal, and any attempt that it seems to have.
func (d *decision) discardRunner(call Call) {
	d.Replies[call.ID] = Reply{Reply: protocol.Reply{Dismissed: true}}
	if pod := d.pods[call.Pod]; pod != nil && !pod.leaving() && !slices.Contains(d.Delete, pod) {
		d.Delete = append(d.Delete, pod)
	}
	if attempt := d.state.Pods[call.Pod]; attempt != nil && attempt.End == nil {
		d.end(attempt, &record.Ended{
			Reason: v1alpha1.ReasonInterrupted, PodSpent: true,
			Message: "its report is in checkpoints that are lost, as after a restore from a backup",
		})
	}
}
