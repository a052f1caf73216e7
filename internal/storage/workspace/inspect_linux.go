package workspace

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// beingWritten reports whether any process has the file open for writing. Such a file can change
// without a new change time: through a memory mapping, or a write that is under way.
func beingWritten(fd int) bool {
	_, err := unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	if err == nil {
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_UNLCK)
	}
	return errors.Is(err, unix.EAGAIN)
}

// extendedAttributes returns the names of those that a step may have set, as opposed to security labels.
func extendedAttributes(fd int) []string {
	size, err := unix.Flistxattr(fd, nil)
	if err != nil || size == 0 {
		return nil
	}
	buffer := make([]byte, size)
	if size, err = unix.Flistxattr(fd, buffer); err != nil {
		return nil
	}
	var names []string
	for name := range strings.SplitSeq(string(buffer[:size]), "\x00") {
		if name != "" && (!strings.HasPrefix(name, "security.") || name == "security.capability") {
			names = append(names, name)
		}
	}
	return names
}
