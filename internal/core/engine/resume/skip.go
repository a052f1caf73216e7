package resume

import (
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/plan"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

// skip returns what lets the run go on without the failed steps and items that an entry names. answered is
// the pause that the entry closes by itself.
func (j *Judge) skip(entry v1alpha1.Resume, answered *record.Pause) (changes []record.Change, _ error) {
	for _, path := range entry.Skip {
		if !j.Desired.Has(path) {
			return nil, inapplicable("The option skip names %q, and there is no such step", path)
		}
		before := len(changes)
		for _, origin := range plan.Origins(j.State, j.Desired, path, "") {
			tasks, pauses := j.heldAt(origin)
			if len(tasks) == 0 {
				continue
			}
			if why := j.cannotSkip(origin); why != "" {
				return nil, inapplicable("%s cannot be skipped, because %s", taskpath.Item(origin.Step.Name, origin.Item), why)
			}
			for _, pause := range pauses {
				if pause != answered {
					changes = append(changes, &record.Unpaused{ID: pause.ID})
				}
			}
			changes = append(changes, &record.Released{Step: origin.Step.Name, Tasks: tasks, Supplied: &record.Supplied{Origin: v1alpha1.OriginOmitted, Source: entry.By}})
		}
		if len(changes) == before {
			return nil, inapplicable("The option skip names %q, and nothing there has failed", path)
		}
	}
	return changes, nil
}

// heldAt returns the tasks at a path that wait for a resume, and their pauses.
func (j *Judge) heldAt(at plan.Origin) (tasks []record.TaskID, pauses []*record.Pause) {
	step, named := at.Step, record.TaskID{Step: at.Step.Name, Item: at.Item}
	for _, pause := range j.State.Pauses {
		if !pause.Reason.ByDesign() && (pause.Step == step.Name || (step.Group != nil && taskpath.Covers(named.String(), pause.Step))) {
			pauses = append(pauses, pause)
		}
	}
	if step.Group == nil && step.ForEach != nil {
		return slices.DeleteFunc(j.heldTasks(step.Name, ""), func(id record.TaskID) bool { return id.Role != record.RoleStep || (at.Item != "" && id != named) }), pauses
	}
	if len(pauses) == 0 || j.State.Task(named).IsWork() {
		return nil, nil
	}
	return []record.TaskID{named}, pauses
}

// cannotSkip says why the run must not go on without a step or an item, or "" if it may.
func (j *Judge) cannotSkip(at plan.Origin) string {
	switch step := at.Step; {
	case step.Check != nil:
		return "it is a check"
	case step.Ask != nil:
		return "it is a question"
	case step == j.Desired.Checkout:
		return "every step needs its files"
	case step.Group == nil:
		return ""
	case step.Group.HasApprovers:
		return "that would get past the approvers of a question in it"
	case step.Group.Loop != nil:
		return "it belongs to a loop; skip the step that failed in it"
	case step.HasItems() && at.Item == "":
		return "it has items; name those that failed"
	case j.State.RefusingInside(taskpath.Item(step.Name, at.Item)) != nil || (at.Item == "" && step.Group.HasChecks):
		return "that would get past a check in it"
	default:
		return ""
	}
}

// waysToSkip returns the resume that goes on without what a pause is about: the item that holds the step,
// or else its failed items. A step on its own can be skipped too, but that is seldom wanted and not offered.
func (j *Judge) waysToSkip(pause *record.Pause) []way {
	step := j.Accepted.Step(pause.Step)
	if step == nil || pause.Reason.Info().Counts != v1alpha1.CountsAsFailure {
		return nil
	}
	if step.Group == nil && step.ForEach != nil {
		return []way{{"go on without the failed items", v1alpha1.Resume{Skip: []string{step.Name}}}}
	}
	for scope := range step.Scope.Outward() {
		if scope.Group != nil && scope.Group.ForEach != nil {
			return []way{{"go on without " + scope.End.Name, v1alpha1.Resume{Skip: []string{scope.End.Name}}}}
		}
	}
	return nil
}
