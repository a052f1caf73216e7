package journal

import (
	"context"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Gate is told how many bytes a journal is known to have, each time before a load takes more of them
// into memory. An error from it ends the load.
type Gate func(size int64) error

type gateKey struct{}

// WithGate returns a context in which every load passes a gate, whichever run's journal it reads.
func WithGate(ctx context.Context, gate Gate) context.Context {
	return context.WithValue(ctx, gateKey{}, gate)
}

// passGate tells the context's gate, if it has one, that a journal has at least that size.
func passGate(ctx context.Context, size int64) error {
	if gate, _ := ctx.Value(gateKey{}).(Gate); gate != nil {
		return gate(size)
	}
	return nil
}

// tally is about how many bytes the checkpoints of one load hold, with their spills.
type tally struct{ size int64 }

// add counts more checkpoints, and passes the gate.
func (t *tally) add(ctx context.Context, checkpoints []v1alpha1.RunCheckpoint) error {
	for i := range checkpoints {
		spec := &checkpoints[i].Spec
		t.size += checkpointOverhead + int64(len(spec.Events))
		for _, blob := range Spills(spec) {
			t.size += blob.Size
		}
	}
	return passGate(ctx, t.size)
}
