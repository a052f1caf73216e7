// Package pods makes the pods of a run, and tells the engine what becomes of them.
package pods

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	shapeLabel  = "reprise.dev/shape"
	configLabel = "reprise.dev/config"

	installContainer = graph.OwnPrefix + "install"
	foldersContainer = graph.OwnPrefix + "folders"
	binVolume        = graph.OwnPrefix + "bin"
	rootVolume       = graph.OwnPrefix + "step"
	tokenVolume      = graph.OwnPrefix + "token"
	binFolder        = graph.OwnFolder + "/bin"
	tokenFolder      = graph.OwnFolder + "/token"

	// nonRootUser is the user of the runner's image.
	nonRootUser = 65532
)

// Template is what all pods of one installation share.
type Template struct {
	RunnerImage      string
	RunnerPullPolicy corev1.PullPolicy
	// GitImage is the image of a checkout that names none.
	GitImage string
	// Gateways and CA are as in protocol.Config.
	Gateways []string
	CA       string
}

// Build returns a pod that can take a run's work of one kind. It holds no script and no value:
// those reach the runner through the gateway, where Kubernetes cannot expand them.
func (t Template) Build(run *v1alpha1.WorkflowRun, kind engine.PodKind, shape *graph.Shape) *corev1.Pod {
	settings := shape.Pod.DeepCopy()
	grace := ptr.Deref(settings.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	step := t.stepContainer(shape, time.Duration(grace)*time.Second)
	for i := range settings.Sidecars {
		settings.Sidecars[i].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: run.Namespace, GenerateName: run.Name + "-",
			Labels:      map[string]string{v1alpha1.RunLabel: run.Name, shapeLabel: kind.Shape, configLabel: kind.Config},
			Annotations: map[string]string{"kubectl.kubernetes.io/default-container": step.Name},
			OwnerReferences: []metav1.OwnerReference{{
				APIVersion: v1alpha1.GroupVersion.String(), Kind: v1alpha1.RunKind, Name: run.Name, UID: run.UID, Controller: new(true),
			}},
		},
		Spec: corev1.PodSpec{
			RestartPolicy:  corev1.RestartPolicyNever,
			InitContainers: slices.Concat([]corev1.Container{t.installContainer(shape)}, folderContainers(step), settings.Sidecars),
			Containers:     []corev1.Container{step},
			Volumes:        append(ownVolumes(), settings.Volumes...),

			ServiceAccountName:           settings.ServiceAccountName,
			AutomountServiceAccountToken: new(settings.ServiceAccountName != ""),
			EnableServiceLinks:           new(false),

			NodeSelector: settings.NodeSelector, Affinity: settings.Affinity, Tolerations: settings.Tolerations,
			TopologySpreadConstraints: settings.TopologySpreadConstraints, SchedulerName: settings.SchedulerName,
			RuntimeClassName: settings.RuntimeClassName, PriorityClassName: settings.PriorityClassName,
			SecurityContext: settings.SecurityContext, ImagePullSecrets: settings.ImagePullSecrets,
			TerminationGracePeriodSeconds: &grace,
		},
	}
	maps.Copy(pod.Labels, settings.Labels)
	maps.Copy(pod.Annotations, settings.Annotations)
	return pod
}

func ownVolumes() []corev1.Volume {
	empty := func() corev1.VolumeSource { return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}} }
	return []corev1.Volume{
		{Name: binVolume, VolumeSource: empty()},
		{Name: rootVolume, VolumeSource: empty()},
		{Name: tokenVolume, VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
			Sources: []corev1.VolumeProjection{{
				ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Audience: protocol.Audience, Path: "token"},
			}},
		}}},
	}
}

