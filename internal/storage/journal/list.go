package journal

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Checkpoints differ a hundredfold in size, so the first page is short, and each later one is sized by the one before.
const (
	firstPage = 64
	pageBytes = 2 << 20
	// checkpointOverhead is about the size of a checkpoint without its commit.
	checkpointOverhead = 1 << 10
)

// visitor is given a checkpoint, with the number in its name.
type visitor func(sequence int64, checkpoint *v1alpha1.RunCheckpoint) error

// scan visits each of a run's checkpoints, first those in its archive and then the objects that follow them.
func (s Source) scan(ctx context.Context, run types.NamespacedName, visit visitor) error {
	var archived int64
	read := &tally{}
	return s.list(ctx, run, read, func(sequence int64, checkpoint *v1alpha1.RunCheckpoint) error {
		if archive := ArchiveIn(checkpoint, run); archive != nil {
			archived = archive.Through
			return s.unpack(ctx, checkpoint, 0, read, visit)
		} else if sequence <= archived {
			return nil // compaction has yet to delete it, or a former leader has used the free name
		}
		return visit(sequence, checkpoint)
	})
}

// list visits the objects that the API server has of a run's checkpoints, in the order of their names.
// It holds one page at a time, and stops at the first error. A whole page passes the gate at
// once, so that a load is turned back before it has built a state that it must drop.
// It reads the latest state, or any that is no older than the resource version s.since if there is one.
func (s Source) list(ctx context.Context, run types.NamespacedName, read *tally, visit visitor) error {
	for next, limit := "", firstPage; ; {
		var page v1alpha1.RunCheckpointList
		options := &client.ListOptions{Namespace: run.Namespace, Limit: int64(limit), Continue: next}
		if next == "" && s.since != "" {
			options.Raw = &metav1.ListOptions{ResourceVersion: s.since, ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan}
		}
		err := s.API.List(ctx, &page, options, client.MatchingLabels{v1alpha1.RunLabel: run.Name})
		if err != nil {
			return fmt.Errorf("listing checkpoints: %w", err)
		}
		if err := read.add(ctx, page.Items); err != nil {
			return err
		}
		size := 1
		for i := range page.Items {
			checkpoint := &page.Items[i]
			size += checkpointOverhead + len(checkpoint.Spec.Events)
			sequence, err := strconv.ParseInt(strings.TrimPrefix(checkpoint.Name, run.Name+"-"), 10, 32)
			if err != nil || sequence <= 0 || checkpoint.Name != Name(run.Name, sequence) {
				continue
			}
			if err := visit(sequence, checkpoint); err != nil {
				return err
			}
		}
		if next = page.Continue; next == "" {
			return nil
		}
		limit = max(1, min(4*limit, len(page.Items)*pageBytes/size))
	}
}

// fetch returns all of a run's checkpoints, without the metadata that a chain does not need.
func (s Source) fetch(ctx context.Context, run types.NamespacedName) (checkpointSet, error) {
	all := checkpointSet{}
	return all, s.scan(ctx, run, func(sequence int64, checkpoint *v1alpha1.RunCheckpoint) error {
		all[sequence] = &v1alpha1.RunCheckpoint{ObjectMeta: metav1.ObjectMeta{Name: checkpoint.Name}, Spec: checkpoint.Spec}
		return nil
	})
}
