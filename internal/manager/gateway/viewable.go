package gateway

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// A few spilled commits and parts of archives are remembered, because decoding one for each of its logs would be slow.
const (
	listingsKept    = 8
	listingLifetime = 5 * time.Minute
)

var errNotViewable = statusError{http.StatusForbidden, errors.New(
	"that checkpoint lists no such log, commit or output; files and secret outputs need the ClusterRole reprise-files")}

// serveListed serves a blob to someone who may have no right to the run's files. The store does not
// know what a blob is for, so the reader names the checkpoint that says so.
func (s *Readers) serveListed(w http.ResponseWriter, r *http.Request, read readTarget) error {
	digest, err := digestOf(r)
	if err != nil {
		return err
	}
	sequence, err := strconv.ParseUint(r.PathValue("sequence"), 10, 31)
	if err != nil {
		return badRequest(errors.New("the checkpoint must be given as a number"))
	}
	checkpoint, err := journal.Get(r.Context(), s.api, read.run, int64(sequence))
	if err != nil {
		return err
	}
	// The archive is read second, since it tells whether that name had been freed.
	first, err := journal.Get(r.Context(), s.api, read.run, 1)
	if err != nil {
		return err
	}
	if archive := journal.ArchiveIn(first, read.run); archive != nil && first.Spec.Journal == read.journal && int64(sequence) <= archive.Through {
		parts := s.store.Run(read.run.Namespace, read.run.Name).Area(store.ArchiveID(read.journal))
		if slices.ContainsFunc(archive.Parts, func(part v1alpha1.ArchivePart) bool { return part.Digest == string(digest) }) {
			return serveBlob(w, r, parts)
		}
		if checkpoint, err = s.archived(r.Context(), archive, parts, int64(sequence)); err != nil {
			return err
		}
	}
	if checkpoint == nil || checkpoint.Spec.Journal != read.journal {
		return errNotViewable
	}
	if listed, err := s.lists(r.Context(), checkpoint, read.blobs, digest); err != nil {
		return err
	} else if !listed {
		return errNotViewable
	}
	return serveBlob(w, r, read.blobs)
}

// archived returns a checkpoint from an archive that reaches as far as its number, or nil.
func (s *Readers) archived(ctx context.Context, archive *v1alpha1.Archive, parts content.Reader, sequence int64) (*v1alpha1.RunCheckpoint, error) {
	at := slices.IndexFunc(archive.Parts, func(part v1alpha1.ArchivePart) bool { return sequence <= part.Through })
	if at < 0 {
		return nil, nil
	}
	checkpoints, err := decodeOnce(ctx, s, archive.Parts[at], func() ([]v1alpha1.RunCheckpoint, error) { return journal.ReadPart(ctx, parts, archive.Parts[at]) })
	if at = slices.IndexFunc(checkpoints, func(c v1alpha1.RunCheckpoint) bool { return c.Spec.Sequence == sequence }); at < 0 {
		return nil, err
	}
	return &checkpoints[at], nil
}

// lists reports whether a blob is part of a checkpoint's commit, or is viewable according to it.
func (s *Readers) lists(ctx context.Context, checkpoint *v1alpha1.RunCheckpoint, blobs content.Reader, digest content.Digest) (bool, error) {
	source, spills := journal.Source{Blobs: func(string) content.Reader { return blobs }}, journal.Spills(&checkpoint.Spec)
	if len(spills) == 0 {
		commit, err := source.ReadCommit(ctx, checkpoint)
		return err == nil && slices.Contains(commit.Viewable(), digest), err
	}
	if slices.ContainsFunc(spills, func(spill content.Ref) bool { return spill.Digest == digest }) {
		return true, nil
	}
	listing, err := decodeOnce(ctx, s, checkpoint.Spec.Digest, func() (sets.Set[content.Digest], error) {
		commit, err := source.ReadCommit(ctx, checkpoint)
		return sets.New(commit.Viewable()...), err
	})
	return listing.Has(digest), err
}

// decodeOnce returns what is remembered under a key, or else decodes it. One thing is decoded at a time, so that
// many readers cannot fill the manager's memory.
func decodeOnce[T any](ctx context.Context, s *Readers, key any, decode func() (T, error)) (none T, _ error) {
	if err := s.decoding.Acquire(ctx, 1); err != nil {
		return none, err
	}
	defer s.decoding.Release(1)
	if cached, known := s.listings.Get(key); known {
		return cached.(T), nil
	}
	decoded, err := decode()
	if err != nil {
		return none, err
	}
	s.listings.Add(key, decoded, listingLifetime)
	return decoded, nil
}
