package pods

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/pool"
)

// Pools keeps track of the pods that pools have made, and of the runners that wait in them. It holds nothing that
// must last: whose a pod is stands in the pod, and a runner repeats its call. The zero value is ready for use.
type Pools struct {
	// Wake, if set, is called when a pool needs a reconcile.
	Wake func(pool types.NamespacedName)

	mu         sync.Mutex
	namespaces map[string]*pooledNamespace
	usage      PoolUsage
	// meteredAt is the time up to which usage counts.
	meteredAt time.Time
}

// pooledNamespace holds the pools of one namespace.
type pooledNamespace struct {
	name string
	pods map[types.UID]*pooledPod
	// pools holds those that have been reconciled and still exist.
	pools map[string]*poolState
	// unschedulable holds the pods that runs need, and for which no node has room.
	unschedulable map[types.UID]bool
	// shortAt is when a run last lacked room for a pod.
	shortAt time.Time
}

type poolState struct {
	// revision is that of the pods that it makes, or empty if it makes none.
	revision             string
	takingSince, takenAt time.Time
}

type pooledPod struct {
	pod *corev1.Pod
	// unwatchedSince is set until the watch shows the pod.
	unwatchedSince time.Time
	// offeredUntil is until when a run may take it. reserved says that one is doing so.
	offeredUntil time.Time
	reserved     bool
	// deleted says that the API server has accepted the deletion of this version of the pod.
	deleted bool
	// outdated is as in pool.Pod.
	outdated bool
	// calls counts its runner's open calls, the last of which ended at hungUpAt.
	calls    int
	hungUpAt time.Time
	// changed is closed, and replaced, when the pod gets a run or is gone.
	changed chan struct{}
}

// betweenCalls is how long a runner still counts as waiting after a call, while it makes the next.
const betweenCalls = time.Second

func (p *pooledPod) taken() bool { return p.pod.Labels[v1alpha1.PoolLabel] == "" }

func (p *pooledPod) waiting() bool { return p.calls > 0 || time.Since(p.hungUpAt) < betweenCalls }

func (p *pooledPod) notify() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// with calls use on a namespace's pools, under the lock.
func (p *Pools) with(namespace string, use func(*pooledNamespace)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.namespaces == nil {
		p.namespaces = map[string]*pooledNamespace{}
	}
	n := p.namespaces[namespace]
	if n == nil {
		n = &pooledNamespace{name: namespace, pods: map[types.UID]*pooledPod{}, pools: map[string]*poolState{}, unschedulable: map[types.UID]bool{}}
	}
	use(n)
	if p.namespaces[namespace] = n; len(n.pods)+len(n.pools)+len(n.unschedulable) == 0 {
		delete(p.namespaces, namespace)
	}
}

func (p *Pools) wake(n *pooledNamespace, pools ...string) {
	for _, name := range pools {
		if p.Wake != nil {
			p.Wake(types.NamespacedName{Namespace: n.name, Name: name})
		}
	}
}

// OnPodEvent records a watch event.
func (p *Pools) OnPodEvent(pod *corev1.Pod, gone bool) {
	p.with(pod.Namespace, func(n *pooledNamespace) {
		_, ofRun := RunOf(pod)
		if lacksRoom := ofRun && !gone && !StartedAhead(pod) && fitsNoNode(pod); lacksRoom != n.unschedulable[pod.UID] {
			if n.unschedulable[pod.UID] = true; !lacksRoom {
				delete(n.unschedulable, pod.UID)
			}
			p.noteShortage(n)
		}
		switch {
		case !FromPool(pod):
		case gone:
			p.forget(n, pod.UID)
		default:
			p.record(n, pod).unwatchedSince = time.Time{}
		}
	})
}

// fitsNoNode reports whether a pod waits for room on a node, and not for one with other labels or taints. The
// scheduler says so only as text.
func fitsNoNode(pod *corev1.Pod) bool {
	scheduled := conditionOf(pod, corev1.PodScheduled)
	return scheduled.Status == corev1.ConditionFalse && pod.DeletionTimestamp == nil &&
		(strings.Contains(scheduled.Message, "Insufficient ") || strings.Contains(scheduled.Message, "Too many pods"))
}

func (p *Pools) noteShortage(n *pooledNamespace) {
	n.shortAt = time.Now()
	p.wake(n, slices.Sorted(maps.Keys(n.pools))...)
}

