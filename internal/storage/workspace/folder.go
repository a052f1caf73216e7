//go:build linux || darwin

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

// Owners' permissions on a folder.
const (
	mayList   = 0o500
	mayChange = 0o700
)

// folder is an open folder. Its methods take one name and follow no link, so they cannot leave
// the workspace, whatever a step does meanwhile.
type folder struct {
	fd int
	// path is relative to the workspace.
	path string
}

// outside is the folder through which the workspace itself is reached, by its full name.
var outside = folder{fd: unix.AT_FDCWD}

func (f folder) close() { _ = unix.Close(f.fd) }

func (f folder) join(name string) string {
	if f.path == "" {
		return name
	}
	return f.path + "/" + name
}

// do runs a system call on name, again if a signal interrupts it.
func (f folder) do(op, name string, call func() error) error {
	for {
		if err := call(); err == nil {
			return nil
		} else if !errors.Is(err, unix.EINTR) {
			return &fs.PathError{Op: op, Path: f.join(name), Err: err}
		}
	}
}

// vanished reports an error which means that a name no longer is what it just was.
func vanished(err error) bool {
	return errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENXIO)
}

var nameBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// names returns the sorted names in a folder that was just opened.
func (f folder) names() ([]string, error) {
	buffer := nameBuffers.Get().(*[32 << 10]byte)
	defer nameBuffers.Put(buffer)
	var names []string
	for {
		var n int
		err := f.do("list", ".", func() (err error) { n, err = unix.ReadDirent(f.fd, buffer[:]); return err })
		if err != nil && !vanished(err) {
			return nil, err
		}
		if n <= 0 {
			slices.Sort(names)
			return slices.Compact(names), nil
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

func (f folder) stat(name string) (status, error) {
	var stat unix.Stat_t
	err := f.do("stat", name, func() error { return unix.Fstatat(f.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return statusOf(&stat), err
}

func (f folder) open(name string, flags int) (fd int, err error) {
	err = f.do("open", name, func() error {
		fd, err = unix.Openat(f.fd, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600)
		return err
	})
	return fd, err
}

func (f folder) openFolder(name string) (folder, error) {
	fd, err := f.open(name, unix.O_RDONLY|unix.O_DIRECTORY)
	if f == outside {
		return folder{fd: fd}, err
	}
	return folder{fd: fd, path: f.join(name)}, err
}

// enter opens a folder, first giving its owner the permissions needed if that is us.
func (f folder) enter(name string, s status, needed uint32) (inner folder, unlocked bool, err error) {
	if unlocked = s.mode&needed != needed && s.owner.user == self.user; unlocked {
		if err := f.chmod(name, s.mode|needed); err != nil {
			return folder{}, false, err
		}
	}
	inner, err = f.openFolder(name)
	return inner, unlocked, err
}

// openFile opens a file for reading, also one of ours whose mode forbids that.
func (f folder) openFile(name string, s status) (int, error) {
	const flags = unix.O_RDONLY | unix.O_NONBLOCK // The name may have become a pipe.
	fd, err := f.open(name, flags)
	if !errors.Is(err, unix.EACCES) || s.owner.user != self.user {
		return fd, err
	}
	if err := f.chmod(name, s.mode|0o400); err != nil {
		return -1, err
	}
	fd, err = f.open(name, flags)
	if relocked := f.chmod(name, s.mode); err == nil && relocked != nil {
		_ = unix.Close(fd)
		return -1, relocked
	}
	return fd, err
}

func (f folder) chmod(name string, mode uint32) error {
	return f.do("chmod", name, func() error {
		err := unix.Fchmodat(f.fd, name, mode, unix.AT_SYMLINK_NOFOLLOW)
		if !errors.Is(err, unix.EOPNOTSUPP) && !errors.Is(err, unix.EPERM) {
			return err
		}
		// Linux before 6.6 lacks the flag, and older seccomp profiles refuse it.
		if s, err := f.stat(name); err != nil || s.kind == tree.Symlink {
			return unix.ELOOP
		}
		return unix.Fchmodat(f.fd, name, mode, 0)
	})
}

func (f folder) chown(name string, to owner) error {
	return f.do("chown", name, func() error { return unix.Fchownat(f.fd, name, to.user, to.group, unix.AT_SYMLINK_NOFOLLOW) })
}

func (f folder) setTime(name string, modTime time.Time) error {
	return f.do("set the time of", name, func() error {
		spec, err := unix.TimeToTimespec(modTime)
		if err != nil {
			return err
		}
		return unix.UtimesNanoAt(f.fd, name, []unix.Timespec{spec, spec}, unix.AT_SYMLINK_NOFOLLOW)
	})
}

func (f folder) readLink(name string) (string, error) {
	var buffer [unix.PathMax]byte
	var n int
	err := f.do("read the link", name, func() (err error) {
		if n, err = unix.Readlinkat(f.fd, name, buffer[:]); errors.Is(err, unix.EINVAL) {
			return unix.ENOENT // It is no longer a link.
		}
		return err
	})
	return string(buffer[:max(n, 0)]), err
}

func (f folder) makeFolder(name string) error {
	return f.do("make", name, func() error { return unix.Mkdirat(f.fd, name, mayChange) })
}

func (f folder) symlink(name, target string) error {
	return f.do("link", name, func() error { return unix.Symlinkat(target, f.fd, name) })
}

func (f folder) hardLink(name string, from folder, fromName string) error {
	return f.do("link", name, func() error { return unix.Linkat(from.fd, fromName, f.fd, name, 0) })
}

func (f folder) unlink(name string, flags int) error {
	return f.do("remove", name, func() error { return unix.Unlinkat(f.fd, name, flags) })
}

func (f folder) file(fd int, name string) *os.File { return os.NewFile(uintptr(fd), f.join(name)) }

// folderStack keeps the folders on the way to the last path open, since the next one is usually near.
type folderStack struct {
	top  folder
	open []folder
}

// parent returns the folder that holds path, valid until the next call, and the name in it.
func (t *folderStack) parent(path string) (folder, string, error) {
	wanted, name := tree.Split(path)
	for len(t.open) > 0 && !tree.Within(wanted, t.deepest().path) {
		t.deepest().close()
		t.open = t.open[:len(t.open)-1]
	}
	for t.deepest().path != wanted {
		next, _, _ := strings.Cut(strings.TrimPrefix(wanted[len(t.deepest().path):], "/"), "/")
		inner, err := t.deepest().openFolder(next)
		if err != nil {
			return folder{}, "", err
		}
		t.open = append(t.open, inner)
	}
	return t.deepest(), name, nil
}

func (t *folderStack) deepest() folder {
	if len(t.open) == 0 {
		return t.top
	}
	return t.open[len(t.open)-1]
}

func (t *folderStack) close() {
	for _, f := range t.open {
		f.close()
	}
}
