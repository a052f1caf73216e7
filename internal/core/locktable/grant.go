package locktable

import (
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

// due returns waiters that can be granted together. Each waiter keeps a place in all its locks from those
// that asked later. Only one that would otherwise wait for ever goes ahead of others.
func (t *Table) due() (due []*Request) {
	ahead := places{}
	for _, waiter := range t.waiters {
		if t.fullInOrder(waiter, everyHolder, ahead) == nil {
			due = append(due, waiter)
		}
		ahead.take(waiter)
	}
	if len(due) > 0 || len(t.around) == 0 {
		return due
	}
	for _, waiter := range t.stuck(noHolder, t.fullInOrder) {
		if len(t.around[waiter]) > 0 && t.full(waiter, everyHolder, nil) == nil {
			return []*Request{waiter}
		}
	}
	return nil
}

// places counts the places that waiters keep in each lock.
type places map[v1alpha1.LockID]int

func (p places) take(waiter *Request) {
	for _, claim := range waiter.Locks {
		p[claim.LockID]++
	}
}

// holderTest chooses the holders that count.
type holderTest func(*Request) bool

func everyHolder(*Request) bool { return true }

func noHolder(*Request) bool { return false }

// obstacle returns the queue of a lock that has no place for a waiter, or nil.
type obstacle func(waiter *Request, counts holderTest, ahead places) *Queue

// fullInOrder is the obstacle of a waiter that keeps to the order of asking.
func (t *Table) fullInOrder(waiter *Request, counts holderTest, ahead places) *Queue {
	for _, claim := range waiter.Locks {
		queue, taken := t.queues[claim.LockID], ahead[claim.LockID]
		for i := 0; i < len(queue.Holders) && taken < int(queue.Limit); i++ {
			if counts(queue.Holders[i]) {
				taken++
			}
		}
		if taken >= int(queue.Limit) {
			return queue
		}
	}
	return nil
}

// full is the obstacle of a waiter that goes ahead of all others. Only its own limit and those of the holders apply.
func (t *Table) full(waiter *Request, counts holderTest, _ places) *Queue {
	for _, claim := range waiter.Locks {
		queue, taken, limit := t.queues[claim.LockID], int32(0), claim.Limit
		for _, holder := range queue.Holders {
			if counts(holder) {
				i := slices.IndexFunc(holder.Locks, func(held v1alpha1.LockClaim) bool { return held.LockID == claim.LockID })
				taken, limit = taken+1, min(limit, holder.Locks[i].Limit)
			}
		}
		if taken >= limit {
			return queue
		}
	}
	return nil
}

// stuck returns the waiters that are left if every holder ends that can. One cannot if it stays, or while
// something inside it waits.
func (t *Table) stuck(stays holderTest, blocked obstacle) []*Request {
	left := slices.Clone(t.waiters)
	for before := -1; len(left) != before; {
		before = len(left)
		waitsInside, ahead := t.holdersAround(left), places{}
		left = slices.DeleteFunc(left, func(waiter *Request) bool {
			if blocked(waiter, func(holder *Request) bool { return waitsInside[holder] != nil || stays(holder) }, ahead) == nil {
				return true
			}
			ahead.take(waiter)
			return false
		})
	}
	return left
}

// holdersAround returns the holders that wait for some waiters, each with one of those.
func (t *Table) holdersAround(waiters []*Request) map[*Request]*Request {
	inside := map[*Request]*Request{}
	for _, waiter := range waiters {
		for _, holder := range t.around[waiter] {
			inside[holder] = waiter
		}
	}
	return inside
}
