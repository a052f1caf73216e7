package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// maxContextNotes is how many of the latest notes an attempt is given.
const maxContextNotes = 200

var errWithdrawn = errors.New("the attempt is no longer wanted")

// assignment tells a runner what a running attempt is to do.
func (d *decision) assignment(attempt *record.Attempt) (*protocol.Assignment, error) {
	step, g := d.stepOf(attempt)
	if !g.Runnable() || step == nil || step.Shape == nil || attempt.Superseded || d.stopping(attempt) {
		return nil, errWithdrawn
	}
	assignment := &protocol.Assignment{
		Attempt: attempt.ID, Title: titleOf(attempt),
		Env: step.Env, Launch: step.Launch, Timeout: step.Timeout, LastInPod: !step.Shape.Reusable,
		Files: attempt.Files, Exclude: d.accepted.Exclude, SizeLimit: d.accepted.SizeLimit,
		Context: d.context(attempt), Git: g.Git,
	}
	if record.IsHelper(step.Name) {
		assignment.Script, assignment.Command = step.Script, step.Command
		if attempt.Task.Role == record.RoleHook {
			for _, binding := range g.Hook(attempt.Task.Step).With {
				d.markSecretInput(assignment, binding, nil)
			}
		}
		return assignment, d.assignHelper(assignment, attempt)
	}
	switch attempt.Task.Role {
	case record.RoleProbe:
		assignment.Requires, assignment.DiscardFiles = step.Requires, true
		return assignment, nil
	case record.RoleConfirm:
		doubt := d.state.Task(attempt.Task.As(record.RoleStep)).PossibleEffect
		if doubt == nil {
			return nil, errWithdrawn
		}
		assignment.Script, assignment.DiscardFiles, assignment.CaptureLastLine = step.Confirm, true, true
		assignment.IdempotencyKey, assignment.Context.Last = d.idempotencyKey(doubt), lastAttempt(doubt)
	default:
		assignment.Script, assignment.Command, assignment.Outputs = step.Script, step.Command, step.Outputs
		assignment.ImageEntrypoint, assignment.IdempotencyKey = step.ImageEntrypoint, d.idempotencyKey(attempt)
		assignment.Baseline, assignment.MustChange = d.baseline(step, attempt.Input), step.MustChange
		if step.Check != nil {
			assignment.Check, assignment.DiscardFiles = &step.Check.Check, true
		}
	}
	return assignment, d.assignInputs(assignment, step, attempt.Task.Item)
}

func titleOf(attempt *record.Attempt) string {
	return fmt.Sprintf("%s, attempt %d", attempt.Task, attempt.Number)
}

// stopping reports whether an attempt is to be cut short.
func (d *decision) stopping(attempt *record.Attempt) bool {
	return attempt.Stopping || (d.abandoned() && !attempt.Task.Role.Background())
}

// assignInputs gives an assignment the step's `with` values, and says which of them are secret.
func (d *decision) assignInputs(assignment *protocol.Assignment, step *graph.Step, item string) error {
	l, err := d.layout(d.accepted, step)
	if err != nil {
		return err
	}
	if l.byItem[item] == nil {
		return errWithdrawn
	}
	var secret []graph.Binding
	if assignment.Inputs, secret, err = d.renderWith(l, l.byItem[item]); err != nil {
		return err
	}
	var items *expr.Expr
	if step.ForEach != nil {
		items = step.ForEach.Items
	}
	for _, binding := range secret {
		d.markSecretInput(assignment, binding, items)
	}
	return nil
}

// idempotencyKey is the same for all attempts of a task's round, and for no others anywhere.
func (d *decision) idempotencyKey(attempt *record.Attempt) string {
	return string(content.Sum(fmt.Appendf(nil, "%s %s %d", cmp.Or(attempt.FirstOwner, d.state.FirstOwner), attempt.Task, attempt.Round))[:32])
}

func (d *decision) context(attempt *record.Attempt) protocol.Context {
	previous := attempt.Previous
	if previous != nil && previous.End.Reason == "" {
		previous = nil // as when a check is asked about other files
	}
	return protocol.Context{
		Run: d.object.Name, Step: attempt.Task.Step, Item: attempt.Task.Item, Attempt: attempt.Number,
		Last:  lastAttempt(previous),
		Notes: d.state.Notes[max(0, len(d.state.Notes)-maxContextNotes):],
		Round: d.state.Step(attempt.Task.Step).Rounds, Findings: d.findingsFor(attempt.Task),
	}
}

func lastAttempt(attempt *record.Attempt) *protocol.LastAttempt {
	if attempt == nil || attempt.End == nil {
		return nil
	}
	ending := attempt.End
	return &protocol.LastAttempt{Error: ending.Message, ExitCode: ending.ExitCode, LogTail: ending.LogTail, Outputs: ending.Outputs}
}
