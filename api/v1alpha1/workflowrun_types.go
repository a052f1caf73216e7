package v1alpha1

import (
	"encoding/json"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WorkflowRun is one run of a list of steps. When it cannot go on it pauses and says why; after an
// entry in spec.resume only the unfinished work runs.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=wfr,categories=reprise
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Progress",type=string,JSONPath=`.status.progress`
// +kubebuilder:printcolumn:name="Step",type=string,JSONPath=`.status.currentStep`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="metadata.name may have at most 63 characters, because it labels the run's pods and checkpoints"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.parent) || self.spec.parent.name != self.metadata.name",message="a run cannot be its own parent"
type WorkflowRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to run, and answers pauses.
	Spec WorkflowRunSpec `json:"spec"`
	// Status is a view of the run's checkpoints.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status WorkflowRunStatus `json:"status,omitzero"`
}

// WorkflowRunList is a list of runs.
// +kubebuilder:object:root=true
type WorkflowRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WorkflowRun `json:"items"`
}

// WorkflowRunSpec is a workflow and the controls that act on its run.
// +kubebuilder:validation:XValidation:rule="has(self.steps) != has(self.template)",message="a run needs exactly one of steps and template"
// +kubebuilder:validation:XValidation:rule="!has(self.steps) || has(self.set) || (has(self.defaults) && has(self.defaults.image)) || self.steps.all(s, has(s.image) || has(s.ask) || has(s.steps) || has(s.uses) || has(s.set))",message="a step has no image: set its image, or spec.defaults.image"
// +kubebuilder:validation:XValidation:rule="has(self.parent) ? has(oldSelf.parent) && self.parent == oldSelf.parent : !has(oldSelf.parent)",message="parent cannot be added, changed or removed; create another run"
// +kubebuilder:validation:XValidation:rule="(has(self.dryRun) && self.dryRun) == (has(oldSelf.dryRun) && oldSelf.dryRun)",message="dryRun cannot be changed; fork the run, or create another"
type WorkflowRunSpec struct {
	Workflow `json:",inline"`
	Controls `json:",inline"`

	// Unreadable is why the stored spec could not be decoded. It is never stored.
	Unreadable string `json:"-"`
}

// UnmarshalJSON never fails. The schema admits a few values that Go's types do not, such as the
// quantity 1e1.5, and an error here would stop the watch that serves every other run.
func (s *WorkflowRunSpec) UnmarshalJSON(data []byte) error {
	*s = WorkflowRunSpec{}
	for _, part := range []any{&s.Workflow, &s.Controls} {
		if err := json.Unmarshal(data, part); err != nil {
			s.Unreadable = err.Error()
		}
	}
	return nil
}

// Workflow is the part of a spec that the journal records. An edit to it is accepted whole or not at all.
type Workflow struct {
	// Inputs holds any JSON values, which expressions read as inputs.NAME. They are fixed once the
	// run has started.
	// +kubebuilder:validation:MaxProperties=1000
	// +optional
	Inputs map[string]apiextensionsv1.JSON `json:"inputs,omitempty"`

	// Template names the RunTemplate to run, or with cluster/NAME a ClusterRunTemplate. Inputs then
	// holds its parameters, and the run may add only defaults, budget, hooks, locks and supersede. The run
	// keeps the template as it first read it, until a resume sets refresh.
	// +kubebuilder:validation:Pattern=`^(cluster/)?[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:MaxLength=261
	// +optional
	Template string `json:"template,omitempty"`

	// DryRun skips every effect, tells no hook, supersedes no run and purges no branch. The run never becomes
	// Ready. It cannot be changed. The default is false.
	// +optional
	DryRun bool `json:"dryRun,omitempty"`

	// CacheScope keeps untrusted work from poisoning caches and memoized results. The run writes only this
	// scope, and reads it and then the scope "default". The default is the branch or ref that git checks out, as
	// in refs/heads/NAME. For the default branch, a commit that it contains, or a run without git, it is "default".
	// +kubebuilder:validation:Pattern=`^[!-~]+$`
	// +kubebuilder:validation:MaxLength=300
	// +optional
	CacheScope string `json:"cacheScope,omitempty"`

	Pipeline `json:",inline"`
}

