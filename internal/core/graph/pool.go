package graph

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
)

const (
	defaultPodAge = 10 * time.Minute
	leastPodAge   = time.Minute
)

// Pool is a RunnerPool's spec, compiled.
type Pool struct {
	Size   int
	MaxAge time.Duration
	Shape  *Shape
	// Secrets lists what the pod reads of Secrets, sorted by name.
	Secrets []SecretRead
	// Tagged says that one of the pod's images is named without a digest, so that the name may come to mean another.
	Tagged bool
}

// SecretRead is one key of a Secret, or all of it if Key is empty.
type SecretRead struct{ Name, Key string }

// CompilePool compiles a pool's spec. It returns nil if there are problems.
func CompilePool(spec *v1alpha1.RunnerPoolSpec) (*Pool, Problems) {
	var problems Problems
	at := specRoot(&problems)
	shape := settingsOf(at.child("defaults"), &spec.Defaults, nil, traits{}).Shape
	pool := &Pool{
		Size: int(spec.Size), MaxAge: defaultPodAge, Shape: shape, Secrets: shape.secretReads(shape.Container),
		Tagged: slices.ContainsFunc(shape.containers(), func(c corev1.Container) bool { return !strings.Contains(c.Image, "@") }),
	}
	if spec.MaxAge != "" {
		if pool.MaxAge = duration(at.child("maxAge"), spec.MaxAge); pool.MaxAge < leastPodAge {
			at.child("maxAge").report("pods would be replaced all the time; write at least 1m")
		}
	}
	if pool.checkCanWait(at.child("defaults")); len(problems) > 0 {
		return nil, problems
	}
	return pool, nil
}

// MayServe reports whether a step of a run has the pool's pod settings, or may turn out to once `set` has given them.
func (p *Pool) MayServe(run *Graph) bool {
	id, seen := p.Shape.PodID(), map[*Shape]bool{}
	for step := range run.Walk(nil) {
		if step.Settings == nil || step.Shape == nil || seen[step.Shape] {
			continue
		}
		if seen[step.Shape] = true; len(step.Set) > 0 || step.Shape.PodID() == id {
			return true
		}
	}
	return false
}

// checkCanWait reports the settings that need a run before the pod starts, or whose changes a waiting pod would miss.
func (p *Pool) checkCanWait(at place) {
	for _, container := range p.Shape.containers() {
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.FieldRef != nil && strings.Contains(from.FieldRef.FieldPath, v1alpha1.GroupVersion.Group+"/") {
				at.child("env").report("%s would be set before the pod has a run; read $REPRISE_RUN in the step", variable.Name)
			}
		}
	}
	for _, container := range p.Shape.companions() {
		if p.Shape.mountsWorkspace(container) {
			at.child("pod").report("container %q mounts the workspace, and a waiting pod has no run's files; such steps cannot use a pool", container.Name)
		}
		for _, read := range p.Shape.secretReads(container) {
			if !slices.Contains(p.Secrets, read) && !slices.Contains(p.Secrets, SecretRead{Name: read.Name}) {
				at.child("pod").report("container %q reads more of the Secret %s than the step does, so the runner could not notice a change; "+
					"give the step the same keys, or use no pool", container.Name, read.Name)
			}
		}
	}
}

// PodID is equal for shapes that make the same pod. ID also keeps apart the steps that must not use a pod one after
// the other, which does not matter for a pod that no step has used.
func (s *Shape) PodID() content.Digest {
	pod := *s
	pod.ID, pod.FallbackResources = "", nil
	return Digest(pod)
}

// secretReads lists exactly what a container is given of Secrets.
func (s *Shape) secretReads(container corev1.Container) (reads []SecretRead) {
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			reads = append(reads, SecretRead{from.SecretKeyRef.Name, from.SecretKeyRef.Key})
		}
	}
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			reads = append(reads, SecretRead{Name: from.SecretRef.Name})
		}
	}
	for _, mount := range container.VolumeMounts {
		source := cmp.Or(s.Volume(mount.Name), &corev1.VolumeSource{})
		if source.Secret != nil {
			reads = append(reads, mountedKeys(source.Secret.SecretName, source.Secret.Items, mount.SubPath)...)
		}
		for _, projection := range cmp.Or(source.Projected, &corev1.ProjectedVolumeSource{}).Sources {
			if projection.Secret != nil {
				reads = append(reads, mountedKeys(projection.Secret.Name, projection.Secret.Items, mount.SubPath)...)
			}
		}
	}
	slices.SortFunc(reads, func(a, b SecretRead) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key)) })
	return slices.Compact(reads)
}

// mountedKeys lists the keys of a Secret that a mount shows.
func mountedKeys(secret string, items []corev1.KeyToPath, subPath string) (reads []SecretRead) {
	if len(items) == 0 {
		return []SecretRead{{secret, subPath}}
	}
	for _, item := range items {
		if subPath == "" || strings.HasPrefix(item.Path+"/", subPath+"/") {
			reads = append(reads, SecretRead{secret, item.Key})
		}
	}
	return reads
}
