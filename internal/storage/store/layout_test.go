package store_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/storage/store"
)

const (
	journalID  = "s7e7stglmt25s6akhp4uwk2r2o"
	effectMark = "effect-d107ea3629c326718876f07356a48dea-1"
	orphanedAt = "2020-01-01T00:00:00Z"
)

// plant writes files. A path that ends in a slash is an empty folder.
func plant(g *WithT, dir string, files map[string]string) {
	for path, text := range files {
		g.Expect(os.MkdirAll(filepath.Dir(dir+"/"+path), 0o700)).To(Succeed())
		if !strings.HasSuffix(path, "/") {
			g.Expect(os.WriteFile(filepath.Join(dir, path), []byte(text), 0o600)).To(Succeed())
		}
	}
}

func pathsIn(g *WithT, dir string) (paths []string) {
	g.Expect(fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})).To(Succeed())
	return paths
}

func TestOnlyWhatRepriseWroteIsRemoved(t *testing.T) {
	g, dir, elsewhere, digest := NewWithT(t), t.TempDir(), t.TempDir(), strings.Repeat("ab", 32)
	plant(g, dir, map[string]string{
		"photos/2024/a.jpg": "", "photos/empty/": "", "lost+found/x/y": "", "notes.txt": "",
		"cache/oci/sha256/blobs/" + digest: "", "school/class/marks/head": "A+", "school/class/marks/orphaned": "Oliver",
		"ns/a/report.pdf": "", "ns/a/empty/": "", "ns/a/marks/notes": "", "ns/a/data/logs/1/0": "", "ns/a/" + journalID + "/blobs/README": "",
	})
	plant(g, elsewhere, map[string]string{"blobs/" + digest: ""})
	g.Expect(os.Symlink(elsewhere, filepath.Join(dir, "ns/a", strings.Repeat("b", 26)))).To(Succeed())
	foreign := pathsIn(g, dir)
	plant(g, dir, map[string]string{
		"ns/a/" + journalID + "/blobs/" + digest: "", "ns/a/" + journalID + "/blobs/.partial-123": "", "ns/a/" + journalID + "/logs/3/0": "",
		"ns/a/" + journalID + "/logs/4/": "", "ns/a/marks/" + effectMark: "", "ns/a/marks/head": `{"sequence":3,"digest":"` + digest + `"}`,
		// Earlier releases marked every folder that they took for a deleted run.
		"photos/2024/marks/orphaned": orphanedAt,
	})

	var logged []string
	ctx := logr.NewContext(t.Context(), funcr.New(func(_, line string) { logged = append(logged, line) }, funcr.Options{}))
	s := open(t, dir)
	g.Expect(s.Runs(ctx, every)).To(ConsistOf(types.NamespacedName{Namespace: "ns", Name: "a"}, types.NamespacedName{Namespace: "photos", Name: "2024"}))
	for _, name := range []string{"ns/a", "photos/2024", "photos/empty", "cache/oci", "school/class"} {
		g.Expect(s.Run(filepath.Dir(name), filepath.Base(name)).Remove(ctx)).To(Succeed())
	}
	g.Expect(s.Run("school", "class").Unmark(ctx, store.OrphanMark)).To(Succeed())
	g.Expect(s.Run("photos", "empty").Unmark(ctx, store.OrphanMark)).To(Succeed())
	g.Expect(pathsIn(g, dir)).To(Equal(foreign))
	g.Expect(filepath.Join(elsewhere, "blobs", digest)).To(BeARegularFile())
	g.Expect(s.Runs(ctx, every)).To(BeEmpty())
	g.Expect(logged).To(HaveExactElements(ContainSubstring(`"folder"="ns/a/" "files"=5`), ContainSubstring(`"folder"="photos/2024/" "files"=1`)))
}
