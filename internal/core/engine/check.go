package engine

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// refuses reports whether a report is a check's verdict against the files. A crash, a timeout or a
// missing program is a fault, and no verdict.
func (d *decision) refuses(attempt *record.Attempt, report *protocol.Report) bool {
	step, role := d.accepted.Step(attempt.Task.Step), attempt.Task.Role
	if step == nil || step.Check == nil || (role != record.RoleStep && role != record.RoleRecheck) {
		return false
	}
	if report.Outcome == protocol.Failed {
		return report.ExitCode < protocol.ExitNotExecutable && report.ExitCode != protocol.ExitPause
	}
	// A script that reports a finding and forgets to fail has still found something.
	return len(report.Findings) > 0 && (report.Outcome == protocol.Succeeded || report.Outcome == protocol.BadOutputs)
}

// refused reports whether a task's last attempt was a refusal that nothing has answered.
func refused(task *record.Task) bool {
	return task.Unanswered() && task.Last.End.Reason == v1alpha1.ReasonCheckRefused
}

// refusing reports whether a step has refused and not passed since.
func (d *decision) refusing(step string) bool {
	return slices.ContainsFunc(d.state.Step(step).Tasks, func(task *record.Task) bool { return task.Review.Refusal != nil })
}

// hasJudged reports whether a check or an ask can no longer be skipped. Its condition may read what a fixer
// writes, and that must be no way past it.
func (d *decision) hasJudged(step string) bool {
	return d.refusing(step) || d.state.Step(step).RefusedInParent || slices.ContainsFunc(d.state.Step(step).Tasks, func(task *record.Task) bool {
		return task.ID.Role == record.RoleStep && task.Result != nil && task.Result.Origin != v1alpha1.OriginSkipped
	})
}

// vanishedRefusals returns a hold if a check's list no longer has items that it refused. A fixer can
// write that list, so only a person may let them go.
func (d *decision) vanishedRefusals(l *layout) *hold {
	var items []string
	for _, task := range d.state.Step(l.step.Name).Tasks {
		if task.Review.Refusal != nil && task.ID.Item != "" && l.byItem[task.ID.Item] == nil {
			items = append(items, task.ID.Item)
		}
	}
	if len(items) == 0 {
		return nil
	}
	return &hold{reason: v1alpha1.ReasonCheckRefused, options: items, cause: "has refused items that its list no longer has: " + list(items)}
}

// afterRefusal says what follows a refusal by a check or its recheck: a pass if all is deferred, a
// fix round, or a pause.
func (d *decision) afterRefusal(l *layout, u *unit, task *record.Task) (standing, error) {
	review := &d.state.Task(u.id).Review
	if len(review.Outstanding()) == 0 {
		last := task.Last
		d.emit(&record.Resolved{
			Task: task.ID, Origin: v1alpha1.OriginDeferred, Key: last.Key, Basis: last.Basis, Input: last.Input, Files: last.Input, Outputs: last.End.Outputs,
		})
		return standing{}, nil
	}
	held := d.withoutRound(l.step, task)
	if held == nil {
		return d.awaitFix(l, task), nil
	}
	if d.replayDeferral(u.id) {
		return d.afterRefusal(l, u, task)
	}
	return standing{hold: held}, nil
}

// withoutRound returns the hold of a check's refusal that no fix round will follow, or nil if one will.
func (d *decision) withoutRound(step *graph.Step, task *record.Task) *hold {
	review := &d.state.Task(task.ID.As(record.RoleStep)).Review
	outstanding := review.Outstanding()
	outside := slices.IndexFunc(outstanding, func(f *record.Finding) bool { return f.Fix != "" && !d.canFix(step, f.Fix) })
	switch repeats := review.Refusal.Fingerprint != "" && slices.Contains(review.Seen, review.Refusal.Fingerprint); {
	case task.ID.Role == record.RoleRecheck:
		return d.stuck(review, v1alpha1.ReasonCheckRefused, "refuses the files as later steps have changed them")
	case outside >= 0:
		return d.stuck(review, v1alpha1.ReasonDecisionRequired, fmt.Sprintf(
			"refuses, and finding %s is for step %q, which is not in its fix", outstanding[outside].ID, clip(outstanding[outside].Fix, maxCause/4)))
	case len(step.Check.Fix) == 0:
		return d.stuck(review, v1alpha1.ReasonCheckRefused, "refuses")
	case repeats:
		return d.stuck(review, v1alpha1.ReasonNoProgress, fmt.Sprintf("refuses as it has before, after %s", count(review.Rounds, "fix round")))
	case review.Rounds >= step.Check.Rounds:
		return d.stuck(review, v1alpha1.ReasonCheckRefused, fmt.Sprintf("refuses after %s", count(review.Rounds, "fix round")))
	default:
		return nil
	}
}

// stuck returns the hold of a refusal that no round will answer.
func (d *decision) stuck(review *record.Review, reason v1alpha1.Reason, cause string) *hold {
	outstanding := review.Outstanding()
	held := &hold{reason: reason, cause: cause, details: tellFindings(outstanding)}
	if !slices.ContainsFunc(outstanding, func(finding *record.Finding) bool { return !finding.Deferrable }) {
		held.reason, held.cause = v1alpha1.ReasonDecisionRequired, cause+", and all that it finds can be deferred"
	}
	if log := d.state.Attempts[review.Refusal.Attempt].End.LogTail; len(outstanding) == 1 && outstanding[0].Message == log {
		held.details, held.logTail = "", log
	}
	return held
}

// planOverrides notes each way in which a plan would get past a check that refuses.
func (d *decision) planOverrides(p *plan, request redo) error {
	if d.accepted == nil {
		return nil
	}
	for _, check := range d.accepted.Judges {
		if check.Check == nil || !d.refusing(check.Name) {
			continue
		}
		how, err := d.override(check, request)
		if err != nil {
			return err
		}
		if how == "" {
			continue
		}
		p.overrides = append(p.overrides, fmt.Sprintf("%s (%s)", check.Name, how))
		if after := d.desired.Step(check.Name); after == nil || after.Check == nil || slices.Contains(d.changed(check.Name), graph.FieldWhen) {
			if p.byName[check.Name] == nil {
				p.byName[check.Name] = &stepPlan{name: check.Name, removed: true}
				p.steps = append(p.steps, p.byName[check.Name])
			}
			planned := p.byName[check.Name]
			planned.discardAll, planned.dismiss, planned.cause = true, true, how
		}
	}
	return nil
}

func (d *decision) override(check *graph.Step, request redo) (string, error) {
	after := d.desired.Step(check.Name)
	if after == nil {
		return "it is no longer in the spec", nil
	}
	if fields := d.changed(check.Name); len(fields) > 0 {
		return list(fields) + " changed", nil
	}
	for _, step := range d.desired.Steps {
		before := d.accepted.Step(step.Name)
		waited := before != nil && before.After(check)
		newEffect := step.Effect && (before == nil || !before.Effect) && !after.After(step)
		if (waited || newEffect) && !step.After(after) {
			return step.Name + " would not wait for it", nil
		}
		if waited && before.Effect && !step.Effect {
			return step.Name + " would no longer be an effect", nil
		}
	}
	for _, task := range d.state.Step(check.Name).Tasks {
		if refusal := task.Review.Refusal; refusal != nil && refusal.Attempt != 0 && request.resume {
			if name, err := d.changedConfig(d.state.Attempts[refusal.Attempt].Config); name != "" || err != nil {
				return "ConfigMap " + name + " changed", err
			}
		}
	}
	return "", nil
}
