package supply

import (
	"cmp"
	"errors"

	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/debug"
	"github.com/reprise-dev/reprise/internal/core/engine/effects"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/engine/hooks"
	"github.com/reprise-dev/reprise/internal/core/engine/lifecycle"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// maxContextNotes is how many of the latest notes an attempt is given.
const maxContextNotes = 200

var errWithdrawn = errors.New("the attempt is no longer wanted")

// assigner writes the assignment of one running attempt.
type assigner struct {
	*run.View
	attempt *record.Attempt
	step    *graph.Step
	to      *protocol.Assignment
}

// assigners completes an assignment for each role.
var assigners = map[record.Role]func(assigner) error{
	record.RoleStep:    assigner.work,
	record.RoleRecheck: assigner.work,
	record.RoleProbe:   assigner.probe,
	record.RoleImage:   assigner.image,
	record.RoleConfirm: assigner.confirm,
	record.RoleRead:    assigner.read,
	record.RoleSync:    assigner.helper,
	record.RolePurge:   assigner.helper,
	record.RoleHook:    assigner.hook,
}

// assign tells a runner what a running attempt is to do.
func assign(v *run.View, attempt *record.Attempt) (*protocol.Assignment, error) {
	if shell := v.State.ShellOf(attempt.Task); shell != nil {
		return assignShell(v, shell, attempt)
	}
	step, g := v.StepOf(attempt)
	if !g.Runnable() || step == nil || step.Shape == nil || attempt.Superseded || attempt.Stopping || (v.State.Abandoned() && !attempt.Task.Background()) {
		return nil, errWithdrawn
	}
	step, err := v.SettingsOf(step, attempt)
	if err != nil {
		return nil, err
	}
	assignment := &protocol.Assignment{
		Attempt: attempt.ID, Title: attempt.Title(), Env: step.Env, Launch: step.Launch, Timeout: step.Timeout, LastInPod: !step.Shape.Reusable,
		Files: attempt.Files, DiscardFiles: !lifecycle.RulesOf(attempt.Task.Role).KeepsFiles, Exclude: v.Accepted.Exclude, SizeLimit: v.Accepted.SizeLimit,
		Context: contextOf(v, attempt), Git: g.Git, Selection: v.SelectionFor(step, &attempt.Started),
	}
	return assignment, assigners[attempt.Task.Role](assigner{v, attempt, step, assignment})
}

// assignShell gives a debug shell what the attempt that it looks into was given.
func assignShell(v *run.View, shell *record.Shell, own *record.Attempt) (*protocol.Assignment, error) {
	if own.Stopping {
		return nil, errWithdrawn
	}
	past, attempt, err := v.AtStartOf(shell.Attempt)
	if err != nil {
		return nil, err
	}
	assignment, err := assign(past, attempt)
	if err == nil {
		debug.Adapt(assignment, shell, own)
	}
	return assignment, err
}

func (a assigner) work() error {
	a.to.Script, a.to.Command, a.to.Outputs, a.to.Reports = a.step.Script, a.step.Command, a.step.Outputs, a.step.Reports
	a.to.ImageEntrypoint, a.to.IdempotencyKey = a.step.ImageEntrypoint, effects.IdempotencyKey(a.State, a.attempt)
	a.to.Baseline, a.to.MustChange = checks.Baseline(a.View, a.step, a.attempt.Input), a.step.MustChange
	a.to.Context.Budget = admit.Remaining(a.View, a.step, a.attempt.Task)
	a.to.LongStep = protocol.LongStep{
		KeepHome: a.step.KeepHome, Home: a.attempt.Home, SaveEvery: a.step.SaveEvery, Usage: a.step.Usage, Allowance: admit.Allowance(a.View, a.step, a.attempt.Task),
	}
	if a.attempt.Caches != nil {
		a.to.Caches = a.step.Caches
	}
	if a.step.Check != nil {
		a.to.Check, a.to.DiscardFiles = &a.step.Check.Check, true
	}
	if a.attempt.Memo != nil {
		a.memoized()
	}
	return a.with()
}

// memoized leaves in the assignment only what the attempt's key covers.
func (a assigner) memoized() {
	a.to.Memoize, a.to.Exclude, a.to.IdempotencyKey = true, a.attempt.Memo.Exclude, ""
	a.to.Context = protocol.Context{Step: a.attempt.Task.Step, Item: a.attempt.Task.Item}
	a.to.Git = &protocol.Git{} // git still has to be told to accept the workspace
}

// image leaves the runner nothing to do. The pod's status tells all that is wanted.
func (a assigner) image() error {
	a.to.Launch = protocol.Launch{}
	return nil
}

func (a assigner) probe() error {
	a.to.Requires = a.step.Requires
	return nil
}

func (a assigner) confirm() error {
	effect := a.State.Task(a.attempt.Task.As(record.RoleStep)).PossibleEffect
	if effect == nil {
		return errWithdrawn
	}
	a.to.Script, a.to.CaptureLastLine = a.step.Confirm, true
	a.to.IdempotencyKey, a.to.Context.Last = effects.IdempotencyKey(a.State, effect), lastAttempt(effect)
	return a.with()
}

func (a assigner) helper() error {
	a.to.Script, a.to.Command, a.to.Baseline, a.to.Inputs = a.step.Script, a.step.Command, a.attempt.Input, map[string][]byte{}
	for name, value := range a.attempt.Given {
		a.to.Inputs[name] = []byte(value)
	}
	return nil
}

func (a assigner) read() error {
	a.to.CaptureAll = true
	return a.helper()
}

func (a assigner) hook() error {
	key, inputs, err := hooks.Delivery(a.View, a.Accepted.Hook(a.attempt.Task.Step))
	err = cmp.Or(err, a.helper())
	a.to.IdempotencyKey = key
	a.give(inputs)
	return err
}

// with gives the assignment the step's `with` values.
func (a assigner) with() error {
	task, err := a.TaskOf(a.Accepted.Step(a.step.Name), a.attempt)
	if err != nil {
		return err
	}
	inputs, err := a.Expand.WithAddresses(task)
	a.give(inputs)
	return err
}

// give sets the assignment's inputs, and tells the runner which of them to mask.
func (a assigner) give(inputs expand.Inputs) {
	a.to.Inputs, a.to.SecretInputs, a.to.SecretOutputs = inputs.Values, inputs.Secret, inputs.SecretOutputs
}

func contextOf(v *run.View, attempt *record.Attempt) protocol.Context {
	previous := attempt.Previous
	if previous != nil && previous.End.Reason == "" {
		previous = nil // it succeeded, as when a check is asked again about other files
	}
	return protocol.Context{
		Run: v.Object.Name, Step: attempt.Task.Step, Item: attempt.Task.Item, Attempt: attempt.Number, Last: lastAttempt(previous),
		Notes: v.State.Notes[max(0, len(v.State.Notes)-maxContextNotes):],
		Round: checks.RoundOf(v, attempt.Task.Step), Findings: checks.FindingsFor(v, attempt.Task),
	}
}

func lastAttempt(attempt *record.Attempt) *protocol.LastAttempt {
	if attempt == nil || attempt.End == nil {
		return nil
	}
	ending := attempt.End
	return &protocol.LastAttempt{Error: ending.Message, ExitCode: ending.ExitCode, LogTail: ending.LogTail, Outputs: ending.Outputs}
}
