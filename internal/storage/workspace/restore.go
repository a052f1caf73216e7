//go:build linux || darwin

package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// restorer is one Restore. It goes through the tree and the disk side by side, removing what is
// wrong and leaving the missing files to writers. Hard links and folders' attributes come last.
type restorer struct {
	forest *tree.Forest
	ref    content.Ref
	top    folder
	mounts mounts
	owner  owner

	last, next *listing
	known      *listingReader
	// listed says that last names all the paths of the tree, and no other.
	listed bool
	// kept holds the first name of each file that stays and has several.
	kept map[inode]string
	// prefetched is set if the folder is as Prefetch left it. If changed is too, only the folders in it can be wrong.
	prefetched *prefetched
	changed    pathSet
	// linked gathers the paths that lead to the tree's hard links.
	linked pathSet

	// levels leads from the top to the current folder.
	levels  []*level
	writers *errgroup.Group
	pending batch
	slots   []slot
	links   []deferred
	folders []deferred
}

// level is a folder whose contents are being restored.
type level struct {
	folder
	deferred
	// unvisited holds the names on disk that the tree has not come to yet.
	unvisited []string
	// needsAttributes says that the folder's attributes are wrong, or will be.
	needsAttributes bool
}

// deferred is an entry that is finished after all files are written.
type deferred struct {
	entry tree.Entry
	slot  slot
}

func (w *Workspace) restore(ctx context.Context, ref content.Ref) (*listing, error) {
	r, err := w.newRestorer(ref)
	if err != nil {
		return nil, err
	}
	defer r.top.close()
	if err := r.run(ctx); err != nil {
		return nil, err
	}
	r.next.taken = time.Now()
	return r.next, unlessDenied(r.top.setTime(".", r.next.taken))
}

// newRestorer returns a restorer whose top folder the caller closes.
func (w *Workspace) newRestorer(ref content.Ref) (_ *restorer, err error) {
	r := &restorer{
		forest: w.forest, ref: ref, last: w.listing, next: newListing(), listed: ref == w.ref && !w.listing.partial,
		kept: map[inode]string{}, linked: pathSet{},
	}
	if r.prefetched, w.prefetched = w.prefetched, nil; r.prefetched != nil {
		r.last, r.listed = r.prefetched.listing, false
	}
	if r.top, err = w.openTop(); err != nil {
		return nil, err
	}
	if r.mounts, err = mountsIn(w.dir); err != nil {
		r.top.close()
		return nil, err
	}
	r.owner, r.known = *w.owner, r.last.read()
	return r, nil
}

// openTop puts the workspace's own folder back as it was at first, as far as it is ours.
func (w *Workspace) openTop() (folder, error) {
	s, err := outside.stat(w.dir)
	if err == nil && s.kind != tree.Folder {
		err = errors.Join(outside.unlink(w.dir, 0), fs.ErrNotExist)
	}
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(w.dir, 0o777); err == nil {
			s, err = outside.stat(w.dir)
		}
	}
	if err != nil {
		return folder{}, err
	}
	// A pod's fsGroup shows as a setgid folder, whose group all that is made inside inherits.
	if w.owner == nil {
		if w.owner = new(self); s.mode&unix.S_ISGID != 0 {
			w.owner.group, w.inherited = s.owner.group, unix.S_ISGID
		}
	}
	if s.owner != *w.owner {
		err = unlessDenied(outside.chown(w.dir, *w.owner))
	}
	if err := errors.Join(err, unlessDenied(outside.chmod(w.dir, 0o777|w.inherited))); err != nil {
		return folder{}, err
	}
	return outside.openFolder(w.dir)
}

func unlessDenied(err error) error {
	if errors.Is(err, unix.EPERM) {
		return nil
	}
	return err
}

func (r *restorer) run(ctx context.Context) error {
	if err := r.findChanges(ctx); err != nil {
		return err
	}
	r.writers, ctx = errgroup.WithContext(ctx)
	r.writers.SetLimit(tree.Parallelism() + 2)
	r.writers.Go(func() error { return r.compare(ctx) })
	if err := r.writers.Wait(); err != nil {
		return err
	}
	if err := r.makeLinks(); err != nil {
		return err
	}
	return r.finishFolders()
}

func (r *restorer) compare(ctx context.Context) error {
	defer func() {
		for _, l := range r.levels {
			l.close()
		}
	}()
	top, err := r.top.open(".", unix.O_RDONLY|unix.O_DIRECTORY)
	if err == nil {
		err = r.descend(&level{folder: folder{fd: top}})
	}
	if err == nil {
		err = r.compareAll(ctx)
	}
	for err == nil && len(r.levels) > 0 {
		err = r.ascend()
	}
	if err == nil {
		r.startWriting(ctx)
	}
	return err
}

func (r *restorer) level() *level { return r.levels[len(r.levels)-1] }

func (r *restorer) descend(l *level) (err error) {
	r.levels = append(r.levels, l)
	for _, name := range extendedAttributes(l.fd) {
		_ = unix.Fremovexattr(l.fd, name) // What we may not remove, a step could not have set.
	}
	l.unvisited, err = l.names()
	return err
}

func (r *restorer) ascend() error {
	l := r.level()
	for len(l.unvisited) > 0 {
		if err := r.removeNext(l); err != nil {
			return err
		}
	}
	if l.needsAttributes && l.path != "" {
		r.folders = append(r.folders, l.deferred)
	}
	l.close()
	r.levels = r.levels[:len(r.levels)-1]
	return nil
}

