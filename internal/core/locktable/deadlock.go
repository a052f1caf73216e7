package locktable

import (
	"fmt"
	"slices"
	"strings"
)

// wait is a waiter, a lock that is full, and one of that lock's holders.
type wait struct {
	waiter, holder *Request
	lock           *Queue
}

// cycle is a deadlock: the holder of each wait cannot end until the waiter of the next is granted. The waiter
// that asked last comes first.
type cycle []wait

// findDeadlock returns a cycle among the waiters that no order of granting could serve, or nil.
func (t *Table) findDeadlock() cycle {
	if len(t.around) == 0 {
		return nil
	}
	stuck := t.stuck(noHolder, aheadOfAll)
	if len(stuck) == 0 {
		return nil
	}
	inside := t.holdersAround(stuck)
	cannotEnd := func(holder *Request) bool { return inside[holder] != nil }
	taken := t.takenBy(cannotEnd)
	var path cycle
	for waiter := stuck[0]; ; waiter = inside[path[len(path)-1].holder] {
		if i := slices.IndexFunc(path, func(w wait) bool { return w.waiter == waiter }); i >= 0 {
			return path[i:].fromLatest(stuck)
		}
		lock := t.fullLock(waiter, taken, aheadOfAll)
		path = append(path, wait{waiter, lock.Holders[slices.IndexFunc(lock.Holders, cannotEnd)], lock})
	}
}

// fromLatest rotates the cycle to start at the waiter that comes last in a queue.
func (c cycle) fromLatest(queue []*Request) cycle {
	latest := 0
	for i, w := range c {
		if slices.Index(queue, w.waiter) > slices.Index(queue, c[latest].waiter) {
			latest = i
		}
	}
	return slices.Concat(c[latest:], c[:latest])
}

// closedBy returns the request that has closed the cycle, or nil if there is none.
func (c cycle) closedBy() *Request {
	if len(c) == 0 {
		return nil
	}
	return c[0].waiter
}

// String tells the cycle as clauses, as in "it waits for lock b, which run two holds; that cannot end while …".
func (c cycle) String() string {
	clauses := make([]string, len(c))
	for i, w := range c {
		subject := "it waits"
		if i > 0 {
			subject = "that cannot end while " + Describe(w.waiter) + " waits"
		}
		clauses[i] = fmt.Sprintf("%s for lock %s, which %s holds", subject, w.lock.LockID, Describe(w.holder))
	}
	return strings.Join(clauses, "; ") + "; and that cannot end without " + Describe(c.closedBy())
}
