package resume

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	adoptingTheChange = ", adopting the change"
	// maxDeferred is how many findings one command defers.
	maxDeferred = 20
)

// way is a resume that may suit a pause.
type way struct {
	purpose string
	entry   v1alpha1.Resume
}

var (
	startOver = way{"start over", v1alpha1.Resume{Fresh: true}}
	giveUp    = way{"give the run up", v1alpha1.Resume{Abandon: true}}
)

// Preview returns what a plain resume would do, or nil if there is no pause or that cannot be told.
func (j *Judge) Preview() *plan.Plan {
	if len(j.State.Pauses) == 0 || j.Desired == nil {
		return nil
	}
	p, _ := j.Planner.ForResume(v1alpha1.Resume{}) // what is lacking has been asked for
	return p
}

// Commands returns the ways on from a pause, the usual one first. Each resume among them has been
// through the same judgement that it will meet.
func (j *Judge) Commands(pause *record.Pause, templatesChanged bool) (commands []v1alpha1.Command) {
	if remedy := j.remedy(pause); remedy != nil {
		commands = append(commands, *remedy)
	}
	drifted := anchors.KnownDrift(j.View)
	for _, way := range j.widen(pause, j.withLosses(pause, j.waysOn(pause)), templatesChanged) {
		way.entry.Pause = pause.ID
		if drifted && way.entry.KeepFiles {
			continue
		}
		if drifted && !way.entry.Abandon && !way.entry.Fresh {
			way.entry.AcceptDrift, way.purpose = true, way.purpose+", accepting the drift"
		}
		_, err := j.Assess(asApprover(way.entry, pause), pause)
		if rejection := RejectionOf(err); rejection != nil && rejection.Reason == v1alpha1.ReasonSpecChanged {
			way.entry.Adopt, way.purpose = true, way.purpose+adoptingTheChange
			_, err = j.Assess(asApprover(way.entry, pause), pause)
		}
		if err == nil {
			commands = append(commands, v1alpha1.Command{Purpose: way.purpose, Resume: &way.entry})
		}
	}
	return commands
}

// remedy returns the command for a pause that a resume alone cannot end, if this is one.
func (j *Judge) remedy(pause *record.Pause) *v1alpha1.Command {
	switch {
	case pause.Reason == v1alpha1.ReasonSuspended && pause.Step == "":
		return &v1alpha1.Command{Purpose: "go on", Unsuspend: true}
	case pause.Reason == v1alpha1.ReasonSuspended && j.Suspended(pause.Step):
		return &v1alpha1.Command{Purpose: "let " + j.StopOf(pause.Step) + " run", Unstop: j.StopOf(pause.Step)}
	case pause.Reason == v1alpha1.ReasonBudget && pause.Step == "":
		return j.raiseBudget(pause)
	default:
		return nil
	}
}

// raiseBudget returns a command that doubles what has been spent of each exhausted meter, or nil if that would not do.
func (j *Judge) raiseBudget(pause *record.Pause) *v1alpha1.Command {
	preview := j.Preview()
	if preview == nil || (preview.Requires != "" && !j.SpecAccepted()) {
		return nil
	}
	command := &v1alpha1.Command{Budget: map[string]apiextensionsv1.JSON{}, Resume: &v1alpha1.Resume{Pause: pause.ID}}
	var raised []string
	for _, meter := range admit.Exhausted(j.View, j.Desired) {
		limit := graph.Amount(meter, max(1, math.Ceil(2*j.State.Spent(meter, j.Facts.Now))))
		value := []byte(limit)
		if meter == protocol.TimeMeter {
			value = expr.Encode(limit)
		}
		command.Budget[meter], raised = apiextensionsv1.JSON{Raw: value}, append(raised, meter+" to "+limit)
	}
	if len(raised) == 0 {
		return nil
	}
	command.Purpose = "raise " + phrase.Names(raised) + " and go on"
	if preview.Requires == plan.OptionAdopt { // a ConfigMap has changed, which opens no pause of its own
		command.Resume.Adopt, command.Purpose = true, command.Purpose+adoptingTheChange
	}
	return command
}

// waysOn returns the resumes that are worth trying for a pause.
func (j *Judge) waysOn(pause *record.Pause) []way {
	if pause.Reason == v1alpha1.ReasonQuarantined {
		return j.waysOutOfQuarantine()
	}
	ways, plain := j.particularWays(pause)
	ways = append(ways, way{purpose: plain})
	if pause.Reason.Info().KeepFiles {
		ways = append(ways, way{"run it on the files that it left", v1alpha1.Resume{KeepFiles: true}})
	}
	if pause.Reason == v1alpha1.ReasonCheckpointExists || pause.Reason == v1alpha1.ReasonSpecChanged {
		ways = append(ways, startOver)
	}
	return slices.Concat(j.waysWithMoreMemory(pause), ways, j.waysToSkip(pause), []way{giveUp})
}

