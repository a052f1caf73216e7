// Package services starts the services that steps need, and stops those that nothing needs any more. It also
// tells when one has lost what finished steps left in it, since the run must then not go on unasked.
//
// A step uses a service if its `with` can give the address. A service's pod has no runner and takes no jobs.
package services

import (
	"fmt"
	"iter"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// placed is a service in the scope that runs it.
type placed struct {
	*graph.Service
	scope *graph.Scope
}

func (p placed) id() record.ServiceID { return record.ServiceIn(p.scope, p.Name) }

func (p placed) usedBy(step *graph.Step) bool {
	return step != nil && slices.Contains(step.Services, p.Service) && step.ScopeOf(p.Service) == p.scope
}

// users yields the steps that use the service, in the order of the spec.
func (p placed) users(state *record.State) iter.Seq[*graph.Step] {
	return func(yield func(*graph.Step) bool) {
		for step := range p.scope.Walk(state.EnteredItems) {
			if p.usedBy(step) && !yield(step) {
				return
			}
		}
	}
}

// runningUsers returns the running attempts that have been given the service's address.
func (p placed) runningUsers(v *run.View) (attempts []*record.Attempt) {
	for _, attempt := range v.State.Running {
		if !attempt.Task.Role.OnlyInspects() && p.usedBy(v.Accepted.Step(attempt.Task.Step)) {
			attempts = append(attempts, attempt)
		}
	}
	return attempts
}

// find returns a service of the accepted graph, and whether that has it.
func find(v *run.View, id record.ServiceID) (placed, bool) {
	scope := v.Accepted.ScopeAt(id.Scope)
	if scope == nil {
		return placed{}, false
	}
	service, owner := scope.Service(id.Name)
	return placed{service, scope}, owner == scope
}

// workedSince reports whether a step has work that stands, and that a command did after a position. That is a
// result, or saved files from which its next attempt continues.
func workedSince(state *record.State, step *graph.Step, position int64) bool {
	ran := []v1alpha1.Origin{v1alpha1.OriginRan, v1alpha1.OriginDeferred, v1alpha1.OriginFailed, v1alpha1.OriginConfirmed}
	return slices.ContainsFunc(state.Step(step.Name).Tasks, func(task *record.Task) bool {
		switch {
		case task.ID.Role != record.RoleStep || (step.HasItems() && task.ID.Item == ""):
			return false
		case task.Result != nil:
			return task.Result.ID > position && slices.Contains(ran, task.Result.Origin)
		default:
			return task.NextFiles != nil && task.Last != nil && int64(task.Last.ID) > position
		}
	})
}

// Loss says that a service has ended, and with it what steps had left there.
type Loss struct {
	Service record.ServiceID
	// From is the path from which a resume makes the state again.
	From string

	cause string
	steps []string
}

// String tells the loss in a sentence.
func (l *Loss) String() string {
	return fmt.Sprintf("Service %s has lost what %s left in it, because %s.", l.Service, phrase.Names(l.steps), l.cause)
}

func (l *Loss) hold() *hold.Hold {
	return &hold.Hold{Reason: v1alpha1.ReasonServiceLost, Cause: fmt.Sprintf(
		"needs a service whose state is gone. %s Resume from %s to make it again, or with emptyServices: true to go on without it", l, l.From)}
}

// Losses returns the losses among the services that a step uses. The step may be nil.
func Losses(v *run.View, step *graph.Step) (losses []*Loss) {
	if step == nil {
		return nil
	}
	for _, service := range step.Services {
		if loss := (placed{service, step.ScopeOf(service)}).loss(v); loss != nil {
			losses = append(losses, loss)
		}
	}
	return losses
}

func (p placed) loss(v *run.View) *Loss {
	known := v.State.Service(p.id())
	if p.Stateless || known.Live {
		return nil
	}
	// Once the scope's steps have ended only rechecks follow, and they do not build on what checks have left.
	_, ended := v.Expand.Basis(p.scope.End)
	loss := &Loss{Service: p.id(), cause: known.EndCause}
	var first *graph.Step
	for step := range p.users(v.State) {
		if (ended && step.Check != nil) || !workedSince(v.State, step, known.EmptiedAt) {
			continue
		}
		if loss.steps = append(loss.steps, step.Name); first == nil {
			first, loss.From = step, step.Name
		} else if !step.After(first) {
			loss.From = p.around(first)
		}
	}
	if first == nil {
		return nil
	}
	if known.Since == 0 {
		loss.cause = "a fork has services of its own"
	}
	return loss
}

// around returns the widest path around a step that is not wider than the service's scope.
func (p placed) around(step *graph.Step) string {
	if p.scope.Group != nil {
		return p.scope.End.Name
	}
	for step.Scope.Group != nil {
		step = step.Scope.Group
	}
	return step.Name
}
