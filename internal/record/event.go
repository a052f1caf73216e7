// Package record defines the events of a run's journal and folds them into its state. It is pure.
//
// Events are stored, so their JSON is a format: fields and kinds may be added, and none may change
// its meaning. They hold decisions and not their grounds, so the fold needs no spec and gives the
// same state under any later release.
package record

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Commit is the events of one checkpoint.
type Commit struct {
	Time   time.Time `json:"time"`
	Events []Event   `json:"events"`
}

// Event is one change to a run. Exactly one field is set.
type Event struct {
	Claimed     *Claimed     `json:"claimed,omitempty"`
	Accepted    *Accepted    `json:"accepted,omitempty"`
	Started     *Started     `json:"started,omitempty"`
	Progressed  *Progressed  `json:"progressed,omitempty"`
	Stopping    *Stopping    `json:"stopping,omitempty"`
	Ended       *Ended       `json:"ended,omitempty"`
	Resolved    *Resolved    `json:"resolved,omitempty"`
	Invalidated *Invalidated `json:"invalidated,omitempty"`
	Paused      *Paused      `json:"paused,omitempty"`
	Unpaused    *Unpaused    `json:"unpaused,omitempty"`
	Judged      *Judged      `json:"judged,omitempty"`
	Released    *Released    `json:"released,omitempty"`
	Doubted     *Doubted     `json:"doubted,omitempty"`
	Permitted   *Permitted   `json:"permitted,omitempty"`
	Refused     *Refused     `json:"refused,omitempty"`
	SentBack    *SentBack    `json:"sentBack,omitempty"`
	Anchored    *Anchored    `json:"anchored,omitempty"`
	Sighted     *Sighted     `json:"sighted,omitempty"`
	Occurred    *Occurred    `json:"occurred,omitempty"`
	Forgone     *Forgone     `json:"forgone,omitempty"`
	Identified  *Identified  `json:"identified,omitempty"`
	Salvaged    *Salvaged    `json:"salvaged,omitempty"`
	Forked      *Forked      `json:"forked,omitempty"`
	Compared    *Compared    `json:"compared,omitempty"`
	Finished    *Finished    `json:"finished,omitempty"`
}

// Role says what a visit is for.
type Role string

// The roles of a visit.
const (
	// RoleStep is the step's own work.
	RoleStep Role = ""
	// RoleProbe looks for the programs that the step requires.
	RoleProbe Role = "probe"
	// RoleConfirm asks whether the step's effect happened.
	RoleConfirm Role = "confirm"
	// RoleRecheck runs a check that has passed on files that have changed since.
	RoleRecheck Role = "recheck"

	// RoleRead and RoleSync are the errands of an anchor.
	RoleRead Role = "read"
	RoleSync Role = "sync"
	// RoleHook delivers an event, and RolePurge deletes the run's branch.
	RoleHook  Role = "hook"
	RolePurge Role = "purge"
)

// Background reports whether visits with this role go on beside a run that is paused or finished.
func (r Role) Background() bool { return r == RoleHook || r == RolePurge }

// VisitID names a unit of work. A fan-out has a visit for each item, and one without an item whose
// result is that of the whole step.
type VisitID struct {
	Step string `json:"step"`
	Item string `json:"item,omitempty"`
	Role Role   `json:"role,omitempty"`
}

// As returns the visit of the same step and item with another role.
func (id VisitID) As(role Role) VisitID {
	id.Role = role
	return id
}

// String names the visit to people, as in "test[linux]" or "confirm of publish".
func (id VisitID) String() string {
	name := Plain(id.Step)
	if id.Role == RoleHook {
		return "hook " + name
	}
	if id.Item != "" {
		name += "[" + id.Item + "]"
	}
	if id.Role != RoleStep {
		return string(id.Role) + " of " + name
	}
	return name
}

// Claimed makes the journal that of a WorkflowRun object. It closes every pause and reopens the run.
type Claimed struct {
	Owner types.UID `json:"owner"`
}

// Accepted makes a workflow the one that the run follows.
type Accepted struct {
	Generation int64              `json:"generation"`
	Workflow   *v1alpha1.Workflow `json:"workflow"`
	// Reopens says that a finished run has work to do again.
	Reopens bool `json:"reopens,omitempty"`
}

// Runner is the process that an attempt is bound to.
type Runner struct {
	Pod  string    `json:"pod"`
	UID  types.UID `json:"uid"`
	Node string    `json:"node,omitempty"`
	// Session is the digest of the secret that the process speaks with.
	Session content.Digest `json:"session"`
	Shape   string         `json:"shape"`
}

