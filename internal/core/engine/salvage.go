package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// A journal with a broken chain takes no events, so its pause and its refusals live in status alone. A
// resume that is acceptable sets the damaged part aside, and is then judged like any other.

const quarantinePrefix = "quarantine-"

// Break says that the state is only that of the intact part of a chain.
type Break struct {
	Cause string
	// Through is the sequence number of the last checkpoint that has been written.
	Through int64
	// Newer says that a later release has written to the chain.
	Newer bool
}

// Broken reports whether the run's chain is broken, and has not been salvaged in the course of these facts.
func (r *Run) Broken(facts *Facts) bool {
	return facts.Break != nil && !slices.ContainsFunc(r.state.Salvages, func(s *record.Salvaged) bool { return s.Through == facts.Break.Through })
}

// salvage sets the damage aside if an entry calls for that, and otherwise gives the run's status.
func (d *decision) salvage() (done bool) {
	pause, examined := d.brokenPause(), d.examine() == nil
	verdicts := slices.Clone(d.object.Status.Resumes)
	for _, entry := range d.object.Spec.Resume {
		if d.state.Judged(entry) || d.shownVerdict(entry) != nil {
			continue
		}
		switch refused, err := d.assessSalvage(entry, pause); {
		case err != nil || !examined:
		case refused == nil && d.clearPods():
			d.emit(&record.Salvaged{Through: d.facts.Break.Through, Cause: d.facts.Break.Cause})
			d.emit(&record.Claimed{Owner: d.object.UID})
			d.emit(&pause.Paused)
			return true
		// An old entry whose verdict has left the bounded list is not refused over and over.
		case refused != nil && (entry.Pause == pause.ID || d.object.Generation != d.object.Status.ObservedGeneration):
			verdicts = append(verdicts, v1alpha1.Verdict{Pause: entry.Pause, Reason: refused.reason, Message: clip(printable(refused.message), 2*maxCause), By: entry.By})
			if entry.Pause == pause.ID {
				pause.ID = d.quarantineID(pause.ID)
			}
		}
	}
	d.poll(pause.Since)
	d.Status = d.brokenStatus(pause, listedVerdicts(verdicts, d.object.Spec.Resume, func(verdict v1alpha1.Verdict) string { return verdict.Pause }))
	return false
}

func (d *decision) assessSalvage(entry v1alpha1.Resume, pause *record.Pause) (*refusal, error) {
	if entry.Pause != pause.ID {
		return &refusal{v1alpha1.ReasonQuarantined, "The run is quarantined, so nothing was done. status.pauses has the ways out."}, nil
	}
	_, err := d.assess(entry, pause)
	if refused, ok := errors.AsType[*refusal](err); ok {
		return refused, nil
	}
	return nil, err
}

// shownVerdict returns what status says of an entry, or nil.
func (d *decision) shownVerdict(entry v1alpha1.Resume) *v1alpha1.Verdict {
	verdicts := d.object.Status.Resumes
	if i := slices.IndexFunc(verdicts, func(verdict v1alpha1.Verdict) bool { return verdict.Pause == entry.Pause }); i >= 0 {
		return &verdicts[i]
	}
	return nil
}

// brokenPause returns the pause that status shows for a broken chain, or a new one.
func (d *decision) brokenPause() *record.Pause {
	_ = d.examine() // what it lacks, it has asked for
	cause := "The run's checkpoints cannot be used: " + sentence(clip(d.facts.Break.Cause, maxCause))
	pause := &record.Pause{Since: d.facts.Now, Paused: record.Paused{ID: d.quarantineID(""), Reason: v1alpha1.ReasonQuarantined, Message: cause}}
	if !d.facts.Break.Newer {
		pause.Message = d.tellQuarantine(cause)
	}
	for _, shown := range d.object.Status.Pauses {
		if strings.HasPrefix(shown.ID, quarantinePrefix) && shown.Reason == pause.Reason && !d.state.Mentioned(shown.ID) {
			pause.ID, pause.Since = shown.ID, shown.Since.Time
		}
	}
	return pause
}

// quarantineID returns an id that no entry in the spec can have named, since writing that made a new generation.
func (d *decision) quarantineID(refused string) string {
	return fmt.Sprintf("%s%.6s", quarantinePrefix, content.Sum(fmt.Append(nil, d.object.UID, d.object.Generation, d.facts.Break.Through, refused)))
}

// clearPods removes the run's pods, which may be at work that the intact part knows nothing of. It
// reports whether they have all ended.
func (d *decision) clearPods() (ended bool) {
	ended = true
	for i := range d.facts.Pods {
		pod := &d.facts.Pods[i]
		if !pod.leaving() {
			d.Delete = append(d.Delete, pod)
		}
		ended = ended && pod.leaving() && d.over(pod)
	}
	for _, call := range d.facts.Calls {
		d.Replies[call.ID] = Reply{Refused: true}
	}
	return ended
}

func (d *decision) brokenStatus(pause *record.Pause, verdicts []v1alpha1.Verdict) v1alpha1.WorkflowRunStatus {
	status := *d.object.Status.DeepCopy()
	status.ObservedGeneration, status.Resumes, status.Plan, status.FinishedAt = d.object.Generation, verdicts, nil, nil
	status.Pauses, status.UnlistedPauses = []v1alpha1.Pause{d.showPause(pause, nil)}, 0
	setOutlook(&status, outlook{v1alpha1.PhasePaused, pause.Reason, status.Pauses[0].Message}, d.object, d.facts.Now)
	if d.object.Spec.Purge {
		d.purged = &metav1.Condition{Status: metav1.ConditionFalse, Reason: string(pause.Reason), Message: "A run with damaged checkpoints deletes no branch."}
	}
	d.setPurged(&status)
	return status
}
