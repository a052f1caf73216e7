package engine

import (
	"errors"
	"math"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	purposeAbandon    = "give the run up"
	adoptingTheChange = ", adopting the change"
)

// wayOn is a resume that may suit a pause.
type wayOn struct {
	purpose string
	entry   v1alpha1.Resume
}

// commands returns the ways on from a pause, the usual one first. Each resume among them has been
// through the same judgement that it will meet.
func (d *decision) commands(pause *record.Pause, preview *plan) []v1alpha1.Command {
	var commands []v1alpha1.Command
	if slices.Contains(d.object.Spec.Stop, pause.Step) && pause.Reason == v1alpha1.ReasonSuspended {
		commands = append(commands, v1alpha1.Command{Purpose: "let " + pause.Step + " run", Unstop: pause.Step})
	}
	if remedy := d.remedy(pause, preview); remedy != nil {
		commands = append(commands, *remedy)
	}
	for _, way := range d.waysOn(pause) {
		way.entry.Pause = pause.ID
		if d.knownDrift() && !way.entry.Abandon && !way.entry.Fresh && !way.entry.KeepFiles {
			way.entry.AcceptDrift, way.purpose = true, way.purpose+", accepting the drift"
		} else if d.knownDrift() && way.entry.KeepFiles {
			continue
		}
		_, err := d.assess(way.entry, pause)
		if refused, ok := errors.AsType[*refusal](err); ok && refused.reason == v1alpha1.ReasonSpecChanged {
			way.entry.Adopt, way.purpose = true, way.purpose+adoptingTheChange
			_, err = d.assess(way.entry, pause)
		}
		if err == nil {
			commands = append(commands, v1alpha1.Command{Purpose: way.purpose, Resume: &way.entry})
		}
	}
	return commands
}

// remedy returns the command for a pause that a resume alone cannot end, if this is one.
func (d *decision) remedy(pause *record.Pause, preview *plan) *v1alpha1.Command {
	switch {
	case pause.Reason == v1alpha1.ReasonSuspended && pause.Step == "":
		return &v1alpha1.Command{Purpose: "go on", Unsuspend: true}
	case pause.Reason != v1alpha1.ReasonBudget || pause.Step != "" || preview == nil || (preview.requires != "" && d.desired != d.accepted):
		return nil
	}
	command := &v1alpha1.Command{Budget: map[string]apiextensionsv1.JSON{}, Resume: &v1alpha1.Resume{Pause: pause.ID}}
	var raised []string
	for _, meter := range d.exhausted(d.desired) {
		limit := amount(meter, max(1, math.Ceil(2*d.spent(meter))))
		value := []byte(limit)
		if meter == protocol.TimeMeter {
			value = expr.Encode(limit)
		}
		command.Budget[meter] = apiextensionsv1.JSON{Raw: value}
		raised = append(raised, meter+" to "+limit)
	}
	if len(raised) == 0 {
		return nil
	}
	command.Purpose = "raise " + list(raised) + " and go on"
	if preview.requires == optionAdopt { // a ConfigMap has changed, which opens no pause of its own
		command.Resume.Adopt, command.Purpose = true, command.Purpose+adoptingTheChange
	}
	return command
}

func (d *decision) waysOn(pause *record.Pause) []wayOn {
	if pause.Reason == v1alpha1.ReasonQuarantined {
		return d.waysOutOfQuarantine()
	}
	var ways []wayOn
	add := func(purpose string, entry v1alpha1.Resume) { ways = append(ways, wayOn{purpose, entry}) }
	plain := "go on"
	switch step := d.accepted.Step(pause.Step); {
	case step != nil && step.Check != nil && d.refusing(step.Name) && pause.Reason != v1alpha1.ReasonWorkspaceConflict:
		ways = d.waysPastFindings(step)
		plain = "have " + pause.Step + " judge again"
	case pause.Reason == v1alpha1.ReasonDecisionRequired:
		for _, choice := range pause.Options {
			purpose := "choose " + choice
			if step != nil && step.Ask != nil && step.Ask.Fix[choice] != "" {
				purpose += ", which sends the work back to " + step.Ask.Fix[choice]
			}
			add(purpose, v1alpha1.Resume{Choice: choice})
		}
		add("answer, in your own words", v1alpha1.Resume{Answer: "YOUR ANSWER"})
	case pause.Reason == v1alpha1.ReasonWorkspaceConflict:
		for _, side := range pause.Options {
			add("keep what "+side+" wrote", v1alpha1.Resume{Prefer: side})
		}
	case pause.Reason == v1alpha1.ReasonUnconfirmed:
		held := d.repeatable(pause.Step)
		for _, id := range first(held, 1) {
			add("run "+id.String()+" again, if it did not happen", v1alpha1.Resume{Repeat: []string{id.String()}})
			add("go on without running it, if it did", v1alpha1.Resume{Import: &v1alpha1.Import{Source: "checked by hand", Item: id.Item}})
		}
		plain = "run its confirm again"
	case record.IsHelper(pause.Step):
		plain = "try again"
	case pause.Step != "":
		plain = "run " + pause.Step + " again"
	}
	add(plain, v1alpha1.Resume{})
	if pause.Reason.Info().KeepFiles {
		add("run it on the files that it left", v1alpha1.Resume{KeepFiles: true})
	}
	if pause.Reason == v1alpha1.ReasonCheckpointExists || pause.Reason == v1alpha1.ReasonSpecChanged {
		add("start over", v1alpha1.Resume{Fresh: true})
	}
	add(purposeAbandon, v1alpha1.Resume{Abandon: true})
	return ways
}
