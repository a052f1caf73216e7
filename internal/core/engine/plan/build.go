package plan

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/core/taskpath"
)

const (
	noLongerAllowed = "it failed, and allowFailure is no longer set"
	failsOtherwise  = "the edit changes whether it counts as failed"
)

// builder makes one plan.
type builder struct {
	*run.View
	request Request
	plan    *Plan
	// asked is what the request's From discards, and rounds what the fix rounds that are due will.
	asked, rounds *Plan
	// editedItems holds, by scope, how the spec changes the values that its steps read.
	editedItems map[*graph.Scope]string
}

func (b *builder) build() error {
	inputsChanged := b.Accepted != nil && b.Accepted.InputsDigest != b.Desired.InputsDigest && b.State.HasWork()
	if b.request.Fresh || inputsChanged {
		cause := "spec.inputs changed"
		if b.request.Fresh {
			cause = "the run starts fresh"
		}
		for _, step := range b.Desired.Steps {
			b.plan.discardStep(step, cause)
		}
	} else if err := b.planWork(); err != nil {
		return err
	}
	b.planRemovals()
	if err := b.planOverrides(); err != nil {
		return err
	}
	b.plan.ApprovalEdits = graph.ApprovalEdits(b.Accepted, b.Desired)
	b.plan.Requires = b.requiredOption(inputsChanged)
	return nil
}

// planWork plans what the spec keeps of the work so far, and then takes away what is to run again all the same.
func (b *builder) planWork() error {
	b.asked = Downstream(b.State, Origins(b.State, b.Desired, b.request.From, "the resume is from "+b.request.From))
	b.rounds = b.dueRounds(func(*graph.Step, string) bool { return true })
	if err := b.planScope(b.Desired.Scope, ""); err != nil {
		return err
	}
	for _, asked := range b.asked.Steps {
		planned := b.plan.entry(asked.step)
		planned.Asked = asked.whole || !planned.Loses
		planned.add(asked)
	}
	b.planFixRounds()
	for path := range strings.Lines(b.request.Skip) {
		for _, planned := range b.plan.Steps {
			if planned.ToRun() && !planned.discards() && planned.step.ForEach == nil && taskpath.Covers(strings.TrimSuffix(path, "\n"), planned.Name) {
				planned.omitted = true
			}
		}
	}
	return nil
}

func (b *builder) requiredOption(inputsChanged bool) string {
	reopens := b.State.Outcome != nil && slices.ContainsFunc(b.plan.Steps, func(s *Step) bool { return s.ToRun() && !s.Asked })
	switch {
	case inputsChanged && !b.request.Fresh:
		return OptionFresh
	case len(b.plan.Overrides)+len(b.plan.ApprovalEdits) > 0:
		return OptionAdopt
	case b.request.Fresh:
		return ""
	case reopens || slices.ContainsFunc(b.plan.Steps, func(s *Step) bool { return s.Loses && !s.Asked }):
		return OptionAdopt
	default:
		return ""
	}
}

// planRemovals adds the steps that have work or a pause, and are no longer in the spec or in an item that it lists.
func (b *builder) planRemovals() {
	if b.SpecAccepted() {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(b.State.Steps)) {
		if name == "" || record.IsHelper(name) || b.plan.byName[name] != nil {
			continue
		}
		planned := &Step{Name: name, Removed: true}
		if planned.discardWork(b.State, "it is no longer in the spec"); planned.DiscardAll && !b.stillApplies(name) {
			b.plan.append(planned)
		}
	}
}

// stillApplies reports whether a name that the plan has not come to is that of an item which stays, or of a
// definition that has only been probed.
func (b *builder) stillApplies(name string) bool {
	step := b.Desired.Step(name)
	if step == nil {
		return false
	}
	if step.IsEnd() {
		group := b.plan.byName[step.Scope.Group.Name]
		if group == nil || group.whole || group.Discard.Has(step.Scope.Item) {
			return false
		}
		_, err := b.Expand.TaskOf(step.Scope)
		return err == nil
	}
	tasks := b.State.Step(name).Tasks
	return len(tasks) == 1 && tasks[0].ID.Role == record.RoleProbe
}

