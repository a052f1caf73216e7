package tree

import (
	"context"
	"sort"
	"sync"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// Forest reads the trees of one journal and remembers recent pages, which related trees share.
// It is safe for concurrent use.
type Forest struct {
	blobs content.Reader
	pages pageCache
}

// NewForest returns a Forest that reads from blobs.
func NewForest(blobs content.Reader) *Forest { return &Forest{blobs: blobs} }

// IsEmpty reports whether a tree has no entry.
func (f *Forest) IsEmpty(ctx context.Context, ref content.Ref) (bool, error) {
	root, err := f.root(ctx, ref)
	return err == nil && root.len() == 0, err
}

// Lookup returns the entry at path, or the zero Entry.
func (f *Forest) Lookup(ctx context.Context, ref content.Ref, path string) (Entry, error) {
	p, err := f.root(ctx, ref)
	for err == nil {
		i := sort.Search(p.len(), func(i int) bool { return ComparePaths(p.key(i), path) >= 0 })
		switch {
		case i == p.len(), p.level == 0 && p.key(i) != path:
			return Entry{}, nil
		case p.level == 0:
			return p.entries[i], nil
		}
		p, err = f.child(ctx, p, i)
	}
	return Entry{}, err
}

// LinkTarget returns the path to which a file is a hard link, or "". A merge can change one name
// of a file without the others, which ends the link.
func (f *Forest) LinkTarget(ctx context.Context, ref content.Ref, file Entry) (string, error) {
	if file.Kind != File || file.Target == "" {
		return "", nil
	}
	first, err := f.Lookup(ctx, ref, file.Target)
	if err != nil || first.Target != "" || !first.Equivalent(file) || !first.ModTime.Equal(file.ModTime) {
		return "", err
	}
	return first.Path, nil
}

func (f *Forest) root(ctx context.Context, ref content.Ref) (*page, error) {
	if ref.IsZero() {
		return &page{}, nil
	}
	if root := f.pages.get(pageKey{blob: ref}); root != nil {
		return root, nil
	}
	if !ref.Digest.Valid() || ref.Size < 0 || ref.Size > maxInlineSize+maxPieceSize {
		return nil, notATree(ref)
	}
	blob, err := content.Read(ctx, f.blobs, ref)
	if err != nil {
		return nil, err
	}
	return f.adoptRoot(blob, ref)
}

func (f *Forest) adoptRoot(blob []byte, ref content.Ref) (*page, error) {
	root, err := decodeRoot(blob, ref)
	if err != nil {
		return nil, err
	}
	f.pages.put(pageKey{blob: ref}, root)
	return root, nil
}

// child returns the page that item i of parent points to. Levels only fall, so there are no cycles.
func (f *Forest) child(ctx context.Context, parent *page, i int) (*page, error) {
	c := parent.children[i]
	p := f.pages.get(keyOf(c.piece))
	if p == nil {
		data, err := f.read(ctx, c.piece)
		if err != nil {
			return nil, err
		}
		if p, err = decodePage(data, c.piece.pack); err != nil {
			return nil, err
		}
		f.pages.put(keyOf(c.piece), p)
	}
	if p.level != parent.level-1 || p.last() != c.last {
		return nil, c.piece.damaged("is not the page that its parent describes")
	}
	return p, nil
}

// read returns the verified content of one piece.
func (f *Forest) read(ctx context.Context, p piece) ([]byte, error) {
	stored, err := f.readRange(ctx, *p.pack, p.offset, p.end())
	if err != nil {
		return nil, err
	}
	return p.expand(stored, nil)
}

func (f *Forest) readRange(ctx context.Context, pack content.Ref, start, end uint32) ([]byte, error) {
	if root := f.pages.get(pageKey{blob: pack}); root != nil {
		return root.blob[start:end], nil
	}
	data, err := f.blobs.ReadRange(ctx, pack.Digest, int64(start), int64(end-start))
	if err == nil && len(data) != int(end-start) {
		err = piece{pack: &pack, offset: start}.damaged("is cut short")
	}
	return data, err
}

// pageKey names a page by its blob and sum, and a root by its blob alone.
type pageKey struct {
	blob content.Ref
	sum  Sum
}

func keyOf(p piece) pageKey { return pageKey{blob: *p.pack, sum: p.sum} }

// generationWeight is half of the memory that a pageCache uses.
const generationWeight = 6 << 20

// pageCache drops the pages that went unused for a whole generation.
type pageCache struct {
	mutex      sync.Mutex
	young, old map[pageKey]*page
	weight     int
}

func (c *pageCache) get(key pageKey) *page {
	c.mutex.Lock()
	young, old := c.young[key], c.old[key]
	c.mutex.Unlock()
	if young != nil {
		return young
	}
	if old != nil {
		c.put(key, old)
	}
	return old
}

func (c *pageCache) put(key pageKey, p *page) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.young == nil || c.weight > generationWeight {
		c.old, c.young, c.weight = c.young, map[pageKey]*page{}, 0
	}
	c.young[key] = p
	c.weight += p.weight
}
