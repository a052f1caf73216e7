package plan

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// builder makes one plan.
type builder struct {
	*run.View
	request Request
	plan    *Plan
}

func (b *builder) build() error {
	inputsChanged := b.Accepted != nil && b.Accepted.InputsDigest != b.Desired.InputsDigest && b.State.HasWork()
	from := b.Desired.Step(b.request.From)
	for _, step := range b.Desired.Steps {
		switch planned := b.plan.add(&Step{Name: step.Name}); {
		case b.request.Fresh:
			planned.discardWork(b.State, "the run starts fresh")
		case inputsChanged:
			planned.discardWork(b.State, "spec.inputs changed")
		case from != nil && (step == from || step.After(from)):
			planned.discardWork(b.State, "the resume is from "+from.Name)
			planned.Asked = true
		default:
			if err := b.planStep(planned, step); err != nil {
				return err
			}
		}
	}
	if b.request.Resume && !b.request.Fork {
		b.planFixRounds()
	}
	b.planRemovals()
	if err := b.planOverrides(); err != nil {
		return err
	}
	b.plan.Requires = b.requiredOption(inputsChanged)
	return nil
}

func (b *builder) requiredOption(inputsChanged bool) string {
	reopens := b.State.Outcome != nil && slices.ContainsFunc(b.plan.Steps, func(s *Step) bool { return !s.Stands && !s.Asked })
	switch {
	case inputsChanged && !b.request.Fresh:
		return OptionFresh
	case len(b.plan.Overrides) > 0:
		return OptionAdopt
	case b.request.Fresh:
		return ""
	case reopens || slices.ContainsFunc(b.plan.Steps, func(s *Step) bool { return s.Loses && !s.Asked }):
		return OptionAdopt
	default:
		return ""
	}
}

// Discarded returns the plan of a step that loses whatever it has.
func Discarded(state *record.State, name, cause string) *Step {
	planned := &Step{Name: name}
	planned.discardWork(state, cause)
	return planned
}

func (s *Step) discardWork(state *record.State, cause string) {
	history := state.Step(s.Name)
	s.Cause = cause
	s.DiscardAll = state.StepPause(s.Name) != nil || len(history.Prefer) > 0 || history.Fix != nil
	for _, task := range history.Tasks {
		s.DiscardAll = s.DiscardAll || task.Progress != record.Progress{}
		s.Loses = s.Loses || task.IsWork()
	}
}

// planRemovals adds the steps that have work or a pause, and are no longer in the spec.
func (b *builder) planRemovals() {
	if b.SpecAccepted() {
		return
	}
	names := slices.Collect(maps.Keys(b.State.Steps))
	for _, pause := range b.State.Pauses {
		names = append(names, pause.Step)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if name == "" || record.IsHelper(name) || b.plan.byName[name] != nil {
			continue
		}
		if planned := Discarded(b.State, name, "it is no longer in the spec"); planned.DiscardAll {
			b.plan.add(planned).Removed = true
		}
	}
}

func (b *builder) planStep(planned *Step, step *graph.Step) error {
	edit := ""
	if b.Accepted != nil && b.Accepted.Step(step.Name) == nil {
		edit = "it is new"
	} else if fields := b.Changed(step.Name); len(fields) > 0 {
		edit = phrase.Names(fields) + " changed"
	}
	if edit != "" && b.State.Task(record.TaskID{Step: step.Name}).Supplied != nil {
		planned.discardWork(b.State, edit) // what was supplied stood for the step as it was
		return nil
	}
	i := slices.IndexFunc(step.Needs, func(need *graph.Step) bool { return !b.plan.byName[need.Name].Stands })
	if i < 0 {
		return b.planTasks(planned, step, edit)
	}
	planned.Cause = cmp.Or(edit, "it has not started")
	if before := b.Accepted.Step(step.Name); before != nil {
		if _, reached := b.Expand.Basis(before); !reached {
			return nil
		}
	}
	planned.discardWork(b.State, cmp.Or(edit, "it comes after "+step.Needs[i].Name+", which runs again"))
	return nil
}

