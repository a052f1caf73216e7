package trigger

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// MaxEvents is how many events status lists.
const MaxEvents = 10

// Due returns what the trigger's schedule asks for now. status.nextTick is all that a schedule remembers. So an
// edit, or the end of a suspension, brings no tick from before it.
func (t *Trigger) Due(now time.Time) Due {
	switch object := t.Object; {
	case t.Schedule == nil || object.Spec.Suspend:
		return Due{}
	case object.Status.ObservedGeneration < 1:
		return t.Schedule.Due(object.CreationTimestamp.Time, now)
	case object.Status.NextTick != nil && (object.Status.ObservedGeneration == object.Generation || !object.Status.NextTick.After(now)):
		return t.Schedule.Due(object.Status.NextTick.Time, now)
	default:
		return Due{Next: t.Schedule.Next(now)}
	}
}

// MissedEvent returns the record of the ticks that start nothing.
func (d Due) MissedEvent() v1alpha1.TriggerEvent {
	if d.Tick.IsZero() {
		return Tick(d.Missed).Outcome(v1alpha1.OutcomeMissed, "", "and any since started nothing, because schedule.deadline had passed")
	}
	return Tick(d.Missed).Outcome(v1alpha1.OutcomeMissed, "", "and any other before %s started nothing, because only the latest missed tick does", d.Tick.Format(time.RFC3339))
}

// Record adds an event to a status.
func Record(status *v1alpha1.TriggerStatus, event v1alpha1.TriggerEvent) {
	status.Events = slices.Concat([]v1alpha1.TriggerEvent{event}, status.Events[:min(len(status.Events), MaxEvents-1)])
}

// Health is whether a trigger works, and if not, why.
type Health struct {
	Reason  v1alpha1.TriggerReason
	Message string
}

// Working returns the health of a trigger that has nothing wrong with it.
func Working(object *v1alpha1.RunTrigger) Health {
	switch {
	case object.Spec.Suspend:
		return Health{v1alpha1.TriggerSuspended, "The trigger starts nothing until spec.suspend is unset."}
	case object.Spec.Webhook != nil:
		return Health{v1alpha1.TriggerListening, "The webhook takes deliveries at " + object.Status.URL + "."}
	default:
		return Health{v1alpha1.TriggerScheduled, "The trigger waits for its next tick."}
	}
}

// Describe brings a trigger's status up to date with its health and its runs.
func Describe(object *v1alpha1.RunTrigger, health Health, runs Runs, now time.Time) {
	status := &object.Status
	status.ObservedGeneration, status.Reason, status.Active = object.Generation, health.Reason, int32(len(runs.Unfinished()))
	all := runs.newestFirst(func(*v1alpha1.WorkflowRun) bool { return true })
	if len(all) > 0 && (status.LastRun == nil || all[0].CreationTimestamp.After(status.LastRun.Created.Time)) {
		status.LastRun = &v1alpha1.TriggeredRun{Name: all[0].Name, Created: all[0].CreationTimestamp}
	}
	// kstatus takes Stalled for a failure, which only a spec that needs an edit is.
	stalled := health.Reason == v1alpha1.TriggerInvalidSpec || health.Reason == v1alpha1.TriggerInvalidRun
	waiting := health.Reason == v1alpha1.TriggerWaitingForListener || health.Reason == v1alpha1.TriggerCreateFailed
	set := func(kind string, holds bool) {
		condition := metav1.Condition{
			Type: kind, Status: metav1.ConditionFalse, Reason: string(health.Reason), ObservedGeneration: object.Generation, LastTransitionTime: metav1.NewTime(now),
		}
		if holds {
			condition.Status = metav1.ConditionTrue
		}
		if holds || kind == v1alpha1.ConditionReady {
			condition.Message = phrase.Excerpt(health.Message, phrase.MaxMessage)
		}
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	set(v1alpha1.ConditionReady, !stalled && !waiting)
	set(v1alpha1.ConditionReconciling, waiting)
	set(v1alpha1.ConditionStalled, stalled)
}
