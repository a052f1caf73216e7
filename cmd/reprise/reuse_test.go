package main

import (
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestNextStepSeesNoDebris(t *testing.T) {
	p := startPod(t)
	look := script(`cd ..; ls -A . */ "$OUTSIDE/scratch"; ls -ld . */ "$OUTSIDE/scratch" | cut -c-10; cat "$OUTSIDE/termination-log"`)
	fresh := p.succeed(look).LogTail

	p.write("precious", "kept")
	p.run(protocol.Assignment{Inputs: map[string][]byte{"IN": nil}, Exclude: []string{"ignored"}, Script: `
		touch ignored ../stray
		for dir in . .. "$TMPDIR" "$REPRISE_OUTPUTS" "$OUTSIDE/scratch"; do
			mkdir "$dir/locked"; touch "$dir/locked/file"; chmod 500 "$dir/locked" "$dir"
		done
		chmod 700 ..; rmdir "$HOME"; ln -s "$OUTSIDE" "$HOME"; chmod 500 ..`})
	equal(t, "leaving", p.held.Leaving, false)
	equal(t, "the view after it", p.succeed(look).LogTail, fresh)
	equal(t, "a file behind a link", p.read("precious"), "kept")
}

func TestRemovedWorkspaceComesBack(t *testing.T) {
	p := startPod(t)
	files := p.succeed(script("echo one > file")).Files
	p.run(protocol.Assignment{Files: *files, Script: `rm -r "$REPRISE_WORKSPACE"; exit 1`})
	equal(t, "log", p.succeed(protocol.Assignment{Files: *files, Script: "cat file"}).LogTail, "one\n")
}

func TestFilesPassFromStepToStep(t *testing.T) {
	p := startPod(t)
	first := p.succeed(script(`printf '#!/bin/sh\necho built\n' > tool; chmod +x tool`))
	p.run(protocol.Assignment{Files: *first.Files, Script: "rm tool; touch debris; exit 1"})
	third := p.succeed(protocol.Assignment{Files: *first.Files, Command: []string{"./tool"}})
	equal(t, "log", third.LogTail, "built\n")
	equal(t, "files", third.Files, first.Files)
}

func TestTrivialStepsUploadNothing(t *testing.T) {
	p := startPod(t)
	for range 20 {
		p.succeed(script("echo hello; echo 1 > $REPRISE_OUTPUTS/n"))
	}
	equal(t, "uploads", p.uploads(), 0)

	p.run(protocol.Assignment{Script: "true", LastInPod: true})
	equal(t, "leaving", p.held.Leaving, true)
}

func TestLeftoversAreEnded(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can follow a process out of its group")
	}
	p := startPod(t, withGrace(200*time.Millisecond))
	report := p.succeed(script(idle + ` & echo $!
		setsid sh -c 'trap "" TERM; ` + idle + ` & echo $!; touch $OUTSIDE/orphaned'` + gate("orphaned")))
	printed, stopped, _ := strings.Cut(report.LogTail, "[reprise: ")
	equal(t, "the log's last line", stopped, "processes that outlived the command were stopped: sleep]\n")
	equal(t, "the message", report.Message+"]\n", stopped)
	pids := strings.Fields(printed)
	equal(t, "leftovers", len(pids), 2)
	for _, text := range pids {
		pid, err := strconv.Atoi(text)
		must(t, err)
		if err := syscall.Kill(pid, 0); err == nil {
			t.Errorf("process %d is still there", pid)
		}
	}
}
