package finish

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Finished reports whether a run's status says that it has ended, under its current spec.
func Finished(run *v1alpha1.WorkflowRun) bool {
	return run.Status.Phase.Finished() && run.Status.ObservedGeneration == run.Generation
}

// Settled reports whether a run has finished, and has nothing left to do in the background.
func Settled(run *v1alpha1.WorkflowRun) bool { return workIsDone(run) && !debugging(run) }

// workIsDone is Settled but for debug shells, which someone who asks for the run's removal need not wait for.
func workIsDone(run *v1alpha1.WorkflowRun) bool {
	return Finished(run) && !delivering(run) && !stillStopping(run) &&
		!meta.IsStatusConditionPresentAndEqual(run.Status.Conditions, v1alpha1.ConditionPurged, metav1.ConditionUnknown)
}

// stillStopping reports whether a step has yet to end, as it may have when its run was abandoned.
// However many steps a run has, status lists a running one if there is any.
func stillStopping(run *v1alpha1.WorkflowRun) bool {
	return slices.ContainsFunc(run.Status.Steps, func(step v1alpha1.StepStatus) bool { return step.Phase == v1alpha1.StepRunning })
}

func debugging(run *v1alpha1.WorkflowRun) bool {
	return slices.ContainsFunc(run.Status.Debug, func(shell v1alpha1.DebugStatus) bool { return !shell.Phase.Over() })
}

func delivering(run *v1alpha1.WorkflowRun) bool {
	return slices.ContainsFunc(run.Status.Hooks, func(hook v1alpha1.HookStatus) bool { return hook.Pending > 0 && !hook.Failed })
}

// Cleanable reports whether a run's spec asks for its removal, and its status says that it is time.
func Cleanable(run *v1alpha1.WorkflowRun) bool {
	// A run that has no journal of its own to follow owes its hooks nothing. Status lists a pause for every open reason.
	adrift := slices.ContainsFunc(run.Status.Pauses, func(pause v1alpha1.Pause) bool {
		return pause.Reason == v1alpha1.ReasonCheckpointExists || pause.Reason == v1alpha1.ReasonQuarantined
	})
	paused := run.Status.Phase == v1alpha1.PhasePaused && run.Status.ObservedGeneration == run.Generation && (adrift || !delivering(run))
	return run.Spec.Clean && (paused || workIsDone(run)) &&
		(!run.Spec.Purge || meta.IsStatusConditionTrue(run.Status.Conditions, v1alpha1.ConditionPurged))
}

// Expiry returns when a settled run is to be deleted, or zero for never.
func Expiry(run *v1alpha1.WorkflowRun) time.Time {
	ttl, err := run.Spec.TTLAfterFinished.Parse()
	if run.Spec.TTLAfterFinished == "" || err != nil || run.Status.FinishedAt == nil {
		return time.Time{}
	}
	return run.Status.FinishedAt.Add(ttl)
}
