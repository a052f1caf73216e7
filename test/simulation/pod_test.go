package simulation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/graph"
)

const gracePeriod = 30 * time.Second

// pod is a pod on a node of its own, as its kubelet sees it.
type pod struct {
	*world
	// of is nil while it is a pool's.
	of     *run
	object *corev1.Pod
	// madeIn is the generation of the run's spec when it was made.
	madeIn int
	// version is the object's resource version.
	version int
	// doomed says that a manager has asked for its deletion.
	doomed bool
	// gone says that the API server no longer has it. Its runner may live on until killAt.
	gone   bool
	killAt time.Time

	started, exited bool
	// config is what it read of the ConfigMap as it started.
	config content.Digest
	// ranImage is the image that it started with.
	ranImage string
	// restored says that etcd was turned back while it lived, so that the journal may not know of its work.
	restored bool
	runner
	pooled
}

func (w *world) addPod(object *corev1.Pod) {
	object.Name = fmt.Sprintf("%s%05d", object.GenerateName, w.next())
	object.UID, object.CreationTimestamp, object.Spec.NodeName = types.UID(object.Name), metav1.Now().Rfc3339Copy(), object.Name
	for _, container := range object.Spec.Containers {
		require(!strings.Contains(fmt.Sprint(container.Command, container.Args, container.Env), quarrelsome), "leaked data: a script stands in a pod's spec")
	}
	p := &pod{world: w, object: object}
	if p.waits = object.Labels[v1alpha1.PoolLabel] != ""; !p.waits {
		p.of = w.run(object.Labels[v1alpha1.RunLabel])
		p.madeIn = len(p.of.specs)
	}
	p.renumber(object)
	w.pods = append(w.pods, p)
	w.tell("%s is made", object.Name)
	p.change(func(*corev1.Pod) {})
}

func (p *pod) change(edit func(*corev1.Pod)) {
	object := new(*p.object)
	edit(object)
	p.renumber(object)
	p.object = object
	p.notify()
}

func (p *pod) renumber(object *corev1.Pod) {
	p.version++
	object.ResourceVersion = strconv.Itoa(p.version)
}

func (p *pod) notify() {
	object, gone := p.object, p.gone
	for _, m := range p.managers {
		m.podNews = append(m.podNews, func() { m.seePod(object, gone) })
	}
}

func (p *pod) setState(state corev1.ContainerState) {
	p.change(func(object *corev1.Pod) {
		object.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: graph.StepContainer, ImageID: p.ranImage, State: state}}
	})
}

func (w *world) deletePods() {
	for _, p := range w.pods {
		if p.announce(); p.doomed {
			p.delete()
		}
	}
}

func (p *pod) delete() {
	if !p.killAt.IsZero() {
		return
	}
	p.tell("%s is deleted", p.object.Name)
	p.killAt = time.Now().Add(gracePeriod)
	p.change(func(object *corev1.Pod) { object.DeletionTimestamp = new(metav1.NewTime(p.killAt).Rfc3339Copy()) })
}

func (p *pod) ownerless() bool {
	if p.of == nil {
		return false // the pool's reconciler comes before the garbage collector
	}
	return p.of.object == nil || p.of.object.UID != p.object.OwnerReferences[0].UID
}

func (p *pod) moves(moves []func()) []func() {
	if p.lateRequest != nil {
		moves = append(moves, p.landLateRequest)
	}
	switch deleted := !p.killAt.IsZero(); {
	case deleted && (p.exited || !p.started):
		return append(moves, p.remove)
	case reached(p.killAt):
		return append(moves, func() { p.exit(137) })
	case !deleted && p.ownerless():
		return append(moves, p.delete)
	case p.exited:
		return moves
	case !p.started:
		return append(moves, p.start)
	case p.waits || p.of == nil:
		return p.standbyMoves(moves)
	default:
		return p.runnerMoves(p.saveMoves(moves))
	}
}

func (p *pod) timers() []time.Time {
	// A runner goes on calling for as long as its run's chain is broken.
	if p.call != nil && !p.of.chainBroken() {
		return []time.Time{p.killAt, p.call.expires}
	}
	return []time.Time{p.killAt}
}

func (p *pod) start() {
	if p.ranImage = p.imageID(); p.of != nil {
		p.of.imagesRun[p.ranImage] = true
	}
	if p.started = true; p.mishap(p.climate.pod) {
		p.count("container failed to start", p.object.Name)
		p.exit(128)
		return
	}
	p.setState(corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now().Rfc3339Copy()}})
	if p.config = p.configDigest(); !p.waits {
		p.sync(nil, false)
	}
}

// stop ends the pod's processes.
func (p *pod) stop() {
	p.leaveStandby()
	p.hangUp()
	p.exited, p.command = true, nil
}

func (p *pod) exit(code int32) {
	p.tell("%s exits with %d", p.object.Name, code)
	if p.stop(); !p.gone {
		p.setState(corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Message: p.lastWords}})
	}
}

func (p *pod) vanish() {
	if !p.gone {
		p.gone = true
		p.change(func(*corev1.Pod) {})
	}
}

func (p *pod) remove() {
	p.vanish()
	p.pods = slices.DeleteFunc(slices.Clone(p.pods), func(other *pod) bool { return other == p })
}

func (p *pod) suffer() {
	if p.gone || p.exited {
		return
	}
	fate := pick(p.world, "pod evicted", "pod evicted", "pod crashed", "pod force-deleted", "node deleted")
	switch p.count(fate, p.object.Name); fate {
	case "pod evicted":
		p.change(func(object *corev1.Pod) {
			object.Status.Conditions = []corev1.PodCondition{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}}
		})
		p.delete()
	case "pod crashed":
		p.exit(137)
	case "pod force-deleted":
		p.delete()
		p.vanish()
		p.cutOff = true
	default:
		p.deletedNodes[p.object.Spec.NodeName] = true
		p.stop()
		p.remove()
	}
}
