package engine

import (
	"math"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/debug"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/integrity"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/engine/resume"
	"github.com/reprise-dev/reprise/internal/core/engine/status"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// forecast works out what a resume would do, and what each listed pause offers. It only reads. final is
// the merge of all branches, or nil.
func forecast(judge *resume.Judge, final *content.Ref) (ahead status.Forecast) {
	if preview := judge.Preview(); preview != nil {
		ahead.Plan = judge.Planner.Describe(preview, plan.MaxListed)
		ahead.Plan.Choices = judge.Planner.Choices(preview)
	}
	ahead.Templates = judge.Templates()
	for _, pause := range status.ListedPauses(judge.State.Pauses) {
		ahead.Pauses = append(ahead.Pauses, withCommands(judge, pause, ahead.Templates))
	}
	ahead.Gaps = checks.Gaps(judge.View, final)
	return ahead
}

// withCommands returns a pause as status shows it, which includes whether templates have changed.
func withCommands(judge *resume.Judge, pause *record.Pause, templates []v1alpha1.TemplateStatus) v1alpha1.Pause {
	shown, changed := status.PauseOf(pause), false
	for _, template := range templates {
		if template.Changed {
			shown.Details, changed = strings.TrimPrefix(shown.Details+"\nTemplate "+template.Name+" has changed since the run read it.", "\n"), true
		}
	}
	if pause.Reason != v1alpha1.ReasonServiceLost {
		for _, loss := range judge.Losses(pause) {
			shown.Details = strings.TrimPrefix(shown.Details+"\n"+loss.String(), "\n")
		}
	}
	if pause.Approvers != nil && judge.Facts.NamesUnverified {
		shown.Details = strings.TrimPrefix(shown.Details+"\n"+resume.NamesUnverified, "\n")
	}
	if held := admit.DescribeHeld(judge.State); held != "" {
		shown.Details = strings.TrimPrefix(shown.Details+"\n"+held, "\n")
	}
	shown.Debug = debug.Command(judge.View, pause)
	shown.SetCommands(judge.Object, judge.Commands(pause, changed))
	return shown
}

// read returns what a judge makes of the run, once it has all the facts that it wants.
func read[T any](r *Run, object *v1alpha1.WorkflowRun, known *facts.Facts, answer facts.Answerer, work func(*resume.Judge) T) (T, error) {
	r.loaded.ForgetSpec()
	return facts.Resolve(known, answer, func() (T, *facts.Wants) {
		view := r.loaded.View(object, known)
		return work(resume.NewJudge(view, integrity.NewExaminer(view))), &view.Facts.Wants
	})
}

// Inspection is what a resume would do.
type Inspection struct {
	// Problems is what is wrong with the spec. If it has any, there is no Plan.
	Problems graph.Problems
	// Plan is as in status, but whole.
	Plan *v1alpha1.Plan
	// Verdict goes by the last readings of Anchors. A resume reads them anew, and so does spec.readAnchors.
	Verdict v1alpha1.Verdict
	Anchors []v1alpha1.AnchorStatus
}

// Inspect returns what an entry would do under the object's spec, by the judgement that the reconciler
// would apply. The entry need not name an open pause to have a plan. It changes nothing.
func (r *Run) Inspect(object *v1alpha1.WorkflowRun, entry v1alpha1.Resume, known *facts.Facts, answer facts.Answerer) (Inspection, error) {
	return read(r, object, known, answer, func(judge *resume.Judge) Inspection {
		verdict := expectedVerdict(judge, entry)
		judge = judge.For(entry)
		inspection := Inspection{Problems: judge.Problems, Verdict: verdict, Anchors: anchors.Status(judge.State, judge.Accepted)}
		if judge.Desired == nil || entry.Abandon {
			return inspection
		}
		if p, err := judge.Planner.ForResume(entry); err == nil {
			if inspection.Plan = judge.Planner.Describe(p, math.MaxInt/2); entry.Choice == "" && !entry.Fresh && entry.From == "" {
				inspection.Plan.Choices = judge.Planner.Choices(p)
			}
		}
		return inspection
	})
}

func expectedVerdict(judge *resume.Judge, entry v1alpha1.Resume) v1alpha1.Verdict {
	pause := judge.State.Pause(entry.Pause)
	if judge.Facts.Break != nil {
		if pause = brokenPause(judge); pause.ID != entry.Pause {
			pause = nil
		}
	}
	effect, err := judge.ExamineAndAssess(entry, pause)
	if err == nil {
		err = resume.CheckDrift(entry, anchors.LastReadings(judge.State, judge.AnchorsToCompare(entry, effect)))
	}
	verdict := v1alpha1.Verdict{Pause: entry.Pause, By: entry.By}
	if rejection := resume.RejectionOf(err); rejection != nil {
		verdict.Reason, verdict.Message = rejection.Reason, rejection.Message
	} else if err == nil {
		verdict.Accepted, verdict.Reason, verdict.Message = true, v1alpha1.ReasonAccepted, effect.Summary()
	}
	return verdict
}

// Commands returns the commands that status would print for a pause, or nil if it is not open. It changes nothing.
func (r *Run) Commands(object *v1alpha1.WorkflowRun, id string, known *facts.Facts, answer facts.Answerer) ([]v1alpha1.Command, error) {
	pause := r.State().Pause(id)
	if pause == nil {
		return nil, nil
	}
	return read(r, object, known, answer, func(judge *resume.Judge) []v1alpha1.Command {
		return withCommands(judge, pause, judge.Templates()).Commands
	})
}

// Pauses returns every open pause, the most urgent first, without its commands.
func (r *Run) Pauses() (pauses []v1alpha1.Pause) {
	for _, pause := range status.ByUrgency(r.State().Pauses) {
		pauses = append(pauses, status.PauseOf(pause))
	}
	return pauses
}

// Accepted returns the graph that the run follows, or nil.
func (r *Run) Accepted() *graph.Graph { return r.loaded.Accepted }

// Steps returns the steps of the accepted graph, each group followed by its own, and the status of each. items
// returns the items of a group whose steps are wanted; State.EnteredItems gives all that have begun.
func (r *Run) Steps(items func(group *graph.Step) []string) (steps []*graph.Step, statuses []v1alpha1.StepStatus) {
	if r.loaded.Accepted == nil {
		return nil, nil
	}
	phases := status.NewPhases(r.State(), r.loaded.Accepted)
	for step := range r.loaded.Accepted.Walk(items) {
		steps, statuses = append(steps, step), append(statuses, phases.StatusOf(step))
	}
	return steps, statuses
}
