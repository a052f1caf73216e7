package tree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
)

func unlessDamage(t *testing.T, what string, err error) bool {
	t.Helper()
	if err != nil && !content.IsDamage(err) {
		t.Fatalf("%s fails as if the store were away, so a run would wait for ever: %v", what, err)
	}
	return err == nil
}

// sampleTree stores a few entries of each kind, and so many more files.
func sampleTree(tb testing.TB, store content.Store, more int) content.Ref {
	entries := []Entry{{Path: "a", Kind: Folder}, {Path: "a/b", Kind: File}, {Path: "a/c", Kind: File, Target: "a/b"}, {Path: "d", Kind: Symlink, Target: "a"}}
	for i := range more {
		entries = append(entries, Entry{Path: fmt.Sprintf("f%03d", i), Kind: File})
	}
	ref, err := NewForest(store).Edit(tb.Context(), store, content.Ref{}, func(ctx context.Context, e *Editor) (err error) {
		for _, entry := range entries {
			if entry.ModTime = time.Unix(1, 0); entry.Kind == File && err == nil {
				entry.Data, err = e.Store(ctx, entry.Path, strings.NewReader(strings.Repeat("text", 50)))
			}
			if err == nil {
				err = e.Put(ctx, entry)
			}
		}
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return ref
}

// FuzzTree takes a root page, over the pieces of real trees. All that reads it must see damage or one
// well-formed tree, whose paths stay inside it.
func FuzzTree(f *testing.F) {
	var pieces [2][]byte
	for i, more := range []int{0, 150} {
		store := &content.Memory{}
		blob, _ := content.Read(f.Context(), store, sampleTree(f, store, more))
		end := len(blob) - trailerSize
		start := end - int(binary.BigEndian.Uint32(blob[end:]))
		pieces[i] = blob[:start]
		f.Add(blob[start:end], i == 1)
	}
	for _, folder := range []Entry{{Path: "0", Kind: Folder}, {Path: "a", Kind: Symlink, Target: "/"}} {
		orphan := newEncoder(nil)
		orphan.page(&page{entries: []Entry{folder, {Path: "a/x", Kind: File}, {Path: "y/z", Kind: File}}})
		f.Add(orphan.data, false)
	}
	f.Fuzz(func(t *testing.T, root []byte, large bool) {
		ctx, store, before := t.Context(), &content.Memory{}, pieces[0]
		if large {
			before = pieces[1]
		}
		ref, _ := store.Put(ctx, slices.Concat(before, root, binary.BigEndian.AppendUint32(nil, uint32(len(root))), []byte(magic), []byte{formatVersion}))
		checkTree(t, store, ref)
		unlessDamage(t, "a survey", NewBlobWalker(store, func(context.Context, content.Ref) error { return nil }).Tree(ctx, ref))

		// This is how an import is laid over a step's files.
		base := sampleTree(t, store, 0)
		for _, sides := range [][]Side{{{"base", base, []int{0}}, {"new", ref, []int{1}}}, {{"new", ref, []int{1}}, {"base", base, []int{0}}}} {
			merged, err := Merge(ctx, store, Join{Sides: sides, Writes: []Write{{Name: "base", To: base}, {Name: "new", To: ref}}, Prefer: []string{"new"}})
			if unlessDamage(t, "a merge", err) {
				checkTree(t, store, merged.Tree)
			}
		}
	})
}

func checkTree(t *testing.T, store content.Reader, ref content.Ref) {
	ctx, forest, last, folders := t.Context(), NewForest(store), "", map[string]bool{"": true}
	unlessDamage(t, "a walk", forest.Walk(ctx, ref, "", func(entry Entry) error {
		if folder, _ := Split(entry.Path); !filepath.IsLocal(entry.Path) || !folders[folder] || ComparePaths(last, entry.Path) >= 0 {
			t.Fatalf("%q comes after %q", entry.Path, last)
		}
		last, folders[entry.Path] = entry.Path, entry.Kind == Folder
		if found, err := forest.Lookup(ctx, ref, entry.Path); err != nil || !found.Equal(entry) {
			t.Fatalf("%+v is looked up as %+v, %v", entry, found, err)
		}
		var data bytes.Buffer
		if unlessDamage(t, "a copy", forest.Copy(ctx, entry.Data, &data)) && int64(data.Len()) != entry.Data.size {
			t.Fatalf("%q has %d bytes, not %d", entry.Path, data.Len(), entry.Data.size)
		}
		return nil
	}))
}

// FuzzPack takes a pack, and a list of chunks in it whose own digest is right. Only verified bytes may come out.
func FuzzPack(f *testing.F) {
	text := bytes.Repeat([]byte("text"), 500)
	packed, _ := compress(text, nil)
	home, sum := &content.Ref{}, Sum(sha256.Sum256(text))
	chunk := piece{pack: home, stored: uint32(len(packed)), size: uint32(len(text)), sum: sum}
	seed := newEncoder(home)
	seed.pieces([]piece{chunk, chunk})
	f.Add(packed, seed.data)
	f.Fuzz(func(t *testing.T, chunks, list []byte) {
		store := &content.Memory{}
		pack, _ := store.Put(t.Context(), slices.Concat(chunks, list))
		file := Data{size: 2 * int64(len(text)), sum: sumOfSums([]piece{chunk, chunk}), listed: true, pieces: []piece{
			{pack: &pack, offset: uint32(len(chunks)), stored: uint32(len(list)), size: uint32(len(list)), sum: sha256.Sum256(list)},
		}}
		var out bytes.Buffer
		whole := unlessDamage(t, "a copy", NewForest(store).Copy(t.Context(), file, &out))
		if want := bytes.Repeat(text, 2); whole && !bytes.Equal(out.Bytes(), want) || out.Len() > len(want) {
			t.Fatalf("%d other bytes came out", out.Len())
		} else if !whole && bytes.Equal(chunks, packed) && bytes.Equal(list, seed.data) {
			t.Fatal("a sound pack is refused")
		}
	})
}

// FuzzGitIndex checks that an index is read whole or not at all, and that the times it caches are not staged.
func FuzzGitIndex(f *testing.F) {
	entry := func(path string, length byte) string {
		return strings.Repeat("\x01", indexStatSize+20) + string([]byte{0, length}) + path
	}
	checksum := strings.Repeat("\x02", 20)
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry("a\x00", 1) + "TREE\x00\x00\x00\x01x" + checksum))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry("\x00ab\x00", 2) + entry("\x01c\x00", 2) + checksum))
	f.Fuzz(func(t *testing.T, index []byte) {
		sum, ok := stagedSum(index)
		if !ok || binary.BigEndian.Uint32(index[8:]) == 0 {
			return
		}
		touched := bytes.Clone(index)
		touched[indexHeaderSize]++
		if again, _ := stagedSum(touched); again != sum {
			t.Fatal("a file's time counts as staged")
		}
		touched[indexHeaderSize+indexStatSize]++
		if again, _ := stagedSum(touched); again == sum {
			t.Fatal("a file's object does not count as staged")
		}
	})
}
