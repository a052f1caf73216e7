package view

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// phaseDeleted stands for the phase of a run that is gone, and whose files are still kept.
const phaseDeleted v1alpha1.Phase = "Deleted"

// Usage is what a namespace holds in the store.
type Usage struct {
	protocol.NamespaceUsage
	Runs []RunUsage `json:"runs"`
}

// RunUsage is what a run holds in the store.
type RunUsage struct {
	protocol.RunUsage
	Phase v1alpha1.Phase `json:"phase"`
}

// Usage returns what a namespace holds in the store, or for an empty name what each one does.
func (s Source) Usage(ctx context.Context, namespace string) ([]Usage, error) {
	stored, err := s.StoreUsage(ctx, namespace)
	if err != nil {
		return nil, err
	}
	var runs v1alpha1.WorkflowRunList
	if err := s.API.List(ctx, &runs, client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	phases := map[types.NamespacedName]v1alpha1.Phase{}
	for i := range runs.Items {
		phases[client.ObjectKeyFromObject(&runs.Items[i])] = cmp.Or(runs.Items[i].Status.Phase, v1alpha1.PhasePending)
	}
	usages := make([]Usage, len(stored))
	for i, held := range stored {
		usages[i] = Usage{NamespaceUsage: held, Runs: make([]RunUsage, len(held.Runs))}
		for j, run := range held.Runs {
			usages[i].Runs[j] = RunUsage{run, cmp.Or(phases[types.NamespacedName{Namespace: held.Namespace, Name: run.Name}], phaseDeleted)}
		}
	}
	return usages, nil
}
