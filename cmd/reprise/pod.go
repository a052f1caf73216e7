package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner"
)

// install copies this program into a volume, from which the step's own image can run it.
func install(args []string) error {
	if len(args) != 1 {
		return usagef("it takes one folder")
	}
	path, err := os.Executable()
	if err != nil {
		return err
	}
	self, err := os.Open(path)
	if err != nil {
		return err
	}
	defer self.Close()

	// An init container can run again, and a program that is running cannot be written to.
	duplicate, err := os.CreateTemp(args[0], ".reprise")
	if err != nil {
		return err
	}
	defer os.Remove(duplicate.Name())
	_, err = io.Copy(duplicate, self)
	if err := errors.Join(err, duplicate.Chmod(0o755), duplicate.Close()); err != nil {
		return err
	}
	return os.Rename(duplicate.Name(), filepath.Join(args[0], "reprise"))
}

// softMemoryLimit makes the collector work harder rather than take memory that the step's limit pays for.
const softMemoryLimit = 80 << 20

// podConfig begins a command that is for Reprise's own containers.
func podConfig(args []string) (protocol.Config, error) {
	if err := noArguments(args); err != nil {
		return protocol.Config{}, err
	}
	if os.Getenv(protocol.ConfigVariable) == "" {
		return protocol.Config{}, usagef("it is for the pods that Reprise starts, and %s is not set", protocol.ConfigVariable)
	}
	debug.SetMemoryLimit(softMemoryLimit)
	return protocol.ReadConfig()
}

func prepare(args []string) error {
	config, err := podConfig(args)
	if err != nil {
		return err
	}
	return runner.Prepare(context.Background(), config)
}

func launch(args []string) error {
	if len(args) != 1 {
		return usagef("it takes one file")
	}
	return runner.Launch(args[0])
}

// stopSignals are those with which a step's image may have its container stopped: httpd names SIGWINCH, HAProxy SIGUSR1,
// and images with an init system SIGPWR or SIGRTMIN+3, which are 30 and 37 on Linux.
var stopSignals = []os.Signal{
	syscall.SIGTERM, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGHUP, syscall.SIGWINCH, syscall.SIGUSR1, syscall.SIGUSR2, syscall.Signal(30), syscall.Signal(37),
}

func serve(args []string) error {
	config, err := podConfig(args)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	// A closed log must not end the runner. Ignoring the signal would pass that on to the step.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return runner.Serve(ctx, config, os.Stdout)
}
