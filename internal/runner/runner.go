// Package runner is the command of a step's container. It asks the gateway for an attempt, runs
// it, reports it, and asks again for as long as the next step could not tell that the pod was used.
package runner

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/runner/caches"
	"github.com/reprise-dev/reprise/internal/runner/client"
	"github.com/reprise-dev/reprise/internal/runner/gitaccess"
	"github.com/reprise-dev/reprise/internal/runner/leftovers"
	"github.com/reprise-dev/reprise/internal/runner/mask"
	"github.com/reprise-dev/reprise/internal/runner/process"
	"github.com/reprise-dev/reprise/internal/storage/workspace"
)

// runner holds what lasts from one attempt to the next.
type runner struct {
	config       protocol.Config
	shutdown     *shutdown
	console      *console
	secrets      *mask.Secrets
	gateway      *client.Client
	processes    *process.Supervisor
	layout       *layout
	inherited    environment
	workspace    *workspace.Workspace
	cacheFolders *caches.Folders
	// knownSecretParts holds the Secrets' values in each secret output that has been read.
	knownSecretParts map[content.Value][]string
	// stopPrefetch cuts short the fetching that began before the first work, which may need none of the rest.
	stopPrefetch func()
	// taker is the UID of the run that took the pod from a pool, if one did.
	taker string
	// saveLock keeps two saves of the workspace apart.
	saveLock sync.Mutex
	// container gives the state before the first step. It is nil on a shared host.
	container func() (*leftovers.Container, error)
}

// Serve runs attempts until the gateway dismisses it. The end of ctx is the pod being told to
// stop, which Serve outlasts for as long as it has something to report. It takes over the children
// of the process, and writes the pod's log to out.
func Serve(ctx context.Context, config protocol.Config, out io.Writer) error {
	secretsSum, err := collectSecretsSum(config)
	if err != nil {
		return err
	}
	r, err := newRunner(ctx, config, out)
	if err != nil {
		return err
	}
	message, err := r.standBy(secretsSum)
	if errors.Is(err, client.ErrDismissed) {
		return nil
	} else if err != nil {
		return err
	}
	for {
		assignment, err := r.sync(message)
		switch {
		case errors.Is(err, client.ErrDismissed), errors.Is(err, errOutOfTime):
			return nil
		case err != nil:
			return err
		case message.Leaving || r.shutdown.begun():
			message = protocol.Sync{Report: notBegunReport(assignment.Attempt), Leaving: true}
		default:
			message = r.run(assignment)
		}
	}
}

func newRunner(ctx context.Context, config protocol.Config, out io.Writer) (*runner, error) {
	r := &runner{config: config, shutdown: newShutdown(ctx, config.Grace), knownSecretParts: map[content.Value][]string{}, stopPrefetch: func() {}}
	r.secrets = mask.NewSecrets(secretValues(os.Environ()), slices.Concat([]string{config.TokenFile}, config.SecretPaths, gitaccess.SecretFiles(config.GitSecret)))
	r.console = newConsole(out, r.secrets)

	var err error
	if r.processes, err = process.Supervise(); err != nil {
		return nil, err
	}
	if r.gateway, err = client.New(config, r.console.printf, r.shutdown.begin); err != nil {
		return nil, err
	}
	if r.layout, err = newLayout(config); err != nil {
		return nil, err
	}
	if r.inherited, err = inherit(r.layout, config); err != nil {
		return nil, err
	}
	r.workspace = workspace.New(r.layout.workspace.Path, r.gateway)
	r.cacheFolders = r.newCacheFolders()
	if !config.SharedHost {
		r.container = sync.OnceValues(func() (*leftovers.Container, error) {
			return leftovers.Snapshot(r.inherited.variables["HOME"], r.layout.owned(), config.Volumes)
		})
		go r.awaitSnapshot() // it waits for a tick of the clock, which the first Sync hides
	}
	return r, nil
}

// sync delivers a message and waits for work. A shutdown cuts the wait short, and the message is
// sent again as that of a leaving runner.
func (r *runner) sync(message protocol.Sync) (*protocol.Assignment, error) {
	message.Taker = r.taker
	if !message.Leaving && !r.shutdown.begun() {
		assignment, err := r.gateway.Sync(r.shutdown.running, message, r.prefetch)
		if err == nil || errors.Is(err, client.ErrDismissed) || !r.shutdown.begun() {
			return assignment, err
		}
	}
	message.Leaving = true
	if message.Report == nil {
		return r.gateway.Sync(r.shutdown.saving, message, r.prefetch)
	}
	// A report is worth every moment until the kubelet kills the container.
	return r.gateway.Sync(context.Background(), message, r.prefetch)
}

// notBegunReport is the report of an attempt that the runner was too late to begin.
func notBegunReport(id protocol.AttemptID) *protocol.Report {
	return &protocol.Report{
		Progress: protocol.Progress{Attempt: id},
		Outcome:  protocol.Returned,
		Message:  "the pod was told to stop before the command began",
	}
}

// untilDone returns the result of work, or abandons it when ctx ends. A disk can hang, and a report
// must not wait for it.
func untilDone[T any](ctx context.Context, work func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := work()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var zero T
		return zero, context.Cause(ctx)
	}
}

// every calls work at each interval until ctx ends.
func every(ctx context.Context, interval time.Duration, work func(context.Context)) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			work(ctx)
		}
	}
}
