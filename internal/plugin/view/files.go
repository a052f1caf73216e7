package view

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

const (
	// maxListed is how many entries of a folder are listed at once.
	maxListed = 500
	// The entries of an archive are fetched together, up to this many or this size.
	batchEntries = 256
	batchSize    = 16 << 20
)

// Files is the workspace as a task or an attempt left it.
type Files struct {
	forest *tree.Forest
	root   content.Ref
	owner  Selector
}

// Files returns those that a task or an attempt left. One that saved none, such as a check, has those that it was given.
func (s *Session) Files(ctx context.Context, selector Selector) (*Files, error) {
	left, blobs, err := s.savedWork(ctx, selector)
	if err != nil {
		return nil, err
	}
	return &Files{tree.NewForest(blobs), *cmp.Or(left.Files, &left.Input), selector}, nil
}

// Lookup returns the entry at a path, which is empty for the workspace itself. It follows no link.
func (f *Files) Lookup(ctx context.Context, name string) (tree.Entry, error) {
	if name = path.Clean("/" + name)[1:]; name == "" {
		return tree.Entry{Kind: tree.Folder}, nil
	}
	entry, err := f.forest.Lookup(ctx, f.root, name)
	if err == nil && entry.Kind == tree.Absent {
		err = BadRequest("%s left nothing at %q", f.owner.Task, name)
	}
	return entry, err
}

// Copy writes the content of a file.
func (f *Files) Copy(ctx context.Context, file tree.Entry, to io.Writer) error {
	return f.forest.Copy(ctx, file.Data, to)
}

// Folder is what a folder holds.
type Folder struct {
	// Entries holds the first of Count, folders before files.
	Entries []FolderEntry `json:"entries"`
	Count   int           `json:"count"`
}

// FolderEntry is a file, a folder or a symbolic link.
type FolderEntry struct {
	Name     string `json:"name"`
	IsFolder bool   `json:"isFolder,omitempty"`
	Size     int64  `json:"size"`
	// Target is what a link points to.
	Target string `json:"target,omitempty"`
}

// List returns the entries of a folder whose names hold a text.
func (f *Files) List(ctx context.Context, folder tree.Entry, search string) (*Folder, error) {
	var folders, others []FolderEntry
	count := 0
	err := f.forest.Walk(ctx, f.root, folder.Path, func(entry tree.Entry) error {
		if entry.Path == folder.Path {
			return nil
		}
		if name := path.Base(entry.Path); strings.Contains(name, search) {
			listed := FolderEntry{Name: name, IsFolder: entry.Kind == tree.Folder, Size: entry.Data.Size()}
			if entry.Kind == tree.Symlink {
				listed.Target = entry.Target
			}
			if count++; listed.IsFolder && len(folders) < maxListed {
				folders = append(folders, listed)
			} else if !listed.IsFolder && len(others) < maxListed {
				others = append(others, listed)
			}
		}
		if entry.Kind == tree.Folder {
			return tree.ErrSkipFolder
		}
		return nil
	})
	return &Folder{Entries: append([]FolderEntry{}, slices.Concat(folders, others)[:min(count, maxListed)]...), Count: count}, err
}

// Archive writes a folder as a compressed tar file, in which it has a new name. Links stay links.
func (f *Files) Archive(ctx context.Context, folder tree.Entry, name string, to io.Writer) error {
	compressed, _ := gzip.NewWriterLevel(to, gzip.BestSpeed) // the level is valid
	archive := tar.NewWriter(compressed)
	var pending []tree.Entry
	var pendingSize int64
	flush := func() error {
		batch, err := f.forest.Prefetch(ctx, pending)
		for pendingSize = 0; err == nil && len(pending) > 0; pending = pending[1:] {
			entry := pending[0]
			if err = archive.WriteHeader(tarHeader(entry, path.Join(name, strings.TrimPrefix(entry.Path, folder.Path)))); err == nil && entry.Kind == tree.File {
				err = batch.Copy(ctx, entry.Data, archive)
			}
		}
		return err
	}
	err := f.forest.Walk(ctx, f.root, folder.Path, func(entry tree.Entry) error {
		if pending, pendingSize = append(pending, entry), pendingSize+entry.Data.Size(); len(pending) < batchEntries && pendingSize < batchSize {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return err // and the archive has no end, so that it cannot pass for whole
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func tarHeader(entry tree.Entry, name string) *tar.Header {
	header := &tar.Header{Name: name, Mode: int64(entry.Mode & 0o777), ModTime: entry.ModTime}
	switch entry.Kind {
	case tree.Folder:
		header.Typeflag, header.Name = tar.TypeDir, name+"/"
	case tree.Symlink:
		header.Typeflag, header.Linkname, header.Mode = tar.TypeSymlink, entry.Target, 0o777
	default:
		header.Typeflag, header.Size = tar.TypeReg, entry.Data.Size()
	}
	return header
}
