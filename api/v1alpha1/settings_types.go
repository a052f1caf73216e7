package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Settings are what a step can take from spec.defaults.
type Settings struct {
	// Image is the container image. Its entrypoint is used only with args alone or entrypoint: Wrap.
	// +kubebuilder:validation:MinLength=1
	// +optional
	Image string `json:"image,omitempty"`

	// ImagePullPolicy is as for a container.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	// +optional
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// Entrypoint set to Wrap passes run or command through the image's entrypoint, for an image that
	// sets up its environment there. The default is Ignore.
	// +kubebuilder:validation:Enum=Ignore;Wrap
	// +optional
	Entrypoint string `json:"entrypoint,omitempty"`

	// WorkingDir is where the command starts: relative to the workspace, or absolute. It is made if
	// it is missing. The default is the workspace.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	WorkingDir string `json:"workingDir,omitempty"`

	// ExpandEnv replaces $(NAME) in the values of env with that variable, and $$ with $, as in a
	// pod. The default is false.
	// +optional
	ExpandEnv *bool `json:"expandEnv,omitempty"`

	// Env is as for a container, but a value arrives byte for byte unless expandEnv is set.
	// +listType=atomic
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`

	// EnvFrom is as for a container.
	// +listType=atomic
	// +optional
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`

	// Resources is as for a container. Changing it invalidates nothing.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// VolumeMounts mounts volumes from pod.volumes. What they hold is not saved.
	// +listType=atomic
	// +optional
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`

	// SecurityContext is as for a container.
	// +optional
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`

	// Timeout limits each attempt's command. The default is no limit.
	// +optional
	Timeout Duration `json:"timeout,omitempty"`

	// Retry starts further attempts without a resume. The default is one attempt.
	// +optional
	Retry *Retry `json:"retry,omitempty"`

	// PauseOn turns an exit code or a line of the log into a pause. The first rule that matches
	// applies, and a step's own come before the defaults.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	// +optional
	PauseOn []PauseRule `json:"pauseOn,omitempty"`

	LongStep `json:",inline"`

	// Requires names programs that the image must have. They are looked for before any step runs.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MinLength=1
	// +optional
	Requires []string `json:"requires,omitempty"`

	// Caches are folders that only make the step faster, kept from run to run in the namespace. The default is none.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Caches []Cache `json:"caches,omitempty"`

	// Pod holds the settings of the step's pod.
	// +optional
	Pod *Pod `json:"pod,omitempty"`
}

// EntrypointWrap is the value of Settings.Entrypoint that uses the image's entrypoint.
const EntrypointWrap = "Wrap"

