package graph

import (
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/evidence"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const defaultRounds = 3

func compileCheck(at place, spec *v1alpha1.Step) *Check {
	if spec.Check == nil {
		return nil
	}
	if spec.AllowFailure {
		at.child("allowFailure").report("a check cannot be allowed to fail; for advice, use a step without check, or deferrable findings")
	}
	if spec.Effect || spec.MustChange != nil {
		at.child("check").report("a check changes nothing, so it cannot have effect or mustChange")
	}
	if spec.Check.Rounds != nil && len(spec.Check.Fix) == 0 {
		at.child("check", "rounds").report("rounds need a step in fix")
	}
	return &Check{
		Check: protocol.Check{Paths: patterns(at.child("check", "paths"), spec.Check.Paths), Coverage: spec.Check.Coverage},
		Fix:   spec.Check.Fix, Rounds: int(ptr.Deref(spec.Check.Rounds, defaultRounds)),
	}
}

func patterns(at place, patterns []string) []string {
	if err := evidence.CheckPatterns(patterns); err != nil {
		at.report("%v", err)
	}
	return patterns
}

// checkFixers checks the steps that a check or an ask may send work back to.
func checkFixers(at place, step *Step) {
	if step.Check != nil {
		for i, name := range step.Check.Fix {
			checkFixer(at.child("check", "fix").index(i), step, name)
		}
	}
	if step.Ask == nil {
		return
	}
	for _, choice := range slices.Sorted(maps.Keys(step.Ask.Fix)) {
		checkFixer(at.child("ask", "fix", choice), step, step.Ask.Fix[choice])
	}
}

func checkFixer(at place, step *Step, name string) {
	switch fixer := step.Scope.Lookup(name); {
	case fixer == nil:
		at.report("there is no step %q", name)
	case !step.After(fixer):
		at.report("step %s does not come before this one", name)
	case fixer.Ask != nil || fixer.Check != nil || fixer == step.Scope.Graph.Checkout:
		at.report("step %s changes no files, so it can fix nothing", name)
	}
}
