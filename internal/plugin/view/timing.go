package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reprise-dev/reprise/internal/core/record"
)

// Phase is one part of an attempt's time.
type Phase struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// phasesOf returns the parts of an attempt's time in order, less those under a millisecond.
func phasesOf(attempt *record.Attempt) []Phase {
	t := attempt.Timing()
	phase := func(name string, length time.Duration) Phase {
		return Phase{name, length.Round(time.Millisecond).Seconds()}
	}
	return slices.DeleteFunc([]Phase{
		phase("waiting", t.Waiting), phase("pod start", t.PodStart), phase("restore", t.Restore), phase("command", t.Command), phase("save", t.Save),
	}, func(p Phase) bool { return p.Seconds == 0 })
}

func describePhases(phases []Phase) string {
	parts := make([]string, len(phases))
	for i, phase := range phases {
		parts[i] = fmt.Sprint(phase.Name, " ", time.Duration(phase.Seconds*float64(time.Second)).Round(time.Millisecond))
	}
	return strings.Join(parts, ", ")
}

// whyNewPod says why an attempt did not get a pod that the run had used. It is empty if it did.
func whyNewPod(attempt *record.Attempt) string {
	if attempt.NewPod == nil {
		return ""
	}
	what := "a new pod"
	if attempt.NewPod.Ahead {
		what = "a new pod that was started ahead"
	}
	switch before := attempt.SameShapeBefore; {
	case before == nil:
		return what + ", since none with this image and these settings had finished a step"
	case before.End.Trace != "":
		return fmt.Sprintf("%s, since that of %s was given up: %s", what, before.Task, before.End.Trace)
	case before.End.PodSpent:
		return fmt.Sprintf("%s, since that of %s had stopped, or its settings allow only one step", what, before.Task)
	case before.Resume != attempt.Resume:
		return what + ", since a resume may follow a change to a Secret"
	default:
		return fmt.Sprintf("%s, since that of %s was busy or had been let go", what, before.Task)
	}
}
