package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/reprise-dev/reprise/internal/runner/control"
)

// shellPoll is how often a shell's process is looked for. It is no child of the runner, so nothing tells of its end.
const shellPoll = 100 * time.Millisecond

// shells keeps track of the people's shells in the pod during one attempt. They come in through
// the container runtime, and then ask the runner for the step's environment.
type shells struct {
	// ready is closed once setup is final. For a step that is started through the image's entrypoint,
	// that is when the entrypoint has reached it.
	ready     chan struct{}
	readyOnce sync.Once
	// over gets how the last of the shells has ended: nil, or why it was hung up.
	over chan error

	mu      sync.Mutex
	setup   control.Setup
	open    map[*shell]bool
	entered bool
}

type shell struct {
	control.Shell
	lastBeat time.Time
	// heartbeatPID is the process that passes its heartbeats on, or zero.
	heartbeatPID int
}

func newShells() *shells {
	return &shells{ready: make(chan struct{}), over: make(chan error, 1), open: map[*shell]bool{}}
}

// offer makes the step's environment that of the shells. Only the first call counts.
func (s *shells) offer(env []string) {
	s.readyOnce.Do(func() {
		s.setup.Env = env
		close(s.ready)
	})
}

// enter watches over a new shell until it or the context ends, and returns its Setup.
func (s *shells) enter(ctx context.Context, request control.Shell) (string, error) {
	if request.PID <= 1 || request.Patience <= 0 {
		return "", errors.New("a shell needs a process and a time limit")
	}
	select {
	case <-s.ready:
	case <-ctx.Done():
		return "", errors.New("the attempt has ended")
	}
	entered := &shell{Shell: request, lastBeat: time.Now()}
	s.mu.Lock()
	s.open[entered], s.entered = true, true
	s.mu.Unlock()
	go s.watch(ctx, entered)
	setup, err := json.Marshal(s.setup)
	return string(setup), err
}

func (s *shells) beat(heartbeat control.Heartbeat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for open := range s.open {
		if open.ID == heartbeat.ID {
			open.lastBeat, open.heartbeatPID = time.Now(), heartbeat.PID
		}
	}
}

func (s *shells) watch(ctx context.Context, watched *shell) {
	ctx, done := context.WithCancel(ctx)
	defer done()
	every(ctx, shellPoll, func(context.Context) {
		s.mu.Lock()
		defer s.mu.Unlock()
		var cause error
		switch {
		case !s.open[watched]:
			return
		// The client ends its heartbeats once it has read all of the shell's output, which the pod's end could cut short.
		case !exists(watched.PID) && !exists(watched.heartbeatPID):
		case time.Since(watched.lastBeat) > watched.Patience:
			cause = fmt.Errorf("its client was silent for %v", watched.Patience)
			watched.hangUp()
		default:
			return
		}
		if delete(s.open, watched); len(s.open) == 0 && len(s.over) == 0 {
			s.over <- cause
		}
		done()
	})
}

func (s *shell) hangUp() { _ = syscall.Kill(s.PID, syscall.SIGHUP) } // it may have ended

// hangUp tells the shells that are left to end.
func (s *shells) hangUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for open := range s.open {
		open.hangUp()
	}
}

// wereEntered reports whether there has been a shell.
func (s *shells) wereEntered() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.entered
}

func exists(pid int) bool { return pid > 0 && !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }
