package journal

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// forkOf returns a fork that inherits items with 230 KB of outputs each.
func forkOf(items int) *record.Forked {
	outputs := map[string]content.Value{}
	for i := range 230 {
		outputs[fmt.Sprint("o", i)] = content.Value{Text: strings.Repeat("x", 1000)}
	}
	forked := &record.Forked{Parent: "parent", Mode: v1alpha1.ModeContinue, Ancestry: []*record.Result{{ID: 1}}}
	for i := range items {
		task := record.TaskID{Step: "fan", Item: fmt.Sprint(i)}
		forked.Inherited = append(forked.Inherited, &record.InheritedTask{
			Task: task, Result: &record.Result{Resolved: record.Resolved{Task: task, Outputs: outputs}},
			Attempt: &record.PastAttempt{Run: "parent", Ended: record.Ended{Outputs: outputs}},
		})
	}
	return forked
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// watchedStore notes the largest live heap at any write of a blob.
type watchedStore struct {
	content.Store
	peak int64
}

func (w *watchedStore) Put(ctx context.Context, data []byte) (content.Ref, error) {
	w.peak = max(w.peak, liveHeap())
	return w.Store.Put(ctx, data)
}

func TestACommitLargerThanABlobIsWrittenInBoundedMemory(t *testing.T) {
	f := newFixture(t)
	folder, err := store.Open(t.Context(), t.TempDir())
	f.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { f.Expect(folder.Close()).To(Succeed()) })
	blobs := &watchedStore{Store: folder.Run("ns", "fork").Area("journal")}
	key := run
	key.Name = "fork"
	forked, before := forkOf(300), liveHeap()
	f.Expect(newJournal(key).Append(t.Context(), f.api, blobs, record.Commit{Events: []record.Event{forked.Event()}}, "")).Error().NotTo(HaveOccurred())
	f.Expect(blobs.peak - before).To(BeNumerically("<", 3*spillBlobSize))

	_, state, err := Source{API: f.api, Blobs: func(string) content.Reader { return blobs }}.Load(t.Context(), key)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(liveHeap()-before).To(BeNumerically("<", 100<<20), "each output is in memory once")
	f.Expect(reflect.DeepEqual(state.Fork, forked)).To(BeTrue())
}

func TestEveryBlobOfASpillIsChecked(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.append(f.journal, forkOf(40))).To(Succeed())
	spec := &f.checkpoint(4).Spec
	spills := Spills(spec)
	f.Expect(spills).To(HaveLen(3))

	// A connection that ends early is no damage, and no end of the commit either.
	for failure, damage := range map[error]bool{content.ErrMissing: true, io.EOF: false} {
		source := Source{API: f.api, Blobs: func(string) content.Reader { return failingBlob{f.blobs, spills[2].Digest, failure} }}
		_, _, loadErr := source.Load(t.Context(), run)
		for _, err := range []error{loadErr, source.Verify(t.Context(), f.journal)} {
			f.Expect(err).To(MatchError(ContainSubstring("run-000004")))
			f.Expect(IsDamage(err)).To(Equal(damage))
		}
	}
	spec.SpillRest = spec.SpillRest[:1]
	f.Expect(digest(spec)).NotTo(Equal(spec.Digest))
}

type failingBlob struct {
	content.Reader
	blob    content.Digest
	failure error
}

func (f failingBlob) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if blob == f.blob {
		return nil, f.failure
	}
	return f.Reader.ReadRange(ctx, blob, offset, length)
}
