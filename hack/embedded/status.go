package embedded

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// podStatus is the part of a pod's status that the kubelet owns.
type podStatus struct {
	corev1.PodStatus
	spec *corev1.PodSpec
}

func newPodStatus(pod *corev1.Pod, tagMoves map[string]int) *podStatus {
	s := &podStatus{spec: pod.Spec.DeepCopy()}
	s.HostIP, s.PodIP, s.StartTime = nodeIP, nodeIP, new(metav1.Now())
	for _, container := range pod.Spec.InitContainers {
		s.InitContainerStatuses = append(s.InitContainerStatuses, corev1.ContainerStatus{Name: container.Name, Image: container.Image})
	}
	for _, container := range pod.Spec.Containers {
		s.ContainerStatuses = append(s.ContainerStatuses, corev1.ContainerStatus{Name: container.Name, Image: container.Image, ImageID: imageID(container.Image, tagMoves[container.Image])})
	}
	return s
}

// wait shows a pod that has not started.
func (s *podStatus) wait(blocked obstacle) {
	s.setPhase(corev1.PodPending)
	for _, container := range s.containers() {
		waiting := &corev1.ContainerStateWaiting{Reason: "PodInitializing"}
		if container.Name == blocked.container {
			waiting = &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: blocked.message}
		}
		setState(container, corev1.ContainerState{Waiting: waiting})
	}
}

// initialize shows a pod that waits for an init container to end.
func (s *podStatus) initialize(name string) {
	s.setPhase(corev1.PodPending)
	for _, container := range s.containers() {
		if container.Name == name {
			setState(container, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}})
		}
	}
}

// refuse shows the pod's first container as one that could not start.
func (s *podStatus) refuse(why string) {
	s.end(s.containers()[0].Name, corev1.ContainerStateTerminated{ExitCode: 128, Reason: "StartError", Message: why})
}

// start shows the init containers as completed, and the others as running.
func (s *podStatus) start() {
	s.setPhase(corev1.PodRunning)
	now := metav1.Now()
	for i, container := range s.containers() {
		if i < len(s.spec.InitContainers) && !isSidecar(s.spec.InitContainers[i]) {
			setState(container, corev1.ContainerState{Terminated: completed(now)})
		} else {
			setState(container, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now}})
		}
	}
}

// end records how a container's process ended.
func (s *podStatus) end(name string, ending corev1.ContainerStateTerminated) {
	for _, container := range s.containers() {
		if container.Name == name {
			setState(container, corev1.ContainerState{Terminated: &ending})
		}
	}
}

// finish ends the containers that had no process, and then the pod.
func (s *podStatus) finish() {
	for _, container := range s.containers() {
		switch state := container.State; {
		case state.Running != nil:
			s.end(container.Name, *completed(state.Running.StartedAt))
		case state.Terminated == nil:
			s.end(container.Name, corev1.ContainerStateTerminated{
				ExitCode: 137,
				Reason:   "ContainerStatusUnknown",
				Message:  "The container could not be located when the pod was terminated",
			})
		}
	}
	if s.ContainerStatuses[0].State.Terminated.ExitCode == 0 {
		s.setPhase(corev1.PodSucceeded)
	} else {
		s.setPhase(corev1.PodFailed)
	}
}

func (s *podStatus) setPhase(phase corev1.PodPhase) {
	condition := func(kind corev1.PodConditionType, holds bool) corev1.PodCondition {
		status := corev1.ConditionFalse
		if holds {
			status = corev1.ConditionTrue
		}
		return corev1.PodCondition{Type: kind, Status: status, LastTransitionTime: metav1.Now()}
	}
	running := phase == corev1.PodRunning
	s.Conditions = []corev1.PodCondition{
		condition(corev1.PodInitialized, running || s.Phase == corev1.PodRunning),
		condition(corev1.ContainersReady, running),
		condition(corev1.PodReady, running),
	}
	s.Phase = phase
}

// containers lists the init containers and then the others.
func (s *podStatus) containers() []*corev1.ContainerStatus {
	var all []*corev1.ContainerStatus
	for _, list := range [][]corev1.ContainerStatus{s.InitContainerStatuses, s.ContainerStatuses} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

func setState(container *corev1.ContainerStatus, state corev1.ContainerState) {
	container.State = state
	container.Ready = state.Running != nil
	container.Started = new(state.Running != nil)
}

func completed(started metav1.Time) *corev1.ContainerStateTerminated {
	return &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: started, FinishedAt: metav1.Now()}
}

func unschedulableStatus(pod *corev1.Pod) corev1.PodStatus {
	return corev1.PodStatus{Conditions: []corev1.PodCondition{{
		Type:               corev1.PodScheduled,
		Status:             corev1.ConditionFalse,
		Reason:             corev1.PodReasonUnschedulable,
		Message:            "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.",
		LastTransitionTime: pod.CreationTimestamp,
	}}}
}

// patchStatus leaves alone the conditions that others own, such as an eviction's DisruptionTarget.
// The UID in the patch keeps it from a later pod of the same name.
func patchStatus(ctx context.Context, c client.Client, pod *corev1.Pod, status corev1.PodStatus) error {
	patch, err := json.Marshal(map[string]any{"metadata": metav1.ObjectMeta{UID: pod.UID}, "status": status})
	if err != nil {
		return err
	}
	return ignoreGone(c.Status().Patch(ctx, pod.DeepCopy(), client.RawPatch(types.StrategicMergePatchType, patch)))
}

// imageID stands in for the digest of an image, of which a local process has none.
func imageID(image string, moves int) string {
	if strings.Contains(image, "@") {
		return image
	}
	return fmt.Sprintf("%s@sha256:%x", image, sha256.Sum256([]byte(image+strings.Repeat("'", moves))))
}
