package status

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hooks"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// summary is a run's state in one line, from which its phase and conditions all follow.
type summary struct {
	phase   v1alpha1.Phase
	reason  v1alpha1.Reason
	message string
}

func (in Input) summary() summary {
	switch outcome := in.State.Outcome; {
	case in.State.Abandoned() && outcome.Cancelled:
		return summary{outcome.Phase, v1alpha1.ReasonCancelled, outcome.Message}
	case in.State.Abandoned():
		return summary{outcome.Phase, v1alpha1.ReasonAbandoned, outcome.Message}
	case len(in.Pauses) > 0 && !in.Moving:
		return summary{v1alpha1.PhasePaused, in.Pauses[0].Reason, in.Pauses[0].Message}
	case in.Undecided:
	// A run that is shown as finished is unloaded, and what it has yet to judge would wait for good.
	case outcome != nil && in.SpecAccepted():
		if hook := hooks.Owed(in.State, in.Accepted); hook != nil {
			return summary{v1alpha1.PhaseRunning, v1alpha1.ReasonProgressing, "The work is done. Delivering hook " + record.Plain(hook.Name) + "."}
		}
		if in.Accepted.Workflow.DryRun {
			return summary{outcome.Phase, v1alpha1.ReasonDryRun, "This was a dry run, which runs no effect and tells no hook. " + outcome.Message}
		}
		return summary{outcome.Phase, v1alpha1.ReasonSucceeded, outcome.Message}
	}
	moving := summary{v1alpha1.PhaseRunning, v1alpha1.ReasonProgressing, in.describeActivity()}
	if in.State.StartedAt.IsZero() {
		moving.phase = v1alpha1.PhasePending
	}
	waits := in.Waits
	if in.StoreFault != "" {
		waits = run.Waits{{Reason: v1alpha1.ReasonWaitingForStore, Message: "The store does not work: " + phrase.Clip(in.StoreFault, phrase.MaxCause)}}
	}
	if len(waits) > 0 {
		moving.reason, moving.message = waits[0].Reason, strings.TrimSpace(phrase.Printable(phrase.Sentence(waits[0].Message))+" "+moving.message)
	}
	return moving
}

func (in Input) describeActivity() string {
	var sentences []string
	if active := in.active(); len(active) > 0 && in.State.Foreground > 0 {
		sentences = append(sentences, "Running "+phrase.Names(active)+".")
	} else if len(active) > 0 && len(in.Waits) == 0 {
		sentences = append(sentences, "Starting a pod for "+phrase.Names(active)+".")
	}
	if saving := in.State.SavingCaches; len(saving) > 0 {
		sentences = append(sentences, "Saving the caches of "+saving[0].Task.String()+".")
	}
	if len(in.State.Pauses) > 0 {
		sentences = append(sentences, phrase.Count(len(in.State.Pauses), "pause")+" open; see status.pauses.")
	}
	return strings.Join(sentences, " ")
}

// apply sets the phase, the reason and the conditions.
func (s summary) apply(status *v1alpha1.WorkflowRunStatus, object *v1alpha1.WorkflowRun, now time.Time) {
	status.Phase, status.Reason = s.phase, s.reason
	if s.reason == v1alpha1.ReasonProgressing || s.reason == v1alpha1.ReasonSucceeded || s.reason == v1alpha1.ReasonAbandoned {
		status.Reason = "" // the phase says it all
	}
	status.Conditions = slices.Clone(object.Status.Conditions)
	set := func(kind string, value metav1.ConditionStatus, reason v1alpha1.Reason, message string) {
		setCondition(status, metav1.Condition{Type: kind, Status: value, Reason: string(reason), Message: message}, now)
	}
	paused, moving := s.phase == v1alpha1.PhasePaused, s.phase == v1alpha1.PhasePending || s.phase == v1alpha1.PhaseRunning
	ready := cmp.Or(trueIf(s.reason == v1alpha1.ReasonSucceeded), metav1.ConditionFalse)
	if moving {
		ready = metav1.ConditionUnknown
	}
	set(v1alpha1.ConditionReady, ready, s.reason, s.message)
	if paused {
		set(v1alpha1.ConditionPaused, metav1.ConditionTrue, s.reason, s.message)
	} else {
		set(v1alpha1.ConditionPaused, metav1.ConditionFalse, s.reason, "")
	}
	set(v1alpha1.ConditionReconciling, trueIf(moving), s.reason, s.message)
	set(v1alpha1.ConditionStalled, trueIf(s.phase == v1alpha1.PhaseAbandoned || (paused && !s.reason.ByDesign())), s.reason, s.message)
	if len(status.Resumes) > 0 {
		verdict := status.Resumes[len(status.Resumes)-1]
		set(v1alpha1.ConditionResumeAccepted, cmp.Or(trueIf(verdict.Accepted), metav1.ConditionFalse), verdict.Reason, verdict.Pause+": "+verdict.Message)
	}
}

// setCondition sets a condition, or removes it if it has no status.
func setCondition(status *v1alpha1.WorkflowRunStatus, condition metav1.Condition, now time.Time) {
	if condition.Status == "" {
		meta.RemoveStatusCondition(&status.Conditions, condition.Type)
		return
	}
	condition.ObservedGeneration, condition.LastTransitionTime = status.ObservedGeneration, *v1alpha1.Timestamp(now)
	meta.SetStatusCondition(&status.Conditions, condition)
}

func setPurged(status *v1alpha1.WorkflowRunStatus, purged *metav1.Condition, now time.Time) {
	condition := *cmp.Or(purged, &metav1.Condition{})
	condition.Type = v1alpha1.ConditionPurged
	setCondition(status, condition, now)
}

// trueIf returns True, or no status at all.
func trueIf(holds bool) metav1.ConditionStatus {
	if holds {
		return metav1.ConditionTrue
	}
	return ""
}

// Unreachable returns the status of a run whose checkpoints cannot be read or written for now.
func Unreachable(object *v1alpha1.WorkflowRun, cause error, now time.Time) v1alpha1.WorkflowRunStatus {
	status := *object.Status.DeepCopy()
	waiting := summary{v1alpha1.PhaseRunning, v1alpha1.ReasonWaitingForStore, "The journal is out of reach: " + phrase.Clip(cause.Error(), phrase.MaxCause)}
	if status.StartedAt == nil {
		waiting.phase = v1alpha1.PhasePending
	}
	if status.ObservedGeneration != object.Generation {
		status.Plan = nil // it was made for another spec
	}
	status.ObservedGeneration, status.FinishedAt = object.Generation, nil
	waiting.apply(&status, object, now)
	return status
}

// Broken returns the status of a run whose journal is damaged, with the one pause that it then has.
func Broken(object *v1alpha1.WorkflowRun, pause v1alpha1.Pause, verdicts []v1alpha1.Verdict, now time.Time) v1alpha1.WorkflowRunStatus {
	status := *object.Status.DeepCopy()
	status.ObservedGeneration, status.Plan, status.FinishedAt = object.Generation, nil, nil
	status.Pauses, status.UnlistedPauses = []v1alpha1.Pause{pause}, 0
	status.Resumes = listedVerdicts(verdicts, object.Spec.Resume, func(verdict v1alpha1.Verdict) string { return verdict.Pause })
	summary{v1alpha1.PhasePaused, pause.Reason, pause.Message}.apply(&status, object, now)
	var purged *metav1.Condition
	if object.Spec.Purge {
		purged = &metav1.Condition{Status: metav1.ConditionFalse, Reason: string(pause.Reason), Message: "A run with damaged checkpoints deletes no branch."}
	}
	setPurged(&status, purged, now)
	return status
}
