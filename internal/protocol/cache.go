package protocol

import (
	"cmp"
	"errors"
	"time"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
)

// Routes for one cache of one attempt. The scope, and what may be read, come from the attempt's record in the
// journal. A cache is never worth waiting for, so a failure of the store is a 424 here, which a runner does not repeat.
const (
	// CacheRoot is the path under which they lie.
	CacheRoot = "/v1/caches/{attempt}/{name}"
	// RouteFindCache takes a CacheQuery and answers with a CacheMatch. The blobs of its entries can then be read.
	RouteFindCache = "POST " + CacheRoot + "/find"
	// RouteGetCacheBlob and RoutePutCacheBlob are as RouteGetBlob and RoutePutBlob.
	RouteGetCacheBlob = "GET " + CacheRoot + "/blobs/{digest}"
	RoutePutCacheBlob = "PUT " + CacheRoot + "/blobs/{digest}"
	// RouteSaveCache takes a CacheTree, and answers with the id of the entry that holds it.
	RouteSaveCache = "POST " + CacheRoot + "/save"
)

const (
	// MaxCaches is how many caches one step may have.
	MaxCaches = 16
	// CacheSaveLimit is how long after its command an attempt may take to save its caches.
	CacheSaveLimit   = cacheSaveMinutes * time.Minute
	cacheSaveMinutes = 10
	// HomePrefix starts a path that lies under $HOME.
	HomePrefix = "~/"
)

// Cache is a folder to restore before the command, and to save after its success.
type Cache struct {
	Name string `json:"name"`
	// Path is absolute, starts with HomePrefix, or is relative to the workspace.
	Path     string   `json:"path"`
	KeyFiles []string `json:"keyFiles,omitempty"`
}

// CacheQuery asks for the entries to restore.
type CacheQuery struct {
	// Key is the digest of the key files.
	Key content.Digest `json:"key"`
	// Damaged is a blob that an earlier answer led to, and that could not be read. The gateway looks at it first.
	Damaged content.Digest `json:"damaged,omitempty"`
}

// CacheMatch holds the entries to restore: none, one, or those of parallel ancestors, the latest first.
type CacheMatch struct {
	Entries []CacheEntry `json:"entries,omitempty"`
	// Lacking is as in cache.Match.
	Lacking cache.Secrets `json:"lacking,omitempty"`
}

// CacheEntry is an entry that was found.
type CacheEntry struct {
	Files  content.Ref  `json:"files"`
	Scope  string       `json:"scope"`
	Source cache.Source `json:"source"`
	// Exact says that it has the key that was asked for, or that an ancestor of the step left it.
	Exact bool `json:"exact,omitempty"`
	// Repack asks for the next save to send the whole folder, since much of the blobs is files that the entry no longer has.
	Repack bool `json:"repack,omitempty"`
}

// CacheTree asks for an entry to be made of a tree, whose blobs the attempt has found or stored.
type CacheTree struct {
	Key   content.Digest `json:"key"`
	Files content.Ref    `json:"files,omitzero"`
}

// CacheOutcome says what an attempt found in a cache.
type CacheOutcome string

// The outcomes of a look into a cache. Journals store them.
const (
	CacheHit CacheOutcome = "hit"
	// CachePartial means that the entry was saved with other key files.
	CachePartial CacheOutcome = "partial"
	CacheMiss    CacheOutcome = "miss"
	// CacheUnused means that the folder could not be put in place, so nothing is restored or saved.
	CacheUnused CacheOutcome = "unused"
)

// CacheUse is what became of one cache until the attempt's report.
type CacheUse struct {
	Name    string       `json:"name"`
	Outcome CacheOutcome `json:"outcome"`
	// Source and Scope are those of the entry, if there was one.
	Source cache.Source `json:"source,omitzero"`
	Scope  string       `json:"scope,omitempty"`
	// Message gives the cause of an outcome, or a warning, as a clause.
	Message string `json:"message,omitempty"`
	// Bytes and Duration are what the restore took.
	Bytes    int64         `json:"bytes,omitempty"`
	Duration time.Duration `json:"duration,omitempty"`
	// Saving says that the runner goes on to save the folder, and will tell how that went in a Progress.
	Saving bool `json:"saving,omitempty"`
}

// CacheSave is how the saving of one cache ended: with an entry, or with a message.
type CacheSave struct {
	Name    string         `json:"name"`
	Entry   content.Digest `json:"entry,omitempty"`
	Message string         `json:"message,omitempty"`
	// Bytes is how much was sent.
	Bytes    int64         `json:"bytes,omitempty"`
	Duration time.Duration `json:"duration,omitempty"`
}

func (q *CacheQuery) validate() error { return validKey(q.Key) }

func (t *CacheTree) validate() error { return cmp.Or(validKey(t.Key), validRef(&t.Files)) }

func validKey(key content.Digest) error {
	if !key.Valid() {
		return errors.New("a cache's key is 64 hexadecimal digits")
	}
	return nil
}

// maxCacheText bounds the texts about one cache together. A task's path is the longest.
const maxCacheText = 8 << 10

func validCacheUses(uses []CacheUse) error {
	err := atMost(MaxCaches, len(uses), "caches")
	for _, use := range uses {
		err = cmp.Or(err, atMost(maxCacheText, len(use.Name+use.Source.Run+use.Source.Task+use.Scope+use.Message), "bytes about a cache"))
		if outcome := use.Outcome; outcome != CacheHit && outcome != CachePartial && outcome != CacheMiss && outcome != CacheUnused {
			err = cmp.Or(err, errors.New("a cache has an unknown outcome"))
		}
	}
	return err
}

func validCacheSaves(saves []CacheSave) error {
	err := atMost(MaxCaches, len(saves), "caches")
	for _, save := range saves {
		err = cmp.Or(err, atMost(maxCacheText, len(save.Name+string(save.Entry)+save.Message), "bytes about a cache"))
	}
	return err
}
