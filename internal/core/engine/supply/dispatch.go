// Package supply matches admitted jobs with pods. It gives work to the runners that ask for some, says why
// other jobs have no runner, keeps or deletes the pods that are free, and asks for those that are lacking.
//
// A job is bound to a pod only when that pod's runner asks for work. A surplus pod is therefore harmless,
// and a runner that reports one step can be given the next in the same reply.
package supply

import (
	"time"

	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/caches"
	"github.com/reprise-dev/reprise/internal/core/engine/effects"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/run"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Stage is what supplying pods works with.
type Stage struct {
	*run.Writer
	Queue   *admit.Queue
	Actions *actions.List
}

// Dispatch binds jobs to the runners that ask for work, and delivers what is bound.
func (s Stage) Dispatch() {
	for _, call := range s.callsInOrder() {
		pod := s.Facts.Pod(call.Pod)
		if s.Actions.Answered(call) || call.HungUp || call.Sync.Leaving || pod == nil {
			continue
		}
		if !s.mayServe(call) {
			s.Actions.Reject(call)
			continue
		}
		if s.free(pod) && pod.Obstacle == nil {
			s.bind(pod, call)
		}
		if attempt := s.State.Pods[pod.UID]; attempt != nil && attempt.End == nil {
			s.deliver(call, attempt)
		}
	}
}

// mayServe reports whether a caller may be given its pod's work.
func (s Stage) mayServe(call facts.Call) bool {
	// A pod's first attempt binds it to one process, which may have happened in this very decision.
	if latest := s.State.Pods[call.Pod]; latest != nil {
		return latest.Runner.Session == call.Session
	}
	// A restore of etcd can return a pod to its pool, but its runner remembers which run took it.
	return call.Sync.Taker == "" || call.Sync.Taker == string(s.Object.UID)
}

// bind starts the first job that a pod can take, if there is one.
func (s Stage) bind(pod *facts.Pod, call facts.Call) {
	used := s.State.Pods[pod.UID] != nil
	for _, job := range s.Queue.Jobs() {
		if job.Kind == pod.Kind && (job.Step.Shape.Reusable || !used) && (pod.Image != "" || !job.Start.NeedsImage()) {
			start := job.Start
			if !caches.Grant(s.View, job.Step, &start) {
				continue
			}
			start.Runner = record.Runner{Pod: pod.Name, UID: pod.UID, Node: pod.Node, Session: call.Session, Shape: pod.Kind.Shape}
			if !used {
				start.NewPod = &record.NewPod{Created: pod.Created.UTC(), Ready: readySince(pod, call), Ahead: pod.Ahead != nil}
			}
			s.Emit(&start)
			s.Queue.Remove(func(other *admit.Job) bool { return other == job })
			return
		}
	}
}

// readySince returns when a runner first asked for work. It repeats its call while it waits, so the pod's own time may be the earlier.
func readySince(pod *facts.Pod, call facts.Call) time.Time {
	// Kubernetes gives whole seconds.
	if running := pod.RunningSince.Add(time.Second); !pod.RunningSince.IsZero() && running.Before(call.Since) {
		return running.UTC()
	}
	return call.Since.UTC().Truncate(time.Millisecond)
}

// deliver gives a runner its attempt, for the first time or again.
func (s Stage) deliver(call facts.Call, attempt *record.Attempt) {
	switch assignment, err := assign(s.View, attempt); {
	case err == nil && effects.MayStart(s.View, attempt):
		s.Actions.Replies[call.ID] = actions.Reply{Reply: protocol.Reply{Assignment: assignment}}
	case err != nil && !s.Facts.Wants.Any():
		s.Actions.DeletePod(s.Facts.PodOf(attempt)) // the runner hands the attempt back as its pod stops
	}
}

// syncOf returns the call in which a pod's runner asks for work, or nil.
func (s Stage) syncOf(pod *facts.Pod) *facts.Call {
	for i, call := range s.Facts.Calls {
		if call.Pod == pod.UID && call.Sync != nil && !call.HungUp && !s.Actions.Replies[call.ID].Rejected {
			return &s.Facts.Calls[i]
		}
	}
	return nil
}
