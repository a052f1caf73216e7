package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Service is a container that is ready before the steps of a run or a group, and lasts until they end or
// pause. It has a pod of its own, with the settings in defaults.pod.
type Service struct {
	// Name identifies the service. A step gets its address with services.NAME.host in with.
	// +kubebuilder:validation:Pattern=`^[A-Za-z][A-Za-z0-9_-]*$`
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// Image is the container image.
	// +kubebuilder:validation:MinLength=1
	Image string `json:"image"`

	// Stateless says that no step depends on what an earlier one left in the service, so that it may start
	// again unasked. By default the run pauses when such state is lost.
	// +optional
	Stateless bool `json:"stateless,omitempty"`

	// ImagePullPolicy is as for a container.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	// +optional
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// Command is as for a container. The default is the image's entrypoint.
	// +listType=atomic
	// +optional
	Command []string `json:"command,omitempty"`

	// Args is as for a container.
	// +listType=atomic
	// +optional
	Args []string `json:"args,omitempty"`

	// WorkingDir is as for a container.
	// +optional
	WorkingDir string `json:"workingDir,omitempty"`

	// Env is as for a container. The variables in defaults are not added.
	// +listType=atomic
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`

	// EnvFrom is as for a container.
	// +listType=atomic
	// +optional
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`

	// Ports is as for a container.
	// +listType=atomic
	// +optional
	Ports []corev1.ContainerPort `json:"ports,omitempty"`

	// ReadinessProbe says when steps may begin. The default is that the first TCP port takes a connection.
	// +optional
	ReadinessProbe *corev1.Probe `json:"readinessProbe,omitempty"`

	// Resources is as for a container. Those in defaults do not apply.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// VolumeMounts mounts volumes from defaults.pod.volumes.
	// +listType=atomic
	// +optional
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`

	// SecurityContext is laid over that in defaults.
	// +optional
	SecurityContext *corev1.SecurityContext `json:"securityContext,omitempty"`
}
