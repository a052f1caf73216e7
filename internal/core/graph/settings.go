package graph

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	defaultBackoff       = time.Second
	defaultMaxBackoff    = 5 * time.Minute
	defaultInterruptions = 3

	maxSettingsSize = 32 << 20
	// bytesPerInstruction is what a compiled pauseOn pattern weighs.
	bytesPerInstruction = 40
)

// settingsID is equal for steps that can share their compiled settings.
type settingsID struct {
	defaults *layer
	own      string
	traits   traits
}

func (c *compiler) compileSettings(at place, own *v1alpha1.Settings, defaults *layer, traits traits) *Settings {
	id := settingsID{defaults, string(expr.Encode(own)), traits}
	if c.settings[id] == nil {
		c.settings[id] = settingsOf(at, own, defaults.merged, traits)
	}
	return c.settings[id]
}

// weigh returns about how many bytes settings take when they are compiled.
func weigh(settings *v1alpha1.Settings, encoded []byte) int64 {
	total := int64(len(encoded))
	for _, rule := range settings.PauseOn {
		total += bytesPerInstruction * expr.PatternSize(rule.Match)
	}
	return total
}

func settingsOf(at place, own, defaults *v1alpha1.Settings, traits traits) *Settings {
	checkSettings(at, own)
	merged := withDefaults(own, defaults)
	launch := launchOf(merged)
	traits.Entrypoint = traits.Entrypoint || launch.Wrap
	settings := &Settings{
		Launch: launch, variables: merged.Env,
		Requires: merged.Requires,
		Caches:   cachesOf(at.child("caches"), merged),
		Timeout:  lenient(merged.Timeout),
		Retry:    stepRetryOf(merged),
		LongStep: longStepOf(merged),
		Shape:    shapeOf(at, merged, traits),
		parts:    settingsParts(merged, launch),
	}
	for _, variable := range merged.Env {
		if variable.ValueFrom == nil {
			settings.Env = append(settings.Env, variable.Name+"="+variable.Value)
		}
	}
	for _, rule := range merged.PauseOn {
		match, _ := regexp.Compile("(?m)" + rule.Match) // checkSettings reports the error
		settings.PauseOn = append(settings.PauseOn, PauseRule{
			Match: match, ExitCodes: rule.ExitCodes, Always: rule.Always,
			Reason: cmp.Or(rule.Reason, v1alpha1.ReasonBudget), Wait: lenient(rule.Wait), MaxPauses: int(cmp.Or(rule.MaxPauses, defaultMaxPauses)),
		})
	}
	if settings.Retry.MaxMemory > 0 && settings.Shape.Memory() == 0 && !traits.MemoryUnknown {
		at.child("retry", "maxMemory").report("there is no memory to double; set resources.limits.memory")
	}
	settings.ProbeKey = probeKey(settings)
	return settings
}

func launchOf(merged *v1alpha1.Settings) protocol.Launch {
	launch := protocol.Launch{Wrap: merged.Entrypoint == v1alpha1.EntrypointWrap, ExpandEnv: ptr.Deref(merged.ExpandEnv, false)}
	if dir := path.Clean(merged.WorkingDir); dir != "." {
		launch.WorkingDir = dir
	}
	return launch
}

// lenient parses a duration and ignores errors, which checkSettings has reported where they were written.
func lenient(text v1alpha1.Duration) time.Duration {
	parsed, _ := text.Parse()
	return parsed
}

func retryOf(spec *v1alpha1.Retry) Retry {
	if spec == nil {
		return Retry{Attempts: 1}
	}
	retry := Retry{
		Attempts:      int(cmp.Or(spec.Attempts, 1)),
		Interruptions: int(ptr.Deref(spec.Interruptions, defaultInterruptions)),
		Backoff:       defaultBackoff,
		ExitCodes:     spec.ExitCodes,
	}
	if spec.MaxMemory != nil {
		retry.MaxMemory = spec.MaxMemory.Value()
	}
	if spec.Backoff != "" {
		retry.Backoff = lenient(spec.Backoff)
	}
	retry.MaxBackoff = max(defaultMaxBackoff, retry.Backoff)
	if spec.MaxBackoff != "" {
		retry.MaxBackoff = lenient(spec.MaxBackoff)
	}
	return retry
}

