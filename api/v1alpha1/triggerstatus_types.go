package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TriggerStatus says what a trigger has done, and what it will do next.
type TriggerStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Reason is that of the Ready condition: Scheduled, Listening, Suspended, WaitingForListener,
	// InvalidSpec, InvalidRun or CreateFailed.
	// +optional
	Reason TriggerReason `json:"reason,omitempty"`

	// Conditions are Ready, Reconciling and Stalled, as kstatus reads them.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// NextTick is the first tick of the schedule that the trigger has yet to deal with.
	// +optional
	NextTick *metav1.Time `json:"nextTick,omitempty"`

	// URL is where the webhook takes deliveries inside the cluster.
	// +optional
	URL string `json:"url,omitempty"`

	// Active counts the trigger's unfinished runs, paused ones included.
	// +optional
	Active int32 `json:"active"`

	// LastRun is the newest run that the trigger has had.
	// +optional
	LastRun *TriggeredRun `json:"lastRun,omitempty"`

	// Events says what became of the last 10 ticks or deliveries, the newest first.
	// +listType=atomic
	// +optional
	Events []TriggerEvent `json:"events,omitempty"`
}

// TriggeredRun names a run of a trigger.
type TriggeredRun struct {
	// Name is the run's.
	Name string `json:"name"`
	// Created is when the run was created.
	Created metav1.Time `json:"created"`
}

// TriggerEvent is what became of one tick or delivery.
type TriggerEvent struct {
	// Time is that of the tick, or when the delivery arrived.
	Time metav1.Time `json:"time"`
	// Outcome is Created, Repeated, Ignored, Skipped, Missed or Failed.
	Outcome TriggerOutcome `json:"outcome"`
	// Run names the event's run, if it has one.
	// +optional
	Run string `json:"run,omitempty"`
	// Message says what the event was, and why it had this outcome.
	Message string `json:"message"`
}

// TriggerOutcome is what became of a tick or a delivery.
type TriggerOutcome string

// The outcomes of an event.
const (
	// OutcomeCreated means that the event has started a run.
	OutcomeCreated TriggerOutcome = "Created"
	// OutcomeRepeated means that its run had been created before.
	OutcomeRepeated TriggerOutcome = "Repeated"
	// OutcomeIgnored means that the trigger's spec wants no run for it.
	OutcomeIgnored TriggerOutcome = "Ignored"
	// OutcomeSkipped means that an earlier run was unfinished, and overlap is Skip.
	OutcomeSkipped TriggerOutcome = "Skipped"
	// OutcomeMissed means that a tick's deadline had passed.
	OutcomeMissed TriggerOutcome = "Missed"
	// OutcomeFailed means that no run could be made of it.
	OutcomeFailed TriggerOutcome = "Failed"
)

// TriggerReason says whether a trigger works.
type TriggerReason string

// The reasons of a trigger's Ready condition, which is True for the first three.
const (
	TriggerScheduled TriggerReason = "Scheduled"
	TriggerListening TriggerReason = "Listening"
	TriggerSuspended TriggerReason = "Suspended"
	// TriggerWaitingForListener means that the webhook's pod is not ready.
	TriggerWaitingForListener TriggerReason = "WaitingForListener"
	// TriggerInvalidSpec means that the trigger's own fields are wrong, so that it starts nothing.
	TriggerInvalidSpec TriggerReason = "InvalidSpec"
	// TriggerInvalidRun means that its runs would be rejected, or would pause as InvalidSpec.
	TriggerInvalidRun TriggerReason = "InvalidRun"
	// TriggerCreateFailed means that a run, the listener or its Service cannot be created for now.
	TriggerCreateFailed TriggerReason = "CreateFailed"
)
