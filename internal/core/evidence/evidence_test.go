package evidence_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/evidence"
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

func changes(t *testing.T, from content.Reader, before, after content.Ref, patterns ...string) []string {
	t.Helper()
	paths := []string{}
	NewWithT(t).Expect(evidence.Changes(t.Context(), from, before, after, patterns, func(path string) error {
		paths = append(paths, path)
		return nil
	})).To(Succeed())
	return paths
}

func TestPatterns(t *testing.T) {
	g, store := NewWithT(t), &content.Memory{}
	ref := must(treetest.Build(t.Context(), store, files{
		".gitignore": "*.o", "a.go": "", "lib/src/b.go": "", "src/c.go": "", "src/c.o": "", "src/gen/d.go": "", "src/gen/e.md": "",
	}))
	for patterns, want := range map[string]string{
		"*.go":                    "a.go lib/src/b.go src/c.go src/gen/d.go",
		"./a.go *.o":              "a.go src/c.o",
		"src/ !src/gen/ !*.o":     "lib/src/b.go src/c.go",
		"/src !gen/ src/gen/e.md": "src/c.go src/c.o src/gen/e.md",
		"s*/**/*.md lib/src":      "lib/src/b.go src/gen/e.md",
		"a.go/":                   "",
	} {
		g.Expect(changes(t, store, content.Ref{}, ref, strings.Fields(patterns)...)).To(Equal(strings.Fields(want)), patterns)
	}
	g.Expect(evidence.Untouched(t.Context(), store, content.Ref{}, ref, []string{"lib/", "*.o", "doc/", "!*.go", "/a.go"})).
		To(Equal([]string{"lib/", "doc/"}))
}

func TestCheckPatterns(t *testing.T) {
	g := NewWithT(t)
	g.Expect(evidence.CheckPatterns(nil)).To(Succeed())
	g.Expect(evidence.CheckPatterns([]string{"src/", "!*.md"})).To(Succeed())
	g.Expect(evidence.CheckPatterns([]string{"[open"})).To(MatchError(ContainSubstring("[open")))
	g.Expect(evidence.CheckPatterns([]string{"!docs/", "", "# why"})).To(MatchError(ContainSubstring("no path can match")))
}

func TestFolderOutOfScopeIsNotRead(t *testing.T) {
	g, ctx, store := NewWithT(t), t.Context(), &treetest.Meter{}
	build := func(text string) content.Ref {
		all := files{".gitignore": "node_modules/", "a": text, "z": text}
		for i := range 30_000 {
			all[fmt.Sprintf("node_modules/%d/%d", i%300, i)] = text
		}
		return must(treetest.Build(ctx, store, all))
	}
	before, after := build("one"), build("two")
	store.Reset()
	g.Expect(changes(t, store, before, before)).To(BeEmpty())
	g.Expect(store.Reads.Load()).To(BeZero())
	for _, patterns := range [][]string{nil, {"/a", "/z"}} {
		store.Reset()
		g.Expect(changes(t, store, before, after, patterns...)).To(Equal([]string{"a", "z"}))
		g.Expect(store.Reads.Load()).To(BeNumerically("<", 30), "each tree has about 500 pages")
	}
}

func TestDamageIsAnError(t *testing.T) {
	store := &content.Memory{}
	ref := must(treetest.Build(t.Context(), store, files{"a": ""}))
	NewWithT(t).Expect(evidence.Changed(t.Context(), store, ref, content.RefOf([]byte("lost")), nil)).Error().To(MatchError(content.ErrMissing))
}
