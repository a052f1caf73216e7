package cacheindex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// rereadBudget is how many bytes of an entry are compared with their digests before a run takes it. The rest is
// checked for presence and size then, and against its digests when a step restores it.
const rereadBudget = 4 << 20

// Save adds an entry whose blobs are in a run's area. It reads the pages of the entry's tree, and links the blobs.
// Saving an equal entry again changes nothing. Damage to the run's blobs is an error, as is ErrTooLarge.
func (x *Index) Save(ctx context.Context, namespace string, saved cache.Entry, from *store.Area) (content.Digest, error) {
	n, err := x.open(ctx, namespace)
	if err != nil {
		return "", err
	}
	blobs, err := audit.Blobs(ctx, from, saved.Subjects())
	if err != nil {
		return "", err
	}
	if sizeOf(blobs) > x.SizeLimit {
		return "", ErrTooLarge
	}
	n.mu.Lock()
	p := n.newPin(nil)
	n.mu.Unlock()
	defer n.release(p)
	err = each(ctx, blobs, func(ctx context.Context, blob content.Ref) error {
		if n.reserve(p, blob.Digest) {
			return nil
		}
		return n.store.Link(ctx, from, blob)
	})
	if err != nil {
		return "", err
	}
	e, err := n.publish(ctx, record{Entry: saved, Blobs: blobs})
	if err != nil {
		return "", err
	}
	return e.id, nil
}

// Take links the blobs of an entry into a run's area, where they stay whatever becomes of the entry. It counts as
// a use. If content.IsDamage holds for the error, the entry is gone or was damaged, and Find no longer returns it.
func (x *Index) Take(ctx context.Context, namespace string, id content.Digest, to *store.Area) error {
	n, err := x.open(ctx, namespace)
	if err != nil {
		return err
	}
	n.mu.Lock()
	e := n.catalog.entries[id]
	if e == nil {
		n.mu.Unlock()
		return fmt.Errorf("the entry has been evicted: %w", content.ErrMissing)
	}
	p := n.newPin(e.Blobs)
	n.mu.Unlock()
	if err = n.reread(ctx, e); err == nil {
		err = each(ctx, e.Blobs, func(ctx context.Context, blob content.Ref) error { return to.Link(ctx, &n.store.Area, blob) })
	}
	n.release(p)
	if blob := content.DamagedBlob(err); blob != "" {
		return errors.Join(err, x.removeDamaged(ctx, namespace, blob))
	} else if err != nil {
		return err
	}
	n.use(ctx, e)
	return nil
}

// reread verifies the smallest blobs of an entry, as far as rereadBudget goes.
func (n *namespace) reread(ctx context.Context, e *entry) error {
	blobs := slices.SortedFunc(slices.Values(e.Blobs), func(a, b content.Ref) int { return cmp.Compare(a.Size, b.Size) })
	count := 0
	for left := int64(rereadBudget); count < len(blobs) && blobs[count].Size <= left; count++ {
		left -= blobs[count].Size
	}
	return each(ctx, blobs[:count], func(ctx context.Context, blob content.Ref) error {
		_, err := content.Read(ctx, n.store, blob)
		return err
	})
}
