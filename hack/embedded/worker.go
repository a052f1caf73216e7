package embedded

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/internal/manager/pods"
)

const (
	// minimumGrace is what the kubelet allows even after a forced deletion.
	minimumGrace = 2 * time.Second
	// retryInterval paces the tries to start a pod that has to wait.
	retryInterval = 100 * time.Millisecond
	// installContainer is not run, because the node puts the runner in place itself.
	installContainer = "reprise-install"
)

// worker takes one pod from its binding to its removal.
type worker struct {
	node   *node
	pod    *corev1.Pod
	status *podStatus
	main   atomic.Pointer[process]
	// labels is what the pod had when it was last observed.
	labels map[string]string

	// stopping ends when the pod is deleted, and overdue when its grace period is over.
	stopping, overdue context.Context
	stop, expire      context.CancelFunc
}

// newWorker needs the node's lock.
func newWorker(n *node, pod *corev1.Pod) *worker {
	w := &worker{node: n, pod: pod.DeepCopy(), status: newPodStatus(pod, n.tagMoves), labels: pod.Labels}
	w.overdue, w.expire = context.WithCancel(n.life)
	w.stopping, w.stop = context.WithCancel(n.life)
	return w
}

// observe reacts to the pod's newest state.
func (w *worker) observe(ctx context.Context, pod *corev1.Pod) {
	if w.main.Load() != nil && pod.DeletionTimestamp == nil && !maps.Equal(pod.Labels, w.labels) {
		w.labels = pod.Labels
		w.logError(ctx, w.sandbox(pod).refreshVolumes(ctx))
	}
	if grace := pod.DeletionGracePeriodSeconds; grace != nil {
		w.terminate(gracePeriod(*grace))
	}
}

// terminate shuts the pod down. A later call can shorten its grace period but not extend it.
func (w *worker) terminate(grace time.Duration) {
	w.stop()
	time.AfterFunc(grace, w.expire)
}

func (w *worker) sandbox(pod *corev1.Pod) *sandbox {
	return &sandbox{pod: pod, client: w.node.client, dir: filepath.Join(w.node.dir, string(pod.UID))}
}

func (w *worker) run(ctx context.Context) {
	box := w.sandbox(w.pod)
	if refusal := unsupported(w.pod); refusal != "" {
		w.status.refuse(refusal)
	} else if commands, ok := w.awaitStartable(ctx, box); ok {
		w.runContainers(ctx, commands)
	}
	w.logError(ctx, removeTree(box.dir))
	w.status.finish()
	w.publish(ctx)

	<-w.stopping.Done()
	w.logError(ctx, ignoreGone(w.node.client.Delete(ctx, w.pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &w.pod.UID})))
}

// obstacle is why a pod cannot start yet. The zero value is a hold.
type obstacle struct {
	// container is the one whose configuration is at fault. It is empty for a volume.
	container string
	message   string
}

// awaitStartable prepares the pod until that works, and gives up only if the pod is deleted.
func (w *worker) awaitStartable(ctx context.Context, box *sandbox) ([]command, bool) {
	var reported *obstacle
	for w.stopping.Err() == nil {
		commands, blocked := w.prepare(ctx, box)
		if blocked == nil {
			return commands, true
		}
		if reported == nil || *reported != *blocked {
			w.report(ctx, *blocked)
			reported = blocked
		}
		select {
		case <-w.stopping.Done():
		case <-time.After(retryInterval):
		}
	}
	return nil, false
}

// prepare returns the commands of the init containers and sidecars that have one, and last that of the pod's container.
func (w *worker) prepare(ctx context.Context, box *sandbox) ([]command, *obstacle) {
	if w.node.isHeld(w.pod.Namespace) {
		return nil, &obstacle{}
	}
	if err := box.setUpVolumes(ctx, w.node.runner); err != nil {
		return nil, &obstacle{message: err.Error()}
	}
	var containers []corev1.Container
	for _, container := range w.pod.Spec.InitContainers {
		if container.Name != installContainer && len(container.Command) > 0 {
			containers = append(containers, container)
		}
	}
	var commands []command
	for i, container := range append(containers, w.pod.Spec.Containers[0]) {
		cmd, err := box.command(ctx, container)
		if err == nil && cmd.args[0] == pods.ListenerProgram {
			cmd.args[0], err = w.node.listener()
		}
		if err != nil {
			return nil, &obstacle{container: container.Name, message: err.Error()}
		}
		cmd.init = i < len(containers) && !isSidecar(container)
		commands = append(commands, cmd)
	}
	return commands, nil
}

