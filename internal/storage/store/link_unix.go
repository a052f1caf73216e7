//go:build unix

package store

import (
	"io/fs"
	"syscall"
)

// namesOf returns how many names a file has.
func namesOf(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return max(1, int64(stat.Nlink))
	}
	return 1
}
