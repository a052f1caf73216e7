package sparse

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// build stores a tree of these paths. Each file holds the text after its "=", or else its path.
func build(t *testing.T, trees Trees, paths string) content.Ref {
	files := map[string]string{}
	for word := range strings.FieldsSeq(paths) {
		path, text, given := strings.Cut(word, "=")
		if files[path] = path; given {
			files[path] = text
		}
	}
	return must(treetest.Build(t.Context(), trees.Store, files))
}

// list is the inverse of build, and names every folder.
func list(t *testing.T, trees Trees, ref content.Ref) string {
	var words []string
	files := must(treetest.Files(t.Context(), trees.Store, ref))
	must(0, trees.Forest.Walk(t.Context(), ref, "", func(entry tree.Entry) error {
		switch text := files[entry.Path]; {
		case entry.Kind == tree.Folder:
			words = append(words, entry.Path+"/")
		case text == entry.Path:
			words = append(words, entry.Path)
		default:
			words = append(words, entry.Path+"="+text)
		}
		return nil
	}))
	return strings.Join(words, " ")
}

func view(t *testing.T, trees Trees, whole content.Ref, patterns string) content.Ref {
	return must(trees.View(t.Context(), whole, protocol.Selection{Patterns: strings.Fields(patterns)}, time.Time{}))
}

func TestPatternsSelect(t *testing.T) {
	trees := In(&content.Memory{})
	whole := build(t, trees, ".git/HEAD .git/a.go a.go docs/x.md lib/.git/HEAD lib/b.go lib/empty/ lib/gen/c.go")
	for patterns, want := range map[string]string{
		"":                 "",
		"*.go":             "a.go lib/ lib/b.go lib/gen/ lib/gen/c.go",
		"/*.go":            "a.go",
		"lib/ !lib/gen/":   "lib/ lib/b.go lib/empty/",
		"* !*.go":          "docs/ docs/x.md lib/ lib/empty/ lib/gen/",
		"HEAD":             "",
		"/.git !*.go docs": ".git/ .git/HEAD docs/ docs/x.md",
		"**/.git/HEAD":     ".git/ .git/HEAD lib/ lib/.git/ lib/.git/HEAD",
	} {
		if got := list(t, trees, view(t, trees, whole, patterns)); got != want {
			t.Errorf("%q gives %q, and should give %q", patterns, got, want)
		}
	}
}

func TestAViewHasTheWorkOfEarlierAttempts(t *testing.T) {
	trees := In(&content.Memory{})
	input, saved := build(t, trees, "a b out/old"), build(t, trees, "a b out/new out/old")
	got := list(t, trees, must(trees.View(t.Context(), saved, protocol.Selection{Patterns: []string{"a"}, Since: &input}, time.Time{})))
	if want := "a out/ out/new"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChangesAreLaidOverTheWholeTree(t *testing.T) {
	for _, test := range []struct{ name, left, want, replaced string }{
		{"no change", "gen/c.go src/a.go", "app data/big gen/ gen/c.go src/ src/a.go src/notes", ""},
		{"an edit and a new file", "gen/c.go src/a.go=2 new", "app data/big gen/ gen/c.go new src/ src/a.go=2 src/notes", ""},
		{"a file that it was not given", "gen/c.go src/a.go app=2", "app=2 data/big gen/ gen/c.go src/ src/a.go src/notes", "app"},
		{"a folder over such a file", "gen/c.go src/a.go app/x", "app/ app/x data/big gen/ gen/c.go src/ src/a.go src/notes", "app"},
		{"a folder that it was not given", "gen/c.go src/a.go data/x", "app data/big data/x gen/ gen/c.go src/ src/a.go src/notes", ""},
		{"everything deleted", "", "app data/big src/ src/notes", ""},
		{"a file over a folder that it was given", "gen src/a.go", "app data/big gen src/ src/a.go src/notes", ""},
		{"a file over a folder that it was not given", "gen/c.go src/a.go data", "clash", ""},
		{"a file over a folder that it was given in part", "gen/c.go src", "clash", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			trees := In(&content.Memory{})
			whole := build(t, trees, "app data/big gen/c.go src/a.go src/notes")
			var replaced []string
			patch := protocol.Patch{Before: view(t, trees, whole, "*.go"), After: build(t, trees, test.left)}
			after, err := trees.Apply(t.Context(), whole, patch, Options{Replaced: func(path string) { replaced = append(replaced, path) }})
			got := "clash"
			if _, clash := errors.AsType[*ClashError](err); !clash {
				got = strings.Replace(list(t, trees, must(after, err)), "data/ ", "", 1)
			}
			if got != test.want || strings.Join(replaced, " ") != test.replaced {
				t.Errorf("got %q and replaced %q, want %q and %q", got, replaced, test.want, test.replaced)
			}
		})
	}
}

