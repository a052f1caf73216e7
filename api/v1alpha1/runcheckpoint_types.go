package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RunCheckpoint is one immutable commit in the journal of a WorkflowRun. Only the manager writes
// checkpoints. They outlive their run, so that a new run of the same name can go on from them.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=rcp
// +kubebuilder:printcolumn:name="Run",type=string,JSONPath=`.spec.run`
// +kubebuilder:printcolumn:name="Summary",type=string,JSONPath=`.spec.summary`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RunCheckpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the commit.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a checkpoint is immutable"
	Spec RunCheckpointSpec `json:"spec"`
}

// RunCheckpointList is a list of checkpoints.
// +kubebuilder:object:root=true
type RunCheckpointList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RunCheckpoint `json:"items"`
}

// RunCheckpointSpec holds the events of one reconcile, chained to the checkpoint before.
type RunCheckpointSpec struct {
	// Format is the version of the journal's format. A manager leaves a newer one untouched.
	// +kubebuilder:validation:Minimum=1
	Format int32 `json:"format"`

	// Run is the name of the WorkflowRun.
	// +kubebuilder:validation:MaxLength=63
	Run string `json:"run"`

	// Journal identifies the journal and its place in the store.
	// +kubebuilder:validation:Pattern=`^[0-9a-z]{1,64}$`
	Journal string `json:"journal"`

	// Sequence numbers the checkpoints of a journal from 1.
	// +kubebuilder:validation:Minimum=1
	Sequence int64 `json:"sequence"`

	// Previous is the digest of the checkpoint before. The first has none.
	// +optional
	Previous string `json:"previous,omitempty"`

	// Skips counts the checkpoints just before this one that a resume set aside as damaged. Previous
	// is then the digest of the last one before those.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Skips int64 `json:"skips,omitempty"`

	// Digest covers every other field.
	Digest string `json:"digest"`

	// Summary tells the events in words.
	Summary string `json:"summary"`

	// Events is the commit as JSON. It is absent if the commit is too large and has spilled.
	// +optional
	Events string `json:"events,omitempty"`

	// Spill names the blob that holds a large commit, or the start of it.
	// +optional
	Spill *Blob `json:"spill,omitempty"`

	// SpillRest names the blobs that hold the rest of a commit that is too large for one, in order.
	// +listType=atomic
	// +optional
	SpillRest []Blob `json:"spillRest,omitempty"`
}

// Blob names bytes in the store.
type Blob struct {
	// Digest is their SHA-256 sum.
	Digest string `json:"digest"`
	// Size is their length.
	// +kubebuilder:validation:Minimum=0
	Size int64 `json:"size"`
}
