// Package pods makes the pods of a run, and tells the engine what becomes of them.
package pods

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	shapeLabel  = "reprise.dev/shape"
	configLabel = "reprise.dev/config"
	// aheadLabel marks a pod that was started before its step was ready, with the generation of the run's spec then.
	aheadLabel = "reprise.dev/ahead"

	installContainer = graph.OwnPrefix + "install"
	prepareContainer = graph.OwnPrefix + "prepare"
	// EntrypointContainer is the init container that looks up the entrypoint of the step's image.
	EntrypointContainer = graph.OwnPrefix + "entrypoint"

	binVolume   = graph.OwnPrefix + "bin"
	rootVolume  = graph.OwnPrefix + "step"
	tokenVolume = graph.OwnPrefix + "token"
	binFolder   = graph.OwnFolder + "/bin"
	tokenFolder = graph.OwnFolder + "/token"

	// runnerFolder is where Reprise's image has the runner without its other programs, since binFolder is on a step's PATH.
	runnerFolder = "runner"
	// nonRootUser is the user of the runner's image.
	nonRootUser = 65532
)

// Template is what all pods of one installation share.
type Template struct {
	RunnerImage      string
	RunnerPullPolicy corev1.PullPolicy
	// MountRunner has pods mount the runner from its image, in place of copying it with an init container.
	MountRunner bool
	// GitImage is the image of a checkout that names none.
	GitImage string
	// AssignedUsers says that the platform gives each pod its user, and refuses one that names another.
	AssignedUsers bool
	// Gateways and CA are as in protocol.Config.
	Gateways []string
	CA       string

	// standby is set while a pool's pod is built.
	standby *protocol.StandbyConfig
}

// noEviction keeps Karpenter and the cluster autoscaler from evicting a busy pod to save a node.
var noEviction = map[string]string{"karpenter.sh/do-not-disrupt": "true", "cluster-autoscaler.kubernetes.io/safe-to-evict": "false"}

// Build returns a pod that can take a run's work of one kind. It holds no script and no value:
// those reach the runner through the gateway, where Kubernetes cannot expand them.
func (t Template) Build(run *v1alpha1.WorkflowRun, kind facts.PodKind, shape *graph.Shape) *corev1.Pod {
	pod := t.build(run, v1alpha1.RunKind, shape)
	markForRun(&pod.ObjectMeta, run, kind)
	return pod
}

// markForRun gives a pod the labels and annotations of a run's. The spec's own annotations stand.
func markForRun(pod *metav1.ObjectMeta, run *v1alpha1.WorkflowRun, kind facts.PodKind) {
	maps.Copy(pod.Labels, map[string]string{v1alpha1.RunLabel: run.Name, shapeLabel: kind.Shape, configLabel: kind.Config})
	for name, value := range noEviction {
		pod.Annotations[name] = cmp.Or(pod.Annotations[name], value)
	}
}

func controlledBy(owner metav1.Object, kind string) metav1.OwnerReference {
	return metav1.OwnerReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true)}
}

// build returns a pod of a shape for a run or a pool.
func (t Template) build(owner metav1.Object, ownerKind string, shape *graph.Shape) *corev1.Pod {
	settings := shape.Pod.DeepCopy()
	grace := ptr.Deref(settings.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: owner.GetNamespace(), GenerateName: owner.GetName() + "-", Labels: map[string]string{},
			Annotations:     map[string]string{"kubectl.kubernetes.io/default-container": shape.Container.Name},
			OwnerReferences: []metav1.OwnerReference{controlledBy(owner, ownerKind)},
		},
		Spec: corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever,

			ServiceAccountName:           settings.ServiceAccountName,
			AutomountServiceAccountToken: new(shape.MountsToken()),
			EnableServiceLinks:           new(false),

			NodeSelector: onLinux(settings.NodeSelector), Affinity: settings.Affinity, Tolerations: settings.Tolerations,
			TopologySpreadConstraints: settings.TopologySpreadConstraints, SchedulerName: settings.SchedulerName,
			RuntimeClassName: settings.RuntimeClassName, PriorityClassName: settings.PriorityClassName,
			SecurityContext: settings.SecurityContext, ImagePullSecrets: settings.ImagePullSecrets,
			DNSPolicy: settings.DNSPolicy, DNSConfig: settings.DNSConfig, HostAliases: settings.HostAliases,
			ResourceClaims: settings.ResourceClaims, TerminationGracePeriodSeconds: &grace,
		},
	}
	maps.Copy(pod.Labels, settings.Labels)
	maps.Copy(pod.Annotations, settings.Annotations)
	if shape.Container.Name == graph.ServiceContainer {
		makeService(pod, shape)
		return pod
	}
	step := t.stepContainer(shape, time.Duration(grace)*time.Second)
	initContainers := t.initContainers(shape, step)
	if shape.ReadsEntrypoint && step.ImagePullPolicy != corev1.PullNever {
		// An init container has just pulled the image whose entrypoint was read. A second pull could bring another.
		step.ImagePullPolicy = corev1.PullIfNotPresent
	}
	pod.Spec.InitContainers, pod.Spec.Containers = initContainers, []corev1.Container{step}
	pod.Spec.Volumes = slices.Concat(t.ownVolumes(shape), pullSecretVolumes(shape), settings.Volumes)
	return pod
}

func (t Template) ownVolumes(shape *graph.Shape) []corev1.Volume {
	bin := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	if t.mountsRunner(shape) {
		bin = corev1.VolumeSource{Image: &corev1.ImageVolumeSource{Reference: t.RunnerImage, PullPolicy: t.RunnerPullPolicy}}
	}
	return []corev1.Volume{
		{Name: binVolume, VolumeSource: bin},
		{Name: rootVolume, VolumeSource: workspaceSource(shape.Pod.Workspace)},
		gatewayToken(),
	}
}

