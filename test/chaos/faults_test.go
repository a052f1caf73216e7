//go:build e2e

package chaos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// recovery is how long the manager or the API server may take to come back.
const recovery = 2 * time.Minute

var (
	// signalling keeps a manager that a restore has frozen from being replaced by one that is not.
	signalling sync.Mutex
	// cut holds the addresses of the pods that are cut off now.
	cut sync.Map
)

// restart hits if a step's command is running as the program is killed.
func restart(program string) func(*world, context.Context, *rand.Rand) error {
	return func(w *world, _ context.Context, _ *rand.Rand) error {
		if len(w.witness.living()) == 0 {
			return errMissed
		}
		_, err := cluster("restart", program)
		return err
	}
}

// manager returns the container of a manager that is serving.
func (w *world) manager(ctx context.Context) (string, error) {
	var pods corev1.PodList
	if err := w.api.List(ctx, &pods, client.InNamespace("reprise-system")); err != nil {
		return "", err
	}
	for _, pod := range pods.Items {
		if statuses := pod.Status.ContainerStatuses; len(statuses) == 1 && statuses[0].Ready {
			return strings.TrimPrefix(statuses[0].ContainerID, "containerd://"), nil
		}
	}
	return "", errMissed
}

// signal fails if the container has ended.
func signal(container, name string) error {
	_, err := inNode("ctr", "-n", "k8s.io", "tasks", "kill", "--signal", name, container)
	return err
}

// killManager hits if the manager was ready and a step's command is running.
func (w *world) killManager(ctx context.Context, _ *rand.Rand) error {
	signalling.Lock()
	defer signalling.Unlock()
	container, err := w.manager(ctx)
	if err != nil || len(w.witness.living()) == 0 {
		return cmp.Or(err, errMissed)
	}
	return signal(container, "KILL")
}

func (w *world) snapshotFile() string { return filepath.Join(w.witness.dir, "etcd.snapshot") }

// restoreEtcd hits if it takes checkpoints away. Half the time the manager lives through it, and
// remembers what the cluster has forgotten.
func (w *world) restoreEtcd(ctx context.Context, random *rand.Rand) error {
	age, awakening := between(random, 3*time.Second, 12*time.Second), []string{"CONT", "KILL"}[random.IntN(2)]
	if _, err := cluster("snapshot", w.snapshotFile()); err != nil {
		return err
	}
	time.Sleep(age)

	// The manager stands still meanwhile, so that the archive gets every checkpoint that is about to be lost.
	signalling.Lock()
	defer signalling.Unlock()
	var container string
	if !within(ctx, recovery, func() bool {
		container, _ = w.manager(ctx)
		return container != "" && signal(container, "STOP") == nil
	}) {
		return errMissed
	}
	err := w.turnBack(ctx)
	_ = signal(container, awakening) // the kubelet may have killed it for failing its probe
	return err
}

func (w *world) turnBack(ctx context.Context) error {
	podsBefore, podErr := w.list(ctx, podList)
	before, listErr := w.list(ctx, checkpointList)
	if err := errors.Join(podErr, listErr, w.archive.collect(ctx, w.api, w.namespace)); err != nil {
		return err
	}
	_, err := cluster("restore", w.snapshotFile())
	w.driver.restores.Add(1)
	var podsAfter, after sets.Set[string]
	if err != nil || !within(ctx, recovery, func() bool {
		podsAfter, podErr = w.list(ctx, podList)
		after, listErr = w.list(ctx, checkpointList)
		return podErr == nil && listErr == nil
	}) {
		return errors.Join(err, podErr, listErr)
	}
	for pod := range podsBefore.SymmetricDifference(podsAfter) {
		w.victims.Store(pod, true)
	}
	if after.IsSuperset(before) {
		return errMissed
	}
	return nil
}

