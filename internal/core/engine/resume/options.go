package resume

import (
	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// option is a field of an entry that changes what the resume does.
type option struct {
	name  string
	isSet func(v1alpha1.Resume) bool
	// fits reports whether the option has a meaning for a pause. It is nil if the option suits any.
	fits func(target) bool
}

// target is the pause that an entry answers.
type target struct {
	*record.Pause
	// step is the paused step in the desired spec. It is nil if there is none, or if it starts over.
	step       *graph.Step
	startsOver bool
}

func (t target) isQuestion() bool {
	return t.step != nil && t.step.Ask != nil && t.Reason == v1alpha1.ReasonDecisionRequired
}

func (t target) isCheck() bool { return t.step != nil && t.step.Check != nil }

func (t target) isConflict() bool {
	return t.Reason == v1alpha1.ReasonWorkspaceConflict && !t.startsOver
}

func (t target) runsCommand() bool { return t.step != nil && t.step.Shape != nil }

// isWork reports whether the pause is about work that could be continued, or done elsewhere.
func (t target) isWork() bool {
	return t.step != nil && t.step.Ask == nil && t.step.Check == nil && t.step.Group == nil && !t.step.IsEnd() &&
		t.Reason != v1alpha1.ReasonWorkspaceConflict && t.Reason != v1alpha1.ReasonInvalidSpec
}

var options = []option{
	{"abandon", func(e v1alpha1.Resume) bool { return e.Abandon }, nil},
	{"acceptDrift", func(e v1alpha1.Resume) bool { return e.AcceptDrift }, nil},
	{plan.OptionAdopt, func(e v1alpha1.Resume) bool { return e.Adopt }, nil},
	{"allItems", func(e v1alpha1.Resume) bool { return e.AllItems }, nil},
	{"answer", func(e v1alpha1.Resume) bool { return e.Answer != "" }, target.isQuestion},
	{"choice", func(e v1alpha1.Resume) bool { return e.Choice != "" }, target.isQuestion},
	{"defer", func(e v1alpha1.Resume) bool { return len(e.Defer) > 0 }, target.isCheck},
	{"emptyServices", func(e v1alpha1.Resume) bool { return e.EmptyServices }, target.usesServices},
	{plan.OptionFresh, func(e v1alpha1.Resume) bool { return e.Fresh }, nil},
	{"from", func(e v1alpha1.Resume) bool { return e.From != "" }, nil},
	{"import", func(e v1alpha1.Resume) bool { return e.Import != nil }, target.isWork},
	{"keepFiles", func(e v1alpha1.Resume) bool { return e.KeepFiles }, target.isWork},
	{"memory", func(e v1alpha1.Resume) bool { return e.Memory != nil }, target.runsCommand},
	{"prefer", func(e v1alpha1.Resume) bool { return e.Prefer != "" }, target.isConflict},
	{"refresh", func(e v1alpha1.Resume) bool { return e.Refresh }, nil},
	{"repeat", func(e v1alpha1.Resume) bool { return len(e.Repeat) > 0 }, nil},
	{"skip", func(e v1alpha1.Resume) bool { return len(e.Skip) > 0 }, nil},
}

func optionsOf(entry v1alpha1.Resume) (names []string) {
	for _, option := range options {
		if option.isSet(entry) {
			names = append(names, option.name)
		}
	}
	return names
}

// checkOptions rejects options that would fit no pause.
func (j *Judge) checkOptions(entry v1alpha1.Resume) error {
	switch {
	case j.Facts.Break != nil && j.Facts.Break.Newer:
		return &Rejection{v1alpha1.ReasonQuarantined, "A later release has written to the run's checkpoints, and this one leaves them alone."}
	case entry.Abandon && len(optionsOf(entry)) > 1, entry.Fresh && entry.From != "", entry.Import != nil && len(entry.Repeat) > 0,
		len(entry.Skip) > 0 && (entry.Fresh || entry.From != ""):
		return inapplicable("These options cannot be combined: %s", phrase.Names(optionsOf(entry)))
	case entry.Abandon:
		return nil
	case j.Desired == nil:
		return inapplicable("The spec must be corrected first: %s", j.Problems[0])
	case j.AwaitsParent() && j.Facts.Break == nil: // a broken journal may have lost what the parent gave
		return inapplicable("The run has yet to be made from its parent, and goes on by itself once it can be")
	case entry.From != "" && !j.Desired.Has(entry.From):
		return inapplicable("The option from names %q, and there is no such step", entry.From)
	case entry.From != "" && plan.Origins(j.State, j.Desired, entry.From, "") == nil:
		return inapplicable("The option from names %q, and no such item has begun", entry.From)
	}
	for _, name := range entry.Repeat {
		if step := j.Desired.Step(name); len(j.State.PossibleEffects(name)) == 0 && (step == nil || !step.Effect) {
			return inapplicable("The option repeat names %q, and there is no such effect", name)
		}
	}
	return nil
}

// checkFit rejects options that have no meaning for a pause.
func checkFit(entry v1alpha1.Resume, pause target, planned *plan.Step) error {
	for _, option := range options {
		switch {
		case !option.isSet(entry) || option.fits == nil || option.fits(pause):
		case pause.startsOver:
			return inapplicable("The option %s does not apply, because step %s starts over: %s", option.name, pause.Step, planned.Cause)
		default:
			return inapplicable("The option %s does not apply to a %s pause", option.name, pause.Reason)
		}
	}
	return nil
}
