package record

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
)

// Describe tells an event in a few words, or none if it is only bookkeeping. The state must hold it.
func (s *State) Describe(event Event) string { return event.Change().summary(s) }

// Summarize tells the events of a commit in one short line. The state must hold them.
func (s *State) Summarize(events []Event) string {
	const shown = 4
	var phrases []string
	for _, event := range events {
		if phrase := s.Describe(event); phrase != "" {
			phrases = append(phrases, phrase)
		}
	}
	if len(phrases) > shown {
		// The last is the one that says where the run stands.
		return fmt.Sprintf("%s; %d more; %s", strings.Join(phrases[:shown-2], "; "), len(phrases)-shown+1, phrases[len(phrases)-1])
	}
	return strings.Join(phrases, "; ")
}

func (*Claimed) summary(*State) string { return "run created" }

func (*Accepted) summary(*State) string { return "spec accepted" }

func (c *Started) summary(*State) string { return c.Task.String() + " started" }

func (c *Progressed) summary(s *State) string {
	task := s.Attempts[c.Attempt].Task.String()
	switch {
	case c.SavePoint != nil || c.SavePointHome != nil || c.Periodic != nil:
		return task + " saved its files"
	case len(c.Notes) > 0:
		return task + " left a note"
	case len(c.Records) > 0:
		return task + " recorded " + brief(slices.Sorted(maps.Keys(c.Records)))
	case c.Succeeded:
		return task + " exited with 0"
	default:
		return task + " reported usage"
	}
}

func (c *Stopping) summary(s *State) string {
	return s.Attempts[c.Attempt].Task.String() + " told to stop"
}

func (c *Ended) summary(s *State) string {
	verb := "held"
	switch counts := c.Reason.Info().Counts; {
	case s.Attempts[c.Attempt].Task.Role == RoleShell:
		return "" // its closing says more
	case c.Reason == "":
		verb = "succeeded"
	case c.NextMemory > 0:
		verb = "ran out of memory, and gets " + graph.Bytes(c.NextMemory).String()
	case c.OverBudget:
		verb = "reached its budget"
	case c.Reason == v1alpha1.ReasonCheckRefused:
		return "" // the refusal that follows says more
	case counts == v1alpha1.CountsAsFailure:
		verb = "failed"
	case counts == v1alpha1.CountsAsInterruption:
		verb = "interrupted"
	case c.Reason == v1alpha1.ReasonSuspended:
		verb = "stopped"
	}
	return s.Attempts[c.Attempt].Task.String() + " " + verb
}

func (c *Resolved) summary(*State) string {
	if c.Task.Role == RoleInput {
		return ""
	}
	if c.Origin == v1alpha1.OriginRan && c.Steps > 0 && c.Items == nil {
		return c.Task.String() + " finished"
	}
	switch c.Origin {
	case v1alpha1.OriginRan:
		return fmt.Sprintf("%s gathered %d items", c.Task, len(c.Items))
	case v1alpha1.OriginDeferred:
		return c.Task.String() + " passed with deferred findings"
	case v1alpha1.OriginFailed:
		return c.Task.String() + " allowed to fail"
	default:
		return c.Task.String() + " " + strings.ToLower(string(c.Origin))
	}
}

func (c *Invalidated) summary(*State) string { return c.Step + " invalidated" }

func (c *Paused) summary(*State) string { return fmt.Sprintf("paused %s (%s)", c.ID, c.Reason) }

func (c *Unpaused) summary(*State) string { return "pause " + c.ID + " ended" }

func (c *Judged) summary(*State) string {
	if c.Accepted() {
		return "resumed " + c.Entry.Pause
	}
	return fmt.Sprintf("resume of %s refused (%s)", c.Entry.Pause, c.Reason)
}

func (c *Released) summary(*State) string {
	if len(c.Defer) == 0 {
		return ""
	}
	return "deferred " + brief(c.Defer)
}

func (c *Refused) summary(*State) string {
	ids := make([]string, len(c.Findings))
	for i, finding := range c.Findings {
		ids[i] = finding.ID
	}
	return fmt.Sprintf("%s refused (%s)", c.Task, brief(ids))
}

func (c *SentBack) summary(*State) string {
	steps := make([]string, len(c.Fixers))
	for i, fixer := range c.Fixers {
		steps[i] = fixer.Step
	}
	return "sent back to " + brief(steps)
}

func brief(names []string) string { return phrase.List(names, 3) }

func (*EffectsDeclared) summary(*State) string { return "" }

func (c *RepeatAllowed) summary(*State) string {
	if c.Denied {
		return c.Tasks[0].String() + " did not happen"
	}
	return c.Tasks[0].Step + " may repeat"
}

func (c *Finished) summary(*State) string {
	if c.Cancelled {
		return "run cancelled"
	}
	return "run " + strings.ToLower(string(c.Phase))
}

func (*ImageIdentified) summary(*State) string { return "" }

func (c *Salvaged) summary(*State) string {
	return fmt.Sprintf("damaged checkpoints up to %d set aside", c.Through)
}

func (c *Forked) summary(*State) string {
	if c.Mode == v1alpha1.ModeReproduce {
		return "reproducing " + c.Parent
	}
	return "forked from " + c.Parent
}

func (c *Compared) summary(s *State) string { return "compared with " + s.Fork.Parent }
