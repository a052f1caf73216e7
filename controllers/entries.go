package controllers

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// cacheUsers returns the attempts that may still read or save a cache.
func cacheUsers(state *record.State) map[protocol.AttemptID]*record.Attempt {
	users := map[protocol.AttemptID]*record.Attempt{}
	for _, attempt := range slices.Concat(state.Running, state.SavingCaches) {
		if attempt.Caches != nil {
			users[attempt.ID] = attempt
		}
	}
	return users
}

// suspectEntries has the index look at each blob that a runner has found damaged. The run may have it from a
// memoized result, which would otherwise bring the same damage again.
func (r *WorkflowRunReconciler) suspectEntries(ctx context.Context, run types.NamespacedName, events []record.Event) {
	for _, event := range events {
		if ended := event.Ended; ended != nil && ended.Damaged != "" {
			if err := r.Cache.Suspect(ctx, run.Namespace, ended.Damaged); err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot check the cache entries that have a damaged blob", "blob", ended.Damaged)
			}
		}
	}
}
