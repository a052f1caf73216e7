package store

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const mebibyte = 1 << 20

func openFor(t *testing.T, location string) *Store {
	s, err := Open(t.Context(), location)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func areaOf(s *Store, namespace, run string) Limited {
	return Limited{s.Run(namespace, run).Area(strings.Repeat("j", 26))}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return data
}

func TestANamespaceIsHeldToItsLimit(t *testing.T) {
	for name, location := range map[string]string{"folder": t.TempDir(), "bucket": "mem://"} {
		t.Run(name, func(t *testing.T) {
			g, ctx, s := NewWithT(t), t.Context(), openFor(t, location)
			s.SetLimits(Limits{Default: 4 * mebibyte, ByNamespace: map[string]int64{"large": 8 * mebibyte}})
			g.Expect(areaOf(s, "team", "old").Put(ctx, noise(3*mebibyte))).Error().NotTo(HaveOccurred())
			same := noise(mebibyte / 2)
			for range 5 {
				g.Expect(areaOf(s, "team", "new").Put(ctx, same)).Error().NotTo(HaveOccurred(), "a repeated upload counts once")
			}

			_, err := areaOf(s, "team", "new").Put(ctx, noise(mebibyte))
			g.Expect(err).To(Equal(&LimitError{
				Run: types.NamespacedName{Namespace: "team", Name: "new"}, RunBytes: mebibyte / 2, NamespaceBytes: 7 * mebibyte / 2, Limit: 4 * mebibyte,
			}))
			g.Expect(areaOf(s, "large", "new").Put(ctx, noise(7*mebibyte))).Error().NotTo(HaveOccurred())

			// Small writes have a margin, and the manager's own are never refused.
			g.Expect(areaOf(s, "team", "new").Put(ctx, noise(mebibyte/2))).Error().NotTo(HaveOccurred())
			g.Expect(areaOf(s, "team", "new").PutLog(ctx, 1, 0, noise(150<<10))).To(Succeed())
			g.Expect(areaOf(s, "team", "new").PutLog(ctx, 2, 0, noise(150<<10))).To(BeAssignableToTypeOf(&LimitError{}))
			g.Expect(areaOf(s, "team", "new").Area.Put(ctx, noise(mebibyte))).Error().NotTo(HaveOccurred())
			g.Expect(s.Totals()).To(HaveField("Refusals", int64(2)))

			g.Expect(s.Run("team", "old").Remove(ctx)).To(Succeed())
			g.Expect(areaOf(s, "team", "new").Put(ctx, noise(mebibyte))).Error().NotTo(HaveOccurred())
			g.Expect(s.Usage(ctx, "team")).To(Equal([]protocol.NamespaceUsage{{
				Namespace: "team", Bytes: 3*mebibyte + 150<<10, Limit: 4 * mebibyte, Runs: []protocol.RunUsage{{Name: "new", Bytes: 3*mebibyte + 150<<10}},
			}}))
			g.Expect(s.Usage(ctx, "")).To(HaveExactElements(HaveField("Namespace", "large"), HaveField("Namespace", "team")))
		})
	}
}

func TestWritesUnderWayAndThoseOfAFormerManagerCount(t *testing.T) {
	g, ctx, folder := NewWithT(t), t.Context(), t.TempDir()
	g.Expect(areaOf(openFor(t, folder), "team", "old").Put(ctx, noise(2*mebibyte))).Error().NotTo(HaveOccurred())
	s := openFor(t, folder)
	s.SetLimits(Limits{Default: 4 * mebibyte})
	g.Expect(s.Size(ctx)).To(BeEquivalentTo(2 * mebibyte))
	g.Expect(s.Totals().Fullest).To(Equal(0.5))

	done, err := areaOf(s, "team", "a").Admit(ctx, 2*mebibyte)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(areaOf(s, "team", "b").Put(ctx, noise(mebibyte))).Error().To(BeAssignableToTypeOf(&LimitError{}))
	done() // the write has failed
	g.Expect(areaOf(s, "team", "b").Put(ctx, noise(mebibyte))).Error().NotTo(HaveOccurred())
}

func TestRunsThatShareAFileShareItsSize(t *testing.T) {
	g, ctx, s := NewWithT(t), t.Context(), openFor(t, t.TempDir())
	blob, err := areaOf(s, "team", "a").Put(ctx, noise(3*mebibyte))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Cache("team").Link(ctx, areaOf(s, "team", "a").Area, blob)).To(Succeed())
	g.Expect(areaOf(s, "team", "b").Link(ctx, &s.Cache("team").Area, blob)).To(Succeed())
	g.Expect(s.Usage(ctx, "team")).To(HaveExactElements(And(HaveField("Bytes", int64(2*mebibyte)), HaveField("CacheBytes", int64(mebibyte)))))
}

// smallDisk is a volume of 10 MiB that holds nothing but the store.
type smallDisk struct{ backend }

func (d smallDisk) volume(ctx context.Context) (volume, error) {
	found, err := d.measure(ctx, "")
	return volume{size: 10 * mebibyte, free: 10*mebibyte - found.total}, err
}

func TestOneNamespaceGetsHalfOfAVolumeAndSmallWritesTheLastOfIt(t *testing.T) {
	g, ctx, s := NewWithT(t), t.Context(), openFor(t, t.TempDir())
	s.ledger.backend = smallDisk{s.ledger.backend}
	fill := func(namespace string) (written int, err error) {
		for ; err == nil; written++ {
			_, err = areaOf(s, namespace, "run").Put(ctx, noise(mebibyte))
		}
		return written - 1, err
	}
	written, err := fill("a")
	g.Expect(written).To(Equal(5))
	g.Expect(err).To(MatchError(HavePrefix("namespace a has reached its limit of 5.0 MiB in the store")))

	g.Expect(s.Shortfall(ctx)).To(BeZero())

	written, err = fill("b")
	g.Expect(written).To(Equal(4))
	g.Expect(err).To(MatchError(ContainSubstring("no space left on its volume of 10.0 MiB")))
	_, over := errors.AsType[*LimitError](err)
	g.Expect(over).To(BeFalse(), "a full volume is nobody's fault, and runs wait for it")
	g.Expect(areaOf(s, "c", "run").Put(ctx, noise(smallWriteSize))).To(BeAssignableToTypeOf(content.Ref{}))
	g.Expect(s.Shortfall(ctx)).To(BeEquivalentTo(smallWriteSize))
}