// Pipeline is the work that a run or a template describes.
type Pipeline struct {
	// Defaults holds settings for every step. A step's own settings win, and lists merge by name.
	// +optional
	Defaults *Settings `json:"defaults,omitempty"`

	// Steps run in this order unless they say otherwise in needs.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5000
	// +optional
	Steps []Step `json:"steps,omitempty"`

	// Services are containers that are ready before the steps, and last until they end or pause.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Services []Service `json:"services,omitempty"`

	// Outputs are values to show in status.outputs, or for a step that uses the template to pass on.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Outputs []ComputedOutput `json:"outputs,omitempty"`

	// Set gives a setting under git, budget, defaults, workspace or parallelism the value of a CEL
	// expression over inputs and run, as in git.revision: inputs.ref.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	Set map[string]string `json:"set,omitempty"`

	// Templates holds templates for these steps to use. Each has a name, and the fields of a
	// RunTemplate's spec. The manager checks them.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Templates []apiextensionsv1.JSON `json:"templates,omitempty"`

	// Parallelism is the most attempts that run at once. The default is no limit.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Parallelism int32 `json:"parallelism,omitempty"`

	// Budget holds limits by meter. The meter "time" takes a duration and counts while any step
	// runs; others take a number and count what steps report with "reprise usage". At a limit
	// nothing new starts. The default is no limit.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Budget map[string]apiextensionsv1.JSON `json:"budget,omitempty"`

	// Workspace says which files pass from step to step.
	// +optional
	Workspace *Workspace `json:"workspace,omitempty"`

	// Git is checked out before the first step. Expressions read git.commit and git.branch.
	// +optional
	Git *Git `json:"git,omitempty"`

	// Anchors are values in the outside world that must not move while the run is paused.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Anchors []Anchor `json:"anchors,omitempty"`

	// Hooks tell the world of the run's events, and clean up after it.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Hooks []Hook `json:"hooks,omitempty"`

	// Locks are held from before the first step until the end, pauses included. Their keys can read
	// inputs and run. Those of a template that a step uses are held by that step.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Locks []Lock `json:"locks,omitempty"`

	// Supersede is a CEL expression over inputs and run, such as 'ci/' + inputs.branch. A newer run in
	// the namespace with the same value cancels this one. By default, and with an empty value, none does.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Supersede string `json:"supersede,omitempty"`
}

// Controls is the part of a spec that acts on a run at once, whatever becomes of an edit.
type Controls struct {
	// Parent makes this run a fork or a reproduction of another. It cannot be changed.
	// +optional
	Parent *Parent `json:"parent,omitempty"`

	// Resume holds answers to pauses. Each entry is judged once, and its verdict appears in
	// status.resumes. Applying it again, reverting it or removing it does nothing.
	// +listType=map
	// +listMapKey=pause
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Resume []Resume `json:"resume,omitempty"`

	// Debug holds requests for shells in the run's attempts. Each is acted on once, and its state appears
	// in status.debug. Removing an entry closes its shell. Adding one needs the right to exec in pods.
	// +listType=map
	// +listMapKey=id
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Debug []DebugRequest `json:"debug,omitempty"`

	// Notes holds people's notes for the attempts that start from now on. Each is taken once, and
	// changing or removing it afterwards does nothing.
	// +listType=map
	// +listMapKey=id
	// +kubebuilder:validation:MaxItems=20
	// +optional
	Notes []NoteRequest `json:"notes,omitempty"`

	// Suspend holds new starts until it is unset. Running steps go on to their end.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Stop holds the paths of steps and groups to stop now, and to hold until they are taken off this
	// list. That uses no attempt.
	// +listType=set
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=4096
	// +optional
	Stop []string `json:"stop,omitempty"`

	// SuspendReason says why suspend or stop holds the run. Its pauses show it.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	SuspendReason string `json:"suspendReason,omitempty"`

	// SuspendUntil is the time from which suspend and stop hold nothing. The default is never.
	// +optional
	SuspendUntil *metav1.Time `json:"suspendUntil,omitempty"`

	// ReadAnchors has a run with an open pause read its anchors again whenever this gets a new value. That
	// changes only status.anchors. status.anchorsReadFor has the value once they are read.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	ReadAnchors string `json:"readAnchors,omitempty"`

	// Verify says how stored data is checked before the run succeeds. Full reads every blob and compares
	// its digest. The default is Sizes, which checks that each is present and has the right size.
	// +optional
	Verify VerifyMode `json:"verify,omitempty"`

	// Cancel stops the run now, and ends it as Abandoned with the reason Cancelled and this text.
	// Effects that have started are left to end, and hooks are told. Removing it does nothing.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Cancel string `json:"cancel,omitempty"`

	// FailFast cancels the run at the first failure that would pause it. The default is false.
	// +optional
	FailFast bool `json:"failFast,omitempty"`

	// Deadline cancels the run this long after it was created, pauses included. The default is never.
	// +optional
	Deadline Duration `json:"deadline,omitempty"`

	// AbandonAfter gives the run up once it has been stalled for this long; 0s suits CI. Waiting
	// for a budget, an answer or the end of a suspension does not count. The default is never.
	// +optional
	AbandonAfter Duration `json:"abandonAfter,omitempty"`

	// TTLAfterFinished deletes the run this long after it succeeded or was abandoned. Its
	// checkpoints stay for the retention period. The default is never.
	// +optional
	TTLAfterFinished Duration `json:"ttlAfterFinished,omitempty"`

	// Clean deletes the run with its checkpoints, files and logs, for good, as soon as it is
	// finished or paused.
	// +optional
	Clean bool `json:"clean,omitempty"`

	// Purge makes clean delete git.branch on the remote first, unless that is base or the default
	// branch. If it cannot, the run stays and the condition Purged says why.
	// +optional
	Purge bool `json:"purge,omitempty"`
}

