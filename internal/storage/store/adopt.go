package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
)

// adopt makes this cluster the owner of a store that has none on record, unless the store is in use by another.
// Such a store is new, or was written by a release that recorded no owner.
func (o *ownership) adopt(ctx context.Context, claim Claim) (*ownerCheck, error) {
	if o.unadoptable != nil {
		return o.read(ctx)
	}
	foreign, err := foreignRun(ctx, o.backend, claim)
	if err != nil {
		return nil, err
	}
	if foreign != nil {
		o.unadoptable = fmt.Errorf("it holds the run %s, and none that this cluster has worked on", foreign)
	} else if err := o.write(ctx, ownerRecord{Cluster: claim.Cluster}, exclusive); err == nil {
		logr.FromContextOrDiscard(ctx).Info("Recorded this cluster as the store's owner", "cluster", claim.Cluster)
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return o.read(ctx)
}

// foreignRun returns a run that shows the store to be another cluster's. There is none if this cluster has
// worked on any run in the store, or if all of them are marked as deleted.
func foreignRun(ctx context.Context, in backend, claim Claim) (*types.NamespacedName, error) {
	names, err := runFolders(ctx, in)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if ours, err := workedOn(ctx, in, claim, name); ours || err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		if live, err := isLive(ctx, Run{backend: in, prefix: runPrefix(name)}); err != nil {
			return nil, err
		} else if live {
			return &name, nil
		}
	}
	return nil, nil
}

// workedOn compares journals as well as names, because two clusters may each have a run of one name.
func workedOn(ctx context.Context, in backend, claim Claim, name types.NamespacedName) (bool, error) {
	id, err := claim.JournalOf(ctx, name)
	if id == "" || err != nil {
		return false, err
	}
	journals, err := subfolders(ctx, in, runPrefix(name), journalName.MatchString)
	// A run that has saved no blob has only marks.
	return len(journals) == 0 || slices.Contains(journals, id), err
}

// isLive reports whether a run has files and is not marked as deleted.
func isLive(ctx context.Context, run Run) (bool, error) {
	if held, err := run.hasFiles(ctx); !held {
		return false, err
	}
	_, err := readAll(ctx, run.backend, run.markKey(OrphanMark))
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	return false, err
}
