package journal

import (
	"context"
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/record"
)

// StateAt reads a loaded journal again, and returns its state just after the event at a position.
func (s *Stored) StateAt(ctx context.Context, position int64) (*record.State, error) {
	past, source := record.NewState(), s.source
	source.Observe = func(_ int64, commit record.Commit, _ *record.State) {
		_ = past.ApplyUpTo(position, commit) // the same events have just been folded
	}
	// The run is in the middle of a decision, so no gate may stop this read.
	if _, _, err := source.Load(WithGate(ctx, nil), s.Run, &s.Head); err != nil {
		return nil, err
	}
	if past.Position != position {
		return nil, fmt.Errorf("the journal has no event %d", position)
	}
	return past, nil
}
