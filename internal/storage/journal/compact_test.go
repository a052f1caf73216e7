package journal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// stored is a journal in a real store.
type stored struct {
	*WithT
	ctx    context.Context
	api    client.WithWatch
	store  *store.Store
	writer *Stored
}

func newStored(t *testing.T, checkpoints int) *stored {
	s, scheme := &stored{WithT: NewWithT(t), ctx: t.Context()}, runtime.NewScheme()
	s.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	s.api = fake.NewClientBuilder().WithScheme(scheme).Build()
	var err error
	s.store, err = store.Open(s.ctx, "mem://")
	s.Expect(err).NotTo(HaveOccurred())
	s.writer = s.open()
	s.write(checkpoints, "")
	return s
}

func (s *stored) open() *Stored {
	opened, _, err := Open(s.ctx, s.api, s.store, run, nil)
	s.Expect(err).NotTo(HaveOccurred())
	return opened
}

// commit writes a pause that is named after its checkpoint.
func (s *stored) commit(to *Stored, message string) error {
	paused := &record.Paused{ID: fmt.Sprint(to.Tail + 1), Message: message}
	return to.Commit(s.ctx, s.api, record.Commit{Time: time.Now(), Events: []record.Event{paused.Event()}}, "summary")
}

func (s *stored) write(checkpoints int, message string) {
	for range checkpoints {
		s.Expect(s.commit(s.writer, message)).To(Succeed())
	}
}

func (s *stored) compact(through client.Writer) error {
	return Compactor{API: s.api, Writer: through, Store: s.store}.Compact(s.ctx, run, s.writer.Head)
}

func (s *stored) objects() []v1alpha1.RunCheckpoint {
	var all v1alpha1.RunCheckpointList
	s.Expect(s.api.List(s.ctx, &all)).To(Succeed())
	return all.Items
}

// history returns the commits of the chain, which must be intact and end at the writer's head.
func (s *stored) history() (commits []record.Commit) {
	source := s.writer.source
	source.Observe = func(_ int64, commit record.Commit, _ *record.State) { commits = append(commits, commit) }
	loaded, _, err := source.Load(s.ctx, run, &s.writer.Head)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(loaded).To(Equal(s.writer.Journal))
	s.Expect(s.open().Journal).To(Equal(loaded))
	s.Expect(s.writer.Verify(s.ctx)).To(Succeed())
	return commits
}

// withFailing returns the journal's source, with one blob failing in some way.
func (s *stored) withFailing(blob string, failure error) Source {
	source := s.writer.source
	source.Blobs = func(id string) content.Reader { return failing{s.writer.Store.Area(id), content.Digest(blob), failure} }
	return source
}

type failing struct {
	content.Reader
	blob    content.Digest
	failure error
}

func (f failing) ReadRange(ctx context.Context, blob content.Digest, offset, length int64) ([]byte, error) {
	if blob == f.blob {
		return nil, f.failure
	}
	return f.Reader.ReadRange(ctx, blob, offset, length)
}

func TestCompactionKeepsTheChain(t *testing.T) {
	s := newStored(t, 3)
	s.write(1, strings.Repeat("spills", 30<<10))
	s.write(11, strings.Repeat("x", 100<<10))
	for _, parts := range []int{1, 2} {
		before := s.history()
		s.Expect(s.compact(s.api)).To(Succeed())
		s.Expect(s.objects()).To(ConsistOf(HaveField("Spec.Archive.Parts", HaveLen(parts))))
		s.Expect(s.history()).To(Equal(before))
		s.write(2, "")
		s.Expect(s.history()).To(HaveLen(len(before) + 2))
	}
	s.Expect(List(s.ctx, s.api, "")).To(HaveKey(run))
	s.Expect(s.writer.Store.Remove(s.ctx)).To(Succeed())
	s.Expect(s.writer.Store.Area(store.ArchiveID(s.writer.ID)).Sizes(s.ctx)).To(BeEmpty())
}

func TestCompactionThatStopsAtAnyWriteLosesNothing(t *testing.T) {
	for allowed := range 6 {
		s := newStored(t, 6)
		before, left := s.history(), allowed
		write := func(send func() error) error {
			if left--; left < 0 {
				return errors.New("crash")
			}
			return send()
		}
		s.Expect(s.compact(interceptor.NewClient(s.api, interceptor.Funcs{
			Update: func(ctx context.Context, api client.WithWatch, object client.Object, _ ...client.UpdateOption) error {
				return write(func() error { return api.Update(ctx, object) })
			},
			Delete: func(ctx context.Context, api client.WithWatch, object client.Object, _ ...client.DeleteOption) error {
				return write(func() error { return api.Delete(ctx, object) })
			},
		}))).To(MatchError(ContainSubstring("crash")))
		s.Expect(s.history()).To(Equal(before))
		s.Expect(s.compact(s.api)).To(Succeed())
		s.Expect(s.objects()).To(HaveLen(1))
		s.Expect(s.history()).To(Equal(before))
	}
}

