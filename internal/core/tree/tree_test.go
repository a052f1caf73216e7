package tree_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
)

type files = map[string]string

// must unwraps a step of a test's set-up.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func numbered(n int) files {
	all := files{}
	for i := range n {
		all[fmt.Sprintf("d%d/f%d", i%100, i)] = fmt.Sprint("content ", i)
	}
	return all
}

func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func TestEditsAgreeWithAMap(t *testing.T) {
	ctx, store, start := t.Context(), &content.Memory{}, numbered(1500)
	base := must(treetest.Build(ctx, store, start))
	rapid.Check(t, func(t *rapid.T) {
		g, ref, model := NewWithT(t), base, maps.Clone(start)
		for range 3 {
			before, old := ref, maps.Clone(model)
			n := rapid.IntRange(0, 1600).Draw(t, "n")
			path := fmt.Sprintf("d%d/f%d", n%100, n) + rapid.SampledFrom([]string{"", ".x", "\xff\n"}).Draw(t, "suffix")
			if rapid.Bool().Draw(t, "put") {
				model[path] = rapid.String().Draw(t, "text")
				ref = must(treetest.Extend(ctx, store, ref, files{path: model[path]}))
			} else {
				if rapid.Bool().Draw(t, "folder") {
					path, _ = tree.Split(path)
				}
				maps.DeleteFunc(model, func(p, _ string) bool { return tree.Within(p, path) })
				ref = must(tree.NewForest(store).Edit(ctx, store, ref, func(ctx context.Context, e *tree.Editor) error { return e.Delete(ctx, path) }))
			}
			g.Expect(tree.Diff(ctx, store, before, ref, func(c tree.Change) error {
				if delete(old, c.Path); c.After.Kind == tree.File {
					old[c.Path] = model[c.Path]
				}
				return nil
			})).To(Succeed())
			g.Expect(maps.Equal(old, model)).To(BeTrue(), "the diff must lead from one tree to the next")
		}
		g.Expect(maps.Equal(must(treetest.Files(ctx, store, ref)), model)).To(BeTrue())
	})
}

func TestWalkUnderAPrefix(t *testing.T) {
	g, ctx, store := NewWithT(t), t.Context(), &content.Memory{}
	ref := must(treetest.Build(ctx, store, files{"a.b": "1", "a/x/y": "2", "a/z": "3", "ab": "4"}))
	for prefix, want := range map[string]string{"": "a a/x a/x/y a/z a.b ab", "a": "a a/x a/x/y a/z", "a/x/y": "a/x/y", "b": ""} {
		var paths []string
		g.Expect(tree.NewForest(store).Walk(ctx, ref, prefix, func(e tree.Entry) error { paths = append(paths, e.Path); return nil })).To(Succeed())
		g.Expect(strings.Join(paths, " ")).To(Equal(want))
	}
}

func TestEachOfManySmallEditsIsOneSmallBlob(t *testing.T) {
	g, ctx, store, model := NewWithT(t), t.Context(), &treetest.Meter{}, numbered(15000)
	ref := must(treetest.Build(ctx, store, model))
	for i := range 2000 {
		store.Reset()
		path := fmt.Sprintf("z/%05d", i)
		model[path] = path
		ref = must(treetest.Extend(ctx, store, ref, files{path: path}))
		g.Expect(store.Puts.Load()).To(BeEquivalentTo(1))
		g.Expect(ref.Size).To(BeNumerically("<", 40<<10))
	}
	var entries []tree.Entry
	store.Reset()
	forest := tree.NewForest(store)
	g.Expect(forest.Walk(ctx, ref, "", func(e tree.Entry) error { entries = append(entries, e); return nil })).To(Succeed())
	g.Expect(store.Reads.Load()).To(BeNumerically("<", 400), "pages must not splinter")
	g.Expect(forest.Prefetch(ctx, entries)).Error().NotTo(HaveOccurred())
	g.Expect(store.Reads.Load()).To(BeNumerically("<", 2400))
	g.Expect(maps.Equal(must(treetest.Files(ctx, store, ref)), model)).To(BeTrue())
}

func TestALargeFileIsStoredOnce(t *testing.T) {
	g, ctx, store, large := NewWithT(t), t.Context(), &treetest.Meter{}, noise(24<<20)
	base := must(treetest.Build(ctx, store, files{"large": large}))
	store.Reset()
	g.Expect(treetest.Extend(ctx, store, base, files{"large": large})).To(Equal(base))
	g.Expect(store.Puts.Load()).To(BeZero())

	edited := files{"large": large[:5<<20] + "inserted" + large[5<<20:], "copy": large}
	ref := must(treetest.Extend(ctx, store, base, edited))
	g.Expect(store.Written.Load()).To(BeNumerically("<", 2<<20))
	g.Expect(maps.Equal(must(treetest.Files(ctx, store, ref)), edited)).To(BeTrue())
}