// widen adds to the ways on from a pause those that answer the same pause in all items, and those that read the templates again.
func (j *Judge) widen(pause *record.Pause, ways []way, templatesChanged bool) []way {
	last := len(ways) - 1 // giving up stays last
	var added []way
	if others := len(j.alike(pause)); others > 0 {
		every, _ := taskpath.Parse(pause.Step)
		for _, one := range ways[:last] {
			if one.entry.Import != nil || one.entry.From != "" || one.entry.Prefer != "" || one.entry.Defer != nil || one.entry.Skip != nil {
				continue
			}
			if one.entry.AllItems = true; one.entry.Repeat != nil {
				one.entry.Repeat = []string{every.Definition().String()}
			}
			added = append(added, way{fmt.Sprintf("%s, and do the same in %s", one.purpose, phrase.Count(others, "other item")), one.entry})
		}
	}
	ways = slices.Insert(ways, last, added...)
	if !templatesChanged {
		return ways
	}
	added = nil
	for _, one := range ways {
		if plain := (v1alpha1.Resume{AllItems: one.entry.AllItems, EmptyServices: one.entry.EmptyServices}); reflect.DeepEqual(one.entry, plain) {
			plain.Refresh = true
			added = append(added, way{"read the changed templates, and " + one.purpose, plain})
		}
	}
	return append(added, ways...)
}

// waysWithMoreMemory returns a resume that doubles the memory of a step that has run out of it.
func (j *Judge) waysWithMoreMemory(pause *record.Pause) []way {
	var most int64
	for _, task := range j.State.Step(pause.Step).Tasks {
		if task.Unanswered() && task.Last.End.OutOfMemory {
			most = max(most, task.Last.Memory)
		}
	}
	if most == 0 {
		return nil
	}
	more := graph.Bytes(2 * most)
	return []way{{fmt.Sprintf("run %s again with %s of memory", pause.Step, more), v1alpha1.Resume{Memory: more}}}
}

// particularWays returns the resumes that only this kind of pause takes, and the purpose of a plain resume.
func (j *Judge) particularWays(pause *record.Pause) (ways []way, plain string) {
	switch step := j.Accepted.Step(pause.Step); {
	case pause.OwnBudget:
		return nil, "let " + pause.Step + " go on with a new budget"
	case step != nil && step.Check != nil && j.State.Refusing(step.Name) && pause.Reason != v1alpha1.ReasonWorkspaceConflict:
		return j.waysPastFindings(step), "have " + pause.Step + " judge again"
	case pause.Reason == v1alpha1.ReasonDecisionRequired:
		for _, choice := range pause.Options {
			purpose := "choose " + choice
			if fixer := step.FixerFor(choice); fixer != "" {
				purpose += ", which sends the work back to " + fixer
			}
			ways = append(ways, way{purpose, v1alpha1.Resume{Choice: choice}})
		}
		ways = append(ways, way{"answer, in your own words", v1alpha1.Resume{Answer: "YOUR ANSWER"}})
	case pause.Reason == v1alpha1.ReasonWorkspaceConflict:
		for _, side := range pause.Options {
			ways = append(ways, way{"keep what " + side + " wrote", v1alpha1.Resume{Prefer: side}})
		}
	case pause.Reason == v1alpha1.ReasonUnconfirmed:
		if held := repeatable(j.State, pause.Step); len(held) > 0 {
			ways = []way{
				{"run " + held[0].String() + " again, if it did not happen", v1alpha1.Resume{Repeat: []string{held[0].String()}}},
				{"go on without running it, if it did", v1alpha1.Resume{Import: &v1alpha1.Import{Source: "checked by hand", Item: held[0].Item}}},
			}
		}
		return ways, "run its confirm again"
	case pause.Reason == v1alpha1.ReasonNoProgress && step != nil && step.Group != nil:
		return nil, "let " + pause.Step + " loop on"
	case record.IsHelper(pause.Step):
		return nil, "try again"
	case pause.Step != "":
		return nil, "run " + pause.Step + " again"
	}
	return ways, "go on"
}

// waysPastFindings returns the resumes that suit a check's findings, besides judging again.
func (j *Judge) waysPastFindings(step *graph.Step) (ways []way) {
	offered := map[string]bool{}
	for finding, check := range checks.Findings(j.Loaded) {
		fixer := checks.FixerOf(finding, check)
		if check == step && finding.Latest && fixer != "" && !step.CanFix(fixer) && !offered[fixer] && len(ways) < phrase.MaxNames {
			offered[fixer], ways = true, append(ways, way{"run again from " + fixer + ", with the findings", v1alpha1.Resume{From: fixer}})
		}
	}
	if ids := checks.Deferrable(j.View, step.Name); len(ids) > 0 {
		ways = append(ways, way{"accept the deferrable findings", v1alpha1.Resume{Defer: ids[:min(len(ids), maxDeferred)]}})
	}
	return ways
}

// waysOutOfQuarantine returns the resumes that keep the most work.
func (j *Judge) waysOutOfQuarantine() []way {
	if j.Desired == nil {
		return []way{startOver, giveUp}
	}
	faulty := func(step *graph.Step) bool { return j.Examiner.Faulty(step.Name) }
	all := slices.Collect(j.Steps(j.Desired))
	// A group is run again whole only for damage that is its own: a lost merge, or the input that all its items share.
	steps := slices.DeleteFunc(slices.Clone(all), func(step *graph.Step) bool {
		return step.Group != nil && (step.ForEach == nil || step.Chained() || !j.Examiner.FaultyInput(step.Name))
	})
	if len(steps) == 0 || (!slices.ContainsFunc(steps, faulty) && slices.ContainsFunc(all, faulty)) {
		steps = all
	}
	i := slices.IndexFunc(steps, faulty)
	if i < 0 {
		i = slices.IndexFunc(steps, func(step *graph.Step) bool { return !j.Examiner.Intact(step.Name) })
	}
	if i < 0 {
		i = len(steps) - 1
	}
	return []way{{"run again from " + steps[i].Name, v1alpha1.Resume{From: steps[i].Name}}, startOver, giveUp}
}
