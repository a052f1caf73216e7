// Package hold describes why a task cannot go on until someone resumes the run. A Hold travels as an
// error from where it is found to the stage that opens a pause for it.
package hold

import (
	"errors"
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// Hold is all that is needed to open a pause, except for the name of what is held.
type Hold struct { //nolint:errname // it is an outcome of the run, and no failure of the engine
	Reason v1alpha1.Reason
	// Cause follows the name of what is held, as in "failed: exit code 3".
	Cause string
	// Details follows the sentence that tells the cause.
	Details string
	LogTail string
	// Until is when the pause ends by itself, or zero.
	Until time.Time
	// Options holds the replies that the pause takes.
	Options []string
	// Approvers is set if only they can reply.
	Approvers *v1alpha1.Approvers
	// Damaged is the blob that could not be read, if that is the cause.
	Damaged content.Digest
	// OwnBudget says that the task has used up its step's own budget, which holds no other task.
	OwnBudget bool
}

func (h *Hold) Error() string { return h.Cause }

// From returns the hold that an error is, or nil.
func From(err error) *Hold {
	held, _ := errors.AsType[*Hold](err)
	return held
}

// Message returns the message of a pause for the task with that name.
func (h *Hold) Message(task string) string {
	return phrase.Sentence(Subject(task)+" "+h.Cause) + h.Details + phrase.LogTail(h.LogTail)
}

// Subject begins a sentence about a task. The task without a name is the end of the run.
func Subject(task string) string {
	if task == "" {
		return "The check of the final files"
	}
	return "Step " + task
}

// Damage returns the hold of a step whose read of the store has failed. It becomes a quarantine if an audit agrees.
func Damage(err error) *Hold {
	return &Hold{Reason: v1alpha1.ReasonEnvironmentFault, Damaged: content.DamagedBlob(err), Cause: fmt.Sprintf(
		"needs what an earlier step left, and cannot have it: %v. Restore the store, or resume with from", err)}
}
