package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// outlook is a run's state in one line, from which its phase and conditions all follow.
type outlook struct {
	phase   v1alpha1.Phase
	reason  v1alpha1.Reason
	message string
}

func (d *decision) outlook(status *v1alpha1.WorkflowRunStatus) outlook {
	switch outcome := d.state.Outcome; {
	case d.abandoned():
		return outlook{outcome.Phase, v1alpha1.ReasonAbandoned, outcome.Message}
	case len(status.Pauses) > 0 && !d.moving():
		return outlook{v1alpha1.PhasePaused, status.Pauses[0].Reason, status.Pauses[0].Message}
	case d.undecided:
		// A run that is shown as finished is put away, and what it has yet to judge would wait for good.
	case outcome != nil && d.specAccepted() && d.owedHook() == nil:
		return outlook{outcome.Phase, v1alpha1.ReasonSucceeded, outcome.Message}
	case outcome != nil && d.specAccepted():
		return outlook{v1alpha1.PhaseRunning, v1alpha1.ReasonProgressing, "The work is done. Delivering hook " + record.Plain(d.owedHook().Name) + "."}
	}
	moving := outlook{v1alpha1.PhaseRunning, v1alpha1.ReasonProgressing, d.activity()}
	if d.state.StartedAt.IsZero() {
		moving.phase = v1alpha1.PhasePending
	}
	waits := d.waits
	if d.facts.StoreFault != "" {
		waits = []wait{{v1alpha1.ReasonWaitingForStore, "The store does not work: " + clip(d.facts.StoreFault, maxCause)}}
	}
	if len(waits) > 0 {
		moving.reason, moving.message = waits[0].reason, strings.TrimSpace(printable(sentence(waits[0].message))+" "+moving.message)
	}
	return moving
}

func setOutlook(status *v1alpha1.WorkflowRunStatus, o outlook, object *v1alpha1.WorkflowRun, now time.Time) {
	status.Phase, status.Reason = o.phase, o.reason
	if o.reason == v1alpha1.ReasonProgressing || o.phase.Finished() {
		status.Reason = "" // the phase says it all
	}
	status.Conditions = slices.Clone(object.Status.Conditions)
	set := func(kind string, value metav1.ConditionStatus, reason v1alpha1.Reason, message string) {
		if value == "" {
			meta.RemoveStatusCondition(&status.Conditions, kind)
			return
		}
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: kind, Status: value, Reason: string(reason), Message: message,
			ObservedGeneration: object.Generation, LastTransitionTime: *timestamp(now),
		})
	}
	paused, moving := o.phase == v1alpha1.PhasePaused, o.phase == v1alpha1.PhasePending || o.phase == v1alpha1.PhaseRunning
	ready := cmp.Or(trueIf(o.phase == v1alpha1.PhaseSucceeded), metav1.ConditionFalse)
	if moving {
		ready = metav1.ConditionUnknown
	}
	set(v1alpha1.ConditionReady, ready, o.reason, o.message)
	if paused {
		set(v1alpha1.ConditionPaused, metav1.ConditionTrue, o.reason, o.message)
	} else {
		set(v1alpha1.ConditionPaused, metav1.ConditionFalse, o.reason, "")
	}
	set(v1alpha1.ConditionReconciling, trueIf(moving), o.reason, o.message)
	set(v1alpha1.ConditionStalled, trueIf(o.phase == v1alpha1.PhaseAbandoned || (paused && !o.reason.ByDesign())), o.reason, o.message)
	for _, verdict := range last(status.Resumes, 1) {
		set(v1alpha1.ConditionResumeAccepted, cmp.Or(trueIf(verdict.Accepted), metav1.ConditionFalse), verdict.Reason,
			verdict.Pause+": "+verdict.Message)
	}
}

// trueIf returns True, or no status at all.
func trueIf(holds bool) metav1.ConditionStatus {
	if holds {
		return metav1.ConditionTrue
	}
	return ""
}

// Unjournalled returns the status of a run whose checkpoints cannot be read or written for now.
func Unjournalled(object *v1alpha1.WorkflowRun, cause error, now time.Time) v1alpha1.WorkflowRunStatus {
	status := *object.Status.DeepCopy()
	waiting := outlook{v1alpha1.PhaseRunning, v1alpha1.ReasonWaitingForStore, "The journal is out of reach: " + clip(cause.Error(), maxCause)}
	if status.StartedAt == nil {
		waiting.phase = v1alpha1.PhasePending
	}
	if status.ObservedGeneration != object.Generation {
		status.Plan = nil // it was made for another spec
	}
	status.ObservedGeneration, status.FinishedAt = object.Generation, nil
	setOutlook(&status, waiting, object, now)
	return status
}
