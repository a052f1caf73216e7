package pods

import (
	"cmp"
	"maps"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
)

const (
	// refusalMemory is how long a refusal is kept.
	refusalMemory = time.Minute
	// The wait after a refusal doubles between these. It begins anew when a pod of the namespace ends.
	firstQuotaWait = 500 * time.Millisecond
	maxQuotaWait   = 16 * time.Second
)

// quotas spares the API server the pods that a full quota would refuse. After a refusal, one run at a time asks
// for a pod of that shape, and the others are given the same answer. The zero value is ready to use.
type quotas struct {
	mu sync.Mutex
	// refusals holds the latest refusal by namespace and shape. A smaller pod may fit where a larger one does not.
	refusals map[string]map[string]*refusal
}

type refusal struct {
	err error
	at  time.Time
	// retryAt is when the API server is next asked, and wait is how long the pause after that is.
	retryAt time.Time
	wait    time.Duration
}

// ask calls create, unless the quota has just refused a pod of that shape. It then returns that refusal.
func (q *quotas) ask(namespace, shape string, create func() error) error {
	if err := q.takeTurn(namespace, shape); err != nil {
		return err
	}
	err := create()
	q.mu.Lock()
	defer q.mu.Unlock()
	switch r := q.refusals[namespace][shape]; {
	case err != nil && createFailureKind(err) == facts.OverQuota:
		q.noteRefusal(namespace, shape, err)
	case r != nil:
		r.retryAt, r.wait = time.Time{}, firstQuotaWait // there may be room for the next too
	}
	return err
}

func (q *quotas) takeTurn(namespace, shape string) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch r, now := q.refusals[namespace][shape], time.Now(); {
	case r == nil || r.retryAt.IsZero():
	case now.Before(r.retryAt):
		return r.err
	default:
		r.retryAt, r.wait = now.Add(r.wait), min(2*r.wait, maxQuotaWait)
	}
	return nil
}

func (q *quotas) noteRefusal(namespace, shape string, err error) {
	now := time.Now()
	maps.DeleteFunc(q.refusals, func(_ string, shapes map[string]*refusal) bool {
		maps.DeleteFunc(shapes, func(_ string, r *refusal) bool { return now.Sub(r.at) >= refusalMemory })
		return len(shapes) == 0
	})
	if q.refusals == nil {
		q.refusals = map[string]map[string]*refusal{}
	}
	if q.refusals[namespace] == nil {
		q.refusals[namespace] = map[string]*refusal{}
	}
	r := cmp.Or(q.refusals[namespace][shape], &refusal{})
	if r.retryAt.IsZero() {
		r.retryAt, r.wait = now.Add(firstQuotaWait), 2*firstQuotaWait
	}
	r.err, r.at, q.refusals[namespace][shape] = err, now, r
}

// noteRoom has the next request in a namespace go through, because one of its pods has ended.
func (q *quotas) noteRoom(namespace string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, r := range q.refusals[namespace] {
		if !r.retryAt.IsZero() {
			r.retryAt, r.wait = time.Now(), firstQuotaWait
		}
	}
}
