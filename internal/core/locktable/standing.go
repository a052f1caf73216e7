package locktable

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// Standing is what the table says of one request.
type Standing struct {
	Granted bool
	// Obstacle names the lock that a waiter waits for, and who has it.
	Obstacle string
	// OnOwnRun says that it cannot be granted before its own run releases another request.
	OnOwnRun bool
	// Deadlock describes the cycle that the request has closed, if it has closed one.
	Deadlock string
}

// Standings returns, by position, where a journal's requests stand. Those that are unconfirmed are no longer the run's.
func (t *Table) Standings(run, journal string) map[int64]Standing {
	ownHolder := func(r *Request) bool { return r.Run == run && r.Journal == journal && r.State == v1alpha1.LockHeld }
	var onOwnRun []*Request
	if requests := t.Of(run); len(requests) > 1 && slices.ContainsFunc(requests, ownHolder) {
		onOwnRun = t.stuck(ownHolder, inOrder)
	}
	var standings map[int64]Standing
	for _, request := range t.Of(run) {
		if request.Journal != journal || request.State == v1alpha1.LockUnconfirmed {
			continue
		}
		standing := Standing{Granted: request.State == v1alpha1.LockHeld}
		if !standing.Granted {
			standing.Obstacle, standing.OnOwnRun = t.describeObstacle(request), slices.Contains(onOwnRun, request)
		}
		if request == t.deadlock.closedBy() {
			standing.Deadlock = t.deadlock.String()
		}
		if standings == nil {
			standings = map[int64]Standing{}
		}
		standings[request.Position] = standing
	}
	return standings
}

// Describe names a holder or a waiter, as in "run ci-7" or "step deploy of run ci-7".
func Describe(request *Request) string {
	if request.Step == "" {
		return "run " + request.Run
	}
	return "step " + request.Step + " of run " + request.Run
}

func (t *Table) describeObstacle(waiter *Request) string {
	const shown = 3
	full := slices.IndexFunc(waiter.Locks, func(claim v1alpha1.LockClaim) bool {
		return len(t.queues[claim.LockID].Holders) >= int(t.queues[claim.LockID].Limit)
	})
	if full < 0 {
		return t.describeEarlier(waiter)
	}
	queue := t.queues[waiter.Locks[full].LockID]
	var names []string
	for _, holder := range queue.Holders[:min(shown, len(queue.Holders))] {
		names = append(names, Describe(holder))
	}
	text := fmt.Sprintf("lock %s, which is held by %s", queue.LockID, phrase.Sample(names, len(queue.Holders)))
	if i := slices.IndexFunc(queue.Holders, func(r *Request) bool { return r.State == v1alpha1.LockUnconfirmed }); i >= 0 {
		text += ". " + DescribeUnconfirmed(queue.Holders[i])
	}
	return text
}

// describeEarlier tells what keeps a waiter from locks that all have free places.
func (t *Table) describeEarlier(waiter *Request) string {
	for _, claim := range waiter.Locks {
		if queue := t.queues[claim.LockID]; len(queue.Holders)+slices.Index(queue.Waiters, waiter) >= int(queue.Limit) {
			return fmt.Sprintf("lock %s, for which %s has asked first", queue.LockID, Describe(queue.Waiters[0]))
		}
	}
	return "lock " + waiter.Locks[0].String()
}

// DescribeUnconfirmed says why an unconfirmed request keeps its locks, and how to free them.
func DescribeUnconfirmed(request *Request) string {
	where := ""
	if len(request.Pods) > 0 {
		where = fmt.Sprintf(" in pod %s on node %s", request.Pods[0].Name, request.Pods[0].Node)
	}
	return fmt.Sprintf("Nobody saw the processes of run %s end%s. Make sure that they are gone, then run: kubectl reprise locks --release %[1]s", request.Run, where)
}

// Changes returns the runs that the change from before concerns. A run that has something to do maps to 0. One whose
// message only has to name a new holder maps to its place in the queue, so that the caller can spread those out.
func (t *Table) Changes(before *Table) map[string]int {
	runs := map[string]int{}
	for id, queue := range t.queues {
		if old := before.queues[id]; old == nil || !slices.EqualFunc(old.Holders, queue.Holders, same) {
			for place, waiter := range queue.Waiters {
				if known, listed := runs[waiter.Run]; !listed || place < known {
					runs[waiter.Run] = place
				}
			}
		}
	}
	for _, table := range []*Table{before, t} {
		for run := range table.byRun {
			if !slices.EqualFunc(before.byRun[run], t.byRun[run], same) {
				runs[run] = 0
			}
		}
	}
	if closer := t.deadlock.closedBy(); closer != nil {
		runs[closer.Run] = 0
	}
	return runs
}

// Equal reports whether the table has these very requests, in the same states.
func (t *Table) Equal(requests []Request) bool {
	return slices.EqualFunc(t.Requests, requests, func(a, b Request) bool { return same(&a, &b) })
}

func same(a, b *Request) bool {
	return a.Position == b.Position && a.Journal == b.Journal && a.State == b.State && slices.Equal(a.Locks, b.Locks) && slices.Equal(a.Pods, b.Pods)
}
