package pods

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// terminationTarget is the condition with which Kueue announces a preemption.
const terminationTarget corev1.PodConditionType = "TerminationTarget"

// statusUnknown is the reason that the kubelet gives to a container which never started in a pod that has ended.
const statusUnknown = "ContainerStatusUnknown"

// RunOf returns the run that a pod belongs to, if it is a run's.
func RunOf(pod metav1.Object) (types.NamespacedName, bool) {
	name := pod.GetLabels()[v1alpha1.RunLabel]
	return types.NamespacedName{Namespace: pod.GetNamespace(), Name: name}, name != "" && pod.GetLabels()[shapeLabel] != ""
}

// StartedAhead reports whether a pod was made before its step was ready. It has no container of the spec's but the step's own.
func StartedAhead(pod metav1.Object) bool { return pod.GetLabels()[aheadLabel] != "" }

// describe returns what the engine needs to know of a pod of the run with that UID.
func describe(pod *corev1.Pod, run types.UID) facts.Pod {
	step := statusOf(pod.Status.ContainerStatuses, mainContainer(pod))
	fact := facts.Pod{
		Name: pod.Name, UID: pod.UID, Created: pod.CreationTimestamp.Time, Node: pod.Spec.NodeName, Image: step.ImageID,
		Disruption: disruption(pod), Exit: exit(pod),
	}
	fact.OutOfSpace = storageEviction.MatchString(fact.Disruption)
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.UID == run {
		fact.Kind = facts.PodKind{Shape: pod.Labels[shapeLabel], Config: pod.Labels[configLabel]}
	}
	if generation, err := strconv.ParseInt(pod.Labels[aheadLabel], 10, 64); err == nil {
		fact.Ahead = &facts.Ahead{Generation: generation}
	}
	if step.State.Running != nil {
		fact.RunningSince = step.State.Running.StartedAt.Time
	}
	if taken := takenAt(pod); !taken.IsZero() {
		fact.Created, fact.RunningSince = taken, taken // its time in the pool is no delay of the run's
	}
	if pod.DeletionTimestamp != nil {
		fact.Deadline = pod.DeletionTimestamp.Time
	}
	if fact.Exit == nil {
		fact.Obstacle = obstacle(pod)
		describeService(pod, &fact)
	}
	return fact
}

// storageEviction matches the kubelet's messages, which are all that tells its evictions apart.
var storageEviction = regexp.MustCompile(`Usage of EmptyDir volume|ephemeral local storage usage|local ephemeral storage limit|low on resource: (ephemeral-storage|inodes)`)

func statusOf(statuses []corev1.ContainerStatus, name string) corev1.ContainerStatus {
	if i := slices.IndexFunc(statuses, func(status corev1.ContainerStatus) bool { return status.Name == name }); i >= 0 {
		return statuses[i]
	}
	return corev1.ContainerStatus{}
}

func conditionOf(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	if i := slices.IndexFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool { return condition.Type == kind }); i >= 0 {
		return pod.Status.Conditions[i]
	}
	return corev1.PodCondition{}
}

func explain(reason, message string) string {
	return strings.Trim(reason+": "+strings.TrimSpace(message), ": ")
}

func disruption(pod *corev1.Pod) string {
	for _, kind := range []corev1.PodConditionType{corev1.DisruptionTarget, terminationTarget} {
		if condition := conditionOf(pod, kind); condition.Status == corev1.ConditionTrue {
			return explain(cmp.Or(condition.Reason, string(kind)), condition.Message)
		}
	}
	if pod.Status.Reason != "" {
		return explain(pod.Status.Reason, pod.Status.Message)
	}
	if lostSandbox(pod) {
		return "its sandbox stopped before the step's container started, as when a node restarts"
	}
	if pod.Status.Phase == corev1.PodFailed && slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), startCancelled) {
		return "the kubelet cancelled the start of a container"
	}
	return ""
}

// startCancelled reports whether the kubelet gave up a container's start, as it does when it restarts or the pod is deleted.
// That says nothing about the container. Only the runtime's message tells it from a start that failed.
func startCancelled(status corev1.ContainerStatus) bool {
	ended := status.State.Terminated
	return ended != nil && ended.Reason == "StartError" && strings.Contains(ended.Message, "context canceled")
}

