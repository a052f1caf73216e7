package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestOutcomes(t *testing.T) {
	type work = protocol.Assignment
	count := []protocol.Output{{Name: "count", Type: protocol.TypeNumber}}
	absent := content.RefOf([]byte("never stored"))
	for name, c := range map[string]struct {
		assignment work
		outcome    protocol.Outcome
		code       int
		message    string
		saved      bool
	}{
		"a script":        {script("true"), protocol.Succeeded, 0, "", true},
		"a command":       {work{Command: []string{"test", "$HOME", "=", "$HOME"}}, protocol.Succeeded, 0, "", true},
		"discarded files": {work{Script: "touch x; reprise save", DiscardFiles: true}, protocol.Succeeded, 0, "", false},
		"only requires":   {work{Requires: []string{"sh", "reprise"}}, protocol.Succeeded, 0, "", false},
		"an exit code":    {script("exit 3"), protocol.Failed, 3, "exit code 3", true},
		"a signal":        {script("kill -KILL $$"), protocol.Failed, 137, "signal: killed", true},
		"its own group":   {script("kill 0"), protocol.Failed, 143, "signal: terminated", true},
		"a timeout":       {work{Command: []string{"sleep", "600"}, Timeout: 50 * time.Millisecond}, protocol.TimedOut, 143, "timed out after 50ms", true},

		"a missing output":  {work{Script: "true", Outputs: count}, protocol.BadOutputs, 0, `"count" is missing`, true},
		"a mistyped output": {work{Script: "echo x > $REPRISE_OUTPUTS/count", Outputs: count}, protocol.BadOutputs, 0, "not a number", true},
		"a pipe as output":  {work{Script: "mkfifo $REPRISE_OUTPUTS/count", Outputs: count}, protocol.BadOutputs, 0, "not a regular file", true},
		"too many outputs":  {script("for i in $(seq 257); do : > $REPRISE_OUTPUTS/$i; done"), protocol.BadOutputs, 0, "at most 256", true},
		"a huge output":     {script("head -c 33554433 /dev/zero > $REPRISE_OUTPUTS/x"), protocol.BadOutputs, 0, "too large", true},

		"too many files":      {work{Script: "seq 1000 > x", SizeLimit: 10}, protocol.Unsaved, 0, "files could not be saved", false},
		"a failure with them": {work{Script: "seq 1000 > x; exit 3", SizeLimit: 10}, protocol.Failed, 3, "exit code 3; the files", false},

		"no command":     {work{Command: []string{"nonesuch"}}, protocol.MissingProgram, 0, "program nonesuch", false},
		"no interpreter": {script("#!/usr/bin/env nonesuch\n"), protocol.MissingProgram, 0, "program nonesuch", false},
		"no shell here":  {script("#!/nonesuch/sh\n"), protocol.MissingProgram, 0, "program /nonesuch/sh", false},
		"no requirement": {work{Requires: []string{"none", "sh", "such"}}, protocol.MissingProgram, 0, "programs none, such", false},

		"missing files": {work{Script: "true", Files: absent}, protocol.Unprepared, 0, "stored data is missing", false},
		"a stray input": {work{Script: "true", Inputs: map[string][]byte{"../x": nil}}, protocol.Unprepared, 0, "not a file name", false},
	} {
		t.Run(name, func(t *testing.T) {
			p := startPod(t)
			report := p.run(c.assignment)
			equal(t, "outcome", report.Outcome, c.outcome)
			equal(t, "exit code", report.ExitCode, c.code)
			contains(t, report.Message, c.message)
			equal(t, "files are saved", report.Files != nil, c.saved)
			p.dismiss()
		})
	}
}

func TestDamagedFiles(t *testing.T) {
	p := startPod(t)
	tree, err := p.blobs.Put(t.Context(), []byte("short"))
	must(t, err)
	tree.Size *= 100
	report := p.run(protocol.Assignment{Script: "true", Files: tree})
	equal(t, "outcome", report.Outcome, protocol.Unprepared)
	contains(t, report.Message, "stored data is damaged")
}

func TestFailureKeepsWhatItLeft(t *testing.T) {
	p := startPod(t)
	report := p.run(script(`echo half > file; echo draft > "$REPRISE_OUTPUTS/plan"; echo out; echo err >&2; exit 2`))
	equal(t, "files", p.files(report.Files), map[string]string{"file": "half\n"})
	equal(t, "outputs", report.Outputs, map[string]content.Value{"plan": {Text: "draft"}})
	equal(t, "log", p.text(report.Log), "out\nerr\n")
	equal(t, "tail", report.LogTail, "out\nerr\n")
	equal(t, "termination log", p.read("termination-log"), "")
	p.awaitConsole("out\nerr\n")
}

func TestShellsStopAtTheFirstError(t *testing.T) {
	const pipeline = "false | true\necho reached"
	for name, c := range map[string]struct {
		script string
		// log is a regular expression.
		log string
	}{
		"a command":       {"false\necho reached", "^$"},
		"a pipeline":      {pipeline, "^$"},
		"bash by env":     {"#!/usr/bin/env bash\n" + pipeline, "^$"},
		"sh":              {"#!/bin/sh\nfalse\necho reached", "^$"},
		"its own options": {"#!/bin/sh -u\nfalse\necho reached", "^reached\n$"},
		"another program": {"#!/usr/bin/env cat\ntext", "^#!/usr/bin/env cat\ntext$"},
		"env's own split": {"#!/usr/bin/env -S echo 'a  b'", "^a  b /"},
		"lines in bash":   {"true\n\nnonesuch", `script: line 3: nonesuch`},
		"lines in sh":     {"#!/bin/sh\n\nnonesuch", `script: (line )?3: nonesuch`},
	} {
		t.Run(name, func(t *testing.T) {
			if log := startPod(t).run(script(c.script)).LogTail; !regexp.MustCompile(c.log).MatchString(log) {
				t.Errorf("the log is %q, want %q", log, c.log)
			}
		})
	}
}

func TestShIsUsedWithoutBash(t *testing.T) {
	p := startPod(t)
	// Under the name sh, bash stands for any shell that knows pipefail.
	bash, err := exec.LookPath("bash")
	must(t, err)
	must(t, os.Symlink(bash, filepath.Join(p.outside, "sh")))
	report := p.run(protocol.Assignment{
		Script: "reprise version\nfalse | true\necho reached",
		Env:    []string{"PATH=" + p.outside},
	})
	equal(t, "log", report.LogTail, "v-test\n")
	equal(t, "exit code", report.ExitCode, 1)
}

func TestCapturedValueIsTheLastLineOfStandardOutput(t *testing.T) {
	report := startPod(t).succeed(protocol.Assignment{
		Script:          "echo no; printf y; echo noise >&2; printf 'es \\n\\n'; echo more >&2",
		CaptureLastLine: true,
	})
	equal(t, "last line", report.Stdout, "yes")
	contains(t, report.LogTail, "noise")
}
