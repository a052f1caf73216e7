package journal

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Source says where a journal is read from.
type Source struct {
	// API must not be a cache, which could show a chain without its latest checkpoints.
	API client.Reader
	// Blobs returns the blobs of the journal with that ID, or of the archive with an ID from store.ArchiveID.
	Blobs func(id string) content.Reader
	// BeforeSpill, if set, is told of each blob of a spilled commit or of the archive just before it is read.
	BeforeSpill func(sequence int64, spill content.Digest)
	// Observe, if set, sees each commit just after it is folded into the state.
	Observe func(sequence int64, commit record.Commit, state *record.State)

	// since is as for list.
	since string
}

// Load reads, verifies and folds a run's journal, which is new if it has no checkpoints. The chain
// must reach each head in seen that is not nil. With a DamageError come the journal and the state of
// the intact part.
func (s Source) Load(ctx context.Context, run types.NamespacedName, seen ...*v1alpha1.Head) (*Journal, *record.State, error) {
	// An observer must not see a commit that a later checkpoint turns out to set aside.
	if s.Observe == nil {
		state := record.NewState()
		journal, err := s.stream(ctx, run, seen, func(checkpoint *v1alpha1.RunCheckpoint) error { return s.fold(ctx, checkpoint, state) })
		if err == nil {
			return journal, state, nil
		} else if !errors.Is(err, errIrregular) {
			return nil, nil, err
		}
	}
	return s.loadWhole(ctx, run, seen)
}

// errIrregular reports a chain that cannot be judged before all of its checkpoints have been seen.
var errIrregular = errors.New("the chain is damaged, or sets checkpoints aside")

// stream hands each checkpoint of an ordinary chain to use as it arrives, and keeps none of them. It
// returns errIrregular as soon as the chain proves to be anything but consecutive checkpoints.
func (s Source) stream(ctx context.Context, run types.NamespacedName, seen []*v1alpha1.Head, use func(*v1alpha1.RunCheckpoint) error) (*Journal, error) {
	journal, knownDigests := expectHeads(run, seen)
	if err := passGate(ctx, journal.Tail*checkpointOverhead); err != nil {
		return nil, err
	}
	err := s.scan(ctx, run, func(sequence int64, checkpoint *v1alpha1.RunCheckpoint) error {
		if sequence != journal.Head.Sequence+1 || checkpoint.Spec.Skips != 0 || journal.verifyAndMoveHead(checkpoint, knownDigests[sequence]) != nil {
			return errIrregular
		}
		return use(checkpoint)
	})
	if IsDamage(err) || (err == nil && journal.Head.Sequence < journal.Tail) {
		return nil, errIrregular
	}
	return journal, err
}

// loadWhole is Load for any chain, at the cost of holding all of its checkpoints beside the state.
func (s Source) loadWhole(ctx context.Context, run types.NamespacedName, seen []*v1alpha1.Head) (*Journal, *record.State, error) {
	all, err := s.fetch(ctx, run)
	if err != nil {
		return nil, nil, err
	}
	chain, journal, damage := all.chain(run, seen)
	for {
		state, folded, err := s.foldAll(ctx, chain)
		if err == nil {
			return journal, state, damage
		} else if !IsDamage(err) {
			return nil, nil, err
		}
		// Part of the bad commit may be in the state, so the ones before it are folded anew.
		chain, damage, journal.Head, s.Observe = chain[:folded], err, v1alpha1.Head{}, nil
		if folded > 0 {
			journal.moveHead(chain[folded-1])
		}
	}
}

// Verify reports damage to the chain of a journal that is loaded, without folding it again.
func (s Source) Verify(ctx context.Context, journal *Journal) error {
	// The run is loaded and in the middle of a decision, so no gate may stop this read.
	ctx = WithGate(ctx, nil)
	seen := []*v1alpha1.Head{&journal.Head}
	_, err := s.stream(ctx, journal.Run, seen, func(checkpoint *v1alpha1.RunCheckpoint) error { return s.verifySpills(ctx, checkpoint) })
	if !errors.Is(err, errIrregular) {
		return err
	}
	s.since = ""
	all, err := s.fetch(ctx, journal.Run)
	if err != nil {
		return err
	}
	chain, _, err := all.chain(journal.Run, seen)
	for i := 0; err == nil && i < len(chain); i++ {
		err = s.verifySpills(ctx, chain[i])
	}
	return err
}

// CatchUp folds in the checkpoints that were written since a journal was loaded.
func (s Source) CatchUp(ctx context.Context, journal *Journal, state *record.State) error {
	advance := func(_ int64, next *v1alpha1.RunCheckpoint) error {
		advanced := *journal
		if err := advanced.verifyAndMoveHead(next, ""); err != nil {
			return err
		}
		if err := s.fold(ctx, next, state); err != nil {
			return err
		}
		*journal = advanced
		return nil
	}
	later, err := s.objectsAfter(ctx, journal.Run, journal.Head.Sequence)
	if err != nil {
		return err
	}
	// The archive is read last, since it tells whether those names had been freed.
	first, err := s.archiveBeyond(ctx, journal.Run, journal.Head.Sequence)
	if err != nil {
		return err
	} else if first != nil {
		if err := s.unpack(ctx, first, journal.Head.Sequence, &tally{}, advance); err != nil {
			return err
		}
		return s.CatchUp(ctx, journal, state)
	}
	for _, next := range later {
		if err := advance(next.Spec.Sequence, next); err != nil {
			return err
		}
	}
	return nil
}

// objectsAfter returns the objects with the numbers that follow one, up to the first that is missing.
func (s Source) objectsAfter(ctx context.Context, run types.NamespacedName, sequence int64) (later []*v1alpha1.RunCheckpoint, _ error) {
	for {
		next, err := Get(ctx, s.API, run, sequence+int64(len(later))+1)
		if next == nil {
			return later, err
		}
		later = append(later, next)
	}
}

func (s Source) foldAll(ctx context.Context, chain []*v1alpha1.RunCheckpoint) (state *record.State, folded int, err error) {
	state = record.NewState()
	for i, checkpoint := range chain {
		if err := s.fold(ctx, checkpoint, state); err != nil {
			return nil, i, err
		}
	}
	return state, len(chain), nil
}

func (s Source) verifySpills(ctx context.Context, checkpoint *v1alpha1.RunCheckpoint) error {
	for _, ref := range Spills(&checkpoint.Spec) {
		if _, err := s.readSpill(ctx, checkpoint, ref); err != nil {
			return err
		}
	}
	return nil
}

func (s Source) fold(ctx context.Context, checkpoint *v1alpha1.RunCheckpoint, state *record.State) error {
	commit, err := s.ReadCommit(ctx, checkpoint)
	if err != nil {
		return err
	}
	for i := 0; err == nil && i < len(commit.Events); i++ {
		err = state.Apply(commit.Events[i], commit.Time)
	}
	if err != nil {
		return unreadable(checkpoint, err)
	}
	if s.Observe != nil {
		s.Observe(checkpoint.Spec.Sequence, commit, state)
	}
	return nil
}

func unreadable(checkpoint *v1alpha1.RunCheckpoint, cause error) error {
	return &DamageError{Checkpoint: checkpoint.Name, Fault: "cannot be read: " + cause.Error()}
}
