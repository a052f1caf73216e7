package pods

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/pool"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// revisionLabel holds the revision of a pool's pod, until a run takes it.
	revisionLabel = "reprise.dev/revision"
	// poolAnnotation names the pool that made a pod, and takenAnnotation says when a run took it.
	poolAnnotation  = "reprise.dev/made-by-pool"
	takenAnnotation = "reprise.dev/taken-at"

	watchFolder = graph.OwnFolder + "/secrets"
)

// FromPool reports whether a pool made a pod. A run may have taken it since.
func FromPool(pod metav1.Object) bool { return poolOf(pod) != "" }

func poolOf(pod metav1.Object) string { return pod.GetAnnotations()[poolAnnotation] }

// Revision is equal for all that can be served by the same unused pod. config is that of a facts.PodKind.
func (t Template) Revision(shape *graph.Shape, config string) string {
	return string(graph.Digest([]any{t, shape.PodID(), config})[:32])
}

// buildWaiting returns a pod for a pool. It differs from a run's only in its owner, and in that its runner waits to be taken.
func (t Template) buildWaiting(object *v1alpha1.RunnerPool, spec *graph.Pool, shape *graph.Shape, revision string) *corev1.Pod {
	t.standby = &protocol.StandbyConfig{}
	volumes := watchVolumes(spec.Secrets)
	var mounts []corev1.VolumeMount
	for i, volume := range volumes {
		mounts = append(mounts, corev1.VolumeMount{Name: volume.Name, MountPath: path.Join(watchFolder, fmt.Sprint(i)), ReadOnly: true})
		t.standby.Secrets = append(t.standby.Secrets, mounts[i].MountPath)
	}
	pod := t.build(object, v1alpha1.PoolKind, shape)
	// The manager watches the pods that have the run's label, and the chart's network policies let them reach the gateway.
	maps.Copy(pod.Labels, map[string]string{v1alpha1.RunLabel: "", v1alpha1.PoolLabel: object.Name, revisionLabel: revision})
	pod.Annotations[poolAnnotation] = object.Name
	pod.Spec.Volumes = append(pod.Spec.Volumes, volumes...)
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			if container := &containers[i]; container.Name == prepareContainer || container.Name == graph.StepContainer {
				container.VolumeMounts = append(container.VolumeMounts, mounts...)
			}
		}
	}
	return pod
}

// watchVolumes returns a volume for each Secret, by which the runner notices a change. It holds only the keys that
// the step is given anyway. Secrets cannot share one, since their keys may have the same names.
func watchVolumes(reads []graph.SecretRead) (volumes []corev1.Volume) {
	var secrets []*corev1.SecretProjection
	for i, read := range reads {
		if i == 0 || read.Name != reads[i-1].Name {
			// A Secret that is deleted then shows as an empty one.
			secrets = append(secrets, &corev1.SecretProjection{LocalObjectReference: corev1.LocalObjectReference{Name: read.Name}, Optional: new(true)})
		}
		if secret := secrets[len(secrets)-1]; !slices.Contains(reads, graph.SecretRead{Name: read.Name}) {
			secret.Items = append(secret.Items, corev1.KeyToPath{Key: read.Key, Path: read.Key})
		}
	}
	taken := &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{{
		Path: protocol.TakenFile, FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.labels['" + v1alpha1.RunLabel + "']"},
	}}}
	for i, secret := range secrets {
		volumes = append(volumes, corev1.Volume{Name: fmt.Sprint(graph.OwnPrefix, "secret-", i), VolumeSource: corev1.VolumeSource{
			Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{Secret: secret}, {DownwardAPI: taken}}},
		}})
	}
	return volumes
}

// handOver returns a pool's pod as one that a run has taken for a demand.
func handOver(waiting *corev1.Pod, run *v1alpha1.WorkflowRun, demand actions.Demand) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: *waiting.ObjectMeta.DeepCopy()}
	delete(pod.Labels, v1alpha1.PoolLabel)
	delete(pod.Labels, revisionLabel)
	markForRun(&pod.ObjectMeta, run, demand.Kind)
	markAhead(pod, demand)
	pod.Annotations[takenAnnotation] = time.Now().UTC().Format(time.RFC3339Nano)
	others := slices.DeleteFunc(pod.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == v1alpha1.PoolKind })
	pod.OwnerReferences = slices.Insert(others, 0, controlledBy(run, v1alpha1.RunKind))
	return pod
}

// takenAt returns when a run took a pod from its pool, or zero.
func takenAt(pod *corev1.Pod) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, pod.Annotations[takenAnnotation])
	return at
}

// describeWaiting returns what a pool needs to know of one of its pods.
func describeWaiting(pod *corev1.Pod) pool.Pod {
	fact := pool.Pod{Pod: describe(pod, ""), Version: pod.ResourceVersion, Revision: pod.Labels[revisionLabel]}
	if runnerStarted(pod) {
		for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			fact.Images += status.ImageID + " "
		}
	}
	return fact
}
