package engine

import (
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// ReleaseLocks decides for a run whose object is deleted, or is about to be. All that it does is to end the
// requests for locks under which nothing runs any more. Of the decision, only Events and WakeAt are set.
func ReleaseLocks(state *record.State, known *facts.Facts) *Decision {
	w := run.NewWriter(&run.View{Loaded: &run.Loaded{State: state}, Facts: facts.NewReader(known)})
	admit.ReleaseAll(w)
	return &Decision{Events: w.Events, WakeAt: w.Clock.WakeAt}
}
