package v1alpha1

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	// TriggerKind is the kind of a RunTrigger.
	TriggerKind = "RunTrigger"
	// TriggerLabel holds the trigger's name on the runs that it has created.
	TriggerLabel = "reprise.dev/trigger"
)

// RunTrigger creates runs in its namespace, on a schedule or from a webhook. One tick or delivery makes
// at most one run. Deleting the trigger leaves its runs.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=rtrg,categories=reprise
// +kubebuilder:printcolumn:name="Schedule",type=string,JSONPath=`.spec.schedule.cron`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Active",type=integer,JSONPath=`.status.active`
// +kubebuilder:printcolumn:name="Last",type=date,JSONPath=`.status.lastRun.created`
// +kubebuilder:printcolumn:name="Next",type=string,JSONPath=`.status.nextTick`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 47 && !self.metadata.name.contains('.')",message="metadata.name may have at most 47 characters and no dot, because it is part of the names of the trigger's runs and Service"
type RunTrigger struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says when to create which run.
	Spec TriggerSpec `json:"spec"`
	// Status says what the trigger has done, and what it will do next.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status TriggerStatus `json:"status,omitzero"`
}

// RunTriggerList is a list of triggers.
// +kubebuilder:object:root=true
type RunTriggerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []RunTrigger `json:"items"`
}

// TriggerSpec is a source of events, and the run that each of them starts.
// +kubebuilder:validation:XValidation:rule="has(self.schedule) != has(self.webhook)",message="a trigger needs exactly one of schedule and webhook"
// +kubebuilder:validation:XValidation:rule="has(self.webhook) == has(oldSelf.webhook)",message="a trigger cannot change between schedule and webhook; create another"
type TriggerSpec struct {
	// Schedule makes an event at each tick.
	// +optional
	Schedule *Schedule `json:"schedule,omitempty"`

	// Webhook makes an event of each delivery that is signed with its secret.
	// +optional
	Webhook *TriggerWebhook `json:"webhook,omitempty"`

	// When is a CEL expression over event. If it is false, the event starts nothing. The default is true.
	// +optional
	When string `json:"when,omitempty"`

	// With gives inputs of the run the values of CEL expressions over event.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	With map[string]string `json:"with,omitempty"`

	// Run is the spec of each WorkflowRun, such as {template: ci}. The manager checks it.
	// +kubebuilder:pruning:PreserveUnknownFields
	Run runtime.RawExtension `json:"run"`

	// Overlap says what an event does while an earlier run of this trigger is unfinished, as a paused one
	// is. Allow starts another, Skip starts none, and Replace cancels the earlier ones. The default is Allow.
	// +optional
	Overlap Overlap `json:"overlap,omitempty"`

	// Suspend makes events start nothing, now or later. Runs that exist go on.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Keep limits how many of the trigger's finished runs are kept.
	// +optional
	Keep *Keep `json:"keep,omitempty"`

	// Unreadable is why the stored spec could not be decoded. It is never stored.
	Unreadable string `json:"-"`
}

// UnmarshalJSON never fails, so that a trigger with a quantity such as 1e1.5 can still say what is wrong with it.
func (s *TriggerSpec) UnmarshalJSON(data []byte) error {
	type plain TriggerSpec
	*s = TriggerSpec{}
	if err := json.Unmarshal(data, (*plain)(s)); err != nil {
		s.Unreadable = err.Error()
	}
	return nil
}

// Overlap is what a trigger does about its unfinished runs.
// +kubebuilder:validation:Enum=Allow;Skip;Replace
type Overlap string

// The policies for overlap.
const (
	OverlapAllow   Overlap = "Allow"
	OverlapSkip    Overlap = "Skip"
	OverlapReplace Overlap = "Replace"
)

// Keep limits a trigger's finished runs. The oldest are deleted first, and a paused one never is.
type Keep struct {
	// Succeeded is how many runs that succeeded are kept. The default is 10.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Succeeded *int32 `json:"succeeded,omitempty"`

	// Abandoned is how many abandoned or cancelled runs are kept. The default is 10.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Abandoned *int32 `json:"abandoned,omitempty"`
}

// Schedule is a series of times.
type Schedule struct {
	// Cron has five fields: minute, hour, day of the month, month and day of the week. It may also be
	// @hourly, @daily, @weekly, @monthly or @yearly.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Cron string `json:"cron"`

	// TimeZone is a name such as Europe/Berlin. The default is UTC.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	TimeZone string `json:"timeZone,omitempty"`

	// Deadline is how late a tick may still start its run, as after downtime. Only the latest missed
	// tick does. It is at least 10s, and the default is 1h.
	// +optional
	Deadline Duration `json:"deadline,omitempty"`
}

// TriggerWebhook says whose deliveries a trigger takes, and how its listener pod runs.
type TriggerWebhook struct {
	// Sender is GitHub, GitLab, or HMAC for any sender that signs a JSON body with HMAC-SHA256.
	// +kubebuilder:validation:Enum=GitHub;GitLab;HMAC
	Sender string `json:"sender"`

	// SecretRef names the secret that the sender has too. Only the listener reads it.
	SecretRef SecretKey `json:"secretRef"`

	// Events lists the types of event from GitHub or GitLab that may start a run. The default is push,
	// tag and pullRequest.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:items:Enum=push;tag;pullRequest;delete;other
	// +optional
	Events []string `json:"events,omitempty"`

	// AllowForks lets a pull request from a fork start a run, which then has a cache scope of its own.
	// Its code can read every Secret that its steps have. The default is false.
	// +optional
	AllowForks bool `json:"allowForks,omitempty"`

	// SignatureHeader is the header in which an HMAC sender puts the signature. The default is X-Signature-256.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9-]+$`
	// +kubebuilder:validation:MaxLength=128
	// +optional
	SignatureHeader string `json:"signatureHeader,omitempty"`

	// DeliveryHeader is a header whose value sets apart two deliveries of an HMAC sender that have the same
	// body. The signature does not cover it. By default the same body is the same delivery.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9-]+$`
	// +kubebuilder:validation:MaxLength=128
	// +optional
	DeliveryHeader string `json:"deliveryHeader,omitempty"`

	// Listener holds settings of the pod that takes the deliveries.
	// +optional
	Listener *Listener `json:"listener,omitempty"`
}

// SecretKey names one value of a Secret in the same namespace.
type SecretKey struct {
	// Name is the Secret's.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`

	// Key is the value's key in the Secret. The default is secret.
	// +kubebuilder:validation:Pattern=`^[-._a-zA-Z0-9]+$`
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Key string `json:"key,omitempty"`
}

// Listener holds settings of a webhook's pod.
type Listener struct {
	// Resources is as for a container. The default requests 10m of CPU and 32Mi of memory, and limits memory to 128Mi.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// NodeSelector is as for a pod.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Tolerations is as for a pod.
	// +listType=atomic
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// ImagePullSecrets is as for a pod.
	// +listType=atomic
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
}
