package trees

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// conflict returns the hold of a merge that has conflicts.
func conflict(join tree.Join, merged tree.Merged) *hold.Hold {
	held := &hold.Hold{
		Reason:  v1alpha1.ReasonWorkspaceConflict,
		Details: " A path that no later step needs can go in workspace.exclude, which applies to the steps that run from then on.",
	}
	var paths []string
	for _, conflict := range merged.Conflicts[:min(len(merged.Conflicts), phrase.MaxNames)] {
		paths = append(paths, fmt.Sprintf("%q (%s and %s)", phrase.Clip(conflict.Path, phrase.MaxCause/4), conflict.Writers[0], conflict.Writers[1]))
		for _, writer := range preferable(join, conflict) {
			if !slices.Contains(held.Options, writer) {
				held.Options = append(held.Options, writer)
			}
		}
	}
	held.Cause = fmt.Sprintf("cannot merge its files, because unrelated steps left %s differently: %s",
		phrase.Count(merged.ConflictCount, "path"), phrase.Sample(paths, merged.ConflictCount))
	return held
}

// preferable returns the names that could settle a conflict. Two writes with the same name, such as two
// syncs of one anchor, can be told apart only by their branches.
func preferable(join tree.Join, conflict tree.Conflict) []string {
	if conflict.Writers[0] != conflict.Writers[1] {
		return conflict.Writers[:]
	}
	var branches []string
	for _, side := range join.Sides {
		if !slices.Contains(join.Prefer, side.Name) {
			branches = append(branches, side.Name)
		}
	}
	return branches
}