// planTasks plans a step whose dependencies all stand. edit tells how the spec changes it, if it does.
func (b *builder) planTasks(planned *Step, step *graph.Step, edit string) error {
	// An answer is to the question that was put, and saved progress belongs with the files that it was made on.
	if (step.Ask != nil && edit != "" && b.State.Result(step.Name) == nil) || slices.Contains(b.Changed(step.Name), graph.FieldNeeds) {
		planned.discardWork(b.State, edit)
		return nil
	}
	for _, task := range b.State.Step(step.Name).Tasks {
		// A resume may release a task that its own edit discards. That leaves nothing to discard again.
		if task.ID.Role != record.RoleStep || task.Progress == (record.Progress{Released: task.Released}) {
			continue
		}
		switch cause, err := b.staleness(step, task, edit); {
		case err != nil:
			return err
		case cause != "":
			planned.Discard = append(planned.Discard, task.ID.Item)
			planned.Cause, planned.Loses = cmp.Or(planned.Cause, cause), planned.Loses || task.IsWork()
		case task.Result != nil && task.ID.Item != "":
			planned.ReusedItems++
		}
	}
	switch finished := b.State.Result(step.Name) != nil; {
	case len(planned.Discard) == 0:
		planned.Stands, planned.Cause = finished, b.unfinished(step.Name, edit)
	case step.ForEach == nil:
		planned.discardWork(b.State, planned.Cause)
	case finished && !slices.Contains(planned.Discard, ""):
		planned.Discard = append(planned.Discard, "")
	}
	return nil
}

// unfinished says why a step that loses nothing still has to run.
func (b *builder) unfinished(step, edit string) string {
	cause := "it has not finished"
	if pause := b.State.StepPause(step); pause != nil {
		cause = "it is paused (" + string(pause.Reason) + ")"
	} else if len(b.State.Step(step).Attempts) == 0 {
		cause = "it has not started"
	}
	return strings.TrimSuffix(cause+"; "+edit, "; ")
}

// staleness says why a task's work does not stand, or "" if it does.
func (b *builder) staleness(step *graph.Step, task *record.Task, edit string) (string, error) {
	if edit != "" || b.Accepted == nil {
		if fits, err := b.fits(step, task); errors.Is(err, facts.ErrWanted) {
			return "", err
		} else if !fits {
			return cmp.Or(edit, "it changed"), nil
		}
	}
	result := task.Result
	switch {
	case result == nil:
		return "", nil
	case result.Origin.Phase() == v1alpha1.StepFailed && (!step.AllowFailure || b.request.Fork):
		return "it failed, and allowFailure is no longer set", nil
	case !b.request.Resume:
		return "", nil
	}
	name, err := b.Facts.ChangedConfig(result.Config)
	if name == "" || err != nil {
		return "", err
	}
	return "ConfigMap " + name + " changed", nil
}

// fits reports whether a task's work is what the desired step calls for.
func (b *builder) fits(step *graph.Step, task *record.Task) (bool, error) {
	l, err := b.Expand.Layout(b.Desired, step)
	if err != nil {
		return false, err
	}
	var recorded graph.Key
	if task.Result != nil {
		recorded = task.Result.Key
	} else if task.Running() {
		recorded = task.Last.Key
	}
	switch t := l.Task(task.ID.Item); {
	case t != nil && recorded != "":
		key, err := b.Expand.Key(l, t)
		return key == recorded, err
	case t != nil:
		// An unfinished task keeps its history and its saved progress under an edited definition.
		return b.Accepted != nil, nil
	case task.ID.Item != "":
		return false, nil
	case l.Skip:
		return step.SkipKey(l.Basis) == recorded, nil
	default:
		key, done := b.Expand.GatherKey(l)
		return done && key == recorded, nil
	}
}
