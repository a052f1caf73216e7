package graph

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/memo"
)

// Memoize is what lets a step share its results with other runs. A zero MaxAge is no limit.
type Memoize struct {
	Version string
	MaxAge  time.Duration
}

// withheldVariable matches the variables that differ from run to run, and so are unset in a memoized step.
var withheldVariable = regexp.MustCompile(`\bREPRISE_(RUN|ATTEMPT|IDEMPOTENCY_KEY)\b`)

// setMemoize compiles a step's memoize. The step has its command and its settings.
func (s *Step) setMemoize(owner place, spec *v1alpha1.Step) {
	if s.Memoize = nil; spec.Memoize == nil {
		return
	}
	at := owner.child("memoize")
	s.Memoize = &Memoize{Version: spec.Memoize.Version, MaxAge: duration(at.child("maxAge"), spec.Memoize.MaxAge)}
	if spec.Memoize.MaxAge != "" && s.Memoize.MaxAge == 0 {
		at.child("maxAge").report("no result is that young; leave maxAge out for no limit")
	}
	if s.Effect {
		at.report("an effect must happen in every run, so it cannot be memoized")
	}
	if len(s.KeepHome) > 0 {
		at.report("no key can cover what keepHome brings from earlier steps; a step has one or the other")
	}
	if s.InHook() {
		at.report("the steps of a hook run for every event, so they cannot be memoized")
	}
	if name := withheldVariable.FindString(strings.Join(slices.Concat([]string{s.Script}, s.Command, s.Env), " ")); name != "" {
		at.report("a memoized step is not given $%s, which no key covers; pass what it needs in with", name)
	}
}

// checkCoverage reports what a memoized step could see that its key cannot cover, unless a version vouches for that.
func (s *Step) checkCoverage(owner place) {
	if s.Memoize == nil || s.Memoize.Version != "" {
		return
	}
	uncovered := s.Shape.uncovered()
	if len(s.Services) > 0 {
		uncovered = "the state of service " + s.Services[0].Name
	}
	if uncovered != "" {
		owner.child("memoize").report("no key can cover %s; set memoize.version, and change it whenever that would change the result", uncovered)
	}
}

// uncovered names something that a pod's containers can see and that its spec does not pin down, or returns "".
func (s *Shape) uncovered() string {
	for _, container := range s.containers() {
		if container.Name != StepContainer && memo.PinnedDigest(container.Image) == "" {
			return fmt.Sprintf("the image of container %q, which has no digest", container.Name)
		}
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil && from.ConfigMapKeyRef == nil && from.SecretKeyRef == nil {
				return fmt.Sprintf("the variable %s, which comes from the pod", variable.Name)
			}
		}
		for _, mount := range container.VolumeMounts {
			if source := s.Volume(mount.Name); source != nil && !covered(source) {
				return fmt.Sprintf("what volume %q holds", mount.Name)
			}
		}
	}
	return ""
}

// covered reports whether a volume starts empty, or holds only an image with a digest, ConfigMaps and credentials.
func covered(source *corev1.VolumeSource) bool {
	switch {
	case source.Ephemeral != nil:
		claim := cmp.Or(source.Ephemeral.VolumeClaimTemplate, &corev1.PersistentVolumeClaimTemplate{}).Spec
		return claim.DataSource == nil && claim.DataSourceRef == nil && claim.VolumeName == "" && claim.Selector == nil
	case source.Projected != nil:
		return !slices.ContainsFunc(source.Projected.Sources, func(p corev1.VolumeProjection) bool {
			return p.ConfigMap == nil && p.Secret == nil && p.ServiceAccountToken == nil
		})
	case source.Image != nil:
		return memo.PinnedDigest(source.Image.Reference) != ""
	default:
		return source.EmptyDir != nil || source.ConfigMap != nil || source.Secret != nil
	}
}

// MemoParts returns the parts of a memoized task's key that follow from its path, its definition and its values.
func (s *Step) MemoParts(path string, with map[string][]byte) memo.Parts {
	parts := memo.Parts{}
	for _, part := range slices.Concat(s.parts, s.surroundings()) {
		// A condition is not seen. The image and the files count by their content, and not by their names.
		if part.field != FieldWhen && part.field != memo.Image && part.field != memo.Files {
			parts.Add(part.field, []byte(part.value))
		}
	}
	for _, binding := range s.With {
		parts.Add("with."+binding.Name, with[binding.Name])
	}
	parts.Add("path", []byte(path))
	if digest := memo.PinnedDigest(s.Shape.Container.Image); digest != "" {
		parts.Add(memo.Image, []byte(digest))
	}
	return parts
}

// surroundings returns the settings that a step can tell, and that a run may change without losing the step's result.
func (s *Step) surroundings() []part {
	pod := s.Shape.Pod
	parts := appendPart(nil, "securityContext", s.Shape.Container.SecurityContext)
	parts = appendPart(parts, "Secrets", s.Secrets())
	parts = appendPart(parts, "pod.serviceAccountName", pod.ServiceAccountName)
	parts = appendPart(parts, "pod.securityContext", pod.SecurityContext)
	parts = appendPart(parts, "pod.dnsPolicy", pod.DNSPolicy)
	parts = appendPart(parts, "pod.dnsConfig", pod.DNSConfig)
	parts = appendPart(parts, "pod.hostAliases", pod.HostAliases)
	// These choose the processor and the kernel. One digest can stand for the images of several platforms.
	parts = appendPart(parts, "pod.nodeSelector", pod.NodeSelector)
	parts = appendPart(parts, "pod.affinity", cmp.Or(pod.Affinity, &corev1.Affinity{}).NodeAffinity)
	parts = appendPart(parts, "pod.runtimeClassName", pod.RuntimeClassName)
	for _, container := range s.Shape.companions() {
		container.Resources = corev1.ResourceRequirements{}
		parts = appendPart(parts, "container "+container.Name, container)
	}
	for i, rule := range s.PauseOn {
		if rule.Always { // it can turn a success into a pause
			parts = appendPart(parts, fmt.Sprint("pauseOn.", i), []any{rule.Match, rule.ExitCodes})
		}
	}
	return parts
}

// ImageProbe returns a step whose pod has this step's image, and no more of its settings than it takes to start
// on the same nodes. If that is all that the step has, it can go on in the same pod.
func (s *Step) ImageProbe() *Step {
	own, pod := s.Shape.Container, s.Shape.Pod
	pod.InitContainers, pod.Sidecars, pod.Volumes, pod.ResourceClaims, pod.Workspace = nil, nil, nil, nil, nil
	shape := &Shape{
		Container: corev1.Container{Name: own.Name, Image: own.Image, ImagePullPolicy: own.ImagePullPolicy, SecurityContext: own.SecurityContext},
		Pod:       pod, Reusable: true, StartDeadline: s.Shape.StartDeadline,

		FallbackResources: fallbackResources(corev1.ResourceRequirements{}, []corev1.ResourceRequirements{own.Resources}),
	}
	shape.ID = shape.identify(traits{})
	probe := *s
	probe.Settings, probe.Services = &Settings{Shape: shape}, nil
	return &probe
}
