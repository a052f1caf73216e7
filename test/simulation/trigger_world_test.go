package simulation

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/controllers"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/protocol"
)

// triggerWorld is a history of one trigger and its real reconciler. Its runs are models that pass through their
// phases at random. Of world it uses the seed, the climate and the late writes.
type triggerWorld struct {
	*world
	trigger *v1alpha1.RunTrigger
	// stored holds the runs that exist. An object that has been stored is never changed.
	stored map[string]*v1alpha1.WorkflowRun
	// journals holds the names that have checkpoints, which outlast their runs.
	journals map[string]bool
	leaders  []*triggerManager
	// unanswered holds the deliveries that a listener still repeats, and sent all that there have been.
	unanswered, sent []protocol.Delivery
	// depth counts the reconciles and deliveries that are under way.
	depth int
	// disturbances counts what may come between a look at the runs and a creation without the manager's knowing.
	disturbances int
	triggerWitness
}

// triggerManager is one process, with models of its queue and its watch of runs.
type triggerManager struct {
	*triggerWorld
	name       string
	reconciler *controllers.RunTriggerReconciler
	dead, busy bool
	due        time.Time
	cache      map[string]*v1alpha1.WorkflowRun
	news       []func()
	// alone and disturbancesBefore describe the world as the current reconcile or delivery began.
	alone              bool
	disturbancesBefore int
}

func newTriggerWorld(base *world) *triggerWorld {
	w := &triggerWorld{world: base, stored: map[string]*v1alpha1.WorkflowRun{}, journals: map[string]bool{}, triggerWitness: newTriggerWitness()}
	time.Sleep(time.Second)
	w.trigger = &v1alpha1.RunTrigger{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "trigger", UID: "trigger", Generation: 1, CreationTimestamp: metav1.Now()},
		Spec: v1alpha1.TriggerSpec{
			Run:     runtime.RawExtension{Raw: []byte(`{"steps": [{"name": "a", "ask": {"question": "Why"}}]}`)},
			Overlap: pick(base, v1alpha1.OverlapAllow, v1alpha1.OverlapSkip),
			Keep:    &v1alpha1.Keep{Succeeded: new(pick[int32](base, 0, 1, 3)), Abandoned: new(pick[int32](base, 0, 1))},
		},
		Status: v1alpha1.TriggerStatus{ObservedGeneration: -1},
	}
	if w.chance(0.5) {
		w.trigger.Spec.Webhook = &v1alpha1.TriggerWebhook{Sender: protocol.SenderHMAC}
	} else {
		w.trigger.Spec.Schedule = &v1alpha1.Schedule{Cron: "* * * * *", Deadline: pick[v1alpha1.Duration](base, "", "20s")}
	}
	return w
}

func (w *triggerWorld) startLeader() {
	m := &triggerManager{triggerWorld: w, name: fmt.Sprint("manager-", w.next()), due: time.Now(), cache: maps.Clone(w.stored)}
	m.reconciler = &controllers.RunTriggerReconciler{
		Client: &triggerAPI{m: m, cached: true}, Reader: &triggerAPI{m: m}, Recorder: &events.FakeRecorder{}, Metrics: counters,
	}
	w.tell("%s starts", m.name)
	w.disturbances++
	w.leaders = append(w.leaders, m)
}

func (m *triggerManager) stop() {
	m.dead = true
	m.leaders = slices.DeleteFunc(slices.Clone(m.leaders), func(other *triggerManager) bool { return other == m })
}

func (m *triggerManager) wakeAt(at time.Time) {
	if m.due.IsZero() || at.Before(m.due) {
		m.due = at
	}
}

// storeRun replaces a run's object, or deletes it.
func (w *triggerWorld) storeRun(name string, run *v1alpha1.WorkflowRun) {
	put := func(into map[string]*v1alpha1.WorkflowRun) {
		if delete(into, name); run != nil {
			into[name] = run
		}
	}
	if put(w.stored); run != nil {
		run.ResourceVersion = strconv.Itoa(w.next())
	}
	for _, m := range w.leaders {
		m.news = append(m.news, func() {
			before := m.cache[name]
			if put(m.cache); before == nil || run == nil || controllers.ConcernsTrigger(event.UpdateEvent{ObjectOld: before, ObjectNew: run}) {
				m.wakeAt(time.Now())
			}
		})
	}
}

// work holds the trigger's turn in one process, as the reconciler's own lock would.
func (m *triggerManager) work(do func()) {
	m.busy, m.alone, m.disturbancesBefore = true, len(m.leaders) == 1, m.disturbances
	m.depth++
	do()
	m.depth--
	m.busy = false
}

func (m *triggerManager) reconcile() {
	m.due = time.Time{}
	result, err := m.reconciler.Reconcile(quiet, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(m.trigger)})
	m.tell("%s reconciled: again in %v, error %v", m.name, result.RequeueAfter, err)
	if err != nil {
		result.RequeueAfter = pick(m.world, 5*time.Millisecond, 10*time.Second)
	}
	if result.RequeueAfter > 0 {
		m.wakeAt(time.Now().Add(result.RequeueAfter))
	}
}

