// Package cache describes what a namespace keeps from one run to the next: the folders of `caches`, and the
// results of `memoize`. It also says who may read an entry. It is pure, and internal/storage/cacheindex does the keeping.
package cache

import (
	"maps"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// Kind says what an entry holds.
type Kind string

// The kinds of entry. Their values are stored.
const (
	// Folder is an entry of a step's caches.
	Folder Kind = "cache"
	// Result is a memoized result.
	Result Kind = "result"
)

// Entry is one folder or result. It never changes, and its JSON form is stored.
type Entry struct {
	Kind  Kind   `json:"kind"`
	Scope string `json:"scope"`
	// Name is the name of a cache, or the path of a memoized task. A miss is compared with the entries of its name.
	Name string `json:"name"`
	// Key is all that an exact match depends on, besides Kind. Parts holds a digest for each part of the key, by its name.
	Key   string            `json:"key"`
	Parts map[string]string `json:"parts,omitempty"`
	// Secrets names the Secrets whose values the entry could hold.
	Secrets   Secrets   `json:"secrets,omitempty"`
	Source    Source    `json:"source"`
	CreatedAt time.Time `json:"createdAt"`

	// Image is the one that made a result. Its changes to the files are those from the tree Before to the tree Files.
	Image   string                   `json:"image,omitempty"`
	Before  content.Ref              `json:"before,omitzero"`
	Files   content.Ref              `json:"files,omitzero"`
	Outputs map[string]content.Value `json:"outputs,omitempty"`
	Records map[string]string        `json:"records,omitempty"`
}

// Source is the work that made an entry.
type Source struct {
	Run string `json:"run"`
	// Task is the path of the step or the item.
	Task string `json:"task"`
}

// Stored is an entry in an index.
type Stored struct {
	// ID is the digest of the entry's record.
	ID content.Digest `json:"id"`
	Entry
	// Size is the length of all blobs that the entry needs. It may share them with other entries.
	Size   int64     `json:"size"`
	Blobs  int       `json:"blobs"`
	UsedAt time.Time `json:"usedAt"`
}

// Subjects returns the tree and the blobs that the entry names.
func (e *Entry) Subjects() []audit.Subject {
	subjects := []audit.Subject{{Ref: e.Before, Tree: true}, {Ref: e.Files, Tree: true}}
	for _, output := range e.Outputs {
		subjects = append(subjects, audit.Subject{Ref: output.Blob})
	}
	return subjects
}

// Label returns the entry without what it holds, and without the parts of its key.
func (e *Entry) Label() Entry {
	return Entry{Kind: e.Kind, Scope: e.Scope, Name: e.Name, Key: e.Key, Secrets: e.Secrets, Source: e.Source, CreatedAt: e.CreatedAt}
}

// Differences names the parts of a key that differ from the entry's, in order. A part that only one of them has differs.
func (e *Entry) Differences(parts map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(parts)), maps.Keys(e.Parts))
	names = slices.DeleteFunc(names, func(name string) bool { return parts[name] == e.Parts[name] })
	slices.Sort(names)
	return slices.Compact(names)
}

// Query asks for an entry.
type Query struct {
	Access
	Kind      Kind
	Name, Key string
	Parts     map[string]string
}

// Match is what a Query finds.
type Match struct {
	// Entry has the query's key, or else is the nearest one of its name. It is nil if the query may read neither.
	Entry *Stored
	// Lacking is set if a better entry exists, and names the Secrets which that entry needs and the run has not used.
	Lacking Secrets
}

// Listing is what a namespace holds.
type Listing struct {
	Entries []Stored `json:"entries"`
	// Size counts each blob once, however many entries need it.
	Size      int64 `json:"size"`
	SizeLimit int64 `json:"sizeLimit"`
}