// Started binds an attempt to a runner. Its position is the attempt's identity.
type Started struct {
	Visit  VisitID   `json:"visit"`
	Runner Runner    `json:"runner"`
	Key    graph.Key `json:"key"`
	// Input is the tree that the results in Basis left, and Files the one that the attempt starts from.
	Basis graph.Basis `json:"basis,omitempty"`
	Input content.Ref `json:"input,omitzero"`
	Files content.Ref `json:"files,omitzero"`
	// Config holds a digest for each graph.ConfigRead of the pod.
	Config map[string]content.Digest `json:"config,omitempty"`
	// Given holds the inputs of an anchor's errand.
	Given  map[string]string `json:"given,omitempty"`
	Effect bool              `json:"effect,omitempty"`
}

// Progressed records what a running attempt has declared.
type Progressed struct {
	Attempt protocol.AttemptID `json:"attempt"`
	Serial  int                `json:"serial,omitempty"`
	// Usage holds the attempt's totals, and Notes only the notes that are new.
	Usage     map[string]float64 `json:"usage,omitempty"`
	Notes     []string           `json:"notes,omitempty"`
	SavePoint *content.Ref       `json:"savePoint,omitempty"`
	Succeeded bool               `json:"succeeded,omitempty"`
}

// Stopping records that an attempt's pod is deleted on purpose.
type Stopping struct {
	Attempt protocol.AttemptID `json:"attempt"`
}

// Ended ends an attempt. A success is its visit's result, unless the attempt was superseded.
type Ended struct {
	Attempt protocol.AttemptID `json:"attempt"`
	// Reason is empty for a success, and otherwise that of the pause which the ending calls for.
	// StepFailed and NoProgress use an attempt, Interrupted an interruption, and Suspended needs no pause.
	Reason   v1alpha1.Reason `json:"reason,omitempty"`
	Message  string          `json:"message,omitempty"`
	ExitCode int             `json:"exitCode,omitempty"`
	Until    time.Time       `json:"until,omitzero"`
	Duration time.Duration   `json:"duration,omitempty"`

	// NotBegun says that the command is known not to have run.
	NotBegun bool `json:"notBegun,omitempty"`
	// Damaged is the blob that kept it from beginning, if one did.
	Damaged content.Digest `json:"damaged,omitempty"`
	// NoRestart says that only a resume may start the visit again, whatever its retry policy.
	NoRestart bool `json:"noRestart,omitempty"`
	// Unsaved says that the command succeeded and its files could not be saved, which is no failure to allow.
	Unsaved bool `json:"unsaved,omitempty"`
	// MayLive says that nobody saw the attempt's processes end.
	MayLive bool `json:"mayLive,omitempty"`
	// PodSpent says that the pod takes no more work, and Trace what the attempt left in it, if that is why.
	PodSpent bool   `json:"podSpent,omitempty"`
	Trace    string `json:"trace,omitempty"`

	Files   *content.Ref             `json:"files,omitempty"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	Log     content.Value            `json:"log,omitzero"`
	LogTail string                   `json:"logTail,omitempty"`
	Verdict string                   `json:"verdict,omitempty"`
	// Untouched holds the patterns of mustChange that the attempt did not meet.
	Untouched []string `json:"untouched,omitempty"`
	// Image is the image that ran, as the kubelet identifies it, if it had by then.
	Image string `json:"image,omitempty"`
}

// Resolved gives a visit a result that no attempt's success did.
type Resolved struct {
	Visit   VisitID                  `json:"visit"`
	Origin  v1alpha1.Origin          `json:"origin"`
	Key     graph.Key                `json:"key"`
	Basis   graph.Basis              `json:"basis,omitempty"`
	Input   content.Ref              `json:"input,omitzero"`
	Files   content.Ref              `json:"files,omitzero"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	// Items holds the keys of a fan-out, in order.
	Items []string `json:"items,omitempty"`
	// Source says where an imported result came from.
	Source string `json:"source,omitempty"`
}

// Invalidated discards the work of a step's visits, which then begin a new round.
type Invalidated struct {
	Step string `json:"step"`
	// Items limits it to these visits; the empty key is the step as a whole. Without it all are
	// discarded, and the step's pause is closed.
	Items []string `json:"items,omitempty"`
	Cause string   `json:"cause"`
	// Fix says that a fix round is the cause. Any other gives a check a new allowance of rounds.
	Fix bool `json:"fix,omitempty"`
	// Dismiss drops the findings of a check that will no longer judge them.
	Dismiss bool `json:"dismiss,omitempty"`
}

