package admit

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Release ends the requests that nothing needs any more. If any of the others waits, it asks for the
// lock table to be told of the changes, since the answer may be a grant.
func (l *Locks) Release() {
	state := l.w.State
	if len(state.Locks.Open) == 0 {
		return
	}
	// A walk that lacked facts may not have come to all that would ask.
	walked, preparing := !l.w.Facts.Wants.Any(), l.preparing()
	for _, request := range slices.Clone(state.Locks.Open) {
		over := request.Inherited || state.Outcome != nil
		if len(request.Running) == 0 && (over || (walked && !l.needed(request, preparing))) {
			l.release(request, nil)
		}
	}
	waits := l.putOff || slices.ContainsFunc(state.Locks.Open, func(request *record.LockRequest) bool { return !l.granted(request) })
	if waits && l.w.Facts.Locks.AsOf < state.Locks.ChangedAt {
		l.w.Facts.Wants.Locks = true
	}
}

// release ends a request. lost holds attempts that may still run, besides those that the request knows of.
func (l *Locks) release(request *record.LockRequest, lost []*record.Attempt) {
	released := &record.LockReleased{Holder: request.Holder, Withdrawn: !request.Acquired}
	for _, attempt := range slices.Concat(request.MayLive, lost) {
		released.MayLive = append(released.MayLive, v1alpha1.LockPod{Name: attempt.Runner.Pod, UID: attempt.Runner.UID, Node: attempt.Runner.Node})
	}
	l.w.Emit(released)
}

// needed reports whether to keep a request under which no attempt runs.
func (l *Locks) needed(request *record.LockRequest, preparing bool) bool {
	state, holder := l.w.State, request.Holder
	if !l.w.Accepted.Runnable() {
		return request.Acquired
	}
	if l.Unsettled(holder) {
		return true
	}
	how, asked := l.asked[holder]
	step := l.w.Accepted.Step(holder.Step)
	switch {
	case holder.Step == "":
		return len(l.w.Accepted.Locks) > 0 && (request.Acquired || (asked && !state.Halted()))
	case step == nil || len(step.Locks) == 0 || holderOf(step, holder.Item) != holder:
		return false
	case step.Group != nil && request.Acquired && l.entered(step, holder.Item) && l.underWay(step, holder.Item) && !l.waitsAround(step):
		return true
	case state.Halted() || state.StepPause(holder.Step) != nil:
		return false
	case asked:
		return how.recheck || l.underWay(step, holder.Item)
	default:
		// Drift was found after its grant. The lock is kept through the sync and the rechecks, or the anchor could move again.
		return preparing && !request.Used && l.underWay(step, holder.Item)
	}
}

// Unsettled reports whether a holder keeps its locks until a person or a confirm script has said what became of an attempt.
func (l *Locks) Unsettled(holder record.TaskID) bool {
	state, request := l.w.State, l.w.State.Locks.Of(holder)
	if request == nil || !request.Acquired {
		return false
	}
	stillOpen := func(task record.TaskID) bool {
		step := l.w.Accepted.Step(task.Step)
		return step != nil && (task.Role == record.RoleRecheck || l.underWay(step, task.Item))
	}
	if effect := state.Task(holder).PossibleEffect; effect != nil && effect.End != nil && effect.End.Reason != "" && stillOpen(holder) {
		return true
	}
	return slices.ContainsFunc(request.MayLive, func(attempt *record.Attempt) bool {
		task := state.Task(attempt.Task)
		return task.Last == attempt && task.Unanswered() && stillOpen(attempt.Task)
	})
}

// underWay reports whether the run has come to a task, and neither that nor any group around it has ended.
func (l *Locks) underWay(step *graph.Step, item string) bool {
	if scope := step.Scope; scope.Group != nil && !l.underWay(scope.Group, scope.Item) {
		return false
	}
	state := l.w.State
	if _, reached := l.w.Expand.Basis(step); !reached || state.Result(step.Name) != nil || state.Task(record.TaskID{Step: step.Name, Item: item}).Result != nil {
		return false
	}
	if step.ForEach == nil {
		return true
	}
	layout, err := l.w.Expand.Layout(step)
	return err != nil || layout.Task(item) != nil
}

// entered reports whether the steps of a group's item, or of any pass of a loop, have been given their input.
func (l *Locks) entered(group *graph.Step, item string) bool {
	if group.Group.Loop != nil {
		return len(l.w.State.EnteredItems(group)) > 0
	}
	return l.w.State.ScopeInput(group.Inside(item)) != nil
}

// waitsAround reports whether a scope around a step waits for locks, as it may after an edit. What is inside must
// then hold none, or it could keep that scope waiting.
func (l *Locks) waitsAround(step *graph.Step) bool {
	return slices.ContainsFunc(l.w.State.Locks.Open, func(request *record.LockRequest) bool {
		return !request.Acquired && request.Holder.Step != step.Name && request.Covers(record.TaskID{Step: step.Name})
	})
}

// preparing reports whether a sync or a recheck runs, or is about to.
func (l *Locks) preparing() bool {
	prepares := func(task record.TaskID) bool { return task.Role == record.RoleSync || task.Role == record.RoleRecheck }
	return slices.ContainsFunc(l.queue.Jobs(), func(job *Job) bool { return prepares(job.Start.Task) }) ||
		slices.ContainsFunc(l.w.State.Running, func(attempt *record.Attempt) bool { return prepares(attempt.Task) })
}

// ReleaseAll ends the requests of a run that is deleted, each as soon as the pods of its attempts have ended.
func ReleaseAll(w *run.Writer) {
	locks := NewLocks(w, nil)
	for _, request := range slices.Clone(w.State.Locks.Open) {
		if slices.ContainsFunc(request.Running, func(attempt *record.Attempt) bool { return !w.Facts.PodOf(attempt).Ended(w.Clock) }) {
			continue
		}
		locks.release(request, slices.DeleteFunc(slices.Clone(request.Running), func(attempt *record.Attempt) bool { return w.Facts.PodOf(attempt).Exit != nil }))
	}
}
