package checks

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// A pass is evidence about the files that the check saw, and about no others. Before an effect and
// at the end of the run, a check whose files have changed runs again. That discards nothing.

const maxGaps = 20

// Passed returns the checks before a step that have passed, in its own scope and in those around.
func Passed(v *run.View, before *graph.Step) (passed []*graph.Step) {
	for step := before; step != nil; step = step.Scope.Group {
		var here []*graph.Step
		for _, other := range step.Scope.Steps {
			if hasChecks(other) && step.After(other) {
				here = append(here, passedIn(v.State, other)...)
			}
		}
		passed = append(here, passed...)
	}
	return passed
}

func hasChecks(step *graph.Step) bool {
	return step.Check != nil || (step.Group != nil && step.Group.HasChecks)
}

// passedIn returns a check that has passed, or those inside a finished group. Where each item takes over the
// files of the one before, it takes over its checks too, so only the latest pass of each counts.
func passedIn(state *record.State, step *graph.Step) (passed []*graph.Step) {
	result := state.Result(step.Name)
	if !hasChecks(step) || result == nil || result.Origin == v1alpha1.OriginSkipped {
		return nil
	}
	if step.Group == nil {
		return []*graph.Step{step}
	}
	items, later := []string{""}, map[*graph.Step]bool{}
	if step.HasItems() {
		items = result.Items
	}
	for _, item := range slices.Backward(items) {
		first := len(passed)
		for _, inner := range slices.Backward(step.Inside(item).Steps) {
			for _, check := range slices.Backward(passedIn(state, inner)) {
				if !later[check.Definition] {
					passed = append(passed, check)
				}
			}
		}
		for _, check := range passed[first:] {
			later[check.Definition] = step.Chained()
		}
	}
	slices.Reverse(passed)
	return passed
}

// Gap returns how files differ from those that a check passed on. It is empty if the check has passed on them too.
func Gap(v *run.View, check *graph.Step, pass *record.Result, files content.Ref) (difference facts.Difference, err error) {
	for _, judged := range append([]content.Ref{pass.Input}, pass.Rechecked...) {
		if difference, err = v.Trees.Compare(judged, files, check.Check.Paths); err != nil || difference.Count == 0 {
			return facts.Difference{}, err
		}
	}
	return difference, nil
}

// Gaps returns the checks whose passes are not about the latest files after them. final is the merge of
// all branches, or nil until they have all ended.
func Gaps(v *run.View, final *content.Ref) []v1alpha1.Gap {
	if !v.Accepted.Runnable() || v.State.Outcome != nil {
		return nil
	}
	var gaps []v1alpha1.Gap
	for _, check := range Passed(v, v.Accepted.End) {
		if gap := widestGap(v, check, latestAfter(v, check, final)); gap.Count > 0 && len(gaps) < maxGaps {
			gaps = append(gaps, v1alpha1.Gap{Check: check.Name, Paths: gap.Paths, PathCount: int32(gap.Count)})
		}
	}
	return gaps
}

func widestGap(v *run.View, check *graph.Step, latest []content.Ref) (widest facts.Difference) {
	for _, files := range latest {
		for _, task := range v.State.Step(check.Name).Tasks {
			if task.ID.Role != record.RoleStep || task.Result == nil || (check.ForEach != nil && task.ID.Item == "") {
				continue
			}
			// What a comparison lacks has been asked for, and damage stops the run where it matters.
			if gap, _ := Gap(v, check, task.Result, files); gap.Count > widest.Count {
				widest = gap
			}
		}
	}
	return widest
}

// latestAfter returns the files of the last finished step on each branch after a step.
func latestAfter(v *run.View, step *graph.Step, final *content.Ref) []content.Ref {
	if final != nil {
		return []content.Ref{*final}
	}
	var latest []content.Ref
	for step.Scope.Group != nil {
		step = step.Scope.Group
	}
	followed := map[*graph.Step]bool{}
	for _, below := range slices.Backward(v.Accepted.Steps) {
		result := v.State.Result(below.Name)
		if result == nil || (!below.After(step) && (below != step || step.Group == nil)) {
			continue
		}
		for _, need := range below.Needs {
			followed[need] = true
		}
		if !followed[below] {
			latest = append(latest, result.Files)
		}
	}
	return latest
}
