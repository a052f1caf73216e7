package controllers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/engine"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/lookup"
)

// loadedRun is a journal and the state that it has come to.
type loadedRun struct {
	owner   types.UID
	journal *journal.Stored
	engine  *engine.Run
	// broken is set if the state is that of only part of the journal.
	broken    *facts.Break
	templates readTemplates
	// fullAudit holds the progress of spec.verify: Full, which can take more than one reconcile.
	fullAudit audit.Full
}

// pass is a committed decision and the facts that it was made on.
type pass struct {
	*loadedRun
	known    *facts.Facts
	decision *engine.Decision
	// events holds those of every round of deciding. The first committed of them are in the journal.
	events    []record.Event
	committed int
	// spent is the run's spend before them.
	spent map[string]float64
	// starting says that a pod is worth another look soon.
	starting bool
	// kept says that the journal was loaded by an earlier reconcile.
	kept bool
}

// decide observes a run, has the engine decide, and commits. It returns nil for an outdated object.
func (r *WorkflowRunReconciler) decide(ctx context.Context, run *v1alpha1.WorkflowRun, loaded *loadedRun) (*pass, error) {
	key := client.ObjectKeyFromObject(run)
	gate := r.gate(run)
	ctx = journal.WithGate(ctx, gate)
	kept := loaded != nil && loaded.owner == run.UID
	if !kept {
		err := gate(leastSize(&run.Status))
		if err != nil {
			return nil, err
		}
		if loaded, err = r.load(ctx, run); err != nil {
			return nil, err
		}
	}
	if current, err := r.mayDecide(ctx, run, loaded); !current {
		return nil, err
	}
	if !kept && loaded.broken == nil && loaded.engine.State().HasWork() {
		saveHead(ctx, loaded.journal) // the last manager may have ended before it could
	}
	// Pods are read before calls: a runner reports before it ends, so its end is never seen first.
	observed, err := r.Fleet.Observe(ctx, run, loaded.engine.State().BoundPods())
	if err != nil {
		return nil, err
	}
	p := &pass{loadedRun: loaded, kept: kept, starting: observed.Starting, spent: maps.Clone(loaded.engine.State().Spend), known: &facts.Facts{
		Now: time.Now().UTC().Truncate(time.Millisecond), Pods: observed.Pods, CreateFailures: observed.CreateFailures,
		ShortOfRoom: r.Fleet.ShortOfRoom(run.Namespace), PastDurations: r.durations.recall(run),
		Calls: r.Inbox.Calls(key), StoreFault: r.Inbox.StoreFault(key), TakeOvers: r.Store.TakeOvers(), Break: loaded.broken, Answers: facts.NewAnswers(),
		Successor:       r.successor(ctx, run),
		NamesUnverified: r.NamesUnverified,
		UIURL:           r.UIURL,
		Locks:           r.knownLocks(loaded),
	}}
	r.recallTemplates(run, loaded.templates, &p.known.Answers)
	var stopped error
	p.decision, err = facts.Resolve(p.known, r.answerer(ctx, run, p), func() (*engine.Decision, *facts.Wants) {
		if p.decision, stopped = r.compute(ctx, run, p); stopped != nil {
			return nil, &facts.Wants{}
		}
		p.events = append(p.events, p.decision.Events...)
		return p.decision, &p.decision.Wants
	})
	if err = cmp.Or(err, stopped); err == nil {
		err = r.commit(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	loaded.templates = readTemplates{run.Generation, p.known.Templates}
	return p, p.confirm(ctx, run)
}

// mayDecide reports whether an object from the cache is no older than what its journal knows. Nothing
// orders two objects of one name, so the API server is asked before one takes the other's journal.
func (r *WorkflowRunReconciler) mayDecide(ctx context.Context, run *v1alpha1.WorkflowRun, loaded *loadedRun) (bool, error) {
	if owner := loaded.engine.State().Owner; owner != "" && owner != run.UID {
		return r.isCurrent(ctx, run)
	}
	return !loaded.engine.Outdated(run), nil
}

// confirm makes sure that a decision which has written nothing rests on the whole journal. Otherwise
// it could hand out an attempt that has ended, turn away the report of one that it does not know, or
// rest in a pause that is over.
func (p *pass) confirm(ctx context.Context, run *v1alpha1.WorkflowRun) error {
	binding := len(p.decision.Replies)+len(p.decision.Delete) > 0 || (len(p.known.Calls) > 0 && p.decision.Status.Phase.Finished())
	behind := run.Status.Head != nil && run.Status.Head.Sequence > p.journal.Tail && !p.engine.Broken(p.known)
	switch {
	case len(p.events) > 0:
	case binding || behind:
		return p.journal.Latest(ctx)
	case p.kept && p.decision.Status.Phase == v1alpha1.PhasePaused:
		// If this read fails, the next resync makes up for it.
		if err := p.journal.Latest(ctx); errors.Is(err, journal.ErrOvertaken) {
			return err
		}
	}
	return nil
}

func (r *WorkflowRunReconciler) load(ctx context.Context, run *v1alpha1.WorkflowRun) (*loadedRun, error) {
	stored, state, err := journal.Open(ctx, r.Reader, r.Store, client.ObjectKeyFromObject(run), run.Status.Head)
	broken, err := lookup.Break(stored.Journal, err)
	if err != nil {
		return nil, err
	}
	if state.Owner != run.UID {
		if err := stored.Store.Unmark(ctx, orphanMark); err != nil {
			return nil, err
		}
	}
	return &loadedRun{owner: run.UID, journal: stored, engine: engine.New(state), broken: broken}, nil
}

// commit appends the events of a pass that are not in the journal yet.
func (r *WorkflowRunReconciler) commit(ctx context.Context, p *pass) error {
	events := p.events[p.committed:]
	p.committed = len(p.events)
	if len(events) == 0 {
		return nil
	}
	summary := p.engine.State().Summarize(events)
	ctrl.LoggerFrom(ctx).V(1).Info("Committing", "sequence", p.journal.Tail+1, "summary", summary)
	return p.journal.Commit(ctx, r.Client, record.Commit{Time: p.known.Now, Events: events}, summary)
}
