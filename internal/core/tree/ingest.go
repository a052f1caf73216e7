package tree

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"math"
	"sync"
	"sync/atomic"

	"github.com/reprise-dev/reprise/internal/core/content"
)

const (
	// A list ends after a chunk whose sum starts with 0, or at this length.
	maxListItems = 1024
	// scanBaseAfter is how many new bytes make it worth searching the whole base for moved and copied files.
	// That search reads every page, so a large base asks for scanBaseCost bytes for each of its entries.
	scanBaseAfter = 32 << 10
	scanBaseCost  = 32
	// maxKnownChunks bounds the memory of knownChunks. Small chunks get only the first half.
	maxKnownChunks = 1 << 16
	smallChunkSize = 16 << 10
)

// Store stores the content of the file at path, for use in Put. Chunks that the base has at that
// path are never stored again, nor as a rule are those it has elsewhere. Store is safe for
// concurrent use, also beside Put and Delete.
func (e *Editor) Store(ctx context.Context, path string, from io.Reader) (Data, error) {
	before, err := e.forest.Lookup(ctx, e.base, path)
	if err != nil {
		return Data{}, err
	}
	previous := inventory{chunks: map[Sum]piece{}, lists: map[Sum]piece{}}
	if err := e.forest.eachGroup(ctx, before.Data, previous.add); err != nil {
		return Data{}, err
	}
	chunks, err := mapChunks(from, func(data []byte) (_ piece, err error) {
		sum := Sum(sha256.Sum256(data))
		chunk, ok := previous.chunks[sum]
		if !ok {
			chunk, err = e.storeChunk(data, sum)
		}
		return chunk, cmp.Or(err, ctx.Err())
	})
	switch {
	case err != nil || len(chunks) == 0:
		return Data{}, err
	case len(chunks) == 1:
		return Data{size: int64(chunks[0].size), sum: chunks[0].sum, pieces: chunks}, nil
	default:
		return e.storeLists(chunks, previous.lists)
	}
}

func (e *Editor) storeChunk(data []byte, sum Sum) (piece, error) {
	if e.known.sought.Add(int64(len(data))) > e.scanBaseAt {
		if err := e.scanBase(); err != nil {
			return piece{}, err
		}
	}
	// Copies of a file tend to be neighbours, and so to be stored at the same moment.
	chunk, err, _ := e.storing.Do(string(sum[:]), func() (any, error) {
		if chunk, ok := e.known.get(sum); ok {
			return chunk, nil
		}
		chunk, err := e.packer.addChunk(data, sum)
		if err == nil {
			e.known.add(chunk)
		}
		return chunk, err
	})
	return chunk.(piece), err
}

func (e *Editor) storeLists(chunks []piece, previous map[Sum]piece) (Data, error) {
	data := Data{sum: sumOfSums(chunks), listed: true}
	start := 0
	for i, chunk := range chunks {
		data.size += int64(chunk.size)
		if chunk.sum[0] != 0 && i+1-start < maxListItems && i+1 < len(chunks) {
			continue
		}
		members := chunks[start : i+1]
		list, ok := previous[sumOfSums(members)]
		if !ok {
			var err error
			if list, err = e.packer.addEncoded(func(out *encoder) { out.pieces(members) }); err != nil {
				return Data{}, err
			}
		}
		data.pieces, start = append(data.pieces, list), i+1
	}
	return data, nil
}

func sumOfSums(chunks []piece) Sum {
	hash := sha256.New()
	for _, chunk := range chunks {
		hash.Write(chunk.sum[:])
	}
	return Sum(hash.Sum(nil))
}

// eachGroup visits the chunks of a file, along with the list that holds them if there is one.
func (f *Forest) eachGroup(ctx context.Context, data Data, visit func(list *piece, chunks []piece)) error {
	if !data.listed {
		visit(nil, data.pieces)
		return nil
	}
	for _, list := range data.pieces {
		chunks, err := f.readList(ctx, list)
		if err != nil {
			return err
		}
		visit(&list, chunks)
	}
	return nil
}

// EachBlob visits the blobs that hold a file's content, some of them more than once.
func (f *Forest) EachBlob(ctx context.Context, data Data, visit func(content.Ref)) error {
	return f.eachGroup(ctx, data, func(list *piece, chunks []piece) {
		if list != nil {
			visit(*list.pack)
		}
		for _, chunk := range chunks {
			visit(*chunk.pack)
		}
	})
}

// inventory holds the pieces of one file: chunks by their sums, lists by the sum of their chunks' sums.
type inventory struct {
	chunks, lists map[Sum]piece
}

func (v inventory) add(list *piece, chunks []piece) {
	if list != nil {
		v.lists[sumOfSums(chunks)] = *list
	}
	for _, chunk := range chunks {
		v.chunks[chunk.sum] = chunk
	}
}

// scanBaseThreshold estimates the entries of a tree from its root.
func scanBaseThreshold(root *page) int64 {
	entries := float64(root.len()) * math.Pow(1<<fanoutBits, float64(root.level))
	return int64(min(max(scanBaseAfter, scanBaseCost*entries), 1<<30))
}

// indexBaseChunks makes the chunks of the whole base known.
func (e *Editor) indexBaseChunks(ctx context.Context) error {
	return e.forest.Walk(ctx, e.base, "", func(entry Entry) error {
		return e.forest.eachGroup(ctx, entry.Data, func(_ *piece, chunks []piece) {
			for _, chunk := range chunks {
				e.known.add(chunk)
			}
		})
	})
}

// knownChunks finds chunks that are stored already. To forget one costs space, never correctness.
type knownChunks struct {
	sought atomic.Int64
	mutex  sync.Mutex
	bySum  map[Sum]piece
}

func (k *knownChunks) get(sum Sum) (piece, bool) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	chunk, ok := k.bySum[sum]
	return chunk, ok
}

func (k *knownChunks) add(chunk piece) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if n := len(k.bySum); n < maxKnownChunks/2 || n < maxKnownChunks && chunk.size >= smallChunkSize {
		k.bySum[chunk.sum] = chunk
	}
}
