package gateway

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// maxCallsPerPod bounds a pod's open calls. A runner has at most a Sync and a Progress, and their retries.
const maxCallsPerPod = 8

// Inbox passes runners' calls to the reconciler, and its replies back. It holds nothing that must
// last: a runner repeats a call until it is answered.
type Inbox struct {
	wake func(types.NamespacedName)

	mu     sync.Mutex
	runs   map[types.NamespacedName]*runInbox
	lastID facts.CallID
}

type runInbox struct {
	calls  []*pendingCall
	access *Access
	// storeFault is the store's latest failure for this run, unless it has worked since.
	storeFault string
	faultAt    time.Time
	// faultSize is that of the write which failed. A store that is short of room still takes smaller ones.
	faultSize int64
}

type pendingCall struct {
	facts.Call
	reply chan actions.Reply
}

// Access says who may use a journal's part of the store.
type Access struct {
	Journal string
	// Runners holds the latest attempt of each pod that has had one. The gateway reads only what never changes of it.
	Runners map[types.UID]*record.Attempt
	// CacheUsers holds the attempts that have caches, and are running or still saving them.
	CacheUsers map[protocol.AttemptID]*record.Attempt
}

// NewInbox returns an inbox that calls wake whenever a run needs a reconcile.
func NewInbox(wake func(types.NamespacedName)) *Inbox {
	return &Inbox{wake: wake, runs: map[types.NamespacedName]*runInbox{}}
}

// with calls use on a run's inbox, under the lock.
func (i *Inbox) with(run types.NamespacedName, use func(*runInbox)) {
	i.mu.Lock()
	defer i.mu.Unlock()
	b := cmp.Or(i.runs[run], &runInbox{})
	use(b)
	if i.runs[run] = b; len(b.calls) == 0 && b.access == nil {
		delete(i.runs, run)
	}
}

// call waits for the reply to a call, until the context ends.
func (i *Inbox) call(ctx context.Context, run types.NamespacedName, call facts.Call) (actions.Reply, bool) {
	replies, hangUp := i.Post(run, call)
	if replies == nil {
		return actions.Reply{}, false
	}
	select {
	case reply := <-replies:
		return reply, true
	case <-ctx.Done():
		hangUp()
		return actions.Reply{}, false
	}
}

// Post opens a call. It returns where the reply will come, or nil if the pod has too many calls
// open, and a function that says the runner waits no longer.
func (i *Inbox) Post(run types.NamespacedName, call facts.Call) (reply <-chan actions.Reply, hangUp func()) {
	p := &pendingCall{Call: call, reply: make(chan actions.Reply, 1)}
	admitted := false
	i.with(run, func(b *runInbox) {
		b.calls = slices.DeleteFunc(b.calls, func(other *pendingCall) bool {
			return other.HungUp && other.Session == call.Session && (other.Sync == nil) == (call.Sync == nil)
		})
		open := 0
		for _, other := range b.calls {
			if other.Pod == call.Pod {
				open++
			}
		}
		if admitted = open < maxCallsPerPod; admitted {
			i.lastID++
			p.ID, p.Since = i.lastID, time.Now()
			b.calls = append(b.calls, p)
		}
	})
	if !admitted {
		return nil, nil
	}
	i.wake(run)
	return p.reply, func() { i.with(run, func(*runInbox) { p.HungUp = true }) }
}

// Calls returns a run's open calls, oldest first.
func (i *Inbox) Calls(run types.NamespacedName) []facts.Call {
	var calls []facts.Call
	i.with(run, func(b *runInbox) {
		for _, p := range b.calls {
			calls = append(calls, p.Call)
		}
	})
	return calls
}

// Answer delivers the replies of a journalled decision that was made on the calls seen. A nil
// access leaves the run's as it is.
func (i *Inbox) Answer(run types.NamespacedName, seen []facts.Call, replies map[facts.CallID]actions.Reply, access *Access) {
	i.with(run, func(b *runInbox) {
		b.access = cmp.Or(access, b.access)
		b.calls = slices.DeleteFunc(b.calls, func(p *pendingCall) bool {
			reply, answered := replies[p.ID]
			if answered {
				p.reply <- reply
				if p.Sync != nil && p.Sync.Report != nil && p.Sync.Report.OverLimit {
					b.storeFault = "" // its runner waits for room no longer
				}
			}
			return answered || (p.HungUp && len(seen) > 0 && p.ID <= seen[len(seen)-1].ID && !b.access.awaitsReport(p.Call))
		})
	})
}

// awaitsReport reports whether a call holds a report that the engine has put off journalling.
func (a *Access) awaitsReport(call facts.Call) bool {
	if a == nil || call.Sync == nil || call.Sync.Report == nil {
		return false
	}
	attempt := a.Runners[call.Pod]
	return attempt != nil && attempt.ID == call.Sync.Report.Attempt && attempt.End == nil
}

// Close dismisses the runners of a run that is deleted or finished. It answers only the calls seen
// before that was found out, because a later one may be for a run that was created again.
func (i *Inbox) Close(run types.NamespacedName, seen []facts.Call) {
	i.with(run, func(b *runInbox) {
		*b = runInbox{calls: slices.DeleteFunc(b.calls, func(p *pendingCall) bool {
			dismissed := len(seen) > 0 && p.ID <= seen[len(seen)-1].ID
			if dismissed {
				p.reply <- actions.Reply{Rejected: true}
			}
			return dismissed
		})}
	})
}

func (i *Inbox) accessOf(run types.NamespacedName) (access *Access) {
	i.with(run, func(b *runInbox) { access = b.access })
	return access
}

// FaultLifetime is how long a failure of the store is reported after the last runner met it.
const FaultLifetime = 15 * time.Second

// StoreFault returns why a run's runners cannot use the store, if they cannot.
func (i *Inbox) StoreFault(run types.NamespacedName) (fault string) {
	i.with(run, func(b *runInbox) {
		if time.Since(b.faultAt) < FaultLifetime {
			fault = b.storeFault
		}
	})
	return fault
}

// noteStore records how a use of the store went, which was to write that many bytes.
func (i *Inbox) noteStore(run types.NamespacedName, size int64, err error) {
	fault, news := "", false
	if err != nil {
		fault = err.Error()
	}
	i.with(run, func(b *runInbox) {
		if err == nil && b.storeFault != "" && size < b.faultSize {
			return
		}
		if news = (b.storeFault == "") != (fault == "") || (err != nil && time.Since(b.faultAt) >= FaultLifetime); news {
			b.storeFault, b.faultSize = fault, size
		}
		b.faultAt = time.Now()
	})
	if news {
		i.wake(run)
	}
}
