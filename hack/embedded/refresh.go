package embedded

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// dataLink leads to the current version of a volume that is refreshed, as it does under a kubelet.
const dataLink = "..data"

// followsLabels reports whether a volume is written anew when its pod's labels change.
func followsLabels(volume corev1.Volume) bool {
	return volume.Projected != nil && slices.ContainsFunc(volume.Projected.Sources, func(p corev1.VolumeProjection) bool { return p.DownwardAPI != nil })
}

// refreshVolumes writes those volumes anew that follow the pod's labels.
func (s *sandbox) refreshVolumes(ctx context.Context) error {
	for _, volume := range s.pod.Spec.Volumes {
		if followsLabels(volume) {
			if err := s.writeVersion(ctx, s.volumeDir(volume.Name), volume.Projected); err != nil {
				return err
			}
		}
	}
	return nil
}

// writeVersion gives a volume new content all at once.
func (s *sandbox) writeVersion(ctx context.Context, dir string, source *corev1.ProjectedVolumeSource) error {
	version, err := os.MkdirTemp(dir, "..version")
	if err != nil {
		return err
	}
	if err := s.projectAll(ctx, folder{dir: version}, source); err != nil {
		return err
	}
	link := version + ".link"
	if err := errors.Join(os.Symlink(filepath.Base(version), link), os.Rename(link, filepath.Join(dir, dataLink))); err != nil {
		return err
	}
	entries, err := os.ReadDir(version)
	for _, entry := range entries {
		if err := os.Symlink(filepath.Join(dataLink, entry.Name()), filepath.Join(dir, entry.Name())); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return err
}
