package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/internal/protocol"
)

// ledger counts the bytes of each run and each namespace. It is kept in memory: writes add to it, and listing the
// store corrects it. In between it is an estimate: too high after an object is replaced, and too low after a hard link to one is removed.
type ledger struct {
	backend backend

	mu         sync.Mutex
	namespaces map[string]*namespaceAccount
	limits     Limits
	// measured says that the whole store has been listed, and size is what that found.
	measured bool
	size     int64
	// volume is as it was last seen, or nil. pending counts the bytes that are being written to it.
	volume   *volume
	pending  int64
	refusals int64
}

type namespaceAccount struct {
	// folders holds the account of each run, and that of the cache.
	folders map[string]*account
	// runBytes is the sum for the runs, and pending what is being written to them.
	runBytes, pending int64
	// correcting is held while the stale accounts are listed.
	correcting sync.Mutex
}

type account struct {
	bytes int64
	// added counts all bytes ever written, and changes all writes and removals.
	added, changes int64
	// listedAt is what changes was when bytes was last found by a listing.
	listedAt int64
}

func (l *ledger) namespace(name string) *namespaceAccount {
	if l.namespaces[name] == nil {
		l.namespaces[name] = &namespaceAccount{folders: map[string]*account{}}
	}
	return l.namespaces[name]
}

// adjust adds to the bytes of a folder, and returns its account. The caller holds the lock.
func (l *ledger) adjust(folder types.NamespacedName, bytes int64) *account {
	n := l.namespace(folder.Namespace)
	a := cmp.Or(n.folders[folder.Name], &account{})
	n.folders[folder.Name] = a
	if a.bytes += bytes; folder.Name != cacheFolder {
		n.runBytes += bytes
	}
	return a
}

// noteChange records that a folder has changed, and has grown by at most that many bytes.
func (l *ledger) noteChange(folder types.NamespacedName, bytes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.adjust(folder, bytes)
	a.added, a.changes = a.added+bytes, a.changes+1
}

// folderOf returns the run or the cache that a key belongs to, if Reprise wrote it.
func folderOf(key string) (_ types.NamespacedName, own bool) {
	parts := strings.SplitN(key, "/", 3)
	if len(parts) < 3 {
		return types.NamespacedName{}, false
	}
	return types.NamespacedName{Namespace: parts[0], Name: parts[1]}, parts[1] == cacheFolder || ownFile.MatchString(parts[2])
}

// copyAccounts returns the accounts of one folder, or all of them for the zero name. The caller holds the lock.
func (l *ledger) copyAccounts(only types.NamespacedName) map[types.NamespacedName]account {
	if only != (types.NamespacedName{}) {
		return map[types.NamespacedName]account{only: *l.adjust(only, 0)}
	}
	copies := map[types.NamespacedName]account{}
	for namespace, n := range l.namespaces {
		for name, a := range n.folders {
			copies[types.NamespacedName{Namespace: namespace, Name: name}] = *a
		}
	}
	return copies
}

