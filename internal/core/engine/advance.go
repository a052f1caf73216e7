package engine

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// advance takes every step as far as it can go without a runner, and lists the jobs that need one.
func (d *decision) advance() {
	if d.abandoned() || d.unclaimed() {
		return
	}
	d.suspend()
	if !d.accepted.Runnable() || d.awaitsParent() {
		return
	}
	d.watchAnchors()
	// Whatever holds the steps, the anchors are read: a resume may be waiting for that.
	reads := d.jobs
	for again := true; again; again = d.sendBack() {
		d.jobs, d.waits, d.refusals, d.proofs = nil, nil, nil, map[*graph.Step]bool{}
		d.advanceSteps()
	}
	if d.anchorDue {
		d.jobs = reads
		d.watchAnchors()
		reads = d.jobs
	}
	d.checkBudget()
	if d.halted() {
		d.jobs, d.waits, d.coming = nil, nil, nil
	}
	d.jobs = append(reads, d.jobs...)
}

func (d *decision) advanceSteps() {
	probed := d.probe()
	for _, step := range d.accepted.Steps {
		if d.state.Result(step.Name) != nil {
			continue
		}
		if _, reached := d.basis(step); reached && probed {
			d.advanceStep(step)
		} else if step.Shape != nil {
			d.coming[step.Shape.ID] = true
		}
	}
	if _, ended := d.basis(d.accepted.End); ended && d.state.Outcome == nil {
		d.proveEnd()
	}
}

func (d *decision) advanceStep(step *graph.Step) {
	whole := record.TaskID{Step: step.Name}
	if d.suspended(step.Name) {
		d.stumble(whole, stopped())
	}
	if step.Check != nil && len(step.Check.Fix) > 0 {
		d.coming[d.accepted.Step(step.Check.Fix[0]).Shape.ID] = true
	}
	// A step that a waiting edit changes would only make work for that edit to discard.
	still := d.state.StepPause(step.Name) != nil || d.edited(step.Name)
	l, err := d.layout(d.accepted, step)
	if err == nil {
		d.sortUnits(l)
		defer d.countItems(l)
	}
	if err == nil && !still {
		err = d.findInput(l)
	}
	switch {
	case err != nil && still:
	case err != nil:
		d.stumble(whole, err)
	case still:
		d.pauseEdited(l)
	case l.skip:
		d.emit(&record.Resolved{Task: whole, Origin: v1alpha1.OriginSkipped, Key: step.SkipKey(l.basis), Basis: l.parents, Input: *l.input, Files: *l.input})
	default:
		d.advanceUnits(l)
	}
}

// pauseEdited pauses a step that failed while an edit to it was waiting.
func (d *decision) pauseEdited(l *layout) {
	for _, unit := range l.begun {
		task := d.state.Task(unit.id)
		if task.Unanswered() && task.PossibleEffect == nil && !refused(task) {
			if held := d.afterAttempt(l.step, task).hold; held != nil {
				d.stumble(unit.id, held)
			}
		}
	}
}

// standing is where a task stands. With none of its fields set, it is done.
type standing struct {
	// busy says that it runs, or will go on by itself.
	busy  bool
	ready bool
	hold  *hold
}

func (d *decision) advanceUnits(l *layout) {
	var held []heldUnit
	firstJob, room := len(d.jobs), d.room(l.step)
	// An item that gets its result without a pod takes no room, so the next one is offered in its place.
	goOn, places := false, max(1, room)
	for i := 0; i < len(l.begun)+len(l.untouched) && places > 0; i++ {
		unit := l.unfinished(i)
		now, err := d.advanceUnit(l, unit, room > len(d.jobs)-firstJob)
		// The other items say what they want too, so that a long fan-out is not decided once for each.
		if errors.Is(err, errWanted) && !d.facts.Exhausted && d.replays(l.step, unit.id) {
			goOn = true
		} else if err != nil {
			d.dropJobs(l.step)
			d.stumble(unit.id, err)
			return
		}
		if now.hold != nil {
			held = append(held, heldUnit{unit.id, now.hold})
		}
		if i >= len(l.begun) && now != (standing{}) {
			places--
		}
		goOn = goOn || now.busy || now.ready
	}
	goOn = goOn || l.offered < len(l.untouched)
	d.pauseHeld(l, held, goOn)
	switch {
	case d.state.StepPause(l.step.Name) != nil:
		d.dropJobs(l.step)
	case !goOn && len(held) == 0 && l.step.ForEach != nil:
		if err := d.gather(l); err != nil {
			d.stumble(record.TaskID{Step: l.step.Name}, err)
		}
	}
}

func (d *decision) hasJob(id record.TaskID) bool {
	return slices.ContainsFunc(d.jobs, func(j *job) bool { return j.start.Task == id })
}

