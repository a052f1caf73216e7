package treetest

import (
	"context"
	"sync/atomic"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Meter is a store in memory that counts its calls and the bytes written.
type Meter struct {
	content.Memory
	Puts, Reads, Written atomic.Int64
}

// Put implements content.Store.
func (m *Meter) Put(ctx context.Context, data []byte) (content.Ref, error) {
	m.Puts.Add(1)
	m.Written.Add(int64(len(data)))
	return m.Memory.Put(ctx, data)
}

// ReadRange implements content.Reader.
func (m *Meter) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	m.Reads.Add(1)
	return m.Memory.ReadRange(ctx, blob, offset, length)
}

// Reset sets the counts to zero.
func (m *Meter) Reset() {
	m.Puts.Store(0)
	m.Reads.Store(0)
	m.Written.Store(0)
}
