package engine

import (
	"errors"
	"math"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

// Inspection is what a resume would do.
type Inspection struct {
	// Wants is as in a Decision: while it asks for anything, inspect again with the answers.
	Wants Wants
	// Problems is what is wrong with the spec. If it has any, there is no Plan.
	Problems graph.Problems
	// Plan is as in status, but whole.
	Plan *v1alpha1.Plan
	// Verdict goes by the last readings of Anchors. A resume reads them anew.
	Verdict v1alpha1.Verdict
	Anchors []v1alpha1.AnchorStatus
}

// Inspect returns what an entry would do under the object's spec, by the judgement that the
// reconciler would apply. The entry need not name an open pause to have a plan. It changes nothing.
func (r *Run) Inspect(object *v1alpha1.WorkflowRun, entry v1alpha1.Resume, facts *Facts) Inspection {
	r.compiledFrom = specVersion{} // the spec may be an edit that no generation stands for
	d := r.begin(object, facts)
	inspection := Inspection{Problems: d.problems, Verdict: v1alpha1.Verdict{Pause: entry.Pause, By: entry.By}}
	pause := d.state.Pause(entry.Pause)
	if facts.Break != nil {
		if pause = d.brokenPause(); pause.ID != entry.Pause {
			pause = nil
		}
	}
	resumed, err := d.examineAndAssess(entry, pause)
	if inspection.Anchors = d.anchorStatus(); err == nil {
		for _, anchor := range d.anchorsAt(entry, resumed) {
			if reading, known := d.lastReading(anchor); known {
				resumed.readings = append(resumed.readings, reading)
			}
		}
		err = judgeDrift(entry, resumed.readings)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		inspection.Verdict.Reason, inspection.Verdict.Message = refused.reason, refused.message
	} else if err == nil {
		inspection.Verdict.Accepted, inspection.Verdict.Reason, inspection.Verdict.Message = true, v1alpha1.ReasonAccepted, resumed.summary()
	}
	if d.desired != nil && !entry.Abandon {
		p, _ := d.plan(d.redoOf(entry)) // what it lacks, it has asked for
		inspection.Plan = d.planStatus(p, math.MaxInt/2)
		if entry.Choice == "" && !entry.Fresh && entry.From == "" {
			d.addChoices(inspection.Plan, p)
		}
	}
	inspection.Wants = d.Wants
	return inspection
}
