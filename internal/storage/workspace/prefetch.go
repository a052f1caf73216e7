//go:build linux || darwin

package workspace

import (
	"context"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// prefetched is what Prefetch has left in the folder. It holds until the next call.
type prefetched struct {
	// listing may cover only a part of the tree at ref, unless whole is set.
	ref     content.Ref
	listing *listing
	whole   bool
	// linked holds the paths that lead to hard links.
	linked pathSet
}

// pathSet holds some paths, and all the folders above them.
type pathSet map[string]bool

func (s pathSet) add(path string) {
	for ; path != "" && !s[path]; path, _ = tree.Split(path) {
		s[path] = true
	}
}

// addLink adds both names if an entry is a hard link.
func (s pathSet) addLink(entry tree.Entry) {
	if entry.Kind == tree.File && entry.Target != "" {
		s.add(entry.Path)
		s.add(entry.Target)
	}
}

// Prefetch restores as much of the tree at ref as it can before ctx ends. Nothing may use the folder until the next
// Restore, which keeps what it can of that, and does not look into the folders that the two trees share.
func (w *Workspace) Prefetch(ctx context.Context, ref content.Ref) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	r, err := w.newRestorer(ref)
	if err != nil {
		return // Restore meets that again, and reports it
	}
	defer r.top.close()
	r.listed = false // only a walk finds the hard links
	err = r.run(ctx)
	r.next.taken = time.Now()
	w.prefetched = &prefetched{ref: ref, listing: r.next, whole: err == nil, linked: r.linked}
}

// findChanges works out which folders have to be entered after a whole prefetch.
func (r *restorer) findChanges(ctx context.Context) error {
	if r.prefetched == nil || !r.prefetched.whole {
		return nil
	}
	// The names of one file are kept or made together, wherever they lie.
	r.changed = r.prefetched.linked
	return r.forest.Diff(ctx, r.prefetched.ref, r.ref, func(change tree.Change) error {
		r.changed.add(change.Path)
		r.changed.addLink(change.After)
		return nil
	})
}

// keepFolder reports whether an entry is a folder that was prefetched just as it should be, and takes its records over if so.
func (r *restorer) keepFolder(entry tree.Entry) bool {
	if r.changed == nil || entry.Kind != tree.Folder || r.changed[entry.Path] {
		return false
	}
	for r.known.find(entry.Path); !r.known.done() && tree.Within(r.known.path, entry.Path); r.known.next() {
		r.next.add(r.known.path, r.known.records[0])
	}
	r.next.partial = r.next.partial || r.last.partial
	return true
}
