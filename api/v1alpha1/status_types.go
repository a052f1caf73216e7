package v1alpha1

import (
	"slices"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Phase sums a run up.
type Phase string

// The phases of a run.
const (
	PhasePending   Phase = "Pending"
	PhaseRunning   Phase = "Running"
	PhasePaused    Phase = "Paused"
	PhaseSucceeded Phase = "Succeeded"
	PhaseAbandoned Phase = "Abandoned"
)

// Finished reports whether the run has ended.
func (p Phase) Finished() bool { return p == PhaseSucceeded || p == PhaseAbandoned }

// WorkflowRunStatus is a view of the run's journal. Every list and message in it is bounded.
type WorkflowRunStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Phase is Pending, Running, Paused, Succeeded or Abandoned.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// Reason says why the run is paused or what it waits for, or that it was cancelled or a dry run.
	// +optional
	Reason Reason `json:"reason,omitempty"`

	// Progress counts the steps that have a result, as in 3/5.
	// +optional
	Progress string `json:"progress,omitempty"`

	// StepCounts holds the two numbers of progress.
	// +optional
	StepCounts *StepCounts `json:"stepCounts,omitempty"`

	// CurrentStep is the step that is paused, running or about to start.
	// +optional
	CurrentStep string `json:"currentStep,omitempty"`

	// Conditions holds Ready, Reconciling, Paused, Stalled, ResumeAccepted and Purged.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Pauses holds the open pauses, the most pressing first. Past 10 it holds only the oldest of each
	// further kind, so every reason that is open appears in it.
	// +listType=atomic
	// +optional
	Pauses []Pause `json:"pauses,omitempty"`

	// UnlistedPauses counts the open pauses that pauses has no room for. They can be answered all the
	// same, with kubectl reprise resume --step.
	// +optional
	UnlistedPauses int32 `json:"unlistedPauses,omitempty"`

	// Plan says what a resume would reuse and run. It is present while a pause is open.
	// +optional
	Plan *Plan `json:"plan,omitempty"`

	// Resumes holds verdicts, oldest first: the latest 10, and one for each judged entry that is still in spec.resume.
	// +listType=atomic
	// +optional
	Resumes []Verdict `json:"resumes,omitempty"`

	// Steps holds an entry for each step, and for the steps of a group after its own. Of a group with items,
	// it holds the steps of those items that have begun and not ended. Past 200 it holds those that run, then those that are paused,
	// then those nearest the unfinished work. A step that spec.stop names is always listed until it has stopped.
	// +listType=atomic
	// +optional
	Steps []StepStatus `json:"steps,omitempty"`

	// Outputs holds the values of the run's outputs, once it has succeeded.
	// +optional
	Outputs map[string]apiextensionsv1.JSON `json:"outputs,omitempty"`

	// Templates lists the RunTemplates and ClusterRunTemplates that the run uses or waits for.
	// +listType=atomic
	// +optional
	Templates []TemplateStatus `json:"templates,omitempty"`

	// Findings holds up to 20 of the findings that are open or deferred.
	// +listType=atomic
	// +optional
	Findings []Finding `json:"findings,omitempty"`

	// Gaps holds up to 20 of the checks whose files have changed since they passed.
	// +listType=atomic
	// +optional
	Gaps []Gap `json:"gaps,omitempty"`

	// Anchors holds the last reading of each anchor.
	// +listType=atomic
	// +optional
	Anchors []AnchorStatus `json:"anchors,omitempty"`

	// AnchorsReadFor is the latest value of spec.readAnchors that the run has acted on.
	// +optional
	AnchorsReadFor string `json:"anchorsReadFor,omitempty"`

	// Hooks tells how the deliveries to each hook stand.
	// +listType=atomic
	// +optional
	Hooks []HookStatus `json:"hooks,omitempty"`

	// Spend holds the total of each meter, time included, over all attempts.
	// +optional
	Spend map[string]string `json:"spend,omitempty"`

	// Debug holds the shells that are open, and the others that spec.debug lists.
	// +listType=atomic
	// +optional
	Debug []DebugStatus `json:"debug,omitempty"`

	// Reports counts the attempts that have left a summary or the results of tests, which "kubectl reprise status" shows.
	// +optional
	Reports int32 `json:"reports,omitempty"`

	// Notes holds the latest 10 notes from steps, resumes and spec.notes.
	// +listType=atomic
	// +optional
	Notes []Note `json:"notes,omitempty"`

	// Lineage says which run this one was made from, if any.
	// +optional
	Lineage *Lineage `json:"lineage,omitempty"`

	// Locks holds up to 20 of the locks that the run holds or waits for, the held ones first.
	// +listType=atomic
	// +optional
	Locks []LockStatus `json:"locks,omitempty"`

	// Supersede holds the value of spec.supersede, and names the run that has cancelled this one.
	// +optional
	Supersede *SupersedeStatus `json:"supersede,omitempty"`

	// Revision counts the specs that the run has accepted.
	// +optional
	Revision int32 `json:"revision,omitempty"`

	// Head is the latest checkpoint that this status reflects.
	// +optional
	Head *Head `json:"head,omitempty"`

	// StartedAt is when the first step started.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`

	// FinishedAt is when the run succeeded or was abandoned.
	// +optional
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
}

