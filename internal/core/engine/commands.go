package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	purposeAbandon    = "give the run up"
	adoptingTheChange = ", adopting the change at the cost that status.plan shows"
)

// SpecPatch is a merge patch to a run's spec.
type SpecPatch struct {
	Suspend *bool                      `json:"suspend,omitempty"`
	Budget  map[string]json.RawMessage `json:"budget,omitempty"`
	Resume  []v1alpha1.Resume          `json:"resume,omitempty"`
}

// wayOn is a resume that may suit a pause.
type wayOn struct {
	purpose string
	entry   v1alpha1.Resume
}

// commands returns the ways on from a pause, the usual one first. Each resume among them has been
// through the same judgement that it will meet.
func (d *decision) commands(pause *record.Pause, preview *plan) []v1alpha1.Command {
	var commands []v1alpha1.Command
	add := func(purpose string, patch SpecPatch) {
		commands = append(commands, v1alpha1.Command{Purpose: purpose, Run: d.patchLine("merge", `{"spec":`+string(expr.Encode(patch))+"}")})
	}
	if i := slices.Index(d.object.Spec.Stop, pause.Step); i >= 0 && pause.Reason == v1alpha1.ReasonSuspended {
		removal := fmt.Sprintf(`[{"op":"test","path":"/spec/stop/%d","value":%q},{"op":"remove","path":"/spec/stop/%[1]d"}]`, i, pause.Step)
		commands = append(commands, v1alpha1.Command{Purpose: "let " + pause.Step + " run", Run: d.patchLine("json", removal)})
	}
	if purpose, patch := d.remedy(pause, preview); purpose != "" {
		add(purpose, patch)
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
			add(way.purpose, SpecPatch{Resume: []v1alpha1.Resume{way.entry}})
		}
	}
	return commands
}

// remedy returns the patch for a pause that a resume alone cannot end, if this is one.
func (d *decision) remedy(pause *record.Pause, preview *plan) (purpose string, patch SpecPatch) {
	switch {
	case pause.Reason == v1alpha1.ReasonSuspended && pause.Step == "":
		return "go on", SpecPatch{Suspend: new(false)}
	case pause.Reason != v1alpha1.ReasonBudget || pause.Step != "" || preview == nil || (preview.requires != "" && d.desired != d.accepted):
		return "", patch
	}
	patch = SpecPatch{Budget: map[string]json.RawMessage{}, Resume: []v1alpha1.Resume{{Pause: pause.ID}}}
	var raised []string
	for _, meter := range d.exhausted(d.desired) {
		limit := amount(meter, max(1, math.Ceil(2*d.spent(meter))))
		if patch.Budget[meter] = json.RawMessage(limit); meter == protocol.TimeMeter {
			patch.Budget[meter] = expr.Encode(limit)
		}
		raised = append(raised, meter+" to "+limit)
	}
	if len(raised) == 0 {
		return "", patch
	}
	purpose = "raise " + list(raised) + " and go on"
	if preview.requires == optionAdopt { // a ConfigMap has changed, which opens no pause of its own
		patch.Resume[0].Adopt, purpose = true, purpose+adoptingTheChange
	}
	return purpose, patch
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
	if pause.Reason == v1alpha1.ReasonStepFailed || pause.Reason == v1alpha1.ReasonInterrupted {
		add("run it on the files that it left", v1alpha1.Resume{KeepFiles: true})
	}
	if pause.Reason == v1alpha1.ReasonCheckpointExists || pause.Reason == v1alpha1.ReasonSpecChanged {
		add("start over", v1alpha1.Resume{Fresh: true})
	}
	add(purposeAbandon, v1alpha1.Resume{Abandon: true})
	return ways
}

func (d *decision) patchLine(kind, patch string) string {
	return fmt.Sprintf("kubectl patch wfr %s -n %s --type %s -p '%s'", d.object.Name, d.object.Namespace, kind, strings.ReplaceAll(patch, "'", `'\''`))
}

// PatchOf returns what a printed command asks for. Lifting a suspension or a stop asks for no entry.
func PatchOf(command v1alpha1.Command) (SpecPatch, error) {
	var patch struct {
		Spec SpecPatch `json:"spec"`
	}
	_, quoted, merges := strings.Cut(command.Run, " --type merge -p '")
	if !merges {
		return patch.Spec, nil
	}
	err := json.Unmarshal([]byte(strings.ReplaceAll(strings.TrimSuffix(quoted, "'"), `'\''`, "'")), &patch)
	return patch.Spec, err
}
