package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/record"
)

// finish ends the run if it is done, or has been stalled for as long as its spec allows.
func (d *decision) finish() {
	if d.state.Outcome != nil || d.moving() {
		return
	}
	if len(d.state.Pauses) == 0 && d.specAccepted() && d.proven {
		d.emit(&record.Finished{Phase: v1alpha1.PhaseSucceeded, Message: d.successMessage()})
		return
	}
	patience, err := d.object.Spec.AbandonAfter.Parse()
	i := slices.IndexFunc(d.state.Pauses, func(pause *record.Pause) bool { return !pause.Reason.ByDesign() })
	if d.object.Spec.AbandonAfter == "" || err != nil || i < 0 {
		return
	}
	stalled := d.state.Pauses[i]
	if d.reached(slices.MaxFunc([]time.Time{stalled.Since, d.state.IdleSince}, time.Time.Compare).Add(patience)) {
		d.abandon("by spec.abandonAfter", stalled)
	}
}

// moving reports whether anything runs, or will without a resume or a wake-up.
func (d *decision) moving() bool {
	return len(d.state.Running)+len(d.jobs)+len(d.waits) > 0 || d.undecided
}

func (d *decision) specAccepted() bool { return d.desired != nil && d.desired == d.accepted }

func (d *decision) abandoned() bool {
	return d.state.Outcome != nil && d.state.Outcome.Phase == v1alpha1.PhaseAbandoned
}

func (d *decision) abandon(how string, pause *record.Pause) {
	d.emit(&record.Finished{
		Phase:   v1alpha1.PhaseAbandoned,
		Message: fmt.Sprintf("Abandoned %s while paused for %s. %s", how, pause.Reason, pause.Message),
	})
}

// successMessage names every result that is not what its step's command made.
func (d *decision) successMessage() string {
	names := map[v1alpha1.Origin][]string{}
	for _, step := range d.accepted.Steps {
		for _, visit := range d.state.Step(step.Name).Visits {
			if visit.Result != nil && visit.Result.Origin != v1alpha1.OriginDeferred {
				names[visit.Result.Origin] = append(names[visit.Result.Origin], visit.ID.String())
			}
		}
	}
	for finding := range d.findings() {
		if finding.State == v1alpha1.FindingDeferred {
			names[v1alpha1.OriginDeferred] = append(names[v1alpha1.OriginDeferred], finding.ID+" of "+finding.Check)
		}
	}
	sentences := []string{count(len(d.accepted.Steps), "step") + " finished."}
	for _, exception := range []struct {
		origin v1alpha1.Origin
		words  string
	}{
		{v1alpha1.OriginImported, "Imported"},
		{v1alpha1.OriginConfirmed, "Confirmed to have happened"},
		{v1alpha1.OriginDeferred, "Deferred"},
		{v1alpha1.OriginFailed, "Allowed to fail"},
		{v1alpha1.OriginExpired, "Allowed to expire"},
		{v1alpha1.OriginSkipped, "Skipped"},
	} {
		if visits := names[exception.origin]; len(visits) > 0 {
			sentences = append(sentences, exception.words+": "+list(visits)+".")
		}
	}
	return strings.Join(sentences, " ")
}

// Settled reports whether a run has finished and its status says so for its current spec.
func Settled(run *v1alpha1.WorkflowRun) bool {
	return run.Status.Phase.Finished() && run.Status.ObservedGeneration == run.Generation
}

// Expiry returns when a settled run is to be deleted, or zero for never.
func Expiry(run *v1alpha1.WorkflowRun) time.Time {
	ttl, err := run.Spec.TTLAfterFinished.Parse()
	if run.Spec.TTLAfterFinished == "" || err != nil || run.Status.FinishedAt == nil {
		return time.Time{}
	}
	return run.Status.FinishedAt.Add(ttl)
}