// VerdictOn returns the first listed verdict on an entry for that pause, or nil.
func (s *WorkflowRunStatus) VerdictOn(pause string) *Verdict {
	if i := slices.IndexFunc(s.Resumes, func(verdict Verdict) bool { return verdict.Pause == pause }); i >= 0 {
		return &s.Resumes[i]
	}
	return nil
}

// Timestamp returns a time as the API server stores it, or nil if it is zero.
func Timestamp(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	return new(metav1.NewTime(at.Truncate(time.Second)))
}

// Pause is one reason why the run, or one of its steps, cannot go on.
type Pause struct {
	// ID is what an entry of spec.resume names. It is never used twice.
	ID string `json:"id"`
	// Reason says what kind of pause this is.
	Reason Reason `json:"reason"`
	// Class is Budget, Interrupted or NeedsYou.
	Class Class `json:"class"`
	// Step is the paused step. It is absent if the pause is the whole run's.
	// +optional
	Step string `json:"step,omitempty"`
	// Message gives the cause, the end of the log, and the usual way on.
	Message string `json:"message"`
	// Cause is the first line of message, which says what happened.
	// +optional
	Cause string `json:"cause,omitempty"`
	// Details is what message has between the cause and the way on, such as the end of the log.
	// +optional
	Details string `json:"details,omitempty"`
	// Since is when the pause began.
	Since metav1.Time `json:"since"`
	// Until is when the pause ends by itself.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
	// Approvers is set if the pause is a question that only they can answer.
	// +optional
	Approvers *Approvers `json:"approvers,omitempty"`
	// Approvals holds their answers so far, if the question needs several.
	// +listType=atomic
	// +optional
	Approvals []Approval `json:"approvals,omitempty"`
	// Commands holds the ways on. Each runs as printed.
	// +listType=atomic
	// +optional
	Commands []Command `json:"commands,omitempty"`
	// Debug is the command that opens a shell in the attempt behind the pause, if there is one.
	// +optional
	Debug string `json:"debug,omitempty"`
}

// Verdict is the judgement of one entry of spec.resume.
type Verdict struct {
	// Pause is the id that the entry named.
	Pause string `json:"pause"`
	// Accepted says whether the entry took effect.
	Accepted bool `json:"accepted"`
	// Reason is Accepted, or why the entry was rejected.
	Reason Reason `json:"reason"`
	// Message says what the entry did, or names the ways forward.
	Message string `json:"message"`
	// By is who asked, as the entry gave it.
	// +optional
	By string `json:"by,omitempty"`
}

