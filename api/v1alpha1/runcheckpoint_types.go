package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RunCheckpoint is one immutable commit in the journal of a WorkflowRun. Only the manager writes
// checkpoints. They outlive their run, so that a new run of the same name can go on from them.
// Compaction moves them into the store, and replaces the first with one that says where they are.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=rcp
// +kubebuilder:printcolumn:name="Run",type=string,JSONPath=`.spec.run`
// +kubebuilder:printcolumn:name="Summary",type=string,JSONPath=`.spec.summary`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type RunCheckpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the commit.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf || (has(self.archive) && oldSelf.sequence == 1 && self.journal == oldSelf.journal && (!has(oldSelf.archive) || self.archive.through > oldSelf.archive.through))",message="a checkpoint is immutable, but for compaction"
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

	// Archive is set only on the first checkpoint of a compacted journal, which then holds no commit.
	// +optional
	Archive *Archive `json:"archive,omitempty"`
}

// Archive names the blobs that hold a journal's earlier checkpoints, the original first one among them.
type Archive struct {
	// Through is the number of the last checkpoint in it. Any other object with a number up to this is a leftover.
	// +kubebuilder:validation:Minimum=1
	Through int64 `json:"through"`

	// Parts hold the checkpoints, in order.
	// +listType=atomic
	Parts []ArchivePart `json:"parts"`
}

// ArchivePart is a blob of checkpoints.
type ArchivePart struct {
	Blob `json:",inline"`

	// Through is the number of the last checkpoint in it.
	// +kubebuilder:validation:Minimum=1
	Through int64 `json:"through"`
}

// Blob names bytes in the store.
type Blob struct {
	// Digest is their SHA-256 sum.
	Digest string `json:"digest"`
	// Size is their length.
	// +kubebuilder:validation:Minimum=0
	Size int64 `json:"size"`
}
