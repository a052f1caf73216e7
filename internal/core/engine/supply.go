package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/protocol"
)

const (
	// idleLimit is how long a free pod is kept for a step that is still to come.
	idleLimit = 3 * time.Second
	// retryPodAfter spaces attempts to make a pod that was refused or turned away by its node.
	retryPodAfter = 2 * time.Second

	// firstBatch pods of a kind start at once. More follow only if work is slow, in batches that
	// grow up to largestBatch: for short work a new pod costs more than it gains.
	firstBatch   = 4
	largestBatch = 64
	slowCommand  = 250 * time.Millisecond
	slowAttempt  = 2 * slowCommand
)

// pool is the pods of one kind, and the jobs that wait for them.
type pool struct {
	first *job
	jobs  int
	// coming counts the pods that will ask for work.
	coming int
	busy   []*record.Attempt
}

// supply keeps the pods that have a use, deletes the others, and asks for those that are lacking.
func (d *decision) supply() {
	pools := map[PodKind]*pool{}
	for _, j := range d.jobs {
		pools[j.kind] = cmp.Or(pools[j.kind], &pool{first: j})
		pools[j.kind].jobs++
	}
	for i := range d.facts.Pods {
		pod := &d.facts.Pods[i]
		if !pod.leaving() && !slices.Contains(d.Delete, pod) && !d.keep(pod, cmp.Or(pools[pod.Kind], &pool{})) {
			d.Delete = append(d.Delete, pod)
		}
	}
	for _, j := range d.jobs {
		if p := pools[j.kind]; p.first == j {
			d.Demand = append(d.Demand, Demand{Kind: j.kind, Shape: j.shape, Create: d.batch(p)})
		}
	}
	d.dismiss()
}

func (d *decision) keep(pod *Pod, p *pool) bool {
	latest, call := d.state.Pods[pod.UID], d.syncOf(pod)
	switch {
	case latest != nil && latest.End == nil:
		p.busy = append(p.busy, latest)
		// An effect is left to end even if its result is no longer wanted, so that its outcome is known.
		return !d.stopping(latest) && (!latest.Superseded || latest.Effect)
	case latest == nil && pod.Exit != nil && !d.reached(pod.Created.Add(retryPodAfter)):
		// Standing in for a pod that is on its way keeps the next one from being made at once.
		p.coming++
		return p.jobs > 0
	case latest == nil && pod.Exit != nil:
		return p.jobs > 0 && d.misfired(pod) // it is all that remembers the failure
	case !d.usable(pod) || (call != nil && call.Sync.Leaving):
		return false
	case latest != nil && call == nil && d.reached(latest.EndedAt.Add(silenceLimit)):
		return false
	case p.coming < p.jobs && (latest == nil || p.first.step.Shape.Reusable):
		p.coming++
		return true
	case !d.coming[pod.Kind.Shape] || !d.moving() || pod.Obstacle != nil:
		return false
	case p.jobs == 0 && slices.ContainsFunc(d.jobs, func(j *job) bool { return j.kind.Shape == pod.Kind.Shape }):
		return false // it read ConfigMaps that have changed since
	default:
		return call == nil || !d.reached(call.Since.Add(idleLimit))
	}
}

// batch returns how many pods to add to a pool now.
func (d *decision) batch(p *pool) int {
	if refusal, refused := d.facts.Refusals[p.first.kind]; refused && !d.reached(refusal.At.Add(retryPodAfter)) {
		return 0
	}
	room := firstBatch - len(p.busy) - p.coming
	history := d.state.Shapes[p.first.kind.Shape]
	switch {
	case !p.first.step.Shape.Reusable:
		room = largestBatch - p.coming
	case p.coming == 0 && history != nil && d.slow(p, history):
		room = min(max(firstBatch, 3*history.Pods), largestBatch)
	}
	return max(0, min(room, p.jobs-p.coming))
}

// slow reports whether waiting for a pool's pods to come free would take longer than making more.
func (d *decision) slow(p *pool, history *record.ShapeHistory) bool {
	if latest := history.Latest; latest != nil && (latest.End.PodSpent || latest.End.Duration >= slowCommand) {
		return true
	}
	return len(p.busy) > 0 && d.reached(medianStart(p.busy).Add(slowAttempt))
}

func medianStart(attempts []*record.Attempt) time.Time {
	slices.SortFunc(attempts, func(a, b *record.Attempt) int { return a.StartedAt.Compare(b.StartedAt) })
	return attempts[len(attempts)/2].StartedAt
}

// dismiss tells the runners that have nothing to do and whose pods are going that they can exit.
func (d *decision) dismiss() {
	for _, call := range d.facts.Calls {
		if _, answered := d.Replies[call.ID]; answered {
			continue
		}
		if latest := d.state.Pods[call.Pod]; latest != nil && latest.End == nil {
			continue
		}
		if pod := d.pods[call.Pod]; call.Sync.Leaving || (pod != nil && (pod.leaving() || slices.Contains(d.Delete, pod))) {
			d.Replies[call.ID] = Reply{Reply: protocol.Reply{Dismissed: true}}
		}
	}
}

// syncOf returns the call in which a pod's runner asks for work, if it does.
func (d *decision) syncOf(pod *Pod) *Call {
	i := slices.IndexFunc(d.facts.Calls, func(call Call) bool {
		return call.Pod == pod.UID && call.Sync != nil && !call.HungUp && !d.Replies[call.ID].Refused
	})
	if i < 0 {
		return nil
	}
	return &d.facts.Calls[i]
}