// deliver makes one try. The delivery stays unanswered meanwhile, so another leader may get it too.
func (m *triggerManager) deliver() {
	delivery := pick(m.world, m.unanswered...)
	receipt, err := m.reconciler.Deliver(quiet, client.ObjectKeyFromObject(m.trigger), m.trigger.UID, delivery)
	m.tell("%s took delivery %.12s: %v, error %v", m.name, delivery.ID, receipt, err)
	if err == nil && !m.dead && !m.mishap(m.climate.message) {
		m.witnessReceipt(delivery, receipt)
		m.unanswered = slices.DeleteFunc(slices.Clone(m.unanswered), func(other protocol.Delivery) bool { return other.ID == delivery.ID })
	}
}

// move lets one thing happen, and reports whether anything could.
func (w *triggerWorld) move() bool {
	w.disturb()
	var moves []func()
	for _, m := range w.leaders {
		for len(m.news) > 0 && !w.mishap(w.climate.lag) {
			m.news[0]()
			m.news = m.news[1:]
		}
		if !m.busy && reached(m.due) {
			moves = append(moves, func() { m.work(m.reconcile) })
		}
		if !m.busy && len(w.unanswered) > 0 {
			moves = append(moves, func() { m.work(m.deliver) })
		}
	}
	if len(w.late) > 0 && (!w.stormy || w.chance(0.3)) {
		moves = append(moves, w.landLate)
	}
	if len(w.leaders) == 0 && (!w.stormy || w.chance(0.3)) {
		moves = append(moves, w.startLeader)
	}
	if len(moves) > 0 {
		pick(w.world, moves...)()
	}
	return len(moves) > 0
}

func (w *triggerWorld) disturb() {
	if w.mishap(0.2) {
		time.Sleep(pick(w.world, time.Second, 15*time.Second, 15*time.Second, time.Minute, 3*time.Minute))
	}
	if w.mishap(w.climate.leader) && len(w.leaders) == 1 {
		w.count("second leader", "")
		w.startLeader()
	} else if len(w.leaders) > 1 && (!w.stormy || w.chance(0.03)) {
		w.leaders[0].stop()
	}
	if w.trigger.Spec.Webhook != nil && w.mishap(0.2) {
		w.send(len(w.sent) > 0 && w.chance(0.5))
	}
	if len(w.stored) > 0 && w.mishap(0.6) {
		w.moveRun(w.stored[pick(w.world, slices.Sorted(maps.Keys(w.stored))...)])
	}
	if w.mishap(w.climate.user / 2) {
		w.edit(w.chance(0.3))
	}
}

func (w *triggerWorld) send(again bool) protocol.Delivery {
	body := fmt.Append(nil, w.next())
	delivery := protocol.Delivery{ID: content.Sum(body), Body: body}
	if again {
		delivery = pick(w.world, w.sent...)
	}
	w.sent, w.unanswered = append(w.sent, delivery), append(w.unanswered, delivery)
	return delivery
}

// edit is the user's, and may leave suspend as it is.
func (w *triggerWorld) edit(suspend bool) {
	w.tell("the user edits the trigger: suspend %v", suspend)
	w.trigger.Spec.Suspend, w.trigger.ResourceVersion = suspend, strconv.Itoa(w.next())
	w.trigger.Generation++
	w.everSuspended = w.everSuspended || suspend
	for _, m := range w.leaders {
		m.wakeAt(time.Now())
	}
}

// moveRun does what the run's own reconciler or a user might.
func (w *triggerWorld) moveRun(run *v1alpha1.WorkflowRun) {
	switch phase := run.Status.Phase; {
	case phase == "":
		w.witnessStart(run.Name)
		w.setPhase(run, v1alpha1.PhaseRunning)
	case w.mishap(0.1):
		w.count("run deleted by its user", run.Name)
		w.storeRun(run.Name, nil)
	case !phase.Finished():
		w.setPhase(run, pick(w.world, v1alpha1.PhasePaused, v1alpha1.PhaseSucceeded, v1alpha1.PhaseSucceeded, v1alpha1.PhaseAbandoned))
	case w.mishap(0.3):
		w.count("finished run paused by an edit", run.Name)
		w.disturbances++
		w.setPhase(run, v1alpha1.PhasePaused)
	}
}

func (w *triggerWorld) setPhase(run *v1alpha1.WorkflowRun, phase v1alpha1.Phase) {
	changed := *run
	changed.Status.Phase, changed.Status.ObservedGeneration = phase, run.Generation
	w.tell("%s is %s", run.Name, phase)
	w.storeRun(run.Name, &changed)
}

func (w *triggerWorld) settle() {
	for moves := 0; w.move(); moves++ {
		require(moves < 1000, "wedged: the trigger never comes to rest")
	}
}
