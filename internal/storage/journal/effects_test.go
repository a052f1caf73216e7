package journal

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/internal/storage/store"
)

// marks is an empty store's part for one run.
type marks struct {
	*WithT
	t     *testing.T
	store store.Run
}

func newMarks(t *testing.T) marks {
	g := NewWithT(t)
	all, err := store.Open(t.Context(), t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(all.Close()).To(Succeed()) })
	return marks{WithT: g, t: t, store: all.Run(run.Namespace, run.Name)}
}

// load returns the run as a manager has it after a load.
func (m marks) load() *Stored { return &Stored{Store: m.store} }

func (m marks) names() ([]string, error) { return m.store.MarkNames(m.t.Context(), effectPrefix) }

func TestEachStartOfAnEffectIsMarkedOnce(t *testing.T) {
	m, ctx := newMarks(t), t.Context()
	loaded := m.load()
	m.Expect(loaded.MarkStart(ctx, "push", "pod 1")).To(Equal([]string{"pod 1"}))
	m.Expect(loaded.MarkStart(ctx, "push", "pod 1")).To(Equal([]string{"pod 1"}))
	m.Expect(loaded.MarkStart(ctx, "push", "pod 2")).To(Equal([]string{"pod 1", "pod 2"}))
	m.Expect(loaded.MarkStart(ctx, "tell", "pod 3")).To(Equal([]string{"pod 3"}))
	m.Expect(m.load().MarkStart(ctx, "push", "pod 1")).To(Equal([]string{"pod 1", "pod 2"}))
	m.Expect(m.names()).To(ConsistOf("effect-push-1", "effect-push-2", "effect-tell-1"))
}

// Release 0.2.0 numbered a mark by its attempt, so an attempt that was never delivered left a gap.
func TestMarksBeyondAGapAreFound(t *testing.T) {
	m, ctx := newMarks(t), t.Context()
	m.Expect(m.store.SetMark(ctx, "effect-push-2", []byte("old 7"))).To(Succeed())
	m.Expect(m.store.SetMark(ctx, "effect-push-10", []byte("old 9"))).To(Succeed())

	m.Expect(m.load().MarkStart(ctx, "push", "old 7")).To(Equal([]string{"old 7", "old 9"}))
	m.Expect(m.load().MarkStart(ctx, "push", "new 3")).To(Equal([]string{"old 7", "old 9", "new 3"}))
	m.Expect(m.names()).To(ConsistOf("effect-push-2", "effect-push-10", "effect-push-11"))
}

func TestAManagerFindsTheMarksThatAnotherWroteSinceItsLoad(t *testing.T) {
	m, ctx := newMarks(t), t.Context()
	first, second := m.load(), m.load()
	m.Expect(first.MarkStart(ctx, "push", "a 1")).To(Equal([]string{"a 1"}))
	m.Expect(second.MarkStart(ctx, "push", "b 1")).To(Equal([]string{"a 1", "b 1"}))
	m.Expect(first.MarkStart(ctx, "push", "a 1")).To(Equal([]string{"a 1", "b 1"}))
	m.Expect(first.MarkStart(ctx, "push", "a 2")).To(Equal([]string{"a 1", "b 1", "a 2"}))
}
