package store_test

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

func open(t *testing.T, location string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), location)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func onEachMedium(t *testing.T, test func(*WithT, *store.Store)) {
	t.Run("folder", func(t *testing.T) { test(NewWithT(t), open(t, "file://"+t.TempDir()+"/new/store")) })
	t.Run("bucket", func(t *testing.T) { test(NewWithT(t), open(t, "mem://")) })
	t.Run("s3", func(t *testing.T) { test(NewWithT(t), open(t, s3(t).URL("tests/"+t.Name()))) })
}

func TestRangesOfABlob(t *testing.T) {
	ctx := t.Context()
	onEachMedium(t, func(g *WithT, s *store.Store) {
		area := s.Run("ns", "a").Area("j")
		ref, err := area.Put(ctx, []byte("0123456789"))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(area.ReadRange(ctx, ref.Digest, 2, 3)).To(BeEquivalentTo("234"))
		g.Expect(area.ReadRange(ctx, ref.Digest, 10, 0)).To(BeEmpty())
		for _, r := range [][2]int64{{8, 3}, {20, 1}, {-1, 1}, {0, -1}, {1, 1<<63 - 1}} {
			g.Expect(area.OpenRange(ctx, ref.Digest, r[0], r[1])).Error().To(MatchError(content.ErrCorrupt), "%v", r)
		}
		g.Expect(area.ReadRange(ctx, "../../x", 0, 1)).Error().To(MatchError(content.ErrCorrupt))
		g.Expect(s.Run("ns", "a").Area("k").ReadRange(ctx, ref.Digest, 0, 1)).Error().To(MatchError(content.ErrMissing))
	})
}

func TestOnlyAMatchingStreamIsStored(t *testing.T) {
	ctx, digest, cut := t.Context(), content.Sum([]byte("right")), errors.New("cut off")
	onEachMedium(t, func(g *WithT, s *store.Store) {
		area := s.Run("ns", "a").Area("j")
		g.Expect(area.PutStream(ctx, digest, strings.NewReader("wrong"))).To(MatchError(content.ErrCorrupt))
		g.Expect(area.PutStream(ctx, digest, io.MultiReader(strings.NewReader("right"), iotest.ErrReader(cut)))).To(MatchError(cut))
		g.Expect(area.PutStream(ctx, digest, rand.NewChaCha8([32]byte{}))).To(MatchError(store.ErrTooLarge))
		g.Expect(area.ReadRange(ctx, digest, 0, 1)).Error().To(MatchError(content.ErrMissing))

		g.Expect(area.PutStream(ctx, digest, strings.NewReader("right"))).To(Succeed())
		g.Expect(area.PutStream(ctx, digest, strings.NewReader("wrong"))).To(MatchError(content.ErrCorrupt))
		g.Expect(area.ReadRange(ctx, digest, 0, 5)).To(BeEquivalentTo("right"))
	})
}

func TestLargeWritesToABucketTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, area, large := NewWithT(t), open(t, "mem://").Run("ns", "a").Area("j"), make([]byte, 1<<20)
		var taken atomic.Int32
		var writes sync.WaitGroup
		finish := make(chan struct{})
		for range 30 {
			body, sender := io.Pipe()
			writes.Go(func() { g.Expect(area.PutStream(t.Context(), content.Sum(large), body)).To(Succeed()) })
			writes.Go(func() {
				defer sender.Close()
				_, _ = sender.Write(large)
				taken.Add(1)
				<-finish
			})
		}
		synctest.Wait()
		g.Expect(taken.Load()).To(BeEquivalentTo(12))
		g.Expect(area.Put(t.Context(), []byte("small"))).Error().NotTo(HaveOccurred())
		close(finish)
		writes.Wait()
	})
}

