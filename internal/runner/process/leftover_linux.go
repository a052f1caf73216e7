package process

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the unit of the CPU times in /proc.
const clockTick = 10 * time.Millisecond

func leftovers(leader int) (found []Leftover) {
	piped := map[int]bool{}
	for _, p := range descendants() {
		descriptors := fmt.Sprintf("/proc/%d/fd", p.pid)
		// A daemon may have been given a pipe too, but it has a session of its own.
		isPipe, unread := inspectPipe(filepath.Join(descriptors, "0"))
		piped[p.pid] = p.session == leader && (piped[p.parent] || isPipe)
		if p.state != "Z" {
			found = append(found, Leftover{
				PID: p.pid, Name: p.name, Piped: piped[p.pid], Unread: unread, Running: p.state == "R" || p.state == "D",
				CPU: time.Duration(p.ticks) * clockTick, Writes: openForWriting(descriptors),
			})
		}
	}
	return found
}

// inspectPipe reports whether a descriptor is a pipe, and whether that holds data. It reads none.
func inspectPipe(descriptor string) (isPipe, unread bool) {
	if info, err := os.Stat(descriptor); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		return false, false
	}
	pipe, err := unix.Open(descriptor, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return true, false
	}
	defer unix.Close(pipe)
	size, _ := unix.IoctlGetInt(pipe, unix.TIOCINQ)
	return true, size != 0
}

// openForWriting returns the sizes of the regular files that a folder of descriptors has open for writing.
func openForWriting(descriptors string) map[string]int64 {
	sizes := map[string]int64{}
	entries, _ := os.ReadDir(descriptors) // the process may have ended, or belong to another user
	for _, entry := range entries {
		link := filepath.Join(descriptors, entry.Name())
		// The link's own mode says how the file was opened.
		if info, err := entry.Info(); err != nil || info.Mode()&0o200 == 0 {
			continue
		}
		path, _ := os.Readlink(link)
		if file, err := os.Stat(path); err == nil && file.Mode().IsRegular() {
			sizes[path] = file.Size()
		}
	}
	return sizes
}