func (d *decision) dropJobs(step *graph.Step) {
	d.jobs = slices.DeleteFunc(d.jobs, func(j *job) bool { return j.step == step })
}

// room returns how many more attempts of a step may start, by its own limit and the run's.
func (d *decision) room(step *graph.Step) int {
	room := cmp.Or(d.accepted.Parallelism, math.MaxInt32) - d.state.Foreground - len(d.jobs)
	if step.ForEach == nil {
		return room
	}
	own := step.ForEach.Parallelism
	for _, attempt := range d.state.Running {
		if attempt.Task.Step == step.Name {
			own--
		}
	}
	return min(room, own)
}

func (d *decision) advanceUnit(l *layout, u *unit, hasRoom bool) (standing, error) {
	task := d.state.Task(u.id)
	switch {
	case task.Result != nil:
		return standing{}, nil
	case task.Running() || d.awaitsSuperseded(task):
		return standing{busy: true}, nil
	case task.Supplied != nil:
		return standing{}, d.resolveSupplied(l, u, task)
	case d.replays(l.step, u.id):
		return standing{}, d.replay(l, u)
	case l.step.Ask != nil:
		return d.ask(l, u)
	case refused(task) && l.step.Check != nil:
		return d.afterRefusal(l, u, task)
	case task.Review.Fixing && task.Last == nil:
		if held, err := d.futileFix(l, u); held != nil || err != nil {
			return standing{hold: held}, err
		}
	}
	now := standing{ready: true}
	if task.PossibleEffect != nil {
		var err error
		if now, err = d.settleEffect(l, u, hasRoom); err != nil {
			return now, err
		}
	}
	if now.ready && task.Unanswered() {
		now = d.afterAttempt(l.step, task)
	}
	if now.hold != nil && now.hold.reason == v1alpha1.ReasonStepFailed && l.step.AllowFailure && !task.Last.End.Unsaved {
		return standing{}, d.resolve(l, u, record.Supplied{Origin: v1alpha1.OriginFailed}, nil)
	}
	if now.ready || now.busy {
		d.coming[l.step.Shape.ID] = true
	}
	if !now.ready || !hasRoom || d.awaitsOldPod(task) {
		return now, nil
	}
	return now, d.addUnit(l, u, *cmp.Or(task.NextFiles, l.input))
}

// addUnit makes a job of a unit that is ready, unless it is an effect whose files are yet to be checked.
func (d *decision) addUnit(l *layout, u *unit, files content.Ref) error {
	key, err := d.key(l, u)
	if err != nil || (l.step.Effect && (!d.prove(l.step, *l.input) || !d.anchorsCompared(l))) {
		return err
	}
	return d.addJob(l.step, record.Started{Task: u.id, Key: key, Basis: l.parents, Input: *l.input, Files: files, Effect: l.step.Effect})
}

// resolveSupplied lays any files that came with a result over those that the next attempt would have had.
func (d *decision) resolveSupplied(l *layout, u *unit, task *record.Task) error {
	files, err := d.rebase(l, u.id, *cmp.Or(task.NextFiles, l.input), content.Ref{}, task.Supplied.Files, true)
	if err != nil {
		return err
	}
	return d.resolve(l, u, *task.Supplied, &files)
}

// resolve gives a unit a result that no attempt's success did. Without files, its input passes through.
func (d *decision) resolve(l *layout, u *unit, result record.Supplied, files *content.Ref) error {
	key, err := d.key(l, u)
	if err != nil {
		return err
	}
	d.emit(&record.Resolved{
		Task: u.id, Origin: result.Origin, Key: key, Basis: l.parents, Input: *l.input, Files: *cmp.Or(files, l.input),
		Outputs: result.Outputs, Source: result.Source,
	})
	return nil
}

// awaitsSuperseded reports whether an invalidated task has to wait for discarded attempts to end.
func (d *decision) awaitsSuperseded(task *record.Task) bool {
	return task.Round > 0 && task.Last == nil &&
		slices.ContainsFunc(d.state.Running, func(attempt *record.Attempt) bool { return attempt.Superseded })
}

func (d *decision) countItems(l *layout) {
	if l.step.ForEach == nil {
		return
	}
	counts := &v1alpha1.ItemCounts{Total: count32(len(l.units)), Done: count32(len(l.units) - len(l.begun) - len(l.untouched))}
	for _, unit := range slices.Concat(l.begun, l.untouched[:l.offered]) {
		switch task := d.state.Task(unit.id); {
		case task.Result != nil:
			counts.Done++
		case task.Running():
			counts.Running++
		case task.Unanswered():
			counts.Failed++
		}
	}
	d.counts[l.step.Name] = counts
}
