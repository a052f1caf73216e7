package v1alpha1

// StepPhase sums a step up.
type StepPhase string

// The phases of a step.
const (
	StepPending   StepPhase = "Pending"
	StepRunning   StepPhase = "Running"
	StepPaused    StepPhase = "Paused"
	StepSucceeded StepPhase = "Succeeded"
	StepSkipped   StepPhase = "Skipped"
	// StepFailed is a failure that allowFailure let pass, or at which the run was abandoned.
	StepFailed StepPhase = "Failed"
	// StepCancelled is a step that had begun when its run was abandoned.
	StepCancelled StepPhase = "Cancelled"
)

// Origin says how a step's result came about.
type Origin string

// The origins of a result.
const (
	// OriginRan means that the step's command ran.
	OriginRan Origin = "Ran"
	// OriginReused means that the command ran before the latest resume, or in the run's parent.
	OriginReused Origin = "Reused"
	// OriginImported means that a resume said that the step was done elsewhere.
	OriginImported Origin = "Imported"
	// OriginSkipped means that the step's when was false.
	OriginSkipped Origin = "Skipped"
	// OriginOmitted means that the step or the item failed, and a resume went on without it.
	OriginOmitted Origin = "Omitted"
	// OriginFailed means that the step failed and allowFailure let it pass.
	OriginFailed Origin = "Failed"
	// OriginAnswered means that a person answered the step's question.
	OriginAnswered Origin = "Answered"
	// OriginExpired means that nobody answered in time and allowFailure let that pass.
	OriginExpired Origin = "Expired"
	// OriginConfirmed means that the step's confirm script found that the effect had happened.
	OriginConfirmed Origin = "Confirmed"
	// OriginDeferred means that a check refused, and a person deferred all that it found.
	OriginDeferred Origin = "Deferred"
	// OriginReplayed means that a reproduction took an effect, a checkout or an answer from its parent's record.
	OriginReplayed Origin = "Replayed"
	// OriginMemoized means that the step's memoize took the result from a run in which the step saw the same.
	OriginMemoized Origin = "Memoized"
)

// Phase returns the phase of a step whose result has this origin.
func (o Origin) Phase() StepPhase {
	switch o {
	case OriginSkipped, OriginOmitted:
		return StepSkipped
	case OriginFailed, OriginExpired:
		return StepFailed
	default:
		return StepSucceeded
	}
}

// StepCounts counts the steps of the accepted spec.
type StepCounts struct {
	// Done counts those that have a result.
	Done int32 `json:"done"`
	// Total counts them all.
	Total int32 `json:"total"`
}

// StepStatus is the state of one step. A fan-out is one entry.
type StepStatus struct {
	// Name is the step's path, such as build or sample[s1]/align.
	Name string `json:"name"`
	// Phase is Pending, Running, Paused, Succeeded, Skipped, Failed or Cancelled. A step of a run that
	// goes on is Failed only if allowFailure let that pass.
	Phase StepPhase `json:"phase"`
	// Attempts counts every start of the step's command in this journal, over all items.
	// +optional
	Attempts int32 `json:"attempts,omitempty"`
	// Interruptions counts those of the attempts that were cut short from outside.
	// +optional
	Interruptions int32 `json:"interruptions,omitempty"`
	// Result says how the result came about: Ran, Reused, Imported, Skipped, Omitted, Failed, Answered,
	// Expired, Confirmed, Deferred, Replayed or Memoized.
	// +optional
	Result Origin `json:"result,omitempty"`
	// ChangedBy names the people whose files, kept from a debug shell, the step or one of its items started from.
	// +listType=atomic
	// +optional
	ChangedBy []string `json:"changedBy,omitempty"`
	// Source is the run that made a Memoized result. It may have been deleted since.
	// +optional
	Source string `json:"source,omitempty"`
	// Rounds counts how often work was sent back to this step.
	// +optional
	Rounds int32 `json:"rounds,omitempty"`
	// Pod is the pod of the latest attempt.
	// +optional
	Pod string `json:"pod,omitempty"`
	// Items counts the items of a fan-out.
	// +optional
	Items *ItemCounts `json:"items,omitempty"`
}

// ItemCounts counts the items of a fan-out.
type ItemCounts struct {
	// Total counts all items.
	Total int32 `json:"total"`
	// Done counts those with a result.
	Done int32 `json:"done"`
	// Memoized counts those of them that were taken from other runs, once all are done.
	// +optional
	Memoized int32 `json:"memoized,omitempty"`
	// Running counts those that run now.
	// +optional
	Running int32 `json:"running,omitempty"`
	// Failed counts those that wait for a resume.
	// +optional
	Failed int32 `json:"failed,omitempty"`
}
