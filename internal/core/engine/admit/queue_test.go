package admit

import (
	"testing"

	"github.com/reprise-dev/reprise/internal/core/engine/runtest"
	"github.com/reprise-dev/reprise/internal/core/record"
)

func TestTheQueueAppliesLimitsAndHolds(t *testing.T) {
	w := runtest.Accept(t, `
parallelism: 3
defaults: {image: i}
steps: [{name: each, run: x, forEach: {items: [a, b, c], parallelism: 2}}, {name: other, run: x, needs: []}]`)
	q, each, other := NewQueue(w.View), w.Accepted.Step("each"), w.Accepted.Step("other")
	for _, item := range []string{"a", "b"} {
		if err := q.Offer(each, record.Started{Task: record.TaskID{Step: "each", Item: item}}); err != nil {
			t.Fatal(err)
		}
	}
	if q.Room(each) != 0 || q.Room(other) != 1 {
		t.Errorf("there is room for %d items and %d other steps, not 0 and 1", q.Room(each), q.Room(other))
	}
	if !Admit(w, q, Holds{}) || len(q.Jobs()) != 2 {
		t.Errorf("without a hold, %d of 2 jobs may start", len(q.Jobs()))
	}
	if Admit(w, q, Holds{Unanchored: true}) || len(q.Jobs()) != 0 {
		t.Errorf("%d jobs may start before the anchors are read", len(q.Jobs()))
	}
}
