package graph

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// WithImageID returns the shape with the very image that a kubelet has reported.
func (s *Shape) WithImageID(id string) *Shape {
	pinned := *s
	// Some runtimes put a scheme before the reference.
	pinned.Container.Image = strings.TrimPrefix(strings.TrimPrefix(id, "docker-pullable://"), "docker://")
	if !strings.Contains(pinned.Container.Image, "@") {
		pinned.Container.ImagePullPolicy = corev1.PullNever // an image that was never in a registry has only an id
	}
	return &pinned
}

// ForShell returns a copy of the shape for the pod of one debug shell, which takes no other work.
func (s *Shape) ForShell(id string) *Shape {
	shape := *s
	shape.ID, shape.Reusable = string(content.Sum(fmt.Append(nil, s.ID, " shell ", id))[:16]), false
	return &shape
}

// WithoutCredentials returns the shape less all that could prove to another system who it is: Secrets, its
// service account, inline CSI volumes, the annotations by which webhooks inject credentials, and the other
// containers, which may be proxies. A volume that held credentials is empty.
func (s *Shape) WithoutCredentials() *Shape {
	shape := *s
	shape.Container, shape.Pod = *s.Container.DeepCopy(), *s.Pod.DeepCopy()
	container, pod := &shape.Container, &shape.Pod
	container.Env = slices.DeleteFunc(container.Env, func(variable corev1.EnvVar) bool { return variable.ValueFrom.SecretKeyRef != nil })
	container.EnvFrom = slices.DeleteFunc(container.EnvFrom, func(from corev1.EnvFromSource) bool { return from.SecretRef != nil })
	container.VolumeMounts = slices.DeleteFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.MountPath == GitSecretPath })
	pod.ServiceAccountName, pod.AutomountServiceAccountToken, pod.Annotations = "", new(false), nil
	pod.InitContainers, pod.Sidecars, shape.SharesWorkspace = nil, nil, false
	for i := range pod.Volumes {
		source := &pod.Volumes[i].VolumeSource
		if source.Projected != nil {
			source.Projected.Sources = slices.DeleteFunc(source.Projected.Sources, IsSecretProjection)
		}
		if source.Secret != nil || source.CSI != nil || (source.Projected != nil && len(source.Projected.Sources) == 0) {
			*source = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		}
	}
	return &shape
}

// IsSecretProjection reports whether a part of a projected volume is a credential.
func IsSecretProjection(projection corev1.VolumeProjection) bool {
	return projection.Secret != nil || projection.ServiceAccountToken != nil || projection.PodCertificate != nil
}
