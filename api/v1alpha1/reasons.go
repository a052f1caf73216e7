package v1alpha1

// Reason says why a run is in its state, or why a resume was accepted or rejected.
type Reason string

// The reasons of a pause. Journals store a reason by its name, so a name cannot change after a release.
const (
	ReasonStepFailed        Reason = "StepFailed"
	ReasonInterrupted       Reason = "Interrupted"
	ReasonBudget            Reason = "Budget"
	ReasonUnconfirmed       Reason = "Unconfirmed"
	ReasonDecisionRequired  Reason = "DecisionRequired"
	ReasonCheckRefused      Reason = "CheckRefused"
	ReasonNoProgress        Reason = "NoProgress"
	ReasonEnvironmentFault  Reason = "EnvironmentFault"
	ReasonMissingProgram    Reason = "MissingProgram"
	ReasonWorkspaceConflict Reason = "WorkspaceConflict"
	ReasonDrifted           Reason = "Drifted"
	ReasonDeliveryFailed    Reason = "DeliveryFailed"
	ReasonSpecChanged       Reason = "SpecChanged"
	ReasonInvalidSpec       Reason = "InvalidSpec"
	ReasonCheckpointExists  Reason = "CheckpointExists"
	ReasonSuspended         Reason = "Suspended"
	ReasonQuarantined       Reason = "Quarantined"
	ReasonServiceLost       Reason = "ServiceLost"
	ReasonDeadlock          Reason = "Deadlock"
	ReasonStoreLimit        Reason = "StoreLimit"
)

// The verdicts on a resume that are not also reasons of a pause.
const (
	ReasonAccepted      Reason = "Accepted"
	ReasonStalePause    Reason = "StalePause"
	ReasonInputsChanged Reason = "InputsChanged"
	ReasonInapplicable  Reason = "Inapplicable"
	ReasonNotApprover   Reason = "NotApprover"
)

// The reasons of a run that is not paused.
const (
	ReasonProgressing     Reason = "Progressing"
	ReasonWaitingForQuota Reason = "WaitingForQuota"
	ReasonWaitingForNode  Reason = "WaitingForNode"
	ReasonQueued          Reason = "Queued"
	ReasonWaitingForPod   Reason = "WaitingForPod"
	ReasonWaitingForStore Reason = "WaitingForStore"
	ReasonWaitingToRetry  Reason = "WaitingToRetry"
	ReasonWaitingForLock  Reason = "WaitingForLock"
	ReasonSucceeded       Reason = "Succeeded"
	ReasonAbandoned       Reason = "Abandoned"
	ReasonCancelled       Reason = "Cancelled"
	ReasonDryRun          Reason = "DryRun"
)

