package cacheindex_test

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	_ "gocloud.dev/blob/s3blob"

	"github.com/reprise-dev/reprise/internal/core/cache"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/store"
	"github.com/reprise-dev/reprise/test/seaweed"
)

const (
	ns      = "team"
	journal = "aaaaaaaaaaaaaaaaaaaaaaaaaa"
)

var (
	server  *seaweed.Server
	trusted = cache.Access{Scope: cache.DefaultScope}
)

func TestMain(m *testing.M) {
	if os.Getenv("WEED") == "" {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "seaweed-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	if server, err = seaweed.Start(context.Background(), "127.0.0.1", dir); err != nil {
		panic(err)
	}
	defer server.Stop()
	m.Run()
}

// rig is an index on a store, with a clock that moves a second at each reading.
type rig struct {
	*WithT
	*cacheindex.Index
	ctx      context.Context
	location string
	seconds  atomic.Int64
}

func newRig(t *testing.T, location string) *rig {
	blobs, err := store.Open(t.Context(), location)
	r := &rig{WithT: NewWithT(t), ctx: t.Context(), location: location}
	r.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = blobs.Close() })
	r.Index = &cacheindex.Index{Store: blobs, SizeLimit: 1 << 30}
	r.Now = func() time.Time { return time.Unix(1e9+r.seconds.Add(1), 0).UTC() }
	return r
}

// onEachStore runs a test on a folder and on S3.
func onEachStore(t *testing.T, test func(*rig)) {
	t.Run("folder", func(t *testing.T) { test(newRig(t, t.TempDir())) })
	t.Run("s3", func(t *testing.T) {
		if server == nil {
			t.Skip("WEED does not name SeaweedFS; see hack/seaweed")
		}
		for name, value := range seaweed.Env {
			t.Setenv(name, value)
		}
		test(newRig(t, server.URL("tests/"+rand.Text())))
	})
}

// restart forgets all that is not in the store.
func (r *rig) restart() {
	r.Index = &cacheindex.Index{Store: r.Store, SizeLimit: r.SizeLimit, Now: r.Now, Identify: r.Identify}
}

func (r *rig) wait(d time.Duration) { r.seconds.Add(int64(d / time.Second)) }

func (r *rig) area(run string) *store.Area { return r.Store.Run(ns, run).Area(journal) }

// result returns an entry with one file, whose blobs a run of the key's name has.
func (r *rig) result(key, text string) cache.Entry {
	files, err := treetest.Build(r.ctx, r.area(key), map[string]string{"file": text})
	r.Expect(err).NotTo(HaveOccurred())
	return cache.Entry{
		Kind: cache.Result, Scope: cache.DefaultScope, Name: "build", Key: key, Source: cache.Source{Run: key, Task: "build"},
		CreatedAt: r.Now(), Files: files,
	}
}

func (r *rig) save(entry cache.Entry) content.Digest {
	id, err := r.Save(r.ctx, ns, entry, r.area(entry.Source.Run))
	r.Expect(err).NotTo(HaveOccurred())
	return id
}

func (r *rig) keys() (keys []string) {
	listing, err := r.List(r.ctx, ns)
	r.Expect(err).NotTo(HaveOccurred())
	for _, entry := range listing.Entries {
		keys = append(keys, entry.Key)
	}
	return keys
}

func (r *rig) storedBytes() (sum int64) {
	sizes, err := r.Store.Cache(ns).Sizes(r.ctx)
	r.Expect(err).NotTo(HaveOccurred())
	for _, size := range sizes {
		sum += size
	}
	return sum
}

// flip changes one byte of a file in a folder store's cache.
func (r *rig) flip(folder string, name content.Digest, replace func([]byte) []byte) {
	path := filepath.Join(r.location, ns, "_cache", folder, string(name))
	data, err := os.ReadFile(path)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(os.WriteFile(path, replace(data), 0o600)).To(Succeed())
}

func replacing(old, with string) func([]byte) []byte {
	return func(data []byte) []byte { return []byte(strings.Replace(string(data), old, with, 1)) }
}

// noise returns text that does not compress.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return string(data)
}
