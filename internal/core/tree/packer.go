package tree

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-dev/reprise/internal/core/content"
)

const (
	packSize = 4 << 20
	// maxInlineSize is how much of the last pack goes into the tree's own blob, so that a small
	// change is a single write.
	maxInlineSize     = 128 << 10
	concurrentUploads = 3
)

// NamedStore is a store that can take a blob's name from the caller, which spares hashing it again.
type NamedStore interface {
	PutAs(ctx context.Context, ref content.Ref, data []byte) error
}

// packer gathers pieces into packs and uploads each as it fills. It is safe for concurrent use.
type packer struct {
	// put stores a pack under the context of the whole edit, since the upload outlasts the call that starts it.
	put     func(content.Ref, []byte) error
	uploads *errgroup.Group
	// spare holds the buffers of packs that are uploaded.
	spare chan []byte

	mutex sync.Mutex
	open  *content.Ref
	data  []byte
}

func newPacker(ctx context.Context, store content.Store, uploads *errgroup.Group) *packer {
	uploads.SetLimit(concurrentUploads)
	put := func(ref content.Ref, data []byte) error {
		if named, ok := store.(NamedStore); ok {
			return named.PutAs(ctx, ref, data)
		}
		_, err := store.Put(ctx, data)
		return err
	}
	return &packer{put: put, uploads: uploads, spare: make(chan []byte, concurrentUploads+1), open: new(content.Ref)}
}

func (p *packer) addChunk(chunk []byte, sum Sum) (piece, error) {
	buffer := scratch.Get().(*chunkBuffer)
	defer scratch.Put(buffer)
	stored, err := compress(chunk, buffer[:])
	if err != nil {
		return piece{}, err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.place(stored, len(chunk), sum), nil
}

// addEncoded adds a piece that points to others. It is encoded under the lock, since its bytes
// depend on the pack in which it lands.
func (p *packer) addEncoded(encode func(*encoder)) (piece, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	e := newEncoder(p.open)
	if encode(e); len(e.data) > maxPieceSize {
		return piece{}, errors.New("a file has too many chunks")
	}
	stored, err := compress(e.data, nil)
	if err != nil {
		return piece{}, err
	}
	return p.place(stored, len(e.data), sha256.Sum256(e.data)), nil
}

func (p *packer) place(stored []byte, size int, sum Sum) piece {
	placed := piece{pack: p.open, offset: uint32(len(p.data)), stored: uint32(len(stored)), size: uint32(size), sum: sum}
	if p.data = append(p.data, stored...); len(p.data) >= packSize {
		p.seal()
		select {
		case p.data = <-p.spare:
		default:
			p.data = make([]byte, 0, packSize+maxChunkSize)
		}
	}
	return placed
}

// seal names the open pack and starts its upload, waiting while too many are under way.
func (p *packer) seal() {
	ref, data := content.RefOf(p.data), p.data
	*p.open = ref
	p.open, p.data = new(content.Ref), nil
	p.uploads.Go(func() error {
		err := p.put(ref, data)
		select {
		case p.spare <- data[:0]:
		default:
		}
		return err
	})
}

// finish starts the last uploads and returns the tree's own blob.
func (p *packer) finish(root *page) (content.Ref, []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.data) > maxInlineSize {
		p.seal()
	}
	e := newEncoder(p.open)
	e.root(root)
	ref, blob := p.open, slices.Concat(p.data, e.data)
	p.data = blob
	p.seal()
	return *ref, blob
}
