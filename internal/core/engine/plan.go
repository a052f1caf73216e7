package engine

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// The options without which a resume is refused.
const (
	optionAdopt = "adopt"
	optionFresh = "fresh"
)

// redo is what a resume asks to have run again. The zero redo judges an edit by itself.
type redo struct {
	// resume also compares the ConfigMaps that results read.
	resume bool
	fresh  bool
	from   string
	// ask and fixer name the question whose answer sends work back, and the step that it goes to.
	ask, fixer string
	// fork plans another run, which reuses no failure.
	fork bool
}

// plan says which work stands under the desired spec. The preview in status, the judgement of an
// edit and the effect of a resume are all this one thing.
type plan struct {
	// steps holds the desired graph's, then those that have work and are no longer in it.
	steps  []*stepPlan
	byName map[string]*stepPlan
	// overrides tells how it would get past checks that refuse.
	overrides []string
	// requires is the option that a resume needs to carry the plan out, if any.
	requires string
}

type stepPlan struct {
	name    string
	removed bool
	// stands says that the step's result is reused.
	stands bool
	// cause says why it is not.
	cause string
	// discardAll or discard say which tasks are invalidated, and loses that one of them is
	// finished or running.
	discardAll bool
	discard    []string
	loses      bool
	// asked says that the resume itself called for that.
	asked bool
	// dismiss says that the step will no longer judge what it has found.
	dismiss     bool
	reusedItems int32
}

func (d *decision) plan(request redo) (*plan, error) {
	if known := d.plans[request]; known != nil {
		return known, nil
	}
	p := &plan{byName: make(map[string]*stepPlan, len(d.desired.Steps))}
	inputsChanged := d.accepted != nil && d.accepted.InputsDigest != d.desired.InputsDigest && d.state.HasWork()
	for _, step := range d.desired.Steps {
		planned := &stepPlan{name: step.Name}
		from := d.desired.Step(request.from)
		switch {
		case request.fresh:
			d.discardStep(planned, "the run starts fresh")
		case inputsChanged:
			d.discardStep(planned, "spec.inputs changed")
		case from != nil && (step == from || step.After(from)):
			d.discardStep(planned, "the resume is from "+from.Name)
			planned.asked = true
		default:
			if err := d.planStep(p, planned, step, request); err != nil {
				return nil, err
			}
		}
		p.steps, p.byName[step.Name] = append(p.steps, planned), planned
	}
	if request.resume && !request.fork {
		d.planFixRounds(p, request)
	}
	d.planRemovals(p)
	if err := d.planOverrides(p, request); err != nil {
		return nil, err
	}
	reopens := d.state.Outcome != nil && slices.ContainsFunc(p.steps, func(s *stepPlan) bool { return !s.stands && !s.asked })
	switch {
	case inputsChanged && !request.fresh:
		p.requires = optionFresh
	case len(p.overrides) > 0:
		p.requires = optionAdopt
	case request.fresh:
	case reopens || slices.ContainsFunc(p.steps, func(s *stepPlan) bool { return s.loses && !s.asked }):
		p.requires = optionAdopt
	}
	if d.plans == nil {
		d.plans = map[redo]*plan{}
	}
	d.plans[request] = p
	return p, nil
}

func (d *decision) planRemovals(p *plan) {
	if d.desired == d.accepted {
		return
	}
	names := slices.Collect(maps.Keys(d.state.Steps))
	for _, pause := range d.state.Pauses {
		names = append(names, pause.Step)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if name == "" || record.IsHelper(name) || p.byName[name] != nil {
			continue
		}
		planned := &stepPlan{name: name, removed: true}
		if d.discardStep(planned, "it is no longer in the spec"); planned.discardAll {
			p.steps, p.byName[name] = append(p.steps, planned), planned
		}
	}
}

// discardStep plans to invalidate whatever a step has.
func (d *decision) discardStep(planned *stepPlan, cause string) {
	history := d.state.Step(planned.name)
	planned.cause = cause
	planned.discardAll = d.state.StepPause(planned.name) != nil || len(history.Prefer) > 0 || history.Fix != nil
	for _, task := range history.Tasks {
		planned.discardAll = planned.discardAll || task.Progress != record.Progress{}
		planned.loses = planned.loses || isWork(task)
	}
}

// isWork reports whether invalidating a task would throw finished or running work away.
func isWork(task *record.Task) bool {
	return task.ID.Role == record.RoleStep && (task.Result != nil || task.Running())
}

