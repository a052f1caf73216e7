//go:build linux || darwin

package workspace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/gitignore"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// ErrTooLarge reports a workspace past its size limit.
var ErrTooLarge = errors.New("the workspace is too large")

// Options say what Save takes.
type Options struct {
	// Exclude holds gitignore patterns for paths that are left out.
	Exclude []string
	// SizeLimit is the most bytes that the saved files may hold together. Zero is no limit.
	SizeLimit int64
}

// Workspace is a folder that is saved and restored in turn. Calls from several goroutines wait for each other.
type Workspace struct {
	dir    string
	store  content.Store
	forest *tree.Forest

	mutex sync.Mutex
	// owner is who a file gets when it is made in an untouched workspace.
	owner *owner
	// inherited is the setgid bit, if the untouched folder had it.
	inherited uint32
	// listing describes the disk as it was when it last held the tree at ref. After a failure both
	// stay true: whatever was done meanwhile shows as a change.
	ref     content.Ref
	listing *listing
	// prefetched is set from a Prefetch to the next call.
	prefetched *prefetched
}

// New returns the workspace at dir, which need not exist yet.
func New(dir string, store content.Store) *Workspace {
	return &Workspace{dir: filepath.Clean(dir), store: store, forest: tree.NewForest(store), listing: newListing()}
}

// Save stores what changed since the last Save or Restore and returns the tree, which is the same
// Ref if nothing did. A file that changes meanwhile may be caught halfway; the next Save mends that.
func (w *Workspace) Save(ctx context.Context, options Options) (content.Ref, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.prefetched = nil
	exclude, err := gitignore.Parse(options.Exclude)
	if err != nil {
		return content.Ref{}, err
	}
	s := newSaver(scope{dir: w.dir, exclude: exclude, sizeLimit: options.SizeLimit}, w.listing)
	ref, err := w.forest.Edit(ctx, w.store, w.ref, s.run)
	if errors.Is(err, ErrTooLarge) {
		return content.Ref{}, err
	}
	if err != nil {
		return content.Ref{}, fmt.Errorf("saving the workspace: %w", err)
	}
	w.ref, w.listing = ref, s.next
	return ref, nil
}

// Restore makes the folder hold exactly the tree at ref, beside any mounts, and lets every user write
// to it. It keeps the files known to be right already. Nothing else may use the folder meanwhile.
func (w *Workspace) Restore(ctx context.Context, ref content.Ref) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	next, err := w.restore(ctx, ref)
	if err != nil {
		return fmt.Errorf("restoring the workspace: %w", err)
	}
	w.ref, w.listing = ref, next
	return nil
}

// Adopt takes over a folder into which another process has restored the tree at ref, and which may
// have changed since. It changes nothing there. The next Save reads every file.
func (w *Workspace) Adopt(ctx context.Context, ref content.Ref) error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.prefetched = nil
	mounts, err := mountsIn(w.dir)
	if err != nil {
		return err
	}
	next := newListing()
	err = w.forest.Walk(ctx, ref, "", func(entry tree.Entry) error {
		if mounts.cover(entry.Path) {
			next.partial = true
		} else {
			next.add(entry.Path, record{})
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("listing the workspace's files: %w", err)
	}
	w.ref, w.listing = ref, next
	return nil
}
