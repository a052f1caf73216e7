package leftovers

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// Folder is a folder that belongs to the pod, with the mode and owner that every step finds.
type Folder struct {
	Path string

	first unix.Stat_t
}

// Keep notes how the folder at path is now. If it is absent, it is created with mode.
func Keep(path string, mode fs.FileMode) (Folder, error) {
	err := os.Mkdir(path, mode)
	if err == nil {
		err = os.Chmod(path, mode) // whatever the umask
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return Folder{}, err
	}
	folder := Folder{Path: path}
	if err = unix.Lstat(path, &folder.first); err == nil && !isFolder(&folder.first) {
		err = unix.ENOTDIR
	}
	return folder, pathError("lstat", path, err)
}

// Repair gives the folder its mode and owner again. If a step removed it or put a link in its
// place, it makes a new one.
func (f Folder) Repair() error {
	var now unix.Stat_t
	if err := unix.Lstat(f.Path, &now); err != nil || !isFolder(&now) {
		_ = os.Remove(f.Path) // if something stays, Mkdir says so
		if err := os.Mkdir(f.Path, 0o700); err != nil {
			return err
		}
		if err := unix.Lstat(f.Path, &now); err != nil {
			return pathError("lstat", f.Path, err)
		}
	}
	if now.Uid != f.first.Uid || now.Gid != f.first.Gid {
		if err := os.Lchown(f.Path, int(f.first.Uid), int(f.first.Gid)); err != nil {
			return err
		}
	}
	if now.Mode != f.first.Mode {
		mode := uint32(f.first.Mode &^ unix.S_IFMT) //nolint:unconvert // it has 16 bits on darwin
		return pathError("chmod", f.Path, unix.Chmod(f.Path, mode))
	}
	return nil
}

// Reset mends the folder and empties it.
func (f Folder) Reset() error {
	if err := f.Repair(); err != nil {
		return err
	}
	if isEmptyFolder(f.Path) {
		return nil
	}
	return workspace.Empty(f.Path)
}

func isFolder(stat *unix.Stat_t) bool { return stat.Mode&unix.S_IFMT == unix.S_IFDIR }

func isEmptyFolder(path string) bool {
	folder, err := os.OpenFile(path, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	defer folder.Close()
	_, err = folder.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

func pathError(op, path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
