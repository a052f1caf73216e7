package gateway

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

// What a few spilled commits list is remembered, because decoding one for each of its logs would be slow.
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
	checkpoint := &v1alpha1.RunCheckpoint{}
	err = s.api.Get(r.Context(), types.NamespacedName{Namespace: read.run.Namespace, Name: journal.Name(read.run.Name, int64(sequence))}, checkpoint)
	if apierrors.IsNotFound(err) || (err == nil && checkpoint.Spec.Journal != read.journal) {
		return errNotViewable
	} else if err != nil {
		return err
	}
	if listed, err := s.lists(r.Context(), checkpoint, read.blobs, digest); err != nil {
		return err
	} else if !listed {
		return errNotViewable
	}
	return serveBlob(w, r, read.blobs)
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
	// One spilled commit is decoded at a time, so that many readers cannot fill the manager's memory.
	if err := s.decoding.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer s.decoding.Release(1)
	cached, _ := s.listings.Get(checkpoint.Spec.Digest)
	listing, known := cached.(sets.Set[content.Digest])
	if !known {
		commit, err := source.ReadCommit(ctx, checkpoint)
		if err != nil {
			return false, err
		}
		listing = sets.New(commit.Viewable()...)
		s.listings.Add(checkpoint.Spec.Digest, listing, listingLifetime)
	}
	return listing.Has(digest), nil
}
