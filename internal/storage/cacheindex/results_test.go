package cacheindex_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
)

func TestAnEntryOutlastsItsRunAndARunItsEntry(t *testing.T) {
	onEachStore(t, func(r *rig) {
		text := noise(6 << 20)
		entry := r.result("first", text)
		output, err := r.area("first").Put(r.ctx, []byte("a long output"))
		r.Expect(err).NotTo(HaveOccurred())
		entry.Outputs = map[string]content.Value{"long": {Blob: output}}
		id := r.save(entry)
		r.Expect(r.save(entry)).To(Equal(id))
		r.Expect(r.Store.Run(ns, "first").Remove(r.ctx)).To(Succeed())
		r.restart()

		r.Expect(r.Find(r.ctx, ns, cache.Query{Access: trusted, Kind: cache.Result, Key: "first"})).To(HaveField("Entry.Entry", entry))
		r.Expect(r.Take(r.ctx, ns, id, r.area("second"))).To(Succeed())
		r.Expect(r.Take(r.ctx, ns, id, r.area("second"))).To(Succeed())
		r.Expect(r.Remove(r.ctx, ns, id)).To(Succeed())
		r.Expect(r.storedBytes()).To(BeZero())
		files, err := treetest.Files(r.ctx, r.area("second"), entry.Files)
		r.Expect(err == nil && files["file"] == text).To(BeTrue(), "the run that took the entry has lost it: %v", err)
		r.Expect(entry.Outputs["long"].Bytes(r.ctx, r.area("second"))).To(BeEquivalentTo("a long output"))
		r.Expect(r.Take(r.ctx, ns, id, r.area("third"))).To(MatchError(content.ErrMissing))
	})
}

func TestAResultIsOnTheVolumeOnce(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.Expect(r.Take(r.ctx, ns, r.save(r.result("first", noise(9<<20))), r.area("second"))).To(Succeed())
	r.Expect(r.Store.Size(r.ctx)).To(BeNumerically("~", 9<<20, 10_000))
}

func TestFind(t *testing.T) {
	r := newRig(t, t.TempDir())
	add := func(run, scope, key string, parts map[string]string, secrets ...string) {
		entry := r.result(run, run)
		entry.Scope, entry.Key, entry.Parts, entry.Secrets = scope, key, parts, secrets
		r.save(entry)
	}
	add("old", "default", "a", nil)
	add("main", "default", "a", map[string]string{"image": "1", "run": "1"})
	add("far", "default", "b", map[string]string{"image": "2", "run": "2"})
	add("pull", "pull", "a", nil)
	add("deploy", "default", "a", nil, "cloud/token")
	parts := map[string]string{"image": "1", "run": "3"}
	for _, c := range []struct {
		access    cache.Access
		key, want string
	}{
		{trusted, "a", "main"},
		{cache.Access{Scope: "pull"}, "a", "pull"},
		{cache.Access{Scope: "pull"}, "b", "far"},
		{cache.Access{Scope: "other"}, "a", "main"},
		{cache.Access{Scope: "default", Secrets: cache.Secrets{"cloud"}}, "a", "deploy"},
		{cache.Access{Scope: "default", Secrets: cache.Secrets{"cloud/token"}}, "a", "deploy"},
		{cache.Access{Scope: "default", Secrets: cache.Secrets{"cloud/user"}}, "a", "main"},
		{trusted, "missing", "main"},
	} {
		query := cache.Query{Access: c.access, Kind: cache.Result, Name: "build", Key: c.key, Parts: parts}
		r.Expect(r.Find(r.ctx, ns, query)).To(And(HaveField("Entry.Source.Run", c.want), HaveField("Lacking", BeEmpty())), "%+v", c)
		r.Expect(r.Find(r.ctx, "elsewhere", query)).To(BeZero())
	}
	nearest, _ := r.Find(r.ctx, ns, cache.Query{Access: trusted, Kind: cache.Result, Name: "build", Parts: parts})
	r.Expect(nearest.Entry.Differences(parts)).To(Equal([]string{"run"}))
	r.Expect(r.Find(r.ctx, ns, cache.Query{Access: trusted, Kind: cache.Folder, Name: "build", Key: "a"})).To(BeZero())

	add("private", "default", "c", nil, "npm", "cloud/token")
	query := cache.Query{Access: cache.Access{Scope: "pull", Secrets: cache.Secrets{"cloud"}}, Kind: cache.Result, Name: "build", Key: "c"}
	r.Expect(r.Find(r.ctx, ns, query)).To(And(HaveField("Entry.Key", Not(Equal("c"))), HaveField("Lacking", ConsistOf("npm"))))
}

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	onEachStore(t, func(r *rig) {
		r.SizeLimit = 350_000
		first := r.save(r.result("a", noise(100_000)))
		r.save(r.result("b", noise(100_000)))
		r.save(r.result("c", noise(100_000)))
		r.wait(time.Hour)
		r.Expect(r.Take(r.ctx, ns, first, r.area("user"))).To(Succeed())
		r.restart()

		r.save(r.result("d", noise(100_000)))
		r.Expect(r.keys()).To(Equal([]string{"d", "c", "a"}))
		r.Expect(r.storedBytes()).To(BeNumerically("<", r.SizeLimit))
		r.Expect(r.Save(r.ctx, ns, r.result("e", noise(400_000)), r.area("e"))).Error().To(MatchError(cacheindex.ErrTooLarge))
		r.restart()
		r.Expect(r.keys()).To(Equal([]string{"d", "c", "a"}))
	})
}

