//go:build linux || darwin

package workspace

import (
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/core/tree"
)

// status is what stat says. Its kind is Absent for what is never saved: sockets, pipes and devices.
type status struct {
	kind             tree.Kind
	mode             uint32
	size             int64
	inode            inode
	links            uint64
	owner            owner
	modTime, changed time.Time
}

type inode struct{ device, number uint64 }

type owner struct{ user, group int }

var self = owner{user: os.Geteuid(), group: os.Getegid()}

//nolint:unconvert // The widths differ between platforms.
func statusOf(stat *unix.Stat_t) status {
	s := status{
		mode:    uint32(stat.Mode) & 0o7777,
		size:    stat.Size,
		inode:   inode{device: uint64(stat.Dev), number: stat.Ino},
		links:   uint64(stat.Nlink),
		owner:   owner{user: int(stat.Uid), group: int(stat.Gid)},
		modTime: time.Unix(stat.Mtim.Unix()),
		changed: time.Unix(stat.Ctim.Unix()),
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		s.kind = tree.File
	case unix.S_IFDIR:
		s.kind = tree.Folder
	case unix.S_IFLNK:
		s.kind, s.mode = tree.Symlink, 0
	}
	return s
}

func statOpen(fd int) (status, error) {
	var stat unix.Stat_t
	err := unix.Fstat(fd, &stat)
	return statusOf(&stat), err
}

// entry returns the entry for s, but for a file's content.
func (s status) entry(path, target string) tree.Entry {
	return tree.Entry{Path: path, Kind: s.kind, Mode: s.mode, ModTime: s.modTime, Target: target}
}

// agrees reports whether s has the kind, mode and time of entry.
func (s status) agrees(entry tree.Entry) bool {
	return s.kind == entry.Kind && s.mode == entry.Mode && s.modTime.Equal(entry.ModTime)
}

// A change time moves in ticks: of the kernel's clock, or of seconds on a coarse filesystem.
const (
	kernelTick = 25 * time.Millisecond
	coarseTick = 3 * time.Second
)

// settles returns the moment after which any write must show as a new change time.
func (s status) settles() time.Time {
	if s.changed.Nanosecond() == 0 {
		return s.changed.Add(coarseTick)
	}
	return s.changed.Add(kernelTick)
}
