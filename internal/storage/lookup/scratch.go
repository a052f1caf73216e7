package lookup

import (
	"context"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Scratch keeps in memory what a merge writes, on top of a store that is only to be read.
type Scratch struct {
	content.Memory
	Stored content.Inventory
}

// ReadRange implements content.Reader.
func (s *Scratch) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	return content.Layered{Store: &s.Memory, Below: s.Stored}.ReadRange(ctx, blob, offset, length)
}

// Sizes implements content.Inventory, for what is stored.
func (s *Scratch) Sizes(ctx context.Context) (map[content.Digest]int64, error) {
	return s.Stored.Sizes(ctx)
}
