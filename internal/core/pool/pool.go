// Package pool decides what a RunnerPool does next: which of its pods steps may take, which to delete, and how
// many to add. Like the engine it is pure. It needs no journal, because a surplus pod is harmless and a missing one
// only costs a step some time.
package pool

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

const (
	// RefillAfter is how long no pod must have been taken before the taken ones are replaced, since starting a pod
	// costs its node far more than a short run does. While runs go on taking pods, the wait ends after refillAtLatest.
	RefillAfter    = time.Second
	refillAtLatest = 5 * time.Second
	// A quarter of a pool's pods start at once, within these bounds.
	smallestBatch, largestBatch = 4, 64
	// YieldFor is how long a pool stays empty after a run last lacked room for a pod.
	YieldFor = 10 * time.Second
	// RetryAfter spaces attempts to make a pod after one has failed.
	RetryAfter = 15 * time.Second
	// imageCheckInterval is the longest that a pool with a tagged image goes without starting a pod. Only a new
	// pod shows what a tag means now.
	imageCheckInterval = time.Minute
)

// Pod is a pod that no run has taken.
type Pod struct {
	facts.Pod
	// Version is the resource version that all this was read from.
	Version string
	// Revision is equal for pods that were made from the same settings and ConfigMaps, by the same install.
	Revision string
	// Images holds the ids of its containers' images, once they run.
	Images string
	// Waiting says that its runner is asking to be taken.
	Waiting bool
	// Outdated says that a runner of the pool has seen a Secret change while this pod existed.
	Outdated bool
}

// Facts is what is known of a pool's surroundings.
type Facts struct {
	Now time.Time
	// Pods holds the oldest first.
	Pods []Pod
	// Revision is that of a pod made now.
	Revision string
	// TakingSince and TakenAt are the first and the last time in the latest burst of runs taking pods.
	TakingSince, TakenAt time.Time
	// ShortAt is when a run in the namespace last lacked room for a pod, under a quota or on the nodes.
	ShortAt time.Time
}

// Decision is what a pool does next.
type Decision struct {
	// Offers holds the pods that steps may take, each until a time.
	Offers map[types.UID]time.Time
	Create int
	Delete []Pod
	// WakeAt is when to decide again if nothing else happens, or zero.
	WakeAt time.Time

	spec *graph.Pool
	// waiting and starting hold the pods that stay, oldest first.
	waiting, starting []Pod
	// failed is the latest pod to have failed, unless a later one has started.
	failed   *Pod
	yielding bool
	// overdue is a pod that has not started within its deadline.
	overdue *Pod
}

// Decide returns what a pool does next. Without a spec, for one that is invalid or deleted, it keeps no pod.
func Decide(spec *graph.Pool, known Facts) *Decision {
	d, clock := &Decision{spec: spec, Offers: map[types.UID]time.Time{}}, &facts.Clock{Now: known.Now}
	pods := slices.DeleteFunc(slices.Clone(known.Pods), func(pod Pod) bool { return pod.Leaving() })
	wanted := spec != nil && spec.Size > 0
	if d.yielding = wanted && !clock.Reached(known.ShortAt.Add(YieldFor)); d.yielding || !wanted {
		d.Delete = pods
	} else {
		d.sort(pods, known.Revision, clock)
		d.trim()
		d.Create = d.lacking(known, clock)
	}
	for _, pod := range d.waiting {
		d.Offers[pod.UID] = pod.Created.Add(spec.MaxAge)
	}
	for i, pod := range d.starting {
		if d.overdue == nil && clock.Reached(pod.Created.Add(spec.Shape.StartDeadline)) {
			d.overdue = &d.starting[i]
		}
	}
	d.WakeAt = clock.WakeAt
	return d
}

// sort tells the pods that wait or are starting from those that no step should get.
func (d *Decision) sort(pods []Pod, revision string, clock *facts.Clock) {
	pods = d.deleteIf(pods, func(pod Pod) bool { return pod.Revision != revision || pod.Disruption != "" })
	moved := imageMovedAt(pods)
	for _, pod := range slices.Backward(pods) {
		switch {
		case pod.Exit != nil && pod.Exit.Message != "" && d.failed == nil && len(d.waiting) == 0:
			d.failed = &pod // nothing else remembers the failure
		case pod.Exit != nil, pod.Outdated, pod.Created.Before(moved), clock.Reached(pod.Created.Add(d.spec.MaxAge)):
			d.Delete = append(d.Delete, pod)
		case pod.Waiting && pod.Images != "" && pod.Obstacle == nil:
			d.waiting = append(d.waiting, pod)
		default:
			d.starting = append(d.starting, pod)
		}
	}
	slices.Reverse(d.waiting)
	slices.Reverse(d.starting)
}

func (d *Decision) deleteIf(pods []Pod, unwanted func(Pod) bool) []Pod {
	return slices.DeleteFunc(pods, func(pod Pod) bool {
		if !unwanted(pod) {
			return false
		}
		d.Delete = append(d.Delete, pod)
		return true
	})
}

// imageMovedAt returns when the latest pod was created that got other images than the one before it on its node.
// Pods on different nodes are not compared, since nodes may keep different images under one tag for good.
func imageMovedAt(pods []Pod) (moved time.Time) {
	latest := map[string]string{}
	for _, pod := range pods {
		if pod.Images == "" {
			continue
		}
		if before := latest[pod.Node]; before != "" && before != pod.Images {
			moved = pod.Created
		}
		latest[pod.Node] = pod.Images
	}
	return moved
}

// trim deletes the pods beyond the pool's size. One may start beyond it, and takes the oldest's place once it waits.
func (d *Decision) trim() {
	surplus := max(0, len(d.waiting)-d.spec.Size)
	d.Delete, d.waiting = append(d.Delete, d.waiting[:surplus]...), d.waiting[surplus:]
	room := min(len(d.starting), d.spec.Size+1-len(d.waiting))
	d.Delete, d.starting = append(d.Delete, d.starting[room:]...), d.starting[:room]
}

// lacking returns how many pods to add now.
func (d *Decision) lacking(known Facts, clock *facts.Clock) int {
	lacking := d.spec.Size - len(d.waiting) - len(d.starting)
	if lacking == 0 && len(d.starting) == 0 && d.renewalDue(clock) {
		lacking = 1
	}
	batch := min(max(smallestBatch, d.spec.Size/4), largestBatch)
	if d.failed != nil {
		if batch = 1; !clock.Reached(d.failed.Created.Add(RetryAfter)) {
			return 0
		}
	}
	if lacking > 0 && !clock.Reached(known.TakenAt.Add(RefillAfter)) && !clock.Reached(known.TakingSince.Add(refillAtLatest)) {
		return 0
	}
	return max(0, min(lacking, batch-len(d.starting)))
}

// renewalDue reports whether a full pool should replace its oldest pod. That begins well before the pod is too old,
// because pods that were made together are replaced one by one.
func (d *Decision) renewalDue(clock *facts.Clock) bool {
	oldest, newest := d.waiting[0], d.waiting[len(d.waiting)-1]
	return clock.Reached(oldest.Created.Add(d.spec.MaxAge*3/4)) || (d.spec.Tagged && clock.Reached(newest.Created.Add(imageCheckInterval)))
}
