package tree_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
)

// fork joins branches named a, b and so on, each of which made one write to base.
func fork(base content.Ref, ends ...content.Ref) (join tree.Join) {
	for i, end := range ends {
		name := string(rune('a' + i))
		join.Sides = append(join.Sides, tree.Side{Name: "after-" + name, Tree: end, Saw: []int{i}})
		join.Writes = append(join.Writes, tree.Write{Name: name, From: base, To: end})
	}
	return join
}

func TestTwoBranches(t *testing.T) {
	base := files{"d/old": "0", "f": "0"}
	for name, c := range map[string]struct {
		a, b, want       files
		prefer, conflict string
	}{
		"apart":              {a: files{"d/old": "a", "f": "0"}, b: files{"d/old": "0"}, want: files{"d/old": "a"}},
		"alike":              {a: files{"n/x": "1", "n/a": ""}, b: files{"n/x": "1"}, want: files{"n/x": "1", "n/a": ""}},
		"different":          {a: files{"f": "a"}, b: files{"f": "b"}, conflict: "f"},
		"preferred write":    {a: files{"f": "a"}, b: files{"f": "b"}, prefer: "other b a", want: files{"f": "b"}},
		"preferred side":     {a: files{"f": "a"}, b: files{"f": "b"}, prefer: "after-a b", want: files{"f": "a"}},
		"no write preferred": {a: base, b: files{"f": "b"}, prefer: "a after-a", want: files{"f": "b"}},
		"delete or change":   {a: files{}, b: files{"d/old": "b"}, conflict: "d/old"},
		"delete and add":     {a: files{}, b: files{"d/old": "0", "d/e/new": "b"}, want: files{"d/e/new": "b"}},
		"file or folder":     {a: files{"n": "a"}, b: files{"n/x": "b"}, conflict: "n"},
		"replace or add":     {a: files{"d": "a"}, b: files{"d/old": "0", "d/new": "b"}, conflict: "d"},
		"replace preferred":  {a: files{"d": "a"}, b: files{"d/old": "0", "d/new": "b"}, prefer: "a", want: files{"d": "a"}},
		"add preferred":      {a: files{"d": "a"}, b: files{"d/old": "0", "d/new": "b"}, prefer: "b", want: files{"d/new": "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			g, ctx, store := NewWithT(t), t.Context(), &content.Memory{}
			build := func(f files) content.Ref { return must(treetest.Build(ctx, store, f)) }
			join := fork(build(base), build(c.a), build(c.b))
			join.Prefer = strings.Fields(c.prefer)
			merged := must(tree.Merge(ctx, store, join))
			if c.conflict != "" {
				g.Expect(merged).To(Equal(tree.Merged{ConflictCount: 1, Conflicts: []tree.Conflict{{Path: c.conflict, Writers: [2]string{"a", "b"}}}}))
				return
			}
			g.Expect(treetest.Files(ctx, store, merged.Tree)).To(Equal(c.want))
		})
	}
}

func TestATouchIsKeptButIsNoWrite(t *testing.T) {
	g, ctx, store := NewWithT(t), t.Context(), &content.Memory{}
	forest, long := tree.NewForest(store), time.Unix(5, 0)
	base := must(treetest.Build(ctx, store, files{"changed": "0", "deleted": "0", "left": "0"}))
	touched := must(forest.Edit(ctx, store, base, func(ctx context.Context, editor *tree.Editor) error {
		return forest.Walk(ctx, base, "", func(e tree.Entry) error { e.ModTime = long; return editor.Put(ctx, e) })
	}))
	want := files{"changed": "b", "left": "0"}
	merged := must(tree.Merge(ctx, store, fork(base, touched, must(treetest.Build(ctx, store, want)))))
	g.Expect(treetest.Files(ctx, store, merged.Tree)).To(Equal(want))
	g.Expect(must(forest.Lookup(ctx, merged.Tree, "left")).ModTime).To(BeTemporally("==", long))
}

// node is a step in a random graph, with the model's view of it.
type node struct {
	tree.Side
	files, input files
}

// modelMerge applies the rule on Join path by path. The empty string is absence.
func modelMerge(sides, all []node) (merged files, conflicts []string) {
	merged, paths := files{}, files{}
	for _, side := range sides {
		maps.Copy(paths, side.files)
	}
	for path := range paths {
		saw := func(n node) []int {
			return slices.DeleteFunc(slices.Clone(n.Saw), func(i int) bool { return all[i].files[path] == all[i].input[path] })
		}
		versions := map[string]bool{}
		for _, side := range sides {
			if !slices.ContainsFunc(sides, func(other node) bool {
				return len(saw(other)) > len(saw(side)) && !slices.ContainsFunc(saw(side), func(i int) bool { return !slices.Contains(saw(other), i) })
			}) {
				versions[side.files[path]] = true
			}
		}
		if len(versions) > 1 {
			conflicts = append(conflicts, path)
		} else if !versions[""] {
			merged[path] = slices.Collect(maps.Keys(versions))[0]
		}
	}
	return merged, conflicts
}

