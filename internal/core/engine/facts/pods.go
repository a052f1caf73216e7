package facts

import (
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/expr"
)

// PodKind is equal for pods that can take the same work.
type PodKind struct {
	Shape string
	// Config is a digest of the ConfigMaps that the pod read at its start, and of the image that a reproduction pins.
	Config string
}

// With returns a kind whose pods are also set apart by these values.
func (k PodKind) With(values ...any) PodKind {
	k.Config = string(content.Sum(expr.Encode(append([]any{k.Config}, values...)))[:16])
	return k
}

// ConfigID returns the Config of a pod that reads these digests of ConfigMaps, and has nothing else to set it apart.
func ConfigID(digests map[string]content.Digest) string {
	if len(digests) == 0 {
		return ""
	}
	return string(content.Sum(expr.Encode(digests))[:16])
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
	// Host is the address of a service's pod, once it is ready.
	Host string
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
	// Ahead is set if the pod was made before there was work for it.
	Ahead *Ahead
}

// Ahead marks a pod that starts before its step is ready.
type Ahead struct {
	// Generation is that of the run's spec then.
	Generation int64
}

// Stuck reports whether a pod has ended or met a fault in place of starting.
func (p *Pod) Stuck() bool {
	return p.Exit != nil || (p.Obstacle != nil && p.Obstacle.Reason != v1alpha1.ReasonProgressing)
}

// FailedAhead reports whether a pod that was started ahead has failed to. That says nothing of a pod made
// now: the step before may have made its image or its Secret since, and others make room only for a pod that is needed.
func (p *Pod) FailedAhead() bool {
	return p.Ahead != nil && p.Stuck() && (p.Exit != nil || p.Obstacle.Reason != v1alpha1.ReasonQueued)
}

// Leaving reports whether the pod has been deleted. Its processes may still run.
func (p *Pod) Leaving() bool { return p.Gone || !p.Deadline.IsZero() }

// Ended reports whether the pod has ended, or is so long past its grace period that it counts as lost.
func (p *Pod) Ended(clock *Clock) bool {
	const overdue = 30 * time.Second
	return p.Gone || p.Exit != nil || (!p.Deadline.IsZero() && clock.Reached(p.Deadline.Add(overdue)))
}

// Obstacle is something that keeps a pod from starting.
type Obstacle struct {
	// Reason is the reason of the wait. Only WaitingForPod has a deadline.
	Reason  v1alpha1.Reason
	Message string
	Since   time.Time
}

// Exit is how a pod's runner ended.
type Exit struct {
	// Message tells it as a clause. It is empty if the runner exited by its own choice.
	Message     string
	OutOfMemory bool
	// LastWords is the container's termination message.
	LastWords string
}

// CreateFailureKind says why the API server would not create a pod.
type CreateFailureKind int

// The kinds of a failure to create a pod.
const (
	// FailedForNow may pass by itself, like a service account that is still to be made.
	FailedForNow CreateFailureKind = iota
	// OverQuota passes when the quota has room.
	OverQuota
	// DeniedByPolicy is an admission check's denial.
	DeniedByPolicy
	// InvalidPod means that the step's settings make no valid pod.
	InvalidPod
)

// CreateFailure is the latest failure to create a kind of pod. Since is when such failures began.
type CreateFailure struct {
	Kind      CreateFailureKind
	Message   string
	Since, At time.Time
	// Ahead says that the pod was for work that was still to come.
	Ahead bool
}
