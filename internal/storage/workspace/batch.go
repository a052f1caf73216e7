package workspace

import "github.com/reprise-dev/reprise/internal/core/tree"

const maxBatchEntries = 256

// batch gathers entries whose content is fetched together.
type batch struct {
	entries []tree.Entry
	size    int64
}

// add reports whether the batch is now full.
func (b *batch) add(entry tree.Entry) bool {
	b.entries = append(b.entries, entry)
	b.size += entry.Data.Size()
	return b.size >= tree.BatchSize || len(b.entries) >= maxBatchEntries
}

func (b *batch) take() []tree.Entry {
	entries := b.entries
	*b = batch{}
	return entries
}
