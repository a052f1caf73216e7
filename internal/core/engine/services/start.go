package services

import (
	"fmt"
	"slices"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/hold"
	"github.com/reprise-dev/reprise/internal/core/engine/podstart"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/phrase"
	"github.com/reprise-dev/reprise/internal/core/record"
)

// Needs collects what one walk over the steps asks of services.
type Needs struct {
	w     *run.Writer
	waits *run.Waits
	// asked holds the answer for each service that a step has asked for.
	asked map[record.ServiceID]answer
	// idle holds the scopes in which nothing can go on without a resume.
	idle map[*graph.Scope]bool
	// starting holds the pods that are not ready yet, and demand asks for those that are lacking.
	starting []*facts.Pod
	demand   []actions.Demand
}

// answer is where a service stands. With none of its fields set, it is on its way.
type answer struct {
	ready bool
	loss  *Loss
	held  *hold.Hold
}

// NewNeeds begins a walk, which tells its waits in waits. It ends the pauses for losses that are settled.
func NewNeeds(w *run.Writer, waits *run.Waits) *Needs {
	for _, pause := range slices.Clone(w.State.Pauses) {
		if pause.Reason == v1alpha1.ReasonServiceLost && !w.AwaitsVerdict(pause) && Losses(w.View, w.Accepted.Step(pause.Step)) == nil {
			w.Unpause(pause)
		}
	}
	return &Needs{w: w, waits: waits, asked: map[record.ServiceID]answer{}, idle: map[*graph.Scope]bool{}}
}

// Idle notes that nothing in a group's scope can go on without a resume.
func (n *Needs) Idle(scope *graph.Scope) {
	if len(scope.Services) > 0 {
		n.idle[scope] = true
	}
}

// Ready reports whether the services that an attempt needs are ready, and starts those that are not. A step's
// own work waits for all around it, but for one that has lost its state and that the step does not use.
// Any other attempt waits for those that the step uses. The error is a hold.
func (n *Needs) Ready(step *graph.Step, role record.Role) (ready bool, _ error) {
	if ready = true; step.InHook() {
		return true, nil // a hook has no services, and runs beside those of the run
	}
	for scope := range step.Scope.Outward() {
		for _, service := range scope.Services {
			uses := slices.Contains(step.Services, service)
			if !uses && (role != record.RoleStep || step == scope.Graph.Checkout) {
				continue
			}
			switch now := n.ask(placed{service, scope}, step); {
			case now.held != nil:
				return false, now.held
			case now.loss != nil && uses:
				return false, now.loss.hold()
			case now.loss == nil:
				ready = ready && now.ready
			}
		}
	}
	return ready, nil
}

func (n *Needs) ask(service placed, step *graph.Step) answer {
	now, asked := n.asked[service.id()]
	if !asked {
		var wait *facts.Obstacle
		if now, wait = n.start(service); wait != nil {
			n.waits.Add(wait.Reason, "Step %s waits for service %s: %s", step.Name, service.id(), phrase.Clip(wait.Message, phrase.MaxCause))
		}
		n.asked[service.id()] = now
	}
	return now
}

// start takes a service as far as it goes now, and says what it waits for.
func (n *Needs) start(service placed) (answer, *facts.Obstacle) {
	w, known := n.w, n.w.State.Service(service.id())
	if known.Live {
		cause := service.outdated(w.View)
		if cause == "" {
			return answer{ready: true}, nil
		}
		w.Emit(&record.ServiceEnded{Service: service.id(), Cause: cause})
	}
	// An attempt that had the old address may yet succeed, and then its state is lost too.
	if len(service.runningUsers(w.View)) > 0 {
		return answer{}, progressing("steps that used its old pod have yet to end")
	}
	if loss := service.loss(w.View); loss != nil {
		return answer{loss: loss}, nil
	}
	if old := w.Facts.Pod(known.Pod.UID); old != nil && !old.Ended(w.Clock) {
		return answer{}, progressing("its old pod " + old.Name + " has yet to end") // it may hold a volume
	}
	// Each start has a kind of its own, so that a pod which has served is never taken for a new one.
	kind := facts.PodKind{Shape: service.Shape.ID, Config: string(content.Sum(expr.Encode([]any{service.id(), known.Since}))[:16])}
	start := podstart.Of(w, kind, service.Shape)
	switch pod := start.Pod; {
	case start.Held != nil:
		held := *start.Held
		held.Cause = fmt.Sprintf("needs service %s, which %s", service.id(), held.Cause)
		return answer{held: &held}, nil
	case pod == nil:
		n.demand = append(n.demand, start.Demand)
	case pod.Host == "":
		n.starting = append(n.starting, pod)
	default:
		w.Emit(&record.ServiceStarted{
			Service: service.id(), Key: service.Key, Host: pod.Host, Image: pod.Image,
			Pod: record.Runner{Pod: pod.Name, UID: pod.UID, Node: pod.Node, Shape: kind.Shape},
		})
		return answer{ready: true}, nil
	}
	if start.Obstacle != nil {
		return answer{}, start.Obstacle
	}
	return answer{}, progressing("its pod is starting")
}

func progressing(message string) *facts.Obstacle {
	return &facts.Obstacle{Reason: v1alpha1.ReasonProgressing, Message: message}
}
