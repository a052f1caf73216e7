package engine

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// Facts is what is known of the world outside the journal.
type Facts struct {
	Now time.Time
	// Pods holds the run's pods, oldest first. That of every running attempt is among them.
	Pods []Pod
	// Calls holds the runners' open requests, oldest first.
	Calls    []Call
	Refusals map[PodKind]Refusal
	// Break is set if the journal is damaged.
	Break *Break
	// StoreFault is why the store does not work, if it does not.
	StoreFault string

	// TakeOvers is how often a cluster has taken the store over, as one does after a restore.
	TakeOvers int
	Answers
	// Exhausted says that no more Answers can be had for now.
	Exhausted bool
}

// PodKind is equal for pods that can take the same work.
type PodKind struct {
	Shape string
	// Config is a digest of what the shape reads of ConfigMaps, which a pod does once, at its start,
	// and of the image that a reproduction pins.
	Config string
}

// Pod is what is known of one pod.
type Pod struct {
	Name string
	UID  types.UID
	// Kind is zero for a pod that an earlier run of this name made.
	Kind    PodKind
	Created time.Time
	Node    string
	Image   string
	// RunningSince is when the runner started, if it has.
	RunningSince time.Time
	// Obstacle is what keeps the pod from taking work, if anything does.
	Obstacle *Obstacle
	// Disruption says why the cluster is taking the pod away, if it is.
	Disruption string
	// OutOfSpace says that the disruption is an eviction for the use of ephemeral storage.
	OutOfSpace bool
	// Deadline is the end of the pod's grace period, if it is being deleted.
	Deadline time.Time
	// Exit is set once the runner is known to have ended.
	Exit *Exit
	// Gone says that the API server no longer has the pod.
	Gone bool
}

func (p *Pod) leaving() bool { return p.Gone || !p.Deadline.IsZero() }

// Obstacle is something that keeps a pod from starting.
type Obstacle struct {
	// Reason is that of the wait. Only WaitingForPod has a deadline.
	Reason  v1alpha1.Reason
	Message string
	Since   time.Time
}

// Exit is how a pod's runner ended.
type Exit struct {
	// Message tells it as a clause. It is empty if the runner exited by its own choice.
	Message     string
	OutOfMemory bool
	// LastWords is what the runner wrote to its termination log.
	LastWords string
}

// RefusalKind says why the API server would not create a pod.
type RefusalKind int

// The kinds of a refusal.
const (
	// RefusedForNow may pass by itself, like a service account that is still to be made.
	RefusedForNow RefusalKind = iota
	// RefusedByQuota passes when the quota has room.
	RefusedByQuota
	// RefusedByPolicy is an admission check's denial.
	RefusedByPolicy
	// RefusedAsInvalid means that the step's settings make no valid pod.
	RefusedAsInvalid
)

// Refusal is the latest failure to create a kind of pod. Since is when such failures began.
type Refusal struct {
	Kind      RefusalKind
	Message   string
	Since, At time.Time
}

// CallID tells calls apart.
type CallID int64

// Call is a runner's request. It has a Sync or a Progress.
type Call struct {
	ID      CallID
	Pod     types.UID
	Session content.Digest
	Since   time.Time
	// HungUp says that the runner no longer waits for the reply. What it reported still counts.
	HungUp   bool
	Sync     *protocol.Sync
	Progress *protocol.Progress
}
