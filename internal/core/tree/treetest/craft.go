package treetest

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

// CraftedText is the content of each file in a crafted tree.
const CraftedText = "crafted"

// Craft returns the blob of a tree with any entries, in the order given, as no Editor would write it.
func Craft(entries ...tree.Entry) []byte {
	var page []byte
	numbers := func(all ...int) {
		for _, n := range all {
			page = binary.AppendUvarint(page, uint64(n))
		}
	}
	numbers(0, len(entries))
	for _, entry := range entries {
		numbers(0, len(entry.Path))
		page = append(page, entry.Path...)
		numbers(int(entry.Kind), int(entry.Mode), 1e9, 0, len(entry.Target))
		if page = append(page, entry.Target...); entry.Kind != tree.File {
			numbers(0)
			continue
		}
		sum := sha256.Sum256([]byte(CraftedText))
		numbers(1, 0, 0, len(CraftedText), len(CraftedText))
		page = append(page, sum[:]...)
	}
	return slices.Concat([]byte(CraftedText), page, binary.BigEndian.AppendUint32(nil, uint32(len(page))), []byte("reprise-tree\x01"))
}

// Escapes returns trees that try to write to the folder outside, or to its file "kept". relative is the
// way there from where the tree is put.
func Escapes(outside, relative string) map[string][]byte {
	file := func(path, linkedTo string) tree.Entry {
		return tree.Entry{Path: path, Kind: tree.File, Mode: 0o666, Target: linkedTo}
	}
	link := func(path, target string) tree.Entry {
		return tree.Entry{Path: path, Kind: tree.Symlink, Target: target}
	}
	folder := func(path string) tree.Entry { return tree.Entry{Path: path, Kind: tree.Folder, Mode: 0o777} }
	return map[string][]byte{
		"dots":                       Craft(file(relative+"/new", "")),
		"dots in a folder":           Craft(folder("a"), file("a/../"+relative+"/new", "")),
		"an absolute path":           Craft(file(outside+"/new", "")),
		"a file below a link":        Craft(link("a", outside), file("a/new", "")),
		"a file below a near link":   Craft(link("a", relative), file("a/kept", "")),
		"a link, then a file":        Craft(link("a", outside+"/kept"), file("a", "")),
		"a link, then a folder":      Craft(link("a", outside), folder("a"), file("a/new", "")),
		"a hard link out":            Craft(file("z", relative+"/kept")),
		"a hard link through a link": Craft(link("a", outside), file("z", "a/kept")),
		"a hard link to a link":      Craft(link("a", outside+"/kept"), file("z", "a")),
	}
}
