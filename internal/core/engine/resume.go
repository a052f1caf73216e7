package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// refusal is why an entry of spec.resume has no effect.
type refusal struct {
	reason  v1alpha1.Reason
	message string
}

func (r *refusal) Error() string { return r.message }

func inapplicable(format string, args ...any) *refusal {
	return &refusal{v1alpha1.ReasonInapplicable, sentence(fmt.Sprintf(format, args...))}
}

// resumption is what an acceptable entry does. One that abandons the run has no plan.
type resumption struct {
	plan *plan
	// changes holds what it does about its own pause.
	changes  []record.Change
	readings []anchorReading
}

func (r *resumption) summary() string {
	if r.plan == nil {
		return "The run is abandoned."
	}
	reused, run := r.plan.counts()
	return fmt.Sprintf("%s reused, %d to run.", count(int(reused), "step"), run)
}

func (d *decision) redoOf(entry v1alpha1.Resume) redo {
	request := redo{resume: true, fresh: entry.Fresh, from: entry.From}
	if pause := d.state.Pause(entry.Pause); pause != nil && entry.Choice != "" {
		if step := d.desired.Step(pause.Step); step != nil && step.Ask != nil && step.Ask.Fix[entry.Choice] != "" {
			request.ask, request.fixer = step.Name, step.Ask.Fix[entry.Choice]
		}
	}
	return request
}

// judgeResumes gives each new entry its verdict. It reports whether it had the facts to.
func (d *decision) judgeResumes() bool {
	for _, entry := range d.object.Spec.Resume {
		if d.state.Judged(entry) {
			continue
		}
		pause := d.state.Pause(entry.Pause)
		resumed, err := d.examineAndAssess(entry, pause)
		if err == nil {
			err = d.compareAnchors(entry, resumed)
		}
		if refused, ok := errors.AsType[*refusal](err); ok {
			d.refuse(entry, pause, refused)
			if resumed != nil {
				d.sight(resumed.readings...)
			}
		} else if err != nil {
			return false
		} else {
			d.accept(entry, pause, resumed)
		}
		if len(d.faults) > 0 && !d.abandoned() {
			d.quarantine()
		}
	}
	return true
}

// awaitsVerdict reports whether an entry for a pause waits for facts. The pause must not end by itself meanwhile.
func (d *decision) awaitsVerdict(pause *record.Pause) bool {
	return slices.ContainsFunc(d.object.Spec.Resume, func(entry v1alpha1.Resume) bool { return entry.Pause == pause.ID })
}

// refuse gives the pause a new id, so that the entry cannot go off once its obstacle has gone.
func (d *decision) refuse(entry v1alpha1.Resume, pause *record.Pause, refused *refusal) {
	verdict := &record.Judged{Entry: entry, Reason: refused.reason, Message: clip(printable(refused.message), 2*maxCause)}
	if pause != nil {
		verdict.NewID = d.newPauseID(pause.Step)
		verdict.Message += " The pause is now " + verdict.NewID + "; status.pauses has its commands."
	}
	d.emit(verdict)
}

func (d *decision) accept(entry v1alpha1.Resume, pause *record.Pause, resumed *resumption) {
	d.emit(&record.Judged{Entry: entry, Reason: v1alpha1.ReasonAccepted, Message: resumed.summary()})
	if entry.Abandon {
		d.abandon("by a resume", pause)
		return
	}
	d.anchor(resumed.readings, entry.AcceptDrift)
	startsAnew := entry.Fresh && d.accepted != nil
	d.carryOut(resumed.plan)
	d.occur(record.Occurred{Type: v1alpha1.EventResumed, Pause: entry.Pause, Step: pause.Step, Reason: pause.Reason, Message: entry.Note, By: entry.By})
	if startsAnew {
		d.occur(record.Occurred{Type: v1alpha1.EventStarted})
	}
	for _, change := range resumed.changes {
		d.emit(change)
	}
	if pause.Reason == v1alpha1.ReasonQuarantined {
		d.releaseDamaged()
	}
	for _, name := range entry.Repeat {
		d.permit(name)
	}
}

// permit lets the effect of a step, or of step[item], start once more.
func (d *decision) permit(name string) {
	doubted := d.repeatable(name)
	if len(doubted) == 0 {
		return
	}
	d.emit(&record.RepeatAllowed{Tasks: doubted})
	// The entry may have answered another pause. The step's own would go on asking for leave that it has.
	if open := d.state.StepPause(doubted[0].Step); open != nil && open.Reason == v1alpha1.ReasonUnconfirmed {
		d.unpause(open)
	}
}

