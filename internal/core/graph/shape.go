package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// What Reprise puts in a pod, and so what a spec may not use.
const (
	// StepContainer is the name of the container in which steps run.
	StepContainer = "step"
	// OwnPrefix starts the names of the other containers and the volumes that Reprise adds.
	OwnPrefix = "reprise-"
	// OwnFolder holds the mounts that Reprise adds.
	OwnFolder = "/reprise"
	// RunnerRoot is the folder that the runner fills for each step.
	RunnerRoot = OwnFolder + "/step"
	// WorkspacePath is a step's working directory.
	WorkspacePath = RunnerRoot + "/workspace"
	// WorkspaceVolume is the name by which sidecars and init containers mount the workspace, unless
	// pod.volumes has a volume of that name.
	WorkspaceVolume = "workspace"
	// GitSecretPath is where the Secret of the run's repository is mounted.
	GitSecretPath = OwnFolder + "/git"
)

const defaultStartDeadline = 5 * time.Minute

// Shape is all of a step's settings that go into its pod. Steps of one shape can share a pod.
type Shape struct {
	// ID is equal for equal shapes, and fits a label.
	ID        string
	Container corev1.Container
	Pod       v1alpha1.Pod
	// FallbackResources are for a pod that Reprise adds, if the namespace refuses it with those of Container.
	FallbackResources *corev1.ResourceRequirements
	// Reusable says that nothing in the spec would let a step tell that the pod was used.
	Reusable      bool
	StartDeadline time.Duration
	// ConfigReads lists what the pod reads of ConfigMaps.
	ConfigReads []ConfigRead
	// ReadsEntrypoint says that the pod looks up the entrypoint of its image.
	ReadsEntrypoint bool
	// SharesWorkspace says that a sidecar or an init container mounts the workspace. The pod then
	// restores the Selection of Files before they start, and suits only work that starts from those.
	SharesWorkspace bool
	Files           content.Ref
	Selection       *protocol.Selection
}

// WithFiles returns the shape of a pod that shares a workspace with these files.
func (s *Shape) WithFiles(files content.Ref, selection *protocol.Selection) *Shape {
	shape := *s
	shape.Files, shape.Selection = files, selection
	return &shape
}

// WithoutFiles returns the shape less the containers that mount the workspace, for work that has no files for them.
func (s *Shape) WithoutFiles() *Shape {
	shape := *s
	shape.SharesWorkspace = false
	shape.Pod.InitContainers = slices.DeleteFunc(slices.Clone(s.Pod.InitContainers), s.mountsWorkspace)
	shape.Pod.Sidecars = slices.DeleteFunc(slices.Clone(s.Pod.Sidecars), s.mountsWorkspace)
	return &shape
}

func (s *Shape) mountsWorkspace(container corev1.Container) bool {
	return slices.ContainsFunc(container.VolumeMounts, s.IsWorkspace)
}

// IsWorkspace reports whether a mount of a sidecar or an init container is one of the workspace.
func (s *Shape) IsWorkspace(mount corev1.VolumeMount) bool {
	return mount.Name == WorkspaceVolume && s.Volume(mount.Name) == nil
}

// ConfigRead is one key of a ConfigMap, or all of it if Key is empty.
type ConfigRead struct{ Name, Key string }

// String returns the form in which the journal records the read.
func (r ConfigRead) String() string { return path.Join(r.Name, r.Key) }

// ParseConfigRead is the inverse of String.
func ParseConfigRead(text string) ConfigRead {
	name, key, _ := strings.Cut(text, "/")
	return ConfigRead{Name: name, Key: key}
}

// traits is what a step's pod depends on, besides its settings.
type traits struct {
	// Check keeps a check out of any pod that a producing step has used.
	Check bool
	// GitSecret is the Secret of the run's repository, if the step may use it.
	GitSecret string
	// MemoryUnknown says that `set` has yet to give the step's resources.
	MemoryUnknown bool `json:"-"`
	// Entrypoint says that the step uses its image's entrypoint.
	Entrypoint bool `json:",omitempty"`
}

func shapeOf(at place, merged *v1alpha1.Settings, traits traits) *Shape {
	shape := &Shape{
		Container: corev1.Container{
			Name: StepContainer, Image: strings.TrimSpace(merged.Image), ImagePullPolicy: merged.ImagePullPolicy,
			Env:     slices.DeleteFunc(slices.Clone(merged.Env), func(v corev1.EnvVar) bool { return v.ValueFrom == nil }),
			EnvFrom: merged.EnvFrom, Resources: ptr.Deref(merged.Resources, corev1.ResourceRequirements{}),
			VolumeMounts: slices.Clone(merged.VolumeMounts), SecurityContext: merged.SecurityContext,
		},
		Pod:           *merged.Pod,
		StartDeadline: defaultStartDeadline,

		ReadsEntrypoint: traits.Entrypoint,
	}
	shape.SharesWorkspace = slices.ContainsFunc(shape.companions(), shape.mountsWorkspace)
	if shape.Pod.StartDeadline != "" {
		shape.StartDeadline = lenient(shape.Pod.StartDeadline)
	}
	for i := range shape.Container.VolumeMounts {
		if mount := &shape.Container.VolumeMounts[i]; !path.IsAbs(mount.MountPath) {
			mount.MountPath = path.Join(WorkspacePath, mount.MountPath)
		}
	}
	shape.Reusable = ptr.Deref(shape.Pod.Reuse, true) && len(shape.companions()) == 0 && !slices.ContainsFunc(
		shape.Container.VolumeMounts, func(mount corev1.VolumeMount) bool { return keepsTraces(shape.Volume(mount.Name), mount) })
	shape.ConfigReads = configReads(shape)
	shape.ID = shape.identify(traits)
	checkShape(at, shape)
	if name := OwnPrefix + gitName; traits.GitSecret != "" {
		source := corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: traits.GitSecret}}
		shape.Pod.Volumes = append(slices.Clip(shape.Pod.Volumes), corev1.Volume{Name: name, VolumeSource: source})
		shape.Container.VolumeMounts = append(shape.Container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: GitSecretPath, ReadOnly: true})
	}
	return shape
}

