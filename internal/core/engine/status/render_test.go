package status

import (
	"testing"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/runtest"
)

func TestStatusIsRenderedFromTheJournalAndTheActivity(t *testing.T) {
	w := runtest.Accept(t, "{defaults: {image: i}, steps: [{name: a, run: x}, {name: b, run: x}]}")
	runtest.Finish(w, "a")
	got := Input{Loaded: w.Loaded, Object: w.Object, Now: w.Clock.Now, Activity: Activity{Moving: true, Starting: []string{"b"}}}.Render()
	if got.Phase.Finished() || got.Progress != "1/2" || len(got.Steps) != 2 || got.Steps[0].Phase != v1alpha1.StepSucceeded || got.Steps[1].Phase == v1alpha1.StepSucceeded {
		t.Errorf("the status is %+v", got)
	}
}
