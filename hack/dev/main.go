// Command dev runs the manager on an embedded control plane.
//
//	dev             run until Ctrl-C
//	dev COMMAND...  run the command against it, and exit as the command does
//
// It expects the repository's root as its working directory, and the programs of make build in bin/.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/hack/embedded"
	"github.com/reprise-dev/reprise/internal/manager"
)

const notice = `Starting an embedded control plane: a real API server and etcd, but no containers.
Pods run as local processes with your rights, and their images are ignored.
`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1:])
	stop()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		os.Exit(exit.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dev:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, command []string) (err error) {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	log := logErrorsDuring(ctx)

	bin, err := filepath.Abs("bin")
	if err != nil {
		return err
	}
	store, err := os.MkdirTemp("", "reprise-store-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(store)) }()

	fmt.Print(notice)
	cluster, err := embedded.Start(ctx, embedded.Options{Runner: filepath.Join(bin, "reprise"), Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	gateway, err := cluster.ExposeGateway(ctx, "default")
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return manager.Run(ctx, cluster.Config, manager.Options{
			Store:              store,
			RunnerImage:        "reprise",
			GitImage:           "git",
			Namespace:          "default",
			GatewayBindAddress: gateway,
			CompactAfter:       controllers.DefaultCompactAfter,
			Retention:          7 * 24 * time.Hour,
		})
	})
	group.Go(func() error {
		defer finish()
		programs := bin + string(os.PathListSeparator) + filepath.Dir(cluster.Kubectl)
		if len(command) > 0 {
			return runCommand(ctx, command, cluster.Kubeconfig, programs)
		}
		fmt.Printf("\nIn another terminal:\n\n  export KUBECONFIG=%q PATH=\"%s:$PATH\"\n\nCtrl-C stops and erases it all.\n", cluster.Kubeconfig, programs)
		<-ctx.Done()
		return nil
	})
	return group.Wait()
}

// logErrorsDuring falls silent when the context ends, because a shutdown fails every open request.
func logErrorsDuring(ctx context.Context) logr.Logger {
	level := new(slog.LevelVar)
	level.Set(slog.LevelError)
	context.AfterFunc(ctx, func() { level.Set(slog.LevelError + 1) })
	log := logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	ctrllog.SetLogger(log)
	klog.SetLogger(log)
	return log
}

func runCommand(ctx context.Context, command []string, kubeconfig, programs string) error {
	// In this process's own environment, because that is where the command is looked up.
	path := programs + string(os.PathListSeparator) + os.Getenv("PATH")
	if err := errors.Join(os.Setenv("PATH", path), os.Setenv("KUBECONFIG", kubeconfig)); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	return cmd.Run()
}