func (s *Shape) identify(traits traits) string {
	return string(content.Sum(expr.Encode([]any{s.Container, s.Pod, traits}))[:16])
}

// Volume returns the source of the volume of that name, or nil.
func (s *Shape) Volume(name string) *corev1.VolumeSource {
	for i := range s.Pod.Volumes {
		if s.Pod.Volumes[i].Name == name {
			return &s.Pod.Volumes[i].VolumeSource
		}
	}
	return nil
}

// keepsTraces reports whether a mount lasts as long as the pod and the runner cannot empty it.
func keepsTraces(source *corev1.VolumeSource, mount corev1.VolumeMount) bool {
	if source == nil || mount.ReadOnly {
		return false
	}
	oneFile := mount.SubPath != "" || mount.SubPathExpr != ""
	return source.Ephemeral != nil || source.GitRepo != nil ||
		(source.CSI != nil && !ptr.Deref(source.CSI.ReadOnly, false)) || (source.EmptyDir != nil && oneFile)
}

func checkShape(at place, shape *Shape) {
	if shape.Container.Image == "" {
		at.child("image").report("no image: set it here or in spec.defaults.image")
	}
	for _, volume := range shape.Pod.Volumes {
		if strings.HasPrefix(volume.Name, OwnPrefix) {
			at.child("pod", "volumes").report("%q: names that start with %s belong to Reprise", volume.Name, OwnPrefix)
		}
	}
	checkCompanions(at.child("pod", "initContainers"), shape, shape.Pod.InitContainers)
	checkCompanions(at.child("pod", "sidecars"), shape, shape.Pod.Sidecars)
	for _, container := range shape.Pod.InitContainers {
		if container.RestartPolicy != nil {
			at.child("pod", "initContainers").report("%q has a restartPolicy; a container that runs beside the step belongs in pod.sidecars", container.Name)
		}
	}
	for _, claim := range shape.Container.Resources.Claims {
		if !slices.ContainsFunc(shape.Pod.ResourceClaims, func(c corev1.PodResourceClaim) bool { return c.Name == claim.Name }) {
			at.child("resources", "claims").report("pod.resourceClaims has no claim %q", claim.Name)
		}
	}
	if shape.Pod.DNSPolicy == corev1.DNSNone && (shape.Pod.DNSConfig == nil || len(shape.Pod.DNSConfig.Nameservers) == 0) {
		at.child("pod", "dnsPolicy").report("None needs pod.dnsConfig.nameservers")
	}
	for _, mount := range shape.Container.VolumeMounts {
		if shape.Volume(mount.Name) == nil {
			at.child("volumeMounts").report("pod.volumes has no volume %q", mount.Name)
		}
		target := path.Clean(mount.MountPath)
		if strings.HasPrefix(target+"/", OwnFolder+"/") && !strings.HasPrefix(target, WorkspacePath+"/") {
			at.child("volumeMounts").report("%s belongs to Reprise; a relative mountPath mounts inside the workspace", target)
		}
	}
}

func checkCompanions(at place, shape *Shape, containers []corev1.Container) {
	for _, container := range containers {
		if strings.HasPrefix(container.Name, OwnPrefix) || container.Name == StepContainer {
			at.report("the name %q belongs to Reprise", container.Name)
		}
		for _, mount := range container.VolumeMounts {
			if shape.Volume(mount.Name) == nil && !shape.IsWorkspace(mount) {
				at.report("pod.volumes has no volume %q", mount.Name)
			}
		}
	}
}

// companions returns the containers that the spec adds to the step's own.
func (s *Shape) companions() []corev1.Container {
	return slices.Concat(s.Pod.InitContainers, s.Pod.Sidecars)
}

func (s *Shape) containers() []corev1.Container {
	return append([]corev1.Container{s.Container}, s.companions()...)
}

func configReads(shape *Shape) []ConfigRead {
	var reads []ConfigRead
	for _, container := range shape.containers() {
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.ConfigMapKeyRef != nil {
				reads = append(reads, ConfigRead{from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Key})
			}
		}
		for _, from := range container.EnvFrom {
			if from.ConfigMapRef != nil {
				reads = append(reads, ConfigRead{Name: from.ConfigMapRef.Name})
			}
		}
		for _, mount := range container.VolumeMounts {
			reads = append(reads, mountReads(cmp.Or(shape.Volume(mount.Name), &corev1.VolumeSource{}), mount)...)
		}
	}
	return byName(nil, reads, ConfigRead.String)
}

func mountReads(source *corev1.VolumeSource, mount corev1.VolumeMount) (reads []ConfigRead) {
	add := func(name string, items []corev1.KeyToPath) {
		if len(items) == 0 {
			reads = append(reads, ConfigRead{name, mount.SubPath})
		}
		for _, item := range items {
			reads = append(reads, ConfigRead{name, item.Key})
		}
	}
	if source.ConfigMap != nil {
		add(source.ConfigMap.Name, source.ConfigMap.Items)
	}
	if source.Projected != nil {
		for _, projection := range source.Projected.Sources {
			if projection.ConfigMap != nil {
				add(projection.ConfigMap.Name, projection.ConfigMap.Items)
			}
		}
	}
	return reads
}
