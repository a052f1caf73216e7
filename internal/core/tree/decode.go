package tree

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// decoder reads what an encoder wrote. After a fault it returns zeros, and finish reports it.
type decoder struct {
	data  []byte
	packs []*content.Ref
	path  string
	fault string
}

func newDecoder(data []byte, home *content.Ref) *decoder {
	return &decoder{data: data, packs: []*content.Ref{home}}
}

func (d *decoder) require(ok bool, fault string) {
	if !ok && d.fault == "" {
		d.fault, d.data = fault, nil
	}
}

func (d *decoder) finish() error {
	if d.require(len(d.data) == 0, "surplus bytes"); d.fault != "" {
		return content.Corrupt(d.packs[0].Digest, "a tree with %s", d.fault)
	}
	return nil
}

func (d *decoder) number(limit uint64) uint64 {
	n, width := binary.Uvarint(d.data)
	if d.require(width > 0 && n <= limit, "a number out of range"); d.fault != "" {
		return 0
	}
	d.data = d.data[width:]
	return n
}

func (d *decoder) bytes(n uint64) []byte {
	if d.require(n <= uint64(len(d.data)), "an early end"); d.fault != "" {
		return nil
	}
	taken := d.data[:n]
	d.data = d.data[n:]
	return taken
}

func (d *decoder) text() string { return string(d.bytes(d.number(MaxPathSize))) }

func (d *decoder) sum() (sum Sum) {
	copy(sum[:], d.bytes(uint64(len(sum))))
	return sum
}

func (d *decoder) nextPath() string {
	path := d.path[:d.number(uint64(len(d.path)))] + d.text()
	d.require(len(path) <= MaxPathSize && ComparePaths(d.path, path) < 0, "paths out of order")
	d.path = path
	return path
}

func (d *decoder) pack() *content.Ref {
	n := d.number(uint64(len(d.packs)))
	if n == uint64(len(d.packs)) {
		sum := d.sum()
		d.packs = append(d.packs, &content.Ref{Digest: content.Digest(hex.EncodeToString(sum[:])), Size: int64(d.number(content.MaxBlobSize))})
	}
	return d.packs[n]
}

func (d *decoder) piece() piece {
	p := piece{
		pack:   d.pack(),
		offset: uint32(d.number(content.MaxBlobSize)),
		stored: uint32(d.number(maxPieceSize)),
		size:   uint32(d.number(maxPieceSize)),
		sum:    d.sum(),
	}
	d.require(p.stored > 0 && p.stored <= p.size && int64(p.end()) <= p.pack.Size, "a piece outside its pack")
	return p
}

func (d *decoder) pieces() []piece {
	var list []piece
	for n := d.number(maxPieceSize); n > 0 && d.fault == ""; n-- {
		list = append(list, d.piece())
	}
	d.require(len(list) > 0, "an empty list")
	return list
}

func (d *decoder) fileData() Data {
	switch d.number(listedChunks) {
	case singleChunk:
		p := d.piece()
		return Data{size: int64(p.size), sum: p.sum, pieces: []piece{p}}
	case listedChunks:
		data := Data{size: int64(d.number(math.MaxInt64)), sum: d.sum(), pieces: d.pieces(), listed: true}
		d.require(data.size > 0, "chunks in an empty file")
		return data
	default:
		return Data{}
	}
}

func (d *decoder) entry() Entry {
	entry := Entry{
		Path:    d.nextPath(),
		Kind:    Kind(d.number(math.MaxUint8)),
		Mode:    uint32(d.number(math.MaxUint16)),
		ModTime: time.Unix(int64(d.number(math.MaxUint64)), int64(d.number(1e9-1))).UTC(),
		Target:  d.text(),
		Data:    d.fileData(),
	}
	d.require(entry.valid(), "a malformed entry")
	return entry
}

func decodePage(data []byte, home *content.Ref) (*page, error) {
	d := newDecoder(data, home)
	p := &page{level: int(d.number(maxLevel))}
	n := d.number(maxPageItems)
	d.require(n > 0, "an empty page")
	if p.level == 0 {
		p.entries = make([]Entry, 0, n)
	}
	for ; n > 0 && d.fault == ""; n-- {
		if p.level == 0 {
			p.addEntry(d.entry())
		} else {
			p.addChild(child{last: d.nextPath(), piece: d.piece()})
		}
		d.require(p.weight <= maxPieceSize, "an oversized page")
	}
	return p, d.finish()
}

func decodeRoot(blob []byte, ref content.Ref) (*page, error) {
	end := len(blob) - trailerSize
	if end < 0 || string(blob[end+4:len(blob)-1]) != magic || int64(binary.BigEndian.Uint32(blob[end:])) > int64(end) {
		return nil, notATree(ref)
	}
	if version := blob[len(blob)-1]; version != formatVersion {
		return nil, content.Corrupt(ref.Digest, "a tree in format %d, where this release reads %d", version, formatVersion)
	}
	root, err := decodePage(blob[end-int(binary.BigEndian.Uint32(blob[end:])):end], &ref)
	root.blob = blob
	root.weight += len(blob)
	return root, err
}

func notATree(ref content.Ref) error {
	return content.Corrupt(ref.Digest, "it is not a tree")
}
