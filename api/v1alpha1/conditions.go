package v1alpha1

// The condition types of a WorkflowRun. They follow kstatus, so GitOps tools read them as they are.
const (
	// ConditionReady is True when every step of the current spec has a current result and every check
	// has passed on the final files, Unknown while the run moves, and False when it is paused or abandoned.
	// A dry run ends with it False.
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