// list corrects the account of one folder, or all of them for the zero name. It returns the size of all that it found.
func (l *ledger) list(ctx context.Context, only types.NamespacedName) (int64, error) {
	var prefix string
	if only != (types.NamespacedName{}) {
		prefix = runPrefix(only)
	}
	l.mu.Lock()
	before := l.copyAccounts(only)
	l.mu.Unlock()
	found, err := l.backend.measure(ctx, prefix)
	if err != nil {
		return 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for folder := range sets.KeySet(before).Union(sets.KeySet(found.folders)) {
		a, was := l.adjust(folder, 0), before[folder]
		// The listing may have missed what was written meanwhile.
		l.adjust(folder, found.folders[folder]+max(0, a.added-was.added)-a.bytes)
		if a.listedAt = was.changes; a.bytes == 0 && a.changes == a.listedAt && prefix == "" {
			delete(l.namespaces[folder.Namespace].folders, folder.Name)
		}
	}
	return found.total, nil
}

// measurement is what lies under a prefix.
type measurement struct {
	total   int64
	folders map[types.NamespacedName]int64
}

func newMeasurement() measurement { return measurement{folders: map[types.NamespacedName]int64{}} }

func (m *measurement) add(key string, size int64) {
	m.total += size
	if folder, own := folderOf(key); own {
		m.folders[folder] += size
	}
}

// correct lists the folders of a namespace that have changed since they were last listed.
func (l *ledger) correct(ctx context.Context, namespace string) error {
	l.mu.Lock()
	n := l.namespace(namespace)
	l.mu.Unlock()
	n.correcting.Lock()
	defer n.correcting.Unlock()
	var stale []string
	l.mu.Lock()
	for name, a := range n.folders {
		if a.changes != a.listedAt {
			stale = append(stale, name)
		}
	}
	l.mu.Unlock()
	for _, name := range stale {
		if _, err := l.list(ctx, types.NamespacedName{Namespace: namespace, Name: name}); err != nil {
			return err
		}
	}
	return nil
}

// Size returns the length of all that the store holds. Listing it brings the count of every run up to date. Until that
// has first been done, only what this process has written counts toward a limit.
func (s *Store) Size(ctx context.Context) (int64, error) {
	l := s.ledger
	size, err := l.list(ctx, types.NamespacedName{})
	if err == nil {
		_, err = l.readVolume(ctx)
	}
	if err != nil {
		return 0, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.measured, l.size = true, size
	maps.DeleteFunc(l.namespaces, func(_ string, n *namespaceAccount) bool { return len(n.folders) == 0 && n.pending == 0 })
	return size, nil
}

// Usage returns what a namespace holds, or with an empty name what each one holds that has anything.
func (s *Store) Usage(ctx context.Context, namespace string) ([]protocol.NamespaceUsage, error) {
	l, names := s.ledger, []string{namespace}
	if !s.Totals().Measured {
		if _, err := s.Size(ctx); err != nil {
			return nil, err
		}
	}
	if namespace == "" {
		l.mu.Lock()
		names = slices.Sorted(maps.Keys(l.namespaces))
		l.mu.Unlock()
	}
	usages := []protocol.NamespaceUsage{}
	for _, name := range names {
		if err := l.correct(ctx, name); err != nil {
			return nil, err
		}
		if usage := l.usageOf(name); namespace != "" || usage.Bytes+usage.CacheBytes > 0 {
			usages = append(usages, usage)
		}
	}
	return usages, nil
}

func (l *ledger) usageOf(namespace string) protocol.NamespaceUsage {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := l.namespace(namespace)
	usage := protocol.NamespaceUsage{Namespace: namespace, Bytes: n.runBytes, Limit: l.limitOf(namespace), Runs: []protocol.RunUsage{}}
	for name, a := range n.folders {
		if name == cacheFolder {
			usage.CacheBytes = a.bytes
		} else if a.bytes > 0 {
			usage.Runs = append(usage.Runs, protocol.RunUsage{Name: name, Bytes: a.bytes})
		}
	}
	slices.SortFunc(usage.Runs, func(a, b protocol.RunUsage) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name))
	})
	return usage
}

// Totals is what there is to tell of a store without naming a namespace.
type Totals struct {
	// Measured says that Size has succeeded, and Bytes is what it found last.
	Measured bool
	Bytes    int64
	// Fullest is the largest share of its limit that a namespace uses.
	Fullest float64
	// Refusals counts the writes that a limit has refused.
	Refusals int64
}

// Totals does no I/O.
func (s *Store) Totals() Totals {
	l := s.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	totals := Totals{Measured: l.measured, Bytes: l.size, Refusals: l.refusals}
	for name, n := range l.namespaces {
		totals.Fullest = max(totals.Fullest, float64(n.runBytes)/float64(l.limitOf(name)))
	}
	return totals
}
