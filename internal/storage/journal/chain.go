package journal

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// DamageError reports a chain that cannot be trusted beyond some point. Any other error may be transient.
type DamageError struct {
	Checkpoint string
	Fault      string
	// Newer says that a later release wrote it, so that nothing may be appended.
	Newer bool
}

func (e *DamageError) Error() string { return "checkpoint " + e.Checkpoint + " " + e.Fault }

// IsDamage reports whether err is a DamageError.
func IsDamage(err error) bool {
	_, damaged := errors.AsType[*DamageError](err)
	return damaged
}

// checkpointSet holds a run's checkpoints by the numbers in their names, before any is verified.
type checkpointSet map[int64]*v1alpha1.RunCheckpoint

// chain returns the checkpoints that link up from the start, the journal that ends with them, and
// the damage that ends them early, if any does. seen holds heads that the run is known to have had.
func (all checkpointSet) chain(run types.NamespacedName, seen []*v1alpha1.Head) ([]*v1alpha1.RunCheckpoint, *Journal, error) {
	j, knownDigests := expectHeads(run, seen)
	// bridges holds the checkpoint that follows each one after which others were set aside.
	bridges := map[int64]int64{}
	for _, sequence := range slices.Backward(slices.Sorted(maps.Keys(all))) {
		spec := &all[sequence].Spec
		if j.ID, j.Tail = spec.Journal, max(j.Tail, sequence); spec.Format > Format {
			return nil, j, newerFormatError(all[sequence])
		}
		if base := sequence - spec.Skips - 1; spec.Skips > 0 && bridges[base] == 0 && isIntact(all[sequence], run) {
			bridges[base] = sequence
		}
	}
	var chain []*v1alpha1.RunCheckpoint
	for j.Head.Sequence < j.Tail {
		next := cmp.Or(bridges[j.Head.Sequence], j.Head.Sequence+1)
		checkpoint := all[next]
		if checkpoint == nil {
			return chain, j, &DamageError{Checkpoint: Name(run.Name, next), Fault: "is missing"}
		}
		if err := j.verifyAndMoveHead(checkpoint, knownDigests[next]); err != nil {
			return chain, j, err
		}
		chain = append(chain, checkpoint)
	}
	return chain, j, nil
}

// expectHeads returns an empty journal whose tail is the latest of the heads, and their digests by sequence.
func expectHeads(run types.NamespacedName, seen []*v1alpha1.Head) (*Journal, map[int64]string) {
	j, knownDigests := newJournal(run), map[int64]string{}
	for _, head := range seen {
		if head != nil {
			j.Tail, knownDigests[head.Sequence] = max(j.Tail, head.Sequence), head.Digest
		}
	}
	return j, knownDigests
}

func isIntact(checkpoint *v1alpha1.RunCheckpoint, run types.NamespacedName) bool {
	spec := &checkpoint.Spec
	return spec.Digest == digest(spec) && checkpoint.Name == Name(spec.Run, spec.Sequence) && spec.Run == run.Name
}

func newerFormatError(checkpoint *v1alpha1.RunCheckpoint) error {
	return &DamageError{Checkpoint: checkpoint.Name, Newer: true, Fault: fmt.Sprintf(
		"has format %d, and this release reads up to %d; upgrade Reprise", checkpoint.Spec.Format, Format)}
}

// verifyAndMoveHead moves the head to a checkpoint, if that is the one that comes next and has the known digest,
// if there is one.
func (j *Journal) verifyAndMoveHead(checkpoint *v1alpha1.RunCheckpoint, knownDigest string) error {
	switch spec := &checkpoint.Spec; {
	case spec.Format > Format:
		return newerFormatError(checkpoint)
	case isLost(checkpoint):
		return &DamageError{Checkpoint: checkpoint.Name, Fault: "cannot be read from the archive: " + spec.Summary}
	case !isIntact(checkpoint, j.Run):
		return &DamageError{Checkpoint: checkpoint.Name, Fault: "was altered"}
	case spec.Previous != j.Head.Digest:
		return &DamageError{Checkpoint: checkpoint.Name, Fault: "does not follow the one before it"}
	case knownDigest != "" && knownDigest != spec.Digest:
		return &DamageError{Checkpoint: checkpoint.Name, Fault: "is not the one that the run wrote"}
	}
	j.moveHead(checkpoint)
	return nil
}

func (j *Journal) moveHead(checkpoint *v1alpha1.RunCheckpoint) {
	spec := &checkpoint.Spec
	j.ID, j.Head, j.Tail = spec.Journal, v1alpha1.Head{Sequence: spec.Sequence, Digest: spec.Digest}, max(j.Tail, spec.Sequence)
}
