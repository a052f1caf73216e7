package tree

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Where chunks end decides a file's Sum, so these numbers and gear are part of the format.
const (
	minChunkSize = 256 << 10
	maxChunkSize = 1 << 20
	// cutBits makes a chunk about 2^cutBits bytes longer than the minimum.
	cutBits = 17
)

var gear = func() (table [256]uint64) {
	for i := range table {
		sum := sha256.Sum256([]byte{byte(i)})
		table[i] = binary.BigEndian.Uint64(sum[:])
	}
	return table
}()

const (
	// readAhead is how much is read at a time in search of a chunk's end. What lies past the end has to be moved.
	readAhead = 64 << 10
	// chunksAlone is how many chunks of a stream are converted before more workers join in.
	chunksAlone = 8
)

// chunker cuts a stream into chunks. A rolling hash of the last 64 bytes picks the places, so an
// insertion changes only the chunks around it.
type chunker struct {
	from  io.Reader
	ended bool
	// rest was read with the last chunk, and lies in its buffer.
	rest []byte
}

// next returns the next chunk, which is empty at the end. It lies in buffer. Nothing may write to
// that before the following call.
func (c *chunker) next(buffer *chunkBuffer) ([]byte, error) {
	held, hash := copy(buffer[:], c.rest), uint64(0)
	c.rest = nil
	for hashed := minChunkSize; hashed < maxChunkSize; hashed = held {
		if !c.ended {
			n, err := io.ReadFull(c.from, buffer[held:min(hashed+readAhead, maxChunkSize)])
			if c.ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !c.ended {
				return nil, err
			}
			held += n
		}
		if held <= hashed {
			break
		}
		var n int
		if n, hash = roll(hash, buffer[hashed:held]); n > 0 {
			c.rest = buffer[hashed+n : held]
			return buffer[:hashed+n], nil
		}
	}
	return buffer[:held], nil
}

// roll returns after how many bytes of data a chunk ends, or else zero and the hash to go on with.
func roll(hash uint64, data []byte) (int, uint64) {
	for i, b := range data {
		if hash = hash<<1 + gear[b]; hash < 1<<(64-cutBits) {
			return i + 1, hash
		}
	}
	return 0, hash
}

// helpers bounds the extra workers of all streams together, since each holds buffers.
var helpers = sync.OnceValue(func() *semaphore.Weighted { return semaphore.NewWeighted(int64(Parallelism() - 1)) })

// mapChunks cuts a stream into chunks and returns, in order, what convert makes of each. Those of a
// long stream are converted several at a time. A chunk is valid only during its call.
func mapChunks(from io.Reader, convert func([]byte) (piece, error)) ([]piece, error) {
	var (
		mutex  sync.Mutex
		source = chunker{from: from}
		pieces []piece
		failed error
		work   func()
		others sync.WaitGroup
	)
	// Each worker takes its turn at the stream, and converts its chunk while that is in its core's cache.
	work = func() {
		buffer := scratch.Get().(*chunkBuffer)
		defer scratch.Put(buffer)
		mutex.Lock()
		defer mutex.Unlock()
		for failed == nil {
			var chunk []byte
			if chunk, failed = source.next(buffer); len(chunk) == 0 {
				return
			}
			at := len(pieces)
			if pieces = append(pieces, piece{}); at == chunksAlone {
				for helpers().TryAcquire(1) {
					others.Go(func() { defer helpers().Release(1); work() })
				}
			}
			mutex.Unlock()
			converted, err := convert(chunk)
			mutex.Lock()
			pieces[at], failed = converted, cmp.Or(failed, err)
		}
	}
	work()
	others.Wait()
	return pieces, failed
}

// Matches reports whether a stream holds the content that d names.
func (d Data) Matches(from io.Reader) (bool, error) {
	chunks, err := mapChunks(from, func(chunk []byte) (piece, error) {
		return piece{size: uint32(len(chunk)), sum: sha256.Sum256(chunk)}, nil
	})
	var found Data
	for _, chunk := range chunks {
		found.size, found.sum = found.size+int64(chunk.size), chunk.sum
	}
	if len(chunks) > 1 {
		found.sum = sumOfSums(chunks)
	}
	return err == nil && found.size == d.size && found.sum == d.sum, err
}
