package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

// ErrNoProgram reports that the image has no shell, or not the program that was asked for.
var ErrNoProgram = errors.New("to bring other programs, debug with --image")

// EnterShell becomes a command, or without one a shell, with the variables and the folder of the pod's
// attempt. It waits for the runner to put the files in place, and returns only an error.
func EnterShell(config protocol.Config, request control.Shell, args []string, hints io.Writer) error {
	request.PID = os.Getpid()
	answer, err := control.AskAt(socketIn(config.Root), control.Request{Shell: &request})
	for ; errors.Is(err, control.ErrNoStep); answer, err = control.AskAt(socketIn(config.Root), control.Request{Shell: &request}) {
		time.Sleep(shellPoll / 2)
	}
	var setup control.Setup
	if err = cmp.Or(err, json.Unmarshal([]byte(answer), &setup)); err != nil {
		return err
	}
	env := variables{}
	if env.set(setup.Env); os.Getenv("TERM") != "" {
		env["TERM"] = os.Getenv("TERM") // the container runtime sets it for a terminal
	}
	search := searchPath{list: env["PATH"], dir: setup.Dir}
	if len(args) == 0 {
		if args = []string{search.shell()}; !search.has(args[0]) {
			return fmt.Errorf("the image has neither bash nor sh; %w", ErrNoProgram)
		}
		if len(setup.Command) > 0 {
			fmt.Fprintln(hints, "The step's command:", phrase.ShellWords(setup.Command...))
		}
	}
	program, err := search.find(args[0])
	if err != nil {
		return fmt.Errorf("%w; %w", err, ErrNoProgram)
	}
	if err := os.Chdir(setup.Dir); err != nil {
		return err
	}
	return startError(args[0], syscall.Exec(program, args, env.pairs()))
}

// PassHeartbeats tells the runner of each byte that a shell's client sends, until it sends no more.
func PassHeartbeats(config protocol.Config, id string, from io.Reader) {
	for beats := make([]byte, 256); ; {
		if _, err := from.Read(beats); err != nil {
			return
		}
		// The shell may be yet to start, or just have ended.
		_, _ = control.AskAt(socketIn(config.Root), control.Request{Heartbeat: &control.Heartbeat{ID: id, PID: os.Getpid()}})
	}
}

func socketIn(root string) string { return filepath.Join(root, "socket") }
