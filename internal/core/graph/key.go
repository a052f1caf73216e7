package graph

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// A key covers what a task does and leaves out how it is run. Journals hold keys, so the way they
// are made must never change: a field that is unset adds nothing to one, which lets a release add
// fields and change defaults without invalidating a result.

// Key identifies what a task does.
type Key string

// Basis holds the identities of the results that a step builds on, in the order of its Needs.
type Basis []int64

// part is one field of a step in canonical form.
type part struct{ field, value string }

// Key returns the key of a task. item is ignored unless the step fans out.
func (s *Step) Key(basis Basis, item any, with map[string][]byte) Key {
	key := newKey("visit", basis, s.parts)
	if s.ForEach != nil {
		key.add("item", expr.Encode(item))
	}
	for _, binding := range s.With {
		key.add("with."+binding.Name, with[binding.Name])
	}
	return key.sum()
}

// SkipKey returns the key of the step's result when its condition is false. What it would have
// done has no bearing on that, but expressions can tell whether it would have fanned out.
func (s *Step) SkipKey(basis Basis) Key {
	key := newKey("skip", basis, []part{{FieldWhen, s.When.Source}})
	if s.HasItems() {
		key.add("forEach", nil)
	}
	return key.sum()
}

// GatherKey returns the key of a fan-out as a whole, given its items' results in order.
func (s *Step) GatherKey(basis, items Basis) Key {
	key := newKey("gather", basis, nil)
	key.add("items", expr.Encode(append(Basis{}, items...)))
	return key.sum()
}

// InputKey returns the key of the files that a group, or one of its items, starts from.
func InputKey(basis Basis) Key { return newKey("input", basis, nil).sum() }

// GroupKey returns the key of the result of a group, or of one of its items. basis holds the results of its last steps.
func GroupKey(basis Basis, outputs map[string][]byte) Key {
	key := newKey("group", basis, nil)
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		key.add("outputs."+name, outputs[name])
	}
	return key.sum()
}

func probeKey(s *Settings) Key {
	key := newKey("probe", nil, s.parts)
	key.add("requires", expr.Encode(s.Requires))
	return key.sum()
}

type keyWriter struct{ hash hash.Hash }

func newKey(kind string, basis Basis, parts []part) keyWriter {
	key := keyWriter{sha256.New()}
	key.add(kind, expr.Encode(append(Basis{}, basis...)))
	for _, part := range parts {
		key.add(part.field, []byte(part.value))
	}
	return key
}

func (k keyWriter) add(field string, value []byte) {
	_, _ = fmt.Fprintf(k.hash, "%s %d\n", field, len(value)) // a hash never fails
	k.hash.Write(value)
}

func (k keyWriter) sum() Key { return Key(fmt.Sprintf("%.16x", k.hash.Sum(nil))) }

// The fields among a step's Changes that alter more than its keys.
const (
	FieldNeeds = "needs"
	FieldWhen  = "when"
	// FieldSteps says that a step has become a group, or has ceased to be one.
	FieldSteps = "steps"
	// FieldDryRun keeps the skipped effects and the answers of a dry run from standing in a real one.
	FieldDryRun = "spec.dryRun"
)

// Changes names the fields in which s says something else than old did about what to do.
func (s *Step) Changes(old *Step) []string {
	before, after := old.definition(), s.definition()
	var fields []string
	for field := range after {
		if before[field] != after[field] {
			fields = append(fields, field)
		}
		delete(before, field)
	}
	return slices.Sorted(slices.Values(slices.AppendSeq(fields, maps.Keys(before))))
}

// definition holds the step's parts, and the text of all that reaches its keys by evaluation.
func (s *Step) definition() map[string]string {
	fields := map[string]string{}
	for _, part := range slices.Concat(s.parts, s.defaultsRead) {
		fields[part.field] = part.value
	}
	for _, need := range s.Needs {
		fields[FieldNeeds] += need.LocalName + " "
	}
	for _, binding := range s.With {
		fields[binding.Field] = binding.Expr.Source
	}
	for _, setter := range s.Set {
		if !unkeyed.MatchString(setter.Field) {
			fields[setter.Field] += setter.Expr.Source + "\n"
		}
	}
	if s.ForEach != nil {
		s.ForEach.define(fields)
	}
	if s.Group != nil {
		s.Group.define(fields)
	}
	return fields
}

func (f *ForEach) define(fields map[string]string) {
	for _, list := range f.Lists {
		fields[list.Field] = sourceOf(list.Expr) + string(expr.Encode(list.Literal))
	}
	if f.Key != nil {
		fields["forEach.key"] = f.Key.Source
	}
	if f.Exclude != nil {
		fields["forEach.matrix.exclude"] = string(expr.Encode(f.Exclude))
	}
	if f.Sequential {
		fields["forEach.sequential"] = "true"
	}
}

func (g *Group) define(fields map[string]string) {
	fields[FieldSteps] = "true"
	if g.Template != "" {
		fields["uses"] = "true"
	}
	for _, parameter := range g.Parameters {
		fields["parameters."+parameter.Name] = parameter.Type + string(expr.Encode(parameter.Default))
	}
	for _, output := range g.Outputs {
		fields[output.Field] = output.Expr.Source
	}
	if g.Loop != nil {
		fields["loop.until"] = sourceOf(g.Loop.Until)
	}
}

