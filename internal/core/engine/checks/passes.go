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

// Passed returns the checks before a step that have passed.
func Passed(v *run.View, before *graph.Step) []*graph.Step {
	return slices.DeleteFunc(slices.Clone(v.Accepted.Judges), func(judge *graph.Step) bool {
		result := v.State.Result(judge.Name)
		return judge.Check == nil || !before.After(judge) || result == nil || result.Origin == v1alpha1.OriginSkipped
	})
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
	followed := map[*graph.Step]bool{}
	for _, below := range slices.Backward(v.Accepted.Steps) {
		result := v.State.Result(below.Name)
		if result == nil || !below.After(step) {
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
