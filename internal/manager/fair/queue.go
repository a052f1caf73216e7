// Package fair shares the manager's workers and processors among namespaces, so that none can hold up the others.
package fair

import (
	"cmp"
	"container/list"
	"sync"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Queue is a work queue that gives a namespace another worker only while it has fewer than are free. One namespace
// can thus take half of the workers, a second one half of the rest, and one that has none never waits for the others.
// Requests beyond a namespace's share are set aside, and hold no worker.
type Queue struct {
	priorityqueue.PriorityQueue[reconcile.Request]

	mu     sync.Mutex
	free   int
	shares map[string]*share
	// called holds the requests that have been given a worker, and are on their way through the inner queue.
	called map[reconcile.Request]bool
}

// share is a namespace that has workers.
type share struct {
	workers int
	// waiting holds a list of waiters for ordinary requests, and one for those of a low priority.
	waiting [2]list.List
	places  map[reconcile.Request]*list.Element
}

type waiter struct {
	request  reconcile.Request
	priority int
}

func (w waiter) rank() int {
	if w.priority < 0 {
		return 1
	}
	return 0
}

// Workers returns a controller's options with that many workers, which a Queue shares.
func Workers(workers int, options controller.Options) controller.Options {
	options.MaxConcurrentReconciles = workers
	options.NewQueue = func(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) workqueue.TypedRateLimitingInterface[reconcile.Request] {
		return newQueue(priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter }), workers)
	}
	return options
}

func newQueue(inner priorityqueue.PriorityQueue[reconcile.Request], workers int) *Queue {
	return &Queue{PriorityQueue: inner, free: workers, shares: map[string]*share{}, called: map[reconcile.Request]bool{}}
}

// Get implements workqueue.TypedInterface.
func (q *Queue) Get() (_ reconcile.Request, shutdown bool) {
	request, _, shutdown := q.GetWithPriority()
	return request, shutdown
}

// GetWithPriority returns the next request whose namespace may have a worker.
func (q *Queue) GetWithPriority() (_ reconcile.Request, priority int, shutdown bool) {
	for {
		request, priority, shutdown := q.PriorityQueue.GetWithPriority()
		if shutdown || q.admit(waiter{request, priority}) {
			return request, priority, shutdown
		}
		q.PriorityQueue.Done(request)
	}
}

// admit gives a request a worker, or else sets it aside.
func (q *Queue) admit(w waiter) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.called[w.request] {
		delete(q.called, w.request)
		return true
	}
	s := q.shares[w.request.Namespace]
	if s == nil {
		s = &share{places: map[reconcile.Request]*list.Element{}}
		q.shares[w.request.Namespace] = s
	}
	if len(s.places) == 0 && q.hasRoom(s) {
		s.workers, q.free = s.workers+1, q.free-1
		return true
	}
	if place := s.places[w.request]; place != nil {
		if earlier := place.Value.(waiter); earlier.rank() <= w.rank() {
			return false
		}
		s.remove(place)
	}
	s.places[w.request] = s.waiting[w.rank()].PushBack(w)
	return false
}

func (q *Queue) hasRoom(s *share) bool { return s.workers == 0 || s.workers < q.free }

func (s *share) remove(place *list.Element) waiter {
	w := place.Value.(waiter)
	s.waiting[w.rank()].Remove(place)
	delete(s.places, w.request)
	return w
}

// Done takes a request's worker back, and hands on what is then free.
func (q *Queue) Done(request reconcile.Request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	s := q.shares[request.Namespace]
	if s.workers, q.free = s.workers-1, q.free+1; s.workers+len(s.places) == 0 {
		delete(q.shares, request.Namespace)
	}
	q.PriorityQueue.Done(request)
	for next := q.neediest(); next != nil && q.hasRoom(next); next = q.neediest() {
		w := next.remove(cmp.Or(next.waiting[0].Front(), next.waiting[1].Front()))
		next.workers, q.free, q.called[w.request] = next.workers+1, q.free-1, true
		// It has had its wait. With a low priority it could keep a worker reserved behind all other requests.
		q.AddWithOpts(priorityqueue.AddOpts{Priority: new(max(w.priority, 0))}, w.request)
	}
}

// neediest returns the namespace with the fewest workers among those that wait for one, or nil.
func (q *Queue) neediest() (neediest *share) {
	for _, s := range q.shares {
		if len(s.places) > 0 && (neediest == nil || s.workers < neediest.workers) {
			neediest = s
		}
	}
	return neediest
}
