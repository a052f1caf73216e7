package graph

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Admit is CompileSpec for a spec that a run is asked to accept. It also refuses what compiles but is
// almost surely a mistake, unless the run has already accepted it. accepted may be nil.
//
// New refusals belong here and not in Compile, which must go on loading every stored workflow.
func Admit(spec *v1alpha1.WorkflowRunSpec, accepted *v1alpha1.Workflow) (*Graph, Problems) {
	graph, problems := CompileSpec(spec)
	if problems != nil {
		return nil, problems
	}
	if problems = mistakesIn(&spec.Workflow); problems != nil && accepted != nil {
		known := map[Problem]bool{}
		for _, problem := range mistakesIn(accepted) {
			known[problem.withoutIndex()] = true
		}
		problems = slices.DeleteFunc(problems, func(problem Problem) bool { return known[problem.withoutIndex()] })
	}
	if len(problems) > 0 {
		return nil, problems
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

// mistakesIn finds what YAML or the API server must have changed on the way here, and refs that are no branch.
func mistakesIn(workflow *v1alpha1.Workflow) (problems Problems) {
	root := specRoot(&problems)
	for _, name := range checkKeys(root.child("inputs"), workflow.Inputs) {
		checkValue(root.child("inputs", name), Decode(workflow.Inputs[name]))
	}
	checkKeys(root.child("budget"), workflow.Budget)
	checkPodKeys(root.child("defaults"), workflow.Defaults)
	for i, step := range workflow.Steps {
		at := root.child("steps").index(i)
		at.step = step.Name
		checkKeys(at.child("with"), step.With)
		checkPodKeys(at, &step.Settings)
		if step.ForEach != nil {
			checkItems(at.child("forEach", "items"), Decode(step.ForEach.Items))
		}
	}
	for i, hook := range workflow.Hooks {
		checkKeys(root.child("hooks").index(i).child("with"), hook.With)
	}
	if git := workflow.Git; git != nil {
		checkBranch(root.child("git", "branch"), git.Branch)
		checkBranch(root.child("git", "base"), git.Base)
	}
	return problems
}

// checkKeys refuses the keys that YAML makes of a boolean, and returns all keys in order.
func checkKeys[T any](at place, members map[string]T) []string {
	for _, key := range [][2]string{{"false", "n, no or off"}, {"true", "y, yes or on"}} {
		if _, found := members[key[0]]; found {
			at.child(key[0]).report("this is what YAML makes of a key such as %s; quote it", key[1])
		}
	}
	return slices.Sorted(maps.Keys(members))
}

func checkPodKeys(at place, settings *v1alpha1.Settings) {
	if settings != nil && settings.Pod != nil {
		checkKeys(at.child("pod", "labels"), settings.Pod.Labels)
		checkKeys(at.child("pod", "annotations"), settings.Pod.Annotations)
		checkKeys(at.child("pod", "nodeSelector"), settings.Pod.NodeSelector)
	}
}

func checkItems(at place, value any) {
	checkValue(at, value)
	items, _ := value.([]any)
	if i := slices.IndexFunc(items, is[bool]); i >= 0 && slices.ContainsFunc(items, is[string]) {
		at.index(i).report("the other items are text, and %v is what YAML makes of a word such as no or on; quote it", items[i])
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func checkValue(at place, value any) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range checkKeys(at, value) {
			checkValue(at.child(key), value[key])
		}
	case []any:
		for i, element := range value {
			checkValue(at.index(i), element)
		}
	case json.Number:
		if looksRounded(value) {
			at.report("the API server has rounded this number to %s; quote it", value)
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

func checkBranch(at place, written string) {
	if _, err := protocol.BranchName(written); err != nil {
		at.report("%v", err)
	}
}
