// Package debug opens and closes the shells that spec.debug asks for.
//
// A shell into an attempt that has ended is itself an attempt, at a helper task in the background. Its pod
// and its assignment are worked out from the run as it was when that attempt started. A shell into a running
// attempt needs neither: it is only put on record, and the pod is not reused.
package debug

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// startLimit is how long a shell waits for its pod. Whoever asked for it may be gone.
	startLimit = 15 * time.Minute
	// maxStarting is how many shells of a run wait for pods at once. Each keeps a copy of the run's state in memory meanwhile.
	maxStarting = 2
)

// CloseEnded closes the shells whose pods have reported. It comes before resumes are judged, so that a resume
// in the same decision starts from their files.
func CloseEnded(w *run.Writer) {
	for _, shell := range slices.Clone(w.State.OpenShells) {
		switch own := w.State.Task(shell.Task()).Last; {
		case shell.Joined && w.State.Attempts[shell.Attempt].End != nil:
			closeShell(w, shell, "The attempt has ended, and its pod goes with it.")
		case own != nil && own.End != nil:
			w.Emit(ending(w.View, shell, own.End))
		}
	}
}

// Serve gives each new entry of spec.debug its verdict, offers the shells that lack a pod, and stops those
// that are no longer wanted.
func Serve(w *run.Writer, queue *admit.Queue) {
	for _, request := range w.Object.Spec.Debug {
		if w.State.Shell(request.ID) == nil {
			w.Emit(judge(w.View, request))
		}
	}
	var starting []protocol.AttemptID
	for _, shell := range slices.Clone(w.State.OpenShells) {
		switch own, withdrawn := w.State.Task(shell.Task()).Last, withdrawal(w.Object, shell); {
		case own != nil && own.End == nil && withdrawn != "" && !own.Stopping:
			w.Emit(&record.Stopping{Attempt: own.ID})
		case own != nil:
		case withdrawn != "":
			closeShell(w, shell, withdrawn)
		case shell.Joined:
		case w.Clock.Reached(shell.Since.Add(startLimit)):
			closeShell(w, shell, "It had no pod after "+startLimit.String()+".")
		case len(starting) < maxStarting:
			starting = append(starting, shell.Attempt)
			offer(w, queue, shell)
		}
	}
	w.KeepPasts(starting)
}

// withdrawal says why the spec no longer wants an open shell, or returns "" if it still does.
func withdrawal(object *v1alpha1.WorkflowRun, shell *record.Shell) string {
	switch {
	case !slices.ContainsFunc(object.Spec.Debug, func(request v1alpha1.DebugRequest) bool { return request.ID == shell.Request.ID }):
		return "Its entry was taken out of spec.debug."
	case object.Spec.Clean && !shell.Joined:
		return "The run is being cleaned."
	default:
		return ""
	}
}

func closeShell(w *run.Writer, shell *record.Shell, message string) {
	w.Emit(&record.ShellClosed{ID: shell.Request.ID, Message: message})
}

func offer(w *run.Writer, queue *admit.Queue, shell *record.Shell) {
	step, err := stepOf(w.View, shell)
	if err == nil {
		attempt := w.State.Attempts[shell.Attempt]
		start := record.Started{Task: shell.Task(), Input: attempt.Input, Files: shell.Files, Home: shell.Home}
		if !shell.Withheld && shell.Request.Image == "" { // a cache may hold credentials, and another image is not trusted with it
			start.Caches = attempt.Caches.ForReading()
		}
		err = queue.Offer(step, start)
	}
	if err != nil && !errors.Is(err, facts.ErrWanted) {
		closeShell(w, shell, phrase.Sentence("The attempt's settings cannot be worked out again: "+phrase.Clip(err.Error(), phrase.MaxCause)))
	}
}

// ending returns how a shell closes whose own attempt has ended.
func ending(v *run.View, shell *record.Shell, end *record.Ended) *record.ShellClosed {
	closed := &record.ShellClosed{ID: shell.Request.ID, Message: "The shell has ended."}
	if withdrawn := withdrawal(v.Object, shell); end.Reason == v1alpha1.ReasonSuspended && withdrawn != "" {
		closed.Message = withdrawn
	} else if end.Reason != "" {
		closed.Message = phrase.Sentence("The shell is over, because " + phrase.Clip(end.Message, phrase.MaxCause))
	}
	attempt := v.State.Attempts[shell.Attempt]
	switch objection := keepObjection(v, attempt); {
	case !shell.Request.Keep || end.NotBegun:
	case end.Files == nil:
		closed.Message += " No files were saved, so none are kept."
	case objection != "":
		closed.Message += " Its files are not kept: " + objection + "."
	default:
		closed.Kept = &protocol.Snapshot{Files: end.Files, Home: end.Home}
		if end.Home == nil {
			closed.Kept.Home = shell.Home // a session belongs with its files
		}
		closed.Message += " The next resume starts " + attempt.Task.String() + " from the files that " + shell.Who() + " left."
	}
	return closed
}

// Status returns the state of the shells that are open, and of those that spec.debug still lists.
func Status(w *run.Writer, queue *admit.Queue) (shown []v1alpha1.DebugStatus) {
	shells := slices.Clone(w.State.OpenShells)
	for _, request := range w.Object.Spec.Debug {
		if shell := w.State.Shell(request.ID); shell != nil && !slices.Contains(shells, shell) {
			shells = append(shells, shell)
		}
	}
	for _, shell := range shells {
		status := v1alpha1.DebugStatus{
			ID: shell.Request.ID, Path: phrase.Excerpt(shell.Request.Path, phrase.MaxCause), By: shell.Request.By,
			Phase: v1alpha1.DebugOpen, Joined: shell.Joined, Message: shell.Message,
		}
		switch own := w.State.Task(shell.Task()).Last; {
		case shell.Rejected:
			status.Phase = v1alpha1.DebugRejected
		case shell.Closed != nil:
			status.Phase, status.Message, status.Kept = v1alpha1.DebugClosed, shell.Closed.Message, shell.Closed.Kept != nil
		case shell.Joined:
			status.Pod = w.State.Attempts[shell.Attempt].Runner.Pod
		case own != nil && own.End == nil:
			status.Pod = own.Runner.Pod
		default:
			status.Phase, status.Message = v1alpha1.DebugStarting, cmp.Or(obstacle(w.View, queue, shell), w.Facts.StoreFault)
		}
		shown = append(shown, status)
	}
	return shown
}
