// Package resume judges the entries of spec.resume and edits to the spec, and carries out those that it
// accepts. It also ends the pauses whose time has come, and works out the commands that a pause offers.
package resume

import (
	"errors"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Rejection is why an entry of spec.resume has no effect.
type Rejection struct { //nolint:errname // it is a verdict on the user's entry, and no failure of the engine
	Reason  v1alpha1.Reason
	Message string
}

func (r *Rejection) Error() string { return r.Message }

// RejectionOf returns the rejection that an error is, or nil.
func RejectionOf(err error) *Rejection {
	rejection, _ := errors.AsType[*Rejection](err)
	return rejection
}

// Brief returns the message as a verdict holds it.
func (r *Rejection) Brief() string { return phrase.Excerpt(r.Message, 2*phrase.MaxCause) }

func inapplicable(format string, args ...any) error {
	return &Rejection{v1alpha1.ReasonInapplicable, phrase.Sentence(fmt.Sprintf(format, args...))}
}

// Effect is what an acceptable entry does.
type Effect struct {
	// plan is nil if the entry abandons the run.
	plan *plan.Plan
	// desired is the graph that the plan is for.
	desired *graph.Graph
	// changes holds what the entry does about its own pause.
	changes []record.Change
}

// Summary tells the effect in a sentence.
func (e *Effect) Summary() string {
	if e.plan == nil {
		return "The run is abandoned."
	}
	if slices.ContainsFunc(e.changes, func(change record.Change) bool { return change.Event().Paused != nil }) {
		return "The answer counts, and the question stays open for more approvers."
	}
	reused, toRun := e.plan.Counts()
	return fmt.Sprintf("%s reused, %d to run.", phrase.Count(int(reused), "step"), toRun)
}

// Judge works out what entries would do. It writes no events, so the reconciler, the commands in status
// and the plugin's preview all get the same verdict.
type Judge struct {
	*run.View
	Planner  *plan.Planner
	Examiner *integrity.Examiner

	// refreshed is the judge of the entries that set refresh, once there has been one.
	refreshed *Judge
	// pausesOf holds the open pauses by the definitions of their steps, as they were at the position pausesAt.
	pausesOf map[*graph.Step][]*record.Pause
	pausesAt int64
}

// NewJudge returns a judge that goes by what an examiner finds.
func NewJudge(view *run.View, examiner *integrity.Examiner) *Judge {
	return &Judge{View: view, Planner: plan.NewPlanner(view), Examiner: examiner}
}

// For returns the judge of an entry. If it sets refresh, that one has the templates as they are now.
func (j *Judge) For(entry v1alpha1.Resume) *Judge {
	if !entry.Refresh {
		return j
	}
	if j.refreshed == nil || j.refreshed.Accepted != j.Accepted || j.refreshed.Expand.Cache != j.Expand.Cache {
		j.refreshed = NewJudge(j.Refreshed(), j.Examiner)
		j.refreshed.refreshed = j.refreshed
	}
	return j.refreshed
}

// ExamineAndAssess is Assess after a fresh look at the stored data.
func (j *Judge) ExamineAndAssess(entry v1alpha1.Resume, pause *record.Pause) (*Effect, error) {
	if pause == nil || entry.Abandon {
		return j.Assess(entry, pause)
	}
	// While the journal was broken, a rejection could only be put in status. It still stands.
	if shown := j.Object.Status.VerdictOn(entry.Pause); shown != nil && shown.Reason == v1alpha1.ReasonQuarantined {
		return nil, &Rejection{shown.Reason, "The run was quarantined when this was asked, so nothing was done."}
	}
	if err := j.Examiner.Examine(); err != nil {
		return nil, err
	}
	if entry.Import != nil && entry.Import.Files != nil {
		if damage, err := j.Examiner.Audit(audit.Subject{Ref: importedFiles(entry.Import), Tree: true}); err != nil {
			return nil, err
		} else if damage != nil {
			return nil, inapplicable("The store does not hold the files to import: %v", damage)
		}
	}
	return j.Assess(entry, pause)
}

// Assess returns what an entry would do to the open pause that it names, which is nil if there is none.
// The error is a Rejection, unless facts are lacking.
func (j *Judge) Assess(entry v1alpha1.Resume, pause *record.Pause) (*Effect, error) {
	if pause == nil {
		return nil, j.stale(entry)
	}
	if j = j.For(entry); j.SpecPending && !entry.Abandon {
		return nil, facts.ErrWanted
	}
	if err := j.checkOptions(entry); err != nil {
		return nil, err
	}
	if entry.Abandon {
		return &Effect{}, nil
	}
	if err := j.checkIntact(entry, pause); err != nil {
		return nil, err
	}
	p, err := j.Planner.ForResume(entry)
	switch {
	case err != nil:
		return nil, err
	case p.Requires == plan.OptionFresh:
		return nil, &Rejection{v1alpha1.ReasonInputsChanged, p.Objection()}
	case p.Requires == plan.OptionAdopt && !entry.Adopt:
		return nil, &Rejection{v1alpha1.ReasonSpecChanged, p.Objection()}
	}
	effect := &Effect{plan: p, desired: j.Desired}
	if effect.changes, err = j.answerPauses(entry, pause, p); err != nil {
		return nil, err
	}
	skipped, err := j.skip(entry, pause)
	if err != nil {
		return nil, err
	}
	effect.changes = append(effect.changes, skipped...)
	return effect, nil
}

func (j *Judge) stale(entry v1alpha1.Resume) error {
	open := "The run has no open pause."
	if len(j.State.Pauses) > 0 {
		ids := make([]string, len(j.State.Pauses))
		for i, pause := range j.State.Pauses {
			ids[i] = pause.ID
		}
		open = "Open now: " + phrase.Names(ids) + "."
	}
	return &Rejection{v1alpha1.ReasonStalePause, fmt.Sprintf("%q is not an open pause, so nothing was done. %s", entry.Pause, open)}
}

// checkIntact rejects an entry that would go on from damaged data.
func (j *Judge) checkIntact(entry v1alpha1.Resume, pause *record.Pause) error {
	examiner, lostChain := j.Examiner, pause.Reason == v1alpha1.ReasonQuarantined && pause.Damaged == ""
	if entry.Fresh || (!examiner.Damaged() && !lostChain) {
		return nil
	}
	reject := func(cause string) error {
		return &Rejection{v1alpha1.ReasonQuarantined, cause + " Restore the data, or resume with from, fresh or abandon."}
	}
	if entry.From == "" && lostChain {
		return reject("The run has lost checkpoints.")
	} else if entry.From == "" {
		return reject(examiner.DescribeDamage())
	}
	origins := plan.Origins(j.State, j.Desired, entry.From, "")
	again, discards := plan.Downstream(j.State, origins), lostChain
	for step := range j.Steps(j.Desired) {
		if again.Step(step.Name).Definition() != nil {
			discards = discards || examiner.Faulty(step.Name)
		} else if (examiner.Faulty(step.Name) || (lostChain && !examiner.Intact(step.Name))) &&
			slices.ContainsFunc(origins, func(from plan.Origin) bool { return from.Step.After(step) }) {
			return reject(fmt.Sprintf("Step %s comes after %s, whose result is not intact.", entry.From, step.Name))
		}
	}
	if !discards {
		return reject("Running again from " + entry.From + " would leave all the damage. " + examiner.DescribeDamage())
	}
	return nil
}

// AnchorsToCompare returns the anchors that an otherwise acceptable entry has to compare. There are none
// if nothing that rests on them goes on.
func (j *Judge) AnchorsToCompare(entry v1alpha1.Resume, effect *Effect) []*graph.Anchor {
	if effect.plan == nil || entry.Fresh {
		return nil
	}
	if _, toRun := effect.plan.Counts(); toRun == 0 && j.State.Outcome != nil {
		return nil
	}
	return slices.DeleteFunc(anchors.Recorded(j.State, effect.desired), func(anchor *graph.Anchor) bool { return anchor.Git && !effect.plan.Step(graph.CheckoutName).Stands })
}

// CheckDrift rejects an entry that does not fit the readings of its anchors.
func CheckDrift(entry v1alpha1.Resume, readings []anchors.Reading) error {
	switch drift := anchors.DescribeDrift(readings); {
	case drift != "" && !entry.AcceptDrift:
		return &Rejection{v1alpha1.ReasonDrifted, drift + " Put that right, or resume with acceptDrift: true."}
	case entry.KeepFiles && slices.ContainsFunc(readings, anchors.Reading.NeedsAccepting):
		return inapplicable("Accepting drift drops the files that keepFiles asks for")
	}
	return nil
}
