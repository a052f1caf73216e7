package fair

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// slice is how long a computation runs before it needs a turn, and how long a turn lasts.
const slice = 10 * time.Millisecond

// Processors lets long computations use only half of the processors, so that short ones find the rest free.
// A namespace has one long computation at a time, and the namespaces take turns. The zero value is ready to use.
type Processors struct {
	mu sync.Mutex
	// turns and each line's head are semaphores. A channel serves its waiters in order.
	turns chan struct{}
	lines map[string]*line
}

// line is the long computations of one namespace.
type line struct {
	head    chan struct{}
	members int
}

// Compute runs work, which must do no I/O and call pace often. That blocks while it is not the work's turn, and
// returns an error once the context has ended.
func (p *Processors) Compute(ctx context.Context, namespace string, work func(pace func() error)) {
	var l *line
	var atHead, hasTurn bool
	defer func() {
		if hasTurn {
			<-p.turns
		}
		if atHead {
			<-l.head
		}
		if l != nil {
			p.leave(namespace, l)
		}
	}()
	since := time.Now()
	work(func() error {
		if ctx.Err() != nil || time.Since(since) < slice {
			return context.Cause(ctx)
		}
		if l == nil {
			l = p.join(namespace)
			atHead = acquire(ctx, l.head)
		}
		if hasTurn {
			<-p.turns
		}
		hasTurn = atHead && acquire(ctx, p.turns)
		since = time.Now()
		return context.Cause(ctx)
	})
}

func acquire(ctx context.Context, semaphore chan<- struct{}) bool {
	select {
	case semaphore <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}

func (p *Processors) join(namespace string) *line {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lines == nil {
		p.turns, p.lines = make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)), map[string]*line{}
	}
	if p.lines[namespace] == nil {
		p.lines[namespace] = &line{head: make(chan struct{}, 1)}
	}
	p.lines[namespace].members++
	return p.lines[namespace]
}

func (p *Processors) leave(namespace string, l *line) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l.members--; l.members == 0 {
		delete(p.lines, namespace)
	}
}
