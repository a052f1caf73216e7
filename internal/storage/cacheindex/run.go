package cacheindex

import (
	"context"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// ForRun is an Index for the results of one run.
type ForRun struct {
	Index     *Index
	Namespace string
	Blobs     *store.Area
}

// Find is Index.Find.
func (r ForRun) Find(ctx context.Context, query cache.Query) (cache.Match, error) {
	return r.Index.Find(ctx, r.Namespace, query)
}

// Take is Index.Take.
func (r ForRun) Take(ctx context.Context, id content.Digest) error {
	return r.Index.Take(ctx, r.Namespace, id, r.Blobs)
}

// Save is Index.Save.
func (r ForRun) Save(ctx context.Context, entry cache.Entry) error {
	_, err := r.Index.Save(ctx, r.Namespace, entry, r.Blobs)
	return err
}
