package workspace_test

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

func TestACraftedTreeWritesNothingOutside(t *testing.T) {
	f := newFixture(t)
	outside := filepath.Join(filepath.Dir(f.dir), "outside")
	f.run("mkdir -m 700 ../outside; echo mine > ../outside/kept")
	const look = `cd ..; ls -A; find outside -printf '%p %m %n %s %T@ %C@\n'`
	before := f.run(look)

	trees := treetest.Escapes(outside, "../outside")
	trees["a file where a link was"] = treetest.Craft(tree.Entry{Path: "a", Kind: tree.File, Mode: 0o666})
	trees["a folder where a link was"] = treetest.Craft(tree.Entry{Path: "a", Kind: tree.Folder, Mode: 0o777}, tree.Entry{Path: "a/kept", Kind: tree.File})
	for name, blob := range trees {
		ref := must(f.store.Put(t.Context(), blob))
		for _, planted := range []string{"true", "ln -s ../outside a", "ln -s ../outside/kept a"} {
			plant := func() {
				f.Expect(workspace.Empty(f.dir)).To(Succeed())
				f.run(planted)
			}
			plant()
			f.Expect(f.Restore(t.Context(), ref)).To(Or(Succeed(), MatchError(content.ErrCorrupt)), name)
			for _, prefix := range []string{"", "a", "a/new", "a/kept", "z", "../outside"} {
				plant()
				_ = workspace.Extract(t.Context(), f.store, ref, prefix, f.dir) // it may refuse or not
			}
			f.Expect(f.run(look)).To(Equal(before), "%s, after %s", name, planted)
		}
	}

	f.restore(must(f.store.Put(t.Context(), trees["a file where a link was"])))
	f.Expect(os.ReadFile(filepath.Join(f.dir, "a"))).To(BeEquivalentTo(treetest.CraftedText), "crafted trees are read at all")
}
