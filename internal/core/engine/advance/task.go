package advance

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/memoize"
	"github.com/reprise-dev/reprise/internal/core/engine/sources"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// standing is where a task stands after it has been advanced. With none of its fields set, it is done.
type standing struct {
	// busy says that it runs, or will go on by itself. If it is also fetching, it only waits for a result to be fetched.
	busy, fetching bool
	// ready says that an attempt may start.
	ready bool
	held  *hold.Hold
}

func (p *pass) advanceTask(l *expand.Layout, t *expand.Task) (standing, error) {
	task := p.State.Task(t.ID)
	if task.Result != nil {
		return standing{}, nil
	}
	if task.Running() || p.awaitsSuperseded(task) || (task.PossibleEffect != nil && task.PossibleEffect.End == nil) {
		return standing{busy: true}, nil
	}
	switch found, err := p.takeFromSource(l, t); {
	case errors.Is(err, facts.ErrPostponed):
		return standing{busy: true}, nil
	case errors.Is(err, facts.ErrWanted) && !p.Facts.Exhausted:
		// The other items say what they want too, so that a long fan-out is not decided once for each.
		// A look-up may miss and is not free, so there are only as many at once as there could be attempts.
		return standing{busy: true, fetching: l.Step.Memoize == nil}, nil
	case errors.Is(err, sources.ErrImageUnknown):
		return p.identifyImage(t)
	case found || err != nil:
		return standing{}, err
	case l.Step.Ask != nil:
		return p.ask(l, t)
	case task.Refused() && l.Step.Check != nil:
		return p.afterRefusal(l, task)
	case task.Review.Fixing && task.Last == nil:
		if held, err := checks.FutileFix(p.View, l, t); held != nil || err != nil {
			return standing{held: held}, err
		}
	}
	return p.attempt(l, t, task)
}

// attempt offers a task's next attempt, if it may have one now.
func (p *pass) attempt(l *expand.Layout, t *expand.Task, task *record.Task) (now standing, err error) {
	if now.ready = true; task.PossibleEffect != nil {
		if now, err = p.settleEffect(l, t); err != nil {
			return now, err
		}
	}
	if now.ready {
		now = p.retry(l.Step, t.ID)
	}
	if now.held != nil && now.held.Reason == v1alpha1.ReasonStepFailed && l.Step.AllowFailure && !task.Last.End.Unsaved {
		return standing{}, p.resolve(l, t, &sources.Result{Origin: v1alpha1.OriginFailed}, nil)
	}
	if now.ready || now.busy {
		p.expect(l.Step)
	}
	if !now.ready {
		return now, nil
	}
	if p.Queue.Room(l.Step) <= 0 || p.awaitsOldPod(task) {
		p.Locks.Keep(t.ID)
		return now, nil
	}
	return p.offer(l, t, task)
}

// offer makes a job of a task that is ready, once what must come before it has.
func (p *pass) offer(l *expand.Layout, t *expand.Task, task *record.Task) (standing, error) {
	now, input := standing{ready: true}, p.Expand.InputOf(l, t)
	key, err := p.Expand.Key(l, t)
	if err != nil {
		return now, err
	}
	step, _ := p.Expand.StepFor(t) // the key rests on it
	if (len(step.Set) > 0 || step.InHook()) && len(step.Requires) > 0 {
		// It was not probed with the other steps, before the run began.
		if found, err := p.probeWith(step, t.ID.As(record.RoleProbe)); !found {
			if held := hold.From(err); held != nil {
				now, err = standing{held: held}, nil
			}
			return now, err
		}
	}
	// Checks come before locks, which they may need themselves. Anchors come after, since the last holder may have moved them.
	if step.Effect && !p.prove(l.Step, input) {
		return now, nil
	}
	if held, err := p.Locks.Hold(l.Step, t); !held {
		return now, err
	}
	if step.Effect && !p.upToDate(l, t) {
		return now, nil
	}
	memoized, err := memoize.Start(p.View, step, t)
	if err != nil {
		return now, err
	}
	return now, p.offerWithServices(step, record.Started{
		Task: t.ID, Key: key, Basis: input.From, Input: input.Files, Files: *cmp.Or(task.NextFiles, &input.Files), Effect: step.Effect,
		Home: p.State.HomeFor(t.ID, step.KeepHome, input.From, p.lastWithHome(l, t.Previous)), Memo: memoized,
	})
}

