//go:build linux || darwin

package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/reprise-dev/reprise/internal/core/gitignore"
	"github.com/reprise-dev/reprise/internal/core/tree"
)

// scope says which part of the disk is saved.
type scope struct {
	dir       string
	exclude   gitignore.Rules
	sizeLimit int64
}

// scannedEntry is a file, folder or link that a scan found, with the Target of its entry.
type scannedEntry struct {
	parent             folder
	name, path, target string
	status             status
}

// scan is one pass over a scope, in the order of a tree.
type scan struct {
	scope
	visit  func(scannedEntry) error
	mounts mounts
	size   int64
	// linked holds the files of which some names have not been found.
	linked map[inode]linkGroup
}

type linkGroup struct {
	first   string
	missing uint64
}

// scan visits all in scope, and returns the files that have names outside it.
func (s scope) scan(ctx context.Context, visit func(scannedEntry) error) (map[inode]linkGroup, error) {
	top, err := outside.stat(s.dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case top.kind != tree.Folder:
		return nil, fmt.Errorf("%s is no longer a folder", s.dir)
	}
	pass := scan{scope: s, visit: visit, linked: map[inode]linkGroup{}}
	if pass.mounts, err = mountsIn(s.dir); err != nil {
		return nil, err
	}
	return pass.linked, pass.folder(ctx, outside, s.dir, top)
}

func (s *scan) folder(ctx context.Context, parent folder, name string, status status) (err error) {
	dir, unlocked, err := parent.enter(name, status, mayList)
	if err != nil {
		return unlessVanished(err)
	}
	defer dir.close()
	if unlocked {
		defer func() { err = errors.Join(err, unlessVanished(parent.chmod(name, status.mode))) }()
	}
	names, err := dir.names()
	for _, name := range names {
		if err == nil {
			err = s.entry(ctx, dir, name)
		}
	}
	return err
}

func (s *scan) entry(ctx context.Context, parent folder, name string) (err error) {
	f := scannedEntry{parent: parent, name: name, path: parent.join(name)}
	if err := ctx.Err(); err != nil || s.mounts.cover(f.path) {
		return err
	}
	if f.status, err = parent.stat(name); err != nil || f.status.kind == tree.Absent {
		return unlessVanished(err)
	}
	if s.exclude.Match(f.path, f.status.kind == tree.Folder) == gitignore.Matched {
		return nil
	}
	switch f.status.kind {
	case tree.Symlink:
		if f.target, err = parent.readLink(name); err != nil {
			return unlessVanished(err)
		}
	case tree.File:
		if f.target = s.firstName(f); f.target == "" {
			s.size += f.status.size
		}
		if s.sizeLimit > 0 && s.size > s.sizeLimit {
			return fmt.Errorf("%w: its files pass the limit of %s at %.200q", ErrTooLarge, formatSize(s.sizeLimit), f.path)
		}
	}
	if err := s.visit(f); err != nil || f.status.kind != tree.Folder {
		return err
	}
	return s.folder(ctx, parent, name, f.status)
}

// firstName returns the path under which the file was found before, if it was.
func (s *scan) firstName(f scannedEntry) string {
	if f.status.links < 2 {
		return ""
	}
	group, found := s.linked[f.status.inode]
	if !found {
		s.linked[f.status.inode] = linkGroup{first: f.path, missing: f.status.links - 1}
		return ""
	}
	group.missing--
	if s.linked[f.status.inode] = group; group.missing == 0 {
		delete(s.linked, f.status.inode)
	}
	return group.first
}

func unlessVanished(err error) error {
	if vanished(err) {
		return nil
	}
	return err
}

// formatSize writes a size as a Kubernetes quantity, the way that a limit is given. resource.Quantity would make the runner larger.
func formatSize(size int64) string {
	unit := " bytes"
	for _, larger := range []string{"Ki", "Mi", "Gi", "Ti"} {
		if size%1024 != 0 {
			break
		}
		size, unit = size/1024, larger
	}
	return fmt.Sprintf("%d%s", size, unit)
}
