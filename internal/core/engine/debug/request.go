package debug

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// judge returns the verdict on an entry of spec.debug.
func judge(v *run.View, request v1alpha1.DebugRequest) *record.ShellOpened {
	attempt, title, objection := find(v, request)
	if objection == "" {
		objection = objectionTo(v, request, attempt)
	}
	if objection != "" {
		return &record.ShellOpened{Request: request, Rejected: true, Message: phrase.Sentence(phrase.Excerpt("No shell is opened: "+objection, 2*phrase.MaxCause))}
	}
	opened := &record.ShellOpened{Request: request, Attempt: attempt.ID, Joined: attempt.End == nil}
	if opened.Joined {
		opened.Message = "The shell joins " + title + ", which is running. What it changes, the attempt sees. It ends when the attempt does."
		return opened
	}
	var which string
	opened.Files, opened.Home, which = filesOf(v, attempt, request.Before)
	opened.Message = "The shell is in a copy of " + title + ", with the files " + which + "."
	if opened.Withheld = guarded(v, attempt) && !request.Credentials; opened.Withheld {
		opened.Message += " It has no Secrets and no service account, unless you ask for credentials."
	} else if guarded(v, attempt) {
		opened.Message += " It has the step's credentials."
	}
	if step := v.Accepted.Step(attempt.Task.Step); step != nil && len(step.Services) > 0 {
		opened.Message += " No services are started for it."
	}
	return opened
}

// find returns the attempt that a request names and what to call it, or else why there is none.
func find(v *run.View, request v1alpha1.DebugRequest) (attempt *record.Attempt, title, objection string) {
	id := record.TaskID{Step: request.Path}
	if path, err := taskpath.Parse(request.Path); err == nil {
		id.Step, id.Item = path.Split()
	}
	starts := slices.DeleteFunc(slices.Clone(v.State.Step(id.Step).Attempts), func(other *record.Attempt) bool { return other.Task != id || other.Ancestor != "" })
	number := cmp.Or(int(request.Attempt), len(starts))
	switch recheck := v.State.Task(id.As(record.RoleRecheck)).Last; {
	case request.Attempt == 0 && recheck != nil && (len(starts) == 0 || recheck.ID > starts[number-1].ID):
		return recheck, "the latest " + recheck.Task.String(), ""
	case len(starts) == 0:
		return nil, "", noAttempt(v, id)
	case number < 1 || number > len(starts):
		return nil, "", fmt.Sprintf("%s has no attempt %d; its latest is %d", id, number, len(starts))
	default:
		return starts[number-1], fmt.Sprintf("attempt %d of %s", number, id), ""
	}
}

// noAttempt says why a task has no attempt in this run.
func noAttempt(v *run.View, id record.TaskID) string {
	step, task, attempts := v.Accepted.Step(id.Step), v.State.Task(id), v.State.Step(id.Step).Attempts
	switch {
	case task.Last != nil && task.Last.Ancestor != "":
		return fmt.Sprintf("%s ran in the run %s, so debug it there", id, task.Last.Ancestor)
	case step == nil:
		return fmt.Sprintf("the run has no step %q", id.Step)
	case step.Group != nil:
		return fmt.Sprintf("%s is a group; name a step inside it", id)
	case step.Ask != nil:
		return fmt.Sprintf("%s is a question and runs no command; name a step before it", id)
	case id.Item == "" && len(attempts) > 0:
		return fmt.Sprintf("%s is a fan-out; name an item, such as %s", id, attempts[len(attempts)-1].Task)
	case task.Result != nil:
		return fmt.Sprintf("%s ran no command; its result is %s", id, task.Result.Origin)
	default:
		return fmt.Sprintf("%s has not started", id)
	}
}

