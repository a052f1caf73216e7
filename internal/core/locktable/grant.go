package locktable

import (
	"cmp"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// Edit changes a list of requests in place, and returns it.
type Edit func([]Request) []Request

// Apply returns the requests that the table has after some edits, and after all grants that are then due.
func (t *Table) Apply(now time.Time, edits ...Edit) []Request {
	requests := slices.Clone(t.Requests)
	for _, edit := range edits {
		requests = edit(requests)
	}
	for due := index(requests).due(); len(due) > 0; due = index(requests).due() {
		for _, request := range due {
			request.State, request.GrantedAt = v1alpha1.LockHeld, v1alpha1.Timestamp(now)
		}
	}
	return requests
}

// due returns the waiters that can be granted now. A waiter keeps its place in each of its locks against all that
// asked later. The one exception is a request inside a holder, which goes ahead if the order would deadlock it.
func (t *Table) due() (due []*Request) {
	taken := t.takenBy(everyHolder)
	for _, waiter := range t.waiters {
		if t.fullLock(waiter, taken, inOrder) == nil {
			due = append(due, waiter)
		}
		taken.add(waiter)
	}
	if len(due) > 0 || len(t.around) == 0 {
		return due
	}
	held := t.takenBy(everyHolder)
	for _, waiter := range t.stuck(noHolder, inOrder) {
		if len(t.around[waiter]) > 0 && t.fullLock(waiter, held, aheadOfAll) == nil {
			return []*Request{waiter}
		}
	}
	return nil
}

// order is how a waiter treats the other waiters of its locks.
type order int

const (
	// inOrder leaves them their places, and keeps to their limits too.
	inOrder order = iota
	// aheadOfAll keeps only to its own limit and those of the holders.
	aheadOfAll
)

// places holds how many places are taken in each lock, and the smallest limit among those who have them.
type places map[v1alpha1.LockID]struct{ count, limit int32 }

func (p places) add(request *Request) {
	for _, claim := range request.Locks {
		taken := p[claim.LockID]
		taken.count, taken.limit = taken.count+1, min(cmp.Or(taken.limit, claim.Limit), claim.Limit)
		p[claim.LockID] = taken
	}
}

// holderTest chooses some of a table's holders.
type holderTest func(*Request) bool

func everyHolder(*Request) bool { return true }

func noHolder(*Request) bool { return false }

func (t *Table) takenBy(counts holderTest) places {
	taken := places{}
	for _, holder := range t.holders {
		if counts(holder) {
			taken.add(holder)
		}
	}
	return taken
}

// fullLock returns the queue of a lock that has no place left for a waiter, or nil.
func (t *Table) fullLock(waiter *Request, taken places, how order) *Queue {
	for _, claim := range waiter.Locks {
		queue, used := t.queues[claim.LockID], taken[claim.LockID]
		limit := queue.Limit
		if how == aheadOfAll {
			limit = min(cmp.Or(used.limit, claim.Limit), claim.Limit)
		}
		if used.count >= limit {
			return queue
		}
	}
	return nil
}

// stuck returns the waiters that would still wait after every holder had ended that can. A holder cannot end if
// stays chooses it, or while a request inside it waits.
func (t *Table) stuck(stays holderTest, how order) []*Request {
	left := slices.Clone(t.waiters)
	for before := -1; len(left) != before; {
		before = len(left)
		waitsInside := t.holdersAround(left)
		taken := t.takenBy(func(holder *Request) bool { return waitsInside[holder] != nil || stays(holder) })
		left = slices.DeleteFunc(left, func(waiter *Request) bool {
			granted := t.fullLock(waiter, taken, how) == nil
			if !granted && how == inOrder {
				taken.add(waiter)
			}
			return granted
		})
	}
	return left
}

// holdersAround maps each holder that has one of these waiters inside it to such a waiter.
func (t *Table) holdersAround(waiters []*Request) map[*Request]*Request {
	inside := map[*Request]*Request{}
	for _, waiter := range waiters {
		for _, holder := range t.around[waiter] {
			inside[holder] = waiter
		}
	}
	return inside
}