// record takes note of a version of a pod, unless a later one is known: the answer to a write comes before its event.
func (p *Pools) record(n *pooledNamespace, pod *corev1.Pod) *pooledPod {
	known := n.pods[pod.UID]
	if known == nil {
		known = &pooledPod{pod: pod, unwatchedSince: time.Now(), changed: make(chan struct{})}
		n.pods[pod.UID] = known
	} else if order, err := resourceversion.CompareResourceVersion(pod.ResourceVersion, known.pod.ResourceVersion); err == nil && order <= 0 {
		return known
	} else {
		p.meter(known, -1)
	}
	wasTaken := known.taken()
	known.pod, known.deleted = pod, false
	if p.meter(known, 1); known.taken() && !wasTaken {
		known.offeredUntil = time.Time{}
		known.notify()
	}
	if !wasTaken || !known.taken() {
		p.wake(n, poolOf(pod))
	}
	return known
}

func (p *Pools) forget(n *pooledNamespace, uid types.UID) {
	if known := n.pods[uid]; known != nil {
		p.meter(known, -1)
		delete(n.pods, uid)
		if known.notify(); !known.taken() {
			p.wake(n, poolOf(known.pod))
		}
	}
}

// oldestFirst returns the pods that no run has taken.
func (n *pooledNamespace) oldestFirst() (pods []*pooledPod) {
	for _, known := range n.pods {
		if !known.taken() {
			pods = append(pods, known)
		}
	}
	slices.SortFunc(pods, func(a, b *pooledPod) int {
		return cmp.Or(a.pod.CreationTimestamp.Compare(b.pod.CreationTimestamp.Time), strings.Compare(a.pod.Name, b.pod.Name))
	})
	return pods
}

// Observe returns the facts of the pool that has this name and UID. revision is that of the pods that it makes now.
// The UID of a pool that is gone is empty.
func (p *Pools) Observe(key types.NamespacedName, uid types.UID, revision string) pool.Facts {
	known := pool.Facts{Now: time.Now(), Revision: revision}
	p.with(key.Namespace, func(n *pooledNamespace) {
		state := cmp.Or(n.pools[key.Name], &poolState{})
		if state.revision, n.pools[key.Name] = revision, state; uid == "" {
			delete(n.pools, key.Name)
		}
		if len(n.unschedulable) > 0 {
			n.shortAt = known.Now
		}
		known.TakingSince, known.TakenAt, known.ShortAt = state.takingSince, state.takenAt, n.shortAt
		for _, pod := range n.oldestFirst() {
			switch {
			case poolOf(pod.pod) != key.Name || pod.reserved:
			case !pod.unwatchedSince.IsZero() && time.Since(pod.unwatchedSince) > watchLag:
				p.forget(n, pod.pod.UID) // if it does exist, the watch will say so
			default:
				known.Pods = append(known.Pods, pod.describe(uid))
			}
		}
	})
	return known
}

func (p *pooledPod) describe(owner types.UID) pool.Pod {
	fact := describeWaiting(p.pod)
	fact.Waiting, fact.Outdated, fact.Gone = p.waiting(), p.outdated, p.deleted
	if controller := metav1.GetControllerOfNoCopy(p.pod); controller == nil || controller.UID != owner {
		fact.Revision = "" // an earlier pool of this name made it
	}
	return fact
}

// PoolUsage is what the pools of all namespaces have cost and given since the manager began to lead.
type PoolUsage struct {
	// Pods counts those that have a node and no run, and PodSeconds sums that over time.
	Pods       int
	PodSeconds float64
	// Taken counts the pods that runs took, and Missed those that they had to create although a pool makes their kind.
	Taken, Missed int
}

// Usage returns the usage so far.
func (p *Pools) Usage() PoolUsage {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meter(nil, 0)
	return p.usage
}

// meter brings the usage up to now, and then adds a pod to it or takes one away.
func (p *Pools) meter(known *pooledPod, change int) {
	now := time.Now()
	p.usage.PodSeconds += float64(p.usage.Pods) * now.Sub(p.meteredAt).Seconds()
	if p.meteredAt = now; known != nil && !known.taken() && known.pod.Spec.NodeName != "" && exit(known.pod) == nil {
		p.usage.Pods += change
	}
}
