package v1alpha1

import (
	"cmp"
	"strings"
	"time"
)

// ReasonInfo is a row of the table of reasons. One reason may serve both a pause and a verdict.
// +kubebuilder:object:generate=false
type ReasonInfo struct {
	Reason Reason

	// Pauses documents each way in which a run pauses with this reason. It is empty if none does.
	Pauses []PauseCase
	// Rejects says why a resume is rejected with this reason. It is empty if none is.
	Rejects string
	// WaitsFor says what a run that is not paused waits for with this reason. It is empty if none waits.
	WaitsFor string

	// Class is the class of the pause. The default is NeedsYou.
	Class Class
	// ByDesign says that the pause is a normal wait, which neither stalls the run nor fires an alert.
	ByDesign bool
	// HoldsSpec says that the pause keeps the applied spec from running, so Flux reports the run as failed
	// even if it waits only for the spec to be accepted.
	HoldsSpec bool
	// Counts says which retry limit an attempt counts toward if it ends with this reason. The default is none.
	Counts RetryCount
	// KeepFiles says that the pause offers to continue from the files that the attempt left.
	KeepFiles bool
	// ExitCode is the plugin's exit code for a run that is paused with this reason. The default is ExitPaused.
	ExitCode int
	// Phrase follows the step's name in the message of a pause that an attempt's end has caused.
	// {attempts} stands for the number of failed ones, as in "2 attempts". The default is "cannot run".
	Phrase string
}

// PauseCase is a row of the runbook in docs/reference/pauses.md. Its fields are Markdown.
// +kubebuilder:object:generate=false
type PauseCase struct {
	// Symptom quotes the words by which the pause's message is recognised.
	Symptom string
	Cause   string
	// Cost says what the run has lost.
	Cost string
	// WayOn says what to do.
	WayOn string
}

// RetryCount names one of the counts that a step's retry policy limits.
type RetryCount int

// The counts of a task.
const (
	// CountsAsFailure counts toward retry.attempts.
	CountsAsFailure RetryCount = iota + 1
	// CountsAsInterruption counts toward retry.interruptions.
	CountsAsInterruption
)

// ExitPaused is the plugin's exit code for most paused runs. It is EX_TEMPFAIL of sysexits.h.
const ExitPaused = 75

// Class groups the reasons of pauses by what they call for.
type Class string

// The classes of a pause.
const (
	// ClassBudget calls for time or money.
	ClassBudget Class = "Budget"
	// ClassInterrupted means that the step was cut short through no fault of its own.
	ClassInterrupted Class = "Interrupted"
	// ClassNeedsYou calls for a person.
	ClassNeedsYou Class = "NeedsYou"
)

var infoByReason = func() map[Reason]ReasonInfo {
	index := make(map[Reason]ReasonInfo, len(reasons))
	for _, info := range reasons {
		index[info.Reason] = info
	}
	return index
}()

// Info returns the reason's row with its defaults filled in. A reason that this release does not know has only the defaults.
func (r Reason) Info() ReasonInfo {
	info := infoByReason[r]
	info.Reason = r
	info.Class = cmp.Or(info.Class, ClassNeedsYou)
	info.ExitCode = cmp.Or(info.ExitCode, ExitPaused)
	info.Phrase = cmp.Or(info.Phrase, "cannot run")
	return info
}

// Reasons returns the reasons whose rows match, in the table's order.
func Reasons(matches func(ReasonInfo) bool) []Reason {
	var found []Reason
	for _, row := range reasons {
		if matches(row.Reason.Info()) {
			found = append(found, row.Reason)
		}
	}
	return found
}

// Class returns the class of a pause with this reason.
func (r Reason) Class() Class { return r.Info().Class }

// ByDesign reports whether a pause with this reason is a normal wait, which does not stall the run.
func (r Reason) ByDesign() bool { return r.Info().ByDesign }

// Phrase returns the words that follow a step's name when its attempt has ended with this reason.
// Attempts counts the failed ones in words, and until is when the pause ends by itself, or zero.
func (r Reason) Phrase(attempts string, until time.Time) string {
	phrase := strings.ReplaceAll(r.Info().Phrase, "{attempts}", attempts)
	if !until.IsZero() {
		phrase += " until " + until.Format(time.RFC3339)
	}
	return phrase
}
