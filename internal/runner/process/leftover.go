package process

import (
	"syscall"
	"time"
)

// Leftover is a process that has outlived the command, as it is at one moment.
type Leftover struct {
	PID  int
	Name string
	// Piped says that it reads a pipe of the command's, as in `make > >(gzip > log.gz)`, or descends
	// from a process that does. It can be expected to end once that pipe is closed.
	Piped bool
	// Unread says that its pipe still holds data.
	Unread bool
	// Running says that it is on a CPU, or waits for one or for a disk.
	Running bool
	CPU     time.Duration
	// Writes holds the size of each regular file that it has open for writing, by path.
	Writes map[string]int64
}

// Leftovers lists what is left of the last command, parents first. It is empty except on Linux.
func (s *Supervisor) Leftovers() []Leftover {
	s.mu.Lock()
	defer s.mu.Unlock()
	return leftovers(s.leader)
}

// SignalUnpiped sends a signal to the leftovers that are not Piped.
func (s *Supervisor) SignalUnpiped(signal syscall.Signal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, leftover := range leftovers(s.leader) {
		if !leftover.Piped {
			_ = syscall.Kill(leftover.PID, signal) // the caller sees who survives
		}
	}
}