func TestAFreedNameIsNoLock(t *testing.T) {
	for loadedAt := range 4 {
		synctest.Test(t, func(t *testing.T) {
			s := newStored(t, loadedAt)
			if loadedAt > 0 {
				s.writer = s.open()
			}
			former := s.open()
			s.write(4-loadedAt, "")
			before := s.history()
			time.Sleep(MinAge)
			s.Expect(s.compact(s.api)).To(Succeed())
			s.Expect(former.Latest(s.ctx)).To(MatchError(ErrOvertaken))
			s.Expect(s.commit(former, "late")).To(Or(MatchError(ErrOvertaken), MatchError(apierrors.IsAlreadyExists, "IsAlreadyExists")))
			s.Expect(s.history()).To(Equal(before))

			s.Expect(s.writer.Latest(s.ctx)).To(Succeed())
			s.write(1, "")
			s.Expect(s.compact(s.api)).To(Succeed())
			s.Expect(s.objects()).To(HaveLen(1), "the leftover goes too")
		})
	}
}

func TestAReaderCatchesUpThroughTheArchive(t *testing.T) {
	s := newStored(t, 2)
	former := s.open()
	reader, state, err := s.writer.source.Load(s.ctx, run)
	s.Expect(err).NotTo(HaveOccurred())
	s.write(3, "")
	s.Expect(s.compact(s.api)).To(Succeed())
	s.Expect(former.Append(s.ctx, s.api, former.Blobs(), record.Commit{}, "a leftover that follows the reader's head")).Error().NotTo(HaveOccurred())
	s.write(2, "")
	s.Expect(s.writer.source.CatchUp(s.ctx, reader, state)).To(Succeed())
	s.Expect(reader).To(Equal(s.writer.Journal))
	s.Expect(state.Position).To(BeEquivalentTo(7))
}

func TestADamagedChainIsCompactedOnlyOnceTheDamageIsSetAside(t *testing.T) {
	s := newStored(t, 5)
	s.Expect(s.api.Delete(s.ctx, &s.objects()[2])).To(Succeed())
	s.Expect(s.compact(s.api)).To(MatchError(ContainSubstring("run-000003 is missing")))
	s.Expect(s.objects()).To(HaveLen(4))

	s.writer, _, _ = Open(s.ctx, s.api, s.store, run, nil)
	s.write(2, "")
	before := s.history()
	s.Expect(s.compact(s.api)).To(Succeed())
	s.Expect(s.objects()).To(HaveLen(1))
	s.Expect(s.history()).To(And(HaveLen(4), Equal(before)))
}

func TestALostPartIsDamageAndAnOutageIsNot(t *testing.T) {
	for lost, intact := range []int64{0, 3} {
		s := newStored(t, 0)
		for range 2 {
			s.write(3, "")
			s.Expect(s.compact(s.api)).To(Succeed())
		}
		part := s.objects()[0].Spec.Archive.Parts[lost].Digest
		_, _, err := s.withFailing(part, errors.New("no answer")).Load(s.ctx, run)
		s.Expect(err).To(And(MatchError(ContainSubstring("no answer")), Not(MatchError(IsDamage, "IsDamage"))))

		source := s.withFailing(part, content.ErrMissing)
		damaged, _, err := source.Load(s.ctx, run)
		s.Expect(err).To(MatchError("checkpoint " + Name(run.Name, intact+1) + " cannot be read from the archive: stored data is missing"))
		s.Expect(*damaged).To(And(HaveField("ID", s.writer.ID), HaveField("Head.Sequence", intact), HaveField("Tail", int64(6))))

		// The run can go past the loss, and the return of the part changes nothing then.
		s.writer.Journal = damaged
		s.write(1, "")
		salvaged, _, err := source.Load(s.ctx, run)
		s.Expect(salvaged, err).To(Equal(damaged))
		s.Expect(s.history()).To(HaveLen(int(intact) + 1))
	}
}

func TestAHeadOfAnotherJournalIsNotCompacted(t *testing.T) {
	s := newStored(t, 3)
	s.writer.Head.Digest = "that of a run which was cleaned"
	s.Expect(s.compact(s.api)).To(Succeed())
	s.Expect(s.objects()).To(HaveLen(3))
}