// FindingState says what has become of a finding.
type FindingState string

// The states of a finding.
const (
	// FindingOpen means that its check has not passed since.
	FindingOpen FindingState = "Open"
	// FindingDeferred means that a person accepted it.
	FindingDeferred FindingState = "Deferred"
	// FindingClosed means that its check has passed since.
	FindingClosed FindingState = "Closed"
	// FindingDropped means that its check is no longer run.
	FindingDropped FindingState = "Dropped"
)

// Finding is one objection of a check, or of a person who sent work back.
type Finding struct {
	// ID stays the same from round to round. It is what defer names.
	ID string `json:"id"`
	// Check is the step, or step[item], that found it.
	Check string `json:"check"`
	// State is Open or Deferred.
	State FindingState `json:"state"`
	// Location says where it is, as the check gave it.
	// +optional
	Location string `json:"location,omitempty"`
	// Message is the start of what the check said.
	Message string `json:"message"`
	// Deferrable says that a resume may accept it.
	// +optional
	Deferrable bool `json:"deferrable,omitempty"`
	// Fix is the step that is to mend it.
	// +optional
	Fix string `json:"fix,omitempty"`
	// Reports counts the refusals that had it.
	Reports int32 `json:"reports"`
}

// Gap is a pass that is no longer about the latest files.
type Gap struct {
	// Check is the step that passed.
	Check string `json:"check"`
	// Paths holds the first few that have changed since.
	// +listType=atomic
	Paths []string `json:"paths"`
	// PathCount counts them all.
	PathCount int32 `json:"pathCount"`
}

// AnchorStatus is the last reading of an anchor.
type AnchorStatus struct {
	// Name is the anchor's. That of spec.git is git.
	Name string `json:"name"`
	// Recorded is the value that the run's work rests on.
	// +optional
	Recorded string `json:"recorded,omitempty"`
	// Read is the value that was last read.
	// +optional
	Read string `json:"read,omitempty"`
	// Error is why the last read failed, if it did.
	// +optional
	Error string `json:"error,omitempty"`
	// Drifted says that the last read failed, or found a change that is not the run's own.
	// +optional
	Drifted bool `json:"drifted,omitempty"`
	// ReadAt is when that was.
	ReadAt metav1.Time `json:"readAt"`
}

// TemplateStatus is a template that a run uses.
type TemplateStatus struct {
	// Name is the template's, as the spec gives it.
	Name string `json:"name"`
	// Changed says that the template now differs from the run's copy. It is set only while a pause is open.
	// +optional
	Changed bool `json:"changed,omitempty"`
}

// HookStatus tells how the deliveries to a hook stand.
type HookStatus struct {
	// Name is the hook's.
	Name string `json:"name"`
	// Delivered counts the events that it has been told of.
	Delivered int32 `json:"delivered"`
	// Pending counts those that wait.
	// +optional
	Pending int32 `json:"pending,omitempty"`
	// Dropped counts those for which its expressions could not be evaluated. They are not tried again.
	// +optional
	Dropped int32 `json:"dropped,omitempty"`
	// Failed says that its attempts are used up. The next event or resume brings more.
	// +optional
	Failed bool `json:"failed,omitempty"`
	// Error is why the last attempt failed, if it did.
	// +optional
	Error string `json:"error,omitempty"`
}

// Note is text that a step or a person has left for later attempts.
type Note struct {
	// Step is the step that left the note, or whose pause was answered with it.
	// +optional
	Step string `json:"step,omitempty"`
	// By is the person who left it.
	// +optional
	By string `json:"by,omitempty"`
	// Text is the start of the note.
	Text string `json:"text"`
}

// Head identifies the end of a journal.
type Head struct {
	// Sequence is the number of the checkpoint.
	Sequence int64 `json:"sequence"`
	// Digest is its digest.
	Digest string `json:"digest"`
}
