package admit

import (
	"cmp"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// queueShare is how many requests for the same locks a run has waiting at once, unless their limit is higher. Further
// items ask as those are granted, so that a fan-out neither fills the lock table nor puts all its items before other runs.
const queueShare = 16

// Locks keeps work out of the queue until it holds its locks. The run, each group and each task asks when
// the walk over the steps comes to it, and Release then ends the requests that nothing needs any more.
type Locks struct {
	w     *run.Writer
	queue *Queue
	// asked holds the holders that this walk has come to.
	asked map[record.TaskID]asking
	// putOff says that a holder has not asked, because the run has its share of that queue.
	putOff bool
}

// asking is how a walk has asked for a holder's locks.
type asking struct {
	held bool
	// recheck says that a check needs them again, although the holder may have ended.
	recheck bool
}

// NewLocks returns the locks of one decision.
func NewLocks(w *run.Writer, queue *Queue) *Locks { return &Locks{w: w, queue: queue} }

// Acquire takes up the grants in the lock table. It comes before anchors are watched, since a grant makes them due.
func (l *Locks) Acquire() {
	for _, request := range l.w.State.Locks.Open {
		if !request.Acquired && !request.Inherited && l.granted(request) && !l.w.State.Halted() {
			l.w.Emit(&record.LockAcquired{Holder: request.Holder, Waited: l.w.Clock.Now.Sub(request.RequestedAt)})
		}
	}
}

func (l *Locks) granted(request *record.LockRequest) bool {
	return l.w.Facts.Locks.Standings[request.ID].Granted
}

// Restart forgets what the steps have asked for, before they are walked again.
func (l *Locks) Restart() {
	for holder := range l.asked {
		if holder.Step != "" {
			delete(l.asked, holder)
		}
	}
}

// HoldRun reports whether the run holds its own locks, and asks for them if it does not.
func (l *Locks) HoldRun() bool {
	state := l.w.State
	if len(l.w.Accepted.Locks) == 0 || state.Outcome != nil {
		return true
	}
	request := record.LockRequested{Locks: l.w.Accepted.Locks}
	if state.StartedAt.IsZero() && state.LastResume+state.LastWake == 0 {
		request.Created = l.w.Object.CreationTimestamp.UTC()
	}
	return l.hold(request, false)
}

// Hold reports whether a task of a step or of a group holds its locks, and asks for them if it does not.
// The error is a hold, or says that facts are lacking.
func (l *Locks) Hold(step *graph.Step, t *expand.Task) (bool, error) { return l.holdFor(step, t, nil) }

// HoldAgain is Hold for a check that runs again because the step waiter needs its pass. The check also needs the
// locks of the groups around it, which may have ended.
func (l *Locks) HoldAgain(check *graph.Step, t *expand.Task, waiter *graph.Step) (bool, error) {
	for _, scope := range slices.Backward(slices.Collect(check.Scope.Outward())) {
		if scope.Group == nil || len(scope.Group.Locks) == 0 {
			continue
		}
		item, err := l.w.Expand.TaskOf(scope)
		if err != nil {
			return false, err
		}
		if held, err := l.holdFor(scope.Group, item, waiter); !held {
			return false, err
		}
	}
	return l.holdFor(check, t, waiter)
}

// Keep keeps the request of a task that is ready but cannot start yet, if it has one.
func (l *Locks) Keep(task record.TaskID) {
	if l.w.State.Locks.Of(task) != nil {
		l.note(task, asking{})
	}
}

func (l *Locks) note(holder record.TaskID, how asking) {
	if l.asked == nil {
		l.asked = map[record.TaskID]asking{}
	}
	l.asked[holder] = how
}

// holderOf returns who holds the locks of a task. A loop holds them through all its passes.
func holderOf(step *graph.Step, item string) record.TaskID {
	if step.ForEach == nil {
		item = ""
	}
	return record.TaskID{Step: step.Name, Item: item}
}

// holdFor does the work of Hold and HoldAgain. waiter is the step for which a check runs again, or nil.
func (l *Locks) holdFor(step *graph.Step, t *expand.Task, waiter *graph.Step) (bool, error) {
	if len(step.Locks) == 0 {
		return true, nil
	}
	holder, locks := holderOf(step, t.ID.Item), &l.w.State.Locks
	if before, asked := l.asked[holder]; asked && waiter != nil {
		return before.held, nil
	}
	// A waiter does not count against parallelism, since the holder may need the room. But a fan-out asks only for as many items as could start.
	if step.Group == nil && step.ForEach != nil && locks.Of(holder) == nil && locks.Waiting(step.Name) >= l.queue.Room(step) {
		return false, nil
	}
	claims, err := l.w.Expand.Locks(t)
	if err != nil {
		return false, err
	}
	if l.hold(record.LockRequested{Holder: holder, Locks: claims, Within: l.around(step, waiter)}, waiter != nil) {
		return true, nil
	}
	if request := locks.Of(holder); request != nil && l.w.Facts.Locks.AsOf >= locks.ChangedAt {
		if cycle := l.w.Facts.Locks.Standings[request.ID].Deadlock; cycle != "" {
			delete(l.asked, holder)
			return false, &hold.Hold{Reason: v1alpha1.ReasonDeadlock, Cause: "is in a deadlock: " + phrase.Excerpt(cycle, phrase.MaxMessage/2) +
				". Give one of the runs up, or edit the locks so that one scope asks for all of them, and then resume"}
		}
	}
	return false, nil
}

// around returns the ids of the requests of the scopes around some steps. A step may be nil.
func (l *Locks) around(steps ...*graph.Step) (ids []int64) {
	for _, step := range steps {
		if step == nil {
			continue
		}
		for scope := range step.Scope.Outward() {
			var holder record.TaskID
			if scope.Group != nil {
				holder = holderOf(scope.Group, scope.Item)
			}
			if request := l.w.State.Locks.Of(holder); request != nil && request.Acquired {
				ids = append(ids, request.ID)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// hold makes a request unless the holder has one that will do, and reports whether it is granted.
func (l *Locks) hold(wanted record.LockRequested, recheck bool) bool {
	state := l.w.State
	if open := state.Locks.Of(wanted.Holder); open != nil && !suffices(open, wanted) {
		if len(open.Running) > 0 {
			return false // the end of those attempts wakes the run
		}
		l.release(open, nil)
	}
	if state.Locks.Of(wanted.Holder) == nil {
		if state.Halted() {
			return false
		}
		if state.Locks.WaitingLike(&wanted) >= shareOf(wanted.Locks) {
			l.putOff = true
			return false
		}
		l.w.Emit(&wanted)
	}
	request := state.Locks.Of(wanted.Holder)
	held := request.Acquired && l.granted(request)
	l.note(wanted.Holder, asking{held: held, recheck: recheck})
	return held
}

func shareOf(claims []v1alpha1.LockClaim) int {
	smallest := slices.MinFunc(claims, func(a, b v1alpha1.LockClaim) int { return cmp.Compare(a.Limit, b.Limit) })
	return max(queueShare, int(smallest.Limit))
}

// suffices reports whether an open request is as good as the one that is wanted. A holder does not lose
// its locks over a change of their limits.
func suffices(open *record.LockRequest, wanted record.LockRequested) bool {
	if open.Acquired {
		return !open.Inherited && slices.EqualFunc(open.Locks, wanted.Locks, func(a, b v1alpha1.LockClaim) bool { return a.LockID == b.LockID })
	}
	return !open.Inherited && slices.Equal(open.Locks, wanted.Locks) && slices.Equal(open.Within, wanted.Within)
}

// Waits returns what the requests that are not granted wait for, and whether any will be without a resume.
func (l *Locks) Waits() (waits run.Waits, goesOn bool) {
	known := l.w.Facts.Locks
	for _, request := range l.w.State.Locks.Open {
		standing, listed := known.Standings[request.ID]
		if standing.Granted || request.Inherited || l.w.State.Halted() {
			continue
		}
		if goesOn = goesOn || !standing.OnOwnRun || len(l.w.State.Pauses) == 0; !listed {
			standing.Obstacle = "lock " + request.Locks[0].String() + ", and is not in its queue yet: " + cmp.Or(known.Fault, "the namespace's lock table is full")
			l.w.Clock.Poll(request.RequestedAt)
		}
		subject := "The run"
		if request.Holder.Step != "" {
			subject = hold.Subject(request.Path())
		}
		if len(waits) == 0 { // status shows one
			waits.Add(v1alpha1.ReasonWaitingForLock, "%s waits for %s", subject, phrase.Clip(standing.Obstacle, 2*phrase.MaxCause))
		}
	}
	return waits, goesOn
}

// DescribeHeld says which locks a run holds, for someone who reads one of its pauses. It is empty if there are none.
func DescribeHeld(state *record.State) string {
	var names []string
	for _, request := range state.Locks.Open {
		for _, claim := range request.Locks {
			if request.Acquired {
				names = append(names, phrase.Printable(claim.String()))
			}
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "The run holds lock " + phrase.Names(slices.Compact(slices.Sorted(slices.Values(names)))) + ", for which others may be waiting."
}
