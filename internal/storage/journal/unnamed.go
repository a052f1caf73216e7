package journal

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// Unnamed returns the size of each of a run's blobs that no checkpoint leads to, and the journal as it was read. It finds
// none if anything is damaged or set aside, since what is lacking may come back and name them.
func Unnamed(ctx context.Context, api client.Reader, all *store.Store, run types.NamespacedName, seen *v1alpha1.Head) (*Stored, map[content.Digest]int64, error) {
	s, err := openStored(ctx, api, all, run)
	if err != nil {
		return nil, nil, err
	}
	named := sets.New[audit.Subject]()
	s.Journal, err = s.source.stream(ctx, run, []*v1alpha1.Head{s.SavedHead, seen}, func(checkpoint *v1alpha1.RunCheckpoint) error {
		for _, spill := range Spills(&checkpoint.Spec) {
			named.Insert(audit.Subject{Ref: spill})
		}
		commit, err := s.source.ReadCommit(ctx, checkpoint)
		named.Insert(commit.Named()...)
		return err
	})
	if errors.Is(err, errIrregular) {
		return nil, nil, nil
	} else if err != nil || s.Tail == 0 {
		return nil, nil, err
	}
	unnamed, err := s.Blobs().Sizes(ctx)
	if err != nil || len(unnamed) == 0 {
		return nil, nil, err
	}
	needed, err := audit.Blobs(ctx, s.Blobs(), named.UnsortedList())
	if content.IsDamage(err) {
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	for _, blob := range needed {
		delete(unnamed, blob.Digest)
	}
	return s, unnamed, nil
}
