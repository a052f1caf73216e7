package cacheindex

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// maxCompared is how many entries of a name are compared with a miss.
const maxCompared = 64

// entry is a record in memory. Only UsedAt and the fields after it change.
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
	// users holds the entries that need each blob.
	users map[content.Digest]map[*entry]bool
	// size is the length of the records, and of each blob that has a user.
	size int64
}

func newCatalog() *catalog {
	return &catalog{
		entries: map[content.Digest]*entry{}, byKey: map[label][]*entry{}, byName: map[label][]*entry{},
		users: map[content.Digest]map[*entry]bool{},
	}
}

func (c *catalog) add(e *entry) {
	if c.entries[e.id] != nil {
		return
	}
	c.entries[e.id], c.size = e, c.size+e.recordSize
	c.editLists(e, func(list []*entry) []*entry {
		at, _ := slices.BinarySearchFunc(list, e, byAge)
		return slices.Insert(list, at, e)
	})
	for _, blob := range e.Blobs {
		if c.users[blob.Digest] == nil {
			c.users[blob.Digest], c.size = map[*entry]bool{}, c.size+blob.Size
		}
		c.users[blob.Digest][e] = true
	}
}

// remove takes an entry out, and returns the blobs that no entry needs any more.
func (c *catalog) remove(e *entry) (unused []content.Digest) {
	if c.entries[e.id] != e {
		return nil
	}
	delete(c.entries, e.id)
	c.size -= e.recordSize
	c.editLists(e, func(list []*entry) []*entry {
		return slices.DeleteFunc(list, func(other *entry) bool { return other == e })
	})
	for _, blob := range e.Blobs {
		if delete(c.users[blob.Digest], e); len(c.users[blob.Digest]) == 0 {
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
func (c *catalog) find(query cache.Query) (nearest *entry) {
	for _, scope := range query.Scopes() {
		for _, e := range slices.Backward(c.byKey[label{query.Kind, scope, query.Key}]) {
			if query.MayRead(&e.Entry) {
				return e
			}
		}
	}
	fewest := 0
	for _, scope := range query.Scopes() {
		compared := 0
		for _, e := range slices.Backward(c.byName[label{query.Kind, scope, query.Name}]) {
			if !query.MayRead(&e.Entry) {
				continue
			}
			if differing := len(e.Differences(query.Parts)); nearest == nil || differing < fewest {
				nearest, fewest = e, differing
			}
			if compared++; compared == maxCompared {
				break
			}
		}
	}
	return nearest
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
	return slices.Collect(maps.Keys(c.users[blob]))
}

func (c *catalog) all() []*entry { return slices.Collect(maps.Values(c.entries)) }

// surplus returns the entries that have to go for the rest to fit: replaced ones first, then the least recently used.
func (c *catalog) surplus(sizeLimit int64) []*entry {
	if c.size <= sizeLimit && len(c.entries) <= maxEntries {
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
	order, size, gone := slices.Concat(replaced, current), c.size, map[content.Digest]int{}
	for i, e := range order {
		if size <= sizeLimit && len(order)-i <= maxEntries {
			return order[:i]
		}
		size -= e.recordSize
		for _, blob := range e.Blobs {
			if gone[blob.Digest]++; gone[blob.Digest] == len(c.users[blob.Digest]) {
				size -= blob.Size
			}
		}
	}
	return order
}
