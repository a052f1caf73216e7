package cacheindex

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
)

const (
	// maxCompared is how many entries of a name are compared with a miss.
	maxCompared = 64
	// An eviction takes at least one entry in evictedShare, so that a full namespace is not sorted for every save.
	evictedShare = 100
)

// entry is a record in memory. Only usedAt and writtenUse change.
type entry struct {
	record
	id content.Digest
	// size is that of its blobs, and recordSize that of the record itself.
	size, recordSize int64

	usedAt time.Time
	// writtenUse is the time of use that the store has.
	writtenUse time.Time
}

func (e *entry) describe() *cache.Stored {
	if e == nil {
		return nil
	}
	return &cache.Stored{ID: e.id, Entry: e.Entry, Size: e.size, Blobs: len(e.Blobs), UsedAt: e.usedAt}
}

func byAge(a, b *entry) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.id, b.id)) }

// label is a key or a name, among the entries of one kind and scope.
type label struct {
	kind        cache.Kind
	scope, text string
}

// catalog finds the entries of one namespace. It does no I/O, and needs a lock.
type catalog struct {
	entries map[content.Digest]*entry
	// byKey and byName hold entries oldest first.
	byKey, byName map[label][]*entry
	// users counts the entries that need each blob.
	users map[content.Digest]int
	// size is the length of the records, and of each blob that has a user.
	size int64
	// recordBytes is the length of the records alone. It can be read without the lock.
	recordBytes atomic.Int64
}

func newCatalog() *catalog {
	return &catalog{
		entries: map[content.Digest]*entry{}, byKey: map[label][]*entry{}, byName: map[label][]*entry{},
		users: map[content.Digest]int{},
	}
}

func (c *catalog) add(e *entry) {
	if c.entries[e.id] != nil {
		return
	}
	c.entries[e.id], c.size = e, c.size+e.recordSize
	c.recordBytes.Add(e.recordSize)
	c.editLists(e, func(list []*entry) []*entry {
		at, _ := slices.BinarySearchFunc(list, e, byAge)
		return slices.Insert(list, at, e)
	})
	for _, blob := range e.Blobs {
		if c.users[blob.Digest]++; c.users[blob.Digest] == 1 {
			c.size += blob.Size
		}
	}
}

// remove takes an entry out, and returns the blobs that no entry needs any more.
func (c *catalog) remove(e *entry) (unused []content.Digest) {
	if c.entries[e.id] != e {
		return nil
	}
	delete(c.entries, e.id)
	c.size -= e.recordSize
	c.recordBytes.Add(-e.recordSize)
	c.editLists(e, func(list []*entry) []*entry {
		return slices.DeleteFunc(list, func(other *entry) bool { return other == e })
	})
	for _, blob := range e.Blobs {
		if c.users[blob.Digest]--; c.users[blob.Digest] == 0 {
			delete(c.users, blob.Digest)
			unused, c.size = append(unused, blob.Digest), c.size-blob.Size
		}
	}
	return unused
}

// editLists changes the two lists in which an entry belongs.
func (c *catalog) editLists(e *entry, edit func([]*entry) []*entry) {
	in := func(lists map[label][]*entry, text string) {
		at := label{e.Kind, e.Scope, text}
		if lists[at] = edit(lists[at]); len(lists[at]) == 0 {
			delete(lists, at)
		}
	}
	in(c.byKey, e.Key)
	in(c.byName, e.Name)
}

// find implements Index.Find.
func (c *catalog) find(query cache.Query) (found *entry, lacking cache.Secrets) {
	exact, lacking := readable(c.byKey, query, query.Key, 1)
	if len(exact) > 0 {
		return exact[0], nil
	}
	named, lackingForName := readable(c.byName, query, query.Name, maxCompared)
	if len(named) == 0 {
		return nil, lackingForName
	}
	fewest := math.MaxInt
	for _, e := range named {
		if differing := len(e.Differences(query.Parts)); differing < fewest {
			found, fewest = e, differing
		}
	}
	return found, lacking
}

// readable returns the newest entries with a key or a name that a query may read, up to limit from each of its
// scopes. lacking names the Secrets that kept it from the first entry which it passed over.
func readable(lists map[label][]*entry, query cache.Query, text string, limit int) (found []*entry, lacking cache.Secrets) {
	for _, scope := range query.Scopes() {
		full := len(found) + limit
		for _, e := range slices.Backward(lists[label{query.Kind, scope, text}]) {
			if query.MayRead(&e.Entry) {
				found = append(found, e)
			} else if lacking == nil {
				lacking = query.Secrets.Lacks(e.Secrets)
			}
			if len(found) == full {
				break
			}
		}
	}
	return found, lacking
}

// versionsOf returns the entries that differ from e only in their content, oldest first. The last replaces the others.
func (c *catalog) versionsOf(e *entry) []*entry {
	return slices.DeleteFunc(slices.Clone(c.byKey[label{e.Kind, e.Scope, e.Key}]), func(other *entry) bool {
		return !slices.Equal(other.Secrets, e.Secrets)
	})
}

func (c *catalog) replaced(e *entry) bool {
	for _, other := range slices.Backward(c.byKey[label{e.Kind, e.Scope, e.Key}]) {
		if slices.Equal(other.Secrets, e.Secrets) {
			return other != e
		}
	}
	return false
}

// current returns the entries that are not replaced, newest first.
func (c *catalog) current() (stored []cache.Stored) {
	for _, e := range slices.Backward(slices.SortedFunc(maps.Values(c.entries), byAge)) {
		if !c.replaced(e) {
			stored = append(stored, *e.describe())
		}
	}
	return stored
}

func (c *catalog) needing(blob content.Digest) []*entry {
	if c.users[blob] == 0 {
		return nil
	}
	return slices.DeleteFunc(c.all(), func(e *entry) bool {
		_, needs := findBlob(e.Blobs, blob)
		return !needs
	})
}

func (c *catalog) all() []*entry { return slices.Collect(maps.Values(c.entries)) }

// surplus returns the entries that have to go for the rest to fit: replaced ones first, then the least recently used.
func (c *catalog) surplus(sizeLimit, recordLimit int64) []*entry {
	size, recordBytes := c.size, c.recordBytes.Load()
	if size <= sizeLimit && recordBytes <= recordLimit {
		return nil
	}
	var replaced, current []*entry
	for _, e := range slices.SortedFunc(maps.Values(c.entries), func(a, b *entry) int { return cmp.Or(a.usedAt.Compare(b.usedAt), byAge(a, b)) }) {
		if c.replaced(e) {
			replaced = append(replaced, e)
		} else {
			current = append(current, e)
		}
	}
	order, gone := slices.Concat(replaced, current), map[content.Digest]int{}
	for i, e := range order {
		if size <= sizeLimit && recordBytes <= recordLimit {
			return order[:max(i, len(order)/evictedShare)]
		}
		size, recordBytes = size-e.recordSize, recordBytes-e.recordSize
		for _, blob := range e.Blobs {
			if gone[blob.Digest]++; gone[blob.Digest] == c.users[blob.Digest] {
				size -= blob.Size
			}
		}
	}
	return order
}
