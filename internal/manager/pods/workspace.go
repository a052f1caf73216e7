package pods

import (
	"cmp"
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// workspaceFolder is the workspace's place in the root volume.
var workspaceFolder = path.Base(graph.WorkspacePath)

// workspaceSource returns the source of the root volume.
func workspaceSource(spec *v1alpha1.WorkspaceVolume) corev1.VolumeSource {
	spec = cmp.Or(spec.DeepCopy(), &v1alpha1.WorkspaceVolume{})
	if spec.Ephemeral == nil {
		empty := cmp.Or(spec.EmptyDir, &corev1.EmptyDirVolumeSource{})
		empty.SizeLimit = cmp.Or(spec.Size, empty.SizeLimit)
		return corev1.VolumeSource{EmptyDir: empty}
	}
	claim := cmp.Or(spec.Ephemeral.VolumeClaimTemplate, &corev1.PersistentVolumeClaimTemplate{})
	if len(claim.Spec.AccessModes) == 0 {
		claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	if spec.Size != nil {
		claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: *spec.Size}
	}
	return corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{VolumeClaimTemplate: claim}}
}

// requestWorkspace has the scheduler find room for a workspace on the node's disk, unless the step
// says itself how much ephemeral storage it needs.
func requestWorkspace(resources *corev1.ResourceRequirements, spec *v1alpha1.WorkspaceVolume) {
	empty := workspaceSource(spec).EmptyDir
	if empty == nil || empty.SizeLimit == nil || empty.Medium != corev1.StorageMediumDefault ||
		!resources.Requests.StorageEphemeral().IsZero() || !resources.Limits.StorageEphemeral().IsZero() {
		return
	}
	if resources.Requests == nil {
		resources.Requests = corev1.ResourceList{}
	}
	resources.Requests[corev1.ResourceEphemeralStorage] = *empty.SizeLimit
}

// withWorkspace returns a container of the spec, with its mounts of the workspace led to the root volume.
func withWorkspace(container corev1.Container, shape *graph.Shape) corev1.Container {
	container = *container.DeepCopy()
	for i := range container.VolumeMounts {
		mount := &container.VolumeMounts[i]
		if !shape.IsWorkspace(*mount) {
			continue
		}
		// The paths are not cleaned, so that the API server still rejects "..".
		switch mount.Name = rootVolume; {
		case mount.SubPathExpr != "":
			mount.SubPathExpr = workspaceFolder + "/" + mount.SubPathExpr
		case mount.SubPath != "":
			mount.SubPath = workspaceFolder + "/" + mount.SubPath
		default:
			mount.SubPath = workspaceFolder
		}
	}
	return container
}
