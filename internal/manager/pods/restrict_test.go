package pods

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

func TestRestrictKeepsWhatARunSets(t *testing.T) {
	for name, c := range map[string]struct {
		pod        corev1.PodSecurityContext
		own        corev1.SecurityContext
		user       int64
		restricted bool
	}{
		"nothing":          {user: nobody, restricted: true},
		"only non-root":    {pod: corev1.PodSecurityContext{RunAsNonRoot: new(true)}, user: nobody, restricted: true},
		"the pod's user":   {pod: corev1.PodSecurityContext{RunAsUser: new(int64(7))}, user: 7, restricted: true},
		"root":             {own: corev1.SecurityContext{RunAsUser: new(int64(0))}},
		"the image's user": {own: corev1.SecurityContext{RunAsNonRoot: new(false)}},
		"privileges":       {own: corev1.SecurityContext{Privileged: new(true)}},
	} {
		container := corev1.Container{SecurityContext: &c.own}
		restrict(&container, &c.pod, new(int64(nobody)))
		got := container.SecurityContext
		if ptr.Deref(got.RunAsUser, 0) != c.user || (got.Capabilities != nil) != c.restricted {
			t.Errorf("with %s: got %v", name, got)
		}
	}
}
