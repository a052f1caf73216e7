package store

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

const (
	// bucketLimit is the default limit in a bucket. On a volume it is half of that volume.
	bucketLimit = 1 << 40
	// One part in marginParts of a volume is kept for small writes, and they may pass a limit by as much. A margin
	// is at most maxMargin.
	marginParts = 20
	maxMargin   = 1 << 30
)

func marginOf(size int64) int64 { return min(size/marginParts, maxMargin) }

// Limits says how many bytes the runs of a namespace may hold together. Its caches have a limit of their own.
type Limits struct {
	// Default is for the namespaces that ByNamespace lacks. Zero is half of a volume, and 1 TiB of a bucket.
	Default     int64
	ByNamespace map[string]int64
}

// SetLimits replaces the limits.
func (s *Store) SetLimits(limits Limits) {
	s.ledger.mu.Lock()
	defer s.ledger.mu.Unlock()
	s.ledger.limits = limits
}

// LimitError reports a write that would take a namespace past its limit.
type LimitError struct {
	Run types.NamespacedName
	// RunBytes is the part of NamespaceBytes that the run holds.
	RunBytes, NamespaceBytes, Limit int64
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("namespace %s has reached its limit of %s in the store: its runs hold %s, and this one %s of that. "+
		"See kubectl reprise du -n %[1]s, and clean runs or have storage.namespaceLimit raised",
		e.Run.Namespace, phrase.Bytes(e.Limit), phrase.Bytes(e.NamespaceBytes), phrase.Bytes(e.RunBytes))
}

// volume is the size of the disk that a store lies on, and how much of it is free. A bucket has the zero volume.
type volume struct{ size, free int64 }

func (l *ledger) readVolume(ctx context.Context) (volume, error) {
	now, err := l.backend.volume(ctx)
	if err == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.volume = &now
	}
	return now, err
}

// limitOf returns the limit of a namespace. The caller holds the lock.
func (l *ledger) limitOf(namespace string) int64 {
	return cmp.Or(l.limits.ByNamespace[namespace], l.limits.Default, cmp.Or(l.volume, &volume{}).size/2, bucketLimit)
}

// Admit reserves room for a write that a user causes, or returns a LimitError. Any other error may pass. Call done when
// the write is over, whether or not it has succeeded.
func (a *Area) Admit(ctx context.Context, size int64) (done func(), _ error) {
	l := a.ledger
	if err := l.checkVolume(ctx, size); err != nil {
		return nil, err
	}
	if l.reserve(a.folder, size) != nil {
		// Nothing is refused on an estimate.
		if err := l.correct(ctx, a.folder.Namespace); err != nil {
			return nil, err
		}
		if over := l.reserve(a.folder, size); over != nil {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.refusals++
			return nil, over
		}
	}
	return func() {
		l.noteChange(a.folder, size)
		l.mu.Lock()
		defer l.mu.Unlock()
		l.addPending(a.folder, -size)
	}, nil
}

// checkVolume keeps large writes from the last of a volume, which journals, logs and small steps need.
func (l *ledger) checkVolume(ctx context.Context, size int64) error {
	l.mu.Lock()
	known, pending := l.volume != nil, l.pending
	l.mu.Unlock()
	if known && size <= smallWriteSize {
		return nil
	}
	now, err := l.readVolume(ctx)
	if err == nil && now.size > 0 && size > smallWriteSize && now.free-pending-size < marginOf(now.size) {
		return fmt.Errorf("there is no space left on its volume of %s, except for small writes; see kubectl reprise du -A", phrase.Bytes(now.size))
	}
	return err
}

// Shortfall returns how many bytes must be freed for a volume to stay well clear of the margin at which it refuses large
// writes. A bucket has none.
func (s *Store) Shortfall(ctx context.Context) (int64, error) {
	now, err := s.ledger.readVolume(ctx)
	return max(0, 2*marginOf(now.size)-now.free), err
}

func (l *ledger) reserve(folder types.NamespacedName, size int64) *LimitError {
	l.mu.Lock()
	defer l.mu.Unlock()
	n, limit := l.namespace(folder.Namespace), l.limitOf(folder.Namespace)
	room := limit - n.runBytes - n.pending
	if size <= smallWriteSize {
		room += marginOf(limit)
	}
	if size > room && folder.Name != cacheFolder {
		return &LimitError{Run: folder, RunBytes: l.adjust(folder, 0).bytes, NamespaceBytes: n.runBytes, Limit: limit}
	}
	l.addPending(folder, size)
	return nil
}

func (l *ledger) addPending(folder types.NamespacedName, size int64) {
	if l.pending += size; folder.Name != cacheFolder {
		l.namespace(folder.Namespace).pending += size
	}
}

// Limited is an Area whose Put needs room under the limit of its namespace.
type Limited struct{ *Area }

// Put implements content.Store.
func (l Limited) Put(ctx context.Context, data []byte) (content.Ref, error) {
	done, err := l.Admit(ctx, int64(len(data)))
	if err != nil {
		return content.Ref{}, err
	}
	defer done()
	return l.putBytes(ctx, data)
}