// lostSandbox reports whether a pod's sandbox has stopped between two of its containers. The kubelet makes no second
// sandbox for a pod that never restarts, and does not fail the pod either, so it would stay Pending forever.
func lostSandbox(pod *corev1.Pod) bool {
	if pod.DeletionTimestamp != nil || conditionOf(pod, corev1.PodReadyToStartContainers).Status != corev1.ConditionFalse ||
		statusOf(pod.Status.ContainerStatuses, mainContainer(pod)).State.Waiting == nil {
		return false
	}
	begun := slices.DeleteFunc(slices.Clone(pod.Status.InitContainerStatuses), func(status corev1.ContainerStatus) bool { return status.State.Waiting != nil })
	return len(begun) > 0 && !slices.ContainsFunc(begun, func(status corev1.ContainerStatus) bool {
		return status.State.Terminated == nil || status.State.Terminated.ExitCode != 0
	})
}

// exit says how the runner ended. Other containers do not count: an injected one may never end.
func exit(pod *corev1.Pod) *facts.Exit {
	ended := statusOf(pod.Status.ContainerStatuses, mainContainer(pod)).State.Terminated
	if failed := failedInit(pod); failed != nil && (ended == nil || ended.StartedAt.IsZero()) {
		return failed
	}
	if ended != nil {
		if ended.ExitCode == protocol.ExitKilled && aboutToFail(pod) {
			return nil // the kubelet says only with the phase whether it has evicted the pod
		}
		return &facts.Exit{Message: runnerExitMessage(mainContainer(pod), *ended), OutOfMemory: outOfMemory(pod, ended), LastWords: ended.Message}
	}
	if pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded {
		return nil
	}
	return &facts.Exit{Message: explain("the pod failed", pod.Status.Message)}
}

// failedInit returns the exit of the init container that a failed pod did not get past, if there is one.
func failedInit(pod *corev1.Pod) *facts.Exit {
	for _, status := range pod.Status.InitContainerStatuses {
		if ended := status.State.Terminated; pod.Status.Phase == corev1.PodFailed && ended != nil && ended.ExitCode != 0 && ended.Reason != statusUnknown {
			return &facts.Exit{Message: exitMessage(status.Name, ended)}
		}
	}
	return nil
}

// aboutToFail reports whether all of a pod's containers have ended, and its phase has yet to follow.
func aboutToFail(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil && !slices.ContainsFunc(
		slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses),
		func(status corev1.ContainerStatus) bool { return status.State.Terminated == nil })
}

// outOfMemory reports whether the kernel killed the step's container. containerd sometimes misses
// that and reports a plain SIGKILL, so one counts too if there is a memory limit and nobody was
// stopping the pod.
func outOfMemory(pod *corev1.Pod, ended *corev1.ContainerStateTerminated) bool {
	limited := slices.ContainsFunc(pod.Spec.Containers, func(container corev1.Container) bool {
		return container.Name == mainContainer(pod) && !container.Resources.Limits.Memory().IsZero()
	})
	killed := ended.Reason == "Error" && ended.ExitCode == protocol.ExitKilled
	return ended.Reason == "OOMKilled" || (killed && limited && pod.DeletionTimestamp == nil && disruption(pod) == "")
}

// runnerExitMessage keeps the steps' output out of the message. The termination message may be the
// end of the pod's log, whose last line is the runner's own error, unless the runner was killed.
func runnerExitMessage(container string, ended corev1.ContainerStateTerminated) string {
	switch log := strings.TrimSpace(ended.Message); {
	case ended.Reason != "Error" && ended.Reason != "OOMKilled":
	case ended.ExitCode == protocol.ExitKilled:
		ended.Message = ""
	default:
		ended.Message = log[strings.LastIndexByte(log, '\n')+1:]
	}
	return exitMessage(container, &ended)
}

func exitMessage(container string, ended *corev1.ContainerStateTerminated) string {
	if ended.ExitCode == 0 {
		return ""
	}
	return fmt.Sprintf("container %s exited with %d (%s)", container, ended.ExitCode, explain(ended.Reason, ended.Message))
}

