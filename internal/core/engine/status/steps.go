package status

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

func (in Input) addSteps(status *v1alpha1.WorkflowRunStatus) {
	if in.Accepted == nil {
		return
	}
	steps := in.Accepted.Steps
	done, firstOpen := 0, len(steps)
	for i, step := range steps {
		if in.State.Result(step.Name) != nil {
			done++
		} else {
			firstOpen = min(firstOpen, i)
		}
	}
	status.Progress = fmt.Sprintf("%d/%d", done, len(steps))
	status.StepCounts = &v1alpha1.StepCounts{Done: int32(done), Total: int32(len(steps))}
	for _, step := range listedSteps(steps, in.State, in.Object.Spec.Stop, firstOpen) {
		shown := StepOf(in.State, step)
		shown.Items = cmp.Or(shown.Items, in.Items[step.Name])
		status.Steps = append(status.Steps, shown)
	}
	switch active := slices.DeleteFunc(in.active(), record.IsHelper); {
	case len(active) > 0:
		status.CurrentStep = active[0]
	case len(status.Pauses) > 0 && status.Pauses[0].Step != "":
		status.CurrentStep = status.Pauses[0].Step
	case firstOpen < len(steps):
		status.CurrentStep = steps[firstOpen].Name
	}
}

// StepOf returns the status of a step. The items of an unfinished fan-out are not counted, since only a decision knows them.
func StepOf(state *record.State, step *graph.Step) v1alpha1.StepStatus {
	history := state.Step(step.Name)
	status := v1alpha1.StepStatus{
		Name: step.Name, Phase: v1alpha1.StepPending,
		Attempts: int32(len(history.Attempts)), Interruptions: int32(history.Interruptions), Rounds: int32(history.Rounds),
	}
	if len(history.Attempts) > 0 {
		status.Pod = history.Attempts[len(history.Attempts)-1].Runner.Pod
	}
	switch result := state.Result(step.Name); {
	case result != nil:
		status.Phase, status.Result = result.Origin.Phase(), result.Origin
		if result.Origin == v1alpha1.OriginRan && result.ID < state.LastResume {
			status.Result = v1alpha1.OriginReused
		}
		if step.ForEach != nil {
			status.Items = &v1alpha1.ItemCounts{Total: int32(len(result.Items)), Done: int32(len(result.Items))}
		}
	case history.Running > 0:
		status.Phase = v1alpha1.StepRunning
	case state.StepPause(step.Name) != nil:
		status.Phase = v1alpha1.StepPaused
	}
	return status
}

// active returns the names of the steps that run, and then of those that are about to.
func (in Input) active() (names []string) {
	add := func(step string) {
		if len(names) <= maxSteps && !slices.Contains(names, step) {
			names = append(names, step)
		}
	}
	for _, attempt := range in.State.Running {
		if !attempt.Task.Role.Background() {
			add(attempt.Task.Step)
		}
	}
	for _, step := range in.Starting {
		add(step)
	}
	return names
}