// planScope plans the steps of a scope whose input stands. values tells how the spec changes what they read of it.
func (b *builder) planScope(scope *graph.Scope, values string) error {
	if values != "" {
		b.editedItems[scope] = values
	}
	for _, step := range scope.Steps {
		if err := b.planStep(b.plan.entry(step), values); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) planStep(planned *Step, values string) error {
	step, edit, changed := planned.step, values, b.Changed(planned.Name)
	if !b.SpecAccepted() && b.Accepted != nil && b.Accepted.Step(step.Name) == nil {
		edit = "it is new"
	} else if len(changed) > 0 {
		edit = phrase.Names(changed) + " changed"
	}
	if edit != "" && b.State.Task(record.TaskID{Step: step.Name}).Supplied != nil {
		b.plan.discardStep(step, edit) // what was supplied stood for the step as it was
		return nil
	}
	if i := slices.IndexFunc(step.Needs, func(need *graph.Step) bool { return !b.plan.byName[need.Name].Stands }); i >= 0 {
		if planned.Cause = cmp.Or(edit, "it has not started"); b.wasReached(step) {
			b.plan.discardStep(step, cmp.Or(edit, "it comes after "+step.Needs[i].Name+", which runs again"))
		} else if step.Group != nil {
			planned.newSteps = step.Group.Size
		}
		return nil
	}
	// An answer is to the question that was put, and saved progress belongs with the files that it was made on.
	if (step.Ask != nil && edit != "" && b.State.Result(step.Name) == nil) || slices.Contains(changed, graph.FieldNeeds) || slices.Contains(changed, graph.FieldSteps) {
		b.plan.discardStep(step, edit)
		return nil
	}
	if step.Group == nil {
		return b.planTasks(planned, edit)
	}
	if slices.ContainsFunc(changed, graph.ChangesValues) {
		values = step.Name + " has changed its parameters"
	}
	return b.planGroup(planned, edit, values)
}

// wasReached reports whether a step may have work under the accepted spec.
func (b *builder) wasReached(step *graph.Step) bool {
	before := step
	if !b.SpecAccepted() {
		before = b.Accepted.Step(step.Name)
	}
	if before == nil {
		return true
	}
	_, reached := b.Expand.Basis(before)
	return reached
}

// planTasks plans a step that is no group, and whose dependencies all stand. edit tells how the spec changes it, if it does.
func (b *builder) planTasks(planned *Step, edit string) error {
	step := planned.step
	for _, task := range b.State.Step(step.Name).Tasks {
		// A resume may release a task that its own edit discards. That leaves nothing to discard again.
		if task.ID.Role != record.RoleStep || task.Progress == (record.Progress{Released: task.Released}) {
			continue
		}
		cause, err := b.staleness(step, task, edit)
		if err != nil {
			return err
		}
		if cause != "" {
			b.plan.discardItem(step, task.ID.Item, cause)
		}
	}
	switch {
	case !planned.falls:
		planned.Stands, planned.Cause = b.State.Result(step.Name) != nil, b.unfinished(step.Name, edit)
	case step.ForEach == nil:
		b.plan.discardStep(step, planned.Cause)
	default:
		for _, item := range sets.List(planned.Discard) {
			if !step.Chained() {
				break
			}
			for _, later := range b.State.ItemsAfter(step, item) {
				b.plan.discardItem(step, later, planned.Cause)
			}
		}
		if b.State.Result(step.Name) != nil {
			planned.Discard.Insert("")
		}
	}
	return nil
}

// unfinished says why a step that loses nothing still has to run.
func (b *builder) unfinished(step, edit string) string {
	cause := "it has not finished"
	if pause := b.State.StepPause(step); pause != nil {
		cause = "it is paused (" + string(pause.Reason) + ")"
	} else if !b.State.Step(step).Begun() {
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
	switch {
	case task.Result == nil:
		return b.uncheckedProgress(step, task), nil
	case b.staleFailure(step, task.Result):
		return noLongerAllowed, nil
	case b.request.Fork && step.HasApprovers() && task.Result.Origin != v1alpha1.OriginSkipped:
		return "its approvers have answered for another run", nil
	case b.gathersOtherwise(step, task):
		return failsOtherwise, nil
	case !b.request.Resume:
		return "", nil
	}
	name, err := b.Facts.ChangedConfig(task.Result.Config)
	if name == "" || err != nil {
		return "", err
	}
	return "ConfigMap " + name + " changed", nil
}

// uncheckedProgress says why an unfinished task must not go on from its saved files, or "" if it may. An edit can make
// a step a check, which must judge its input, or an effect, which must not act on a shell's files that no check has seen.
func (b *builder) uncheckedProgress(step *graph.Step, task *record.Task) string {
	switch {
	case step.Check != nil && cmp.Or(task.NextFiles, task.Saved) != nil:
		return "it has become a check"
	case step.Effect && task.Kept != nil && len(checks.Passed(b.View, step)) > 0:
		return "it has become an effect after a check"
	default:
		return ""
	}
}

// gathersOtherwise reports whether an edit to an allowFailure changes whether a fan-out's failed items end the group around it.
func (b *builder) gathersOtherwise(step *graph.Step, whole *record.Task) bool {
	if b.SpecAccepted() || whole.ID.Item != "" || whole.Result.Items == nil || step.Scope.Group == nil {
		return false
	}
	l, err := b.Expand.Layout(step)
	return err == nil && b.Expand.GatherOrigin(l) != whole.Result.Origin
}

// staleFailure reports whether a result is a failure that is no longer let pass.
func (b *builder) staleFailure(step *graph.Step, result *record.Result) bool {
	return result.Origin.Phase() == v1alpha1.StepFailed && (!step.AllowFailure || b.request.Fork)
}

// fits reports whether a task's work is what the desired step calls for.
func (b *builder) fits(step *graph.Step, task *record.Task) (bool, error) {
	l, err := b.Expand.Layout(step)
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
		// An unfinished task keeps its history under an edited definition. So it does its saved progress, unless
		// it has other items before it now.
		return b.Accepted != nil && !slices.ContainsFunc(b.Changed(step.Name), func(field string) bool {
			return field == "forEach.sequential" || (step.Chained() && strings.HasPrefix(field, "forEach."))
		}), nil
	case task.ID.Item != "":
		return false, nil
	case l.Skip:
		return step.SkipKey(l.Basis) == recorded, nil
	default:
		key, done := b.Expand.GatherKey(l)
		return done && key == recorded, nil
	}
}
