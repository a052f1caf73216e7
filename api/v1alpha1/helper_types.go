package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// HelperSettings holds the settings of a container that works for the run and is none of its steps. Its
// pod takes spec.defaults.pod, less the sidecars.
type HelperSettings struct {
	// Image is the container image. A script takes that of spec.defaults; git and webhooks have
	// defaults of their own.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Image string `json:"image,omitempty"`

	// Env is as for a step.
	// +listType=atomic
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`

	// EnvFrom is as for a step.
	// +listType=atomic
	// +optional
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`

	// Resources is as for a step.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// Timeout limits each attempt. The default is 10m, and no limit for a checkout.
	// +optional
	Timeout Duration `json:"timeout,omitempty"`
}

// Git is a repository to check out before the first step, whose branch is then an anchor.
type Git struct {
	// URL is the repository's, over HTTPS or SSH. It must hold no password. It is required, unless set gives it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	URL string `json:"url,omitempty"`

	// Branch is checked out, and made from base if the remote lacks it. Write NAME or
	// refs/heads/NAME. The default is base.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Branch string `json:"branch,omitempty"`

	// Base is the branch that a new one starts from. The default is the remote's default branch.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Base string `json:"base,omitempty"`

	// Revision pins a commit, a tag, a branch or another ref, such as refs/pull/7/head. The branch
	// is then no anchor.
	// +kubebuilder:validation:MaxLength=255
	// +optional
	Revision string `json:"revision,omitempty"`

	// Depth fetches only this many commits, with their tags. The default is all.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Depth int32 `json:"depth,omitempty"`

	// Submodules checks them out too.
	// +optional
	Submodules bool `json:"submodules,omitempty"`

	// SecretRef names a Secret with token (and perhaps username), or with ssh-privatekey and
	// known_hosts. Of the steps, only effects can use it.
	// +optional
	SecretRef *corev1.LocalObjectReference `json:"secretRef,omitempty"`

	// OnDrift says what happens when someone else has moved the branch. Accept merges their commits in
	// without a person, unless they conflict, and a check that then refuses starts its fix round. The
	// default is Pause.
	// +optional
	OnDrift DriftPolicy `json:"onDrift,omitempty"`

	HelperSettings `json:",inline"`
}

// Anchor is a value in the outside world that the run's work rests on. It is recorded at the start
// and after each effect, and compared at every resume and wake-up.
type Anchor struct {
	// Name identifies it among the anchors and hooks.
	// +kubebuilder:validation:Pattern=`^[A-Za-z][A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Read is a script that prints the value.
	// +kubebuilder:validation:MinLength=1
	Read string `json:"read"`

	// Sync is a script that brings the files from $ANCHOR_OLD to $ANCHOR_NEW when drift is accepted.
	// +optional
	Sync string `json:"sync,omitempty"`

	// OnDrift is as for git. The default is Pause.
	// +optional
	OnDrift DriftPolicy `json:"onDrift,omitempty"`

	HelperSettings `json:",inline"`
}

// DriftPolicy says what happens when someone else has changed an anchor.
// +kubebuilder:validation:Enum=Pause;Accept
type DriftPolicy string

// DriftAccept accepts drift without a person.
const DriftAccept DriftPolicy = "Accept"

// HookEvent is a turn that a run takes.
// +kubebuilder:validation:Enum=started;paused;resumed;succeeded;abandoned
type HookEvent string

// The events that a hook can hear of.
const (
	EventStarted   HookEvent = "started"
	EventPaused    HookEvent = "paused"
	EventResumed   HookEvent = "resumed"
	EventSucceeded HookEvent = "succeeded"
	EventAbandoned HookEvent = "abandoned"
)

// Hook tells the world of a run's events, in order and at least once each.
// +kubebuilder:validation:XValidation:rule="(has(self.run) ? 1 : 0) + (has(self.webhook) ? 1 : 0) + (has(self.steps) ? 1 : 0) == 1",message="a hook needs exactly one of run, webhook and steps"
type Hook struct {
	// Name identifies it among the anchors and hooks.
	// +kubebuilder:validation:Pattern=`^[A-Za-z][A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Events lists those that it hears of.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	Events []HookEvent `json:"events"`

	// When is a CEL expression over event, inputs, git and steps. If it is false, the hook is not told
	// of that event. The default is true.
	// +optional
	When string `json:"when,omitempty"`

	// Steps makes the hook a group, whose expressions can also read event. A step that fails, fails the
	// delivery, and the next try runs only the unfinished ones. There are no checks or questions.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:Type=object
	// +optional
	Steps []apiextensionsv1.JSON `json:"steps,omitempty"`

	// Run is a script. It gets the run's latest files, $EVENT_TYPE, and the event as JSON in $EVENT.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Run string `json:"run,omitempty"`

	// With maps the script's variables to CEL expressions over event, inputs, git and steps.
	// +kubebuilder:validation:MaxProperties=256
	// +optional
	With map[string]string `json:"with,omitempty"`

	// Webhook is an HTTP request.
	// +optional
	Webhook *Webhook `json:"webhook,omitempty"`

	// Required pauses the run if the hook cannot be delivered, and holds Ready until it is.
	// +optional
	Required bool `json:"required,omitempty"`

	// Attempts is how often a delivery is tried before it waits for the next event or resume. The
	// default is 10.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Attempts int32 `json:"attempts,omitempty"`

	// Backoff is the wait after the first failure. It doubles with each one, up to 5m. The default is 1s.
	// +optional
	Backoff Duration `json:"backoff,omitempty"`

	HelperSettings `json:",inline"`
}

// Webhook is an HTTP request, made from a pod in the run's namespace.
// +kubebuilder:validation:XValidation:rule="has(self.url) != has(self.urlFrom)",message="a webhook needs exactly one of url and urlFrom"
type Webhook struct {
	// URL is where the request goes.
	// +kubebuilder:validation:Pattern=`^https?://`
	// +optional
	URL string `json:"url,omitempty"`

	// URLFrom is the key of a Secret that holds the URL.
	// +optional
	URLFrom *corev1.SecretKeySelector `json:"urlFrom,omitempty"`

	// Path is a CEL expression whose value is appended to the URL.
	// +optional
	Path string `json:"path,omitempty"`

	// Method is the request's. The default is POST.
	// +kubebuilder:validation:Enum=POST;PUT;PATCH
	// +optional
	Method string `json:"method,omitempty"`

	// Headers are added to the request.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Headers []Header `json:"headers,omitempty"`

	// Body is a CEL expression over event, inputs, git and steps, sent as JSON. The default is a CloudEvent.
	// +optional
	Body string `json:"body,omitempty"`
}

// Header is an HTTP header.
type Header struct {
	// Name is the header's name.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]+$`
	Name string `json:"name"`

	// Value is its value, or what comes before that of valueFrom, such as "Bearer ".
	// +kubebuilder:validation:Pattern=`^[^\r\n]*$`
	// +optional
	Value string `json:"value,omitempty"`

	// ValueFrom is the key of a Secret.
	// +optional
	ValueFrom *corev1.SecretKeySelector `json:"valueFrom,omitempty"`
}
