package simulation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/manager/metrics"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
)

var (
	errTimeout = errors.New("the request timed out")
	counters   = metrics.New()
	quiet      = ctrl.LoggerInto(context.Background(), logr.Discard())
)

// manager is one process: the real reconciler, and models of its watches and its queue. Like the
// real queue, this one reconciles a run only when something has asked for that.
type manager struct {
	*world
	name       string
	reconciler *controllers.WorkflowRunReconciler
	dead, busy bool
	// poolDue and poolBusy are due and busy for the pool's reconciler.
	poolDue    time.Time
	poolBusy   bool
	compaction compaction

	cache map[types.NamespacedName]*v1alpha1.WorkflowRun
	// runNews, podNews and templateNews hold what each watch has yet to deliver.
	runNews, podNews, templateNews []func()
	due                            map[types.NamespacedName]time.Time
	backoff                        time.Duration
	// watchesConfig holds the paused runs whose next timer is only for another look at ConfigMaps.
	watchesConfig map[types.NamespacedName]bool
}

func (w *world) startManager() {
	m := &manager{
		world: w, name: fmt.Sprint("manager-", w.next()),
		cache: map[types.NamespacedName]*v1alpha1.WorkflowRun{}, due: map[types.NamespacedName]time.Time{},
		watchesConfig: map[types.NamespacedName]bool{},
	}
	w.tell("%s starts", m.name)
	cached, direct := &api{m: m, cached: true}, &api{m: m}
	m.reconciler = &controllers.WorkflowRunReconciler{
		Client: cached, Reader: direct, Recorder: &events.FakeRecorder{}, Store: m.openStore(), Metrics: counters, Allowance: w.allowance(),
		Inbox: gateway.NewInbox(m.wake), Fleet: &pods.Fleet{Writer: cached, Reader: direct},
	}
	m.reconciler.Cache = &cacheindex.Index{Store: m.reconciler.Store, SizeLimit: cacheindex.DefaultSizeLimit}
	m.watchLocks()
	m.startCompaction(cached, direct)
	m.reconciler.Fleet.Pools.Wake = func(types.NamespacedName) { m.wakePool(250 * time.Millisecond) }
	m.wakePool(0)
	for _, r := range w.runs {
		m.seeRun(r.key, r.object)
	}
	for _, p := range w.pods {
		if !p.gone {
			m.seePod(p.object, false)
		}
	}
	w.managers = append(w.managers, m)
}

func (m *manager) die() {
	m.tell("%s ends", m.name)
	m.carryReplies()
	m.dead = true
	m.managers = slices.DeleteFunc(slices.Clone(m.managers), func(other *manager) bool { return other == m })
}

func (m *manager) wake(key types.NamespacedName) { m.wakeAt(key, time.Now()) }

func (m *manager) wakeAt(key types.NamespacedName, at time.Time) {
	if due := m.due[key]; due.IsZero() || at.Before(due) {
		m.due[key] = at
	}
}

func (m *manager) seeRun(key types.NamespacedName, object *v1alpha1.WorkflowRun) {
	before := m.cache[key]
	if object != nil {
		object = must(controllers.TrimForCache(new(*object))).(*v1alpha1.WorkflowRun)
	}
	m.cache[key] = object
	m.wakeSuperseded(before, object)
	m.wakeCompaction(key, before, object)
	if before == nil || object == nil || m.reconciler.NeedsReconcile(event.UpdateEvent{ObjectOld: before, ObjectNew: object}) {
		m.wake(key)
	}
}

func (m *manager) resync(key types.NamespacedName) { m.seeRun(key, m.cache[key]) }

func (m *manager) seePod(object *corev1.Pod, gone bool) {
	m.reconciler.Fleet.Pools.OnPodEvent(object, gone)
	if key, ours := m.reconciler.Fleet.OnPodEvent(object, gone); ours {
		m.wake(key)
	}
}

func (m *manager) moves(moves []func()) []func() {
	for _, news := range []*[]func(){&m.runNews, &m.podNews, &m.templateNews} {
		if len(*news) > 0 && !m.mishap(m.climate.lag) {
			m.deliver(news)
		} else if len(*news) > 0 {
			m.counts["stale cache"]++
		}
	}
	for _, r := range m.runs {
		if !m.busy && reached(m.due[r.key]) {
			moves = append(moves, func() { m.reconcile(r.key) })
		}
	}
	if !m.poolBusy && reached(m.poolDue) {
		moves = append(moves, m.reconcilePool)
	}
	return m.compactionMoves(moves)
}

