package graph

import (
	"path"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/internal/core/cache"
)

// SecretDriver matches the CSI drivers that mount credentials, such as secrets-store.csi.k8s.io and
// csi.cert-manager.io. Other inline drivers mount whole buckets and shares, which must not be read.
var SecretDriver = regexp.MustCompile(`(?i)secret|vault|cert-manager|spiffe|conjur|sharedresource`)

// Secrets names the credentials that the containers of the step's pod can read. Those of the run's repository
// count only for an effect, since the checkout leaves nothing of them in the files.
func (s *Step) Secrets() cache.Secrets {
	shape, found := s.Shape, cache.Secrets(nil)
	for _, container := range shape.containers() {
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
				found = append(found, path.Join(from.SecretKeyRef.Name, from.SecretKeyRef.Key))
			}
		}
		for _, from := range container.EnvFrom {
			if from.SecretRef != nil {
				found = append(found, from.SecretRef.Name)
			}
		}
		for _, mount := range container.VolumeMounts {
			if source := shape.Volume(mount.Name); source != nil && (s.Effect || mount.MountPath != GitSecretPath) {
				found = append(found, shape.secretsIn(source)...)
			}
		}
	}
	if ptr.Deref(shape.Pod.AutomountServiceAccountToken, shape.Pod.ServiceAccountName != "") {
		found = append(found, shape.accountToken())
	}
	return cache.Secrets(nil).With(found)
}

func (s *Shape) accountToken() string {
	if s.Pod.ServiceAccountName == "" {
		return "serviceaccount:default"
	}
	return "serviceaccount:" + s.Pod.ServiceAccountName
}

func (s *Shape) secretsIn(source *corev1.VolumeSource) (found []string) {
	add := func(name string, items []corev1.KeyToPath) {
		if len(items) == 0 {
			found = append(found, name)
		}
		for _, item := range items {
			found = append(found, path.Join(name, item.Key))
		}
	}
	if source.Secret != nil {
		add(source.Secret.SecretName, source.Secret.Items)
	}
	if source.CSI != nil && SecretDriver.MatchString(source.CSI.Driver) {
		found = append(found, "csi:"+string(Digest(source.CSI)[:16]))
	}
	for _, projection := range ptr.Deref(source.Projected, corev1.ProjectedVolumeSource{}).Sources {
		if projection.Secret != nil {
			add(projection.Secret.Name, projection.Secret.Items)
		}
		if projection.ServiceAccountToken != nil || projection.PodCertificate != nil {
			found = append(found, s.accountToken())
		}
	}
	return found
}
