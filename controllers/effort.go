package controllers

import (
	"cmp"
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine"
)

// defaultAllowance is how many operations of expressions a reconcile begins before it leaves the rest to the next.
const defaultAllowance = 1_000_000

var errRunDeleted = errors.New("the run was deleted")

// untilDeleted returns a context that ends if the run is deleted, and a function to call when it is no longer needed.
func (r *WorkflowRunReconciler) untilDeleted(ctx context.Context, run *v1alpha1.WorkflowRun) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	r.deciding.Store(run.UID, cancel)
	return ctx, func() {
		r.deciding.Delete(run.UID)
		cancel(nil)
	}
}

// OnRunDeleted stops the decision that is being made for a run, if there is one.
func (r *WorkflowRunReconciler) OnRunDeleted(run client.Object) {
	if cancel, deciding := r.deciding.Load(run.GetUID()); deciding {
		cancel.(context.CancelCauseFunc)(errRunDeleted)
	}
}

// compute has the engine decide, in turn with other namespaces if that takes long. After an error the run's state is of no use.
func (r *WorkflowRunReconciler) compute(ctx context.Context, run *v1alpha1.WorkflowRun, p *pass) (decision *engine.Decision, _ error) {
	r.processors.Compute(ctx, run.Namespace, func(pace func() error) {
		p.known.Effort.Allowance, p.known.Effort.Pacer = cmp.Or(r.Allowance, defaultAllowance), pace
		decision = p.engine.Decide(run, p.known)
		p.known.Effort.Pacer = nil
	})
	return decision, context.Cause(ctx)
}
