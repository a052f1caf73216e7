package store

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"gocloud.dev/blob"
)

// probeKey is written and removed to see whether a store takes writes again.
const probeKey = "reprise-probe.tmp"

// boundedBackend is a backend whose operations time out. Each operation has a watchdog. Once one has
// stalled, all others fail at once until a probe is answered. Otherwise each retry would hold a worker again.
type boundedBackend struct {
	inner backend
	// lifetime ends when the backend is closed.
	lifetime context.Context
	end      context.CancelFunc
	probing  atomic.Bool

	mu sync.Mutex
	// pending ends, and with it all operations under way, when a probe stalls too.
	pending      context.Context
	abortPending context.CancelFunc
}

func bound(inner backend) *boundedBackend {
	m := &boundedBackend{inner: inner}
	m.lifetime, m.end = context.WithCancel(context.Background())
	m.pending, m.abortPending = context.WithCancel(context.Background())
	return m
}

// watch begins an operation. If that stalls, probe is used to find out when the store answers again.
func (m *boundedBackend) watch(ctx context.Context, probe func(context.Context)) (*watchdog, error) {
	if m.probing.Load() {
		return nil, ErrStalled
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	// No context interrupts a disk that hangs.
	_, onDisk := m.inner.(*folder)
	return newWatchdog(ctx, m.pending, onDisk, func() {
		if m.probing.CompareAndSwap(false, true) {
			go m.probeUntilAnswered(probe)
		}
	}), nil
}

// probeUntilAnswered counts an error as an answer, because an operation that fails blocks no caller.
func (m *boundedBackend) probeUntilAnswered(probe func(context.Context)) {
	defer m.probing.Store(false)
	for answered := false; !answered && m.lifetime.Err() == nil; {
		ctx, cancel := context.WithTimeout(m.lifetime, stallTimeout)
		stop := context.AfterFunc(ctx, m.abort)
		probe(ctx)
		answered = ctx.Err() == nil && stop()
		cancel()
	}
}

func (m *boundedBackend) abort() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.abortPending()
	m.pending, m.abortPending = context.WithCancel(context.Background())
}

func (m *boundedBackend) probeReads(ctx context.Context) { _, _ = readAll(ctx, m.inner, ownerKey) }

func (m *boundedBackend) probeWrites(ctx context.Context) {
	_ = m.inner.write(ctx, probeKey, strings.NewReader("\n"), replace)
	_ = m.inner.remove(ctx, probeKey)
}

// runBounded runs an operation that is over when it returns.
func runBounded[T any](ctx context.Context, m *boundedBackend, probe func(context.Context), operation func(context.Context) (T, error)) (T, error) {
	w, err := m.watch(ctx, probe)
	if err != nil {
		var none T
		return none, err
	}
	defer w.stop()
	return await(w, func() (T, error) { return operation(w.ctx) }, func(T) {})
}

func (m *boundedBackend) write(ctx context.Context, key string, body io.Reader, mode writeMode) error {
	_, err := runBounded(ctx, m, m.probeWrites, func(ctx context.Context) (any, error) {
		return nil, m.inner.write(ctx, key, watchedBody{body, watchdogOf(ctx)}, mode)
	})
	return err
}

func (m *boundedBackend) remove(ctx context.Context, keys ...string) error {
	_, err := runBounded(ctx, m, m.probeWrites, func(ctx context.Context) (any, error) { return nil, m.inner.remove(ctx, keys...) })
	return err
}

func (m *boundedBackend) list(ctx context.Context, prefix string) ([]*blob.ListObject, error) {
	return runBounded(ctx, m, m.probeReads, func(ctx context.Context) ([]*blob.ListObject, error) { return m.inner.list(ctx, prefix) })
}

func (m *boundedBackend) measure(ctx context.Context, prefix string) (measurement, error) {
	return runBounded(ctx, m, m.probeReads, func(ctx context.Context) (measurement, error) { return m.inner.measure(ctx, prefix) })
}

func (m *boundedBackend) volume(ctx context.Context) (volume, error) {
	return runBounded(ctx, m, m.probeReads, m.inner.volume)
}

func (m *boundedBackend) open(ctx context.Context, key string, offset, length int64) (object, error) {
	const largestRead = 128 << 10
	w, err := m.watch(ctx, m.probeReads)
	if err != nil {
		return nil, err
	}
	opened, err := await(w, func() (object, error) { return m.inner.open(w.ctx, key, offset, length) }, func(late object) {
		if late != nil {
			_ = late.Close()
		}
	})
	if err != nil {
		w.stop()
		return nil, err
	}
	if length < 0 {
		length = opened.Size()
	}
	return &watchedObject{object: opened, watchdog: w, buffer: make([]byte, min(max(length, 1), largestRead))}, nil
}

func (m *boundedBackend) Close() error {
	m.end()
	return m.inner.Close()
}

// watchedBody is the body of a write. The time that it takes to arrive does not count against the store.
type watchedBody struct {
	body     io.Reader
	watchdog *watchdog
}

func (b watchedBody) Read(buffer []byte) (int, error) {
	if err := b.watchdog.ctx.Err(); err != nil {
		return 0, err
	}
	b.watchdog.pause()
	defer b.watchdog.progress()
	n, err := b.body.Read(buffer)
	b.watchdog.written += int64(n)
	return n, err
}

// watchedObject bounds each read. It has a buffer of its own, which a read that was given up may still fill.
type watchedObject struct {
	object
	watchdog       *watchdog
	buffer, unread []byte
	err            error
}

func (o *watchedObject) Read(into []byte) (int, error) {
	if len(o.unread) == 0 && o.err == nil {
		var n int
		n, o.err = await(o.watchdog, func() (int, error) { return o.object.Read(o.buffer) }, func(int) { _ = o.object.Close() })
		o.unread = o.buffer[:n]
	}
	if len(o.unread) == 0 {
		return 0, o.err
	}
	n := copy(into, o.unread)
	o.unread = o.unread[n:]
	return n, nil
}

func (o *watchedObject) Close() error {
	defer o.watchdog.stop()
	if errors.Is(o.err, ErrStalled) {
		return nil // The read that was given up closes the object when it returns.
	}
	return o.object.Close()
}
