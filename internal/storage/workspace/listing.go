//go:build linux || darwin

package workspace

import (
	"encoding/binary"
	"hash/maphash"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

// listing records how the disk looked when it held a tree, in some 30 bytes for each path.
type listing struct {
	// taken is a time up to which the listing has every change.
	taken time.Time
	// awaited holds a later such time for each file that was read only after the clock's next tick.
	awaited map[inode]time.Time
	// foreign holds the files with a trait that the tree lacks, such as a hard link to an excluded path.
	foreign map[inode]bool
	// partial says that the tree may have more paths, which a mount covered.
	partial bool
	// paths holds, for each path in order, how much it shares with the one before, and the rest.
	paths []byte
	last  string

	mutex   sync.Mutex
	records []record
}

// record holds hashes, keyed by this process. The zero record matches nothing.
type record struct {
	stamp   stamp
	content uint64
}

// stamp changes when an entry may have.
type stamp uint64

var seed = maphash.MakeSeed()

// stampOf takes the Target of the entry besides its status.
func stampOf(s status, target string) stamp {
	traits := struct {
		kind             tree.Kind
		mode             uint32
		target           string
		seconds, nanos   int64
		changed, size    int64
		inode, linkCount uint64
	}{kind: s.kind, mode: s.mode, target: target, seconds: s.modTime.Unix(), nanos: int64(s.modTime.Nanosecond())}
	if s.kind == tree.File {
		traits.changed, traits.size, traits.inode, traits.linkCount = s.changed.UnixNano(), s.size, s.inode.number, s.links
	}
	return stamp(maphash.Comparable(seed, traits))
}

func contentOf(data tree.Data) uint64 { return maphash.Comparable(seed, data.Sum()) }

func newListing() *listing {
	return &listing{awaited: map[inode]time.Time{}, foreign: map[inode]bool{}}
}

// trustsStamp reports whether a file with the stamp on record must have the content on record.
func (l *listing) trustsStamp(s status) bool {
	return s.settles().Before(l.taken) || s.settles().Before(l.awaited[s.inode])
}

// slot is the place of a record in a listing.
type slot int

// add appends a path. Only one goroutine may call it.
func (l *listing) add(path string, r record) slot {
	shared := 0
	for shared < min(len(path), len(l.last)) && path[shared] == l.last[shared] {
		shared++
	}
	l.paths = binary.AppendUvarint(l.paths, uint64(shared))
	l.paths = binary.AppendUvarint(l.paths, uint64(len(path)-shared))
	l.paths, l.last = append(l.paths, path[shared:]...), path
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.records = append(l.records, r)
	return slot(len(l.records) - 1)
}

// set is safe beside add.
func (l *listing) set(at slot, r record) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.records[at] = r
}

// listingReader goes through a finished listing.
type listingReader struct {
	paths   []byte
	records []record
	// path belongs to records[0].
	path string
}

func (l *listing) read() *listingReader {
	r := &listingReader{paths: l.paths, records: l.records}
	r.decodePath()
	return r
}

func (r *listingReader) done() bool { return len(r.records) == 0 }

func (r *listingReader) next() {
	r.records = r.records[1:]
	r.decodePath()
}

func (r *listingReader) decodePath() {
	if r.done() {
		return
	}
	shared, a := binary.Uvarint(r.paths)
	size, b := binary.Uvarint(r.paths[a:])
	rest := r.paths[a+b:]
	r.path, r.paths = r.path[:shared]+string(rest[:size]), rest[size:]
}

// before reports whether the reader is at a path that comes before path.
func (r *listingReader) before(path string) bool {
	return !r.done() && r.path != path && tree.ComparePaths(r.path, path) < 0
}

// find passes all that comes before path, and returns its record or the zero record.
func (r *listingReader) find(path string) record {
	for r.before(path) {
		r.next()
	}
	if r.done() || r.path != path {
		return record{}
	}
	return r.records[0]
}
