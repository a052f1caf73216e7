package tree

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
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

// cut returns the length of the first chunk in data. A rolling hash of the last 64 bytes picks the
// place, so an insertion changes only the chunks around it.
func cut(data []byte) int {
	var hash uint64
	for i := minChunkSize; i < len(data); i++ {
		if hash = hash<<1 + gear[data[i]]; hash < 1<<(64-cutBits) {
			return i + 1
		}
	}
	return len(data)
}

// eachChunk cuts a stream into chunks, which are valid only during their visit.
func eachChunk(from io.Reader, visit func([]byte) error) error {
	buffer := scratch.Get().(*chunkBuffer)
	defer scratch.Put(buffer)
	for held, ended := 0, false; ; {
		if !ended {
			n, err := io.ReadFull(from, buffer[held:maxChunkSize])
			if ended = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); err != nil && !ended {
				return err
			}
			held += n
		}
		if held == 0 {
			return nil
		}
		n := cut(buffer[:held])
		if err := visit(buffer[:n]); err != nil {
			return err
		}
		held = copy(buffer[:], buffer[n:held])
	}
}

// Matches reports whether a stream holds the content that d names.
func (d Data) Matches(from io.Reader) (bool, error) {
	var chunks []piece
	var found Data
	err := eachChunk(from, func(chunk []byte) error {
		found.size += int64(len(chunk))
		found.sum = sha256.Sum256(chunk)
		chunks = append(chunks, piece{sum: found.sum})
		return nil
	})
	if len(chunks) > 1 {
		found.sum = sumOfSums(chunks)
	}
	return err == nil && found.size == d.size && found.sum == d.sum, err
}
