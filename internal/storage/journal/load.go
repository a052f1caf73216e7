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
	// Blobs returns the blobs of the journal with that ID.
	Blobs func(id string) content.Reader
	// BeforeSpill, if set, is told of each blob of a spilled commit just before it is read.
	BeforeSpill func(sequence int64, spill content.Digest)
	// Observe, if set, sees each commit just after it is folded into the state.
	Observe func(sequence int64, commit record.Commit, state *record.State)

	// since is as for scan.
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
	err := scan(ctx, s.API, run, s.since, func(sequence int64, checkpoint *v1alpha1.RunCheckpoint) error {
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
	all, err := fetch(ctx, s.API, run)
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
	all, err := fetch(ctx, s.API, journal.Run)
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
	for {
		var next v1alpha1.RunCheckpoint
		name := types.NamespacedName{Namespace: journal.Run.Namespace, Name: Name(journal.Run.Name, journal.Head.Sequence+1)}
		if err := s.API.Get(ctx, name, &next); err != nil {
			return client.IgnoreNotFound(err)
		}
		advanced := *journal
		if err := advanced.verifyAndMoveHead(&next, ""); err != nil {
			return err
		}
		if err := s.fold(ctx, &next, state); err != nil {
			return err
		}
		*journal = advanced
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
