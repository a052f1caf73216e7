package engine

import (
	"slices"

	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
	"github.com/reprise-dev/reprise/internal/core/graph"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// job is an attempt that lacks only a runner.
type job struct {
	step  *graph.Step
	shape *graph.Shape
	kind  PodKind
	start record.Started
}

func (d *decision) addJob(step *graph.Step, start record.Started) error {
	var err error
	if start.Config, err = d.readConfig(step.Shape.ConfigReads); err != nil {
		return err
	}
	kind, shape := PodKind{Shape: step.Shape.ID}, d.pinned(step.Shape, start.Task)
	if shape != step.Shape {
		kind.Config = string(content.Sum(expr.Encode([]any{start.Config, shape.Container.Image}))[:16])
	} else if len(start.Config) > 0 {
		kind.Config = string(content.Sum(expr.Encode(start.Config))[:16])
	}
	if shape.SharesWorkspace {
		kind.Config, shape = string(content.Sum(expr.Encode([]any{kind.Config, start.Files}))[:16]), shape.WithFiles(start.Files)
	}
	d.jobs = append(d.jobs, &job{step: step, shape: shape, kind: kind, start: start})
	return nil
}

// dispatch binds jobs to the runners that ask for work, and delivers what is bound.
func (d *decision) dispatch() {
	for _, call := range d.facts.Calls {
		pod := d.pods[call.Pod]
		if _, answered := d.Replies[call.ID]; answered || call.HungUp || call.Sync.Leaving || pod == nil {
			continue
		}
		// A pod's first attempt binds it to one process, which may have happened in this very loop.
		if latest := d.state.Pods[pod.UID]; latest != nil && latest.Runner.Session != call.Session {
			d.Replies[call.ID] = Reply{Refused: true}
			continue
		}
		if d.usable(pod) && pod.Obstacle == nil {
			d.bind(pod, call.Session)
		}
		if attempt := d.state.Pods[pod.UID]; attempt != nil && attempt.End == nil {
			d.deliver(call, attempt)
		}
	}
}

// usable reports whether a pod is free, and could take work without a step being able to tell.
func (d *decision) usable(pod *Pod) bool {
	if pod.leaving() || pod.Exit != nil || pod.Disruption != "" {
		return false
	}
	latest := d.state.Pods[pod.UID]
	// A pod reads Secrets into its variables once, and a resume often follows a change to one.
	return latest == nil || (latest.End != nil && !latest.End.PodSpent && int64(latest.ID) > d.state.LastResume)
}

func (d *decision) bind(pod *Pod, session content.Digest) {
	used := d.state.Pods[pod.UID] != nil
	i := slices.IndexFunc(d.jobs, func(j *job) bool { return j.kind == pod.Kind && (j.step.Shape.Reusable || !used) })
	if i < 0 {
		return
	}
	start := d.jobs[i].start
	start.Runner = record.Runner{Pod: pod.Name, UID: pod.UID, Node: pod.Node, Session: session, Shape: pod.Kind.Shape}
	d.emit(&start)
	d.jobs = slices.Delete(d.jobs, i, i+1)
	if counts := d.counts[start.Task.Step]; counts != nil {
		counts.Running++
	}
}

// deliver gives a runner its attempt, for the first time or again.
func (d *decision) deliver(call Call, attempt *record.Attempt) {
	assignment, err := d.assignment(attempt)
	switch {
	case err == nil && d.marked(attempt):
		d.Replies[call.ID] = Reply{Reply: protocol.Reply{Assignment: assignment}}
	case err != nil && !d.Wants.Any():
		// The runner hands the attempt back as its pod stops.
		if pod := d.podOf(attempt); !pod.leaving() {
			d.Delete = append(d.Delete, pod)
		}
	}
}
