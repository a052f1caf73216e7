package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// An archive holds checkpoints exactly as they were written, a line of JSON for each spec. So compaction changes only
// where a checkpoint is read from: its number, its digest and the way that the chain is verified all stay.

// ArchiveIn returns the archive that an object names, if it is a run's first checkpoint and intact. The object may be nil.
func ArchiveIn(first *v1alpha1.RunCheckpoint, run types.NamespacedName) *v1alpha1.Archive {
	if first == nil || first.Spec.Archive == nil || first.Spec.Sequence != 1 || first.Spec.Format > Format || !isIntact(first, run) {
		return nil
	}
	archive := first.Spec.Archive
	if len(archive.Parts) == 0 || archive.Parts[len(archive.Parts)-1].Through != archive.Through {
		return nil
	}
	return archive
}

// archiveBeyond returns a run's first checkpoint if its archive goes beyond a number, or else nil.
func (s Source) archiveBeyond(ctx context.Context, run types.NamespacedName, sequence int64) (*v1alpha1.RunCheckpoint, error) {
	first, err := Get(ctx, s.API, run, 1)
	if archive := ArchiveIn(first, run); archive == nil || archive.Through <= sequence {
		return nil, err
	}
	return first, nil
}

// ReadPart returns the checkpoints in a part of an archive, which it verifies.
func ReadPart(ctx context.Context, from content.Reader, part v1alpha1.ArchivePart) ([]v1alpha1.RunCheckpoint, error) {
	ref := content.Ref{Digest: content.Digest(part.Digest), Size: part.Size}
	data, err := content.Read(ctx, from, ref)
	if err != nil {
		return nil, err
	}
	var checkpoints []v1alpha1.RunCheckpoint
	for line := range bytes.Lines(data) {
		var spec v1alpha1.RunCheckpointSpec
		if err := json.Unmarshal(line, &spec); err != nil {
			return nil, content.Corrupt(ref.Digest, "%v", err)
		}
		checkpoints = append(checkpoints, v1alpha1.RunCheckpoint{ObjectMeta: metav1.ObjectMeta{Name: Name(spec.Run, spec.Sequence)}, Spec: spec})
	}
	if len(checkpoints) == 0 || checkpoints[len(checkpoints)-1].Spec.Sequence != part.Through {
		return nil, content.Corrupt(ref.Digest, "it does not end with checkpoint %d", part.Through)
	}
	return checkpoints, nil
}

// unpack visits the checkpoints after a number in the archive that first names, and holds one part at a time. A damaged
// part is no error here, since a later checkpoint may have set it aside. Its first and last checkpoints are visited as lost.
func (s Source) unpack(ctx context.Context, first *v1alpha1.RunCheckpoint, after int64, read *tally, visit visitor) error {
	for _, part := range first.Spec.Archive.Parts {
		if part.Through <= after {
			continue
		}
		if s.BeforeSpill != nil {
			s.BeforeSpill(first.Spec.Sequence, content.Digest(part.Digest))
		}
		checkpoints, err := ReadPart(ctx, s.Blobs(store.ArchiveID(first.Spec.Journal)), part)
		if content.IsDamage(err) {
			checkpoints = []v1alpha1.RunCheckpoint{lost(first, after+1, err), lost(first, part.Through, err)}
		} else if err != nil {
			return fmt.Errorf("reading the archive of checkpoints: %w", err)
		}
		if err := read.add(ctx, checkpoints); err != nil {
			return err
		}
		for i := range checkpoints {
			if sequence := checkpoints[i].Spec.Sequence; sequence > after {
				if err := visit(sequence, &checkpoints[i]); err != nil {
					return err
				}
			}
		}
		after = part.Through
	}
	return nil
}

// lost returns a stand-in for a checkpoint that the archive cannot give. It has no digest, and its summary is the cause.
func lost(first *v1alpha1.RunCheckpoint, sequence int64, cause error) v1alpha1.RunCheckpoint {
	spec := first.Spec
	spec.Sequence, spec.Digest, spec.Summary = sequence, "", cause.Error()
	return v1alpha1.RunCheckpoint{ObjectMeta: metav1.ObjectMeta{Name: Name(spec.Run, sequence)}, Spec: spec}
}

func isLost(checkpoint *v1alpha1.RunCheckpoint) bool {
	return checkpoint.Spec.Archive != nil && checkpoint.Spec.Digest == ""
}
