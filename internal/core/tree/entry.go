// Package tree stores, compares and merges snapshots of a folder. It is pure: all that it reads
// and writes goes through a content.Store.
//
// A tree is a B-tree of entries in path order, named by a content.Ref; the zero Ref is the empty
// tree. Its pages and the chunks of its files are pieces, which lie packed in blobs and are shared
// with the trees that it came from. Equal Refs mean equal trees; for the converse, use Diff.
package tree

import (
	"cmp"
	"crypto/sha256"
	"strings"
	"time"
)

// MaxPathSize is the length in bytes of the longest path or link target.
const MaxPathSize = 16 << 10

// Kind says what an entry is. The zero Kind is that of the zero Entry, which stands for absence.
type Kind uint8

// The kinds of entry. Their values are stored.
const (
	Absent Kind = iota
	File
	Folder
	Symlink
)

// Entry is a file, folder or symbolic link.
type Entry struct {
	// Path is relative and separated by slashes. Its names may hold any byte but NUL.
	Path string
	Kind Kind
	// Mode holds the twelve Unix permission bits of a file or folder.
	Mode    uint32
	ModTime time.Time
	// Target is what a symbolic link points to. For a file it is the earlier path, if any, to which
	// the file is a hard link; that holds only while both agree in mode, time and content.
	Target string
	// Data is a file's content.
	Data Data
}

// Equal reports whether two entries restore alike.
func (e Entry) Equal(other Entry) bool {
	return e.Path == other.Path && e.Target == other.Target && e.ModTime.Equal(other.ModTime) && e.state() == other.state()
}

// Equivalent reports whether two entries differ at most in their paths, times and hard links.
func (e Entry) Equivalent(other Entry) bool { return e.state() == other.state() }

// state is the part of an entry that counts as a change, which leaves out times and hard links.
type state struct {
	kind Kind
	mode uint32
	size int64
	sum  Sum
}

func (e Entry) state() state {
	if e.Kind == Symlink {
		return state{kind: Symlink, sum: sha256.Sum256([]byte(e.Target))}
	}
	return state{kind: e.Kind, mode: e.Mode, size: e.Data.size, sum: e.Data.sum}
}

// Sum is a SHA-256 sum.
type Sum [sha256.Size]byte

// Data names the content of a file. The zero Data is empty.
type Data struct {
	size int64
	sum  Sum
	// pieces holds the file's only chunk or, if listed is set, the lists of its chunks.
	pieces []piece
	listed bool
}

// Size returns the content's length.
func (d Data) Size() int64 { return d.size }

// Sum identifies the content among those of its size. For a file of several chunks it is the sum of their sums.
func (d Data) Sum() Sum { return d.sum }

// ComparePaths is the order of a tree: by bytes, but with a folder's contents right after the folder.
func ComparePaths(a, b string) int {
	switch i := commonPrefix(a, b); {
	case i == len(a) || i == len(b):
		return cmp.Compare(len(a), len(b))
	case a[i] == '/':
		return -1
	case b[i] == '/':
		return 1
	default:
		return cmp.Compare(a[i], b[i])
	}
}

func commonPrefix(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	return i
}

// Within reports whether path is folder or lies below it. The top folder is "".
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, folder)
	return ok && (folder == "" || rest == "" || rest[0] == '/')
}

// Split returns the folder that holds path, and its last name.
func Split(path string) (folder, name string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}

func validPath(path string) bool {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." {
			return false
		}
	}
	return validText(path)
}

func validText(text string) bool { return len(text) <= MaxPathSize && !strings.Contains(text, "\x00") }

func (e Entry) valid() bool {
	if !validPath(e.Path) || e.Mode > 0o7777 {
		return false
	}
	switch e.Kind {
	case File:
		return e.Target == "" || validPath(e.Target) && ComparePaths(e.Target, e.Path) < 0
	case Folder:
		return e.Target == "" && e.Data.size == 0
	case Symlink:
		return e.Target != "" && validText(e.Target) && e.Mode == 0 && e.Data.size == 0
	default:
		return false
	}
}
