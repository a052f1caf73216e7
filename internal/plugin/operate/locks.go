package operate

import (
	"context"
	"slices"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

// ReleaseLocks vouches that the processes behind a run's unconfirmed locks are gone, and returns those locks.
func (r Runs) ReleaseLocks(ctx context.Context, namespace, run string) (released []v1alpha1.LockID, _ error) {
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		before, err := r.LockTable(ctx, namespace)
		if err != nil {
			return err
		}
		table := before.DeepCopy()
		table.Spec.Release, released = nil, nil // entries that have been carried out are dropped
		for _, request := range table.Status.Requests {
			own := request.Run == run && request.State == v1alpha1.LockUnconfirmed
			if own || slices.Contains(before.Spec.Release, request.ID()) {
				table.Spec.Release = append(table.Spec.Release, request.ID())
			}
			for _, claim := range request.Locks {
				if own {
					released = append(released, claim.LockID)
				}
			}
		}
		if len(released) == 0 {
			return view.BadRequest("run %s has no unconfirmed lock. To free a lock that a live run holds, cancel that run: kubectl reprise cancel %[1]s", run)
		}
		return r.API.Patch(ctx, table, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}), client.FieldOwner(fieldManager))
	})
	return released, err
}