// Pod holds the usual settings of a pod.
type Pod struct {
	// Reuse lets a later step run in this pod when it could not tell. The default is true.
	// +optional
	Reuse *bool `json:"reuse,omitempty"`

	// StartAhead lets a pod that holds little start up to 30 seconds before its step is ready. The default is true.
	// +optional
	StartAhead *bool `json:"startAhead,omitempty"`

	// StartDeadline is how long a scheduled pod may be unable to start before the run pauses. The
	// default is 5m.
	// +optional
	StartDeadline Duration `json:"startDeadline,omitempty"`

	// ServiceAccountName gives the step that account's API token. By default it has none.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// AutomountServiceAccountToken is as for a pod. The default is true only if serviceAccountName is set.
	// +optional
	AutomountServiceAccountToken *bool `json:"automountServiceAccountToken,omitempty"`

	// Workspace chooses the volume that holds the workspace. The default is the node's ephemeral storage.
	// +optional
	Workspace *WorkspaceVolume `json:"workspace,omitempty"`

	// Volumes is as for a pod.
	// +listType=atomic
	// +optional
	Volumes []corev1.Volume `json:"volumes,omitempty"`

	// InitContainers run in turn before the sidecars and the step. One that mounts the volume
	// "workspace" finds the step's files there, and the step gets its changes.
	// +listType=atomic
	// +optional
	InitContainers []corev1.Container `json:"initContainers,omitempty"`

	// Sidecars are containers that are ready before the step begins and end with it. One that mounts
	// the volume "workspace" starts with the step's files there.
	// +listType=atomic
	// +optional
	Sidecars []corev1.Container `json:"sidecars,omitempty"`

	// DNSPolicy is as for a pod.
	// +kubebuilder:validation:Enum=ClusterFirst;ClusterFirstWithHostNet;Default;None
	// +optional
	DNSPolicy corev1.DNSPolicy `json:"dnsPolicy,omitempty"`

	// DNSConfig is as for a pod.
	// +optional
	DNSConfig *corev1.PodDNSConfig `json:"dnsConfig,omitempty"`

	// HostAliases is as for a pod.
	// +listType=atomic
	// +optional
	HostAliases []corev1.HostAlias `json:"hostAliases,omitempty"`

	// ResourceClaims is as for a pod. A step uses one by naming it in resources.claims.
	// +listType=atomic
	// +optional
	ResourceClaims []corev1.PodResourceClaim `json:"resourceClaims,omitempty"`

	// NodeSelector is as for a pod.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// Affinity is as for a pod.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// Tolerations is as for a pod.
	// +listType=atomic
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// TopologySpreadConstraints is as for a pod.
	// +listType=atomic
	// +optional
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`

	// SchedulerName is as for a pod.
	// +optional
	SchedulerName string `json:"schedulerName,omitempty"`

	// RuntimeClassName is as for a pod.
	// +optional
	RuntimeClassName *string `json:"runtimeClassName,omitempty"`

	// PriorityClassName is as for a pod.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// SecurityContext is as for a pod.
	// +optional
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`

	// ImagePullSecrets is as for a pod.
	// +listType=atomic
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	// TerminationGracePeriodSeconds is the time that a stopped step has to end and have its files
	// saved. The default is 30.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=86400
	// +optional
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`

	// Labels are put on the pod.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations are put on the pod.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// WorkspaceVolume is the volume of one pod that holds its workspace, $HOME, $TMPDIR and outputs.
type WorkspaceVolume struct {
	// Size is the room on the volume. A step that needs more fails. By default an emptyDir has no
	// limit of its own.
	// +optional
	Size *resource.Quantity `json:"size,omitempty"`

	// EmptyDir keeps the files on the node's disk, or with medium: Memory in memory. It is the default.
	// +optional
	EmptyDir *corev1.EmptyDirVolumeSource `json:"emptyDir,omitempty"`

	// Ephemeral gives each pod a PersistentVolumeClaim that is deleted with it. {} is a ReadWriteOnce
	// claim of the default storage class.
	// +optional
	Ephemeral *corev1.EphemeralVolumeSource `json:"ephemeral,omitempty"`
}

// Retry says when a step starts again by itself.
type Retry struct {
	// Attempts is how many attempts may fail, the first included, before the run pauses. The
	// default is 1.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Attempts int32 `json:"attempts,omitempty"`

	// Backoff is the wait after the first failure. It doubles with each one, up to maxBackoff. The
	// default is 1s.
	// +optional
	Backoff Duration `json:"backoff,omitempty"`

	// MaxBackoff is the longest wait. The default is 5m, or backoff if that is longer.
	// +optional
	MaxBackoff Duration `json:"maxBackoff,omitempty"`

	// ExitCodes retries only failures with one of these codes. By default every failure is retried.
	// +listType=atomic
	// +kubebuilder:validation:items:Minimum=1
	// +kubebuilder:validation:items:Maximum=255
	// +optional
	ExitCodes []int32 `json:"exitCodes,omitempty"`

	// MaxMemory restarts a step that ran out of memory with twice as much, up to this. Those restarts
	// use no attempt. The step needs a memory limit or request. By default memory is never raised.
	// +optional
	MaxMemory *resource.Quantity `json:"maxMemory,omitempty"`

	// Interruptions is how often the step restarts after its pod was evicted, preempted or
	// deleted. These use no attempt. The default is 3.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	// +optional
	Interruptions *int32 `json:"interruptions,omitempty"`

	// KeepFiles set to true continues from the last save after an interruption or a failure, and false
	// after neither. By default a step with keepHome or saveEvery continues after an interruption, and
	// any other step starts again from its input files.
	// +optional
	KeepFiles *bool `json:"keepFiles,omitempty"`
}

// PauseRule recognises an ending that calls for a pause and not a retry. If it has both match and
// exitCodes, both must hold.
type PauseRule struct {
	// Match is a regular expression (RE2), looked for in the last 4 KiB of the log. A group named
	// until, as in (?P<until>\S+), gives the end of the pause: RFC 3339, seconds since 1970 or a duration.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Match string `json:"match,omitempty"`

	// ExitCodes lists exit codes.
	// +listType=atomic
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=255
	// +optional
	ExitCodes []int32 `json:"exitCodes,omitempty"`

	// Reason is the reason of the pause. The default is Budget.
	// +kubebuilder:validation:Enum=Budget;EnvironmentFault;StepFailed
	// +optional
	Reason Reason `json:"reason,omitempty"`

	// Wait makes a Budget pause end by itself after this long, unless match has found a time. By
	// default it waits for a resume.
	// +optional
	Wait Duration `json:"wait,omitempty"`

	// MaxPauses is how many pauses in a row may end by themselves. The step then pauses as StepFailed,
	// with its files kept. The default is 10.
	// +kubebuilder:validation:Minimum=1
	// +optional
	MaxPauses int32 `json:"maxPauses,omitempty"`

	// Always also reads attempts that exit with 0.
	// +optional
	Always bool `json:"always,omitempty"`
}
