package lookup

import (
	"context"
	"errors"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Scratch keeps in memory what a merge writes, on top of a store that is only to be read.
type Scratch struct {
	content.Memory
	Stored content.Inventory
}

// ReadRange implements content.Reader.
func (s *Scratch) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	data, err := s.Memory.ReadRange(ctx, blob, offset, length)
	if errors.Is(err, content.ErrMissing) {
		return s.Stored.ReadRange(ctx, blob, offset, length)
	}
	return data, err
}

// Sizes implements content.Inventory, for what is stored.
func (s *Scratch) Sizes(ctx context.Context) (map[content.Digest]int64, error) {
	return s.Stored.Sizes(ctx)
}
