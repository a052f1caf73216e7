package controllers

import (
	"cmp"
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
)

// SupersedeIndex names the cache's index of runs by the value of their spec.supersede.
const SupersedeIndex = "status.supersede.value"

func supersedeValue(run *v1alpha1.WorkflowRun) string {
	return cmp.Or(run.Status.Supersede, &v1alpha1.SupersedeStatus{}).Value
}

// IndexSupersede adds the index that the reconciler needs to the cache.
func IndexSupersede(ctx context.Context, indexer client.FieldIndexer) error {
	return indexer.IndexField(ctx, &v1alpha1.WorkflowRun{}, SupersedeIndex, func(object client.Object) []string {
		if run, ok := object.(*v1alpha1.WorkflowRun); ok && supersedeValue(run) != "" {
			return []string{supersedeValue(run)}
		}
		return nil
	})
}

// sameSupersede returns the runs in the cache whose spec.supersede has the same value as that of a run.
func (r *WorkflowRunReconciler) sameSupersede(ctx context.Context, run *v1alpha1.WorkflowRun) []v1alpha1.WorkflowRun {
	if run.Status.Supersede == nil {
		return nil
	}
	var runs v1alpha1.WorkflowRunList
	err := r.Client.List(ctx, &runs, client.InNamespace(run.Namespace), client.MatchingFields{SupersedeIndex: supersedeValue(run)}, client.UnsafeDisableDeepCopy)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot look for runs that supersede each other")
	}
	return runs.Items
}

// successor returns the newest run that supersedes a run, or the zero Successor.
func (r *WorkflowRunReconciler) successor(ctx context.Context, run *v1alpha1.WorkflowRun) facts.Successor {
	newest, others := run, r.sameSupersede(ctx, run)
	for i := range others {
		if others[i].Name != run.Name && compareCreation(&others[i], newest) > 0 {
			newest = &others[i]
		}
	}
	if newest == run {
		return facts.Successor{}
	}
	return facts.Successor{Run: newest.Name, Value: supersedeValue(newest)}
}

// compareCreation orders runs that have status.supersede, the oldest first.
func compareCreation(a, b *v1alpha1.WorkflowRun) int {
	// Versions that cannot be compared count as equal.
	byVersion, _ := resourceversion.CompareResourceVersion(a.Status.Supersede.FirstVersion, b.Status.Supersede.FirstVersion)
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), byVersion, strings.Compare(a.Name, b.Name))
}

// OnRunEvent returns the runs to wake because one more run shows their value of spec.supersede. before may be nil.
func (r *WorkflowRunReconciler) OnRunEvent(ctx context.Context, before, run *v1alpha1.WorkflowRun) (wake []types.NamespacedName) {
	if before != nil && before.UID == run.UID && supersedeValue(before) == supersedeValue(run) {
		return nil
	}
	others := r.sameSupersede(ctx, run)
	for i := range others {
		if !others[i].Status.Phase.Finished() {
			wake = append(wake, client.ObjectKeyFromObject(&others[i]))
		}
	}
	return wake
}

func (r *WorkflowRunReconciler) supersedeSource(manager ctrl.Manager) source.Source {
	type run = *v1alpha1.WorkflowRun
	onEvent := func(ctx context.Context, before, after run, q queue) {
		for _, key := range r.OnRunEvent(ctx, before, after) {
			q.Add(ctrl.Request{NamespacedName: key})
		}
	}
	return source.Kind(manager.GetCache(), &v1alpha1.WorkflowRun{}, handler.TypedFuncs[run, ctrl.Request]{
		CreateFunc: func(ctx context.Context, e event.TypedCreateEvent[run], q queue) {
			if !e.IsInInitialList { // the controller begins with every run
				onEvent(ctx, nil, e.Object, q)
			}
		},
		UpdateFunc: func(ctx context.Context, e event.TypedUpdateEvent[run], q queue) {
			onEvent(ctx, e.ObjectOld, e.ObjectNew, q)
		},
	})
}
