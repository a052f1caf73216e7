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

// scan calls visit for each of a run's checkpoints, in the order of their names, with the number in
// its name. It holds one page at a time, and stops at the first error. A whole page passes the gate at
// once, so that a load is turned back before it has built a state that it must drop.
// It reads the latest state, or any that is no older than the resource version since if there is one.
func scan(ctx context.Context, api client.Reader, run types.NamespacedName, since string, visit func(int64, *v1alpha1.RunCheckpoint) error) error {
	var total int64
	for next, limit := "", firstPage; ; {
		var page v1alpha1.RunCheckpointList
		options := &client.ListOptions{Namespace: run.Namespace, Limit: int64(limit), Continue: next}
		if next == "" && since != "" {
			options.Raw = &metav1.ListOptions{ResourceVersion: since, ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan}
		}
		err := api.List(ctx, &page, options, client.MatchingLabels{v1alpha1.RunLabel: run.Name})
		if err != nil {
			return fmt.Errorf("listing checkpoints: %w", err)
		}
		total += sizeOf(page.Items)
		if err := passGate(ctx, total); err != nil {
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
func fetch(ctx context.Context, api client.Reader, run types.NamespacedName) (checkpointSet, error) {
	all := checkpointSet{}
	return all, scan(ctx, api, run, "", func(sequence int64, checkpoint *v1alpha1.RunCheckpoint) error {
		all[sequence] = &v1alpha1.RunCheckpoint{ObjectMeta: metav1.ObjectMeta{Name: checkpoint.Name}, Spec: checkpoint.Spec}
		return nil
	})
}
