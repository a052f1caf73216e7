package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

const (
	podToken = "first-pod-token"
	// patience only keeps a broken test from hanging.
	patience = time.Minute
	// idle is a command that never ends by itself.
	idle = "sleep 600"
)

// binary is the real program, as `reprise install` leaves it.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "reprise")
	if err == nil {
		err = build(dir)
	}
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	os.RemoveAll(dir)
	os.Exit(code)
}

func build(dir string) error {
	built := filepath.Join(dir, "built")
	binary = filepath.Join(dir, "reprise")
	for _, command := range []*exec.Cmd{
		exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w -X main.version=v-test", "-o", built, "."),
		exec.Command(built, "install", dir),
	} {
		command.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", command, err, out)
		}
	}
	return os.Chmod(dir, 0o755) // some tests run it as another user
}

// pod is a runner process with a gateway of its own.
type pod struct {
	*gateway
	t      *testing.T
	config protocol.Config
	env    []string
	// outside is a folder that the runner knows nothing of. Steps have it as $OUTSIDE.
	outside string
	// user is the runner's, if it is not the test's.
	user *syscall.Credential

	process *os.Process
	exited  chan error
	console lockedBuffer
	// held is the Sync that the runner is waiting on.
	held     heldSync
	attempts protocol.AttemptID
}

// startPod returns once the runner is asking for work.
func startPod(t *testing.T, options ...func(*pod)) *pod {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	p := &pod{t: t, gateway: newGateway(t, podToken), outside: dir, exited: make(chan error, 1)}
	p.config = protocol.Config{
		Gateways:       []string{p.server.Listener.Addr().String()},
		CA:             p.ca,
		TokenFile:      filepath.Join(dir, "token"),
		Root:           filepath.Join(dir, strings.Repeat("deep", 30)), // too long for a socket's address
		Scratch:        []string{filepath.Join(dir, "scratch")},
		TerminationLog: filepath.Join(dir, "termination-log"),
		Grace:          patience,
		SharedHost:     true,
	}
	p.write("token", podToken+"\n")
	for _, option := range options {
		option(p)
	}
	config, err := json.Marshal(p.config)
	must(t, err)

	command := exec.Command(binary, "serve")
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "OUTSIDE=" + dir, protocol.ConfigVariable + "=" + string(config)}, p.env...)
	command.Stdout, command.Stderr = &p.console, &p.console
	command.SysProcAttr = &syscall.SysProcAttr{Credential: p.user}
	must(t, command.Start())
	p.process = command.Process
	go func() {
		p.exited <- command.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = p.process.Kill()
		_ = receive(t, p.exited)
		if log := p.console.String(); t.Failed() {
			t.Logf("the pod's log ends:\n%s", log[max(0, len(log)-2000):])
		}
	})
	p.next()
	return p
}

func withGrace(grace time.Duration) func(*pod) { return func(p *pod) { p.config.Grace = grace } }

func withEnv(pairs ...string) func(*pod) { return func(p *pod) { p.env = append(p.env, pairs...) } }

func (p *pod) next() protocol.Sync {
	p.t.Helper()
	p.held = receive(p.t, p.syncs)
	return p.held.Sync
}

func (p *pod) assign(assignment protocol.Assignment) {
	p.attempts++
	assignment.Attempt, assignment.Title = p.attempts, fmt.Sprint("attempt ", p.attempts)
	p.held.reply <- protocol.Reply{Assignment: &assignment}
}

// report waits for the end of the last assignment.
func (p *pod) report() *protocol.Report {
	p.t.Helper()
	report := p.next().Report
	if report == nil || report.Attempt != p.attempts {
		p.t.Fatalf("got %+v, want the report of attempt %d", report, p.attempts)
	}
	return report
}

func (p *pod) run(assignment protocol.Assignment) *protocol.Report {
	p.t.Helper()
	p.assign(assignment)
	return p.report()
}

// succeed runs an assignment that must succeed and leave the pod fit for another.
func (p *pod) succeed(assignment protocol.Assignment) *protocol.Report {
	p.t.Helper()
	report := p.run(assignment)
	if report.Outcome != protocol.Succeeded || p.held.Leaving {
		p.t.Fatalf("%s: %s (leaving: %v)", report.Outcome, report.Message, p.held.Leaving)
	}
	return report
}