// withDefaults lays a step's settings over the defaults, field by field. Its Pod is never nil.
func withDefaults(own, defaults *v1alpha1.Settings) *v1alpha1.Settings {
	defaults = cmp.Or(defaults, &v1alpha1.Settings{})
	ownPod, defaultPod := cmp.Or(own.Pod, &v1alpha1.Pod{}), cmp.Or(defaults.Pod, &v1alpha1.Pod{})
	merged := defaults.DeepCopy()
	merged.Pod = defaultPod.DeepCopy()
	clearReplaced(merged, own)
	_ = json.Unmarshal(expr.Encode(own), merged) // what a type encodes it also decodes

	// Decoding would blend the elements of lists by position, so each is set here.
	merged.Env = byName(defaults.Env, own.Env, func(v corev1.EnvVar) string { return v.Name })
	merged.EnvFrom = byName(defaults.EnvFrom, own.EnvFrom, byValue)
	merged.VolumeMounts = byName(defaults.VolumeMounts, own.VolumeMounts, func(m corev1.VolumeMount) string { return m.MountPath })
	merged.Requires = byName(defaults.Requires, own.Requires, byValue)
	merged.Caches = byName(defaults.Caches, own.Caches, func(c v1alpha1.Cache) string { return c.Name })
	merged.PauseOn = slices.Concat(own.PauseOn, defaults.PauseOn)
	pod := merged.Pod
	pod.Affinity = cmp.Or(ownPod.Affinity, defaultPod.Affinity)
	pod.DNSConfig = cmp.Or(ownPod.DNSConfig, defaultPod.DNSConfig)
	pod.Workspace = cmp.Or(ownPod.Workspace, defaultPod.Workspace)
	pod.HostAliases = byName(defaultPod.HostAliases, ownPod.HostAliases, byValue)
	pod.ResourceClaims = byName(defaultPod.ResourceClaims, ownPod.ResourceClaims, func(c corev1.PodResourceClaim) string { return c.Name })
	pod.InitContainers = byName(defaultPod.InitContainers, ownPod.InitContainers, func(c corev1.Container) string { return c.Name })
	pod.Volumes = byName(defaultPod.Volumes, ownPod.Volumes, func(v corev1.Volume) string { return v.Name })
	pod.Sidecars = byName(defaultPod.Sidecars, ownPod.Sidecars, func(c corev1.Container) string { return c.Name })
	pod.ImagePullSecrets = byName(defaultPod.ImagePullSecrets, ownPod.ImagePullSecrets, byValue)
	pod.Tolerations = byName(defaultPod.Tolerations, ownPod.Tolerations, byValue)
	pod.TopologySpreadConstraints = byName(defaultPod.TopologySpreadConstraints, ownPod.TopologySpreadConstraints,
		func(c corev1.TopologySpreadConstraint) string { return c.TopologyKey })
	return merged
}

// clearReplaced removes the defaults that a step's own value replaces whole. Blending them field by
// field would mix the alternatives of a union, or unrelated elements of a list.
func clearReplaced(defaults, own *v1alpha1.Settings) {
	clearIf(own.Usage != nil, &defaults.Usage)
	if base, over := defaults.SecurityContext, own.SecurityContext; base != nil && over != nil {
		clearIf(over.SeccompProfile != nil, &base.SeccompProfile)
		clearIf(over.AppArmorProfile != nil, &base.AppArmorProfile)
	}
	if base, over := defaults.Pod.SecurityContext, cmp.Or(own.Pod, &v1alpha1.Pod{}).SecurityContext; base != nil && over != nil {
		clearIf(over.SeccompProfile != nil, &base.SeccompProfile)
		clearIf(over.AppArmorProfile != nil, &base.AppArmorProfile)
		clearIf(len(over.Sysctls) > 0, &base.Sysctls)
	}
	if base, over := defaults.Resources, own.Resources; base != nil && over != nil {
		clearIf(len(over.Claims) > 0, &base.Claims)
	}
}

func clearIf[T any](replaced bool, field *T) {
	if replaced {
		*field = *new(T)
	}
}

// byName joins two lists. A later element takes the place of an earlier one with the same name.
func byName[T any](defaults, own []T, name func(T) string) []T {
	var merged []T
	places := map[string]int{}
	for _, element := range slices.Concat(defaults, own) {
		if i, taken := places[name(element)]; taken {
			merged[i] = element
			continue
		}
		places[name(element)] = len(merged)
		merged = append(merged, element)
	}
	return merged
}