// deliver has a watch catch up, which in a storm may be only in part.
func (m *manager) deliver(news *[]func()) {
	for more := true; more; more = len(*news) > 0 && !m.mishap(m.climate.lag) {
		(*news)[0]()
		*news = (*news)[1:]
	}
}

func (m *manager) reconcile(key types.NamespacedName) {
	delete(m.due, key)
	m.busy = true
	m.counts["reconcile"]++
	m.reconciling++
	result, err := m.reconciler.Reconcile(quiet, ctrl.Request{NamespacedName: key})
	m.busy = false
	m.reconciling--
	m.tell("%s reconciled %s: again in %v, error %v", m.name, key.Name, result.RequeueAfter, err)
	m.carryReplies()
	m.deletePods()
	if err != nil {
		m.backoff = min(max(2*m.backoff, 5*time.Millisecond), 10*time.Second)
		result.RequeueAfter = m.backoff
	} else {
		m.backoff = 0
	}
	if result.RequeueAfter > 0 {
		m.wakeAt(key, time.Now().Add(result.RequeueAfter))
	}
	r := m.run(key.Name)
	m.watchesConfig[key] = result.RequeueAfter > 29*time.Second && result.RequeueAfter <= 30*time.Second &&
		r.object != nil && (r.object.Status.Phase == v1alpha1.PhasePaused || m.awaitsLock(r)) && m.watches(r)
}

// carryReplies sends off what the inbox has answered. What it answers after the process has died goes nowhere.
func (m *manager) carryReplies() {
	for _, p := range m.pods {
		if p.call != nil && p.call.to == m && !m.dead {
			p.call.carry()
		}
	}
}

// dawdle lets the rest of the world go on in the middle of a reconcile.
func (m *manager) dawdle() {
	if !m.mishap(m.climate.overtake) {
		return
	}
	m.carryReplies()
	m.deletePods()
	for range 1 + m.random.IntN(8) {
		m.tick()
	}
}

// alive gives the process a chance to crash, and reports whether it is still there.
func (m *manager) alive() bool {
	if !m.dead && m.mishap(m.climate.crash/2) {
		m.count("crash", m.name)
		m.die()
	}
	return !m.dead
}

func (m *manager) read(serve func() error) error {
	if m.dawdle(); m.dead || m.mishap(m.climate.request/2) {
		return errTimeout
	}
	defer m.dawdle()
	return serve()
}

// write makes a request that may fail, and land all the same: at once, or after others.
func (m *manager) write(serve func() error) error {
	if m.dawdle(); !m.alive() {
		return errTimeout
	}
	if m.mishap(m.climate.request) {
		switch m.random.IntN(3) {
		case 0:
			m.count("write that timed out and landed", m.name)
			_ = serve()
		case 1:
			erasures := m.erasures
			m.late = append(m.late, func() {
				// No manager can keep a late write from outlasting a clean, so the model leaves that out.
				if m.erasures == erasures {
					m.count("write that landed late", m.name)
					_ = serve()
				}
			})
		default:
			m.count("write that failed", m.name)
		}
		return errTimeout
	}
	err := serve()
	if m.dawdle(); !m.alive() {
		return errTimeout
	}
	return err
}

// checkAwake checks, at a moment when nothing can happen, that each run which is neither finished nor
// paused has a pod, a call or a timer coming.
func (m *manager) checkAwake() {
	if m.busy || len(m.runNews)+len(m.podNews)+len(m.templateNews) > 0 {
		return
	}
	for _, r := range m.runs {
		if r.object == nil || r.object.Status.Phase.Finished() || r.object.Status.Phase == v1alpha1.PhasePaused {
			continue
		}
		hasPod := slices.ContainsFunc(m.pods, func(p *pod) bool { return p.of == r })
		require(hasPod || len(m.reconciler.Inbox.Calls(r.key)) > 0 || !m.due[r.key].IsZero() || m.awaitsLock(r),
			"wedged: %s is %s, and has no pod, call or timer coming", r.key.Name, r.object.Status.Phase)
	}
}
