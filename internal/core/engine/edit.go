package engine

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// judgeEdit accepts the desired spec if that is harmless, and otherwise pauses the run or leaves
// the edit for a resume. It reports whether it had the facts to decide.
func (d *decision) judgeEdit() bool {
	if d.abandoned() {
		return true
	}
	if d.desired == nil {
		d.unpause(d.state.RunPause(v1alpha1.ReasonSpecChanged))
		d.pauseRun(v1alpha1.ReasonInvalidSpec, fmt.Sprintf("%s\nCorrect the spec, and the run goes on by itself.", d.problems))
		return true
	}
	if done, decided := d.descend(); !done {
		return decided
	}
	d.lapse(d.state.RunPause(v1alpha1.ReasonInvalidSpec))
	if d.desired == d.accepted || d.unclaimed() {
		d.lapse(d.state.RunPause(v1alpha1.ReasonSpecChanged))
		return true
	}
	p, err := d.plan(redo{})
	if err != nil {
		return false
	}
	if p.requires != "" {
		d.pauseRun(v1alpha1.ReasonSpecChanged, p.objection())
		return true
	}
	d.lapse(d.state.RunPause(v1alpha1.ReasonSpecChanged))
	if !slices.ContainsFunc(d.state.Pauses, func(pause *record.Pause) bool {
		return pause.Step != "" && !record.IsHelper(pause.Step) && pause.Reason != v1alpha1.ReasonSuspended && d.edited(pause.Step)
	}) {
		d.carryOut(p)
	}
	return true
}

// objection tells why a plan needs the option that it requires.
func (p *plan) objection() string {
	if p.requires == optionFresh {
		return "spec.inputs changed, and inputs are fixed once a run has started. Revert them, or resume with fresh: true."
	}
	if len(p.overrides) > 0 {
		return "Going on would get past a check that refuses: " + list(p.overrides) + ". Revert the change, or resume with adopt: true."
	}
	var lost, added []string
	for _, step := range p.steps {
		if step.loses && !step.asked {
			lost = append(lost, fmt.Sprintf("%s (%s)", step.name, step.cause))
		} else if !step.stands {
			added = append(added, step.name)
		}
	}
	what := "discard the work of " + list(lost)
	if len(lost) == 0 {
		what = "reopen the finished run for " + list(added)
	}
	return "Going on would " + what + ". Revert the change, or resume with adopt: true."
}

// invalidate journals what is planned for steps. fix says that a fix round is the cause.
func (d *decision) invalidate(steps []*stepPlan, fix bool) {
	before := len(d.Events)
	for _, step := range steps {
		if step.discardAll {
			d.emit(&record.Invalidated{Step: step.name, Cause: step.cause, Fix: fix, Dismiss: step.dismiss})
		} else if len(step.discard) > 0 {
			d.emit(&record.Invalidated{Step: step.name, Items: step.discard, Cause: step.cause})
		}
	}
	if len(d.Events) > before {
		d.releaseRechecks()
		d.unpause(d.state.RunPause(v1alpha1.ReasonWorkspaceConflict))
	}
	d.forget()
}

// carryOut journals a plan's invalidations, and accepts the desired spec.
func (d *decision) carryOut(p *plan) {
	d.invalidate(p.steps, false)
	// A fork that has lost its start accepts its spec once it has been made from its parent again.
	if d.desired != d.accepted && !d.awaitsParent() {
		d.emit(&record.Accepted{
			Generation: d.object.Generation, Workflow: d.desired.Workflow,
			Reopens: d.state.Outcome != nil && slices.ContainsFunc(p.steps, func(step *stepPlan) bool { return !step.stands }),
		})
		d.doubtNewEffects()
		d.unpause(d.state.RunPause(v1alpha1.ReasonWorkspaceConflict))
		if d.accepted = d.desired; d.state.Revision == 1 {
			d.occur(record.Occurred{Type: v1alpha1.EventStarted})
		}
		for _, pause := range slices.Clone(d.state.Pauses) {
			if record.IsHelper(pause.Step) && d.accepted.Anchor(pause.Step) == nil && d.accepted.Hook(pause.Step) == nil {
				d.unpause(pause)
			}
		}
	}
}

// changed names the fields in which the desired spec changes what a step does.
func (d *decision) changed(name string) []string {
	before, after := d.accepted.Step(name), d.desired.Step(name)
	if before == after || before == nil || after == nil {
		return nil
	}
	fields, known := d.changes[name]
	if !known {
		fields = after.Changes(before)
		d.changes[name] = fields
	}
	return fields
}

// edited reports whether an edit that has not been accepted changes or removes a step.
func (d *decision) edited(name string) bool {
	return d.desired != nil && (d.desired.Step(name) == nil || len(d.changed(name)) > 0)
}
