package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// finish ends the run if it is done, or has been stalled for as long as its spec allows.
func (d *decision) finish() {
	if d.abandoned() || d.moving() {
		return
	}
	if d.state.Outcome == nil && len(d.state.Pauses) == 0 && d.specAccepted() && d.proven && !d.unanchored && d.quarantine() && d.compareWithParent() {
		d.conclude(v1alpha1.PhaseSucceeded, record.Occurred{Type: v1alpha1.EventSucceeded, Message: d.successMessage()})
		return
	}
	patience, err := d.object.Spec.AbandonAfter.Parse()
	// A run that has succeeded is not given up for a mere edit, nor one before it could be told how to begin.
	i := slices.IndexFunc(d.state.Pauses, func(pause *record.Pause) bool {
		return !pause.Reason.ByDesign() && !d.unclaimed() && (d.state.Outcome == nil || pause.Reason == v1alpha1.ReasonDeliveryFailed)
	})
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
	return d.state.Foreground+len(d.waits) > 0 || d.undecided ||
		slices.ContainsFunc(d.jobs, func(j *job) bool { return !j.start.Task.Role.Background() })
}

func (d *decision) specAccepted() bool { return d.desired != nil && d.desired == d.accepted }

func (d *decision) abandoned() bool {
	return d.state.Outcome != nil && d.state.Outcome.Phase == v1alpha1.PhaseAbandoned
}

func (d *decision) abandon(how string, pause *record.Pause) {
	d.conclude(v1alpha1.PhaseAbandoned, record.Occurred{
		Type: v1alpha1.EventAbandoned, Pause: pause.ID, Step: pause.Step, Reason: pause.Reason,
		Message: fmt.Sprintf("Abandoned %s while paused for %s. %s", how, pause.Reason, pause.Message),
	})
}

func (d *decision) conclude(phase v1alpha1.Phase, event record.Occurred) {
	d.emit(&record.Finished{Phase: phase, Message: event.Message})
	d.occur(event)
}

// successMessage names every result that is not what its step's command made.
func (d *decision) successMessage() string {
	names := map[v1alpha1.Origin][]string{}
	for _, step := range d.accepted.Steps {
		for _, task := range d.state.Step(step.Name).Tasks {
			if task.Result != nil && task.Result.Origin != v1alpha1.OriginDeferred {
				names[task.Result.Origin] = append(names[task.Result.Origin], task.ID.String())
			}
		}
	}
	dropped := v1alpha1.Origin(v1alpha1.FindingDropped)
	for _, judge := range d.accepted.Judges {
		for _, task := range d.state.Step(judge.Name).Tasks {
			for _, finding := range task.Review.Findings {
				if finding.State == v1alpha1.FindingDeferred || finding.State == v1alpha1.FindingDropped {
					names[v1alpha1.Origin(finding.State)] = append(names[v1alpha1.Origin(finding.State)], finding.ID+" of "+finding.Check)
				}
			}
		}
	}
	sentences := []string{count(len(d.accepted.Steps), "step") + " finished."}
	for _, exception := range []struct {
		origin v1alpha1.Origin
		words  string
	}{
		{v1alpha1.OriginImported, "Imported"},
		{v1alpha1.OriginConfirmed, "Confirmed to have happened"},
		{v1alpha1.OriginReplayed, "Replayed"},
		{v1alpha1.OriginDeferred, "Deferred"},
		{dropped, "Findings dropped"},
		{v1alpha1.OriginFailed, "Allowed to fail"},
		{v1alpha1.OriginExpired, "Allowed to expire"},
		{v1alpha1.OriginSkipped, "Skipped"},
	} {
		if tasks := names[exception.origin]; len(tasks) > 0 {
			sentences = append(sentences, exception.words+": "+list(tasks)+".")
		}
	}
	return strings.Join(sentences, " ") + d.tellComparison()
}
