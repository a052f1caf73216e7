package supply

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/admit"
	"github.com/reprise-dev/reprise/internal/core/engine/caches"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/engine/podstart"
	"github.com/reprise-dev/reprise/internal/core/record"
)

const (
	// firstBatch pods of a kind start at once. More follow only if work is slow, in batches that
	// grow up to largestBatch: for short work a new pod costs more than it gains.
	firstBatch   = 4
	largestBatch = 64
	slowCommand  = 250 * time.Millisecond
	slowAttempt  = 2 * slowCommand
	// While nothing is known of the work, a second batch follows as the first waits for the kubelet. If the first
	// takes until slowStart, as with a pull or a new node, it is not worth waiting to learn more.
	secondBatchAfter = 600 * time.Millisecond
	slowStart        = 5 * time.Second
	// A node starts pods side by side, so more than startingPerNode only delay each other, while the first
	// ones could be at work and then take further jobs.
	startingPerNode = 16
	// Work that is known to take as long as longCommand gets its pods at once.
	longCommand = 2 * time.Second
)

// kindSupply is the pods of one kind, and the jobs that wait for them.
type kindSupply struct {
	first *admit.Job
	jobs  int
	// coming counts the pods that will ask for work.
	coming int
	// starting counts those of them that a node may be starting.
	starting int
	// since is when the oldest of them was made.
	since time.Time
	// failing says that one of them cannot start, for another reason than the lack of a node.
	failing bool
	busy    []*record.Attempt
}

// count adds a pod to those that are coming. Pods are counted oldest first.
func (p *kindSupply) count(pod *facts.Pod) {
	if p.coming++; p.coming == 1 {
		p.since = pod.Created
	}
	p.failing = p.failing || (pod.Stuck() && (pod.Exit != nil || pod.Obstacle.Reason != v1alpha1.ReasonWaitingForNode))
}

// Scale keeps the pods that have a use, deletes the others, and asks for those that are lacking.
func (s Stage) Scale(outlook Outlook) {
	supplies := map[facts.PodKind]*kindSupply{}
	for _, job := range s.Queue.Jobs() {
		supplies[job.Kind] = cmp.Or(supplies[job.Kind], &kindSupply{first: job})
		supplies[job.Kind].jobs++
	}
	for i := range s.Facts.Pods {
		if pod := &s.Facts.Pods[i]; !s.Actions.Deletes(pod) && !s.keep(pod, cmp.Or(supplies[pod.Kind], &kindSupply{}), &outlook) && !caches.Saving(s.State, pod.UID) {
			s.Actions.DeletePod(pod)
		}
	}
	for _, job := range s.Queue.Jobs() {
		if p := supplies[job.Kind]; p.first == job {
			s.Actions.Demand = append(s.Actions.Demand, actions.Demand{Kind: job.Kind, Shape: job.Shape, Create: s.batch(p)})
		}
	}
	s.demandAhead(outlook.Next.Jobs)
	s.dismiss()
}

// batch returns how many pods of a kind to add now.
func (s Stage) batch(p *kindSupply) int {
	if failure, failed := s.Facts.CreateFailures[p.first.Kind]; failed && !failure.Ahead && !s.Clock.Reached(failure.At.Add(podstart.RetryAfter)) {
		return 0
	}
	room := firstBatch - len(p.busy) - p.coming
	switch history := s.State.Shapes[p.first.Kind.Shape]; {
	case !p.first.Step.Shape.Reusable:
		room = largestBatch - p.coming
	case s.UsualDuration(p.first.Step) >= longCommand:
		room = min(largestBatch-p.coming, s.roomOnNodes(p))
	case history != nil && s.slow(p, history):
		room = min(min(max(firstBatch, 3*history.Pods), largestBatch)-p.coming, s.roomOnNodes(p))
	case history != nil || p.coming == 0 || p.coming >= p.jobs || p.failing:
	case s.Clock.Reached(p.since.Add(slowStart)):
		room = min(largestBatch-p.coming, s.roomOnNodes(p))
	case s.Clock.Reached(p.since.Add(secondBatchAfter)):
		room += firstBatch
	}
	return max(0, min(room, p.jobs-p.coming))
}

// roomOnNodes returns how many more pods the nodes that the run has can start without delaying the others.
func (s Stage) roomOnNodes(p *kindSupply) int {
	nodes := sets.New[string]()
	for i := range s.Facts.Pods {
		nodes.Insert(s.Facts.Pods[i].Node)
	}
	return startingPerNode*max(1, nodes.Delete("").Len()) - p.starting
}

// slow reports whether waiting for the pods of a kind to come free would take longer than making more.
func (s Stage) slow(p *kindSupply, history *record.ShapeHistory) bool {
	if latest := history.Latest; latest != nil && (latest.End.PodSpent || latest.End.Duration >= slowCommand) {
		return true
	}
	return len(p.busy) > 0 && s.Clock.Reached(medianStart(p.busy).Add(slowAttempt))
}

func medianStart(attempts []*record.Attempt) time.Time {
	slices.SortFunc(attempts, func(a, b *record.Attempt) int { return a.StartedAt.Compare(b.StartedAt) })
	return attempts[len(attempts)/2].StartedAt
}
