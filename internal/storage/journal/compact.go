package journal

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

const (
	// MinAge is how long a checkpoint must have existed before it is compacted. Writers rely on it: see confirmUnused.
	MinAge = 10 * time.Second
	// partSize is the size at which a part of an archive ends.
	partSize = 1 << 20
	// lastOrdered is the highest number up to which checkpoints are listed in the order of their numbers.
	lastOrdered = 999_999
)

// Compactor moves checkpoints from the API server into the store. It may do so while the run goes on, and beside another.
type Compactor struct {
	// API must not be a cache.
	API    client.Reader
	Writer client.Writer
	Store  *store.Store
}

// Compact archives a run's checkpoints up to a head that the caller saw at least MinAge ago. It stores them, replaces the
// first checkpoint with one that names the archive, and deletes the others. Only the replacement changes what readers
// see, and it is a compare-and-swap. The head's own checkpoint goes last, so there is work left for as long as that exists.
// With a DamageError nothing has been deleted.
func (c Compactor) Compact(ctx context.Context, run types.NamespacedName, head v1alpha1.Head) error {
	last, err := Get(ctx, c.API, run, head.Sequence)
	if last == nil || last.Spec.Digest != head.Digest || head.Sequence > lastOrdered {
		return err
	}
	p := &packer{run: run, id: last.Spec.Journal, area: c.Store.Run(run.Namespace, run.Name).Area(store.ArchiveID(last.Spec.Journal))}
	err = Source{API: c.API}.list(ctx, run, &tally{}, func(sequence int64, checkpoint *v1alpha1.RunCheckpoint) error {
		if sequence > head.Sequence {
			return nil
		}
		return p.add(ctx, sequence, checkpoint)
	})
	if err != nil || p.first == nil {
		return err
	}
	if p.archive.Through < head.Sequence {
		if err := p.finish(ctx, head); err != nil {
			return err
		}
		if err := c.Writer.Update(ctx, p.first); err != nil {
			return fmt.Errorf("naming the archive in checkpoint %s: %w", p.first.Name, err)
		}
	}
	return c.deleteArchived(ctx, p)
}

// deleteArchived deletes the objects that an archive has replaced, once it has read their parts back.
func (c Compactor) deleteArchived(ctx context.Context, p *packer) error {
	for _, part := range p.archive.Parts {
		if len(p.replaced) == 0 || part.Through < p.replaced[0].sequence {
			continue
		}
		if _, err := ReadPart(ctx, p.area, part); content.IsDamage(err) {
			return unreadable(p.first, err)
		} else if err != nil {
			return err
		}
	}
	for _, object := range p.replaced {
		checkpoint := &v1alpha1.RunCheckpoint{ObjectMeta: metav1.ObjectMeta{Namespace: p.run.Namespace, Name: Name(p.run.Name, object.sequence)}}
		// The run may be cleaned meanwhile, and a new one use the name.
		if err := c.Writer.Delete(ctx, checkpoint, client.Preconditions{UID: &object.uid}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting checkpoint %s, which is archived: %w", checkpoint.Name, err)
		}
	}
	return nil
}

// packer adds a journal's objects to its archive, in the order of their numbers.
type packer struct {
	run  types.NamespacedName
	id   string
	area *store.Area

	// first is the object that is to name the archive. Until finish, archive.Through is that of the archive it names now.
	first   *v1alpha1.RunCheckpoint
	archive v1alpha1.Archive
	// linked is the last checkpoint before which nothing is missing or altered, unless it is set aside.
	linked v1alpha1.Head
	// pending holds the lines of the next part, of which the last has the number pendingThrough.
	pending        []byte
	pendingThrough int64
	replaced       []replacedObject
}

type replacedObject struct {
	sequence int64
	uid      types.UID
}

func (p *packer) add(ctx context.Context, sequence int64, checkpoint *v1alpha1.RunCheckpoint) error {
	spec, intact := &checkpoint.Spec, isIntact(checkpoint, p.run)
	switch {
	case spec.Format > Format:
		return newerFormatError(checkpoint)
	case sequence == 1 && intact && spec.Journal == p.id:
		if p.first = checkpoint.DeepCopy(); spec.Archive != nil {
			p.archive, p.linked.Sequence = *p.first.Spec.Archive, spec.Archive.Through
		}
	case p.first == nil:
		return &DamageError{Checkpoint: Name(p.run.Name, 1), Fault: "is missing or altered"}
	default:
		p.replaced = append(p.replaced, replacedObject{sequence, checkpoint.UID})
	}
	if sequence <= p.archive.Through || !intact {
		return nil
	}
	// The digest at which the archive ends is not known here. The digest of the head vouches for that link.
	follows := sequence == p.linked.Sequence+1 && (spec.Previous == p.linked.Digest || p.linked.Sequence == p.archive.Through)
	if bridges := spec.Skips > 0 && sequence-spec.Skips-1 <= p.linked.Sequence; follows || bridges {
		p.linked = v1alpha1.Head{Sequence: sequence, Digest: spec.Digest}
	}
	line, err := json.Marshal(spec)
	if err != nil {
		return err
	}
	if p.pending, p.pendingThrough = append(append(p.pending, line...), '\n'), sequence; len(p.pending) < partSize {
		return nil
	}
	return p.flush(ctx)
}

func (p *packer) flush(ctx context.Context) error {
	if len(p.pending) == 0 {
		return nil
	}
	ref, err := p.area.Put(ctx, p.pending)
	if err != nil {
		return fmt.Errorf("archiving checkpoints: %w", err)
	}
	part := v1alpha1.ArchivePart{Blob: v1alpha1.Blob{Digest: string(ref.Digest), Size: ref.Size}, Through: p.pendingThrough}
	p.archive.Parts, p.pending = append(slices.Clip(p.archive.Parts), part), p.pending[:0]
	return nil
}

// finish stores the last part, and has first name the archive. It refuses a chain with a gap, because a
// checkpoint that was put back into that gap would be taken for a leftover.
func (p *packer) finish(ctx context.Context, head v1alpha1.Head) error {
	if p.linked != head {
		return &DamageError{Checkpoint: Name(p.run.Name, p.linked.Sequence+1), Fault: "is missing, altered or does not follow the one before it"}
	}
	if err := p.flush(ctx); err != nil {
		return err
	}
	p.archive.Through = head.Sequence
	p.first.Spec = v1alpha1.RunCheckpointSpec{
		Format: Format, Run: p.run.Name, Journal: p.id, Sequence: 1, Archive: p.archive.DeepCopy(),
		Summary: fmt.Sprintf("Checkpoints 1 to %d are in the store; kubectl reprise history reads them", head.Sequence),
	}
	p.first.Spec.Digest = digest(&p.first.Spec)
	return nil
}