func (d *decision) planStep(p *plan, planned *stepPlan, step *graph.Step, request redo) error {
	edit := ""
	if d.accepted.Step(step.Name) == nil && d.accepted != nil {
		edit = "it is new"
	} else if fields := d.changed(step.Name); len(fields) > 0 {
		edit = list(fields) + " changed"
	}
	if edit != "" && d.state.Task(record.TaskID{Step: step.Name}).Supplied != nil {
		d.discardStep(planned, edit) // what was supplied stood for the step as it was
		return nil
	}
	i := slices.IndexFunc(step.Needs, func(need *graph.Step) bool { return !p.byName[need.Name].stands })
	if i < 0 {
		return d.planTasks(planned, step, edit, request)
	}
	planned.cause = cmp.Or(edit, "it has not started")
	if before := d.accepted.Step(step.Name); before != nil {
		if _, reached := d.basis(before); !reached {
			return nil
		}
	}
	d.discardStep(planned, cmp.Or(edit, "it comes after "+step.Needs[i].Name+", which runs again"))
	return nil
}

// planTasks plans a step whose dependencies all stand. edit tells how the spec changes it, if it does.
func (d *decision) planTasks(planned *stepPlan, step *graph.Step, edit string, request redo) error {
	// An answer is to the question that was put, and saved progress belongs with the files it was made on.
	if (step.Ask != nil && edit != "" && d.state.Result(step.Name) == nil) || slices.Contains(d.changed(step.Name), graph.FieldNeeds) {
		d.discardStep(planned, edit)
		return nil
	}
	for _, task := range d.state.Step(step.Name).Tasks {
		// A resume may release a task that its own edit discards. That leaves nothing to discard again.
		if task.ID.Role != record.RoleStep || task.Progress == (record.Progress{Released: task.Released}) {
			continue
		}
		cause, err := d.staleness(step, task, edit, request)
		switch {
		case err != nil:
			return err
		case cause != "":
			planned.discard = append(planned.discard, task.ID.Item)
			planned.cause, planned.loses = cmp.Or(planned.cause, cause), planned.loses || isWork(task)
		case task.Result != nil && task.ID.Item != "":
			planned.reusedItems++
		}
	}
	finished := d.state.Result(step.Name) != nil
	switch {
	case len(planned.discard) == 0:
		planned.stands, planned.cause = finished, d.unfinished(step.Name, edit)
	case step.ForEach == nil:
		d.discardStep(planned, planned.cause)
	case finished && !slices.Contains(planned.discard, ""):
		planned.discard = append(planned.discard, "")
	}
	return nil
}

func (d *decision) unfinished(step, edit string) string {
	cause := "it has not finished"
	if pause := d.state.StepPause(step); pause != nil {
		cause = "it is paused (" + string(pause.Reason) + ")"
	} else if len(d.state.Step(step).Attempts) == 0 {
		cause = "it has not started"
	}
	return strings.TrimSuffix(cause+"; "+edit, "; ")
}

// staleness says why a task's work does not stand, or nothing if it does.
func (d *decision) staleness(step *graph.Step, task *record.Task, edit string, request redo) (string, error) {
	if edit != "" || d.accepted == nil {
		if fits, err := d.fits(step, task); errors.Is(err, errWanted) {
			return "", err
		} else if !fits {
			return cmp.Or(edit, "it changed"), nil
		}
	}
	result := task.Result
	if result == nil {
		return "", nil
	}
	if result.Origin.Phase() == v1alpha1.StepFailed && (!step.AllowFailure || request.fork) {
		return "it failed, and allowFailure is no longer set", nil
	}
	if !request.resume {
		return "", nil
	}
	name, err := d.changedConfig(result.Config)
	if name == "" || err != nil {
		return "", err
	}
	return "ConfigMap " + name + " changed", nil
}

// fits reports whether a task's work is what the desired step calls for.
func (d *decision) fits(step *graph.Step, task *record.Task) (bool, error) {
	l, err := d.layout(d.desired, step)
	if err != nil {
		return false, err
	}
	var recorded graph.Key
	if task.Result != nil {
		recorded = task.Result.Key
	} else if task.Running() {
		recorded = task.Last.Key
	}
	u := l.byItem[task.ID.Item]
	switch {
	case u != nil && recorded != "":
		key, err := d.key(l, u)
		return key == recorded, err
	case u != nil:
		// An unfinished task keeps its history and its saved progress under an edited definition.
		return d.accepted != nil, nil
	case task.ID.Item != "":
		return false, nil
	case l.skip:
		return step.SkipKey(l.basis) == recorded, nil
	default:
		key, done := d.gatherKey(l)
		return done && key == recorded, nil
	}
}
