package main

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestProcessesThatFinishTheOutputAreWaitedFor(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("process substitution needs bash")
	}
	// work keeps a CPU busy for more than a second.
	const work = `end=$((SECONDS + 2)); while ((SECONDS < end)); do :; done`
	for name, c := range map[string]struct{ script, stopped string }{
		"a slow reader of a pipe":            {script: `echo whole > >({ sleep 1; cat; } > out)`},
		"a busy writer in the background":    {script: `{ ` + work + `; echo whole; } > out &`},
		"a reader whose pipe a server holds": {script: `exec > >(sort > out); echo whole; ` + idle + ` &`, stopped: "sleep"},
		"not a server with a log file":       {script: `echo whole > out; ` + idle + ` > log &`, stopped: "sleep"},
	} {
		t.Run(name, func(t *testing.T) {
			p := startPod(t)
			report := p.succeed(script(c.script))
			equal(t, "the file", p.files(report.Files)["out"], "whole\n")
			equal(t, "what was stopped", strings.TrimPrefix(report.Message, "processes that outlived the command were stopped: "), c.stopped)
		})
	}
}

func TestAWriterOfAKeptPathIsWaitedFor(t *testing.T) {
	p := startPod(t)
	report := p.succeed(longStep(`{ end=$(($(date +%s) + 2)); while [ "$(date +%s)" -lt $end ]; do i=0; while [ $((i += 1)) -lt 50000 ]; do :; done; done; echo whole; } > ~/session &`,
		protocol.LongStep{KeepHome: []string{"session"}}))
	equal(t, "the session", p.files(new(report.Home["session"]))["session"], "whole\n")
}

func TestAFileThatWasCutShortIsNoSuccess(t *testing.T) {
	p := startPod(t)
	report := p.run(protocol.Assignment{Script: `{ while :; do :; done; } > out &`, Timeout: 2 * time.Second})
	equal(t, "the outcome", report.Outcome, protocol.Unsaved)
	if !strings.Contains(report.Message, "/workspace/out") {
		t.Errorf("the message %q does not name the file", report.Message)
	}
}