func (t Template) installContainer(shape *graph.Shape) corev1.Container {
	container := corev1.Container{
		Name: installContainer, Image: t.RunnerImage, ImagePullPolicy: t.RunnerPullPolicy,
		Command:      []string{"/bin/reprise", "install", "/install"},
		VolumeMounts: []corev1.VolumeMount{{Name: binVolume, MountPath: "/install"}},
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
	if security := shape.Pod.SecurityContext; security != nil && ptr.Deref(security.RunAsUser, nonRootUser) == 0 {
		container.SecurityContext.RunAsUser = new(int64(nonRootUser))
	}
	return container
}

// folderContainers returns an init container that makes the workspace's folders above the step's
// mounts, if there are any. The container runtime would make them as root. This container has the
// step's image and user, so the step owns them like any other folder.
func folderContainers(step corev1.Container) []corev1.Container {
	var folders []string
	for _, mount := range step.VolumeMounts {
		if parent := path.Dir(path.Clean(mount.MountPath)); strings.HasPrefix(parent, graph.WorkspacePath+"/") {
			folders = append(folders, literal(parent))
		}
	}
	if len(folders) == 0 {
		return nil
	}
	return []corev1.Container{{
		Name: foldersContainer, Image: step.Image, ImagePullPolicy: step.ImagePullPolicy,
		Command: append([]string{path.Join(binFolder, "reprise"), "mkdir"}, folders...),
		VolumeMounts: []corev1.VolumeMount{
			{Name: binVolume, MountPath: binFolder, ReadOnly: true},
			{Name: rootVolume, MountPath: graph.RunnerRoot},
		},
		Resources: graph.QuotaResources(step.Resources), SecurityContext: step.SecurityContext.DeepCopy(),
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}}
}

// literal keeps Kubernetes from expanding $(NAME) in an argument or a variable.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

func (t Template) stepContainer(shape *graph.Shape, grace time.Duration) corev1.Container {
	container := *shape.Container.DeepCopy()
	switch container.Image {
	case graph.RunnerImage:
		container.Image, container.ImagePullPolicy = t.RunnerImage, t.RunnerPullPolicy
		restrict(&container, shape.Pod.SecurityContext, nil)
	case graph.GitImage:
		container.Image = t.GitImage
		restrict(&container, shape.Pod.SecurityContext, new(int64(nobody)))
	}
	config := protocol.Config{
		Gateways: t.Gateways, CA: t.CA, TokenFile: path.Join(tokenFolder, "token"), Root: graph.RunnerRoot,
		TerminationLog: corev1.TerminationMessagePathDefault, Grace: grace,
		Volumes: []string{corev1.TerminationMessagePathDefault},
	}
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
	if shape.Pod.ServiceAccountName != "" {
		config.SecretPaths = append(config.SecretPaths, "/var/run/secrets/kubernetes.io/serviceaccount/token")
	}
	encoded, _ := json.Marshal(config) // strings and numbers always encode
	repeatSecrets(&container)
	container.Env = append(container.Env, corev1.EnvVar{Name: protocol.ConfigVariable, Value: literal(string(encoded))})
	container.Command = []string{path.Join(binFolder, "reprise"), "serve"}
	// A runner that is killed with its step cannot report the end of the log, so the kubelet does.
	container.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	container.VolumeMounts = append([]corev1.VolumeMount{
		{Name: binVolume, MountPath: binFolder, ReadOnly: true},
		{Name: rootVolume, MountPath: graph.RunnerRoot},
		{Name: tokenVolume, MountPath: tokenFolder, ReadOnly: true},
	}, container.VolumeMounts...)
	if slices.ContainsFunc(container.VolumeMounts, inWorkspace) {
		// The container runtime would make the folder on its way to the mount, and only root could write it.
		container.VolumeMounts = slices.Insert(container.VolumeMounts, 2,
			corev1.VolumeMount{Name: rootVolume, MountPath: graph.WorkspacePath, SubPath: path.Base(graph.WorkspacePath)})
	}
	return container
}

func inWorkspace(mount corev1.VolumeMount) bool {
	return strings.HasPrefix(mount.MountPath, graph.WorkspacePath+"/")
}

// secretDriver matches the CSI drivers that mount credentials, such as secrets-store.csi.k8s.io and
// csi.cert-manager.io. Other inline drivers mount whole buckets and shares, which must not be read.
var secretDriver = regexp.MustCompile(`(?i)secret|vault|cert-manager|spiffe|conjur|sharedresource`)

// holdsSecret reports whether the files of a volume are to be masked.
func holdsSecret(source *corev1.VolumeSource) bool {
	return source.Secret != nil || (source.CSI != nil && secretDriver.MatchString(source.CSI.Driver)) || slices.ContainsFunc(cmp.Or(source.Projected, &corev1.ProjectedVolumeSource{}).Sources,
		func(projection corev1.VolumeProjection) bool {
			return projection.Secret != nil || projection.ServiceAccountToken != nil || projection.PodCertificate != nil
		})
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
