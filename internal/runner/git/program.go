package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
)

// ErrNoProgram says that git is not on the PATH.
var ErrNoProgram = errors.New("the image has no git program; set spec.git.image to one that has")

// nonInteractive keeps git from running the workspace's hooks, from leaving work in the background,
// and from waiting for ever on a server that has gone silent.
var nonInteractive = []gitaccess.Setting{
	{Key: "core.hooksPath", Value: os.DevNull},
	{Key: "core.fsmonitor", Value: "false"},
	{Key: "gc.auto", Value: "0"},
	{Key: "maintenance.auto", Value: "false"},
	{Key: "submodule.recurse", Value: "false"},
	{Key: "http.lowSpeedLimit", Value: "1"},
	{Key: "http.lowSpeedTime", Value: "120"},
}

// program runs git in a folder. Its methods that return a program leave the receiver as it is.
type program struct {
	path, dir string
	variables map[string]string
	input     string
	log       io.Writer
	// timeout is how long a command may take. Zero is no limit.
	timeout time.Duration
}

func newProgram(dir, protocols string, log io.Writer) (program, error) {
	path, err := exec.LookPath("git")
	if err != nil {
		return program{}, ErrNoProgram
	}
	variables := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"} {
		delete(variables, name)
	}
	maps.Copy(variables, map[string]string{
		"GIT_ALLOW_PROTOCOL":     protocols,
		"GIT_TERMINAL_PROMPT":    "0",
		"GIT_ASKPASS":            "",
		"SSH_ASKPASS_REQUIRE":    "never",
		"GIT_LITERAL_PATHSPECS":  "1",
		"GIT_NO_REPLACE_OBJECTS": "1",
	})
	gitaccess.Configure(variables, nonInteractive...)
	gitaccess.Configure(variables, lfsFilter()...)
	return program{path: path, variables: variables, log: log}.in(dir), nil
}

// in moves to a folder, above which git looks for no repository.
func (p program) in(dir string) program {
	p.dir = dir
	return p.with("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
}

func (p program) with(name, value string) program {
	p.variables = maps.Clone(p.variables)
	p.variables[name] = value
	return p
}

func (p program) reading(input string) program {
	p.input = input
	return p
}

func (p program) quietly() program {
	p.log = nil
	return p
}

func (p program) output(args ...string) (string, error) {
	ctx := context.Background()
	if p.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("no answer within %s", p.timeout))
		defer cancel()
	}
	command := exec.CommandContext(ctx, p.path, args...)
	command.WaitDelay = min(p.timeout, time.Second) // a transport's helper outlives git
	command.Dir, command.Stdin, command.Stderr = p.dir, strings.NewReader(p.input), p.log
	for name, value := range p.variables {
		command.Env = append(command.Env, name+"="+value)
	}
	out, err := command.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], cmp.Or(context.Cause(ctx), err))
	}
	return string(out), err
}

func (p program) run(args ...string) error {
	_, err := p.output(args...)
	return err
}

// runAll stops at the first command that fails.
func (p program) runAll(commands ...[]string) error {
	for _, args := range commands {
		if err := p.run(args...); err != nil {
			return err
		}
	}
	return nil
}

// runOn runs a command on any number of paths, and not at all on none.
func (p program) runOn(paths []string, args ...string) error {
	if len(paths) == 0 {
		return nil
	}
	return p.reading(strings.Join(paths, "\x00")).run(append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
}

func (p program) line(args ...string) (string, error) {
	out, err := p.output(args...)
	return strings.TrimSpace(out), err
}

func (p program) words(args ...string) ([]string, error) {
	out, err := p.output(args...)
	return strings.Fields(out), err
}

// records is for a command that is given -z.
func (p program) records(args ...string) ([]string, error) {
	out, err := p.output(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// commit returns the commit that name stands for, or "" if the repository has none.
func (p program) commit(name string) string {
	id, err := p.quietly().line("rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return ""
	}
	return id
}

// isAncestor reports whether from is to or one of its ancestors. It is false for an unknown commit.
func (p program) isAncestor(from, to string) bool {
	return p.quietly().run("merge-base", "--is-ancestor", from, to) == nil
}

// exitedWithOne reports whether git exited with 1, which for some commands is an answer.
func exitedWithOne(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
