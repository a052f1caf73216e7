package controllers

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/content"
	"github.com/reprise-dev/reprise/internal/engine"
	"github.com/reprise-dev/reprise/internal/journal"
	"github.com/reprise-dev/reprise/internal/record"
	"github.com/reprise-dev/reprise/internal/store"
)

// loadedRun is a journal and the state that it has come to.
type loadedRun struct {
	owner   types.UID
	journal *journal.Journal
	engine  *engine.Run
	store   store.Run
}

func (l *loadedRun) blobs() *store.Journal { return l.store.Journal(l.journal.ID) }

// pass is a committed decision and the facts that it was made on.
type pass struct {
	*loadedRun
	facts    *engine.Facts
	decision *engine.Decision
	// events holds those of every round of deciding.
	events []record.Event
	// starting says that a pod is worth another look soon.
	starting bool
}

// decide observes a run, has the engine decide, and commits. It returns nil for an outdated object.
func (r *WorkflowRunReconciler) decide(ctx context.Context, run *v1alpha1.WorkflowRun, loaded *loadedRun) (*pass, error) {
	key := client.ObjectKeyFromObject(run)
	if loaded == nil || loaded.owner != run.UID {
		var err error
		if loaded, err = r.load(ctx, run); err != nil {
			return nil, err
		}
	}
	if loaded.engine.Outdated(run) {
		return nil, nil //nolint:nilnil // nothing to decide, and nothing wrong
	}
	// Pods are read before calls: a runner reports before it ends, so its end is never seen first.
	observed, err := r.Fleet.Observe(ctx, run, loaded.engine.State().Running)
	if err != nil {
		return nil, err
	}
	p := &pass{loadedRun: loaded, starting: observed.Starting, facts: &engine.Facts{
		Now: time.Now().UTC().Truncate(time.Millisecond), Pods: observed.Pods, Refusals: observed.Refusals,
		Calls: r.Inbox.Calls(key), StoreFault: r.Inbox.StoreFault(key), Answers: engine.NewAnswers(),
	}}
	for committed := 0; ; {
		p.decision = loaded.engine.Decide(run, p.facts)
		p.events = append(p.events, p.decision.Events...)
		done := !p.decision.Wants.Any() || p.facts.Exhausted
		if done || len(p.decision.Wants.Marks) > 0 {
			if err := r.commit(ctx, p, p.events[committed:]); err != nil || done {
				return p, err
			}
			committed = len(p.events)
		}
		if err := r.answer(ctx, run.Namespace, p); err != nil {
			p.facts.Exhausted, p.facts.StoreFault = true, err.Error()
		}
	}
}

func (r *WorkflowRunReconciler) load(ctx context.Context, run *v1alpha1.WorkflowRun) (*loadedRun, error) {
	stored := r.Store.Run(run.Namespace, run.Name)
	source := journal.Source{API: r.Reader, Blobs: func(id string) content.Reader { return stored.Journal(id) }}
	chain, state, err := source.Load(ctx, client.ObjectKeyFromObject(run), run.Status.Head)
	if err != nil {
		return nil, err
	}
	chain.Gateway = r.Gateway
	if state.Owner != run.UID {
		if err := stored.Unmark(ctx, orphanMark); err != nil {
			return nil, err
		}
	}
	return &loadedRun{owner: run.UID, journal: chain, engine: engine.New(state), store: stored}, nil
}

func (r *WorkflowRunReconciler) commit(ctx context.Context, p *pass, events []record.Event) error {
	if len(events) == 0 {
		return nil
	}
	return p.journal.Append(ctx, r.Client, p.blobs(), record.Commit{Time: p.facts.Now, Events: events}, p.engine.State().Summarize(events))
}
