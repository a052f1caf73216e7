package lifecycle

import (
	"testing"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/runtest"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestATaskBacksOffUntilItsAttemptsAreUsedUp(t *testing.T) {
	w := runtest.Accept(t, "steps: [{name: a, image: i, run: a, retry: {attempts: 4, backoff: 2s, maxBackoff: 5s}}]")
	id := record.TaskID{Step: "a"}
	expect := func(want Phase) {
		t.Helper()
		if got := Of(w.State, id, "", w.Accepted.Step("a").Retry, w.Clock).Phase; got != want {
			t.Fatalf("the phase is %d, not %d", got, want)
		}
	}
	fail := func() {
		expect(Ready)
		w.Emit(&record.Started{Task: id})
		expect(Running)
		w.Emit(&record.Ended{Attempt: protocol.AttemptID(w.State.Position), Reason: v1alpha1.ReasonStepFailed, ExitCode: 1})
	}
	for _, want := range []time.Duration{2 * time.Second, 4 * time.Second, 5 * time.Second} {
		fail()
		expect(BackingOff)
		if wait := w.Clock.WakeAt.Sub(w.Clock.Now); wait != want {
			t.Fatalf("it waits %v, not %v", wait, want)
		}
		w.Clock.Now, w.Clock.WakeAt = w.Clock.WakeAt, time.Time{}
	}
	fail()
	expect(Failed)
}
