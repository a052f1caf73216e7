package tree

import (
	"crypto/sha256"
	"runtime"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// maxPieceSize bounds what any stored number can make us allocate.
const maxPieceSize = 4 << 20

// piece locates a page, a chunk or a list of chunks.
type piece struct {
	// pack is shared by the pieces of a pack under construction, and filled in when that is sealed.
	pack   *content.Ref
	offset uint32
	// stored is less than size if the piece is compressed, and else equal.
	stored, size uint32
	sum          Sum
}

func (p piece) end() uint32 { return p.offset + p.stored }

// Each concurrent coder holds tables, so their number must not grow with the machine.
var (
	encoders = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithWindowSize(maxChunkSize), zstd.WithEncoderConcurrency(Parallelism()))
	})
	decoders = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxMemory(2*maxPieceSize),
			zstd.WithDecoderConcurrency(Parallelism()))
	})
)

// Parallelism is the number of files that are worth storing or copying at once.
func Parallelism() int { return min(max(runtime.GOMAXPROCS(0), 2), 4) }

// scratch lends buffers that hold any chunk, with the slack that lets zstd take its fast paths.
var scratch = sync.Pool{New: func() any { return new(chunkBuffer) }}

type chunkBuffer [maxChunkSize + 1<<10]byte

// compress returns the form in which data is stored, using buffer if that is not data itself.
func compress(data, buffer []byte) ([]byte, error) {
	encoder, err := encoders()
	if err != nil {
		return nil, err
	}
	if packed := encoder.EncodeAll(data, buffer[:0]); len(packed) < len(data) {
		return packed, nil
	}
	return data, nil
}

// expand returns the verified content of p, given its stored form. It uses buffer if that is large enough.
func (p piece) expand(stored, buffer []byte) ([]byte, error) {
	data := stored
	if p.stored < p.size {
		decoder, err := decoders()
		if err != nil {
			return nil, err
		}
		if cap(buffer) < int(p.size) {
			buffer = make([]byte, p.size)
		}
		if data, err = decoder.DecodeAll(stored, buffer[:0]); err != nil {
			return nil, p.damaged("does not decompress")
		}
	}
	if len(data) != int(p.size) || sha256.Sum256(data) != p.sum {
		return nil, p.damaged("does not match its digest")
	}
	return data, nil
}

func (p piece) damaged(how string) error {
	return content.Corrupt(p.pack.Digest, "the piece at %d %s", p.offset, how)
}
