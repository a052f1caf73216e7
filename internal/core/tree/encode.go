package tree

import (
	"encoding/binary"
	"encoding/hex"

	"github.com/reprise-dev/reprise/internal/core/content"
)

// A tree's own blob ends with its root page, that page's length in four bytes, magic and the version.
const (
	magic         = "reprise-tree"
	formatVersion = 1
	trailerSize   = 4 + len(magic) + 1
)

// The forms of a file's Data.
const (
	emptyData = iota
	singleChunk
	listedChunks
)

// encoder writes the body of one piece. Numbers are varints.
type encoder struct {
	data []byte
	// home is the pack that will hold the piece, whose digest cannot be known yet.
	home  *content.Ref
	packs map[content.Ref]uint64
	path  string
}

func newEncoder(home *content.Ref) *encoder {
	return &encoder{home: home, packs: map[content.Ref]uint64{}}
}

func (e *encoder) number(n uint64) { e.data = binary.AppendUvarint(e.data, n) }

func (e *encoder) text(s string) {
	e.number(uint64(len(s)))
	e.data = append(e.data, s...)
}

// nextPath writes how much of the path before is kept, and the rest.
func (e *encoder) nextPath(path string) {
	kept := commonPrefix(e.path, path)
	e.number(uint64(kept))
	e.text(path[kept:])
	e.path = path
}

// pack writes 0 for the home pack. It numbers others from 1, and spells each out at its first use.
func (e *encoder) pack(ref *content.Ref) {
	if ref == e.home {
		e.number(0)
		return
	}
	if n, ok := e.packs[*ref]; ok {
		e.number(n)
		return
	}
	e.packs[*ref] = uint64(len(e.packs) + 1)
	e.number(e.packs[*ref])
	e.data, _ = hex.AppendDecode(e.data, []byte(ref.Digest)) // A pack's digest is always well formed.
	e.number(uint64(ref.Size))
}

func (e *encoder) piece(p piece) {
	e.pack(p.pack)
	e.number(uint64(p.offset))
	e.number(uint64(p.stored))
	e.number(uint64(p.size))
	e.data = append(e.data, p.sum[:]...)
}

func (e *encoder) pieces(list []piece) {
	e.number(uint64(len(list)))
	for _, p := range list {
		e.piece(p)
	}
}

func (e *encoder) fileData(d Data) {
	switch {
	case d.size == 0:
		e.number(emptyData)
	case !d.listed:
		e.number(singleChunk)
		e.piece(d.pieces[0])
	default:
		e.number(listedChunks)
		e.number(uint64(d.size))
		e.data = append(e.data, d.sum[:]...)
		e.pieces(d.pieces)
	}
}

func (e *encoder) page(p *page) {
	e.number(uint64(p.level))
	e.number(uint64(p.len()))
	for _, c := range p.children {
		e.nextPath(c.last)
		e.piece(c.piece)
	}
	for _, entry := range p.entries {
		e.nextPath(entry.Path)
		e.number(uint64(entry.Kind))
		e.number(uint64(entry.Mode))
		e.number(uint64(entry.ModTime.Unix()))
		e.number(uint64(entry.ModTime.Nanosecond()))
		e.text(entry.Target)
		e.fileData(entry.Data)
	}
}

func (e *encoder) root(p *page) {
	e.page(p)
	e.data = binary.BigEndian.AppendUint32(e.data, uint32(len(e.data)))
	e.data = append(append(e.data, magic...), formatVersion)
}
