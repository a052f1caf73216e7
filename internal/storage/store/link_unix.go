//go:build unix

package store

import (
	"io/fs"
	"syscall"
)

// sharedFile identifies a file that has several names.
//
//nolint:unconvert // The widths differ between platforms.
func sharedFile(info fs.FileInfo) (id fileID, shared bool) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || stat.Nlink < 2 {
		return fileID{}, false
	}
	return fileID{uint64(stat.Dev), stat.Ino}, true
}