func byValue[T any](element T) string { return string(expr.Encode(element)) }

// checkSettings checks what can be judged before the defaults are applied.
func checkSettings(at place, settings *v1alpha1.Settings) {
	duration(at.child("timeout"), settings.Timeout)
	checkLongStep(at, &settings.LongStep)
	if retry := settings.Retry; retry != nil {
		duration(at.child("retry", "backoff"), retry.Backoff)
		duration(at.child("retry", "maxBackoff"), retry.MaxBackoff)
	}
	if dir := path.Clean(settings.WorkingDir); dir == ".." || strings.HasPrefix(dir, "../") {
		at.child("workingDir").report("%q leaves the workspace; write a path inside it, or an absolute one", settings.WorkingDir)
	}
	checkCaches(at.child("caches"), settings.Caches)
	for i, variable := range settings.Env {
		checkVariable(at.child("env").index(i), variable)
	}
	for i, rule := range settings.PauseOn {
		checkPauseRule(at.child("pauseOn").index(i), rule)
	}
	if pod := settings.Pod; pod != nil {
		duration(at.child("pod", "startDeadline"), pod.StartDeadline)
		checkWorkspaceVolume(at.child("pod", "workspace"), pod.Workspace)
		for _, name := range slices.Sorted(maps.Keys(pod.Labels)) {
			faults := append(validation.IsQualifiedName(name), validation.IsValidLabelValue(pod.Labels[name])...)
			if strings.HasPrefix(name, v1alpha1.GroupVersion.Group+"/") {
				faults = append(faults, "labels of this domain belong to Reprise")
			}
			if len(faults) > 0 {
				at.child("pod", "labels", name).report("%s", faults[0])
			}
		}
	}
}

func checkWorkspaceVolume(at place, volume *v1alpha1.WorkspaceVolume) {
	if volume == nil {
		return
	}
	sized := volume.EmptyDir != nil && volume.EmptyDir.SizeLimit != nil
	if claim := volume.Ephemeral; claim != nil && claim.VolumeClaimTemplate != nil {
		sized = !claim.VolumeClaimTemplate.Spec.Resources.Requests.Storage().IsZero()
	}
	switch {
	case volume.EmptyDir != nil && volume.Ephemeral != nil:
		at.report("a workspace has emptyDir or ephemeral, not both")
	case volume.Size != nil && volume.Size.Sign() <= 0:
		at.child("size").report("%s is no room at all; write a size such as 50Gi", volume.Size)
	case volume.Size != nil && sized:
		at.child("size").report("the volume has a size of its own; give it only once")
	case volume.Size == nil && volume.Ephemeral != nil && !sized:
		at.child("size").report("an ephemeral volume needs a size, such as 50Gi")
	}
}

func checkVariable(at place, variable corev1.EnvVar) {
	if faults := validation.IsRelaxedEnvVarName(variable.Name); len(faults) > 0 {
		at.child("name").report("%s", faults[0])
	}
	checkNotReserved(at.child("name"), variable.Name)
	if variable.Value != "" && variable.ValueFrom != nil {
		at.report("a variable has value or valueFrom, not both")
	}
}

func checkNotReserved(at place, name string) {
	if strings.HasPrefix(name, "REPRISE_") {
		at.report("variables that start with REPRISE_ belong to Reprise")
	}
}

func checkPauseRule(at place, rule v1alpha1.PauseRule) {
	if rule.Match == "" && len(rule.ExitCodes) == 0 {
		at.report("a rule needs match or exitCodes")
	}
	match, err := regexp.Compile(rule.Match)
	if err != nil {
		at.child("match").report("%v", err)
	}
	wakes := rule.Wait != "" || err != nil || match.SubexpIndex(UntilGroup) > 0
	if rule.MaxPauses > 0 && (!wakes || cmp.Or(rule.Reason, v1alpha1.ReasonBudget) != v1alpha1.ReasonBudget) {
		at.child("maxPauses").report("this counts Budget pauses that end by themselves; give the rule a wait, or its match a group named until")
	}
	if duration(at.child("wait"), rule.Wait) > 0 && cmp.Or(rule.Reason, v1alpha1.ReasonBudget) != v1alpha1.ReasonBudget {
		at.child("wait").report("only a Budget pause ends by itself")
	}
}
