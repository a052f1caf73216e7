package controllers

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

// answerTimeout keeps a store that hangs from holding a worker for good.
const answerTimeout = 5 * time.Minute

// answerer answers the wants of a pass. If the store fails, the engine decides with the facts that it has.
func (r *WorkflowRunReconciler) answerer(ctx context.Context, run *v1alpha1.WorkflowRun, p *pass) facts.Answerer {
	return func(wants *facts.Wants, _ *facts.Answers) error {
		if wants.Writes() {
			if err := r.commit(ctx, p); err != nil {
				return err
			}
		}
		if wants.Locks {
			r.answerLocks(ctx, p)
		}
		if err := r.answer(ctx, run, p); journal.IsDamage(err) || errors.Is(err, errLaneTaken) {
			return err
		} else if err != nil {
			p.known.Exhausted, p.known.StoreFault = true, err.Error()
		}
		return nil
	}
}

// answer finds out what a pass's decision wants to know.
func (r *WorkflowRunReconciler) answer(ctx context.Context, run *v1alpha1.WorkflowRun, p *pass) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	wants := &p.decision.Wants
	// Wants are answered in order, so that the same failure of the store leaves the same ones unanswered.
	for _, effect := range slices.Sorted(maps.Keys(wants.Marks)) {
		stored, err := p.journal.MarkStart(ctx, effect, wants.Marks[effect])
		if err != nil {
			return err
		}
		p.known.Marks[effect] = stored
	}
	sources := lookup.Sources{API: r.Reader, Namespace: run.Namespace, Blobs: p.journal.Blobs(), FullAudit: &p.fullAudit}
	sources.Entries = cacheindex.ForRun{Index: r.Cache, Namespace: run.Namespace, Blobs: p.journal.Blobs()}
	if wants.ChainVerified {
		if err := p.journal.Verify(ctx); err != nil {
			return err
		}
		p.known.ChainVerified = true
	}
	for _, attempt := range slices.Sorted(maps.Keys(wants.Pasts)) {
		past, err := p.journal.StateAt(ctx, int64(attempt))
		if err != nil {
			return err
		}
		p.known.Pasts[attempt] = past
	}
	if wants.Inheritance != nil {
		var err error
		if p.known.Inheritance, err = r.inherit(ctx, run, *wants.Inheritance, p.journal.Blobs()); err != nil {
			p.known.Inheritance = nil
			return err
		}
	}
	r.templates.add(client.ObjectKeyFromObject(run), wants.Templates)
	return sources.Answer(ctx, wants, &p.known.Answers)
}

// inherit reads a run's parent, whose object may be gone.
func (r *WorkflowRunReconciler) inherit(ctx context.Context, run *v1alpha1.WorkflowRun, pinned graph.Pinned, into *store.Area) (*facts.Inheritance, error) {
	key, object := types.NamespacedName{Namespace: run.Namespace, Name: run.Spec.Parent.Name}, &v1alpha1.WorkflowRun{}
	if err := r.Reader.Get(ctx, key, object); client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	parent, state, err := journal.Open(ctx, r.Reader, r.Store, key, object.Status.Head)
	if journal.IsDamage(err) {
		return facts.NoInheritance(v1alpha1.ReasonQuarantined, key.Name, "cannot be trusted: %v. Restore it and the run goes on by itself", err), nil
	} else if err != nil {
		return nil, err
	}
	sources := lookup.Sources{API: r.Reader, Namespace: run.Namespace, Blobs: store.Limited{Area: into}}
	inheritance, err := sources.Inherit(ctx, run, pinned, state, parent.Blobs(), time.Now())
	if over, ok := errors.AsType[*store.LimitError](err); ok {
		// The figures that change are left out, since each new message would be a new pause.
		return facts.NoInheritance(v1alpha1.ReasonStoreLimit, key.Name, "cannot be copied within the namespace's limit of %s in the store. "+
			"See kubectl reprise du, and the run goes on by itself once there is room", phrase.Bytes(over.Limit)), nil
	}
	return inheritance, err
}
