package journal

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	// spillAbove is the size of the largest commit that stays in its checkpoint. Quoting can double
	// it, and the object must stay under 256 KiB.
	spillAbove = 120 << 10
	// spillBlobSize is how much of a larger commit goes into one blob, and so is in memory at once.
	spillBlobSize = 4 << 20
	// linesSince is the first format in which a spill is lines of JSON. Before, it was one value in one blob.
	linesSince = 3
)

// Spills returns the blobs that hold a checkpoint's commit, in order. It returns none if the commit
// is in the checkpoint itself.
func Spills(spec *v1alpha1.RunCheckpointSpec) []content.Ref {
	var refs []content.Ref
	add := func(blob v1alpha1.Blob) {
		refs = append(refs, content.Ref{Digest: content.Digest(blob.Digest), Size: blob.Size})
	}
	if spec.Spill != nil {
		add(*spec.Spill)
	}
	for _, blob := range spec.SpillRest {
		add(blob)
	}
	return refs
}

// writeCommit puts a commit into a checkpoint's spec, or into blobs that the spec then names.
func writeCommit(ctx context.Context, blobs content.Store, commit record.Commit, spec *v1alpha1.RunCheckpointSpec) error {
	spill := &spillWriter{put: func(data []byte) error {
		ref, err := blobs.Put(ctx, data)
		if err != nil {
			return fmt.Errorf("storing a large commit: %w", err)
		}
		if blob := (v1alpha1.Blob{Digest: string(ref.Digest), Size: ref.Size}); spec.Spill == nil {
			spec.Spill = &blob
		} else {
			spec.SpillRest = append(spec.SpillRest, blob)
		}
		return nil
	}}
	// Writing the lines is how the size is learnt without holding all of a large commit.
	if err := commit.WriteLines(spill); err != nil {
		return err
	}
	if spec.Spill == nil && len(spill.pending) <= spillAbove {
		if body, err := json.Marshal(commit); err != nil || len(body) <= spillAbove {
			spec.Events = string(body)
			return err
		}
	}
	return spill.put(spill.pending)
}

// spillWriter cuts what it is given into blobs. The last one, which is never empty, stays pending.
type spillWriter struct {
	put     func([]byte) error
	pending []byte
}

func (w *spillWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if len(w.pending) == spillBlobSize {
			if err := w.put(w.pending); err != nil {
				return len(data) - len(rest), err
			}
			w.pending = w.pending[:0]
		}
		n := min(len(rest), spillBlobSize-len(w.pending))
		w.pending, rest = append(w.pending, rest[:n]...), rest[n:]
	}
	return len(data), nil
}

// ReadCommit returns a checkpoint's commit.
func (s Source) ReadCommit(ctx context.Context, checkpoint *v1alpha1.RunCheckpoint) (commit record.Commit, err error) {
	spill := &spillReader{unread: Spills(&checkpoint.Spec), get: func(ref content.Ref) ([]byte, error) { return s.readSpill(ctx, checkpoint, ref) }}
	switch {
	case len(spill.unread) == 0:
		err = json.Unmarshal([]byte(checkpoint.Spec.Events), &commit)
	case checkpoint.Spec.Format < linesSince:
		spill.next()
		err = json.Unmarshal(spill.data, &commit)
	default:
		commit, err = record.ReadLines(spill)
	}
	if spill.failure != nil {
		return commit, spill.failure
	} else if err != nil {
		return commit, unreadable(checkpoint, err)
	}
	return commit, nil
}

// readSpill returns one of a checkpoint's blobs, verified.
func (s Source) readSpill(ctx context.Context, checkpoint *v1alpha1.RunCheckpoint, ref content.Ref) ([]byte, error) {
	if s.BeforeSpill != nil {
		s.BeforeSpill(checkpoint.Spec.Sequence, ref.Digest)
	}
	data, err := content.Read(ctx, s.Blobs(checkpoint.Spec.Journal), ref)
	if content.IsDamage(err) {
		return nil, unreadable(checkpoint, err)
	} else if err != nil {
		return nil, fmt.Errorf("reading checkpoint %s: %w", checkpoint.Name, err)
	}
	return data, nil
}

// spillReader reads blobs one after another.
type spillReader struct {
	get    func(content.Ref) ([]byte, error)
	unread []content.Ref
	data   []byte
	// failure is kept here because a decoder may take a failed connection for the end of its input,
	// and a store that is out of reach must never look like a short or damaged commit.
	failure error
}

func (r *spillReader) next() {
	r.data, r.failure = r.get(r.unread[0])
	r.unread = r.unread[1:]
}

func (r *spillReader) Read(buffer []byte) (int, error) {
	for len(r.data) == 0 {
		if r.failure != nil {
			return 0, r.failure
		} else if len(r.unread) == 0 {
			return 0, io.EOF
		}
		r.next()
	}
	n := copy(buffer, r.data)
	r.data = r.data[n:]
	return n, nil
}
