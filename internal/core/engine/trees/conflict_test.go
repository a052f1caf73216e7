package trees

import (
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

func TestAConflictBetweenWritesOfOneNameOffersTheBranches(t *testing.T) {
	join := tree.Join{Sides: []tree.Side{{Name: "tried"}, {Name: "left"}, {Name: "right"}}, Prefer: []string{"tried"}}
	held := conflict(join, tree.Merged{ConflictCount: 1, Conflicts: []tree.Conflict{{Path: "lock", Writers: [2]string{"@deps", "@deps"}}}})
	if want := []string{"left", "right"}; !slices.Equal(held.Options, want) {
		t.Errorf("the options are %v, and should be %v", held.Options, want)
	}
}