func (r *restorer) removeNext(l *level) error {
	name := l.unvisited[0]
	l.unvisited, l.needsAttributes = l.unvisited[1:], true
	return remove(l.folder, name, r.mounts)
}

// reach removes all that the disk holds before path, and returns the status of what is there.
func (r *restorer) reach(path string) (s status, exists bool, err error) {
	parent, name := tree.Split(path)
	for err == nil && r.level().path != parent {
		err = r.ascend()
	}
	l := r.level()
	for err == nil && len(l.unvisited) > 0 && l.unvisited[0] < name {
		err = r.removeNext(l)
	}
	if err != nil || len(l.unvisited) == 0 || l.unvisited[0] != name {
		return status{}, false, err
	}
	l.unvisited = l.unvisited[1:]
	s, err = l.stat(name)
	return s, true, err
}

// compareAll goes by the listing if it can, so that a hand-over reads the tree only where the disk may have changed.
func (r *restorer) compareAll(ctx context.Context) (err error) {
	if !r.listed {
		return r.forest.Walk(ctx, r.ref, "", func(entry tree.Entry) error {
			return r.at(entry.Path, func(s status, exists bool) error {
				if exists && r.keepFolder(entry) {
					return tree.ErrSkipFolder
				}
				return r.compareOne(ctx, entry, s, exists)
			})
		})
	}
	for ; err == nil && !r.known.done(); r.known.next() {
		err = r.at(r.known.path, func(s status, exists bool) error { return r.compareListed(ctx, s, exists) })
	}
	return err
}

// at reaches a path and visits what is there, unless a mount covers it.
func (r *restorer) at(path string, visit func(s status, exists bool) error) error {
	if r.mounts.cover(path) {
		r.next.partial = true
		return nil
	}
	s, exists, err := r.reach(path)
	if err != nil {
		return err
	}
	return visit(s, exists)
}

// compareListed deals with the listing's current path.
func (r *restorer) compareListed(ctx context.Context, s status, exists bool) (err error) {
	path, was := r.known.path, r.known.records[0]
	_, name := tree.Split(path)
	var target string
	if s.kind == tree.Symlink {
		target, err = r.level().readLink(name)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil || stampOf(s, target) != was.stamp:
	case s.kind == tree.Folder:
		return r.enter(name, s.entry(path, ""), s)
	case s.links == 1 && s.owner == r.owner && (s.kind == tree.Symlink || !r.last.foreign[s.inode] && r.last.trustsStamp(s)):
		r.next.add(path, was)
		return nil
	}
	entry, err := r.forest.Lookup(ctx, r.ref, path)
	if err != nil {
		return err
	}
	if entry.Kind == tree.Absent {
		return content.Corrupt(r.ref.Digest, "%q is out of place", path)
	}
	return r.compareOne(ctx, entry, s, exists)
}

func (r *restorer) compareOne(ctx context.Context, entry tree.Entry, s status, exists bool) (err error) {
	if r.linked.addLink(entry); entry.Kind == tree.File {
		if entry.Target, err = r.forest.LinkTarget(ctx, r.ref, entry); err != nil {
			return err
		}
	}
	l := r.level()
	_, name := tree.Split(entry.Path)
	switch {
	case entry.Kind == tree.Folder && s.kind == tree.Folder:
		return r.enter(name, entry, s)
	case s.agrees(entry) && s.owner == r.owner && r.keep(name, entry, s):
		r.next.add(entry.Path, record{stamp: stampOf(s, entry.Target), content: contentOf(entry.Data)})
		return nil
	}
	if l.needsAttributes = true; exists {
		if err := remove(l.folder, name, r.mounts); err != nil {
			return err
		}
	}
	return r.create(ctx, name, entry)
}

// keep reports whether a file or link whose status agrees with entry is right in all else.
func (r *restorer) keep(name string, entry tree.Entry, s status) bool {
	if entry.Kind == tree.Symlink {
		target, err := r.level().readLink(name)
		return err == nil && target == entry.Target && s.links == 1
	}
	unchanged := r.known.find(entry.Path) == record{stamp: stampOf(s, entry.Target), content: contentOf(entry.Data)}
	switch {
	case !unchanged || r.last.foreign[s.inode] || r.kept[s.inode] != entry.Target:
		return false
	case entry.Target != "":
		return true
	case !r.last.trustsStamp(s) && !hasContent(r.level().folder, name, entry.Data):
		return false
	case s.links > 1:
		r.kept[s.inode] = entry.Path
	}
	return true
}

// hasContent reads a file whose change time is too recent to prove that it is unchanged.
func hasContent(parent folder, name string, data tree.Data) bool {
	fd, err := parent.open(name, unix.O_RDONLY)
	if err != nil {
		return false
	}
	file := parent.file(fd, name)
	defer file.Close()
	same, err := data.Matches(file)
	return err == nil && same && len(extendedAttributes(fd)) == 0
}

func (r *restorer) enter(name string, entry tree.Entry, s status) error {
	parent := r.level()
	needsAttributes := !s.agrees(entry)
	if s.owner != r.owner {
		if err := parent.chown(name, r.owner); err == nil {
			s.owner, needsAttributes = r.owner, true
		}
	}
	inner, unlocked, err := parent.enter(name, s, mayChange)
	if err != nil {
		return err
	}
	at := r.next.add(entry.Path, record{stamp: stampOf(s, "")})
	return r.descend(&level{folder: inner, deferred: deferred{entry, at}, needsAttributes: needsAttributes || unlocked})
}
