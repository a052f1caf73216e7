package tree

import (
	"hash/crc64"
	"math/bits"
	"unsafe"
)

const (
	// A page ends after one path in 2^fanoutBits, chosen by its hash, so that an edit moves no
	// boundary but its own. The limits end a page sooner.
	fanoutBits    = 6
	maxPageItems  = 512
	maxPageWeight = 256 << 10
	maxLevel      = 16
)

// page is a node of a tree. It holds entries at level 0, and above that the pages one level down.
type page struct {
	level    int
	entries  []Entry
	children []child
	// weight estimates the page's size in memory.
	weight int
	// blob is set on a root: the whole blob, whose other pieces then need no further read.
	blob []byte
}

// child points to a page whose greatest path is last.
type child struct {
	last  string
	piece piece
}

func (p *page) len() int { return len(p.entries) + len(p.children) }

// key returns the greatest path in the page's item i.
func (p *page) key(i int) string {
	if p.level == 0 {
		return p.entries[i].Path
	}
	return p.children[i].last
}

func (p *page) last() string { return p.key(p.len() - 1) }

func (p *page) addEntry(e Entry) {
	p.entries = append(p.entries, e)
	p.weight += int(unsafe.Sizeof(e)) + len(e.Path) + len(e.Target) + len(e.Data.pieces)*int(unsafe.Sizeof(piece{}))
}

func (p *page) addChild(c child) {
	p.children = append(p.children, c)
	p.weight += int(unsafe.Sizeof(c)) + len(c.last)
}

var boundaryTable = crc64.MakeTable(crc64.ECMA)

// complete reports whether the page ends at its last item.
func (p *page) complete() bool {
	if p.len() >= maxPageItems || p.weight >= maxPageWeight {
		return true
	}
	// The product spreads the checksum, which alone is too regular on numbered names.
	hash := crc64.Checksum([]byte(p.last()), boundaryTable) * 0x9e3779b97f4a7c15
	return bits.LeadingZeros64(hash) >= fanoutBits*(p.level+1)
}
