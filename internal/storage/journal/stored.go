package journal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// headMark holds a recent head of a run's chain. Status does too, but an export drops status and a
// restore of etcd turns it back together with the chain.
const headMark = "head"

// headInterval is the time after which a run that keeps moving has its head saved again.
const headInterval = time.Second

// ErrOvertaken reports checkpoints beyond those that were loaded: another leader's, or one that timed out and landed later.
var ErrOvertaken = errors.New("the journal has gone on since it was loaded")

// Stored is a run's journal with its part of the store.
type Stored struct {
	*Journal
	Store  store.Run
	source Source
	// SavedHead is the latest head that was saved in the store. This process last tried to save one at savedAt.
	SavedHead *v1alpha1.Head
	savedAt   time.Time
	// lastEffectMark holds the highest number among each effect's marks, once they have been listed.
	lastEffectMark map[string]int
	// committedVersion is the resource version of the checkpoint that Commit last wrote, at committedAt.
	committedVersion string
	committedAt      time.Time
	// currentAt is a time at which no checkpoint beyond the tail had been written.
	currentAt time.Time
}

// Open is Load for the manager, which also checks that the chain reaches the head saved in the store.
func Open(ctx context.Context, api client.Reader, all *store.Store, run types.NamespacedName, seen *v1alpha1.Head) (*Stored, *record.State, error) {
	s, err := openStored(ctx, api, all, run)
	if err != nil {
		return s, nil, err
	}
	var state *record.State
	s.Journal, state, err = s.source.Load(ctx, run, s.SavedHead, seen)
	return s, state, err
}

// openStored returns a run's part of the store and its saved head, with no journal yet.
func openStored(ctx context.Context, api client.Reader, all *store.Store, run types.NamespacedName) (*Stored, error) {
	s := &Stored{Store: all.Run(run.Namespace, run.Name), currentAt: time.Now()}
	s.source = Source{API: api, Blobs: func(id string) content.Reader { return s.Store.Area(id) }}
	var err error
	s.SavedHead, err = SavedHead(ctx, s.Store)
	return s, err
}

// SavedHead returns the head that the store remembers of a run, or nil.
func SavedHead(ctx context.Context, run store.Run) (*v1alpha1.Head, error) {
	mark, err := run.ReadMark(ctx, headMark)
	// The saved head is only an extra check, so one that cannot be decoded is ignored.
	if head := new(v1alpha1.Head); err == nil && json.Unmarshal(mark, head) == nil && head.Sequence > 0 {
		return head, nil
	}
	return nil, err
}

// Blobs returns the journal's blobs.
func (s *Stored) Blobs() *store.Area { return s.Store.Area(s.ID) }

// Commit is Append with the journal's own blobs. It returns ErrOvertaken if the name was free only because compaction
// had deleted its checkpoint. What it has written is then a leftover, which every reader ignores.
func (s *Stored) Commit(ctx context.Context, api client.Writer, commit record.Commit, summary string) (err error) {
	tail := s.Tail
	s.committedAt = time.Now()
	if s.committedVersion, err = s.Append(ctx, api, s.Blobs(), commit, summary); err != nil {
		return err
	}
	return s.confirmUnused(ctx, tail, s.committedAt)
}

// confirmUnused makes sure that the name after a tail, which a request begun at asked has found free, had never been used.
// Compaction deletes no checkpoint that is younger than MinAge, so a journal that was current a moment ago need not ask.
func (s *Stored) confirmUnused(ctx context.Context, tail int64, asked time.Time) error {
	if time.Since(s.currentAt) >= MinAge/2 {
		if first, err := s.source.archiveBeyond(ctx, s.Run, tail); first != nil || err != nil {
			return cmp.Or(err, ErrOvertaken)
		}
	}
	s.currentAt = asked
	return nil
}

// Verify reports damage to the chain since it was loaded. It reads the chain as it is now, or as it was at a commit within
// the last second. To prove that a list is the very latest can take the API server 100 ms, which is longer than a short run.
func (s *Stored) Verify(ctx context.Context) error {
	source := s.source
	if time.Since(s.committedAt) < time.Second {
		source.since = s.committedVersion
	}
	return source.Verify(ctx, s.Journal)
}

// Latest returns ErrOvertaken if the chain has gone on since it was loaded.
func (s *Stored) Latest(ctx context.Context) error {
	asked := time.Now()
	if next, err := Get(ctx, s.source.API, s.Run, s.Tail+1); next != nil || err != nil {
		return cmp.Or(err, ErrOvertaken)
	}
	return s.confirmUnused(ctx, s.Tail, asked)
}

// HeadBusy reports whether SaveHead would have to wait for the store.
func (s *Stored) HeadBusy() bool { return s.Store.MarkBusy(headMark) }

// HeadDue reports whether it is long enough since the last SaveHead for a moving run to afford another.
func (s *Stored) HeadDue() bool { return time.Since(s.savedAt) >= headInterval && !s.HeadBusy() }

// SaveHead saves the current head in the store.
func (s *Stored) SaveHead(ctx context.Context) error {
	if s.SavedHead != nil && *s.SavedHead == s.Head {
		return nil
	}
	s.savedAt = time.Now()
	mark, err := json.Marshal(s.Head)
	if err = cmp.Or(err, s.Store.SetMark(ctx, headMark, mark)); err == nil {
		s.SavedHead = new(s.Head)
	}
	return err
}
