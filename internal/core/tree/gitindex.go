package tree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
)

// The layout of a git index, versions 2 to 4.
const (
	indexHeaderSize = 12
	// An entry starts with ten 32-bit stat fields, of which only the mode is staged.
	indexStatSize   = 40
	indexModeOffset = 24
	indexExtended   = 0x4000
	indexStageMask  = 0x3000
	indexLengthMask = 0x0fff
)

// Tracked returns the paths that a git index lists, in the order of a tree, if it can read it. A
// submodule is listed as its folder, and so is a folder that a sparse index leaves out.
func (f *Forest) Tracked(ctx context.Context, index Entry) (_ []string, ok bool, _ error) {
	if index.Kind != File || index.Data.size > maxGitFileSize {
		return nil, false, nil
	}
	data, err := f.readFile(ctx, index)
	if err != nil {
		return nil, false, err
	}
	for _, r := range indexReaders(data) {
		// Version 4 shares the starts of paths, so the file's size does not bound theirs.
		paths, room := []string{}, maxGitFileSize
		whole := r.read(func([]byte) {
			if room -= len(r.path); room >= 0 {
				paths = append(paths, strings.TrimSuffix(string(r.path), "/"))
			}
		})
		if whole && room >= 0 {
			slices.SortFunc(paths, ComparePaths)
			return paths, true, nil
		}
	}
	return nil, false, nil
}

// stagedSum returns a digest of the paths, modes, objects and stages in a git index, if it can read it.
func stagedSum(index []byte) (Sum, bool) {
	for _, r := range indexReaders(index) {
		if hash := sha256.New(); r.read(func(staged []byte) { hash.Write(staged) }) {
			return Sum(hash.Sum(nil)), true
		}
	}
	return Sum{}, false
}

// indexReaders returns the ways to read an index, which does not say whether its objects are named
// by SHA-1 or SHA-256.
func indexReaders(index []byte) []*indexReader {
	if len(index) < indexHeaderSize || string(index[:4]) != "DIRC" {
		return nil
	}
	version, entries := binary.BigEndian.Uint32(index[4:]), binary.BigEndian.Uint32(index[8:])
	if version < 2 || version > 4 {
		return nil
	}
	return []*indexReader{
		{data: index[indexHeaderSize:], version: version, entries: entries, idSize: 20},
		{data: index[indexHeaderSize:], version: version, entries: entries, idSize: 32},
	}
}

type indexReader struct {
	data    []byte
	version uint32
	entries uint32
	idSize  int
	path    []byte
}

// read visits what each entry stages, and reports whether that was the whole index.
func (r *indexReader) read(visit func(staged []byte)) bool {
	var staged []byte
	for range r.entries {
		var ok bool
		if staged, ok = r.appendEntry(staged[:0]); !ok {
			return false
		}
		visit(staged)
	}
	// Extensions follow, then a checksum. A split index keeps most of its entries in another file.
	for len(r.data) >= 8+r.idSize && string(r.data[:4]) != "link" {
		size := 8 + int64(binary.BigEndian.Uint32(r.data[4:]))
		r.data = r.data[min(size, int64(len(r.data))):]
	}
	return len(r.data) == r.idSize
}

// appendEntry passes one entry and appends what it stages.
func (r *indexReader) appendEntry(staged []byte) ([]byte, bool) {
	end := indexStatSize + r.idSize + 2
	if len(r.data) < end+2 {
		return nil, false
	}
	flags, extended := binary.BigEndian.Uint16(r.data[end-2:]), uint16(0)
	if flags&indexExtended != 0 {
		extended, end = binary.BigEndian.Uint16(r.data[end:]), end+2
	}
	staged = append(staged, r.data[indexModeOffset:indexModeOffset+4]...)
	staged = append(staged, r.data[indexStatSize:indexStatSize+r.idSize]...)
	staged = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(staged, flags&indexStageMask), extended)
	if !r.passPath(end) || min(len(r.path), indexLengthMask) != int(flags&indexLengthMask) {
		return nil, false
	}
	return append(append(staged, r.path...), 0), true
}

// passPath reads the path at an offset in the entry, and moves on to the next entry.
func (r *indexReader) passPath(at int) bool {
	dropped := len(r.path)
	if r.version == 4 {
		// The entry says how much of the path before it to drop, in git's own kind of varint.
		dropped = -1
		for more := true; more; at++ {
			if at >= len(r.data) || dropped > len(r.path) {
				return false
			}
			dropped, more = (dropped+1)<<7|int(r.data[at]&0x7f), r.data[at]&0x80 != 0
		}
	}
	rest, _, ended := bytes.Cut(r.data[at:], []byte{0})
	end := at + len(rest) + 1
	if r.version < 4 {
		end = (end + 7) &^ 7
	}
	if !ended || dropped > len(r.path) || end > len(r.data) {
		return false
	}
	r.path, r.data = append(r.path[:len(r.path)-dropped], rest...), r.data[end:]
	return len(r.path) <= MaxPathSize
}
