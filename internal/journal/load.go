package journal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/record"
)

// pageSize bounds the checkpoints that are in memory at once.
const pageSize = 4000

// DamageError reports a chain that cannot be trusted. Any other error from Load may pass by itself.
type DamageError struct {
	Checkpoint string
	Fault      string
}

func (e *DamageError) Error() string { return "checkpoint " + e.Checkpoint + " " + e.Fault }

// Source says where a journal is read from.
type Source struct {
	// API must not be a cache, which could show a chain without its latest checkpoints.
	API client.Reader
	// Blobs returns the blobs of the journal with that ID.
	Blobs func(id string) content.Reader
	// Observe, if set, sees each commit just after it is folded into the state.
	Observe func(sequence int64, commit record.Commit, state *record.State)
}

// Load reads, verifies and folds a run's journal, which is new if it has no checkpoints. seen is a
// head that the chain must hold, or nil.
func (s Source) Load(ctx context.Context, run types.NamespacedName, seen *v1alpha1.Head) (*Journal, *record.State, error) {
	journal, state := newJournal(run), record.NewState()
	// Pages come in the order of names, which is that of the chain up to the millionth checkpoint.
	var ahead []v1alpha1.RunCheckpoint
	for next, more := "", true; more; more = next != "" {
		var page v1alpha1.RunCheckpointList
		err := s.API.List(ctx, &page, client.InNamespace(run.Namespace), client.MatchingLabels{v1alpha1.RunLabel: run.Name},
			client.Limit(pageSize), client.Continue(next))
		if err != nil {
			return nil, nil, fmt.Errorf("listing checkpoints: %w", err)
		}
		next, ahead = page.Continue, append(ahead, page.Items...)
		slices.SortFunc(ahead, func(a, b v1alpha1.RunCheckpoint) int { return cmp.Compare(a.Spec.Sequence, b.Spec.Sequence) })
		for ; len(ahead) > 0 && (next == "" || ahead[0].Spec.Sequence <= journal.Head.Sequence+1); ahead = ahead[1:] {
			if err := journal.follow(&ahead[0], seen); err != nil {
				return nil, nil, err
			}
			if err := s.fold(ctx, &ahead[0], state); err != nil {
				return nil, nil, err
			}
		}
	}
	if seen != nil && seen.Sequence > journal.Head.Sequence {
		return nil, nil, &DamageError{Name(run.Name, journal.Head.Sequence+1), "is missing"}
	}
	return journal, state, nil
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
		if err := advanced.follow(&next, nil); err != nil {
			return err
		}
		if err := s.fold(ctx, &next, state); err != nil {
			return err
		}
		*journal = advanced
	}
}

// follow moves the head to a checkpoint, if that is the one that comes next.
func (j *Journal) follow(checkpoint *v1alpha1.RunCheckpoint, seen *v1alpha1.Head) error {
	spec, next := &checkpoint.Spec, j.Head.Sequence+1
	switch {
	case spec.Format > Format:
		return &DamageError{checkpoint.Name, fmt.Sprintf("has format %d, and this release reads up to %d; upgrade Reprise", spec.Format, Format)}
	case spec.Digest != digest(spec) || checkpoint.Name != Name(spec.Run, spec.Sequence) || spec.Run != j.Run.Name:
		return &DamageError{checkpoint.Name, "was altered"}
	case spec.Sequence != next:
		return &DamageError{Name(j.Run.Name, next), "is missing"}
	case spec.Previous != j.Head.Digest:
		return &DamageError{checkpoint.Name, "does not follow the one before it"}
	case seen != nil && seen.Sequence == next && seen.Digest != spec.Digest:
		return &DamageError{checkpoint.Name, "is not the one that the run's status records"}
	}
	j.ID, j.Head = spec.Journal, v1alpha1.Head{Sequence: next, Digest: spec.Digest}
	return nil
}

func (s Source) fold(ctx context.Context, checkpoint *v1alpha1.RunCheckpoint, state *record.State) error {
	body := []byte(checkpoint.Spec.Events)
	if spill := checkpoint.Spec.Spill; spill != nil {
		var err error
		body, err = content.Read(ctx, s.Blobs(checkpoint.Spec.Journal), content.Ref{Digest: content.Digest(spill.Digest), Size: spill.Size})
		if content.IsDamage(err) {
			return &DamageError{checkpoint.Name, "cannot be read: " + err.Error()}
		} else if err != nil {
			return fmt.Errorf("reading checkpoint %s: %w", checkpoint.Name, err)
		}
	}
	var commit record.Commit
	err := json.Unmarshal(body, &commit)
	for i := 0; err == nil && i < len(commit.Events); i++ {
		err = state.Apply(commit.Events[i], commit.Time)
	}
	if err != nil {
		return &DamageError{checkpoint.Name, "cannot be read: " + err.Error()}
	}
	if s.Observe != nil {
		s.Observe(checkpoint.Spec.Sequence, commit, state)
	}
	return nil
}

// IsDamage reports whether err is a DamageError.
func IsDamage(err error) bool {
	_, damaged := errors.AsType[*DamageError](err)
	return damaged
}