// retry says where a task stands under its step's retry policy and budget.
func (p *pass) retry(step *graph.Step, id record.TaskID) standing {
	now := lifecycle.Of(p.State, id, "", step.Retry, p.Clock)
	if now.Phase == lifecycle.Ready || now.Phase == lifecycle.BackingOff {
		if held := admit.OverBudget(p.View, step, id); held != nil {
			return standing{held: held}
		}
	}
	switch now.Phase {
	case lifecycle.Ready:
		return standing{ready: true}
	case lifecycle.Failed:
		return standing{held: lifecycle.HoldOf(p.State.Task(id))}
	case lifecycle.BackingOff:
		p.Waits.Add(v1alpha1.ReasonWaitingToRetry, "Step %s failed (%s), and starts attempt %d of %d at %s",
			id, now.Last.End.Message, p.State.Task(id).Failures+1, step.Retry.Attempts, now.RetryAt.Format(time.RFC3339))
	default:
	}
	return standing{busy: true}
}

// takeFromSource gives a task the result of the first source that has one, and reports whether one had.
func (p *pass) takeFromSource(l *expand.Layout, t *expand.Task) (found bool, _ error) {
	for _, source := range p.sources {
		result, err := source.Lookup(l, t)
		if miss, missed := errors.AsType[*sources.MissError](err); missed {
			p.Emit(&miss.MemoMissed)
		} else if err != nil {
			return false, err
		}
		if result != nil {
			return true, p.resolve(l, t, result, p.State.Task(t.ID).NextFiles)
		}
	}
	return false, nil
}

// resolve gives a task a result that no attempt's success did. Its changes are made on saved, or else on its input.
func (p *pass) resolve(l *expand.Layout, t *expand.Task, result *sources.Result, saved *content.Ref) (err error) {
	input := p.Expand.InputOf(l, t)
	files := *cmp.Or(saved, &input.Files)
	for _, change := range result.Changes {
		if files, err = p.Trees.Apply(l, t.ID, files, change); err != nil {
			return err
		}
	}
	key, err := p.Expand.Key(l, t)
	if err != nil {
		return err
	}
	event := resolved(input, t.ID, result.Origin, key)
	event.Files, event.Outputs, event.Source = files, result.Outputs, result.Source
	event.Home, event.Memo = result.Home, result.Memo
	p.Emit(event)
	return nil
}

// awaitsSuperseded reports whether an invalidated task has to wait for discarded attempts to end.
func (p *pass) awaitsSuperseded(task *record.Task) bool {
	return task.Round > 0 && task.Last == nil && slices.ContainsFunc(p.State.Running, func(attempt *record.Attempt) bool { return attempt.Superseded })
}

// awaitsOldPod reports whether the pod of an attempt that was cut short is still on its way out.
// What it holds, such as a volume or a lock, would be in the next attempt's way.
func (p *pass) awaitsOldPod(task *record.Task) bool {
	if task.Last == nil || (task.Last.End.Reason != v1alpha1.ReasonInterrupted && !task.Last.Stopping) {
		return false
	}
	pod := p.Facts.PodOf(task.Last)
	if pod.Ended(p.Clock) {
		return false
	}
	p.Waits.Add(v1alpha1.ReasonProgressing, "Step %s waits for its old pod %s to end", task.ID, pod.Name)
	return true
}

// offerAs offers an attempt in another role than the task's own work, with the same settings.
func (p *pass) offerAs(t *expand.Task, start record.Started) error {
	step, err := p.Expand.StepFor(t)
	if err != nil {
		return err
	}
	return p.offerWithServices(step, start)
}

// offerWithServices offers an attempt once the services that it needs are ready.
func (p *pass) offerWithServices(step *graph.Step, start record.Started) error {
	ready, err := p.Services.Ready(step, start.Task.Role)
	if ready {
		return p.Queue.Offer(step, start)
	} else if err == nil {
		p.Queue.Reserved++
	}
	return err
}
