package v1alpha1

// The condition types of a WorkflowRun. They follow kstatus, so GitOps tools read them as they are.
const (
	// ConditionReady is True when every step of the current spec has a current result and every check
	// has passed on the final files, Unknown while the run moves, and False when it is paused or abandoned.
	ConditionReady = "Ready"
	// ConditionReconciling is True while the run moves. Its message says what it waits for.
	ConditionReconciling = "Reconciling"
	// ConditionPaused is True when nothing can go on. Its reason is the pause's.
	ConditionPaused = "Paused"
	// ConditionStalled is True when the run is abandoned, or paused other than by design.
	ConditionStalled = "Stalled"
	// ConditionResumeAccepted holds the verdict on the latest entry of spec.resume.
	ConditionResumeAccepted = "ResumeAccepted"
	// ConditionPurged says whether the branch has been deleted, while spec.purge asks for that.
	ConditionPurged = "Purged"
)

// Reason says why a run is in its state, or why a resume was accepted or refused.
type Reason string

// The reasons of a pause.
const (
	// ReasonBudget means that a step asked to pause, or that a meter reached its limit.
	ReasonBudget Reason = "Budget"
	// ReasonInterrupted means that a step's pod was evicted, preempted, deleted or lost.
	ReasonInterrupted Reason = "Interrupted"
	// ReasonUnconfirmed means that an effect has started before and may have happened. It also
	// refuses a resume that does not settle this.
	ReasonUnconfirmed Reason = "Unconfirmed"
	// ReasonStepFailed means that a step used up its attempts.
	ReasonStepFailed Reason = "StepFailed"
	// ReasonNoProgress means that findings came back, that a fix changed nothing, or that a step
	// twice left the same mustChange paths untouched.
	ReasonNoProgress Reason = "NoProgress"
	// ReasonCheckRefused means that a check refuses and no fix round is left.
	ReasonCheckRefused Reason = "CheckRefused"
	// ReasonDecisionRequired means that an ask waits for its answer, that only deferrable findings
	// are left, or that a finding names a step which its check may not send work to.
	ReasonDecisionRequired Reason = "DecisionRequired"
	// ReasonEnvironmentFault means that a step's pod cannot start, reach the gateway or get its files.
	ReasonEnvironmentFault Reason = "EnvironmentFault"
	// ReasonMissingProgram means that a program which a step needs is not in its image.
	ReasonMissingProgram Reason = "MissingProgram"
	// ReasonWorkspaceConflict means that branches changed one path differently.
	ReasonWorkspaceConflict Reason = "WorkspaceConflict"
	// ReasonDrifted means that the run woke to find an anchor moved or unreadable. It also refuses
	// a resume that finds the same.
	ReasonDrifted Reason = "Drifted"
	// ReasonDeliveryFailed means that a required hook used up its attempts.
	ReasonDeliveryFailed Reason = "DeliveryFailed"
	// ReasonSpecChanged means that an edit would discard work, reopen a finished run or get past a
	// check that refuses. It also refuses a resume that would accept such an edit without adopt.
	ReasonSpecChanged Reason = "SpecChanged"
	// ReasonInvalidSpec means that the spec cannot be run, or that an expression in it failed.
	ReasonInvalidSpec Reason = "InvalidSpec"
	// ReasonCheckpointExists means that an earlier run of this name left checkpoints.
	ReasonCheckpointExists Reason = "CheckpointExists"
	// ReasonQuarantined means that checkpoints or stored data are missing, altered or too new to
	// read. It also refuses a resume that would go on from them.
	ReasonQuarantined Reason = "Quarantined"
	// ReasonSuspended means that spec.suspend or spec.stop holds the run or a step.
	ReasonSuspended Reason = "Suspended"
)

// The verdicts on a resume that are not also reasons of a pause.
const (
	// ReasonAccepted means that the entry took effect.
	ReasonAccepted Reason = "Accepted"
	// ReasonStalePause means that the entry names no open pause.
	ReasonStalePause Reason = "StalePause"
	// ReasonInputsChanged means that spec.inputs changed, which needs fresh.
	ReasonInputsChanged Reason = "InputsChanged"
	// ReasonInapplicable means that the entry's options do not fit the pause or each other.
	ReasonInapplicable Reason = "Inapplicable"
)

// The reasons of a run that is not paused.
const (
	// ReasonProgressing means that steps are running or about to.
	ReasonProgressing Reason = "Progressing"
	// ReasonWaitingForQuota means that a ResourceQuota has no room for a pod.
	ReasonWaitingForQuota Reason = "WaitingForQuota"
	// ReasonWaitingForNode means that a pod fits no node.
	ReasonWaitingForNode Reason = "WaitingForNode"
	// ReasonQueued means that a queue such as Kueue has not yet admitted a pod.
	ReasonQueued Reason = "Queued"
	// ReasonWaitingForPod means that a pod cannot start yet. At its start deadline the run pauses.
	ReasonWaitingForPod Reason = "WaitingForPod"
	// ReasonWaitingForStore means that the store is full or cannot be reached.
	ReasonWaitingForStore Reason = "WaitingForStore"
	// ReasonWaitingToRetry means that a step waits out its backoff.
	ReasonWaitingToRetry Reason = "WaitingToRetry"
	// ReasonSucceeded means that the run is done.
	ReasonSucceeded Reason = "Succeeded"
	// ReasonAbandoned means that the run was given up.
	ReasonAbandoned Reason = "Abandoned"
)

// Class groups the reasons of pauses by what they call for.
type Class string

// The classes of a pause.
const (
	// ClassBudget calls for time or money.
	ClassBudget Class = "Budget"
	// ClassInterrupted means that the step was cut short through no fault of its own.
	ClassInterrupted Class = "Interrupted"
	// ClassNeedsYou calls for a person.
	ClassNeedsYou Class = "NeedsYou"
)

// Class returns the class of a pause with this reason.
func (r Reason) Class() Class {
	switch r {
	case ReasonBudget:
		return ClassBudget
	case ReasonInterrupted, ReasonUnconfirmed:
		return ClassInterrupted
	default:
		return ClassNeedsYou
	}
}

// ByDesign reports whether a pause with this reason is a normal wait, which does not stall the run.
func (r Reason) ByDesign() bool {
	return r == ReasonBudget || r == ReasonDecisionRequired || r == ReasonSuspended
}
