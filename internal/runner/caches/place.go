package caches

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

var (
	errHasFiles = errors.New("the folder has files already, from the image or an earlier step")
	errRemoved  = errors.New("the step removed the folder")
	errReplaced = errors.New("the step replaced the folder; it may empty it, but must not remove it")
)

// placement is a folder of the runner's, put at a cache's path: moved there, or linked if that is on another file system.
type placement struct {
	own, path string
	linked    bool
	// made holds the folders that were made on the way to path, outermost first.
	made []string
	// displaced is the empty folder that was at path, if one was.
	displaced fs.FileInfo
}

// place puts a folder at a path where there is none, or an empty one. After a failure, all is as it was.
func place(own, path string) (*placement, error) {
	p := &placement{own: own, path: path}
	err := p.makeRoom()
	if err == nil {
		err = keepingTime(filepath.Dir(path), func() error {
			err := os.Rename(own, path)
			if p.linked = errors.Is(err, syscall.EXDEV); p.linked {
				return os.Symlink(own, path)
			}
			return err
		})
	}
	if err != nil {
		p.tidy()
		return nil, err
	}
	return p, nil
}

func (p *placement) makeRoom() error {
	if info, err := os.Lstat(p.path); err == nil {
		if !info.IsDir() || !isEmpty(p.path) {
			return errHasFiles
		}
		if err := keepingTime(filepath.Dir(p.path), func() error { return os.Remove(p.path) }); err != nil {
			return errors.Join(errors.New("the empty folder there cannot be replaced, so name one inside it"), err)
		}
		p.displaced = info
		return nil
	}
	existing, missing := splitExisting(filepath.Dir(p.path))
	for _, name := range missing {
		next := filepath.Join(existing, name)
		if err := keepingTime(existing, func() error { return os.Mkdir(next, 0o777) }); err != nil {
			return err
		}
		existing, p.made = next, append(p.made, next)
	}
	return nil
}

// isEmpty reports whether a folder can be read and has nothing in it.
func isEmpty(path string) bool {
	dir, err := os.Open(path)
	if err != nil {
		return false
	}
	defer dir.Close()
	_, err = dir.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// splitExisting returns the longest start of a path that exists, and the names after it.
func splitExisting(path string) (existing string, missing []string) {
	for existing = path; ; existing = filepath.Dir(existing) {
		if _, err := os.Stat(existing); err == nil || existing == filepath.Dir(existing) {
			return existing, missing
		}
		missing = slices.Insert(missing, 0, filepath.Base(existing))
	}
}

// takeBack removes the folder from its path. An error says that the runner's folder is not what the step left there.
func (p *placement) takeBack() error {
	defer p.tidy()
	info, err := os.Lstat(p.path)
	if err != nil {
		return errRemoved
	}
	if target, _ := os.Readlink(p.path); p.linked && target == p.own {
		return keepingTime(filepath.Dir(p.path), func() error { return os.Remove(p.path) })
	}
	if p.linked || !info.IsDir() {
		return errReplaced
	}
	_ = os.Chmod(p.path, 0o777) // moving a folder writes to it; if this fails, so does that
	return keepingTime(filepath.Dir(p.path), func() error { return os.Rename(p.path, p.own) })
}

// tidy puts back the folder that was displaced, and removes those that were made unless the step has used them.
// What it cannot undo is found when the pod is examined for reuse.
func (p *placement) tidy() {
	if was := p.displaced; was != nil && keepingTime(filepath.Dir(p.path), func() error { return os.Mkdir(p.path, 0o700) }) == nil {
		if stat, ok := was.Sys().(*syscall.Stat_t); ok {
			_ = os.Lchown(p.path, int(stat.Uid), int(stat.Gid))
		}
		_ = os.Chmod(p.path, was.Mode())
		_ = os.Chtimes(p.path, time.Time{}, was.ModTime())
	}
	for _, dir := range slices.Backward(p.made) {
		_ = keepingTime(filepath.Dir(dir), func() error { return syscall.Rmdir(dir) })
	}
}

// keepingTime makes a change in a folder and leaves its modification time alone, which a saved workspace has.
func keepingTime(dir string, change func() error) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if err = change(); err == nil {
		_ = os.Chtimes(dir, time.Time{}, info.ModTime()) // only its owner may
	}
	return err
}
