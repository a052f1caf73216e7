// Package locktable holds the rules by which the locks of a namespace are granted. It is pure.
//
// Leader election does not fence, so two managers may decide at once. Three rules keep a lock within its limit:
//
//   - All requests of a namespace are in one object, and a grant is a compare-and-swap of that.
//   - A request is in its run's journal before it enters the table.
//   - It leaves the table only after the journal has released it. A manager that still believes in the grant
//     cannot journal a start, since its next checkpoint has been taken.
//
// So a copy of the table, however old, is good enough to start work by.
package locktable

import (
	"cmp"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Request is an entry of the table.
type Request = v1alpha1.LockRequest

// Table is one version of a namespace's requests. It never changes, and the zero Table is empty.
type Table struct {
	Requests []Request

	queues map[v1alpha1.LockID]*Queue
	byRun  map[string][]*Request
	// holders includes the requests that are unconfirmed.
	holders, waiters []*Request
	// around maps a waiter to the holders that cannot end until it is granted.
	around map[*Request][]*Request
	// deadlock holds the waits that form a cycle, if any do.
	deadlock cycle
}

// Queue is the holders and the waiters of one lock, in the order of asking.
type Queue struct {
	v1alpha1.LockID
	// Limit is the smallest that any of them gives.
	Limit            int32
	Holders, Waiters []*Request
}

// New returns the table with these requests, which it keeps.
func New(requests []Request) *Table {
	t := index(requests)
	t.deadlock = t.findDeadlock()
	return t
}

func index(requests []Request) *Table {
	t := &Table{Requests: requests, queues: map[v1alpha1.LockID]*Queue{}, byRun: map[string][]*Request{}, around: map[*Request][]*Request{}}
	for i := range requests {
		request := &requests[i]
		if t.byRun[request.Run] = append(t.byRun[request.Run], request); request.State == v1alpha1.LockWaiting {
			t.waiters = append(t.waiters, request)
		} else {
			t.holders = append(t.holders, request)
		}
		for _, claim := range request.Locks {
			t.enqueue(request, claim)
		}
	}
	for _, waiter := range t.waiters {
		for _, position := range waiter.Within {
			if holder := t.find(waiter.Run, waiter.Journal, position); holder != nil && holder.State == v1alpha1.LockHeld {
				t.around[waiter] = append(t.around[waiter], holder)
			}
		}
	}
	return t
}

func (t *Table) enqueue(request *Request, claim v1alpha1.LockClaim) {
	queue := t.queues[claim.LockID]
	if queue == nil {
		queue = &Queue{LockID: claim.LockID, Limit: claim.Limit}
		t.queues[claim.LockID] = queue
	}
	if queue.Limit = min(queue.Limit, claim.Limit); request.State == v1alpha1.LockWaiting {
		queue.Waiters = append(queue.Waiters, request)
	} else {
		queue.Holders = append(queue.Holders, request)
	}
}

// Of returns the requests that runs of a name have made.
func (t *Table) Of(run string) []*Request { return t.byRun[run] }

func (t *Table) find(run, journal string, position int64) *Request {
	requests := t.byRun[run]
	if i := slices.IndexFunc(requests, func(r *Request) bool { return r.Position == position && r.Journal == journal }); i >= 0 {
		return requests[i]
	}
	return nil
}

// Queues returns the queue of each lock that is held or waited for, by name and key.
func (t *Table) Queues() []*Queue {
	return slices.SortedFunc(maps.Values(t.queues), func(a, b *Queue) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Key, b.Key)) })
}
