package tree

import (
	"context"
	"sync"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// SizeCounter adds up the files of trees, and reads a page that several share only once.
type SizeCounter struct {
	Forest *Forest
	// sums holds the int64 of each pageKey.
	sums sync.Map
}

// Size returns the length of all files in a tree. It is safe for concurrent use.
func (t *SizeCounter) Size(ctx context.Context, ref content.Ref) (int64, error) {
	return t.below(ctx, pageKey{blob: ref}, func() (*page, error) { return t.Forest.root(ctx, ref) })
}

func (t *SizeCounter) below(ctx context.Context, key pageKey, read func() (*page, error)) (sum int64, err error) {
	if known, ok := t.sums.Load(key); ok {
		return known.(int64), nil
	}
	p, err := read()
	if err != nil {
		return 0, err
	}
	for _, entry := range p.entries {
		sum += entry.Data.size
	}
	for i, c := range p.children {
		size, err := t.below(ctx, keyOf(c.piece), func() (*page, error) { return t.Forest.child(ctx, p, i) })
		if err != nil {
			return 0, err
		}
		sum += size
	}
	t.sums.Store(key, sum)
	return sum, nil
}
