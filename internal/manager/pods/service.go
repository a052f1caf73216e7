package pods

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// IsService reports whether a pod of a run is that of a service.
func IsService(pod *corev1.Pod) bool { return pod.Labels[serviceLabel] != "" }

// serviceLabel marks the pod of a service.
const serviceLabel = "reprise.dev/service"

// mainContainer names the container whose end is that of the pod's work.
func mainContainer(pod *corev1.Pod) string {
	if IsService(pod) {
		return graph.ServiceContainer
	}
	return graph.StepContainer
}

// makeService gives a pod the container of a service, and nothing of a runner.
func makeService(pod *corev1.Pod, shape *graph.Shape) {
	container := *shape.Container.DeepCopy()
	token := ptr.Deref(shape.Pod.AutomountServiceAccountToken, false)
	// The end of the log says why a service has failed, but no runner is there to mask Secrets in it.
	if !token && !readsSecrets(shape) {
		container.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	}
	pod.Labels[serviceLabel] = "true"
	pod.Spec.Containers, pod.Spec.Volumes, pod.Spec.AutomountServiceAccountToken = []corev1.Container{container}, shape.Pod.DeepCopy().Volumes, &token
}

func readsSecrets(shape *graph.Shape) bool {
	return slices.ContainsFunc(shape.Container.Env, func(v corev1.EnvVar) bool { return v.ValueFrom != nil && v.ValueFrom.SecretKeyRef != nil }) ||
		slices.ContainsFunc(shape.Container.EnvFrom, func(from corev1.EnvFromSource) bool { return from.SecretRef != nil }) ||
		slices.ContainsFunc(shape.Pod.Volumes, func(volume corev1.Volume) bool { return holdsSecret(&volume.VolumeSource) })
}

// describeService adds the address of a service that is ready, or says that it runs and is not.
func describeService(pod *corev1.Pod, fact *facts.Pod) {
	switch status := statusOf(pod.Status.ContainerStatuses, graph.ServiceContainer); {
	case status.State.Running == nil || fact.Obstacle != nil:
	case status.Ready:
		fact.Host = pod.Status.PodIP
	default:
		fact.Obstacle = stuck(pod, "pod "+pod.Name+" runs, but its readiness probe has not passed")
		if fact.RunningSince.After(fact.Obstacle.Since) {
			fact.Obstacle.Since = fact.RunningSince // its image may have taken any time to pull
		}
	}
}