// Paused opens a pause.
type Paused struct {
	ID     string          `json:"id"`
	Reason v1alpha1.Reason `json:"reason"`
	// Step is empty if the whole run pauses.
	Step    string    `json:"step,omitempty"`
	Message string    `json:"message"`
	Until   time.Time `json:"until,omitzero"`
	// Options holds the replies that it takes: the choices of an ask, the sides of a conflict, the
	// refused items that a check no longer lists.
	Options []string `json:"options,omitempty"`
	// Damaged is the first blob that a quarantine is about, if it is about blobs of this journal.
	Damaged content.Digest `json:"damaged,omitempty"`
}

// Unpaused closes a pause.
type Unpaused struct {
	ID string `json:"id"`
	// Wake says that the run goes on after a time, as it does at a resume.
	Wake bool `json:"wake,omitempty"`
}

// Judged is the verdict on an entry of spec.resume.
type Judged struct {
	Entry   v1alpha1.Resume `json:"entry"`
	Reason  v1alpha1.Reason `json:"reason"`
	Message string          `json:"message"`
	// NewID replaces the id of the pause that a refused entry named.
	NewID string `json:"newID,omitempty"`
}

// Released answers the last attempts of visits, so that they can start again.
type Released struct {
	Step   string    `json:"step"`
	Visits []VisitID `json:"visits,omitempty"`
	// Renew gives them a new allowance of attempts.
	Renew     bool `json:"renew,omitempty"`
	KeepFiles bool `json:"keepFiles,omitempty"`
	// Supplied takes the place of their next attempt.
	Supplied *Supplied `json:"supplied,omitempty"`
	// Prefer names a side that wins the step's conflicts.
	Prefer string `json:"prefer,omitempty"`
	// Defer names findings of the step that are accepted.
	Defer []string `json:"defer,omitempty"`
}

// Supplied is a result that comes from a person, or from their silence.
type Supplied struct {
	Origin  v1alpha1.Origin          `json:"origin"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	Source  string                   `json:"source,omitempty"`
	// Files is a tree to lay over the visit's input.
	Files content.Ref `json:"files,omitzero"`
}

// Doubted says that attempts were at an effect, though the spec said so only later.
type Doubted struct {
	Attempts []protocol.AttemptID `json:"attempts"`
}

// Permitted lets effects that have started before start once more.
type Permitted struct {
	Visits []VisitID `json:"visits"`
	// Denied says that confirm, and not a person, gave leave.
	Denied bool `json:"denied,omitempty"`
}

// Refused records what a check found, or why a person sends work back.
type Refused struct {
	Visit    VisitID            `json:"visit"`
	Findings []protocol.Finding `json:"findings"`
	// Attempt is the check's. A person's refusal has none.
	Attempt protocol.AttemptID `json:"attempt,omitempty"`
	// Print is equal for refusals that say the same. One that says nothing has none.
	Print content.Digest `json:"print,omitempty"`
}

// SentBack starts a fix round, whose steps have just been invalidated.
type SentBack struct {
	// By holds the visits whose refusals share the round.
	By     []VisitID `json:"by"`
	Fixers []Fixer   `json:"fixers"`
}

// Fixer is a step that a round sends work back to.
type Fixer struct {
	Step string `json:"step"`
	// Start takes the place of what its dependencies left, unless an earlier fixer of the round comes first.
	Start *FixStart `json:"start,omitempty"`
}

// FixStart is the files that a check saw, as a fixer's input.
type FixStart struct {
	Files content.Ref `json:"files,omitzero"`
	// Basis holds the results that left them.
	Basis graph.Basis `json:"basis"`
	// Baseline is the fixer's input before any round.
	Baseline content.Ref `json:"baseline,omitzero"`
}

// Identified names the image of a pod in which an attempt ended before the kubelet had said.
type Identified struct {
	Pod   types.UID `json:"pod"`
	Image string    `json:"image"`
}

// Salvaged goes on from the intact part of a chain, and sets the rest aside.
type Salvaged struct {
	// Through is the sequence number of the last checkpoint that is set aside.
	Through int64  `json:"through"`
	Cause   string `json:"cause"`
}

// Finished ends the run and closes every pause.
type Finished struct {
	Phase   v1alpha1.Phase `json:"phase"`
	Message string         `json:"message"`
}
