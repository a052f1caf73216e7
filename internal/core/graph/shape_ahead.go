package graph

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
)

// queueLabel gives a pod to Kueue, which admits it against a team's share.
const queueLabel = "kueue.x-k8s.io/queue-name"

// aheadLimits holds all the resources that a pod may hold before its step is ready, and how much of each.
var aheadLimits = corev1.ResourceList{
	corev1.ResourceCPU:              resource.MustParse("4"),
	corev1.ResourceMemory:           resource.MustParse("8Gi"),
	corev1.ResourceEphemeralStorage: resource.MustParse("50Gi"),
}

// MayStartAhead reports whether a pod of this shape may be started before its step is ready: it holds
// little, preempts no pod, runs none of the spec's programs meanwhile, and would not get another image later.
func (s *Shape) MayStartAhead() bool {
	_, queued := s.Pod.Labels[queueLabel]
	return ptr.Deref(s.Pod.StartAhead, true) && !queued && s.Pod.PriorityClassName == "" && len(s.companions()) == 0 && !s.FollowsTag() && s.holdsLittle()
}

// Tagged reports whether the step's image is the spec's and is named without a digest, so that a step could push another.
func (s *Shape) Tagged() bool {
	image := s.Container.Image
	return image != RunnerImage && image != GitImage && !strings.Contains(image, "@")
}

// FollowsTag reports whether each new pod asks the registry what the image's tag means. The step before may be pushing it.
func (s *Shape) FollowsTag() bool {
	image := s.Container.Image
	if !s.Tagged() {
		return false
	}
	if policy := s.Container.ImagePullPolicy; policy != "" {
		return policy == corev1.PullAlways
	}
	_, tag, _ := strings.Cut(image[strings.LastIndexByte(image, '/')+1:], ":")
	return tag == "" || tag == "latest"
}

func (s *Shape) holdsLittle() bool {
	resources := s.Container.Resources
	for _, list := range []corev1.ResourceList{resources.Requests, resources.Limits} {
		for name, amount := range list {
			// A limit counts only where it stands in for a request.
			if requested, stated := resources.Requests[name]; stated {
				amount = requested
			}
			if most, allowed := aheadLimits[name]; !allowed || amount.Cmp(most) > 0 {
				return false
			}
		}
	}
	claimsWorkspace := s.Pod.Workspace != nil && s.Pod.Workspace.Ephemeral != nil
	return len(s.Pod.ResourceClaims) == 0 && !claimsWorkspace && !slices.ContainsFunc(s.Pod.Volumes, func(v corev1.Volume) bool {
		return v.EmptyDir == nil && v.ConfigMap == nil && v.Secret == nil && v.Projected == nil && v.DownwardAPI == nil
	})
}

// HasRoomOf reports whether the files that fit in a pod of another shape are sure to be within this one's limits.
func (s *Shape) HasRoomOf(other *Shape) bool {
	limit := s.Container.Resources.Limits.StorageEphemeral()
	return (limit.IsZero() || limit.Equal(*other.Container.Resources.Limits.StorageEphemeral())) &&
		(s.Pod.Workspace == nil || equality.Semantic.DeepEqual(s.Pod.Workspace, other.Pod.Workspace))
}

// ReadsSecrets reports whether the pod takes anything from a Secret as it starts.
func (s *Shape) ReadsSecrets() bool {
	return slices.ContainsFunc(s.Container.Env, func(v corev1.EnvVar) bool { return v.ValueFrom.SecretKeyRef != nil }) ||
		slices.ContainsFunc(s.Container.EnvFrom, func(from corev1.EnvFromSource) bool { return from.SecretRef != nil }) ||
		slices.ContainsFunc(s.Pod.Volumes, func(v corev1.Volume) bool { return v.Secret != nil || v.Projected != nil })
}

// MountsToken reports whether the step has a token for the API server.
func (s *Shape) MountsToken() bool {
	return ptr.Deref(s.Pod.AutomountServiceAccountToken, s.Pod.ServiceAccountName != "")
}
