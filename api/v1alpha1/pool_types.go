package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

const (
	// PoolKind is the kind of a RunnerPool.
	PoolKind = "RunnerPool"
	// PoolLabel holds the pool's name on its pods, until a run takes them.
	PoolLabel = "reprise.dev/pool"
)

// RunnerPool keeps pods started that no run has used. A step in its namespace with the same pod settings takes
// one, and does not wait for a pod to start. A pod never serves two runs.
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=rpool,categories=reprise
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.size,statuspath=.status.pods,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Size",type=integer,JSONPath=`.spec.size`
// +kubebuilder:printcolumn:name="Waiting",type=integer,JSONPath=`.status.waiting`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.spec.defaults.image`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="a pool's name goes into a label, and so has at most 63 characters"
type RunnerPool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says which pods to keep.
	Spec RunnerPoolSpec `json:"spec"`

	// Status says how many of them are waiting.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status RunnerPoolStatus `json:"status,omitzero"`
}

// RunnerPoolList is a list of pools.
// +kubebuilder:object:root=true
type RunnerPoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RunnerPool `json:"items"`
}

// RunnerPoolSpec says how many pods to keep waiting, and for which steps.
type RunnerPoolSpec struct {
	// Size is how many pods to keep waiting. Those that runs have taken do not count. kubectl scale sets it. The
	// default is 1.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	// +kubebuilder:default=1
	// +optional
	Size int32 `json:"size"`

	// Defaults are the settings of the steps that the pool serves, written as in a run. Only those that go into a
	// pod have to match, so not timeout, retry, requires or variables with a plain value.
	Defaults Settings `json:"defaults"`

	// MaxAge is how old a pod may be when it is handed out. Pods are replaced before then. It is at least 1m, and
	// the default is 10m.
	// +optional
	MaxAge Duration `json:"maxAge,omitempty"`
}

// PoolReason says in one word how a pool is doing.
type PoolReason string

// The reasons of a pool.
const (
	// PoolFull means that all of its pods are waiting.
	PoolFull PoolReason = "Full"
	// PoolScaledToZero means that its size is zero.
	PoolScaledToZero PoolReason = "ScaledToZero"
	// PoolFilling means that it has not been full since its spec last changed.
	PoolFilling PoolReason = "Filling"
	// PoolRefilling means that it is replacing pods that were taken or retired.
	PoolRefilling PoolReason = "Refilling"
	// PoolYielding means that it has given up its pods, because a run lacks room for one.
	PoolYielding PoolReason = "Yielding"
	// PoolWaitingForQuota means that a quota has no room for more of its pods.
	PoolWaitingForQuota PoolReason = "WaitingForQuota"
	// PoolCannotStart means that its pods are refused, fail, or do not start within pod.startDeadline.
	PoolCannotStart PoolReason = "CannotStart"
	// PoolInvalidSpec means that its settings make no pod that can wait.
	PoolInvalidSpec PoolReason = "InvalidSpec"
)

// RunnerPoolStatus is the state of a pool's pods.
type RunnerPoolStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Reason is Full, ScaledToZero, Filling, Refilling, Yielding, WaitingForQuota, CannotStart or InvalidSpec.
	// +optional
	Reason PoolReason `json:"reason,omitempty"`

	// Waiting counts the pods that a step could take now.
	// +optional
	Waiting int32 `json:"waiting"`

	// Pods counts those and the ones that are starting.
	// +optional
	Pods int32 `json:"pods"`

	// Selector is the label selector of the pool's pods.
	// +optional
	Selector string `json:"selector,omitempty"`

	// Conditions are Ready, Reconciling and Stalled. Ready stays True while the pool replaces pods that runs have taken.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
