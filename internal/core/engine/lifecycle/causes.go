package lifecycle

import (
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// HoldOf returns the hold of a task that has Failed.
func HoldOf(task *record.Task) *hold.Hold {
	ending := task.Last.End
	return &hold.Hold{Reason: ending.Reason, Cause: causeOf(task), LogTail: ending.LogTail, Until: ending.Until, Damaged: ending.Damaged}
}

// causeOf tells how a task's last attempt ended, and what that cost.
func causeOf(task *record.Task) string {
	ending := task.Last.End
	cause := ending.Reason.Phrase(phrase.Count(task.Failures, "attempt"), ending.Until) + ": " + phrase.Clip(ending.Message, phrase.MaxCause)
	if ending.Reason.Info().Counts == v1alpha1.CountsAsFailure {
		return cause
	}
	return phrase.Sentence(cause) + " No attempt was used"
}

// FailureOf tells in one line why a helper task failed. The last line of its log usually names the cause.
func FailureOf(ending *record.Ended) string {
	log := strings.TrimSpace(phrase.Printable(ending.LogTail))
	if log == "" {
		return phrase.Clip(ending.Message, phrase.MaxCause)
	}
	return phrase.Clip(log[strings.LastIndex(log, "\n")+1:], phrase.MaxCause/2) + " (" + phrase.Clip(ending.Message, phrase.MaxCause/4) + ")"
}