func TestEntriesGiveWayOnAFullVolume(t *testing.T) {
	r := newRig(t, t.TempDir())
	r.Expect(r.Save(r.ctx, "modest", r.result("m", noise(100_000)), r.area("m"))).Error().NotTo(HaveOccurred())
	for _, key := range []string{"a", "b", "c", "d"} {
		r.save(r.result(key, noise(100_000)))
	}
	roomFor := func(bytes int64) func(context.Context) (int64, error) {
		return func(context.Context) (int64, error) { return max(0, r.Usage().Bytes-bytes), nil }
	}
	r.Expect(r.MakeRoom(r.ctx, roomFor(350_000))).To(Succeed())
	r.Expect(r.keys()).To(Equal([]string{"d", "c"}))
	r.Expect(r.storedBytes()).To(BeNumerically("<", 250_000))
	r.Expect(r.List(r.ctx, "modest")).To(HaveField("Entries", HaveLen(1)))

	r.Expect(r.MakeRoom(r.ctx, func(context.Context) (int64, error) { return 1 << 30, nil })).To(Succeed())
	r.Expect(r.Usage().Entries).To(BeZero())
}

func TestManyEntriesCostOnlyTheirOwnNamespaceItsRecords(t *testing.T) {
	r := newRig(t, "mem://")
	r.RecordLimit = 20_000
	fill := func(namespace string, count int) {
		for i := range count {
			entry := cache.Entry{Kind: cache.Result, Scope: cache.DefaultScope, Key: fmt.Sprint(i), CreatedAt: r.Now(), Records: map[string]string{"r": strings.Repeat("x", 800)}}
			r.Expect(r.Save(r.ctx, namespace, entry, r.area("run"))).Error().NotTo(HaveOccurred())
		}
	}
	fill(ns, 100)
	r.Expect(r.keys()).To(And(ContainElement("99"), HaveLen(20)))
	fill("modest", 5)
	r.Expect(r.Sweep(r.ctx)).To(Succeed())
	r.Expect(r.keys()).To(HaveLen(15))
	fill(ns, 100)
	r.Expect(r.List(r.ctx, "modest")).To(HaveField("Entries", HaveLen(5)))
	r.Expect(r.Usage().Bytes).To(BeNumerically("<=", r.RecordLimit))
}

func TestDamageIsAMiss(t *testing.T) {
	r := newRig(t, t.TempDir())
	altered, lost := r.result("altered", "plain"), r.result("lost", "other")
	alteredID, lostID, forgedID := r.save(altered), r.save(lost), r.save(r.result("forged", "third"))
	r.flip("blobs", altered.Files.Digest, replacing("plain", "plaid"))
	r.Expect(os.Remove(filepath.Join(r.location, ns, "_cache/blobs", string(lost.Files.Digest)))).To(Succeed())
	r.Expect(r.Take(r.ctx, ns, alteredID, r.area("user"))).To(MatchError(content.ErrCorrupt))
	r.Expect(r.Take(r.ctx, ns, lostID, r.area("user"))).To(MatchError(content.ErrMissing))
	r.Expect(r.keys()).To(Equal([]string{"forged"}))

	r.Expect(os.CopyFS(filepath.Join(r.location, "other/_cache"), os.DirFS(filepath.Join(r.location, ns, "_cache")))).To(Succeed())
	r.Expect(r.List(r.ctx, "other")).To(HaveField("Entries", BeEmpty()))
	r.flip("entries", forgedID, replacing(`"key":"forged"`, `"key":"wanted"`))
	r.restart()
	r.Expect(r.keys()).To(BeEmpty())
}
