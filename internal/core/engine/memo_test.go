package engine_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/sparse"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// index holds the entries of the namespace, newest first. A world shares it with those that it was forked from.
type index struct {
	mu      sync.Mutex
	entries []cache.Stored
	blobs   content.Memory
}

// entries is the index as one world's run uses it.
type entries struct{ *world }

func (e entries) Find(_ context.Context, query cache.Query) (cache.Match, error) {
	var nearest *cache.Stored
	e.index.mu.Lock()
	defer e.index.mu.Unlock()
	for _, entry := range e.index.entries {
		if query.MayRead(&entry.Entry) && entry.Name == query.Name && (nearest == nil || len(entry.Differences(query.Parts)) < len(nearest.Differences(query.Parts))) {
			nearest = &entry
		}
	}
	return cache.Match{Entry: nearest}, nil
}

func (e entries) Take(ctx context.Context, id content.Digest) error {
	e.index.mu.Lock()
	defer e.index.mu.Unlock()
	entry := e.index.entries[slices.IndexFunc(e.index.entries, func(entry cache.Stored) bool { return entry.ID == id })]
	return errors.Join(must(audit.Copy(ctx, &e.index.blobs, e.store, entry.Subjects()))...)
}

func (e entries) Save(ctx context.Context, entry cache.Entry) error {
	e.index.mu.Lock()
	defer e.index.mu.Unlock()
	e.index.entries = slices.Insert(e.index.entries, 0, cache.Stored{ID: content.Sum([]byte(entry.Key + entry.Scope)), Entry: entry})
	return errors.Join(must(audit.Copy(ctx, e.store, &e.index.blobs, entry.Subjects()))...)
}

// memoReport is what a runner reports of a memoized attempt that has made these changes.
func (w *world) memoReport(assignment *protocol.Assignment, changes map[string]string) *protocol.MemoReport {
	ctx, trees := context.Background(), sparse.In(w.store)
	view := must(trees.View(ctx, assignment.Files, *assignment.Selection, time.Time{}))
	return &protocol.MemoReport{
		Given: must(sparse.Fingerprints(ctx, trees.Forest, assignment.Files, assignment.Baseline, assignment.Selection.Patterns)),
		Patch: must(trees.Extract(ctx, protocol.Patch{Before: view, After: must(treetest.Extend(ctx, w.store, view, changes))}, view)),
	}
}
