package status

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

func (in Input) addSteps(status *v1alpha1.WorkflowRunStatus) {
	if in.Accepted == nil {
		return
	}
	status.StepCounts = &v1alpha1.StepCounts{Total: int32(len(in.Accepted.Steps))}
	for _, step := range in.Accepted.Steps {
		if in.State.Result(step.Name) != nil {
			status.StepCounts.Done++
		}
	}
	status.Progress = fmt.Sprintf("%d/%d", status.StepCounts.Done, status.StepCounts.Total)

	phases := NewPhases(in.State, in.Accepted)
	steps := slices.Collect(in.Accepted.Walk(in.openItems()))
	firstOpen := slices.IndexFunc(steps, func(step *graph.Step) bool { return in.State.Result(step.Name) == nil })
	if firstOpen < 0 {
		firstOpen = len(steps)
	}
	for _, step := range listedSteps(steps, phases, in.Object.Spec.Stop, firstOpen) {
		shown := phases.StatusOf(step)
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

// openItems returns a function that gives the items of a group in which something runs, starts or is paused.
func (in Input) openItems() func(*graph.Step) []string {
	open := map[*graph.Step]sets.Set[string]{}
	names := in.active()
	for _, pause := range in.State.Pauses[:min(len(in.State.Pauses), maxSteps)] {
		names = append(names, pause.Step)
	}
	if in.State.Abandoned() {
		for step := range in.Steps(in.Accepted) {
			if len(names) < maxSteps && step.Group == nil && in.State.Failed(step) {
				names = append(names, step.Name)
			}
		}
	}
	for _, name := range names {
		for step := in.Accepted.Step(name); step != nil && step.Scope.Group != nil; step = step.Scope.Group {
			if group := step.Scope.Group; step.Scope.Item != "" {
				open[group] = open[group].Union(nil).Insert(step.Scope.Item)
			}
		}
	}
	return func(group *graph.Step) []string { return sets.List(open[group]) }
}

// Phases knows which steps run and which are paused. A group does what the steps in it do.
type Phases struct {
	state           *record.State
	running, paused map[string]bool
}

// NewPhases looks at a run's attempts and pauses.
func NewPhases(state *record.State, accepted *graph.Graph) Phases {
	phases := Phases{state, map[string]bool{}, map[string]bool{}}
	mark := func(marks map[string]bool, name string) {
		marks[name] = true
		for step := accepted.Step(name); step != nil && step.Scope.Group != nil; step = step.Scope.Group {
			marks[step.Scope.Group.Name] = true
		}
	}
	for _, attempt := range state.Running {
		mark(phases.running, attempt.Task.Step)
	}
	for _, pause := range state.Pauses {
		mark(phases.paused, pause.Step)
	}
	return phases
}

func (p Phases) of(step string) v1alpha1.StepPhase {
	switch result := p.state.Result(step); {
	case result != nil:
		return result.Origin.Phase()
	case p.running[step]:
		return v1alpha1.StepRunning
	case p.paused[step]:
		return v1alpha1.StepPaused
	default:
		return v1alpha1.StepPending
	}
}

// StatusOf returns the status of a step. The items of an unfinished fan-out are not counted, since only a decision knows them.
func (p Phases) StatusOf(step *graph.Step) v1alpha1.StepStatus {
	history := p.state.Step(step.Name)
	status := v1alpha1.StepStatus{
		Name: step.Name, Phase: p.of(step.Name),
		Attempts: int32(len(history.Attempts)), Interruptions: int32(history.Interruptions), Rounds: int32(history.Rounds),
		ChangedBy: p.state.ChangedBy(step.Name),
	}
	if status.Phase == v1alpha1.StepPending && p.state.Abandoned() {
		if p.state.Failed(step) {
			status.Phase = v1alpha1.StepFailed
		} else if history.Begun() {
			status.Phase = v1alpha1.StepCancelled
		}
	}
	if len(history.Attempts) > 0 {
		status.Pod = history.Attempts[len(history.Attempts)-1].Runner.Pod
	}
	if result := p.state.Result(step.Name); result != nil {
		if status.Result = result.Origin; result.Origin == v1alpha1.OriginRan && result.ID < p.state.LastResume {
			status.Result = v1alpha1.OriginReused
		}
		if result.Memo != nil {
			status.Source = result.Source
		}
		if step.HasItems() {
			status.Items = &v1alpha1.ItemCounts{Total: int32(len(result.Items)), Done: int32(len(result.Items)), Memoized: int32(result.MemoizedItems)}
		}
	}
	return status
}

// active returns the names of the steps that run, and then of those that are about to.
func (in Input) active() (names []string) {
	seen := map[string]bool{}
	add := func(step string) {
		if len(names) <= maxSteps && !seen[step] {
			names, seen[step] = append(names, step), true
		}
	}
	for _, attempt := range in.State.Running {
		if !attempt.Task.Background() {
			add(attempt.Task.Step)
		}
	}
	for _, step := range in.Starting {
		add(step)
	}
	return names
}
