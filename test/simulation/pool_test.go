package simulation

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/outline"
)

var poolKey = types.NamespacedName{Namespace: "ns", Name: "pool"}

// byPool marks the requests of the pool's reconciler.
type byPool struct{}

// pooled is what is known of a pod that a pool has made.
type pooled struct {
	// waits says that its runner has yet to hear of a run, and taker is the UID of the one that it has heard of.
	waits bool
	taker types.UID
	// standsAt has its runner's open call, which endStandby ends.
	standsAt   *manager
	endStandby func()
	// unannounced says that the watches have yet to be told of a patch, and lateRequest is one that is still on its way.
	unannounced bool
	lateRequest func()
	// broken is a promise that a request has broken. Requests come side by side, so it is reported afterwards.
	broken string
	// backedUp is the pod in the latest snapshot of etcd.
	backedUp *corev1.Pod
}

func plainDefaults() *v1alpha1.Settings {
	return &v1alpha1.Settings{Image: outline.BaseImage, ImagePullPolicy: corev1.PullIfNotPresent} // so that pods may start ahead
}

// openPool makes a pool, and lets it fill before anything goes wrong.
func (w *world) openPool(defaults *v1alpha1.Settings) {
	w.startManager()
	w.writePool(&v1alpha1.RunnerPool{Spec: v1alpha1.RunnerPoolSpec{Size: pick[int32](w, 1, 2, 3), Defaults: *defaults}})
	w.awaitFullPool()
	w.managers[0].die()
}

func (w *world) writePool(object *v1alpha1.RunnerPool) {
	if w.pool = object; object != nil {
		if object.Generation++; object.UID == "" {
			object.Namespace, object.Name, object.UID = poolKey.Namespace, poolKey.Name, types.UID(fmt.Sprint("pool-", w.next()))
		}
		w.tell("the user writes a pool of %d", object.Spec.Size)
	}
	for _, m := range w.managers {
		m.wakePool(0)
	}
}

// usePool scales the pool, or deletes it and makes it again.
func (w *world) usePool() {
	object := w.pool.DeepCopy()
	if object.Spec.Size = pick[int32](w, 0, 1, 2, 3); w.chance(0.3) {
		object = &v1alpha1.RunnerPool{Spec: object.Spec}
	}
	w.writePool(object)
}

// crowd is a storm in which several short runs want the same few pods, often under two leaders.
func (w *world) crowd() {
	step := v1alpha1.Step{Name: "only", Run: "work", Settings: v1alpha1.Settings{Env: pick(w, nil, readsConfig())}}
	defaults := plainDefaults()
	defaults.Env = step.Env
	w.openPool(defaults)
	w.stormy, w.climate.user, w.climate.loss, w.climate.leader = true, 0, 0, 0.3
	w.startManager()
	w.startManager()
	for n := range 150 {
		if n == 0 || (len(w.runs) < 5 && w.chance(0.04)) {
			var spec v1alpha1.WorkflowRunSpec
			spec.Defaults, spec.Steps = plainDefaults(), []v1alpha1.Step{step}
			w.createRun(fmt.Sprint("run-", len(w.runs)), spec)
		}
		if !w.tick() {
			time.Sleep(pick(w, 300*time.Millisecond, time.Second))
		}
	}
}

// awaitFullPool checks that a pool which is left alone comes to have its pods, and no others.
func (w *world) awaitFullPool() {
	for range 100 {
		w.settle()
		members := slices.DeleteFunc(slices.Clone(w.pods), func(p *pod) bool { return p.of != nil })
		size, status := w.pool.Spec.Size, w.pool.Status
		if len(members) == int(size) && !slices.ContainsFunc(members, func(p *pod) bool { return p.standsAt == nil }) &&
			status.ObservedGeneration == w.pool.Generation && status.Waiting == size {
			return
		}
		require(!w.managers[0].poolDue.IsZero(), "wedged: the pool has %d pods and no timer: %+v", len(members), status)
		time.Sleep(time.Until(w.managers[0].poolDue))
	}
	require(false, "wedged: the pool never fills: %+v", w.pool.Status)
}

func (m *manager) wakePool(after time.Duration) {
	if at := time.Now().Add(after); m.pool != nil && (m.poolDue.IsZero() || at.Before(m.poolDue)) {
		m.poolDue = at
	}
}

func (m *manager) reconcilePool() {
	m.poolDue, m.poolBusy = time.Time{}, true
	m.reconciling++
	reconciler := &controllers.RunnerPoolReconciler{Client: m.reconciler.Client, Reader: m.reconciler.Reader, Fleet: m.reconciler.Fleet}
	result, err := reconciler.Reconcile(context.WithValue(quiet, byPool{}, true), ctrl.Request{NamespacedName: poolKey})
	m.poolBusy = false
	m.reconciling--
	m.tell("%s reconciled the pool: %s, again in %v, error %v", m.name, m.pool.Status.Reason, result.RequeueAfter, err)
	if m.deletePods(); err != nil {
		m.wakePool(time.Second)
	} else if result.RequeueAfter > 0 {
		m.wakePool(result.RequeueAfter)
	}
}

func (m *manager) patchPoolStatus(patch []byte) error {
	var written v1alpha1.RunnerPool
	must(0, json.Unmarshal(patch, &written))
	before := m.pool
	return m.write(func() error {
		if m.pool != before {
			m.wakePool(0) // by the event of the other write
			return errConflict
		}
		m.pool = before.DeepCopy()
		m.pool.Status = written.Status
		m.counts["pool "+string(written.Status.Reason)]++
		for _, other := range m.managers {
			other.wakePool(0)
		}
		return nil
	})
}

