package store_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/storage/store"
)

// claim opens a store for a cluster that has worked on the given journals, by the name of their run.
func claim(t *testing.T, location, cluster, takeOver string, journals map[string]string) *store.Store {
	s := open(t, location)
	s.Claim(t.Context(), store.Claim{
		Cluster: cluster, TakeOver: takeOver, TakeOverCommand: "the command",
		JournalOf: func(_ context.Context, run types.NamespacedName) (string, error) { return journals[run.Name], nil },
	})
	return s
}

func expectNoChanges(ctx context.Context, g *WithT, s *store.Store) {
	run := s.Run("ns", "a")
	_, putErr := run.Area(journalID).Put(ctx, []byte("other"))
	_, markErr := run.Mark(ctx, effectMark, "v")
	_, readErr := run.ReadMark(ctx, "head")
	g.Expect([]error{
		putErr, markErr, readErr, run.SetMark(ctx, "head", nil), run.Unmark(ctx, effectMark), run.Remove(ctx),
		run.Area(journalID).PutLog(ctx, 2, 0, nil), run.Area(journalID).DeleteLog(ctx, 1),
	}).To(HaveEach(And(MatchError(store.ErrNotOwner), MatchError(HaveSuffix("the command")))))
}

func TestEachLabelTakesAStoreOverOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, ctx, dir := NewWithT(t), t.Context(), t.TempDir()
		first := claim(t, dir, "first", "", nil)
		g.Expect(first.Run("ns", "a").Area(journalID).PutLog(ctx, 1, 0, []byte("x"))).To(Succeed())
		g.Expect(first.TakeOvers()).To(BeZero())
		before := pathsIn(g, dir)
		expectNoChanges(ctx, g, claim(t, dir, "second", "", nil))

		began, second := time.Now(), claim(t, dir, "second", "one", nil)
		g.Expect(second.CheckOwner(ctx)).To(Succeed())
		g.Expect(second.TakeOvers()).To(Equal(1))
		g.Expect(second.TakenOverAt()).To(BeTemporally("==", began))
		expectNoChanges(ctx, g, first)
		expectNoChanges(ctx, g, claim(t, dir, "first", "one", nil))

		for _, label := range []string{"one", ""} {
			restarted := claim(t, dir, "second", label, nil)
			g.Expect(restarted.CheckOwner(ctx)).To(Succeed())
			g.Expect(restarted.TakeOvers()).To(Equal(1))
		}

		g.Expect(claim(t, dir, "first", "two", nil).CheckOwner(ctx)).To(Succeed())
		expectNoChanges(ctx, g, second)
		restored := claim(t, dir, "first", "three", nil)
		g.Expect(restored.CheckOwner(ctx)).To(Succeed())
		g.Expect(restored.TakeOvers()).To(Equal(3))
		g.Expect(pathsIn(g, dir)).To(Equal(before))
	})
}

func TestOfClustersThatStartTogetherOneOwnsANewStore(t *testing.T) {
	for name, location := range map[string]func(*testing.T) string{
		"folder": (*testing.T).TempDir,
		"s3":     func(t *testing.T) string { return s3(t).URL("tests/" + t.Name()) },
	} {
		t.Run(name, func(t *testing.T) {
			location, errs := location(t), make(chan error)
			for _, s := range []*store.Store{claim(t, location, "first", "", nil), claim(t, location, "second", "", nil)} {
				go func() { errs <- s.CheckOwner(t.Context()) }()
			}
			NewWithT(t).Expect([]error{<-errs, <-errs}).To(ConsistOf(Succeed(), MatchError(store.ErrNotOwner)))
		})
	}
}

func TestWhoAdoptsAStoreWithoutARecord(t *testing.T) {
	blob := "/" + journalID + "/blobs/" + strings.Repeat("ab", 32)
	inUse := map[string]string{"ns/a" + blob: "", "ns/b" + blob: ""}
	for name, c := range map[string]struct {
		files, journals map[string]string
		takeOver        string
		want            OmegaMatcher
	}{
		"the cluster of any of its runs":    {files: inUse, journals: map[string]string{"b": journalID}, want: Succeed()},
		"the cluster of a run with no blob": {files: map[string]string{"ns/a/marks/" + effectMark: ""}, journals: map[string]string{"a": journalID}, want: Succeed()},
		"any, if its runs are deleted":      {files: map[string]string{"ns/a" + blob: "", "ns/a/marks/orphaned": orphanedAt}, want: Succeed()},
		"any, if it holds only other data":  {files: map[string]string{"photos/2024/a.jpg": ""}, want: Succeed()},
		"any that takes it over":            {files: inUse, takeOver: "one", want: Succeed()},
		"not an empty cluster":              {files: inUse, want: MatchError(ContainSubstring("it holds the run ns/a"))},
		"not one with a run of that name":   {files: inUse, journals: map[string]string{"a": strings.Repeat("b", 26)}, want: MatchError(store.ErrNotOwner)},
	} {
		t.Run(name, func(t *testing.T) {
			g, dir := NewWithT(t), t.TempDir()
			plant(g, dir, c.files)
			before := pathsIn(g, dir)
			err := claim(t, dir, "first", c.takeOver, c.journals).CheckOwner(t.Context())
			g.Expect(err).To(c.want)
			if err != nil {
				g.Expect(pathsIn(g, dir)).To(Equal(before))
			}
		})
	}
}

func TestADamagedRecordStopsEveryCluster(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	plant(g, dir, map[string]string{"reprise-owner.json": "{"})
	g.Expect(claim(t, dir, "first", "one", nil).CheckOwner(t.Context())).To(MatchError(ContainSubstring("is damaged")))
}
