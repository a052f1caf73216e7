package runner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

// launch is the file through which the runner talks to `reprise launch`, which is all that an
// entrypoint is given to run. So an entrypoint that splits its arguments or changes folder does no harm.
type launch struct {
	Args, Requires []string
	Dir            string
	// Stdout is a named pipe for standard output, if that must be free of what the entrypoint prints.
	Stdout string
	// Socket is the runner's, which is told the variables that the entrypoint has made.
	Socket string

	// Reached and Missing are written back.
	Reached bool
	Missing []string
}

func readJSON[T any](path string) (value T, _ error) {
	data, err := os.ReadFile(path)
	return value, cmp.Or(err, json.Unmarshal(data, &value))
}

func (l launch) write(path string) error {
	data, err := json.Marshal(l)
	return cmp.Or(err, os.WriteFile(path, data, 0o666))
}

func (a *attempt) wrapped() bool { return a.assignment.Launch.Wrap && !a.assignment.ImageEntrypoint }

// entrypoint returns what the pod's init container has found out.
func (a *attempt) entrypoint() (protocol.Entrypoint, error) {
	entrypoint, err := readJSON[protocol.Entrypoint](a.config.Entrypoint)
	if err != nil {
		return entrypoint, fmt.Errorf("the image's entrypoint is not known, so write command: %w", err)
	}
	entrypoint.WorkingDir = cmp.Or(entrypoint.WorkingDir, "/")
	return entrypoint, nil
}

// imageCommand returns what a pod would run, given only these arguments.
func (a *attempt) imageCommand(args []string) ([]string, error) {
	entrypoint, err := a.entrypoint()
	if err != nil {
		return nil, err
	}
	programIsGiven := len(entrypoint.Command) == 0 && len(args) > 0
	if len(args) == 0 {
		args = entrypoint.DefaultArgs
	}
	if args = slices.Concat(entrypoint.Command, args); len(args) == 0 {
		return nil, errors.New("the image has neither an entrypoint nor a default command, so write command")
	}
	if !programIsGiven && strings.Contains(args[0], "/") && !filepath.IsAbs(args[0]) {
		args[0] = filepath.Join(entrypoint.WorkingDir, args[0]) // the step starts in another folder than the image expects
	}
	return args, nil
}

// wrap returns a command that runs args in dir through the image's entrypoint, and the folder to start it in.
func (a *attempt) wrap(args []string, dir string) (command []string, start string, _ error) {
	entrypoint, err := a.entrypoint()
	if err != nil {
		return nil, "", err
	}
	plan := launch{Args: args, Requires: a.assignment.Requires, Dir: dir, Stdout: a.stdoutPipe(), Socket: a.layout.socket()}
	// The entrypoint may change to another user.
	if err := cmp.Or(plan.write(a.layout.launch()), os.Chmod(a.layout.launch(), 0o666)); err != nil {
		return nil, "", err
	}
	return append(entrypoint.Command, a.inherited.self, "launch", a.layout.launch()), entrypoint.WorkingDir, nil
}

// judgeLaunch corrects the outcome if the entrypoint did not get as far as the step's command.
func (a *attempt) judgeLaunch() {
	if outcome := a.report.Outcome; !a.wrapped() || (outcome != protocol.Succeeded && outcome != protocol.Failed) {
		return
	}
	switch plan, err := readJSON[launch](a.layout.launch()); {
	case err != nil: // only the step can have removed it
	case len(plan.Missing) > 0:
		a.setOutcome(protocol.MissingProgram, (&missingError{programs: plan.Missing}).Error())
	case !plan.Reached:
		a.setOutcome(protocol.Failed, fmt.Sprintf("the image's entrypoint exited with %d and did not run the step; "+
			"entrypoint: Wrap needs one that runs its arguments, as exec \"$@\" does", a.report.ExitCode))
	}
}

// wrapHint returns a clause about a program that was not found, for a step that the hint could help.
func (a *attempt) wrapHint() string {
	command := a.assignment.Command
	if a.assignment.Launch.Wrap || a.assignment.ImageEntrypoint || (len(command) > 0 && command[0] == "reprise") {
		return ""
	}
	return "; if the image sets up PATH in its entrypoint, set entrypoint: Wrap"
}

// Launch becomes the command that the file at path describes, in the environment that the image's
// entrypoint has made. It returns only an error, or if there is no command.
func Launch(path string) error {
	plan, err := readJSON[launch](path)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	search := searchPath{list: cmp.Or(os.Getenv("PATH"), defaultPath), dir: plan.Dir}
	if !slices.Contains(filepath.SplitList(search.list), filepath.Dir(self)) {
		search.list = filepath.Dir(self) + string(filepath.ListSeparator) + search.list
	}
	plan.Reached = true
	plan.Missing = slices.DeleteFunc(slices.Concat(plan.Requires, plan.Args[:min(1, len(plan.Args))]), search.has)
	if err := plan.write(path); err != nil {
		return err
	}
	if len(plan.Missing) > 0 {
		return &missingError{programs: plan.Missing}
	}
	if len(plan.Args) == 0 {
		return nil
	}
	program, err := search.find(plan.Args[0])
	if err = cmp.Or(err, os.Setenv("PWD", plan.Dir), os.Setenv("PATH", search.list), redirectStdout(plan.Stdout)); err != nil {
		return err
	}
	_, _ = control.AskAt(plan.Socket, control.Request{Launched: os.Environ()}) // only a debug shell needs them
	if err := os.Chdir(plan.Dir); err != nil {
		return err
	}
	return syscall.Exec(program, plan.Args, os.Environ())
}

func redirectStdout(pipe string) error {
	if pipe == "" {
		return nil
	}
	fd, err := unix.Open(pipe, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("opening %s: %w", pipe, err)
	}
	return unix.Dup2(fd, unix.Stdout)
}
