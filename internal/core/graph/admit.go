package graph

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Admit is CompileSpec for a spec that a run is asked to accept. It also rejects what compiles but is
// almost surely a mistake, unless the run has already accepted it. accepted may be nil.
//
// A new rule belongs among the mistakes and not among the problems, because Compile must go on loading
// every stored workflow.
func Admit(spec *v1alpha1.WorkflowRunSpec, accepted *Graph, environment Environment) (*Graph, Problems) {
	graph, problems := CompileSpec(spec, environment)
	if problems != nil {
		return nil, problems
	}
	known := map[Problem]bool{}
	if accepted != nil {
		for _, mistake := range accepted.mistakes {
			known[mistake.withoutIndex()] = true
		}
	}
	if problems = slices.DeleteFunc(slices.Clone(graph.mistakes), func(mistake Problem) bool { return known[mistake.withoutIndex()] }); len(problems) > 0 {
		return nil, problems.distinct()
	}
	return graph, nil
}

// withoutIndex returns a problem in a form that stays the same when steps are added before its own.
func (p Problem) withoutIndex() Problem {
	if p.Step != "" {
		_, p.Field, _ = strings.Cut(p.Field, "]")
	}
	return p
}

// findPipelineMistakes finds keys that YAML has changed, and refs that are no branch.
func findPipelineMistakes(at place, pipeline *v1alpha1.Pipeline) {
	findKeyMistakes(at.child("budget"), pipeline.Budget)
	for i, hook := range pipeline.Hooks {
		findKeyMistakes(at.child("hooks").index(i).child("with"), hook.With)
	}
	git := cmp.Or(pipeline.Git, &v1alpha1.Git{})
	for _, field := range [][2]string{{"url", git.URL}, {"branch", git.Branch}, {"base", git.Base}, {"revision", git.Revision}} {
		// A value that set has given is data, and a branch may have any name.
		if pipeline.Set["git"]+pipeline.Set["git."+field[0]] == "" {
			findUnsetExpression(at.child("git", field[0]), "git."+field[0], field[1])
		}
		if _, err := protocol.BranchName(field[1]); err != nil && (field[0] == "branch" || field[0] == "base") {
			at.child("git", field[0]).reportMistake("%v", err)
		}
	}
}

func findStepMistakes(at place, step *v1alpha1.Step) {
	findKeyMistakes(at.child("with"), step.With)
	findSettingsMistakes(at, &step.Settings)
}

func findSettingsMistakes(at place, settings *v1alpha1.Settings) {
	path := "image"
	if strings.HasSuffix(at.path.String(), ".defaults") {
		path = "defaults.image"
	}
	findUnsetExpression(at.child("image"), path, settings.Image)
	findKeyMistakes(at.child("budget"), settings.Budget)
	if pod := settings.Pod; pod != nil {
		findKeyMistakes(at.child("pod", "labels"), pod.Labels)
		findKeyMistakes(at.child("pod", "annotations"), pod.Annotations)
		findKeyMistakes(at.child("pod", "nodeSelector"), pod.NodeSelector)
	}
}

// expressionLike matches an expression, bare or in the brackets of other engines, where text was expected.
var expressionLike = regexp.MustCompile(`^(item|(inputs|item|steps|previous)\.[\w.-]+)$|\{\{.*\}\}|\$\((params|inputs)\.`)

func findUnsetExpression(at place, path, text string) {
	if hint := SetHint(path, text); hint != "" {
		at.reportMistake("%s", hint)
	}
}

// settingsOwner matches the part of a field's path that leads to the step, template or run that has the setting.
var settingsOwner = regexp.MustCompile(`^(spec\.)?((steps|templates|hooks\[\d+\]\.steps)\[\d+\]\.)*`)

// settableField matches the settings with a plain path that set can give.
var settableField = regexp.MustCompile(`^(defaults|image|imagePullPolicy|resources|timeout|workingDir|securityContext|pod|git|budget|workspace|parallelism)(\.[^\[]*)?$`)

// SetHint points to set if a field that takes a fixed value holds what looks like an expression. Otherwise it returns "".
func SetHint(field, text string) string {
	path := settingsOwner.ReplaceAllString(field, "")
	if !expressionLike.MatchString(text) || !settableField.MatchString(path) {
		return ""
	}
	if strings.ContainsAny(text, "{(") {
		text = "inputs.NAME"
	}
	return fmt.Sprintf("this field is taken as it is written; to give it the value of an expression, write set: {%s: %s}", path, text)
}

// findKeyMistakes finds the keys that YAML makes of a boolean, and returns all keys in order.
func findKeyMistakes[T any](at place, members map[string]T) []string {
	for _, key := range [][2]string{{"false", "n, no or off"}, {"true", "y, yes or on"}} {
		if _, found := members[key[0]]; found {
			at.child(key[0]).reportMistake("this is what YAML makes of a key such as %s; quote it", key[1])
		}
	}
	return slices.Sorted(maps.Keys(members))
}

func findItemMistakes(at place, items []any) {
	findValueMistakes(at, items)
	if i := slices.IndexFunc(items, is[bool]); i >= 0 && slices.ContainsFunc(items, is[string]) {
		at.index(i).reportMistake("the other items are text, and %v is what YAML makes of a word such as no or on; quote it", items[i])
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func findValueMistakes(at place, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range findKeyMistakes(at, value) {
			findValueMistakes(at.child(key), value[key])
		}
	case []any:
		for i, element := range value {
			findValueMistakes(at.index(i), element)
		}
	case json.Number:
		if looksRounded(value) {
			at.reportMistake("the API server has rounded this number to %s; quote it", value)
		}
	}
}

// looksRounded reports whether a number is beyond int64 and has more digits than a double is sure to
// hold. The API server keeps such a number as a double, which prints with 16 or 17 digits.
func looksRounded(number json.Number) bool {
	const sureDigits = 15
	_, err := number.Int64()
	nearest, _ := number.Float64()
	mantissa, _, _ := strings.Cut(string(number), "e")
	return err != nil && math.Abs(nearest) >= math.MaxInt64 && len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")) > sureDigits
}
