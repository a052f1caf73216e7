package leftovers

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// openWatch notices when one of a few programs is opened, as it is when it is run.
type openWatch struct {
	inotify  int
	programs []string
	// paths holds the file or folder of each watch descriptor.
	paths map[int32]string
}

func watchOpens(programs []string) (*openWatch, error) {
	inotify, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	w := &openWatch{inotify: inotify, programs: programs, paths: map[int32]string{}}
	for _, path := range programs {
		descriptor, err := unix.InotifyAddWatch(inotify, path, unix.IN_OPEN)
		if errors.Is(err, unix.EACCES) { // Red Hat's sudo may be run but not read
			path = filepath.Dir(path)
			descriptor, err = unix.InotifyAddWatch(inotify, path, unix.IN_OPEN)
		}
		if err != nil {
			return nil, errors.Join(err, unix.Close(inotify))
		}
		w.paths[int32(descriptor)] = path
	}
	return w, nil
}

// check reports a program that has been opened since the last check. A nil watch has none.
func (w *openWatch) check() error {
	if w == nil {
		return nil
	}
	buffer := make([]byte, 16<<10)
	for {
		n, err := unix.Read(w.inotify, buffer)
		if errors.Is(err, unix.EAGAIN) {
			return nil
		} else if err != nil {
			return err
		}
		for events := bytes.NewBuffer(buffer[:n]); events.Len() > 0; {
			var event unix.InotifyEvent
			if err := binary.Read(events, binary.NativeEndian, &event); err != nil {
				return err
			}
			if event.Mask&unix.IN_Q_OVERFLOW != 0 {
				return errors.New("the step started too many programs to tell whether one was setuid")
			}
			name := bytes.TrimRight(events.Next(int(event.Len)), "\x00")
			if path := filepath.Join(w.paths[event.Wd], string(name)); slices.Contains(w.programs, path) {
				return fmt.Errorf("the step used the setuid program %s, which can change files that the runner cannot see", path)
			}
		}
	}
}