// ChangesValues reports whether a field among the Changes of a group can change what the expressions of its
// steps give, other than through its items.
func ChangesValues(field string) bool {
	return field == "uses" || strings.HasPrefix(field, "with.") || strings.HasPrefix(field, "parameters.")
}

func sourceOf(compiled *expr.Expr) string { return cmp.Or(compiled, &expr.Expr{}).Source }

func partsOf(step *Step) []part {
	parts := slices.Clone(step.Settings.parts)
	parts = appendPart(parts, "run", step.Script)
	if step.ImageEntrypoint {
		// As one text, because a list that is empty would add nothing.
		parts = appendPart(parts, "args", string(expr.Encode(append([]string{}, step.Command...))))
	} else {
		parts = appendPart(parts, "command", step.Command)
	}
	parts = appendPart(parts, FieldWhen, sourceOf(step.When))
	if (step.Effect || step.Ask != nil) && step.Scope.Graph.Workflow.DryRun {
		parts = appendPart(parts, FieldDryRun, true)
	}
	if step.Ask != nil {
		parts = appendPart(parts, "ask.question", step.Ask.Question)
		parts = appendPart(parts, "ask.approvers", step.Ask.Approvers)
		return appendPart(parts, fieldChoices, step.Ask.Choices)
	}
	for _, service := range step.Services {
		parts = append(parts, service.parts...)
	}
	if step.Files != nil {
		parts = appendPart(parts, "files", string(expr.Encode(step.Files))) // as one text, like args
	}
	if step.Memoize != nil {
		parts = appendPart(appendPart(parts, "memoize", true), "memoize.version", step.Memoize.Version)
	}
	parts = appendPart(parts, "mustChange", step.MustChange)
	if step.Check != nil {
		parts = appendPart(parts, "check", []any{"check", step.Check.Check})
	}
	for _, output := range step.Outputs {
		parts = appendPart(parts, "outputs."+output.Name, output)
	}
	slices.SortFunc(parts, func(a, b part) int { return strings.Compare(a.field, b.field) })
	return parts
}

func settingsParts(merged *v1alpha1.Settings, launch protocol.Launch) []part {
	volumes := &Shape{Pod: *merged.Pod}
	parts := containerParts("", volumes, corev1.Container{
		Image: strings.TrimSpace(merged.Image), Env: merged.Env, EnvFrom: merged.EnvFrom, VolumeMounts: merged.VolumeMounts,
		WorkingDir: launch.WorkingDir,
	})
	if launch.Wrap {
		parts = appendPart(parts, "entrypoint", v1alpha1.EntrypointWrap)
	}
	if launch.ExpandEnv {
		// A value can refer only to those before it, so their order counts.
		parts = appendPart(parts, "expandEnv", []any{true, merged.Env})
	}
	parts = appendPart(parts, "keepHome", homePaths(merged.KeepHome))
	var order []string
	for _, container := range merged.Pod.InitContainers {
		order = append(order, container.Name)
		parts = append(parts, containerParts("pod.initContainers."+container.Name+".", volumes, container)...)
	}
	parts = appendPart(parts, "pod.initContainers", order)
	for _, sidecar := range merged.Pod.Sidecars {
		parts = append(parts, containerParts("pod.sidecars."+sidecar.Name+".", volumes, sidecar)...)
	}
	return parts
}

func containerParts(prefix string, shape *Shape, container corev1.Container) []part {
	parts := appendPart(nil, prefix+"image", container.Image)
	parts = appendPart(parts, prefix+"command", container.Command)
	parts = appendPart(parts, prefix+"args", container.Args)
	parts = appendPart(parts, prefix+"workingDir", container.WorkingDir)
	parts = appendPart(parts, prefix+"envFrom", container.EnvFrom)
	for _, variable := range container.Env {
		parts = appendPart(parts, prefix+"env."+variable.Name, variable)
	}
	for _, mount := range container.VolumeMounts {
		source := shape.Volume(mount.Name)
		if source != nil && (source.EmptyDir != nil || source.Ephemeral != nil) {
			source = nil // the size and medium of an empty volume are resources
		}
		parts = appendPart(parts, prefix+"volumeMounts."+mount.MountPath, []any{mount, source})
	}
	return parts
}

func appendPart(parts []part, field string, value any) []part {
	if value = prune(canonical(value)); value == nil {
		return parts
	}
	return append(parts, part{field, string(content.Sum(expr.Encode(value)))})
}

// canonical returns a Go value as a JSON value, which has one encoding whatever the order of a
// struct's fields or the spelling of free-form JSON in it.
func canonical(value any) any {
	decoded, _ := protocol.DecodeJSON(expr.Encode(value))
	return decoded
}

// prune drops what is unset from a JSON value, and returns nil if nothing is left.
func prune(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if value[name] = prune(member); value[name] == nil {
				delete(value, name)
			}
		}
		if len(value) == 0 {
			return nil
		}
	case []any:
		for i, element := range value {
			value[i] = prune(element)
		}
		if len(value) == 0 {
			return nil
		}
	case string:
		if value == "" {
			return nil
		}
	}
	return value
}
