// Package cacheindex keeps the entries that the runs of a namespace share: the folders of `caches`, and the
// results of `memoize`.
//
// An entry is a record in the store, and the blobs that it lists. Entries share blobs, and a blob is deleted
// when the last entry that lists it is. A result's blobs are linked in from the run that made them, and linked
// out to each run that takes them, so cleaning a run never harms an entry, and eviction never harms a run.
// Runners read and write the blobs of folders in place, under a Lease.
//
// Only the leader uses the index. It reads the records of a namespace once, and then answers from memory.
package cacheindex

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

const (
	// DefaultSizeLimit is the size limit of a namespace unless the installation gives another.
	DefaultSizeLimit = 5 << 30
	// defaultRecordLimit is enough for about 60,000 memoized results.
	defaultRecordLimit = 64 << 20
	// loadTimeout is how long the records of a namespace may take to read.
	loadTimeout = 5 * time.Minute
)

// ErrTooLarge reports an entry that would not fit even if it were the only one.
var ErrTooLarge = errors.New("it is larger than the namespace's limit, which is the chart's cache.sizeLimit")

// Index holds the entries of all namespaces. It is safe for concurrent use, and must not be copied.
type Index struct {
	Store *store.Store
	// SizeLimit is the most bytes that the entries of one namespace take together.
	SizeLimit int64
	// RecordLimit is the most bytes that the records of all namespaces take together. It bounds the index's memory.
	// The default is 64 MiB.
	RecordLimit int64
	// Namespace is the only one that the manager serves, unless it is empty.
	Namespace string
	// Identify returns the UID of a namespace, or "" if there is none. Without it, namespaces are known by name alone.
	Identify func(ctx context.Context, name string) (types.UID, error)
	// Now is the clock. The default is time.Now.
	Now func() time.Time

	// namespaces holds the *namespace of each name that has been loaded.
	namespaces sync.Map
	loads      singleflight.Group

	served, received, evictions atomic.Int64
}

func (x *Index) now() time.Time {
	if x.Now != nil {
		return x.Now()
	}
	return time.Now()
}

// open returns the entries of the namespace that now has a name.
func (x *Index) open(ctx context.Context, name string) (*namespace, error) {
	n, err := x.load(ctx, name)
	if err != nil {
		return nil, err
	}
	return n, n.identify(ctx)
}

// load reads the entries of a namespace, unless it has already.
func (x *Index) load(ctx context.Context, name string) (*namespace, error) {
	if loaded, ok := x.namespaces.Load(name); ok {
		return loaded.(*namespace), nil
	}
	// The load outlasts a caller that gives up, so that a large namespace is loaded in the end.
	loading := x.loads.DoChan(name, func() (any, error) {
		if loaded, ok := x.namespaces.Load(name); ok {
			return loaded, nil
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		n := newNamespace(x, name)
		if err := n.load(ctx); err != nil {
			return nil, fmt.Errorf("reading the cache entries of namespace %s: %w", name, err)
		}
		x.namespaces.Store(name, n)
		return n, nil
	})
	select {
	case loaded := <-loading:
		n, _ := loaded.Val.(*namespace)
		return n, loaded.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Find returns the newest entry with the query's key, from the first of its scopes that has one. Failing that it
// returns the nearest entry of that name: the newest of those with the fewest differing parts. An entry that the
// query may not read is never returned. Finding an entry does not count as using it.
func (x *Index) Find(ctx context.Context, namespace string, query cache.Query) (cache.Match, error) {
	n, err := x.open(ctx, namespace)
	if err != nil {
		return cache.Match{}, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	found, lacking := n.catalog.find(query)
	return cache.Match{Entry: found.describe(), Lacking: lacking}, nil
}

// List returns the entries of a namespace, newest first, less those that a newer one has replaced.
func (x *Index) List(ctx context.Context, namespace string) (cache.Listing, error) {
	n, err := x.open(ctx, namespace)
	if err != nil {
		return cache.Listing{}, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	return cache.Listing{Entries: n.catalog.current(), Size: n.catalog.size, SizeLimit: x.SizeLimit}, nil
}

// Remove deletes entries, with the older ones that they have replaced. It passes over ids that are unknown.
func (x *Index) Remove(ctx context.Context, namespace string, ids ...content.Digest) error {
	return x.drop(ctx, namespace, func(c *catalog) (dropped []*entry) {
		for _, id := range ids {
			if e := c.entries[id]; e != nil {
				dropped = append(dropped, c.versionsOf(e)...)
			}
		}
		return dropped
	})
}

// Suspect verifies a blob that a runner says is damaged, and if it is, deletes the entries that need it. If the
// runner were believed, untrusted work could empty another scope.
func (x *Index) Suspect(ctx context.Context, namespace string, blob content.Digest) error {
	n, err := x.open(ctx, namespace)
	if err != nil {
		return err
	}
	n.mu.Lock()
	users := n.catalog.needing(blob)
	n.mu.Unlock()
	if len(users) == 0 {
		return nil
	}
	at, _ := findBlob(users[0].Blobs, blob)
	if _, err := content.Read(ctx, n.store, users[0].Blobs[at]); !content.IsDamage(err) {
		return err
	}
	return x.removeDamaged(ctx, namespace, blob)
}

func (x *Index) removeDamaged(ctx context.Context, namespace string, blob content.Digest) error {
	return x.drop(ctx, namespace, func(c *catalog) []*entry { return c.needing(blob) })
}

func (x *Index) drop(ctx context.Context, namespace string, choose func(*catalog) []*entry) error {
	n, err := x.open(ctx, namespace)
	if err != nil {
		return err
	}
	return n.drop(ctx, choose)
}