// onPod makes a request about a pool's pod, which may fail and land all the same: at once, or later.
func (m *manager) onPod(verb, name string, serve func(*pod) error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.pods, func(p *pod) bool { return p.object.Name == name && !p.gone })
	switch odds := m.climate.request; {
	case m.dead || m.mishapOf("lost "+verb+name, odds):
		return errTimeout
	case i < 0:
		return errNotFound
	case m.mishapOf("late "+verb+name, odds):
		p := m.pods[i]
		p.lateRequest = func() { _ = serve(p) }
		return errTimeout
	case m.mishapOf("landed "+verb+name, odds):
		_ = serve(m.pods[i])
		return errTimeout
	default:
		return serve(m.pods[i])
	}
}

// Patch knows only the one with which a run takes a pod.
func (a *api) Patch(_ context.Context, target client.Object, patch client.Patch, _ ...client.PatchOption) error {
	data, answer := must(patch.Data(target)), &corev1.Pod{}
	err := a.m.onPod("patch", target.GetName(), func(p *pod) error {
		patched := &corev1.Pod{}
		must(0, json.Unmarshal(must(jsonpatch.MergePatch(must(json.Marshal(p.object)), data)), patched))
		if patched.ResourceVersion != p.object.ResourceVersion || p.doomed {
			p.counts["pool pod contested"]++
			return errConflict
		}
		if p.of != nil {
			p.broken = "shared pod: " + p.object.Name + " is taken a second time"
		}
		p.object, p.of, p.unannounced = patched, p.run(patched.Labels[v1alpha1.RunLabel]), true
		p.of.imagesRun[p.ranImage] = true
		p.madeIn = len(p.of.specs) // a runner looks at its Secrets when it is taken
		p.renumber(patched)
		answer = patched
		return nil
	})
	if err == nil {
		*target.(*corev1.Pod) = *answer
	}
	return err
}

func (a *api) deleteForPool(name string, options []client.DeleteOption) error {
	conditions := new(client.DeleteOptions).ApplyOptions(options).Preconditions
	return a.m.onPod("delete", name, func(p *pod) error {
		if version := conditions.ResourceVersion; version != nil && *version != p.object.ResourceVersion {
			p.counts["pool pod contested"]++
			return errConflict
		}
		if p.doomed = true; p.of != nil {
			p.broken = "lost pod: the pool deletes " + name + ", which a run has taken"
		}
		return nil
	})
}

// announce tells the watches of a patch, in the order of the pods and not of the requests.
func (p *pod) announce() {
	require(p.broken == "", "%s", p.broken)
	if p.unannounced {
		p.unannounced = false
		p.count("pool pod taken", p.object.Name+" by "+p.of.key.Name)
		p.notify()
	}
}

func (p *pod) landLateRequest() {
	land := p.lateRequest
	if p.lateRequest = nil; !p.gone {
		land()
		p.deletePods()
	}
}

// standbyMoves are those of a runner that has not been told to work for the run that has its pod, if any has.
func (p *pod) standbyMoves(moves []func()) []func() {
	switch at := p.standsAt; {
	case p.stopping():
		return append(moves, func() { p.exit(0) })
	case len(p.managers) == 0 || p.gone:
		return moves
	case !p.waits: // a restore has returned it to the pool. What a step has left in it may call with its token
		if p.mishap(0.2) {
			return append(moves, p.standBy)
		}
		return moves
	case at == nil || at.dead || (len(p.managers) > 1 && p.mishap(0.2)):
		return append(moves, p.standBy)
	case at.reconciler.Fleet.Pools.Taker(poolKey.Namespace, p.object.UID).UID != "":
		return append(moves, p.hearOfTaker)
	default:
		return moves
	}
}

func (p *pod) standBy() {
	p.leaveStandby()
	to := pick(p.world, p.managers...)
	if _, p.endStandby = to.reconciler.Fleet.Pools.StandBy(poolKey.Namespace, p.object.UID); p.endStandby != nil {
		p.standsAt = to
	}
}

func (p *pod) leaveStandby() {
	if p.standsAt != nil {
		p.endStandby()
	}
	p.standsAt = nil
}

func (p *pod) hearOfTaker() {
	pools := &p.standsAt.reconciler.Fleet.Pools
	if p.leaveStandby(); p.mishap(p.climate.message) {
		return
	}
	p.waits, p.taker = false, types.UID(pools.Taker(poolKey.Namespace, p.object.UID).UID)
	outdated := p.mishap(0.1)
	if outdated {
		p.count("pool pod outdated", p.object.Name)
		pools.ReportOutdated(poolKey.Namespace, p.object.UID)
	}
	p.sync(nil, outdated)
}

// returnToPool is what a restore of etcd does to a pod that was taken after the snapshot.
func (p *pod) returnToPool() {
	saved := p.backedUp
	if p.lateRequest = nil; saved == nil || saved.Labels[v1alpha1.PoolLabel] == "" || p.of == nil || p.command != nil || p.gone {
		return
	}
	p.count("pod returned to its pool", p.object.Name)
	p.of = nil
	p.change(func(object *corev1.Pod) {
		object.Labels, object.Annotations, object.OwnerReferences = saved.Labels, saved.Annotations, saved.OwnerReferences
	})
}

// checkOneRun checks that a pod from a pool works only for the run that its runner first heard of.
func (w *world) checkOneRun(p *pod, assignment *protocol.Assignment) {
	if p.taker == "" {
		return
	}
	w.count("start in a pod from a pool", assignment.Title)
	owner := metav1.GetControllerOf(p.object)
	require(p.of.starts[assignment.Attempt].owner == p.taker && owner.UID == p.taker && p.object.Labels[v1alpha1.PoolLabel] == "",
		"shared pod: %s of %s begins in %s, which %s has taken", assignment.Title, p.of.key.Name, p.object.Name, p.taker)
}
