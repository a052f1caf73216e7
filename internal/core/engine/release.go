package engine

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"cmp"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// answerPause adds to a resumption what the entry does about its own pause, or says why it does
// not answer it.
func (d *decision) answerPause(entry v1alpha1.Resume, pause *record.Pause, resumed *resumption) *refusal {
	planned := resumed.plan.byName[pause.Step]
	discarded := planned != nil && planned.discardAll
	for _, option := range optionsOf(entry) {
		if !d.applies(option, pause, discarded) {
			if discarded {
				return inapplicable("The option %s does not apply, because step %s starts over: %s", option, pause.Step, planned.cause)
			}
			return inapplicable("The option %s does not apply to a %s pause", option, pause.Reason)
		}
	}
	redoes := entry.Fresh || entry.From != ""
	switch {
	case pause.Reason == v1alpha1.ReasonSuspended && d.suspended(pause.Step) && !redoes:
		return inapplicable("A suspension ends when it is taken out of spec.suspend or spec.stop")
	case pause.Step == "":
		return d.answerRunPause(entry, pause, resumed)
	case discarded || record.IsHelper(pause.Step):
		return nil
	}
	release := &record.Released{Step: pause.Step, Tasks: d.heldTasks(pause.Step, pause.Reason), Renew: true, KeepFiles: entry.KeepFiles}
	resumed.changes = append(resumed.changes, release)
	return d.answerStepPause(entry, pause, release, resumed)
}

// applies reports whether an option has a meaning for a pause.
func (d *decision) applies(option string, pause *record.Pause, discarded bool) bool {
	step := d.desired.Step(pause.Step)
	if discarded {
		step = nil
	}
	switch option {
	case "choice", "answer":
		return step != nil && step.Ask != nil && pause.Reason == v1alpha1.ReasonDecisionRequired
	case "defer":
		return step != nil && step.Check != nil
	case "prefer":
		return pause.Reason == v1alpha1.ReasonWorkspaceConflict && !discarded
	case "keepFiles", "import":
		return step != nil && step.Ask == nil && step.Check == nil &&
			pause.Reason != v1alpha1.ReasonWorkspaceConflict && pause.Reason != v1alpha1.ReasonInvalidSpec
	default:
		return true
	}
}

func (d *decision) answerRunPause(entry v1alpha1.Resume, pause *record.Pause, resumed *resumption) *refusal {
	if pause.Reason == v1alpha1.ReasonWorkspaceConflict && !entry.Fresh && entry.From == "" {
		resumed.changes = append(resumed.changes, &record.Released{Prefer: entry.Prefer})
		return d.checkPreference(entry, pause)
	}
	if spent := d.exhausted(d.desired); pause.Reason == v1alpha1.ReasonBudget && len(spent) > 0 {
		return inapplicable("The budget is still used up: %s. Raise spec.budget first", d.tellMeters(d.desired, spent))
	}
	if pause.Reason == v1alpha1.ReasonCheckpointExists {
		// This one pause stands for all that the earlier run had open.
		for _, step := range d.desired.Steps {
			if held := d.heldTasks(step.Name, pause.Reason); len(held) > 0 && !resumed.plan.byName[step.Name].discardAll {
				resumed.changes = append(resumed.changes, &record.Released{Step: step.Name, Tasks: held, Renew: true})
			}
		}
	}
	return nil
}

// heldTasks returns the tasks of a step that a pause for this reason stands for.
func (d *decision) heldTasks(step string, reason v1alpha1.Reason) []record.TaskID {
	return d.tasksOf(step, func(task *record.Task) bool {
		if reason == v1alpha1.ReasonBudget {
			return task.Unanswered() && task.Last.End.Reason == reason
		}
		return task.ID.Role != record.RoleConfirm && (task.Unanswered() || ((task.PossibleEffect != nil || task.Review.Fixing) && !isWork(task)))
	})
}

