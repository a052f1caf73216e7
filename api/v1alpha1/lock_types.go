package v1alpha1

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Lock limits how many steps, groups and runs of a namespace do something at once.
type Lock struct {
	// Name identifies the lock in the namespace.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Key is a CEL expression, such as inputs.branch. Each of its values is a lock of its own. By default
	// the name alone is the lock.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Key string `json:"key,omitempty"`

	// Limit is how many may hold the lock at once. If its holders and waiters disagree, the smallest
	// applies. The default is 1.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Limit int32 `json:"limit,omitempty"`
}

// LockID identifies a lock in its namespace.
type LockID struct {
	// Name is the lock's.
	Name string `json:"name"`
	// Key is the value of its key.
	// +optional
	Key string `json:"key,omitempty"`
}

// String names the lock to people, as in "deploy" or "deploy[eu]".
func (id LockID) String() string {
	if id.Key == "" {
		return id.Name
	}
	return id.Name + "[" + id.Key + "]"
}

// LockClaim is a lock that is asked for.
type LockClaim struct {
	LockID `json:",inline"`
	// Limit is the one that the asker gives it.
	Limit int32 `json:"limit"`
}

// LockState says where a request for locks stands.
type LockState string

// The states of a request for locks.
const (
	LockWaiting LockState = "Waiting"
	LockHeld    LockState = "Held"
	// LockUnconfirmed means that the holder has ended, but nobody saw its processes end.
	LockUnconfirmed LockState = "Unconfirmed"
)

// LockStatus is a lock that a run holds or waits for.
type LockStatus struct {
	LockID `json:",inline"`
	// Step is the path of the step or the group that has asked for it. It is absent if the run itself has.
	// +optional
	Step string `json:"step,omitempty"`
	// State is Waiting or Held.
	State LockState `json:"state"`
}

// LockTableName is the name of the one RunLockTable of a namespace.
const LockTableName = "locks"

// RunLockTable holds the holders and the queues of all locks in a namespace. The manager creates it when
// a run first asks for a lock. "kubectl reprise locks" shows it.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'locks'",message="a namespace has one lock table, which is named locks"
type RunLockTable struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is what people ask of the table.
	// +optional
	Spec RunLockTableSpec `json:"spec,omitzero"`
	// Status holds the requests. Only the manager writes it.
	// +optional
	Status RunLockTableStatus `json:"status,omitzero"`
}

// RunLockTableList is a list of lock tables.
// +kubebuilder:object:root=true
type RunLockTableList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RunLockTable `json:"items"`
}

// RunLockTableSpec is what people ask of a lock table.
type RunLockTableSpec struct {
	// Release names requests as JOURNAL-POSITION. It vouches that their processes are gone, and so frees
	// their locks. It applies only to those that are Unconfirmed.
	// +listType=set
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=96
	// +optional
	Release []string `json:"release,omitempty"`
}

// RunLockTableStatus holds the requests for a namespace's locks.
type RunLockTableStatus struct {
	// Requests holds holders and waiters, in the order of asking.
	// +listType=atomic
	// +optional
	Requests []LockRequest `json:"requests,omitempty"`
}

// LockRequest asks for all the locks of a step, a group or a run. They are granted at once.
type LockRequest struct {
	// Run is the name of the run.
	Run string `json:"run"`
	// Journal identifies the run's journal.
	Journal string `json:"journal"`
	// Position is where the request stands in that journal.
	Position int64 `json:"position"`
	// Step is the path of the step or the group. It is absent if the run itself asks.
	// +optional
	Step string `json:"step,omitempty"`
	// Locks holds what is asked for.
	// +listType=atomic
	Locks []LockClaim `json:"locks"`
	// Within holds the positions of the run's granted requests that cannot end until this one is granted.
	// +listType=atomic
	// +optional
	Within []int64 `json:"within,omitempty"`
	// State is Waiting, Held or Unconfirmed.
	State LockState `json:"state"`
	// AskedAt is when it was made. A new run asks for its own locks when it is created.
	AskedAt metav1.MicroTime `json:"askedAt"`
	// FirstVersion is a resourceVersion that orders the requests of runs that were created in the same second.
	// +optional
	FirstVersion string `json:"firstVersion,omitempty"`
	// GrantedAt is when it was granted.
	// +optional
	GrantedAt *metav1.Time `json:"grantedAt,omitempty"`
	// Pods holds those that may still run, if the request is Unconfirmed and they are known.
	// +listType=atomic
	// +optional
	Pods []LockPod `json:"pods,omitempty"`
}

// ID returns the name by which spec.release means the request.
func (r *LockRequest) ID() string { return fmt.Sprintf("%s-%d", r.Journal, r.Position) }

// LockPod is a pod whose processes nobody saw end.
type LockPod struct {
	// Name is the pod's.
	Name string `json:"name"`
	// UID is the pod's.
	UID types.UID `json:"uid"`
	// Node is where it ran.
	// +optional
	Node string `json:"node,omitempty"`
}
