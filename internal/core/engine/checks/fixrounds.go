package checks

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// NoRound returns the hold of a check's refusal that no fix round will follow, or nil if one will.
func NoRound(state *record.State, check *graph.Step, task *record.Task) *hold.Hold {
	review := state.ReviewOf(task.ID)
	outstanding := review.Outstanding()
	outside := slices.IndexFunc(outstanding, func(f *record.Finding) bool { return f.Fix != "" && !check.CanFix(check.Fixer(f.Fix)) })
	rounds := phrase.Count(review.Rounds, "fix round")
	switch {
	case task.ID.Role == record.RoleRecheck && !refusesDrift(state, check, task):
		return stuck(state, review, v1alpha1.ReasonCheckRefused, "refuses the files as later steps have changed them")
	case outside >= 0:
		return stuck(state, review, v1alpha1.ReasonDecisionRequired, fmt.Sprintf(
			"refuses, and finding %s is for step %q, which is not in its fix", outstanding[outside].ID, phrase.Clip(outstanding[outside].Fix, phrase.MaxCause/4)))
	case len(check.Check.Fix) == 0:
		return stuck(state, review, v1alpha1.ReasonCheckRefused, "refuses")
	case review.Refusal.Fingerprint != "" && slices.Contains(review.Seen, review.Refusal.Fingerprint):
		return stuck(state, review, v1alpha1.ReasonNoProgress, "refuses as it has before, after "+rounds)
	case review.Rounds >= check.Check.Rounds:
		return stuck(state, review, v1alpha1.ReasonCheckRefused, "refuses after "+rounds)
	default:
		return nil
	}
}

// refusesDrift reports whether a recheck was about files with drift that onDrift has accepted since the check
// first passed. That is work for a fixer, whereas a later step that did harm would only do it again.
func refusesDrift(state *record.State, check *graph.Step, recheck *record.Task) bool {
	pass := state.Task(recheck.ID.As(record.RoleStep)).Result
	return pass != nil && slices.ContainsFunc(check.Scope.Graph.Anchors, func(anchor *graph.Anchor) bool {
		recorded := state.Anchors[anchor.Read.Name]
		return anchor.AcceptsDrift && recorded != nil && slices.ContainsFunc(recorded.Drifts, func(drift record.Drift) bool {
			return pass.SyncedTo < drift.Position && drift.Position <= state.SyncedTo(recheck.Last.Basis)
		})
	})
}

// stuck returns the hold of a refusal that no round will answer.
func stuck(state *record.State, review *record.Review, reason v1alpha1.Reason, cause string) *hold.Hold {
	outstanding := review.Outstanding()
	held := &hold.Hold{Reason: reason, Cause: cause, Details: listFindings(outstanding)}
	if !slices.ContainsFunc(outstanding, func(finding *record.Finding) bool { return !finding.Deferrable }) {
		held.Reason, held.Cause = v1alpha1.ReasonDecisionRequired, cause+", and all that it finds can be deferred"
	}
	if log := state.Attempts[review.Refusal.Attempt].End.LogTail; len(outstanding) == 1 && outstanding[0].Message == log {
		held.Details, held.LogTail = "", log
	}
	return held
}

// FutileFix returns a hold if a fix round has left a check with exactly what it refused. Asking the check
// again could only turn up a pass by chance.
func FutileFix(v *run.View, l *expand.Layout, t *expand.Task) (*hold.Hold, error) {
	review := &v.State.Task(t.ID).Review
	if l.Step.Check == nil || review.Refusal.Attempt == 0 {
		return nil, nil
	}
	before := v.State.Attempts[review.Refusal.Attempt]
	if key, err := v.Expand.KeyOn(t, before.Basis); err != nil || key != before.Key {
		return nil, err
	}
	for _, patterns := range [][]string{nil, l.Step.Check.Paths} {
		if difference, err := v.Trees.Compare(before.Input, v.Expand.InputOf(l, t).Files, patterns); err != nil || difference.Count > 0 {
			return nil, err
		}
	}
	return stuck(v.State, review, v1alpha1.ReasonNoProgress, "refused, and the fix changed nothing"), nil
}

// VanishedRefusals returns a hold if a check's list no longer has items that it refused. A fixer can
// write that list, so only a person may let them go.
func VanishedRefusals(state *record.State, l *expand.Layout) *hold.Hold {
	var items []string
	for _, task := range state.Step(l.Step.Name).Tasks {
		if task.Review.Refusal != nil && task.ID.Item != "" && l.Task(task.ID.Item) == nil {
			items = append(items, task.ID.Item)
		}
	}
	if l.Step.Group != nil && l.Step.ForEach != nil {
		depth := len(slices.Collect(l.Step.Scope.Outward())) - 1
		for _, step := range state.RefusingInside(l.Step.Name) {
			if path, _ := taskpath.Parse(step); l.Task(path[depth].Key) == nil && !slices.Contains(items, path[depth].Key) {
				items = append(items, path[depth].Key)
			}
		}
	}
	if len(items) == 0 {
		return nil
	}
	return &hold.Hold{Reason: v1alpha1.ReasonCheckRefused, Options: items, Cause: "has refused items that its list no longer has: " + phrase.Names(items)}
}

// SendsBack reports whether a person's answer to a question calls for a fix round that the question allows.
func SendsBack(ask *graph.Step, task *record.Task) bool {
	return task.SendsBack && ask.CanFix(task.Review.Refusal.Findings[0].Fix)
}

// RoundIsDue reports whether a task's refusal will start a fix round as soon as the run goes on.
func RoundIsDue(state *record.State, judge *graph.Step, task *record.Task) bool {
	if judge.Ask != nil {
		return SendsBack(judge, task)
	}
	// A resume of the check's own pause has it judge again instead.
	pause := state.StepPause(judge.Name)
	judgesAgain := state.Unclaimed() || (pause != nil && pause.Reason != v1alpha1.ReasonSuspended)
	return !judgesAgain && task.Refused() && state.ReviewOf(task.ID).Refusal != nil && NoRound(state, judge, task) == nil
}

// Baseline returns the files against which a step's changes are told: its input before any fix round.
// A check has the baseline of its earliest fixer, or else no files at all.
func Baseline(v *run.View, step *graph.Step, input content.Ref) content.Ref {
	if step.Check == nil {
		if fix := v.State.Step(step.Name).Fix; fix != nil {
			return fix.Baseline
		}
		return input
	}
	var earliest *graph.Step
	for _, name := range step.Check.Fix {
		if fixer := step.Scope.Lookup(name); earliest == nil || graph.Compare(fixer, earliest) < 0 {
			earliest = fixer
		}
	}
	if earliest == nil {
		return content.Ref{}
	}
	return Baseline(v, earliest, v.State.InputOf(earliest.Name))
}

// RoundOf counts how often work has been sent back to a step, or to a group around it.
func RoundOf(v *run.View, name string) (rounds int) {
	for step := v.Accepted.Step(name); step != nil; step = step.Scope.Group {
		rounds += v.State.Step(step.Name).Rounds
	}
	return rounds
}