// mountsRunner reports whether a pod needs no copy of the runner. One that looks up an entrypoint writes that beside the copy.
func (t Template) mountsRunner(shape *graph.Shape) bool {
	return t.MountRunner && !shape.ReadsEntrypoint
}

// gatewayToken returns the volume with a token that is bound to its pod, and good only for the gateway.
func gatewayToken() corev1.Volume {
	return corev1.Volume{Name: tokenVolume, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
		Sources: []corev1.VolumeProjection{{
			ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Audience: protocol.Audience, Path: "token"},
		}},
	}}}
}

// literal keeps Kubernetes from expanding $(NAME) in an argument or a variable.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// config returns what all of Reprise's containers in a pod are told.
func (t Template) config(shape *graph.Shape) protocol.Config {
	config := protocol.Config{Gateways: t.Gateways, CA: t.CA, TokenFile: path.Join(tokenFolder, "token"), Root: graph.RunnerRoot, Standby: t.standby}
	if shape.ReadsEntrypoint {
		config.Entrypoint = path.Join(binFolder, "entrypoint.json")
	}
	if shape.SharesWorkspace {
		config.Files, config.Selection = &shape.Files, shape.Selection
	}
	return config
}

func configVariable(config protocol.Config) corev1.EnvVar {
	encoded, _ := json.Marshal(config) // strings and numbers always encode
	return corev1.EnvVar{Name: protocol.ConfigVariable, Value: literal(string(encoded))}
}

func (t Template) runnerMounts(shape *graph.Shape) []corev1.VolumeMount {
	bin := corev1.VolumeMount{Name: binVolume, MountPath: binFolder, ReadOnly: true}
	if t.mountsRunner(shape) {
		bin.SubPath = runnerFolder
	}
	return []corev1.VolumeMount{
		bin,
		{Name: rootVolume, MountPath: graph.RunnerRoot},
		{Name: tokenVolume, MountPath: tokenFolder, ReadOnly: true},
	}
}

func (t Template) stepContainer(shape *graph.Shape, grace time.Duration) corev1.Container {
	container := *shape.Container.DeepCopy()
	switch container.Image {
	case graph.RunnerImage:
		container.Image, container.ImagePullPolicy = t.RunnerImage, t.RunnerPullPolicy
		restrict(&container, shape.Pod.SecurityContext, nil)
	case graph.GitImage:
		container.Image = t.GitImage
		restrict(&container, shape.Pod.SecurityContext, t.gitUser())
	}
	requestWorkspace(&container.Resources, shape.Pod.Workspace)
	config := t.config(shape)
	config.TerminationLog, config.Grace = corev1.TerminationMessagePathDefault, grace
	config.Volumes = []string{corev1.TerminationMessagePathDefault}
	for _, mount := range container.VolumeMounts {
		config.Volumes = append(config.Volumes, path.Clean(mount.MountPath))
		switch source := shape.Volume(mount.Name); {
		case source.EmptyDir != nil && shape.Reusable && !mount.ReadOnly:
			config.Scratch = append(config.Scratch, mount.MountPath)
		case mount.MountPath == graph.GitSecretPath:
			config.GitSecret = mount.MountPath // the runner knows which of its keys to mask
		case holdsSecret(source):
			config.SecretPaths = append(config.SecretPaths, mount.MountPath)
		}
	}
	if shape.MountsToken() {
		config.SecretPaths = append(config.SecretPaths, "/var/run/secrets/kubernetes.io/serviceaccount/token")
	}
	repeatSecrets(&container)
	container.Env = append(container.Env, configVariable(config))
	container.Command = []string{protocol.RunnerPath, "serve"}
	// A runner that is killed with its step cannot report the end of the log, so the kubelet does.
	container.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	container.VolumeMounts = append(t.runnerMounts(shape), container.VolumeMounts...)
	if slices.ContainsFunc(container.VolumeMounts, inWorkspace) {
		// The container runtime would make the folder on its way to the mount, and only root could write it.
		container.VolumeMounts = slices.Insert(container.VolumeMounts, 2,
			corev1.VolumeMount{Name: rootVolume, MountPath: graph.WorkspacePath, SubPath: workspaceFolder})
	}
	return container
}

func inWorkspace(mount corev1.VolumeMount) bool {
	return strings.HasPrefix(mount.MountPath, graph.WorkspacePath+"/")
}

// holdsSecret reports whether the files of a volume are to be masked.
func holdsSecret(source *corev1.VolumeSource) bool {
	return source.Secret != nil || (source.CSI != nil && graph.SecretDriver.MatchString(source.CSI.Driver)) ||
		slices.ContainsFunc(cmp.Or(source.Projected, &corev1.ProjectedVolumeSource{}).Sources, graph.IsSecretProjection)
}

// repeatSecrets gives each Secret's values a second name that tells the runner to mask them. The
// manager thus never reads a Secret.
func repeatSecrets(container *corev1.Container) {
	for i, variable := range container.Env {
		if variable.ValueFrom.SecretKeyRef != nil {
			container.Env = append(container.Env, corev1.EnvVar{Name: fmt.Sprint(protocol.SecretPrefix, i), ValueFrom: variable.ValueFrom})
		}
	}
	for i, from := range container.EnvFrom {
		if from.SecretRef != nil {
			container.EnvFrom = append(container.EnvFrom, corev1.EnvFromSource{Prefix: fmt.Sprint(protocol.SecretPrefix, i, "_"), SecretRef: from.SecretRef})
		}
	}
}
