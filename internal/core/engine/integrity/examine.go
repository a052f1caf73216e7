// Package integrity looks at the journal and the stored data that a run rests on: before each resume,
// before Ready, and whenever a read fails. Missing or altered data quarantines the run until it is
// restored, or the work that rests on it is discarded.
package integrity

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Examiner finds the damage in a run's stored data. It writes no events.
type Examiner struct {
	view *run.View
	// faults holds what the latest examination found.
	faults []fault
	// suspect is the one blob that is read whole. The others need only have the right size.
	suspect content.Digest
}

// fault is an artifact that the store does not hold whole.
type fault struct {
	record.Artifact
	damage error
}

// NewExaminer returns an examiner that has not looked yet.
func NewExaminer(view *run.View) *Examiner {
	examiner := &Examiner{view: view}
	if open := view.State.RunPause(v1alpha1.ReasonQuarantined); open != nil {
		examiner.suspect = open.Damaged
	}
	return examiner
}

// Examine looks at everything that the run's results rest on. It fails only if it has to ask for facts.
func (e *Examiner) Examine() error { return e.examine(facts.Depth{Suspect: e.suspect}) }

func (e *Examiner) examine(depth facts.Depth) error {
	failure := e.view.Facts.VerifyChain()
	e.faults = nil
	for step := range e.view.Steps(e.view.Accepted) {
		for _, artifact := range e.view.State.Step(step.Name).Artifacts() {
			damage, err := e.view.Facts.Audit(artifact.Subject(), depth)
			if failure = cmp.Or(failure, err); damage != nil {
				e.faults = append(e.faults, fault{artifact, damage})
			}
		}
	}
	return failure
}

// Audit returns what is wrong with one stored subject, if anything is.
func (e *Examiner) Audit(subject audit.Subject) (damage, err error) {
	return e.view.Facts.Audit(subject, facts.Depth{Suspect: e.suspect})
}

// Damaged reports whether the latest examination found anything.
func (e *Examiner) Damaged() bool { return len(e.faults) > 0 }

// Faulty reports whether anything that a step has left is damaged.
func (e *Examiner) Faulty(step string) bool {
	return slices.ContainsFunc(e.faults, func(f fault) bool { return f.Task.Step == step })
}

// FaultyInput reports whether the files that a group has given its steps are damaged.
func (e *Examiner) FaultyInput(group string) bool {
	return slices.ContainsFunc(e.faults, func(f fault) bool { return f.Task.Step == group && f.Task.Role == record.RoleInput })
}

// Intact reports whether a step has a result, and nothing of it is damaged.
func (e *Examiner) Intact(step string) bool {
	return e.view.State.Result(step) != nil && !e.Faulty(step)
}

// DescribeDamage tells the first fault, and which steps are affected.
func (e *Examiner) DescribeDamage() string {
	var steps []string
	for _, fault := range e.faults {
		steps = append(steps, fault.Task.Step)
	}
	first := e.faults[0]
	return fmt.Sprintf("The %s cannot be used: %s The damage affects %s.",
		first, phrase.Sentence(phrase.Clip(first.damage.Error(), phrase.MaxCause)), phrase.Names(slices.Compact(steps)))
}

// QuarantineMessage returns the message of a quarantine with this cause.
func (e *Examiner) QuarantineMessage(cause string) string {
	intact := "No finished step is intact."
	for step := range e.view.Steps(e.view.Accepted) {
		if step.Group != nil {
			continue // its steps follow
		}
		if !e.Intact(step.Name) {
			break
		}
		intact = "The last intact step is " + step.Name + "."
	}
	return cause + " " + intact + " Nothing starts. Restore the data and the run goes on by itself."
}
