package cacheindex

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// An entry is sent whole again once saves of changes have made it twice as large, plus this much.
const (
	repackSlack = 64 << 20
	repackBlobs = 256
)

// A lease stores at most spareBlobs blobs, and one more for each smallestAverage bytes of the size limit. Runners
// send packs of a few MiB, and each blob takes memory here however small it is.
const (
	spareBlobs      = 1024
	smallestAverage = 512 << 10
)

// Holder is an attempt that uses one cache.
type Holder struct {
	Run     types.NamespacedName
	Attempt protocol.AttemptID
	Task    string
	Name    string
}

// Lease is one attempt's use of one cache. It can read only the blobs of the entries that it has found, and those
// that it has stored, and eviction leaves these alone until it is released. It is safe for concurrent use.
type Lease struct {
	n      *namespace
	holder Holder
	access cache.Access
	pin    *pin

	mu sync.Mutex
	// sizes holds the blobs that may be read.
	sizes map[content.Digest]int64
	// sent holds the blobs that the runner has begun to store, and sentBytes their length.
	sent      map[content.Ref]bool
	sentBytes int64
	found     []*entry
}

// Lease returns a holder's lease, which lasts until Release. A new leader knows none, so it starts empty.
func (x *Index) Lease(ctx context.Context, holder Holder, access cache.Access) (*Lease, error) {
	n, err := x.open(ctx, holder.Run.Namespace)
	if err != nil {
		return nil, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.leases[holder.Run.Name] == nil {
		n.leases[holder.Run.Name] = map[Holder]*Lease{}
	}
	leases := n.leases[holder.Run.Name]
	if leases[holder] == nil {
		leases[holder] = &Lease{n: n, holder: holder, access: access, pin: n.newPin(nil), sizes: map[content.Digest]int64{}, sent: map[content.Ref]bool{}}
	}
	return leases[holder], nil
}

// Release ends the leases of a run, except those of the attempts to keep. It does no I/O.
func (x *Index) Release(run types.NamespacedName, keep func(protocol.AttemptID) bool) {
	loaded, ok := x.namespaces.Load(run.Namespace)
	if !ok {
		return
	}
	n := loaded.(*namespace)
	n.mu.Lock()
	defer n.mu.Unlock()
	for holder, lease := range n.leases[run.Name] {
		if !keep(holder.Attempt) {
			delete(n.pins, lease.pin)
			delete(n.leases[run.Name], holder)
		}
	}
	if len(n.leases[run.Name]) == 0 {
		delete(n.leases, run.Name)
	}
}

// keyOf includes the cache's name, since two caches may have the same key files.
func (l *Lease) keyOf(files content.Digest) string {
	return string(content.Sum([]byte(l.holder.Name + "\n" + string(files))))
}

// Find returns those of the entries that ancestors left which still exist, and else what Index.Find gives. It counts as a use.
func (l *Lease) Find(ctx context.Context, key content.Digest, left []content.Digest) (match protocol.CacheMatch) {
	n, query := l.n, cache.Query{Access: l.access, Kind: cache.Folder, Name: l.holder.Name, Key: l.keyOf(key)}
	var found []*entry
	n.mu.Lock()
	for _, id := range left {
		if e := n.catalog.entries[id]; e != nil && e.Kind == query.Kind && e.Name == query.Name && query.MayRead(&e.Entry) {
			found = append(found, e)
		}
	}
	inherited := found != nil
	if !inherited {
		var newest *entry
		if newest, match.Lacking = n.catalog.find(query); newest != nil {
			found = append(found, newest)
		}
	}
	for _, e := range found {
		for _, blob := range e.Blobs {
			l.pin.blobs[blob.Digest] = true
		}
	}
	n.mu.Unlock()
	for _, e := range found {
		l.allow(e)
		n.use(ctx, e)
		match.Entries = append(match.Entries, protocol.CacheEntry{
			Files: e.Files, Scope: e.Scope, Source: e.Source, Exact: inherited || e.Key == query.Key,
			Repack: e.size > 2*e.Packed.Size+repackSlack || len(e.Blobs) > 2*e.Packed.Blobs+repackBlobs,
		})
	}
	return match
}

func (l *Lease) allow(e *entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.Contains(l.found, e) {
		l.found = append(l.found, e)
	}
	for _, blob := range e.Blobs {
		l.sizes[blob.Digest] = blob.Size
	}
}

// sizeOf returns content.ErrMissing for a blob that the lease may not read, whether or not it exists.
func (l *Lease) sizeOf(blob content.Digest) (int64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if size, allowed := l.sizes[blob]; allowed {
		return size, nil
	}
	return 0, &content.BlobError{Blob: blob, Err: content.ErrMissing}
}

// OpenRange streams part of a blob, unverified.
func (l *Lease) OpenRange(ctx context.Context, blob content.Digest, offset, length int64) (io.ReadCloser, error) {
	if _, err := l.sizeOf(blob); err != nil {
		return nil, err
	}
	part, err := l.n.store.OpenRange(ctx, blob, offset, length)
	if err == nil {
		l.n.index.served.Add(length)
	}
	return part, err
}

// ReadRange implements content.Reader.
func (l *Lease) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if _, err := l.sizeOf(blob); err != nil {
		return nil, err
	}
	return l.n.store.ReadRange(ctx, blob, offset, length)
}

