package mask

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxFileSize is the most that a Kubernetes Secret can hold.
const maxFileSize = 1 << 20

// Secrets gathers values, and the contents of files that may be replaced at any time. It forgets
// none of these, because a step may print a value long after it was rotated. It is safe for concurrent use.
type Secrets struct {
	paths []string

	mu     sync.Mutex
	values map[string]struct{}
	// attemptValues are masked only until the next attempt replaces them.
	attemptValues []string
	// seen holds every file and folder as it was when last read, or nil if it was absent.
	seen map[string]fs.FileInfo
	set  *Set
}

// NewSecrets returns Secrets that hold values and the contents of all files at or below paths.
func NewSecrets(values, paths []string) *Secrets {
	s := &Secrets{paths: paths, values: map[string]struct{}{}}
	for _, value := range values {
		s.values[value] = struct{}{}
	}
	return s
}

// SetAttemptValues replaces the values that belong to one attempt. They are not kept like the
// others, or what a step sees masked would depend on which steps had its pod before.
func (s *Secrets) SetAttemptValues(values []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(values, s.attemptValues) {
		s.attemptValues, s.set = values, nil
	}
}

// Current returns a Set that includes what the files hold now. It costs one stat for each.
func (s *Secrets) Current() *Set {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.set != nil && !s.stale() {
		return s.set
	}
	known := len(s.values)
	s.seen = map[string]fs.FileInfo{}
	for _, path := range s.paths {
		s.read(path, nil)
	}
	if s.set == nil || len(s.values) > known {
		s.set = NewSet(slices.AppendSeq(slices.Clone(s.attemptValues), maps.Keys(s.values))...)
	}
	return s.set
}

func (s *Secrets) stale() bool {
	for path, before := range s.seen {
		if now, _ := os.Stat(path); !sameVersion(before, now) {
			return true
		}
	}
	return false
}

func sameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// read follows links, of which a Secret's volume is made. It passes over what it cannot read: the
// step has the same user, and cannot read that either.
func (s *Secrets) read(path string, ancestors []fs.FileInfo) {
	info, err := os.Stat(path)
	s.seen[path] = info
	if err != nil {
		return
	}
	if info.Mode().IsRegular() && info.Size() <= maxFileSize {
		if data, err := os.ReadFile(path); err == nil {
			s.values[string(data)] = struct{}{}
		}
	}
	isLoop := slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) })
	if !info.IsDir() || isLoop {
		return
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		// The kubelet keeps the real files under such names, and links to each of them.
		if !strings.HasPrefix(entry.Name(), "..") {
			s.read(filepath.Join(path, entry.Name()), append(ancestors, info))
		}
	}
}
