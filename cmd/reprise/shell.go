package main

import (
	"flag"
	"io"
	"os"
	"time"

	"github.com/reprise-dev/reprise/internal/runner"
	"github.com/reprise-dev/reprise/internal/runner/control"
)

// longestShell ends a shell that was entered with plain kubectl, which sends no heartbeats.
const longestShell = 12 * time.Hour

func shell(args []string) error {
	var request control.Shell
	flags := flag.NewFlagSet("shell", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&request.ID, "id", "", "")
	flags.DurationVar(&request.Patience, "disconnect-after", longestShell, "")
	if err := flags.Parse(args); err != nil {
		return usageError{err}
	}
	config, err := podConfig(nil)
	if err != nil {
		return err
	}
	return runner.EnterShell(config, request, flags.Args(), os.Stderr)
}

func heartbeat(args []string) error {
	if len(args) != 1 {
		return usagef("it takes the id of a shell")
	}
	config, err := podConfig(nil)
	if err == nil {
		runner.PassHeartbeats(config, args[0], os.Stdin)
	}
	return err
}

// idleInPod is the command of a debug shell's pod. The runner ends it.
func idleInPod([]string) error {
	for {
		time.Sleep(time.Hour)
	}
}
