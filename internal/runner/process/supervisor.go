// Package process starts a step's command and supervises every process that descends from it.
package process

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

const (
	// killLimit is how long killed processes have to vanish. One that stays belongs to another
	// user or is stuck in the kernel.
	killLimit = 5 * time.Second
	// recheck is the longest wait for news of an exit: only a child's own parent is told of it.
	recheck = 20 * time.Millisecond
)

// Command is a program to start.
type Command struct {
	Path string
	// Args includes the program's name.
	Args           []string
	Env            []string
	Dir            string
	Stdout, Stderr *os.File
}

// Exit says how a process ended.
type Exit struct {
	// Code is the exit code, or 128 plus the number of the signal.
	Code   int
	Signal syscall.Signal
}

// String returns the exit as a clause.
func (e Exit) String() string {
	if e.Signal != 0 {
		return fmt.Sprintf("exit code %d (signal: %v)", e.Code, e.Signal)
	}
	return fmt.Sprintf("exit code %d", e.Code)
}

// Supervisor runs one command at a time. It reaps every child of this process, so nothing else in
// the program may start or wait for one.
type Supervisor struct {
	// reaped wakes a waiter after each round of reaping.
	reaped chan struct{}

	mu sync.Mutex
	// leader is the last command's process, and also names its session and process group.
	leader int
	// exited is nil once the leader has ended.
	exited chan Exit
}

// Supervise makes this process the parent of its orphaned descendants, and shields its memory
// from them. It is called once.
func Supervise() (*Supervisor, error) {
	if err := becomeSubreaper(); err != nil {
		return nil, err
	}
	s := &Supervisor{reaped: make(chan struct{}, 1)}
	children := make(chan os.Signal, 1)
	signal.Notify(children, syscall.SIGCHLD)
	go func() {
		for range children {
			s.Reap()
			select {
			case s.reaped <- struct{}{}:
			default:
			}
		}
	}()
	return s, nil
}

// Start runs a command in a session of its own, with nothing on standard input. The channel
// delivers its exit.
func (s *Supervisor) Start(command Command) (<-chan Exit, error) {
	stdin, err := os.Open(os.DevNull)
	if err != nil {
		return nil, err
	}
	defer stdin.Close()

	s.mu.Lock()
	defer s.mu.Unlock()
	pid, err := syscall.ForkExec(command.Path, command.Args, &syscall.ProcAttr{
		Dir:   command.Dir,
		Env:   command.Env,
		Files: []uintptr{stdin.Fd(), command.Stdout.Fd(), command.Stderr.Fd()},
		Sys:   attributes(),
	})
	if err != nil {
		return nil, err
	}
	s.leader, s.exited = pid, make(chan Exit, 1)
	return s.exited, nil
}

// Reap collects the children that have ended, and reports whether no process of the command is
// left. If the command has ended, its exit is delivered before Reap returns.
func (s *Supervisor) Reap() (gone bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, syscall.WNOHANG, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return !hasOrphans(s.leader)
		case pid == 0:
			return false
		case pid == s.leader && s.exited != nil:
			s.exited <- exitOf(status)
			s.exited = nil
		}
	}
}

func exitOf(status syscall.WaitStatus) Exit {
	if status.Signaled() {
		return Exit{Code: 128 + int(status.Signal()), Signal: status.Signal()}
	}
	return Exit{Code: status.ExitStatus()}
}

// Await reports whether all of the command's processes end within limit.
func (s *Supervisor) Await(limit time.Duration) bool {
	deadline := time.Now().Add(limit)
	for !s.Reap() {
		left := time.Until(deadline)
		if left <= 0 {
			return false
		}
		select {
		case <-s.reaped:
		case <-time.After(min(left, recheck)):
		}
	}
	return true
}

// End sends SIGTERM to all of the command's processes and, after the grace period, SIGKILL. It reports
// whether they are gone.
func (s *Supervisor) End(grace time.Duration) bool {
	// A stopped process acts on SIGTERM only once it continues.
	s.signal(syscall.SIGTERM, syscall.SIGCONT)
	if s.Await(grace) {
		return true
	}
	// Killing is repeated, because a process may fork between being listed and being killed.
	for deadline := time.Now().Add(killLimit); time.Now().Before(deadline); {
		s.signal(syscall.SIGKILL)
		if s.Await(recheck) {
			return true
		}
	}
	return false
}

// signal holds the lock so that no child is reaped, and its id given away, while it is listed.
func (s *Supervisor) signal(signals ...syscall.Signal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, target := range targets(s.leader) {
		for _, sig := range signals {
			_ = syscall.Kill(target, sig) // End sees who survives
		}
	}
}
