package main

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/gitserver"
)

const (
	forgeToken     = "the-forge-token"
	noSystemConfig = "GIT_CONFIG_NOSYSTEM=1"
	// gitShell gives scripts `commit FILE TEXT`, whose message is TEXT, and `edit N TEXT` for a line of the file lines.
	gitShell = `
		commit() { echo "$2" > "$1"; git add "$1"; git commit -qm "$2"; }
		edit() { awk -v n="$1" -v text="$2" 'NR == n { $0 = text } 1' lines > lines.new; mv lines.new lines; }
	`
)

// forge is a pod and a git server with the repository app.git. Its main branch has two commits.
type forge struct {
	*pod
	remote *httptest.Server
	spec   protocol.Git
	// tree is the run's latest files, and known the last head of the run's branch that it knows of.
	tree  content.Ref
	known string
}

// withGitSecret mounts a Secret that holds the forge's token.
func withGitSecret(p *pod) {
	p.config.GitSecret = filepath.Join(p.outside, "secret")
	must(p.t, os.Mkdir(p.config.GitSecret, 0o755))
	p.write("secret/token", forgeToken+"\n")
}

func startForge(t *testing.T, options ...func(*pod)) *forge {
	f := &forge{pod: startPod(t, append(options, withGitSecret, withEnv(noSystemConfig))...)}
	must(t, os.Mkdir(filepath.Join(f.outside, "clone"), 0o755))
	f.outsider(`
		git init -q --bare -b main ../app.git; git init -q -b main; git remote add origin "$OUTSIDE/app.git"
		seq 20 > lines; git add lines; commit first first; commit second second; git push -q origin main`)
	f.remote = httptest.NewServer(gitserver.Handler(f.outside, forgeToken))
	t.Cleanup(f.remote.Close)
	f.spec = protocol.Git{URL: f.remote.URL + "/app.git", Branch: "work"}
	return f
}

// outsider runs a script in somebody else's clone, and returns what it prints.
func (f *forge) outsider(script string) string {
	f.t.Helper()
	command := exec.Command("sh", "-ec", gitShell+script)
	command.Dir = filepath.Join(f.outside, "clone")
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "OUTSIDE=" + f.outside, noSystemConfig,
		"GIT_AUTHOR_NAME=Other", "GIT_AUTHOR_EMAIL=other@example.com", "GIT_COMMITTER_NAME=Other", "GIT_COMMITTER_EMAIL=other@example.com",
	}
	var log strings.Builder
	command.Stderr = &log
	out, err := command.Output()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, &log)
	}
	return strings.TrimSpace(string(out))
}

// actualHead returns where the branch work is on the server.
func (f *forge) actualHead() string {
	return f.outsider("git -C ../app.git rev-parse -q --verify refs/heads/work || echo " + protocol.NoBranch)
}

func (f *forge) helper(command string, inputs map[string]string) protocol.Assignment {
	assignment := protocol.Assignment{Command: []string{"reprise", "git", command}, Git: &f.spec, Inputs: map[string][]byte{}}
	for name, value := range inputs {
		assignment.Inputs[name] = []byte(value)
	}
	return assignment
}

func (f *forge) checkout() map[string]string {
	f.t.Helper()
	report := f.succeed(f.helper(protocol.GitCheckout, nil))
	outputs := map[string]string{}
	for name, value := range report.Outputs {
		outputs[name] = f.text(value)
	}
	f.tree, f.known = *report.Files, outputs[protocol.OutputHead]
	return outputs
}

// step runs a script on the run's files, and returns its log.
func (f *forge) step(script string) string {
	f.t.Helper()
	report := f.succeed(protocol.Assignment{Script: gitShell + script, Git: &f.spec, Files: f.tree})
	f.tree = *report.Files
	return strings.TrimRight(report.LogTail, "\n")
}

func (f *forge) head() protocol.Assignment {
	assignment := f.helper(protocol.GitHead, map[string]string{protocol.InputBranch: "work", protocol.InputOld: f.known})
	assignment.Baseline, assignment.CaptureAll, assignment.DiscardFiles = f.tree, true, true
	return assignment
}

func (f *forge) syncing(prefer string) protocol.Assignment {
	assignment := f.helper(protocol.GitSync, map[string]string{
		protocol.InputBranch: "work", protocol.InputOld: f.known, protocol.InputNew: f.actualHead(), protocol.InputPrefer: prefer,
	})
	assignment.Files, assignment.Env = f.tree, guarded
	return assignment
}

func (f *forge) follow() {
	f.t.Helper()
	f.tree, f.known = *f.succeed(f.syncing("")).Files, f.actualHead()
}

// fails runs an assignment that must exit with code and say why.
func (p *pod) fails(assignment protocol.Assignment, code int, cause string) *protocol.Report {
	p.t.Helper()
	report := p.run(assignment)
	equal(p.t, "exit code", report.ExitCode, code)
	contains(p.t, report.LogTail, cause)
	return report
}
