package tree

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// BlobWalker finds the blobs that trees need. It reads each page once, however many trees share it, and
// is safe for concurrent use.
type BlobWalker struct {
	forest *Forest
	visit  func(context.Context, content.Ref) error
	// outcomes holds a func() error for each blob, page and list that has been met.
	outcomes sync.Map
}

// NewBlobWalker returns a BlobWalker that calls visit once for each blob, before it reads any of it.
func NewBlobWalker(blobs content.Reader, visit func(context.Context, content.Ref) error) *BlobWalker {
	return &BlobWalker{forest: NewForest(blobs), visit: visit}
}

func (s *BlobWalker) once(key any, do func() error) error {
	outcome, known := s.outcomes.Load(key)
	if !known {
		outcome, _ = s.outcomes.LoadOrStore(key, sync.OnceValue(do))
	}
	return outcome.(func() error)()
}

// Blob returns the result of visit for a blob.
func (s *BlobWalker) Blob(ctx context.Context, ref content.Ref) error {
	if ref.IsZero() {
		return nil
	}
	return s.once(ref, func() error { return s.visit(ctx, ref) })
}

// Tree returns the first error among a tree's pages and the blobs that they name.
func (s *BlobWalker) Tree(ctx context.Context, ref content.Ref) error {
	if err := s.Blob(ctx, ref); err != nil {
		return err
	}
	return s.once(pageKey{blob: ref}, func() error {
		root, err := s.forest.root(ctx, ref)
		if err != nil {
			return err
		}
		return s.page(ctx, root)
	})
}

// pageAt tells pages apart by their level as well. Levels only fall, so no page waits for itself.
type pageAt struct {
	pageKey
	level int
}

func (s *BlobWalker) page(ctx context.Context, p *page) error {
	var below errgroup.Group
	if below.SetLimit(1); p.level == 1 {
		below.SetLimit(concurrentReads)
	}
	faults := make([]error, len(p.children)+1)
	for i, c := range p.children {
		below.Go(func() error {
			faults[i] = s.once(pageAt{keyOf(c.piece), p.level}, func() error { return s.child(ctx, p, i) })
			return nil
		})
	}
	_ = below.Wait() // the faults are kept in order, so that the same damage always gives the same answer
	for i := 0; i < len(p.entries) && faults[0] == nil; i++ {
		faults[0] = s.file(ctx, p.entries[i].Data)
	}
	return cmp.Or(faults...)
}

func (s *BlobWalker) child(ctx context.Context, parent *page, i int) error {
	if err := cmp.Or(ctx.Err(), s.Blob(ctx, *parent.children[i].piece.pack)); err != nil {
		return err
	}
	p, err := s.forest.child(ctx, parent, i)
	if err != nil {
		return err
	}
	return s.page(ctx, p)
}

func (s *BlobWalker) file(ctx context.Context, data Data) error {
	if err := s.pieces(ctx, data.pieces); err != nil || !data.listed {
		return err
	}
	for _, list := range data.pieces {
		err := s.once(placeOf(list), func() error {
			chunks, err := s.forest.readList(ctx, list)
			return cmp.Or(err, s.pieces(ctx, chunks))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *BlobWalker) pieces(ctx context.Context, pieces []piece) error {
	for _, p := range pieces {
		if err := s.Blob(ctx, *p.pack); err != nil {
			return err
		}
	}
	return nil
}
