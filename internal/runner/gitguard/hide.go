package gitguard

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"
)

const (
	// maxHidden bounds the files that are held in memory while the command runs.
	maxHidden = 64 << 20
	// maxParsed bounds a configuration or a pointer. A larger one counts as empty.
	maxParsed = 4 << 20
)

// disable removes a file or a link until Release, and tells the user.
func (g *Guard) disable(path string) error {
	putBack, err := g.take(path)
	if err == nil {
		g.taken, g.Disabled = append(g.taken, takenFile{path: path, putBack: putBack}), append(g.Disabled, g.relative(path))
	}
	return err
}

// take removes a file or a link, and returns a function that makes it again if its name is free.
func (g *Guard) take(path string) (putBack func() error, _ error) {
	info, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if info.Mode().Type() == fs.ModeSymlink {
		target, err := os.Readlink(path)
		if err != nil {
			return nil, err
		}
		return func() error { return os.Symlink(target, path) }, os.Remove(path)
	}
	if g.hiddenSize += info.Size(); !info.Mode().IsRegular() || g.hiddenSize > maxHidden {
		return nil, fmt.Errorf("%s is not a regular file, or the hooks exceed %d MiB; delete it in an earlier step", g.relative(path), maxHidden>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return func() error {
		if _, err := os.Lstat(path); err == nil {
			return fs.ErrExist
		}
		return errors.Join(os.WriteFile(path, data, 0o600), os.Chmod(path, info.Mode()), os.Chtimes(path, time.Time{}, info.ModTime()))
	}, os.Remove(path)
}

// readSmall returns nothing for what cannot be read, is too large, or is no regular file.
func readSmall(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxParsed {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
