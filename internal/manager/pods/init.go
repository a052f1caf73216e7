package pods

import (
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/internal/core/graph"
)

// pullSecretsFolder holds a folder for each pull secret, in the entrypoint's container alone.
const pullSecretsFolder = graph.OwnFolder + "/pull-secrets"

// initContainers returns all that starts before the step: Reprise's own containers, the spec's init
// containers, and its sidecars.
func (t Template) initContainers(shape *graph.Shape, step corev1.Container) (containers []corev1.Container) {
	if !t.mountsRunner(shape) {
		install := t.ownContainer(installContainer, shape, "/bin/reprise", "install", "/install")
		install.VolumeMounts = []corev1.VolumeMount{{Name: binVolume, MountPath: "/install"}}
		containers = append(containers, install)
	}
	if folders := foldersAboveMounts(step); len(folders) > 0 || shape.SharesWorkspace || shape.ReadsEntrypoint || t.standby.WatchesSecrets() {
		containers = append(containers, t.prepareContainer(shape, step, folders))
	}
	if shape.ReadsEntrypoint {
		containers = append(containers, t.entrypointContainer(shape, step))
	}
	for _, container := range shape.Pod.InitContainers {
		containers = append(containers, withWorkspace(container, shape))
	}
	for _, sidecar := range shape.Pod.Sidecars {
		sidecar.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		containers = append(containers, withWorkspace(sidecar, shape))
	}
	return containers
}

// ownContainer returns an init container with Reprise's image.
func (t Template) ownContainer(name string, shape *graph.Shape, command ...string) corev1.Container {
	container := corev1.Container{
		Name: name, Image: t.RunnerImage, ImagePullPolicy: t.RunnerPullPolicy, Command: command,
		// A pod needs the larger of this and the step's, so it costs nothing, keeps the pod's class
		// of service, and satisfies a quota that wants figures on every container.
		Resources:                graph.QuotaResources(shape.Container.Resources),
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext: &corev1.SecurityContext{
			RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	requestWorkspace(&container.Resources, shape.Pod.Workspace)
	if security := shape.Pod.SecurityContext; security != nil && ptr.Deref(security.RunAsUser, nonRootUser) == 0 {
		container.SecurityContext.RunAsUser = new(int64(nonRootUser))
	}
	return container
}

// foldersAboveMounts lists the workspace's folders that the container runtime would make as root.
func foldersAboveMounts(step corev1.Container) (folders []string) {
	for _, mount := range step.VolumeMounts {
		if folder, inside := strings.CutPrefix(path.Dir(path.Clean(mount.MountPath)), graph.WorkspacePath+"/"); inside {
			folders = append(folders, folder)
		}
	}
	return folders
}

// prepareContainer has the step's image and user, so the step owns the folders and files that it
// makes. Its status also tells which image the node has under the step's name for it.
func (t Template) prepareContainer(shape *graph.Shape, step corev1.Container, folders []string) corev1.Container {
	config := t.config(shape)
	config.Folders = folders
	return corev1.Container{
		Name: prepareContainer, Image: step.Image, ImagePullPolicy: step.ImagePullPolicy,
		Command: []string{path.Join(binFolder, "reprise"), "prepare"},
		Env:     []corev1.EnvVar{configVariable(config)}, VolumeMounts: t.runnerMounts(shape),
		Resources: graph.QuotaResources(step.Resources), SecurityContext: step.SecurityContext.DeepCopy(),
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
}

// entrypointContainer asks the registry for the entrypoint. It is apart from the step, which must not
// see the pull secrets.
func (t Template) entrypointContainer(shape *graph.Shape, step corev1.Container) corev1.Container {
	container := t.ownContainer(EntrypointContainer, shape, "/bin/reprise-entrypoint", literal(step.Image))
	container.Env = []corev1.EnvVar{configVariable(t.config(shape))}
	container.VolumeMounts = []corev1.VolumeMount{
		{Name: binVolume, MountPath: binFolder},
		{Name: tokenVolume, MountPath: tokenFolder, ReadOnly: true},
	}
	for _, volume := range pullSecretVolumes(shape) {
		folder := path.Join(pullSecretsFolder, volume.Name)
		container.Command = append(container.Command, folder)
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: volume.Name, MountPath: folder, ReadOnly: true})
	}
	return container
}

func pullSecretVolumes(shape *graph.Shape) (volumes []corev1.Volume) {
	if !shape.ReadsEntrypoint {
		return nil
	}
	for i, secret := range shape.Pod.ImagePullSecrets {
		// The kubelet too goes on without a pull secret that is missing.
		source := &corev1.SecretVolumeSource{SecretName: secret.Name, Optional: new(true)}
		volumes = append(volumes, corev1.Volume{Name: fmt.Sprint(graph.OwnPrefix, "pull-", i), VolumeSource: corev1.VolumeSource{Secret: source}})
	}
	return volumes
}

// StepImage returns the id of the image that a pod's step will run, or "" until the node reports it.
func StepImage(pod *corev1.Pod) string {
	return statusOf(pod.Status.InitContainerStatuses, prepareContainer).ImageID
}

// Preparing reports whether a pod has yet to finish preparing its workspace, so that none of the
// spec's programs has run in it.
func Preparing(pod *corev1.Pod) bool {
	for _, container := range pod.Spec.InitContainers {
		if container.Name == prepareContainer {
			return statusOf(pod.Status.InitContainerStatuses, prepareContainer).State.Terminated == nil
		}
	}
	return false
}