func (p *pod) dismiss() {
	p.t.Helper()
	p.held.reply <- protocol.Reply{Dismissed: true}
	must(p.t, receive(p.t, p.exited))
}

func (p *pod) terminate() { must(p.t, p.process.Signal(syscall.SIGTERM)) }

func (p *pod) awaitConsole(text string) {
	p.t.Helper()
	eventually(p.t, func() bool { return strings.Contains(p.console.String(), text) })
}

// write replaces a file in $OUTSIDE at one stroke.
func (p *pod) write(name, text string) {
	path := filepath.Join(p.outside, name)
	must(p.t, os.WriteFile(path+".new", []byte(text), 0o644))
	must(p.t, os.Rename(path+".new", path))
}

func (p *pod) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.outside, name))
	return string(data)
}

// gate is a line of script that waits until the test writes the file name.
func gate(name string) string {
	return fmt.Sprintf("\nuntil test -e \"$OUTSIDE/%s\"; do sleep 0.01; done\n", name)
}

func (p *pod) text(value content.Value) string {
	p.t.Helper()
	data, err := value.Bytes(p.t.Context(), &p.blobs)
	must(p.t, err)
	return string(data)
}

// files returns the top level of a saved tree.
func (p *pod) files(tree *content.Ref) map[string]string {
	p.t.Helper()
	if tree == nil {
		p.t.Fatal("no files were saved")
	}
	dir := p.t.TempDir()
	must(p.t, workspace.New(dir, &p.blobs).Restore(p.t.Context(), *tree))
	entries, err := os.ReadDir(dir)
	must(p.t, err)
	files := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		files[entry.Name()] = string(data)
	}
	return files
}

func script(text string) protocol.Assignment { return protocol.Assignment{Script: text} }

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q does not contain %q", text, part)
	}
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatalf("no %T arrived", value)
	}
	return value
}

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the condition never held")
		}
	}
}

func TestInstalledProgramIsSmall(t *testing.T) {
	info, err := os.Stat(binary)
	must(t, err)
	equal(t, "mode", info.Mode(), 0o755)
	if info.Size() > 10<<20 {
		t.Errorf("it has %d bytes, more than 10 MiB", info.Size())
	}
}

func TestCommandLine(t *testing.T) {
	for line, want := range map[string]struct {
		code int
		text string
	}{
		"version":                {0, "v-test\n"},
		"note --help":            {0, "reprise note [TEXT]"},
		"":                       {64, "reprise pause"},
		"resume":                 {64, `"resume" is not a command`},
		"serve":                  {64, "REPRISE_RUNNER is not set"},
		"install":                {64, "one folder"},
		"save now":               {64, "no arguments"},
		"note":                   {64, "takes a text"},
		"finding --id a":         {64, "takes a text"},
		"finding text --fix":     {64, "needs an argument"},
		"baseline now":           {64, "no arguments"},
		"git":                    {64, "one of checkout"},
		"git head now":           {64, "one of checkout"},
		"git head":               {1, "has spec.git"},
		"webhook":                {1, "only inside a step"},
		"usage":                  {64, "METER=AMOUNT"},
		"usage usd":              {64, "must be a number"},
		"usage usd=-1":           {64, "not negative"},
		"usage usd NaN":          {64, "finite"},
		"usage time=3":           {64, "measured by Reprise"},
		"usage =3":               {64, "not a meter"},
		"pause --for soon":       {64, "not a duration"},
		"pause --for -1h":        {64, "not a duration"},
		"pause --until tomorrow": {64, "not a time"},
		"pause --for 1h --until 2030-01-01T00:00:00Z": {64, "only one of"},
		"pause": {1, "only inside a step"},
		"save":  {1, "only inside a step"},
	} {
		command := exec.Command(binary, strings.Fields(line)...)
		command.Env = []string{}
		out, err := command.CombinedOutput()
		if _, exited := errors.AsType[*exec.ExitError](err); !exited {
			must(t, err)
		}
		equal(t, "reprise "+line, command.ProcessState.ExitCode(), want.code)
		contains(t, string(out), want.text)
	}
}
