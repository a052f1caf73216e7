package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/reprise-dev/reprise/internal/core/content"
)

const (
	// BatchSize is how many bytes of files are worth fetching together.
	BatchSize = 2 << 20
	// maxGap is how many unwanted bytes are cheaper than another read.
	maxGap          = 16 << 10
	concurrentReads = 8
)

// Copy streams a file's content. Each chunk is verified before it is written.
func (f *Forest) Copy(ctx context.Context, data Data, to io.Writer) error {
	if !data.listed {
		return f.copyChunks(ctx, data.pieces, to)
	}
	size, sums := int64(0), sha256.New()
	for _, list := range data.pieces {
		chunks, err := f.readList(ctx, list)
		if err != nil {
			return err
		}
		for _, chunk := range chunks {
			size += int64(chunk.size)
			sums.Write(chunk.sum[:])
		}
		if size > data.size {
			break
		}
		if err := f.copyChunks(ctx, chunks, to); err != nil {
			return err
		}
	}
	if size != data.size || Sum(sums.Sum(nil)) != data.sum {
		return data.pieces[0].damaged("lists chunks that do not add up to their file")
	}
	return nil
}

func (f *Forest) readList(ctx context.Context, list piece) ([]piece, error) {
	data, err := f.read(ctx, list)
	if err != nil {
		return nil, err
	}
	d := newDecoder(data, list.pack)
	chunks := d.pieces()
	return chunks, d.finish()
}

// copyChunks fetches each batch while it writes the one before.
func (f *Forest) copyChunks(ctx context.Context, chunks []piece, to io.Writer) error {
	var writing errgroup.Group
	for len(chunks) > 0 {
		n, size := 0, 0
		for ; n < len(chunks) && size < BatchSize; n++ {
			size += int(chunks[n].stored) + maxGap
		}
		wanted := chunks[:n]
		batch, err := f.fetch(ctx, slices.Clone(wanted))
		if err := cmp.Or(writing.Wait(), err); err != nil {
			return err
		}
		if chunks = chunks[n:]; len(chunks) == 0 {
			return batch.write(wanted, to)
		}
		writing.Go(func() error { return batch.write(wanted, to) })
	}
	return nil
}

// Batch holds the stored form of some small files.
type Batch struct {
	forest *Forest
	stored map[place][]byte
}

type place struct {
	pack       content.Ref
	start, end uint32
}

func placeOf(p piece) place { return place{pack: *p.pack, start: p.offset, end: p.end()} }

// Prefetch reads the small ones among files into memory, with one read for those that lie together.
func (f *Forest) Prefetch(ctx context.Context, files []Entry) (*Batch, error) {
	var chunks []piece
	for _, file := range files {
		if !file.Data.listed {
			chunks = append(chunks, file.Data.pieces...)
		}
	}
	return f.fetch(ctx, chunks)
}

// Copy is Forest.Copy without another read for a file that was prefetched.
func (b *Batch) Copy(ctx context.Context, data Data, to io.Writer) error {
	if data.size > 0 && !data.listed && b.stored[placeOf(data.pieces[0])] != nil {
		return b.write(data.pieces, to)
	}
	return b.forest.Copy(ctx, data, to)
}

func (b *Batch) write(chunks []piece, to io.Writer) error {
	buffer := scratch.Get().(*chunkBuffer)
	defer scratch.Put(buffer)
	for _, chunk := range chunks {
		data, err := chunk.expand(b.stored[placeOf(chunk)], buffer[:])
		if err != nil {
			return err
		}
		if _, err := to.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// span is one read, and the chunks that it covers.
type span struct {
	place
	chunks []piece
	data   []byte
}

// spansOf sorts chunks and groups them into reads.
func spansOf(chunks []piece) []*span {
	slices.SortFunc(chunks, func(a, b piece) int {
		return cmp.Or(cmp.Compare(a.pack.Digest, b.pack.Digest), cmp.Compare(a.offset, b.offset))
	})
	var spans []*span
	var last *span
	for _, chunk := range chunks {
		if last == nil || last.pack != *chunk.pack || chunk.offset > last.end+maxGap || chunk.offset < last.start {
			last = &span{place: placeOf(chunk)}
			spans = append(spans, last)
		}
		last.chunks = append(last.chunks, chunk)
		last.end = max(last.end, chunk.end())
	}
	return spans
}

func (f *Forest) fetch(ctx context.Context, chunks []piece) (*Batch, error) {
	spans := spansOf(chunks)
	reads, readCtx := errgroup.WithContext(ctx)
	reads.SetLimit(concurrentReads)
	for _, s := range spans {
		reads.Go(func() (err error) {
			s.data, err = f.readRange(readCtx, s.pack, s.start, s.end)
			return err
		})
	}
	if err := cmp.Or(reads.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	batch := &Batch{forest: f, stored: make(map[place][]byte, len(chunks))}
	for _, s := range spans {
		for _, chunk := range s.chunks {
			batch.stored[placeOf(chunk)] = s.data[chunk.offset-s.start : chunk.end()-s.start]
		}
	}
	return batch, nil
}