func (d *decision) answerStepPause(entry v1alpha1.Resume, pause *record.Pause, release *record.Released, resumed *resumption) *refusal {
	step := d.desired.Step(pause.Step)
	hasFiles := slices.ContainsFunc(release.Tasks, func(id record.TaskID) bool {
		// What an earlier attempt saved is not what a lost one left.
		task := d.state.Task(id)
		last := task.LastEnded()
		return task.Saved != nil && last != nil && (last.End.Files != nil || len(last.SavePoints) > 0)
	})
	switch {
	case entry.KeepFiles && !hasFiles:
		return inapplicable("Step %s has saved no files to keep", step.Name)
	case entry.Import != nil && step.Name == graph.CheckoutName:
		return inapplicable("The checkout cannot be imported, since every step needs its files")
	case entry.Import != nil:
		return d.answerByImport(entry.Import, step, release)
	case pause.Reason == v1alpha1.ReasonCheckRefused && len(pause.Options) > 0:
		if !entry.Adopt {
			return &refusal{v1alpha1.ReasonSpecChanged, "Going on would drop the findings on " + list(pause.Options) + ". Resume from the step that lists them, or with adopt: true."}
		}
		resumed.changes = []record.Change{&record.Invalidated{Step: step.Name, Items: pause.Options, Cause: "they are no longer listed", Dismiss: true}}
	case len(entry.Defer) > 0:
		return d.answerByDeferral(entry.Defer, step, release)
	case pause.Reason == v1alpha1.ReasonDecisionRequired && step.Ask != nil:
		return d.answer(entry, step, release, resumed)
	case pause.Reason == v1alpha1.ReasonWorkspaceConflict:
		release.Prefer = entry.Prefer
		return d.checkPreference(entry, pause)
	case pause.Reason == v1alpha1.ReasonUnconfirmed:
		repeats := slices.ContainsFunc(entry.Repeat, func(name string) bool { return name == step.Name || strings.HasPrefix(name, step.Name+"[") })
		if step.Confirm == "" && !repeats && !slices.Contains(d.changed(step.Name), graph.FieldWhen) {
			return &refusal{v1alpha1.ReasonUnconfirmed, "Step " + step.Name +
				" may have had its effect. List it in repeat to run it again, import it if it is done, or give it a confirm script."}
		}
	}
	return nil
}

func (d *decision) checkPreference(entry v1alpha1.Resume, pause *record.Pause) *refusal {
	if mayBeMended := entry.Prefer == "" && (d.desired != d.accepted || slices.Equal(pause.Options, syncSides)); mayBeMended || slices.Contains(pause.Options, entry.Prefer) {
		return nil
	}
	return inapplicable("A conflict needs prefer, one of %s%s; or an edit that orders the steps", list(pause.Options), notThis(entry.Prefer))
}

func (d *decision) answerByImport(imported *v1alpha1.Import, step *graph.Step, release *record.Released) *refusal {
	release.Tasks = slices.DeleteFunc(release.Tasks, func(id record.TaskID) bool {
		return id.Role != record.RoleStep || (imported.Item != "" && id.Item != imported.Item)
	})
	switch whole := (record.TaskID{Step: step.Name}); {
	case step.ForEach == nil && isWork(d.state.Task(whole)):
		return inapplicable("Step %s has not stopped yet", step.Name)
	case step.ForEach == nil && imported.Item == "":
		release.Tasks = []record.TaskID{whole}
	case len(release.Tasks) != 1:
		return inapplicable("An import stands for one held item of step %s, which import.item must name", step.Name)
	}
	written, outputs := map[string][]byte{}, map[string]content.Value{}
	for _, name := range slices.Sorted(maps.Keys(imported.Outputs)) {
		written[name] = asWritten(step.Output(name), graph.Decode(imported.Outputs[name]))
		outputs[name] = content.TextValue(written[name])
	}
	if err := protocol.CheckOutputs(step.Outputs, written); err != nil {
		return inapplicable("The import does not fit step %s: %v", step.Name, err)
	}
	release.Supplied = &record.Supplied{Origin: v1alpha1.OriginImported, Outputs: outputs, Source: imported.Source, Files: importedFiles(imported)}
	return nil
}

func importedFiles(imported *v1alpha1.Import) content.Ref {
	files := cmp.Or(imported.Files, &v1alpha1.Blob{})
	return content.Ref{Digest: content.Digest(files.Digest), Size: files.Size}
}

// asWritten returns an imported value as the step would have written it.
func asWritten(declared protocol.Output, value any) []byte {
	if elements, ok := value.([]any); ok && declared.Type == protocol.TypeLines {
		lines := make([]string, len(elements))
		for i, element := range elements {
			lines[i] = string(expr.Render(element))
		}
		return []byte(strings.Join(lines, "\n"))
	}
	text := expr.Render(value)
	if declared.Type == protocol.TypeJSON && !json.Valid(text) {
		return expr.Encode(value)
	}
	return text
}
