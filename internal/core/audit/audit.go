// Package audit goes through the blobs that a journal names, to check them or to copy them.
package audit

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// parallel bounds the artifacts that are gone through at once, and the blobs that are in memory.
const parallel = 8

// Subject is a blob, or a tree with all the blobs that it needs.
type Subject struct {
	Ref  content.Ref
	Tree bool
}

// Check returns the damage to each subject, which is nil for one that is whole. Every blob must be
// present and of the right size, and those that reread accepts must match their digests. An error is a
// failure to look, and says nothing about the data.
func Check(ctx context.Context, blobs content.Inventory, subjects []Subject, reread func(content.Digest) bool) ([]error, error) {
	return check(ctx, blobs, subjects, func(ctx context.Context, ref content.Ref) (err error) {
		if reread(ref.Digest) {
			_, err = content.Read(ctx, blobs, ref)
		}
		return err
	})
}

// Full reads every blob, in as many calls as that takes. Its zero value is ready.
type Full struct {
	// whole holds the blobs that calls have read since one last came to its end.
	whole sync.Map
}

// Check is the function Check, with every blob read. After an error, such as a timeout, the next call reads only the rest.
func (f *Full) Check(ctx context.Context, blobs content.Inventory, subjects []Subject) ([]error, error) {
	damage, err := check(ctx, blobs, subjects, func(ctx context.Context, ref content.Ref) error {
		if _, known := f.whole.Load(ref); known {
			return nil
		}
		_, err := content.Read(ctx, blobs, ref)
		if err == nil {
			f.whole.Store(ref, true)
		}
		return err
	})
	if err == nil {
		f.whole.Clear()
	}
	return damage, err
}

// check calls read for each blob that is present and of the right size.
func check(ctx context.Context, blobs content.Inventory, subjects []Subject, read func(context.Context, content.Ref) error) ([]error, error) {
	if len(subjects) == 0 {
		return nil, nil
	}
	sizes, err := blobs.Sizes(ctx)
	if err != nil {
		return nil, err
	}
	return each(ctx, blobs, subjects, func(ctx context.Context, ref content.Ref) error {
		switch size, present := sizes[ref.Digest]; {
		case !present:
			return &content.BlobError{Blob: ref.Digest, Err: content.ErrMissing}
		case size != ref.Size:
			return content.Corrupt(ref.Digest, "it has %d bytes in place of %d", size, ref.Size)
		default:
			return read(ctx, ref)
		}
	})
}

// Store is the blobs of a journal.
type Store interface {
	content.Inventory
	content.Store
}

// Copy gives one journal the subjects of another, each blob verified by its digest, and returns the
// damage as Check does. It passes over what an interrupted copy has brought.
func Copy(ctx context.Context, from content.Reader, to Store, subjects []Subject) ([]error, error) {
	sizes, err := to.Sizes(ctx)
	if err != nil {
		return nil, err
	}
	return each(ctx, from, subjects, func(ctx context.Context, ref content.Ref) error {
		if size, present := sizes[ref.Digest]; present && size == ref.Size {
			return nil
		}
		data, err := content.Read(ctx, from, ref)
		if err == nil {
			_, err = to.Put(ctx, data)
		}
		return err
	})
}

// Blobs returns all the blobs that the subjects need, in the order of their digests. It reads only the pages of
// trees, and damage to those is an error.
func Blobs(ctx context.Context, from content.Reader, subjects []Subject) ([]content.Ref, error) {
	var mu sync.Mutex
	var blobs []content.Ref
	damage, err := each(ctx, from, subjects, func(_ context.Context, ref content.Ref) error {
		mu.Lock()
		defer mu.Unlock()
		blobs = append(blobs, ref)
		return nil
	})
	slices.SortFunc(blobs, func(a, b content.Ref) int { return cmp.Compare(a.Digest, b.Digest) })
	return blobs, cmp.Or(err, cmp.Or(damage...))
}

func each(ctx context.Context, blobs content.Reader, subjects []Subject, visit func(context.Context, content.Ref) error) ([]error, error) {
	room := make(chan struct{}, parallel)
	walker := tree.NewBlobWalker(blobs, func(ctx context.Context, ref content.Ref) error {
		room <- struct{}{}
		defer func() { <-room }()
		return visit(ctx, ref)
	})
	damage := make([]error, len(subjects))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallel)
	for i, subject := range subjects {
		group.Go(func() error {
			look := walker.Blob
			if subject.Tree {
				look = walker.Tree
			}
			if damage[i] = look(ctx, subject.Ref); content.IsDamage(damage[i]) {
				return nil
			}
			return damage[i]
		})
	}
	return damage, group.Wait()
}
