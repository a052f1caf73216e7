package cli

import (
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/plugin/manifest"
	"github.com/reprise-dev/reprise/internal/plugin/operate"
	"github.com/reprise-dev/reprise/internal/plugin/view"
)

type exitCode int

// exitError is an error that has been printed already, so only its exit code is left to return.
type exitError struct{ code exitCode }

func (e exitError) Error() string { return fmt.Sprintf("exit code %d", e.code) }

// The exit codes. Most are those of sysexits.h. Those of paused runs are in the table of reasons.
const (
	exitAbandoned   exitCode = 1
	exitDifferent   exitCode = 1
	exitUsage       exitCode = 64
	exitRejected    exitCode = 65
	exitInternal    exitCode = 70
	exitPaused      exitCode = v1alpha1.ExitPaused
	exitInvalid     exitCode = 78
	exitInterrupted exitCode = 130
)

// outcome returns the exit code of a paused or finished run, or nil for success.
func outcome(run *v1alpha1.WorkflowRun) error {
	switch run.Status.Phase {
	case v1alpha1.PhaseSucceeded:
		return nil
	case v1alpha1.PhaseAbandoned:
		return exitError{exitAbandoned}
	default:
		return exitError{exitCode(run.Status.Reason.Info().ExitCode)}
	}
}

func differsIf(different bool) error {
	if different {
		return exitError{exitDifferent}
	}
	return nil
}

// exit tells the user of an error, and returns its exit code.
func (p *plugin) exit(err error) int {
	if err == nil {
		return 0
	}
	if ending, printed := errors.AsType[exitError](err); printed {
		return int(ending.code)
	}
	switch {
	case is[manifest.Problems](err):
		fmt.Fprintln(p.errOut, err) // editors know lines that start with file:line
	case notInstalled(err):
		fmt.Fprintln(p.errOut, "error: Reprise is not installed on this cluster:", err)
	default:
		fmt.Fprintln(p.errOut, "error:", err)
	}
	return int(codeOf(err))
}

func codeOf(err error) exitCode {
	switch {
	case is[*view.RequestError](err):
		return exitUsage
	case is[*operate.RejectedError](err):
		return exitRejected
	case errors.Is(err, operate.ErrLive):
		return exitPaused
	case is[manifest.Problems](err), is[configError](err), is[*operate.PurgeError](err), apierrors.IsInvalid(err), apierrors.IsBadRequest(err),
		apierrors.IsForbidden(err), apierrors.IsUnauthorized(err), apierrors.IsNotFound(err):
		return exitInvalid
	default:
		return exitInternal
	}
}

// notInstalled reports whether the API server does not know the kind that was asked for.
func notInstalled(err error) bool {
	return apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