// Put stores a body of that size, if it matches its digest.
func (l *Lease) Put(ctx context.Context, blob content.Ref, body io.Reader) error {
	if !l.makeRoom(blob) {
		return ErrTooLarge
	}
	l.n.reserve(l.pin, blob.Digest)
	if err := l.n.store.PutStream(ctx, blob.Digest, body); err != nil {
		return err
	}
	l.n.index.received.Add(blob.Size)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sizes[blob.Digest] = blob.Size
	return nil
}

// makeRoom counts a blob that is about to be stored, and reports whether one entry could hold all that the lease has sent.
func (l *Lease) makeRoom(blob content.Ref) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sent[blob] {
		return true
	}
	if limit := l.n.index.SizeLimit; l.sentBytes+blob.Size > limit || int64(len(l.sent)) >= spareBlobs+limit/smallestAverage {
		return false
	}
	l.sent[blob], l.sentBytes = true, l.sentBytes+blob.Size
	return true
}

// Save makes an entry of a tree in the holder's scope, and returns its id. If the lease has found that very
// tree under that key, it returns the entry that it found.
func (l *Lease) Save(ctx context.Context, key content.Digest, files content.Ref) (content.Digest, error) {
	r := record{Entry: cache.Entry{
		Kind: cache.Folder, Scope: l.access.Scope, Name: l.holder.Name, Key: l.keyOf(key), Secrets: l.access.Secrets,
		Source: cache.Source{Run: l.holder.Run.Name, Task: l.holder.Task}, CreatedAt: l.n.index.now().UTC(), Files: files,
	}}
	l.mu.Lock()
	found := slices.Clone(l.found)
	l.mu.Unlock()
	for _, e := range found {
		if e.Files == files && e.Key == r.Key && l.n.has(e) {
			return e.id, nil
		}
	}
	var err error
	if r.Blobs, err = l.blobsOf(ctx, r.Subjects()); err != nil {
		return "", err
	}
	r.Packed = packing{Size: sizeOf(r.Blobs), Blobs: len(r.Blobs)}
	if i := slices.IndexFunc(found, func(e *entry) bool { return sharesBlobs(e.Blobs, r.Blobs) }); i >= 0 {
		r.Packed = found[i].Packed
	}
	e, err := l.n.publish(ctx, r)
	if err != nil {
		return "", err
	}
	l.allow(e) // A runner that repeats its request gets the same answer.
	return e.id, nil
}

// blobsOf refuses a tree that names a blob which the lease may not read. An entry would make it readable.
func (l *Lease) blobsOf(ctx context.Context, subjects []audit.Subject) ([]content.Ref, error) {
	blobs, err := audit.Blobs(ctx, l, subjects)
	if err != nil {
		return nil, err
	}
	for _, blob := range blobs {
		if size, err := l.sizeOf(blob.Digest); err != nil {
			return nil, err
		} else if size != blob.Size {
			return nil, fmt.Errorf("blob %s has %d bytes, not %d: %w", blob.Digest, size, blob.Size, content.ErrCorrupt)
		}
	}
	return blobs, nil
}

func sharesBlobs(a, b []content.Ref) bool {
	return slices.ContainsFunc(a, func(blob content.Ref) bool {
		_, shared := findBlob(b, blob.Digest)
		return shared
	})
}
