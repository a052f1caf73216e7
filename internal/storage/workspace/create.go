//go:build linux || darwin

package workspace

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

// create makes an entry that the current folder lacks, or queues it for a writer.
func (r *restorer) create(ctx context.Context, name string, entry tree.Entry) error {
	parent := r.level().folder
	if entry.Kind == tree.Folder {
		if err := parent.makeFolder(name); err != nil {
			return err
		}
		s, err := parent.stat(name)
		if err != nil {
			return err
		}
		return r.enter(name, entry, s)
	}
	at := r.next.add(entry.Path, record{})
	switch {
	case entry.Kind == tree.Symlink:
		if err := parent.symlink(name, entry.Target); err != nil {
			return err
		}
		return r.finish(parent, name, entry, at)
	case entry.Target != "" && !r.mounts.cover(entry.Target):
		r.links = append(r.links, deferred{entry, at})
	default:
		entry.Target = ""
		if r.slots = append(r.slots, at); r.pending.add(entry) {
			r.startWriting(ctx)
		}
	}
	return nil
}

// startWriting hands the pending files to a writer, waiting while all are busy.
func (r *restorer) startWriting(ctx context.Context) {
	files, slots := r.pending.take(), r.slots
	r.slots = nil
	r.writers.Go(func() error {
		fetched, err := r.forest.Prefetch(ctx, files)
		way := folderStack{top: r.top}
		defer way.close()
		for i := 0; err == nil && i < len(files); i++ {
			err = r.write(ctx, &way, fetched, deferred{files[i], slots[i]})
		}
		return err
	})
}

func (r *restorer) write(ctx context.Context, way *folderStack, fetched *tree.Batch, d deferred) error {
	parent, name, err := way.parent(d.entry.Path)
	if err != nil {
		return err
	}
	fd, err := parent.open(name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		return err
	}
	file := parent.file(fd, name)
	if err := errors.Join(fetched.Copy(ctx, d.entry.Data, file), file.Close()); err != nil {
		return fmt.Errorf("%q: %w", d.entry.Path, err)
	}
	return r.finish(parent, name, d.entry, d.slot)
}

// finish gives a name the attributes of entry, and records how it then looks.
func (r *restorer) finish(parent folder, name string, entry tree.Entry, at slot) error {
	if err := setAttributes(parent, name, entry); err != nil {
		return err
	}
	s, err := parent.stat(name)
	// The group differs inside a folder that a step made setgid. A new owner clears that bit.
	if err == nil && s.owner != r.owner && parent.chown(name, r.owner) == nil {
		if err = setAttributes(parent, name, entry); err == nil {
			s, err = parent.stat(name)
		}
	}
	r.record(entry, s, at)
	return err
}

func setAttributes(parent folder, name string, entry tree.Entry) error {
	if entry.Kind != tree.Symlink {
		if err := parent.chmod(name, entry.Mode); err != nil {
			return err
		}
	}
	return parent.setTime(name, entry.ModTime)
}

func (r *restorer) record(entry tree.Entry, s status, at slot) {
	r.next.set(at, record{stamp: stampOf(s, entry.Target), content: contentOf(entry.Data)})
}

func (r *restorer) makeLinks() error {
	from, to := folderStack{top: r.top}, folderStack{top: r.top}
	defer from.close()
	defer to.close()
	for _, link := range r.links {
		source, first, sourceErr := from.parent(link.entry.Target)
		parent, name, err := to.parent(link.entry.Path)
		if err := errors.Join(sourceErr, err); err != nil {
			return err
		}
		if err := parent.hardLink(name, source, first); err != nil {
			return err
		}
		// The records of the file's other names are now stale, which costs only a second look.
		s, err := parent.stat(name)
		if err != nil {
			return err
		}
		r.record(link.entry, s, link.slot)
	}
	return nil
}

// finishFolders goes from the inside out, so that no folder is locked before its contents are done.
func (r *restorer) finishFolders() error {
	way := folderStack{top: r.top}
	defer way.close()
	for _, d := range r.folders {
		parent, name, err := way.parent(d.entry.Path)
		if err == nil {
			err = r.finish(parent, name, d.entry, d.slot)
		}
		// The container runtime made the folders that lead to a mount, and may own them.
		if r.mounts.below(d.entry.Path) {
			err = unlessDenied(err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