// report shows an obstacle as the kubelet does: a container's in its status, a volume's only in an event.
func (w *worker) report(ctx context.Context, blocked obstacle) {
	w.status.wait(blocked)
	w.publish(ctx)
	if blocked.container != "" || blocked.message == "" {
		return
	}
	now := metav1.Now()
	w.logError(ctx, w.node.client.Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: w.pod.Namespace, GenerateName: w.pod.Name + "."},
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: w.pod.Namespace, Name: w.pod.Name, UID: w.pod.UID},
		Source:         corev1.EventSource{Component: "kubelet", Host: NodeName},
		Type:           corev1.EventTypeWarning,
		Reason:         "FailedMount",
		Message:        blocked.message,
		Count:          1,
		FirstTimestamp: now,
		LastTimestamp:  now,
	}))
}

// runContainers returns when all of the pod's processes have ended. Sidecars are not restarted.
func (w *worker) runContainers(ctx context.Context, commands []command) {
	log, err := os.OpenFile(w.node.logPath(client.ObjectKeyFromObject(w.pod)), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		w.logError(ctx, err)
		return
	}
	defer log.Close()

	processes, started := w.startAll(ctx, commands, log)
	last := processes[len(processes)-1]
	if started {
		w.main.Store(last)
		w.status.start()
		w.publish(ctx)
	}

	select {
	case <-last.done:
		time.AfterFunc(gracePeriod(*w.pod.Spec.TerminationGracePeriodSeconds), w.expire)
	case <-w.stopping.Done():
	}
	// The last to start is the first to end, and all share one grace period.
	for i, p := range slices.Backward(processes) {
		w.status.end(commands[i].container, p.shutDown(w.overdue))
	}
}

// startAll starts the commands in turn. It gives up if an init container fails or the pod is deleted.
func (w *worker) startAll(ctx context.Context, commands []command, log *os.File) (processes []*process, started bool) {
	for _, cmd := range commands {
		p := startProcess(cmd, log)
		if processes = append(processes, p); !cmd.init {
			continue
		}
		w.status.initialize(cmd.container)
		w.publish(ctx)
		select {
		case <-p.done:
		case <-w.stopping.Done():
			return processes, false
		}
		if p.ending.ExitCode != 0 {
			return processes, false
		}
		w.status.end(cmd.container, p.ending)
	}
	return processes, true
}

// unsupported says what a pod asks for that a local process cannot be given, if anything.
func unsupported(pod *corev1.Pod) string {
	if pods.IsService(pod) {
		return "the embedded node has no images and no pod network, and so no services; use a real cluster"
	}
	for _, container := range pod.Spec.InitContainers {
		if container.Name == pods.EntrypointContainer || (!isSidecar(container) && len(container.Command) == 0) {
			return "the embedded node has no images, and so no entrypoints; write command, or use a real cluster"
		}
	}
	if spec := pod.Spec; spec.DNSConfig != nil || len(spec.HostAliases) > 0 || len(spec.ResourceClaims) > 0 {
		return "the embedded node cannot give a process dnsConfig, hostAliases or resourceClaims; use a real cluster"
	}
	return ""
}

func gracePeriod(seconds int64) time.Duration {
	return max(time.Duration(seconds)*time.Second, minimumGrace)
}

func (w *worker) publish(ctx context.Context) {
	w.logError(ctx, patchStatus(ctx, w.node.client, w.pod, w.status.PodStatus))
}

func (w *worker) logError(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil {
		w.node.log.Error(err, "Running a pod", "pod", client.ObjectKeyFromObject(w.pod))
	}
}

func isSidecar(container corev1.Container) bool {
	return container.RestartPolicy != nil && *container.RestartPolicy == corev1.ContainerRestartPolicyAlways
}
