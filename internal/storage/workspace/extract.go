package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Extract writes into dir what a tree holds under the folder prefix, or the one file or link at
// prefix. It returns fs.ErrNotExist if there is no such path. It replaces files of the same name
// and deletes nothing else. The setuid, setgid and sticky bits are left out.
func Extract(ctx context.Context, from content.Reader, ref content.Ref, prefix, dir string) error {
	x := extraction{forest: tree.NewForest(from), ref: ref}
	prefix = path.Clean("/" + prefix)[1:]
	// Even the root is looked up, so that a tree that cannot be read leaves no empty folder behind.
	switch entry, err := x.forest.Lookup(ctx, ref, prefix); {
	case err != nil:
		return err
	case prefix == "" || entry.Kind == tree.Folder:
		x.top = prefix
	case entry.Kind == tree.Absent:
		return fmt.Errorf("%q: %w", prefix, fs.ErrNotExist)
	default:
		x.top, _ = tree.Split(prefix)
	}
	err := os.MkdirAll(dir, 0o777)
	if err == nil {
		x.root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return err
	}
	defer x.root.Close()
	return x.run(ctx, prefix)
}

type extraction struct {
	forest *tree.Forest
	ref    content.Ref
	// root is where the tree's folder top goes.
	root    *os.Root
	top     string
	pending batch
	folders []tree.Entry
}

func (x *extraction) run(ctx context.Context, prefix string) error {
	err := x.forest.Walk(ctx, x.ref, prefix, func(entry tree.Entry) (err error) {
		if entry.Kind == tree.File {
			if entry.Target, err = x.forest.LinkTarget(ctx, x.ref, entry); !tree.Within(entry.Target, prefix) {
				entry.Target = ""
			}
		}
		if err != nil || entry.Path == x.top || !x.pending.add(entry) {
			return err
		}
		return x.flush(ctx)
	})
	if err == nil {
		err = x.flush(ctx)
	}
	// Folders come last, since writing into one changes its time and may need more than its mode allows.
	for _, folder := range slices.Backward(x.folders) {
		if err == nil {
			err = x.setAttributes(folder)
		}
	}
	return err
}

func (x *extraction) flush(ctx context.Context) error {
	entries := x.pending.take()
	fetched, err := x.forest.Prefetch(ctx, entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := x.write(ctx, entry, fetched); err != nil {
			return err
		}
	}
	return nil
}

func (x *extraction) name(path string) string {
	return filepath.FromSlash(strings.TrimPrefix(path[len(x.top):], "/"))
}

func (x *extraction) write(ctx context.Context, entry tree.Entry, fetched *tree.Batch) error {
	name := x.name(entry.Path)
	existing, err := x.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = nil
	case err != nil:
	case existing.IsDir() != (entry.Kind == tree.Folder):
		err = fmt.Errorf("%q is in the way: %w", name, fs.ErrExist)
	case existing.IsDir():
		err = x.root.Chmod(name, existing.Mode()|0o700)
	default:
		err = x.root.Remove(name) // Writing over it would reach whatever it is linked to.
	}
	switch {
	case err != nil:
		return err
	case entry.Kind == tree.Folder:
		x.folders = append(x.folders, entry)
		return x.root.MkdirAll(name, 0o700)
	case entry.Kind == tree.Symlink:
		if err := x.root.Symlink(entry.Target, name); err != nil {
			return err
		}
		return setLinkTime(x.root, name, entry.ModTime)
	case entry.Target != "":
		return x.root.Link(x.name(entry.Target), name)
	default:
		return x.writeFile(ctx, entry, fetched)
	}
}

func (x *extraction) writeFile(ctx context.Context, entry tree.Entry, fetched *tree.Batch) error {
	file, err := x.root.OpenFile(x.name(entry.Path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(fetched.Copy(ctx, entry.Data, file), file.Close()); err != nil {
		_ = x.root.Remove(x.name(entry.Path))
		return fmt.Errorf("%q: %w", entry.Path, err)
	}
	return x.setAttributes(entry)
}

func (x *extraction) setAttributes(entry tree.Entry) error {
	name := x.name(entry.Path)
	return errors.Join(x.root.Chtimes(name, entry.ModTime, entry.ModTime), x.root.Chmod(name, fs.FileMode(entry.Mode).Perm()))
}
