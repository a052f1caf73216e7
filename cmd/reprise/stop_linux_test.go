package main

import (
	"syscall"
	"testing"

	"github.com/reprise-dev/reprise/internal/protocol"
)

func TestStopSignalOfTheImage(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"SIGWINCH": syscall.SIGWINCH, "SIGUSR1": syscall.SIGUSR1, "SIGPWR": syscall.SIGPWR, "SIGRTMIN+3": 37} {
		t.Run(name, func(t *testing.T) {
			p := startPod(t)
			p.assign(script(`trap "echo TERM > file; exit" TERM; echo ready; while :; do sleep 0.01; done`))
			p.awaitConsole("ready")
			must(t, p.process.Signal(signal))
			report := p.report()
			equal(t, "outcome", report.Outcome, protocol.Interrupted)
			equal(t, "files", p.files(report.Files), map[string]string{"file": "TERM\n"})
		})
	}
}

func TestFilesAreSavedBeforeANodeGoesEarly(t *testing.T) {
	p := startPod(t)
	p.assign(script("trap '' TERM; echo work > file; echo ready; " + idle))
	p.awaitConsole("ready")
	p.terminate()
	saved := receive(t, p.progress).Periodic
	must(t, p.process.Kill())
	equal(t, "files", p.files(saved.Files), map[string]string{"file": "work\n"})
}