// examineAndAssess is assess on a fresh look at the stored data.
func (d *decision) examineAndAssess(entry v1alpha1.Resume, pause *record.Pause) (*resumption, error) {
	if pause == nil || entry.Abandon {
		return d.assess(entry, pause)
	}
	// A refusal that a broken chain could not take down still stands.
	if shown := d.shownVerdict(entry); shown != nil && shown.Reason == v1alpha1.ReasonQuarantined {
		return nil, &refusal{shown.Reason, "The run was quarantined when this was asked, so nothing was done."}
	}
	if err := d.examine(); err != nil {
		return nil, err
	}
	if entry.Import != nil && entry.Import.Files != nil {
		if damage, err := d.audit(audit.Subject{Ref: importedFiles(entry.Import), Tree: true}); err != nil {
			return nil, err
		} else if damage != nil {
			return nil, inapplicable("The store does not hold the files to import: %v", damage)
		}
	}
	return d.assess(entry, pause)
}

// assess returns what an entry would do, or a refusal. It changes nothing.
func (d *decision) assess(entry v1alpha1.Resume, pause *record.Pause) (*resumption, error) {
	if pause == nil {
		return nil, d.stale(entry)
	}
	if refused := d.checkOptions(entry); refused != nil {
		return nil, refused
	}
	if entry.Abandon {
		return &resumption{}, nil
	}
	if refused := d.checkIntact(entry, pause); refused != nil {
		return nil, refused
	}
	p, err := d.plan(d.redoOf(entry))
	switch {
	case err != nil:
		return nil, err
	case p.requires == optionFresh:
		return nil, &refusal{v1alpha1.ReasonInputsChanged, p.objection()}
	case p.requires == optionAdopt && !entry.Adopt:
		return nil, &refusal{v1alpha1.ReasonSpecChanged, p.objection()}
	}
	resumed := &resumption{plan: p}
	if refused := d.answerPause(entry, pause, resumed); refused != nil {
		return nil, refused
	}
	return resumed, nil
}

func (d *decision) stale(entry v1alpha1.Resume) *refusal {
	open := "The run has no open pause."
	if len(d.state.Pauses) > 0 {
		ids := make([]string, len(d.state.Pauses))
		for i, pause := range d.state.Pauses {
			ids[i] = pause.ID
		}
		open = "Open now: " + list(ids) + "."
	}
	return &refusal{v1alpha1.ReasonStalePause, fmt.Sprintf("%q is not an open pause, so nothing was done. %s", entry.Pause, open)}
}

// optionsOf names the options that an entry sets, less note and by.
func optionsOf(entry v1alpha1.Resume) []string {
	options := map[string]bool{
		optionAdopt: entry.Adopt, optionFresh: entry.Fresh, "from": entry.From != "", "repeat": len(entry.Repeat) > 0,
		"abandon": entry.Abandon, "keepFiles": entry.KeepFiles, "prefer": entry.Prefer != "", "choice": entry.Choice != "",
		"answer": entry.Answer != "", "import": entry.Import != nil, "defer": len(entry.Defer) > 0,
		"acceptDrift": entry.AcceptDrift,
	}
	maps.DeleteFunc(options, func(_ string, set bool) bool { return !set })
	return slices.Sorted(maps.Keys(options))
}

// checkOptions refuses options that fit no pause.
func (d *decision) checkOptions(entry v1alpha1.Resume) *refusal {
	switch {
	case d.facts.Break != nil && d.facts.Break.Newer:
		return &refusal{v1alpha1.ReasonQuarantined, "A later release has written to the run's checkpoints, and this one leaves them alone."}
	case entry.Abandon && len(optionsOf(entry)) > 1, entry.Fresh && entry.From != "", entry.Import != nil && len(entry.Repeat) > 0:
		return inapplicable("These options cannot be combined: %s", list(optionsOf(entry)))
	case entry.Abandon:
		return nil
	case d.desired == nil:
		return inapplicable("The spec must be corrected first: %s", d.problems[0])
	case d.awaitsParent() && d.facts.Break == nil: // a broken chain may have lost what the parent gave
		return inapplicable("The run has yet to be made from its parent, and goes on by itself once it can be")
	case entry.From != "" && d.desired.Step(entry.From) == nil:
		return inapplicable("The option from names %q, and there is no such step", entry.From)
	}
	for _, name := range entry.Repeat {
		if step := d.desired.Step(name); len(d.doubted(name)) == 0 && (step == nil || !step.Effect) {
			return inapplicable("The option repeat names %q, and there is no such effect", name)
		}
	}
	return nil
}
