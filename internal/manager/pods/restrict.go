package pods

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

// nobody is a user that common images have in /etc/passwd, without which ssh does not start.
const nobody = 65534

// gitUser returns the user for the installation's git image, whose own is root, or nil if the platform chooses one.
func (t Template) gitUser() *int64 {
	if t.AssignedUsers {
		return nil
	}
	return new(int64(nobody))
}

// onLinux returns a node selector that keeps a pod off Windows nodes, unless the spec's own names a system.
func onLinux(selector map[string]string) map[string]string {
	return labels.Merge(labels.Set{corev1.LabelOSStable: string(corev1.Linux)}, selector)
}

// restrict fills in what the restricted Pod Security level asks of a container whose image the
// installation chose. What the run sets stands, and a run that asks for root or privileges is left
// alone. Without a user the image's own is kept.
func restrict(container *corev1.Container, pod *corev1.PodSecurityContext, user *int64) {
	pod = cmp.Or(pod, &corev1.PodSecurityContext{})
	own := cmp.Or(container.SecurityContext, &corev1.SecurityContext{})
	asked := cmp.Or(own.RunAsUser, pod.RunAsUser)
	if ptr.Deref(asked, nobody) == 0 || !ptr.Deref(cmp.Or(own.RunAsNonRoot, pod.RunAsNonRoot), true) ||
		ptr.Deref(own.Privileged, false) || (own.Capabilities != nil && len(own.Capabilities.Add) > 0) {
		return
	}
	own.RunAsUser, own.RunAsNonRoot = cmp.Or(asked, user), new(true)
	own.AllowPrivilegeEscalation = cmp.Or(own.AllowPrivilegeEscalation, new(false))
	own.Capabilities = cmp.Or(own.Capabilities, &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}})
	own.SeccompProfile = cmp.Or(own.SeccompProfile, pod.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	container.SecurityContext = own
}
