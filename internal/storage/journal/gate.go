package journal

import (
	"context"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Gate is told how many bytes of a journal a load has come upon, each time before it takes more of
// them into memory. An error from it ends the load.
type Gate func(size int64) error

type gateKey struct{}

// WithGate returns a context in which every load passes a gate, whichever run's journal it reads.
func WithGate(ctx context.Context, gate Gate) context.Context {
	return context.WithValue(ctx, gateKey{}, gate)
}

// meter adds up the checkpoints of one load for its gate, if it has one.
type meter struct {
	gate Gate
	size int64
}

func newMeter(ctx context.Context) *meter {
	gate, _ := ctx.Value(gateKey{}).(Gate)
	return &meter{gate: gate}
}

func (m *meter) add(checkpoint *v1alpha1.RunCheckpoint) error {
	if m.gate == nil {
		return nil
	}
	m.size += checkpointOverhead + int64(len(checkpoint.Spec.Events))
	for _, blob := range Spills(&checkpoint.Spec) {
		m.size += blob.Size
	}
	return m.gate(m.size)
}
