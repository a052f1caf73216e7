//go:build linux || darwin

package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Empty removes everything inside dir, if it exists, except other mounts. It follows no link, and
// is not stopped by the modes of our own folders.
func Empty(dir string) (err error) {
	dir = filepath.Clean(dir)
	s, err := outside.stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	mounts, mountsErr := mountsIn(dir)
	if err := errors.Join(err, mountsErr); err != nil {
		return err
	}
	if err := empty(outside, dir, s, mounts); err != nil {
		return fmt.Errorf("emptying %s: %w", dir, err)
	}
	return nil
}

func empty(parent folder, name string, s status, mounts mounts) (err error) {
	dir, unlocked, err := parent.enter(name, s, mayChange)
	if err != nil {
		return err
	}
	defer dir.close()
	names, err := dir.names()
	for _, name := range names {
		if err == nil {
			err = remove(dir, name, mounts)
		}
	}
	if unlocked {
		err = errors.Join(err, parent.chmod(name, s.mode))
	}
	return err
}

// remove deletes name and all below it, but for mounts and the folders that lead to them.
func remove(parent folder, name string, mounts mounts) error {
	path := parent.join(name)
	if mounts.cover(path) {
		return nil
	}
	s, err := parent.stat(name)
	switch {
	case err != nil:
	case s.kind != tree.Folder:
		err = parent.unlink(name, 0)
	default:
		if err = empty(parent, name, s, mounts); err == nil && !mounts.below(path) {
			err = parent.unlink(name, unix.AT_REMOVEDIR)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// mounts holds the mount points inside a folder, relative to it.
type mounts []string

// mountsIn asks the kernel's table, because a bind mount need not differ in its device number.
func mountsIn(dir string) (mounts, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	table, err := mountinfo.GetMounts(nil)
	if err != nil {
		return nil, fmt.Errorf("listing mounts: %w", err)
	}
	var inside mounts
	for _, mount := range table {
		if path, ok := strings.CutPrefix(mount.Mountpoint, strings.TrimSuffix(dir, "/")+"/"); ok && path != "" {
			inside = append(inside, path)
		}
	}
	return inside, nil
}

// cover reports whether path is on one of the mounts.
func (m mounts) cover(path string) bool {
	return slices.ContainsFunc(m, func(mount string) bool { return tree.Within(path, mount) })
}

// below reports whether there is a mount inside the folder at path.
func (m mounts) below(path string) bool {
	return slices.ContainsFunc(m, func(mount string) bool { return tree.Within(mount, path) })
}