func TestLogParts(t *testing.T) {
	ctx := t.Context()
	onEachMedium(t, func(g *WithT, s *store.Store) {
		area := s.Run("ns", "a").Area("j")
		g.Expect(area.PutLog(ctx, 1, 10, []byte("k"))).To(Succeed())
		g.Expect(area.PutLog(ctx, 1, 0, []byte("ab"))).To(Succeed())
		g.Expect(area.PutLog(ctx, 1, 2, []byte("cdefghij"))).To(Succeed())
		g.Expect(area.PutLog(ctx, 1, 10, []byte("kl"))).To(Succeed())
		g.Expect(area.PutLog(ctx, 12, 0, []byte("other"))).To(Succeed())
		g.Expect(area.ReadLog(ctx, 1, 3)).To(Equal([]store.LogPart{{Offset: 2, Data: []byte("cdefghij")}, {Offset: 10, Data: []byte("kl")}}))
		g.Expect(area.ReadLog(ctx, 1, 12)).To(BeEmpty())
		g.Expect(area.DeleteLog(ctx, 1)).To(Succeed())
		g.Expect(area.ReadLog(ctx, 1, 0)).To(BeEmpty())
		g.Expect(area.ReadLog(ctx, 12, 0)).To(HaveLen(1))
	})
}

func TestTheFirstMarkStays(t *testing.T) {
	ctx := t.Context()
	onEachMedium(t, func(g *WithT, s *store.Store) {
		run := s.Run("ns", "a")
		for _, name := range []string{"publish", "../x/y", "..", "x.attrs", strings.Repeat("long", 100)} {
			stored, errs := make([]string, 4), make([]error, 4)
			var writers sync.WaitGroup
			for i := range stored {
				writers.Go(func() { stored[i], errs[i] = run.Mark(ctx, name, strconv.Itoa(i)) })
			}
			writers.Wait()
			g.Expect(errors.Join(errs...)).To(Succeed())
			g.Expect(stored).To(HaveEach(stored[0]))
			g.Expect(run.Unmark(ctx, name)).To(Succeed())
			g.Expect(run.Unmark(ctx, name)).To(Succeed())
			g.Expect(run.Mark(ctx, name, "again")).To(Equal("again"))
		}
	})
}

func TestRemoveTakesOneRun(t *testing.T) {
	ctx := t.Context()
	onEachMedium(t, func(g *WithT, s *store.Store) {
		for _, name := range []string{"a", "ab", "a.b"} {
			g.Expect(s.Run("ns", name).Area(journalID).Put(ctx, []byte("x"))).Error().NotTo(HaveOccurred())
			g.Expect(s.Run("ns", name).Mark(ctx, effectMark, "v")).To(Equal("v"))
		}
		for _, name := range []string{"a", "a", "", ".."} {
			g.Expect(s.Run("ns", name).Remove(ctx)).To(Succeed())
		}
		g.Expect(s.Runs(ctx, every)).To(ConsistOf(types.NamespacedName{Namespace: "ns", Name: "ab"}, types.NamespacedName{Namespace: "ns", Name: "a.b"}))
	})
}

func TestAFolderIsLeftTidy(t *testing.T) {
	g, ctx, dir := NewWithT(t), t.Context(), t.TempDir()
	run := open(t, dir).Run("ns", "a")
	g.Expect(run.Area(journalID).PutStream(ctx, content.Sum(nil), strings.NewReader("x"))).NotTo(Succeed())
	g.Expect(os.ReadDir(filepath.Join(dir, "ns/a", journalID, "blobs"))).To(BeEmpty())
	g.Expect(run.Remove(ctx)).To(Succeed())
	g.Expect(os.ReadDir(dir)).To(BeEmpty())
}

func TestAVanishedFolderIsNotMissingData(t *testing.T) {
	g, ctx, dir := NewWithT(t), t.Context(), t.TempDir()
	s := open(t, dir)
	area := s.Run("ns", "a").Area("j")
	g.Expect(os.Remove(dir)).To(Succeed())
	g.Expect(area.ReadRange(ctx, content.Sum(nil), 0, 0)).Error().To(MatchError(ContainSubstring("unavailable")))
	g.Expect(area.Put(ctx, nil)).Error().To(HaveOccurred())
	g.Expect(s.Run("ns", "a").Mark(ctx, "m", "v")).Error().To(HaveOccurred())
	g.Expect(s.Runs(ctx, every)).Error().To(HaveOccurred())
	g.Expect(os.Stat(dir)).Error().To(MatchError(fs.ErrNotExist))
}

func every(types.NamespacedName) bool { return true }
