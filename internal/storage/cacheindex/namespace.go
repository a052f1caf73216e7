package cacheindex

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

const (
	// parallel bounds the records that are read, and the blobs that are linked, at once.
	parallel = 16
	// usePrecision is how far the stored time of an entry's last use may lag, which spares most uses a write.
	usePrecision = time.Minute
)

// namespace is the entries of one namespace, in memory and in the store.
type namespace struct {
	index *Index
	name  string
	store *store.Cache

	// deleting is held exclusively while files are deleted. It is held for reading to write a record or to
	// reserve a blob, so that a deletion which is under way cannot remove the new file.
	deleting sync.RWMutex

	// mu guards the rest, and is never held during I/O.
	mu      sync.Mutex
	catalog *catalog
	pins    map[*pin]bool
	// leases holds those of each run, by its name.
	leases map[string]map[Holder]*Lease
	// uid is that of the namespace, as it was read at identifiedAt.
	uid          types.UID
	identifiedAt time.Time
	// staleRecords and unusedBlobs are in the store and belong to no entry.
	staleRecords, unusedBlobs map[content.Digest]bool
}

// pin keeps blobs from being deleted.
type pin struct{ blobs map[content.Digest]bool }

func newNamespace(x *Index, name string) *namespace {
	return &namespace{
		index: x, name: name, store: x.Store.Cache(name), catalog: newCatalog(), pins: map[*pin]bool{}, leases: map[string]map[Holder]*Lease{},
		staleRecords: map[content.Digest]bool{}, unusedBlobs: map[content.Digest]bool{},
	}
}

// load reads every record. One that is damaged, or that lacks a blob, is no entry.
func (n *namespace) load(ctx context.Context) error {
	ids, err := n.store.Records(ctx)
	if err != nil {
		return err
	}
	sizes, err := n.store.Sizes(ctx)
	if err != nil {
		return err
	}
	for blob := range sizes {
		n.unusedBlobs[blob] = true
	}
	lacking := func(blob content.Ref) bool { return sizes[blob.Digest] != blob.Size }
	return each(ctx, ids, func(ctx context.Context, id content.Digest) error {
		data, err := n.store.ReadRecord(ctx, id)
		e := decode(id, data)
		n.mu.Lock()
		defer n.mu.Unlock()
		if e == nil || e.Namespace != n.name || slices.ContainsFunc(e.Blobs, lacking) {
			n.staleRecords[id] = true
		} else {
			n.add(e)
		}
		return err
	})
}

func each[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for _, item := range items {
		group.Go(func() error { return do(ctx, item) })
	}
	return group.Wait()
}

// add needs the lock.
func (n *namespace) add(e *entry) {
	n.catalog.add(e)
	delete(n.staleRecords, e.id)
	for _, blob := range e.Blobs {
		delete(n.unusedBlobs, blob.Digest)
	}
}

// forget takes entries out of the index, and leaves their files to the next deletion. It needs the lock.
func (n *namespace) forget(entries []*entry) {
	for _, e := range entries {
		n.staleRecords[e.id] = true
		for _, blob := range n.catalog.remove(e) {
			n.unusedBlobs[blob] = true
		}
	}
}

func (n *namespace) has(e *entry) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.catalog.entries[e.id] == e
}

// newPin keeps blobs that an entry needs, until release. It needs the lock.
func (n *namespace) newPin(blobs []content.Ref) *pin {
	p := &pin{blobs: map[content.Digest]bool{}}
	for _, blob := range blobs {
		p.blobs[blob.Digest] = true
	}
	n.pins[p] = true
	return p
}

func (n *namespace) release(p *pin) {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.pins, p)
}

// reserve adds a blob to a pin before it is written, and reports whether an entry has it already.
func (n *namespace) reserve(p *pin, blob content.Digest) (present bool) {
	n.deleting.RLock()
	defer n.deleting.RUnlock()
	n.mu.Lock()
	defer n.mu.Unlock()
	if p.blobs[blob], present = true, n.catalog.users[blob] > 0; !present {
		n.unusedBlobs[blob] = true
	}
	return present
}

// publish writes the record of an entry whose blobs are pinned and stored, and evicts what no longer fits.
func (n *namespace) publish(ctx context.Context, r record) (*entry, error) {
	n.mu.Lock()
	r.Namespace, r.NamespaceUID = n.name, n.uid
	n.mu.Unlock()
	e, data, err := r.encode(n.index.now())
	if err != nil {
		return nil, err
	}
	if e.size+e.recordSize > n.index.SizeLimit {
		return nil, ErrTooLarge
	}
	n.deleting.RLock()
	err = n.store.WriteRecord(ctx, e.id, data)
	n.mu.Lock()
	if err == nil {
		n.add(e)
	} else if n.catalog.entries[e.id] == nil {
		n.staleRecords[e.id] = true // the write may have landed
	}
	n.mu.Unlock()
	n.deleting.RUnlock()
	if err != nil {
		return nil, err
	}
	if err := n.drop(ctx, n.index.evicted); err != nil {
		logr.FromContextOrDiscard(ctx).Error(err, "Evicted cache entries stay in the store until the next sweep", "namespace", n.name)
	}
	return e, nil
}

// use notes that an entry is used now. If the store cannot be told, the entry only seems older to the next leader.
func (n *namespace) use(ctx context.Context, e *entry) {
	now := n.index.now()
	n.mu.Lock()
	due := now.Sub(e.writtenUse) >= usePrecision
	if e.usedAt = now; due {
		e.writtenUse = now
	}
	n.mu.Unlock()
	if !due {
		return
	}
	n.deleting.RLock()
	defer n.deleting.RUnlock()
	// A record with fields of a later release would lose them, and with them its digest.
	if again, data, err := e.encode(now); err == nil && n.has(e) && again.id == e.id {
		_ = n.store.WriteRecord(ctx, e.id, data)
	}
}

// drop takes entries out of the index, and then deletes all that belongs to no entry and is not pinned.
func (n *namespace) drop(ctx context.Context, choose func(*catalog) []*entry) error {
	n.mu.Lock()
	n.forget(choose(n.catalog))
	records, blobs := n.garbage()
	n.mu.Unlock()
	if len(records)+len(blobs) == 0 {
		return nil
	}
	return n.deleteGarbage(ctx)
}

// garbage needs the lock.
func (n *namespace) garbage() (records, blobs []content.Digest) {
	unpinned := maps.Clone(n.unusedBlobs)
	for p := range n.pins {
		maps.DeleteFunc(unpinned, func(blob content.Digest, _ bool) bool { return p.blobs[blob] })
	}
	return slices.Collect(maps.Keys(n.staleRecords)), slices.Collect(maps.Keys(unpinned))
}

// deleteGarbage deletes records first, so that none outlives a blob that it lists.
func (n *namespace) deleteGarbage(ctx context.Context) error {
	n.deleting.Lock()
	defer n.deleting.Unlock()
	n.mu.Lock()
	records, blobs := n.garbage()
	n.mu.Unlock()
	if err := n.store.RemoveRecords(ctx, records); err != nil {
		return err
	}
	if err := n.store.RemoveBlobs(ctx, blobs); err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, id := range records {
		delete(n.staleRecords, id)
	}
	for _, blob := range blobs {
		delete(n.unusedBlobs, blob)
	}
	return nil
}
