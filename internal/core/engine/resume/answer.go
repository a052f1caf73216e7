package resume

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/anchors"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// answerPauses returns what an entry does about the pause that it names, and with allItems about those like it.
func (j *Judge) answerPauses(entry v1alpha1.Resume, named *record.Pause, p *plan.Plan) ([]record.Change, error) {
	changes, err := j.answerPause(entry, named, p)
	if err != nil || !entry.AllItems {
		return changes, err
	}
	for _, other := range j.alike(named) {
		if p.Step(other.Step).DiscardAll {
			continue
		}
		more, err := j.answerPause(entry, other, p)
		if err != nil {
			return nil, err
		}
		changes = append(append(changes, &record.Unpaused{ID: other.ID}), more...)
	}
	return changes, nil
}

// alike returns the pauses that the same step has, for the same reason, in other items.
func (j *Judge) alike(pause *record.Pause) (others []*record.Pause) {
	step := j.Accepted.Step(pause.Step)
	if step == nil || step.Definition == step {
		return nil
	}
	if j.pausesAt != j.State.Position {
		j.pausesAt, j.pausesOf = j.State.Position, map[*graph.Step][]*record.Pause{}
		for _, open := range j.State.Pauses {
			if paused := j.Accepted.Step(open.Step); paused != nil {
				j.pausesOf[paused.Definition] = append(j.pausesOf[paused.Definition], open)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(j.pausesOf[step.Definition]), func(other *record.Pause) bool { return other == pause || other.Reason != pause.Reason })
}

// answerPause returns what an entry does about its own pause, or says why it does not answer it.
func (j *Judge) answerPause(entry v1alpha1.Resume, open *record.Pause, p *plan.Plan) ([]record.Change, error) {
	planned := p.Step(open.Step)
	pause := target{Pause: open, startsOver: planned.DiscardAll}
	if !pause.startsOver {
		pause.step = j.Desired.Step(open.Step)
	}
	switch err := checkFit(entry, pause, planned); {
	case err != nil:
		return nil, err
	case pause.Reason == v1alpha1.ReasonSuspended && j.Suspended(pause.Step) && !entry.Fresh && entry.From == "":
		return nil, inapplicable("A suspension ends when it is taken out of spec.suspend or spec.stop")
	case pause.Step == "":
		return j.answerRunPause(entry, open, p)
	case pause.step == nil:
		return nil, nil
	default:
		emptied, lossErr := j.answerLosses(entry, open)
		changes, err := j.answerStepPause(entry, pause)
		return append(changes, emptied...), cmp.Or(lossErr, err)
	}
}

func (j *Judge) answerRunPause(entry v1alpha1.Resume, pause *record.Pause, p *plan.Plan) (changes []record.Change, _ error) {
	switch pause.Reason {
	case v1alpha1.ReasonWorkspaceConflict:
		if !entry.Fresh && entry.From == "" {
			return []record.Change{&record.Released{Prefer: entry.Prefer}}, j.checkPreference(entry, pause)
		}
	case v1alpha1.ReasonBudget:
		if meters := admit.Exhausted(j.View, j.Desired); len(meters) > 0 {
			return nil, inapplicable("The budget is still used up: %s. Raise spec.budget first", admit.DescribeMeters(j.View, j.Desired, meters))
		}
	case v1alpha1.ReasonCheckpointExists:
		// This one pause stands for all that the earlier run had open.
		for step := range j.Steps(j.Desired) {
			if held := j.heldTasks(step.Name, pause.Reason); len(held) > 0 && !p.Step(step.Name).DiscardAll {
				changes = append(changes, &record.Released{Step: step.Name, Tasks: held, Renew: true})
			}
		}
	default:
	}
	return changes, nil
}

// heldTasks returns the tasks of a step that a pause with this reason stands for.
func (j *Judge) heldTasks(step string, reason v1alpha1.Reason) []record.TaskID {
	return j.State.TasksOf(step, func(task *record.Task) bool {
		if reason == v1alpha1.ReasonBudget {
			return task.Unanswered() && task.Last.End.Reason == reason
		}
		return task.ID.Role != record.RoleConfirm && (task.Unanswered() || ((task.PossibleEffect != nil || task.Review.Fixing) && !task.IsWork()))
	})
}

func (j *Judge) answerStepPause(entry v1alpha1.Resume, pause target) ([]record.Change, error) {
	step := pause.step
	release := &record.Released{Step: step.Name, Tasks: j.heldTasks(step.Name, pause.Reason), Renew: true, KeepFiles: entry.KeepFiles}
	if entry.Memory != nil {
		release.Memory = entry.Memory.Value()
	}
	if pause.OwnBudget {
		release.Refill = j.State.TasksOf(step.Name, func(task *record.Task) bool {
			finished := task.Result != nil && step.Check == nil // a check that has passed pays for its rechecks
			return task.ID.Role == record.RoleStep && !finished && !task.Running() && admit.OverBudget(j.View, step, task.ID) != nil
		})
		release.Tasks = slices.DeleteFunc(j.heldTasks(step.Name, ""), func(id record.TaskID) bool { return j.State.Task(id).Refused() })
	}
	released := []record.Change{release}
	switch {
	case entry.KeepFiles && !slices.ContainsFunc(release.Tasks, j.leftFiles):
		return nil, inapplicable("Step %s has saved no files to keep", step.Name)
	case entry.Import != nil:
		return released, j.importResult(entry.Import, step, release)
	case pause.Reason == v1alpha1.ReasonCheckRefused && len(pause.Options) > 0:
		if !entry.Adopt {
			return nil, &Rejection{v1alpha1.ReasonSpecChanged,
				"Going on would drop the findings on " + phrase.Names(pause.Options) + ". Resume from the step that lists them, or with adopt: true."}
		}
		return j.dismissItems(step, pause.Options), nil
	case pause.Reason == v1alpha1.ReasonNoProgress && step.Group != nil && step.Group.Loop != nil:
		// An edit that raises max has made room by itself.
		if passes := len(j.State.EnteredItems(step)); passes >= step.Group.Loop.Max+j.State.Step(step.Name).PassesAtResume {
			release.Passes = passes
		}
		return released, nil
	case len(entry.Defer) > 0:
		return released, j.deferFindings(entry.Defer, step, release)
	case pause.isQuestion():
		return j.answerQuestion(entry, pause, release)
	case pause.Reason == v1alpha1.ReasonWorkspaceConflict:
		release.Prefer = entry.Prefer
		return released, j.checkPreference(entry, pause.Pause)
	case pause.Reason == v1alpha1.ReasonUnconfirmed && !j.settlesEffect(entry, step):
		return nil, &Rejection{v1alpha1.ReasonUnconfirmed, "Step " + step.Name +
			" may have had its effect. List it in repeat to run it again, import it if it is done, or give it a confirm script."}
	default:
		return released, nil
	}
}

// dismissItems drops the findings on items that a list no longer has.
func (j *Judge) dismissItems(step *graph.Step, items []string) (changes []record.Change) {
	const cause = "they are no longer listed"
	if step.Group == nil {
		return []record.Change{&record.Invalidated{Step: step.Name, Items: items, Cause: cause, Dismiss: true}}
	}
	for _, item := range items {
		for _, check := range j.State.RefusingInside(taskpath.Item(step.Name, item)) {
			changes = append(changes, &record.Invalidated{Step: check, Cause: cause, Dismiss: true})
		}
	}
	return changes
}

// leftFiles reports whether a task's last attempt saved files. What an earlier attempt saved is not what a lost one left.
func (j *Judge) leftFiles(id record.TaskID) bool {
	task := j.State.Task(id)
	last := task.LastEnded()
	return task.Saved != nil && last != nil && last.Left().Files != nil
}

// settlesEffect reports whether going on with an entry could get an unconfirmed effect any further.
func (j *Judge) settlesEffect(entry v1alpha1.Resume, step *graph.Step) bool {
	return step.Confirm != "" || slices.Contains(j.Changed(step.Name), graph.FieldWhen) ||
		slices.ContainsFunc(slices.Concat(entry.Repeat, entry.Skip), func(path string) bool { return taskpath.Covers(step.Name, path) || taskpath.Covers(path, step.Name) })
}

func (j *Judge) checkPreference(entry v1alpha1.Resume, pause *record.Pause) error {
	mayBeMended := entry.Prefer == "" && (!j.SpecAccepted() || slices.Equal(pause.Options, anchors.SyncSides))
	if mayBeMended || slices.Contains(pause.Options, entry.Prefer) {
		return nil
	}
	return inapplicable("A conflict needs prefer, one of %s%s; or an edit that orders the steps", phrase.Names(pause.Options), andNot(entry.Prefer))
}

func andNot(given string) string {
	if given == "" {
		return ""
	}
	return fmt.Sprintf(", and not %q", given)
}

func (j *Judge) deferFindings(ids []string, step *graph.Step, release *record.Released) error {
	allowed := checks.Deferrable(j.View, step.Name)
	for _, id := range ids {
		if !slices.Contains(allowed, id) {
			return inapplicable("Step %s has no open finding %q that it marked deferrable. Those that it has: %s", step.Name, id, cmp.Or(phrase.Names(allowed), "none"))
		}
	}
	if release.Defer = ids; len(j.Changed(step.Name)) > 0 {
		return nil
	}
	// A refusal of which nothing is left stands as a pass, with no need to judge again.
	release.Tasks = slices.DeleteFunc(release.Tasks, func(id record.TaskID) bool {
		return j.State.Task(id).Refused() && !slices.ContainsFunc(j.State.Task(id.As(record.RoleStep)).Review.Outstanding(),
			func(finding *record.Finding) bool { return !finding.Deferrable || !slices.Contains(ids, finding.ID) })
	})
	return nil
}
