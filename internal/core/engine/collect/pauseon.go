package collect

import (
	"fmt"
	"time"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/duration"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// shortestPause keeps a step that asks to be woken in the past from spinning.
	shortestPause = time.Second
	// longestPause keeps the time within the years that JSON can hold.
	longestPause = 100 * 365 * 24 * time.Hour
)

// pauseRule returns the first entry of a step's pauseOn that matches a report, or nil. The step may be nil.
func pauseRule(step *graph.Step, report *protocol.Report) *graph.PauseRule {
	if step == nil {
		return nil
	}
	for i, rule := range step.PauseOn {
		if rule.Match != nil && (rule.Always || report.Outcome != protocol.Succeeded) &&
			graph.CoversExit(rule.ExitCodes, report.ExitCode) && rule.Match.MatchString(report.LogTail) {
			return &step.PauseOn[i]
		}
	}
	return nil
}

// applyPauseRule gives an ending the reason, the message and the wake-up time of the rule that has matched it.
func applyPauseRule(rule *graph.PauseRule, task *record.Task, ending *record.Ended, now time.Time) {
	ending.Reason, ending.NoRestart = rule.Reason, true
	ending.Message = fmt.Sprintf("exit code %d, which pauseOn lists", ending.ExitCode)
	matches := rule.Match.FindAllStringSubmatch(ending.LogTail, -1)
	latest := matches[len(matches)-1]
	if latest[0] != "" {
		ending.Message = fmt.Sprintf("its log has %q, which pauseOn looks for", phrase.Clip(latest[0], phrase.MaxCause/2))
	}
	if rule.Reason != v1alpha1.ReasonBudget {
		return
	}
	until, err := wakeUpOf(rule, latest, now)
	if err != nil {
		ending.Message += ", but " + phrase.Clip(err.Error(), phrase.MaxCause/4)
	}
	switch {
	case until.IsZero():
	case task.RuleWaits < rule.MaxPauses:
		ending.Until, ending.RuleWait = boundWakeUp(until, now), true
	default:
		ending.Reason, ending.KeepFiles = v1alpha1.ReasonStepFailed, true
		ending.Message += fmt.Sprintf(", and it has waited %s in a row, which is its maxPauses", phrase.Count(task.RuleWaits, "time"))
	}
}

// wakeUpOf returns the time that a match names, or else the end of the rule's wait, or zero. A time that
// has passed gives way to the wait. The error says that the match names one which cannot be read.
func wakeUpOf(rule *graph.PauseRule, match []string, now time.Time) (until time.Time, err error) {
	for i, name := range rule.Match.SubexpNames() {
		if name == graph.UntilGroup && match[i] != "" {
			until, err = duration.ParseWakeUp(match[i], now)
		}
	}
	if !until.After(now) && rule.Wait > 0 {
		until = now.Add(rule.Wait)
	}
	return until, err
}

func boundWakeUp(until, now time.Time) time.Time {
	return now.Add(min(max(until.Sub(now), shortestPause), longestPause)).UTC()
}