// reads counts the bytes that are read from a store.
type reads struct {
	treetest.Meter
	bytes atomic.Int64
}

func (r *reads) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	r.bytes.Add(length)
	return r.Meter.ReadRange(ctx, blob, offset, length)
}

func TestAFolderThatIsNotSelectedIsNotRead(t *testing.T) {
	store, files, random := &reads{}, map[string]string{"wanted/a": "a"}, rand.New(rand.NewPCG(1, 1))
	for i := range 20_000 {
		files[fmt.Sprintf("data/%d", i)] = fmt.Sprint(random.Uint64())
	}
	whole := must(treetest.Build(t.Context(), store, files))
	got := must(treetest.Files(t.Context(), store, view(t, In(store), whole, "/wanted")))
	if paths := slices.Collect(maps.Keys(got)); len(paths) != 1 || store.bytes.Load() > store.Written.Load()/5 {
		t.Errorf("the view has %q, and took reading %d of %d bytes", paths, store.bytes.Load(), store.Written.Load())
	}
}

// anyTree draws files and folders from so few names that two trees often have one path as different kinds.
func anyTree(t *rapid.T, trees Trees, label string) content.Ref {
	name := rapid.SampledFrom([]string{"a", "b", "c.go"})
	files := map[string]string{}
	for _, names := range rapid.SliceOfN(rapid.SliceOfN(name, 1, 3), 0, 6).Draw(t, label) {
		files[strings.Join(names, "/")] = rapid.SampledFrom([]string{"", "one", "two"}).Draw(t, "text")
	}
	for path := range files {
		for folder, _ := tree.Split(path); folder != ""; folder, _ = tree.Split(folder) {
			delete(files, folder)
		}
	}
	return must(treetest.Build(t.Context(), trees.Store, files))
}

func TestAnExtractedPatchDoesTheSameInAnotherStore(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		trees, ctx := In(&content.Memory{}), t.Context()
		whole := anyTree(r, trees, "whole")
		given := view(t, trees, whole, rapid.SampledFrom([]string{"", "*", "*.go", "/a", "b !a"}).Draw(r, "patterns"))
		patch := protocol.Patch{Before: given, After: anyTree(r, trees, "left")}
		want, wantErr := trees.Apply(ctx, whole, patch, Options{IgnoreTimes: true})

		extracted, other := must(trees.Extract(ctx, patch, given)), In(&content.Memory{})
		must(audit.Copy(ctx, trees.Store, other.Store.(audit.Store), []audit.Subject{
			{Ref: whole, Tree: true}, {Ref: extracted.Before, Tree: true}, {Ref: extracted.After, Tree: true},
		}))
		got, err := other.Apply(ctx, whole, extracted, Options{Time: time.Unix(2e9, 0)})
		if (err == nil) != (wantErr == nil) || list(t, other, got) != list(t, trees, want) {
			r.Fatalf("got %q (%v), want %q (%v)", list(t, other, got), err, list(t, trees, want), wantErr)
		}
	})
}
