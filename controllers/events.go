package controllers

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// maxNote is the longest note that the API server takes in an event.
const maxNote = 1024

// emitEvents logs and records Kubernetes events for pauses, resumes, the run's end and what a hook drops.
// Steps get none: the checkpoints are their history, and an event each would double the writes.
func (r *WorkflowRunReconciler) emitEvents(ctx context.Context, run *v1alpha1.WorkflowRun, state *record.State, events []record.Event) {
	emit := func(normal bool, reason v1alpha1.Reason, action, note string) {
		kind := corev1.EventTypeWarning
		if normal {
			kind = corev1.EventTypeNormal
		}
		ctrl.LoggerFrom(ctx).Info(action, "reason", reason)
		r.Recorder.Eventf(run, nil, kind, string(reason), action[:min(len(action), 128)], "%s", strings.ToValidUTF8(note[:min(len(note), maxNote)], ""))
	}
	for _, event := range events {
		switch change := event.Change().(type) {
		case *record.Paused:
			cause, _, _ := strings.Cut(change.Message, "\n")
			emit(change.Reason.ByDesign(), change.Reason, "Pause "+change.ID, "Paused as "+change.ID+". "+cause)
		case *record.Judged:
			reason := v1alpha1.Reason("ResumeRefused")
			if change.Accepted() {
				reason = v1alpha1.ConditionResumeAccepted
			}
			emit(change.Accepted(), reason, "Resume "+change.Entry.Pause, state.Describe(event)+": "+change.Message)
		case *record.Finished:
			if change.Cancelled {
				// Someone asked for spec.cancel or supersede, whereas failFast and the deadline mean that something went wrong.
				emit(run.Spec.Cancel != "" || change.SupersededBy != "", v1alpha1.ReasonCancelled, "Cancel", change.Message)
			} else {
				emit(change.Phase == v1alpha1.PhaseSucceeded, v1alpha1.Reason(change.Phase), "Finish", change.Message)
			}
		case *record.Delivered:
			if change.Dropped != "" {
				emit(false, "EventDropped", "Deliver "+record.Plain(change.Hook), state.Describe(event)+": "+change.Dropped)
			}
		}
	}
}