// growGraph adds random steps, and calls check with each join and what the model expects of it.
func growGraph(ctx context.Context, t *rapid.T, store content.Store, paths []string, check func(tree.Join, files, []string) files) {
	all, writes := []node{{Side: tree.Side{Saw: []int{0}}}}, []tree.Write{{}}
	for i := 1; i < 10; i++ {
		sides := rapid.SliceOfN(rapid.SampledFrom(all), 1, 4).Draw(t, "needs")
		join, next := tree.Join{Writes: writes}, node{Side: tree.Side{Name: fmt.Sprint(i), Saw: []int{i}}}
		for _, side := range sides {
			join.Sides, next.Saw = append(join.Sides, side.Side), append(next.Saw, side.Saw...)
		}
		next.Saw = slices.Compact(slices.Sorted(slices.Values(next.Saw)))
		want, conflicts := modelMerge(sides, all)
		if next.input = check(join, want, conflicts); next.input == nil {
			next.input, next.Saw = files{}, []int{i}
		}
		next.files = maps.Clone(next.input)
		for _, path := range rapid.SliceOfN(rapid.SampledFrom(paths), 0, 2).Draw(t, "paths") {
			maps.DeleteFunc(next.files, func(p, _ string) bool { return tree.Within(p, path) || tree.Within(path, p) })
			if text := rapid.SampledFrom([]string{"", "x", "y"}).Draw(t, "text"); text != "" {
				next.files[path] = text
			}
		}
		next.Tree = must(treetest.Build(ctx, store, next.files))
		writes = append(writes, tree.Write{Name: next.Name, From: must(treetest.Build(ctx, store, next.input)), To: next.Tree})
		all = append(all, next)
	}
}

func TestMergeAgreesWithAModel(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		g, store := NewWithT(t), &content.Memory{}
		growGraph(ctx, t, store, []string{"a", "d/b", "d/c", "d/e/f"}, func(join tree.Join, want files, conflicts []string) files {
			merged := must(tree.Merge(ctx, store, join))
			g.Expect(tree.Merge(ctx, store, join)).To(Equal(merged))
			var paths []string
			for _, conflict := range merged.Conflicts {
				paths = append(paths, conflict.Path)
			}
			if g.Expect(paths).To(ConsistOf(conflicts)); len(paths) > 0 {
				return nil
			}
			g.Expect(treetest.Files(ctx, store, merged.Tree)).To(Equal(want))
			return want
		})
	})
}

func TestPreferringEverySideAlwaysGivesAValidTree(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		g, store := NewWithT(t), &content.Memory{}
		growGraph(ctx, t, store, []string{"d", "d/e", "d/e/f", "d/g"}, func(join tree.Join, _ files, _ []string) files {
			for _, side := range join.Sides {
				join.Prefer = append(join.Prefer, side.Name)
			}
			merged := must(tree.Merge(ctx, store, join))
			g.Expect(merged.Conflicts).To(BeEmpty())
			return must(treetest.Files(ctx, store, merged.Tree))
		})
	})
}

func fanOut(ctx context.Context, store content.Store, sides int) tree.Join {
	base, ends := must(treetest.Build(ctx, store, numbered(15000))), make([]content.Ref, sides)
	for i := range ends {
		ends[i] = must(treetest.Extend(ctx, store, base, files{fmt.Sprintf("d%d/item%d", i%100, i): fmt.Sprint(i)}))
	}
	return fork(base, ends...)
}

func TestAWideMergeReadsLittleOfEachSide(t *testing.T) {
	g, ctx, store := NewWithT(t), t.Context(), &treetest.Meter{}
	join := fanOut(ctx, store, 1000)
	store.Reset()
	merged := must(tree.Merge(ctx, store, join))
	g.Expect(store.Reads.Load()).To(BeNumerically("<", 5*1000))
	g.Expect(must(treetest.Files(ctx, store, merged.Tree))).To(HaveLen(16000))
}

func BenchmarkMerge5000Sides(b *testing.B) {
	store := &content.Memory{}
	join := fanOut(b.Context(), store, 5000)
	for b.Loop() {
		must(tree.Merge(b.Context(), store, join))
	}
}