// fillStore hits if a run comes to wait for room.
func (w *world) fillStore(ctx context.Context, random *rand.Rand) error {
	waiting := func() bool {
		return slices.ContainsFunc(w.driver.unfinished(), func(run *v1alpha1.WorkflowRun) bool {
			return run.Status.Reason == v1alpha1.ReasonWaitingForStore && strings.Contains(fmt.Sprint(run.Status.Conditions), "no space left")
		})
	}
	if waiting() || len(w.witness.living()) == 0 {
		return errMissed
	}
	filler := filepath.Join(w.volumes, "filler")
	// It ends when no room is left.
	_, _ = inNode("dd", "if=/dev/zero", "of="+filler, "bs=1M")
	hit := within(ctx, 6*time.Second, waiting)
	if hit {
		time.Sleep(between(random, 0, 2*time.Second))
	}
	if _, err := inNode("rm", filler); err != nil || !hit {
		return cmp.Or(err, errMissed)
	}
	return nil
}

// victim returns a running pod that is at an attempt: at its command, or at its files before or after.
func (w *world) victim(ctx context.Context, random *rand.Rand) (*corev1.Pod, error) {
	var names []string
	for _, e := range w.witness.living() {
		names = append(names, e.pod)
	}
	for _, run := range w.driver.unfinished() {
		for _, step := range run.Status.Steps {
			if step.Phase == v1alpha1.StepRunning && step.Pod != "" {
				names = append(names, step.Pod)
			}
		}
	}
	if len(names) == 0 {
		return nil, errMissed
	}
	pod := &corev1.Pod{}
	if err := w.api.Get(ctx, types.NamespacedName{Namespace: w.namespace, Name: names[random.IntN(len(names))]}, pod); err != nil {
		return nil, err
	}
	if pod.DeletionTimestamp != nil || pod.Status.Phase != corev1.PodRunning {
		return nil, errMissed
	}
	w.victims.Store(pod.Name, true)
	return pod, nil
}

func deletePod(force bool) func(*world, context.Context, *rand.Rand) error {
	return func(w *world, ctx context.Context, random *rand.Rand) error {
		pod, err := w.victim(ctx, random)
		if err != nil {
			return err
		}
		options := []client.DeleteOption{client.Preconditions{ResourceVersion: &pod.ResourceVersion}}
		if force {
			options = append(options, client.GracePeriodSeconds(0))
		}
		return w.api.Delete(ctx, pod, options...)
	}
}

func (w *world) evictPod(ctx context.Context, random *rand.Rand) error {
	pod, err := w.victim(ctx, random)
	if err != nil {
		return err
	}
	return w.api.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})
}

// cutOff drops what a pod sends to the gateway, and hits if it sent anything. The longer cuts outlast
// the runner's connection.
func (w *world) cutOff(_ context.Context, random *rand.Rand) error {
	living := w.witness.living()
	if len(living) == 0 {
		return errMissed
	}
	address := living[random.IntN(len(living))].address
	if _, already := cut.LoadOrStore(address, true); already {
		return errMissed
	}
	defer cut.Delete(address)
	rule := []string{"FORWARD", "--source", address, "--protocol", "tcp", "--dport", "10250", "--jump", "DROP"}
	if _, err := iptables("--insert", rule...); err != nil {
		return err
	}
	time.Sleep(between(random, time.Second, 3*time.Second) * time.Duration([]int{1, 1, 2, 6}[random.IntN(4)]))
	rules, listErr := iptables("--list", "FORWARD", "--numeric", "--verbose")
	if _, err := iptables("--delete", rule...); err != nil || listErr != nil {
		return errors.Join(err, listErr)
	}
	for line := range strings.Lines(rules) {
		if fields := strings.Fields(line); slices.Contains(fields, address) && fields[0] != "0" {
			return nil
		}
	}
	return errMissed
}

func iptables(command string, args ...string) (string, error) {
	return inNode(append([]string{"iptables", "--wait", command}, args...)...)
}
