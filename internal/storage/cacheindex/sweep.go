package cacheindex

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/reprise-dev/reprise/internal/storage/store"
)

const (
	sweepInterval = 10 * time.Minute
	roomInterval  = 2 * time.Second
	// replacedLifetime is how long an entry that a newer one has replaced is kept after its last use. The run
	// that left it may still have steps to come, which are to find it.
	replacedLifetime = time.Hour
)

// Start sweeps and makes room until the context ends. It implements manager.Runnable.
func (x *Index) Start(ctx context.Context) error {
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		_ = x.MakeRoom(ctx, x.Store.Shortfall) // a store that fails is reported by the runs that wait for it
	}, roomInterval)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := x.Sweep(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNotOwner) {
			logr.FromContextOrDiscard(ctx).Error(err, "Cannot sweep the caches")
		}
	}, sweepInterval)
	return nil
}

// Sweep deletes what nothing else would: the entries of deleted namespaces, replaced ones, those beyond a limit
// that has been lowered, and the blobs of saves that never ended.
func (x *Index) Sweep(ctx context.Context) error {
	if err := x.Store.CheckOwner(ctx); err != nil {
		return err
	}
	names, err := x.Store.CacheNamespaces(ctx)
	for _, name := range names {
		if x.Namespace == "" || x.Namespace == name {
			err = errors.Join(err, x.drop(ctx, name, x.expired), x.drop(ctx, name, x.evicted))
		}
	}
	return err
}

// MakeRoom evicts entries while the volume lacks room, since runs need it more. It takes them from the namespace that has most.
func (x *Index) MakeRoom(ctx context.Context, shortfall func(context.Context) (int64, error)) error {
	for {
		largest := x.largest()
		if largest == nil {
			return nil
		}
		lacking, err := shortfall(ctx)
		if err != nil || lacking == 0 {
			return err
		}
		if err := x.Store.CheckOwner(ctx); err != nil {
			return err
		}
		// Another namespace may have most before this one has given all that is lacking.
		err = largest.drop(ctx, func(c *catalog) []*entry { return x.evictTo(c, c.size-min(lacking, c.size/8+1)) })
		if err != nil {
			return err
		}
	}
}

// largest returns the namespace whose entries take the most bytes, or nil if none has any.
func (x *Index) largest() (found *namespace) {
	var most int64
	for _, loaded := range x.namespaces.Range {
		n := loaded.(*namespace)
		n.mu.Lock()
		if n.catalog.size > most {
			found, most = n, n.catalog.size
		}
		n.mu.Unlock()
	}
	return found
}

func (x *Index) expired(c *catalog) []*entry {
	usedBefore := x.now().Add(-replacedLifetime)
	return slices.DeleteFunc(c.all(), func(e *entry) bool { return e.usedAt.After(usedBefore) || !c.replaced(e) })
}

func (x *Index) evicted(c *catalog) []*entry { return x.evictTo(c, x.SizeLimit) }

func (x *Index) evictTo(c *catalog, size int64) []*entry {
	surplus := c.surplus(size, x.recordShare(c))
	x.evictions.Add(int64(len(surplus)))
	return surplus
}

// recordShare returns how much of RecordLimit a namespace may take: what the others leave, and at least an equal
// part. So only the namespaces that have more than their part lose entries to that limit.
func (x *Index) recordShare(own *catalog) int64 {
	limit := cmp.Or(x.RecordLimit, defaultRecordLimit)
	left, sharers := limit, int64(1)
	for _, loaded := range x.namespaces.Range {
		if other := loaded.(*namespace).catalog; other != own && other.recordBytes.Load() > 0 {
			left, sharers = left-other.recordBytes.Load(), sharers+1
		}
	}
	return max(left, limit/sharers)
}

// Usage is what an index holds, and has done since it was made.
type Usage struct {
	Entries, Bytes int64
	// Served and Received count the bytes of folders that went to runners, and that came from them.
	Served, Received, Evictions int64
}

// Usage covers the namespaces that have been read, which after the first sweep are all. It does no I/O.
func (x *Index) Usage() Usage {
	usage := Usage{Served: x.served.Load(), Received: x.received.Load(), Evictions: x.evictions.Load()}
	for _, loaded := range x.namespaces.Range {
		n := loaded.(*namespace)
		n.mu.Lock()
		usage.Entries, usage.Bytes = usage.Entries+int64(len(n.catalog.entries)), usage.Bytes+n.catalog.size
		n.mu.Unlock()
	}
	return usage
}