// SuspensionOver reports whether suspendUntil has come.
func (c *Controls) SuspensionOver(now time.Time) bool {
	return c.SuspendUntil != nil && !now.Before(c.SuspendUntil.Time)
}

// VerifyMode says how thoroughly stored data is checked.
// +kubebuilder:validation:Enum=Sizes;Full
type VerifyMode string

// VerifyFull reads every blob.
const VerifyFull VerifyMode = "Full"

// Workspace says which files are saved.
type Workspace struct {
	// Exclude holds gitignore patterns. What they match is not saved and reaches no other step.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=1024
	// +optional
	Exclude []string `json:"exclude,omitempty"`

	// SizeLimit is the most that a step may leave in the workspace, less what is excluded. The
	// default is 50Gi.
	// +optional
	SizeLimit *resource.Quantity `json:"sizeLimit,omitempty"`
}

// Resume answers one pause. With no option it runs the paused step again under the current spec,
// with a new allowance of attempts.
type Resume struct {
	// Pause is the id of the pause, from status.pauses.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Pause string `json:"pause"`

	// Adopt accepts an edit that discards finished or running work. status.plan shows which.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// AcceptDrift goes on although an anchor has moved. Its sync runs on the files of unfinished
	// work, and what an interrupted attempt had saved is dropped.
	// +optional
	AcceptDrift bool `json:"acceptDrift,omitempty"`

	// From is the path of a step, a group or an item to run again, with everything after it. Without a
	// key, as in sample/align, it means that step in every item.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	From string `json:"from,omitempty"`

	// Skip holds the paths of failed steps and items to go on without. A step passes its input on, and
	// an item leaves the keys of its fan-out. Ready names them. A check or a question cannot be skipped.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=4096
	// +optional
	Skip []string `json:"skip,omitempty"`

	// Memory raises the memory limit of the paused attempts until they finish, and their request in
	// proportion. The spec stays as it is.
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`

	// Refresh reads the run's templates again. What has changed in them is judged like an edit.
	// +optional
	Refresh bool `json:"refresh,omitempty"`

	// AllItems also answers the pauses that the same step has, for the same reason, in other items.
	// +optional
	AllItems bool `json:"allItems,omitempty"`

	// Fresh starts over. History, spend and the record of effects stay.
	// +optional
	Fresh bool `json:"fresh,omitempty"`

	// EmptyServices goes on although services that the paused step uses have lost what earlier steps left in them.
	// +optional
	EmptyServices bool `json:"emptyServices,omitempty"`

	// KeepFiles continues from the files that the paused attempt saved last.
	// +optional
	KeepFiles bool `json:"keepFiles,omitempty"`

	// Repeat holds the paths of effects that may run once more.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=4096
	// +optional
	Repeat []string `json:"repeat,omitempty"`

	// Prefer names the step, or step[item], whose side wins a workspace conflict. In a conflict with
	// drift it is run or remote.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Prefer string `json:"prefer,omitempty"`

	// Choice answers an ask that has choices.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Choice string `json:"choice,omitempty"`

	// Answer is free text in reply to an ask.
	// +kubebuilder:validation:MaxLength=65536
	// +optional
	Answer string `json:"answer,omitempty"`

	// Defer accepts findings by id. Only those that their check marked deferrable can be.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=500
	// +kubebuilder:validation:items:MaxLength=128
	// +optional
	Defer []string `json:"defer,omitempty"`

	// Import says that the paused step was done elsewhere.
	// +optional
	Import *Import `json:"import,omitempty"`

	// Abandon stops the run's pods and ends it for good.
	// +optional
	Abandon bool `json:"abandon,omitempty"`

	// Note is kept in the record and given to later attempts.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Note string `json:"note,omitempty"`

	// By says who asks.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	By string `json:"by,omitempty"`

	// Group is the group in ask.approvers that the one who asks belongs to. The admission policy checks that.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Group string `json:"group,omitempty"`
}

// Import is the result of a step that was done elsewhere. It stays marked as imported.
type Import struct {
	// Source says where or by whom the work was done.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Source string `json:"source"`

	// Item is the key of the item that was done, if a fan-out has several that are held.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Item string `json:"item,omitempty"`

	// Outputs must meet the step's declared outputs.
	// +kubebuilder:validation:MaxProperties=256
	// +optional
	Outputs map[string]apiextensionsv1.JSON `json:"outputs,omitempty"`

	// Files names a snapshot in the run's store, which is laid over the step's input files.
	// "kubectl reprise resume --import-files" uploads one and sets this.
	// +optional
	Files *Blob `json:"files,omitempty"`
}
