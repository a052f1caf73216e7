package engine

import (
	"slices"
	"strings"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// A pass is evidence about the files that the check saw, and about no others. Before an effect and
// at the end of the run, a check whose files have changed runs again. That invalidates nothing.

// proveEnd has every check stand for the merge of all branches.
func (d *decision) proveEnd() {
	end := d.accepted.End
	if len(d.passedChecks(end)) == 0 {
		d.proven = true
		return
	}
	l, err := d.layout(d.accepted, end)
	if err == nil {
		err = d.findInput(l)
	}
	if err != nil {
		d.stumble(record.TaskID{}, err)
		return
	}
	d.final, d.proven = l.input, d.prove(end, *l.input)
}

// passedChecks returns the checks before a step that have passed.
func (d *decision) passedChecks(before *graph.Step) []*graph.Step {
	return slices.DeleteFunc(slices.Clone(d.accepted.Judges), func(judge *graph.Step) bool {
		result := d.state.Result(judge.Name)
		return judge.Check == nil || !before.After(judge) || result == nil || result.Origin == v1alpha1.OriginSkipped
	})
}

// prove reports whether each check before a step has passed on these files, and starts those that have not.
func (d *decision) prove(step *graph.Step, files content.Ref) bool {
	proven, known := d.proofs[step]
	if known {
		return proven
	}
	proven = true
	for _, check := range d.passedChecks(step) {
		stands, err := d.proveCheck(check, files)
		if err != nil {
			d.stumble(record.TaskID{Step: check.Name}, err)
		}
		proven = proven && stands
	}
	d.proofs[step] = proven
	return proven
}

func (d *decision) proveCheck(check *graph.Step, files content.Ref) (bool, error) {
	l, err := d.layout(d.accepted, check)
	if err != nil {
		return false, err
	}
	stands, firstJob, room := true, len(d.jobs), d.room(check)
	for _, unit := range l.units {
		if recheck := d.state.Task(unit.id.As(record.RoleRecheck)); refused(recheck) {
			if now, err := d.afterRefusal(l, unit, recheck); err != nil {
				return false, err
			} else if now.hold != nil {
				return false, now.hold
			}
		}
		task := d.state.Task(unit.id)
		gap, err := d.gap(check, task.Result, files)
		if err == nil && (gap.Count > 0 || task.Review.Refusal != nil) {
			stands, err = false, d.recheck(l, unit, files, room > len(d.jobs)-firstJob)
		}
		if err != nil {
			return false, err
		}
	}
	return stands, nil
}

func (d *decision) recheck(l *layout, u *unit, files content.Ref, hasRoom bool) error {
	task := d.state.Task(u.id.As(record.RoleRecheck))
	if d.suspended(l.step.Name) {
		return stopped()
	}
	if task.Running() || task.Superseded != nil || d.state.StepPause(l.step.Name) != nil || d.hasJob(task.ID) {
		return nil
	}
	if task.Unanswered() {
		if now := d.afterAttempt(l.step, task); now.hold != nil {
			return now.hold
		} else if !now.ready {
			return nil
		}
	}
	key, err := d.key(l, u)
	if err != nil || !hasRoom {
		return err
	}
	return d.addJob(l.step, record.Started{Task: task.ID, Key: key, Input: files, Files: files})
}

// releaseRechecks stops rechecks and forgets how they ended, because the files that they were about are being made anew.
func (d *decision) releaseRechecks() {
	if d.accepted == nil {
		return
	}
	for _, attempt := range d.state.Running {
		if attempt.Task.Role == record.RoleRecheck && !attempt.Stopping {
			d.emit(&record.Stopping{Attempt: attempt.ID})
		}
	}
	for _, check := range d.accepted.Judges {
		ended := d.tasksOf(check.Name, func(task *record.Task) bool { return task.ID.Role == record.RoleRecheck && task.Unanswered() })
		if len(ended) > 0 {
			d.unpause(d.state.StepPause(check.Name))
			d.emit(&record.Released{Step: check.Name, Tasks: ended})
		}
	}
}

// gap returns how files differ from those that a check passed on. It is empty if they are among them.
func (d *decision) gap(check *graph.Step, pass *record.Result, files content.Ref) (Difference, error) {
	var difference Difference
	for _, judged := range append([]content.Ref{pass.Input}, pass.Rechecked...) {
		var err error
		if difference, err = d.compare(judged, files, check.Check.Paths); err != nil || difference.Count == 0 {
			return Difference{}, err
		}
	}
	return difference, nil
}

func (d *decision) compare(from, to content.Ref, patterns []string) (Difference, error) {
	comparison := Comparison{From: from, To: to, scope: strings.Join(append([]string{""}, patterns...), "\x00")}
	if difference, known := d.differences[comparison]; known || from == to {
		return difference, nil
	}
	difference, err := lookUpStored(d.facts.Comparisons, &d.Wants.Comparisons, comparison, true)
	if err == nil {
		d.differences[comparison] = difference
	}
	return difference, err
}

// gaps returns the checks whose passes are not about the latest files below them.
func (d *decision) gaps() []v1alpha1.Gap {
	if !d.accepted.Runnable() || d.state.Outcome != nil {
		return nil
	}
	var gaps []v1alpha1.Gap
	for _, check := range d.passedChecks(d.accepted.End) {
		if gap := d.widestGap(check); gap.Count > 0 && len(gaps) < maxGaps {
			gaps = append(gaps, v1alpha1.Gap{Check: check.Name, Paths: gap.Paths, PathCount: count32(gap.Count)})
		}
	}
	return gaps
}

func (d *decision) widestGap(check *graph.Step) Difference {
	var widest Difference
	for _, files := range d.latestBelow(check) {
		for _, task := range d.state.Step(check.Name).Tasks {
			if task.ID.Role != record.RoleStep || task.Result == nil || (check.ForEach != nil && task.ID.Item == "") {
				continue
			}
			// What a comparison lacks it has asked for, and damage stops the run where it matters.
			if gap, _ := d.gap(check, task.Result, files); gap.Count > widest.Count {
				widest = gap
			}
		}
	}
	return widest
}

// latestBelow returns the files of the last finished steps on the branches below a step.
func (d *decision) latestBelow(step *graph.Step) []content.Ref {
	if d.final != nil {
		return []content.Ref{*d.final}
	}
	var latest []content.Ref
	followed := map[*graph.Step]bool{}
	for _, below := range slices.Backward(d.accepted.Steps) {
		result := d.state.Result(below.Name)
		if result == nil || !below.After(step) {
			continue
		}
		for _, need := range below.Needs {
			followed[need] = true
		}
		if !followed[below] {
			latest = append(latest, result.Files)
		}
	}
	return latest
}