// reasons holds all that is true of each reason. The engine, the plugin and the page read it, and
// "make generate" writes it into the alerts, the GitOps recipes and the docs, in this order.
var reasons = []ReasonInfo{
	{
		Reason: ReasonStepFailed, Counts: CountsAsFailure, KeepFiles: true, Phrase: "failed after {attempts}",
		Pauses: []PauseCase{{
			Symptom: `"failed after N attempts"`,
			Cause:   "An exit code, a timeout, `maxPauses`, out of memory, outputs that break their contract, a workspace past its limit, or a question that expired",
			Cost:    "The attempts",
			WayOn:   "Mend the cause or edit the step, then resume. `keepFiles` continues from what it left",
		}},
	},
	{
		Reason: ReasonInterrupted, Class: ClassInterrupted, Counts: CountsAsInterruption, KeepFiles: true, Phrase: "was interrupted",
		Pauses: []PauseCase{{
			Symptom: `"was interrupted"`,
			Cause:   "The pod was evicted (but not for disk space), preempted, deleted or lost, and `retry.interruptions` is used up or the step has none of `retry`, `keepHome` and `saveEvery`",
			Cost:    "None",
			WayOn:   "Resume. The new attempt waits for the old pod to end",
		}, {
			Symptom: `"may still be running"`,
			Cause:   "The pod was deleted by force, or its node does not answer",
			Cost:    "None",
			WayOn:   "Make sure that the processes are gone, then resume. `retry` never does this for you",
		}, {
			Symptom: `"its files never arrived"`,
			Cause:   "The command succeeded and the pod died while saving",
			Cost:    "None",
			WayOn:   "Resume to run it again, or `import` its result",
		}},
	},
	{
		Reason: ReasonBudget, Class: ClassBudget, ByDesign: true, Phrase: "paused",
		Pauses: []PauseCase{{
			Symptom: `"paused", "paused until"`,
			Cause:   "Exit 75, `reprise pause` or `pauseOn`",
			Cost:    "None; its files are kept",
			WayOn:   "Wait for `until`, or resume",
		}, {
			Symptom: `"The budget is used up"`,
			Cause:   "A meter is at its limit",
			Cost:    "None; the spend carries over",
			WayOn:   "Raise `spec.budget`, then resume",
		}, {
			Symptom: `"has used up its budget"`,
			Cause:   "A meter is at the limit of the [step's own budget](agents.md#budgets)",
			Cost:    "None; its files are kept",
			WayOn:   "Resume to let it spend as much again, or raise its limit first",
		}},
	},
	{
		Reason: ReasonUnconfirmed, Class: ClassInterrupted,
		Rejects: "It needs `repeat` or `import`",
		Pauses: []PauseCase{{
			Symptom: `"may have happened"`,
			Cause:   "An effect began and did not succeed, is due to run again, or may have started before a [restore](../operating/backup.md)",
			Cost:    "None",
			WayOn:   "Look at the outside world. Then `repeat` if it did not happen, or `import` if it did. A plain resume runs `confirm` again",
		}},
	},
	{
		Reason: ReasonDecisionRequired, ByDesign: true,
		Pauses: []PauseCase{{
			Symptom: `"asks"`,
			Cause:   "An `ask`",
			Cost:    "None",
			WayOn:   "Resume with `choice` or `answer`",
		}, {
			Symptom: `"can be deferred", "not in its fix"`,
			Cause:   "A [check](checks.md) has only deferrable findings left, or one for a step outside its `fix`",
			Cost:    "None",
			WayOn:   "Resume with `defer`, or `from` that step",
		}},
	},
	{
		Reason: ReasonCheckRefused,
		Pauses: []PauseCase{{
			Symptom: `"refuses"`,
			Cause:   "A check refuses and no round is left, or it refuses what later steps made of the files",
			Cost:    "The rounds",
			WayOn:   "Resume for more rounds, with a `note` for the fixer; or edit the fixer, or go `from` the step at fault",
		}},
	},
	{
		Reason: ReasonNoProgress, Counts: CountsAsFailure, Phrase: "makes no progress, failing in the same way twice",
		Pauses: []PauseCase{{
			Symptom: `"as it has before", "changed nothing", "in the same way twice"`,
			Cause:   "Findings came back, a fix changed nothing, or `mustChange` was missed twice",
			Cost:    "The rounds or attempts",
			WayOn:   "As for `CheckRefused`",
		}, {
			Symptom: `"has looped"`,
			Cause:   "A [loop](groups.md#loops) has reached its `max`",
			Cost:    "The passes",
			WayOn:   "Resume for as many passes again, or edit the loop",
		}},
	},
	{
		Reason: ReasonEnvironmentFault,
		Pauses: []PauseCase{{
			Symptom: `"cannot start"`,
			Cause:   "A bad image, a missing Secret, ConfigMap or service account, or an unreachable gateway, for longer than `pod.startDeadline`. Or admission refused the pod, or a container failed to start and so did that of a later pod",
			Cost:    "None",
			WayOn:   "Mend it, then resume. Step pods must reach the Service `reprise-gateway` on port 8443",
		}, {
			Symptom: `"git-checkout cannot run", "Anchor … cannot be read"`,
			Cause:   "The checkout failed, or an anchor's first read",
			Cost:    "None",
			WayOn:   "Mend the URL, the Secret or the script, then resume",
		}},
	},
	{
		Reason: ReasonServiceLost, Class: ClassInterrupted,
		Pauses: []PauseCase{{
			Symptom: `"needs a service whose state is gone"`,
			Cause:   "Finished steps used a [service](services.md) that a pause has stopped or whose pod was lost, or the run is a fork",
			Cost:    "None",
			WayOn:   "Resume `from` the step that the message names, or with `emptyServices`. Set `stateless` if no step needs the state",
		}},
	},
	{
		Reason: ReasonDeadlock,
		Pauses: []PauseCase{{
			Symptom: `"is in a deadlock"`,
			Cause:   "The step waits for a [lock](locks.md#deadlocks) whose holder cannot end without this step. The message has the cycle",
			Cost:    "None",
			WayOn:   "Give one of the runs up, or edit the locks. Then resume",
		}},
	},
	{
		Reason: ReasonStoreLimit, Phrase: "has no room in the store",
		Pauses: []PauseCase{{
			Symptom: `"has no room in the store"`,
			Cause:   "What the step left would take its namespace past its [limit](../operating/tenants.md#the-store). The message says what the run and the namespace hold",
			Cost:    "No attempt, but the step runs again",
			WayOn:   "Clean runs that `kubectl reprise du` lists, add to `workspace.exclude`, or have the limit raised. Then resume",
		}, {
			Symptom: `"cannot be copied"`,
			Cause:   "The same, for the files that a fork takes from its parent",
			Cost:    "None",
			WayOn:   "Make room, and the run goes on by itself",
		}},
	},
	{
		Reason: ReasonMissingProgram, ExitCode: 69, Phrase: "lacks a program",
		Pauses: []PauseCase{{
			Symptom: `"lacks a program"`,
			Cause:   "One in `requires` is absent, or the step exited with 126 or 127",
			Cost:    "None",
			WayOn:   "Change the image, then resume",
		}},
	},
	{
		Reason: ReasonWorkspaceConflict,
		Pauses: []PauseCase{{
			Symptom: `"cannot merge its files"`,
			Cause:   "Unrelated steps left one path differently",
			Cost:    "None",
			WayOn:   "Resume with `prefer`; or order the steps with `needs`; or add the path to `workspace.exclude`, and resume `from` one of the steps",
		}, {
			Symptom: `"conflicts with the drift"`,
			Cause:   "The run's work and accepted drift touch the same lines",
			Cost:    "None",
			WayOn:   "Resume with `prefer: run` or `prefer: remote`; or change the remote and accept that",
		}},
	},
	{
		Reason:  ReasonDrifted,
		Rejects: "An anchor has moved or cannot be read",
		Pauses: []PauseCase{{
			Symptom: `"has moved", "cannot be read"`,
			Cause:   "The run found an [anchor](git.md#anchors) changed or unreadable, as it woke by itself or before an effect",
			Cost:    "None",
			WayOn:   "Put it right and resume, or resume with `acceptDrift`",
		}},
	},
	{
		Reason: ReasonDeliveryFailed,
		Pauses: []PauseCase{{
			Symptom: `"could not be told"`,
			Cause:   "A required [hook](hooks.md) used up its attempts",
			Cost:    "None; the work is untouched",
			WayOn:   "Mend the receiver or the hook, then resume",
		}},
	},
	{
		Reason: ReasonSpecChanged, HoldsSpec: true,
		Rejects: "It needs `adopt`",
		Pauses: []PauseCase{{
			Symptom: `"Going on would"`,
			Cause:   "An edit touches finished or running work, reopens a finished run, would get past a check that refuses, or changes an [approval](approvals.md#edits)",
			Cost:    "What `status.plan` lists, if you adopt it",
			WayOn:   "Revert the edit, or resume with `adopt`. Changed inputs need `fresh`. See [Repairing a run](../guides/repair.md)",
		}},
	},
	{
		Reason: ReasonInvalidSpec, HoldsSpec: true, ExitCode: 78,
		Pauses: []PauseCase{{
			Symptom: "A field's path",
			Cause:   "The spec cannot be run",
			Cost:    "None",
			WayOn:   "Correct it, and the run goes on by itself",
		}, {
			Symptom: `"Create the template"`,
			Cause:   "A [template](templates.md) that the run uses does not exist",
			Cost:    "None",
			WayOn:   "Create it, and the run goes on by itself",
		}, {
			Symptom: `"The parent"`,
			Cause:   "`spec.parent` names a run that is not there, or cannot be reproduced yet",
			Cost:    "None",
			WayOn:   "It clears itself once the [parent](lineage.md) is",
		}, {
			Symptom: `"cannot use its", "no valid pod"`,
			Cause:   "An expression failed on real values, or the API server rejects the step's pod",
			Cost:    "None",
			WayOn:   "Edit the step, then resume",
		}},
	},
	{
		Reason: ReasonCheckpointExists, HoldsSpec: true,
		Pauses: []PauseCase{{
			Symptom: `"An earlier run of this name"`,
			Cause:   "The run was deleted and created again",
			Cost:    "None",
			WayOn:   "Resume to go on from its checkpoints, or with `fresh`",
		}},
	},
	{
		Reason: ReasonSuspended, ByDesign: true,
		Pauses: []PauseCase{{
			Symptom: `"spec.suspend", "spec.stop"`,
			Cause:   "Someone holds the run, or stopped a step",
			Cost:    "None",
			WayOn:   "Unset the field, or wait for `spec.suspendUntil`",
		}},
	},
	{
		Reason: ReasonQuarantined, HoldsSpec: true,
		Rejects: "It would go on from damaged data",
		Pauses: []PauseCase{{
			Symptom: `"cannot be used"`,
			Cause:   "A checkpoint or a blob is missing or altered, or a checkpoint is from a newer release",
			Cost:    "None if it is restored",
			WayOn:   "Restore it or upgrade, and the run goes on by itself. Otherwise `from` or `fresh`. See [Integrity](integrity.md#quarantine)",
		}},
	},

	{Reason: ReasonAccepted},
	{Reason: ReasonStalePause, Rejects: "No open pause has that id"},
	{Reason: ReasonInputsChanged, Rejects: "It needs `fresh`, since `spec.inputs` changed"},
	{Reason: ReasonInapplicable, Rejects: "The options do not fit the pause or each other, or its cause still holds"},
	{Reason: ReasonNotApprover, Rejects: "It answers a question, and does not come from one of its [approvers](approvals.md)"},

	{Reason: ReasonProgressing},
	{Reason: ReasonWaitingForQuota, WaitsFor: "Room in a ResourceQuota"},
	{Reason: ReasonWaitingForNode, WaitsFor: "A node that fits its pod"},
	{Reason: ReasonQueued, WaitsFor: "A queue such as Kueue to admit its pod"},
	{Reason: ReasonWaitingForPod, WaitsFor: "What keeps a pod from starting to be mended, until `pod.startDeadline`"},
	{Reason: ReasonWaitingForStore, WaitsFor: "A store that is full or out of reach. Running commands go on"},
	{Reason: ReasonWaitingToRetry, WaitsFor: "The end of a backoff"},
	{Reason: ReasonWaitingForLock, WaitsFor: "A [lock](locks.md), whose holder the message names"},
	{Reason: ReasonSucceeded},
	{Reason: ReasonAbandoned},
	{Reason: ReasonCancelled},
	{Reason: ReasonDryRun},
}
