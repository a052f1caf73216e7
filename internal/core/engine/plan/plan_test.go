package plan

import (
	"slices"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/engine/runtest"
)

func TestAPlanFromAStepKeepsOtherBranchesAndWritesNothing(t *testing.T) {
	w := runtest.Accept(t, `
defaults: {image: i}
steps: [{name: a, run: x}, {name: left, run: x}, {name: right, run: x, needs: [a]}, {name: z, run: x}]`)
	runtest.Finish(w, "a", "left", "right", "z")
	planner, position := NewPlanner(w.View), w.State.Position
	p, err := planner.Plan(Request{Resume: true, From: "left"})
	if err != nil {
		t.Fatal(err)
	}
	if shown := planner.Describe(p, MaxListed); !slices.Equal(shown.Reuse, []string{"a", "right"}) || shown.RunCount != 2 || shown.Requires != "" {
		t.Errorf("the plan is %+v", shown)
	}
	if w.State.Position != position {
		t.Error("planning has written events")
	}
	if Apply(w, p, w.Desired); w.State.Result("right") == nil || w.State.Result("left") != nil || w.State.Result("z") != nil {
		t.Error("applying the plan does not discard just left and z")
	}
}