// objectionTo says why a request's options do not fit its attempt, if they do not.
func objectionTo(v *run.View, request v1alpha1.DebugRequest, attempt *record.Attempt) string {
	switch running := attempt.End == nil; {
	case running && (request.Image != "" || request.Before || request.Keep):
		return fmt.Sprintf("%s is running, and a shell that joins its pod takes none of image, before and keep", attempt.Task)
	case running && guarded(v, attempt) && !request.Credentials:
		return fmt.Sprintf("%s is running with its credentials, so to join its pod ask for credentials", attempt.Task)
	case !running && v.Object.Spec.Clean:
		return "the run is being cleaned"
	case !request.Keep:
		return ""
	}
	for _, other := range v.State.OpenShells {
		if other.Request.Keep && other.Attempt == attempt.ID {
			return fmt.Sprintf("%s already has a shell of %s open whose files will be kept", other.Who(), attempt.Task)
		}
	}
	if objection := keepObjection(v, attempt); objection != "" {
		return "its files could not be kept, because " + objection
	}
	return ""
}

// keepObjection says why the next attempt may not start from the files of a shell into this one, or returns "" if it may.
// A check judges the files of other steps, and an effect starts only on files that the checks before it have passed.
func keepObjection(v *run.View, attempt *record.Attempt) string {
	id := attempt.Task
	step, task := v.Accepted.Step(id.Step), v.State.Task(id)
	switch {
	case step != nil && step.Check != nil:
		return fmt.Sprintf("%s is a check, which judges only files that other steps have made", id)
	case v.State.Outcome != nil:
		return "the run has finished"
	case task.Last != attempt && task.Last != nil:
		return fmt.Sprintf("%s has had a later attempt", id)
	case step == nil || task.Last != attempt || !task.Unanswered() || v.State.StepPause(id.Step) == nil:
		return fmt.Sprintf("%s does not wait for a resume", id)
	case step.Effect && len(checks.Passed(v, step)) > 0:
		return fmt.Sprintf("%s is an effect, and the check %s would not have seen them", id, checks.Passed(v, step)[0].Name)
	default:
		return ""
	}
}

// guarded reports whether an attempt has credentials that can change the outside world. A shell gets those only if it asks.
func guarded(v *run.View, attempt *record.Attempt) bool {
	step := v.Accepted.Step(attempt.Task.Step)
	return attempt.Effect || (step != nil && step.Effect) || attempt.Task.Step == graph.CheckoutName || record.IsHelper(attempt.Task.Step)
}

// filesOf returns the files and the kept part of $HOME that a shell starts from, and the clause that tells which they are.
func filesOf(v *run.View, attempt *record.Attempt, before bool) (content.Ref, protocol.Home, string) {
	saved, which := attempt.Left(), "that it left"
	task := v.State.Task(attempt.Task)
	switch kept := task.Kept; {
	case !before && kept != nil && kept.Attempt == attempt.ID && task.Last == attempt:
		saved, which = *kept.Closed.Kept, "that "+kept.Who()+" kept"
	case before || saved.Files == nil:
		return attempt.Files, attempt.Home, "that it started from"
	case attempt.End.Files == nil:
		which = "that it saved last"
	}
	if saved.Home == nil {
		saved.Home = attempt.Home
	}
	return *saved.Files, saved.Home, which
}

// Command returns the command that opens a shell in the attempt behind a pause, or "" if no command of the
// step has run to cause it.
func Command(v *run.View, pause *record.Pause) string {
	for _, task := range v.State.Step(pause.Step).Tasks {
		if role := task.ID.Role; (role == record.RoleStep || role == record.RoleRecheck) && task.Unanswered() && task.Last.Ancestor == "" &&
			!record.IsHelper(pause.Step) && (!task.Last.End.NotBegun || task.Last.End.Reason == v1alpha1.ReasonMissingProgram) {
			return phrase.ShellWords("kubectl", "reprise", "debug", v.Object.Name, "-n", v.Object.Namespace, task.ID.As(record.RoleStep).String())
		}
	}
	return ""
}
