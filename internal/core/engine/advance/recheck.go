package advance

import (
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/checks"
	"github.com/reprise-dev/reprise/internal/core/engine/expand"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// proveEnd has every check stand for the merge of all branches.
func (p *pass) proveEnd() {
	end := p.Accepted.End
	if len(checks.Passed(p.View, end)) == 0 {
		p.Done = true
		return
	}
	l, err := p.Expand.Layout(end)
	if err == nil {
		err = p.findInput(l)
	}
	if err != nil {
		p.pauseOrWait(record.TaskID{}, err)
		return
	}
	p.Final, p.Done = &l.Input.Files, p.prove(end, *l.Input)
}

// prove reports whether each check before a step has passed on these files, and runs again those that have not.
func (p *pass) prove(step *graph.Step, input expand.Input) bool {
	files := input.Files
	proven, known := p.proofs[proof{step, files}]
	if known {
		return proven
	}
	proven = true
	p.proving = step
	for _, check := range checks.Passed(p.View, step) {
		stands, err := p.proveCheck(check, input)
		if err != nil {
			p.pauseOrWait(record.TaskID{Step: check.Name}, err)
		}
		proven = proven && stands
	}
	p.proofs[proof{step, files}] = proven
	return proven
}

func (p *pass) proveCheck(check *graph.Step, input expand.Input) (stands bool, _ error) {
	l, err := p.Expand.Layout(check)
	if err != nil {
		return false, err
	}
	stands = true
	for _, t := range l.Tasks {
		if recheck := p.State.Task(t.ID.As(record.RoleRecheck)); recheck.Refused() {
			if now, err := p.afterRefusal(l, recheck); err != nil {
				return false, err
			} else if now.held != nil {
				return false, now.held
			} else if now.busy {
				stands = false // a fix round is due
				continue
			}
		}
		task := p.State.Task(t.ID)
		gap, err := checks.Gap(p.View, check, task.Result, input.Files)
		if err == nil && (gap.Count > 0 || task.Review.Refusal != nil) {
			stands, err = false, p.recheck(l, t, input)
		}
		if err != nil {
			return false, err
		}
	}
	return stands, nil
}

// recheck offers another run of a check that has passed, on files that have changed since.
func (p *pass) recheck(l *expand.Layout, t *expand.Task, input expand.Input) error {
	id := t.ID.As(record.RoleRecheck)
	if p.Suspended(l.Step.Name) {
		return p.Stopped()
	}
	if p.State.StepPause(l.Step.Name) != nil || p.Queue.Has(id) {
		return nil
	}
	if now := p.retry(l.Step, id); now.held != nil {
		return now.held
	} else if !now.ready {
		return nil
	}
	key, err := p.Expand.KeyOn(t, input.From)
	if err != nil || p.Queue.Room(l.Step) <= 0 {
		return err
	}
	if held, err := p.Locks.HoldAgain(l.Step, t, p.proving); !held {
		return err
	}
	home := p.State.HomeFor(id, l.Step.KeepHome, l.Basis, p.State.Task(t.ID).Result)
	return p.offerAs(t, record.Started{Task: id, Key: key, Basis: input.From, Input: input.Files, Files: input.Files, Home: home})
}

// proof is the question whether the checks before a step stand for some files.
type proof struct {
	step  *graph.Step
	files content.Ref
}