func TestChunksEndWhereTheFormatSays(t *testing.T) {
	g, ctx, store := NewWithT(t), t.Context(), &content.Memory{}
	large := noise(12<<20) + strings.Repeat("\x00", 3<<20) + noise(1<<20)
	var gear [256]uint64
	for i := range gear {
		sum := sha256.Sum256([]byte{byte(i)})
		gear[i] = binary.BigEndian.Uint64(sum[:])
	}
	sums := sha256.New()
	for rest := []byte(large); len(rest) > 0; {
		end := min(len(rest), 1<<20)
		for i, hash := 256<<10, uint64(0); i < end; i++ {
			if hash = hash<<1 + gear[rest[i]]; hash>>47 == 0 {
				end = i + 1
			}
		}
		sum := sha256.Sum256(rest[:end])
		sums.Write(sum[:])
		rest = rest[end:]
	}
	data := must(tree.NewForest(store).Lookup(ctx, must(treetest.Build(ctx, store, files{"large": large})), "large")).Data
	g.Expect(data.Sum()).To(Equal(tree.Sum(sums.Sum(nil))))
	g.Expect(data.Matches(strings.NewReader(large))).To(BeTrue())
	cut := errors.New("cut off")
	g.Expect(data.Matches(io.MultiReader(strings.NewReader(large), iotest.ErrReader(cut)))).Error().To(MatchError(cut))
}

// The digest does not depend on the compressor, since none of this content compresses.
func TestTheFormatIsPinned(t *testing.T) {
	ctx, store := t.Context(), &content.Memory{}
	ref := must(treetest.Build(ctx, store, files{"a/b": "text", "empty": "", "large": noise(2 << 20)}))
	NewWithT(t).Expect(ref.Digest).To(BeEquivalentTo("87c78df6f70663137652837cbceb6221e7ff464583d89c5498c8128b332d7fae"))
}

func TestAnEditorRefusesInvalidTrees(t *testing.T) {
	g, ctx, store := NewWithT(t), t.Context(), &content.Memory{}
	base := must(treetest.Build(ctx, store, files{"file": ""}))
	for _, paths := range [][]string{{"../x"}, {"/x"}, {"a\x00"}, {"no/folder"}, {"file/x"}, {"b", "a"}, {"b", "b/c"}} {
		_, err := tree.NewForest(store).Edit(ctx, store, base, func(ctx context.Context, e *tree.Editor) (err error) {
			for _, path := range paths {
				err = errors.Join(err, e.Put(ctx, tree.Entry{Path: path, Kind: tree.File}))
			}
			return err
		})
		g.Expect(err).To(HaveOccurred(), "%q", paths)
	}
}

// damaging alters one read.
type damaging struct {
	content.Reader
	countdown atomic.Int64
}

func (d *damaging) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	data, err := d.Reader.ReadRange(ctx, blob, offset, length)
	if d.countdown.Add(-1) == 0 {
		data[0] ^= 1
	}
	return data, err
}

func TestAlteredBytesNeverComeOut(t *testing.T) {
	g, ctx, store, want := NewWithT(t), t.Context(), &treetest.Meter{}, files{"a": strings.Repeat("text", 99), "large": noise(1 << 20)}
	ref := must(treetest.Build(ctx, store, want))
	must(treetest.Files(ctx, store, ref))
	for read := range store.Reads.Load() {
		reader := &damaging{Reader: store}
		reader.countdown.Store(read + 1)
		g.Expect(treetest.Files(ctx, reader, ref)).Error().To(MatchError(content.ErrCorrupt))
	}
	g.Expect(treetest.Files(ctx, &content.Memory{}, ref)).Error().To(MatchError(content.ErrMissing))
}

func TestCraftedTreesAreCorruptOrValid(t *testing.T) {
	ctx, store := t.Context(), &content.Memory{}
	for _, sample := range []files{{"a/b": "1", "a/c": "", "large": noise(1 << 20)}, numbered(200)} {
		blob := must(content.Read(ctx, store, must(treetest.Build(ctx, store, sample))))
		for at := max(0, len(blob)-400); at < len(blob); at++ {
			for _, value := range []byte{0, 1, '/', 0x7f, 0xff} {
				crafted := bytes.Clone(blob)
				crafted[at] = value
				read, err := treetest.Files(ctx, store, must(store.Put(ctx, crafted)))
				if err != nil && !errors.Is(err, content.ErrCorrupt) && !errors.Is(err, content.ErrMissing) {
					t.Fatalf("byte %d as %d: %v", at, value, err)
				}
				for path := range read {
					if slices.Contains(strings.Split(path, "/"), "") {
						t.Fatalf("byte %d as %d gives the path %q", at, value, path)
					}
				}
			}
		}
	}
}