func obstacle(pod *corev1.Pod) *facts.Obstacle {
	if gates := pod.Spec.SchedulingGates; len(gates) > 0 {
		return &facts.Obstacle{Reason: v1alpha1.ReasonQueued, Message: "it is queued by " + gates[0].Name}
	}
	if scheduled := conditionOf(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
		return &facts.Obstacle{Reason: v1alpha1.ReasonWaitingForNode, Message: explain(scheduled.Reason, scheduled.Message)}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := status.State.Waiting; waiting != nil && !creating(waiting) && !injected(pod, status.Name) {
			return stuck(pod, fmt.Sprintf("container %s with image %s: %s", status.Name, status.Image, explain(waiting.Reason, waiting.Message)))
		}
	}
	return initObstacle(pod)
}

// initObstacle names the first init container that has not ended, or sidecar that is not ready.
func initObstacle(pod *corev1.Pod) *facts.Obstacle {
	for _, container := range pod.Spec.InitContainers {
		status, isSidecar := statusOf(pod.Status.InitContainerStatuses, container.Name), container.RestartPolicy != nil
		begun := status.State.Running != nil || status.RestartCount > 0
		switch {
		case isSidecar && !status.Ready:
			notReady := stuck(pod, "sidecar "+container.Name+" is not ready")
			if !begun {
				notReady.Reason = v1alpha1.ReasonProgressing // its image may take any time to pull
			}
			return notReady
		case isSidecar || status.State.Running == nil || container.Name == installContainer:
		case runnerStarted(pod): // the status of an init container can lag behind
		case container.Name == prepareContainer:
			return stuck(pod, "container "+prepareContainer+" is preparing the workspace")
		case container.Name == EntrypointContainer:
			return stuck(pod, "container "+EntrypointContainer+" is looking up the image's entrypoint")
		default:
			return stuck(pod, "init container "+container.Name+" has not ended")
		}
	}
	return nil
}

func runnerStarted(pod *corev1.Pod) bool {
	return statusOf(pod.Status.ContainerStatuses, mainContainer(pod)).State.Running != nil
}

func creating(waiting *corev1.ContainerStateWaiting) bool {
	return waiting.Reason == "" || waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing"
}

// injected reports whether a container runs beside the step without the step having asked for it.
func injected(pod *corev1.Pod, name string) bool {
	return name != mainContainer(pod) && slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == name })
}

func stuck(pod *corev1.Pod, message string) *facts.Obstacle {
	return &facts.Obstacle{Reason: v1alpha1.ReasonWaitingForPod, Message: message, Since: lastStartProgress(pod)}
}

// lastStartProgress returns when the pod last got a step nearer to starting.
func lastStartProgress(pod *corev1.Pod) time.Time {
	times := []time.Time{pod.CreationTimestamp.Time, conditionOf(pod, corev1.PodScheduled).LastTransitionTime.Time}
	for _, status := range pod.Status.InitContainerStatuses {
		if ended := status.State.Terminated; ended != nil && status.RestartCount == 0 {
			times = append(times, ended.FinishedAt.Time)
		} else if running := status.State.Running; running != nil && status.RestartCount == 0 {
			times = append(times, running.StartedAt.Time)
		}
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

// createFailureKind sorts the API server's reasons for not creating a pod. It gives them only as text.
func createFailureKind(err error) facts.CreateFailureKind {
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
	}
	switch {
	case says("exceeded quota", "status unknown for quota"):
		return facts.OverQuota
	case says("error looking up service account", "not yet ready to handle request"): // a starting API server says the latter with 403
		return facts.FailedForNow
	case says("denied request", "denied the request"), apierrors.IsForbidden(err), apierrors.IsBadRequest(err):
		return facts.DeniedByPolicy
	case apierrors.IsInvalid(err):
		return facts.InvalidPod
	default:
		return facts.FailedForNow
	}
}

var rejectedPod = regexp.MustCompile(`^[Pp]ods? "[^"]*" is (forbidden|invalid): `)

// createFailureMessage leaves out the name of the pod that was not created, which differs each time.
func createFailureMessage(err error) string { return rejectedPod.ReplaceAllString(err.Error(), "") }
