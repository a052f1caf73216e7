// Package actions holds what the reconciler is to do once a decision is in the journal.
package actions

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// List is the actions of one decision.
type List struct {
	// Replies answers calls. A call that has no reply stays open.
	Replies map[facts.CallID]Reply
	// Demand holds each kind of pod that work is waiting for.
	Demand []Demand
	Delete []*facts.Pod
}

// Reply answers a runner's call.
type Reply struct {
	protocol.Reply
	// Rejected says that the caller is not the process that its pod's work is bound to.
	Rejected bool
}

// Demand is a kind of pod that work is waiting for.
type Demand struct {
	Kind  facts.PodKind
	Shape *graph.Shape
	// Create is how many more to make now, which may be none.
	Create int
	// Ahead is set if the work is still to come.
	Ahead *facts.Ahead
}

// Answered reports whether a call has its reply.
func (l *List) Answered(call facts.Call) bool {
	_, answered := l.Replies[call.ID]
	return answered
}

// Reject tells a caller that it is not its pod's runner.
func (l *List) Reject(call facts.Call) { l.Replies[call.ID] = Reply{Rejected: true} }

// Dismiss tells a runner that it can exit.
func (l *List) Dismiss(call facts.Call) {
	l.Replies[call.ID] = Reply{Reply: protocol.Reply{Dismissed: true}}
}

// Deletes reports whether a pod has been deleted, or will be by these actions.
func (l *List) Deletes(pod *facts.Pod) bool { return pod.Leaving() || slices.Contains(l.Delete, pod) }

// DeletePod deletes a pod, unless that has been seen to.
func (l *List) DeletePod(pod *facts.Pod) {
	if !l.Deletes(pod) {
		l.Delete = append(l.Delete, pod)
	}
}
