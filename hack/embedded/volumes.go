package embedded

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

const (
	// runnerVolume is where the pod's init container would copy the runner, as runnerName.
	runnerVolume = "reprise-bin"
	runnerName   = "reprise"

	// tokenLifetime spares the node renewing tokens. They still end with their pod.
	tokenLifetime = 30 * 24 * time.Hour
)

func (s *sandbox) volumeDir(name string) string {
	return filepath.Join(s.dir, "volumes", name)
}

// setUpVolumes makes the pod's volumes anew. Only those that followsLabels picks are ever refreshed.
func (s *sandbox) setUpVolumes(ctx context.Context, runner string) error {
	if err := removeTree(s.dir); err != nil {
		return err
	}
	for _, volume := range s.pod.Spec.Volumes {
		if err := s.setUpVolume(ctx, volume, runner); err != nil {
			return fmt.Errorf("MountVolume.SetUp failed for volume %q : %w", volume.Name, err)
		}
	}
	return nil
}

func (s *sandbox) setUpVolume(ctx context.Context, volume corev1.Volume, runner string) error {
	out := folder{dir: s.volumeDir(volume.Name)}
	if err := os.MkdirAll(out.dir, 0o755); err != nil {
		return err
	}
	switch {
	case volume.Name == runnerVolume:
		return os.Link(runner, filepath.Join(out.dir, runnerName))
	case volume.EmptyDir != nil, volume.Ephemeral != nil:
		return nil
	case volume.Secret != nil:
		v := volume.Secret
		return s.projectKeys(ctx, out.withMode(v.DefaultMode), source{secretKind, v.SecretName, v.Optional}, v.Items)
	case volume.ConfigMap != nil:
		v := volume.ConfigMap
		return s.projectKeys(ctx, out.withMode(v.DefaultMode), source{configMapKind, v.Name, v.Optional}, v.Items)
	case volume.DownwardAPI != nil:
		return s.projectFields(out.withMode(volume.DownwardAPI.DefaultMode), volume.DownwardAPI.Items)
	case followsLabels(volume):
		return s.writeVersion(ctx, out.dir, volume.Projected)
	case volume.Projected != nil:
		return s.projectAll(ctx, out, volume.Projected)
	}
	return errors.New("the embedded node has only emptyDir, ephemeral, secret, configMap, downwardAPI and projected volumes")
}

func (s *sandbox) projectAll(ctx context.Context, out folder, source *corev1.ProjectedVolumeSource) error {
	for _, projection := range source.Sources {
		if err := s.project(ctx, out.withMode(source.DefaultMode), projection); err != nil {
			return err
		}
	}
	return nil
}

func (s *sandbox) project(ctx context.Context, out folder, p corev1.VolumeProjection) error {
	switch {
	case p.Secret != nil:
		return s.projectKeys(ctx, out, source{secretKind, p.Secret.Name, p.Secret.Optional}, p.Secret.Items)
	case p.ConfigMap != nil:
		return s.projectKeys(ctx, out, source{configMapKind, p.ConfigMap.Name, p.ConfigMap.Optional}, p.ConfigMap.Items)
	case p.DownwardAPI != nil:
		return s.projectFields(out, p.DownwardAPI.Items)
	case p.ServiceAccountToken != nil:
		return s.projectToken(ctx, out, p.ServiceAccountToken)
	}
	return errors.New("the embedded node projects only Secrets, ConfigMaps, the pod's fields and tokens")
}

// projectKeys writes the given items of a source, or with none all of its keys.
func (s *sandbox) projectKeys(ctx context.Context, out folder, origin source, items []corev1.KeyToPath) error {
	data, err := s.read(ctx, origin)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		for key := range data {
			items = append(items, corev1.KeyToPath{Key: key, Path: key})
		}
	}
	for _, item := range items {
		if value, ok := data[item.Key]; ok {
			err = out.withMode(item.Mode).write(item.Path, value)
		} else if !origin.isOptional() {
			err = fmt.Errorf("references non-existent %s key: %s", origin.kind, item.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *sandbox) projectFields(out folder, items []corev1.DownwardAPIVolumeFile) error {
	for _, item := range items {
		value, err := s.field(item.FieldRef)
		if err != nil {
			return err
		}
		if err := out.withMode(item.Mode).write(item.Path, []byte(value)); err != nil {
			return err
		}
	}
	return nil
}

func (s *sandbox) projectToken(ctx context.Context, out folder, projection *corev1.ServiceAccountTokenProjection) error {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: new(int64(tokenLifetime.Seconds())),
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: s.pod.Name, UID: s.pod.UID},
	}}
	if projection.Audience != "" {
		request.Spec.Audiences = []string{projection.Audience}
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: s.pod.Namespace, Name: s.pod.Spec.ServiceAccountName}}
	if err := s.client.SubResource("token").Create(ctx, account, request); err != nil {
		return fmt.Errorf("failed to fetch token: %w", err)
	}
	return out.write(projection.Path, []byte(request.Status.Token))
}

// folder is a volume, and the mode that files written to it get.
type folder struct {
	dir  string
	mode int32
}

func (f folder) withMode(mode *int32) folder {
	return folder{dir: f.dir, mode: ptr.Deref(mode, f.mode)}
}

func (f folder) write(name string, data []byte) error {
	return writeFile(filepath.Join(f.dir, name), data, fs.FileMode(f.mode))
}
