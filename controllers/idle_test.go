package controllers

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/engine/actions"
	"github.com/reprise-dev/reprise/internal/core/engine/facts"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/manager/gateway"
	"github.com/reprise-dev/reprise/internal/manager/metrics"
	"github.com/reprise-dev/reprise/internal/manager/pods"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/internal/storage/cacheindex"
	"github.com/reprise-dev/reprise/internal/storage/journal"
	"github.com/reprise-dev/reprise/internal/storage/store"
)

const asking = `steps: [{name: gate, ask: {question: Go on, choices: [go]}}]`

// harness is a reconciler that a test calls by hand.
type harness struct {
	*WithT
	ctx        context.Context //nolint:containedctx // that of the test
	api        client.Client
	store      *store.Store
	reconciler *WorkflowRunReconciler

	// lists counts the times that checkpoints were listed, as each load does.
	lists int
	woken []string
	// duringWrite, if set, is called once, while the next checkpoint is being written.
	duringWrite func()
	// beforeStatus, if set, is called before each write of status.
	beforeStatus func()
}

func newHarness(t *testing.T) *harness {
	h := &harness{WithT: NewWithT(t), ctx: ctrl.LoggerInto(t.Context(), logr.Discard())}
	scheme := apiruntime.NewScheme()
	h.Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
	h.Expect(corev1.AddToScheme(scheme)).To(Succeed())
	h.api = fake.NewClientBuilder().WithScheme(scheme).WithStatusSubresource(&v1alpha1.WorkflowRun{}).Build()
	var err error
	h.store, err = store.Open(h.ctx, t.TempDir())
	h.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { h.Expect(h.store.Close()).To(Succeed()) })
	h.restart()
	return h
}

func (h *harness) restart() {
	api := interceptor.NewClient(h.api.(client.WithWatch), interceptor.Funcs{
		List: func(ctx context.Context, api client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			if _, ok := list.(*v1alpha1.RunCheckpointList); !ok {
				return nil // no pod has events
			}
			h.lists++
			return api.List(ctx, list, options...)
		},
		Create: func(ctx context.Context, api client.WithWatch, object client.Object, options ...client.CreateOption) error {
			if during := h.duringWrite; during != nil {
				h.duringWrite = nil
				during()
			}
			object.SetUID(uuid.NewUUID())
			return api.Create(ctx, object, options...)
		},
		SubResourcePatch: func(ctx context.Context, api client.Client, _ string, target client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
			if h.beforeStatus != nil {
				h.beforeStatus()
			}
			run := h.get(target.GetName()) // the fake cannot patch through mere metadata
			err := api.Status().Patch(ctx, run, patch)
			target.SetResourceVersion(run.ResourceVersion)
			return err
		},
	})
	wake := func(run types.NamespacedName) { h.woken = append(h.woken, run.Name) }
	h.reconciler = &WorkflowRunReconciler{
		Client: api, Reader: api, Recorder: &events.FakeRecorder{}, Store: h.store, Cache: &cacheindex.Index{Store: h.store}, Metrics: metrics.New(),
		Inbox: gateway.NewInbox(wake), Fleet: &pods.Fleet{Writer: api, Reader: api}, loadQueue: loadQueue{wake: wake},
	}
}

func keyOf(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: "ns", Name: name}
}

func (h *harness) create(name, spec string) {
	run := &v1alpha1.WorkflowRun{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name, UID: types.UID(name), Generation: 1}}
	h.Expect(yaml.UnmarshalStrict([]byte("defaults: {image: any}\n"+spec), &run.Spec)).To(Succeed())
	h.Expect(h.api.Create(h.ctx, run)).To(Succeed())
}

func (h *harness) get(name string) *v1alpha1.WorkflowRun {
	run := &v1alpha1.WorkflowRun{}
	h.Expect(h.api.Get(h.ctx, keyOf(name), run)).To(Succeed())
	return run
}

// reconcile reconciles a run until it is not due again at once, and returns when it is.
func (h *harness) reconcile(name string) time.Duration {
	for {
		result, err := h.reconciler.Reconcile(h.ctx, ctrl.Request{NamespacedName: keyOf(name)})
		h.Expect(err).NotTo(HaveOccurred())
		if result.RequeueAfter != time.Millisecond {
			return result.RequeueAfter
		}
	}
}

func (h *harness) resume(name string) {
	run := h.get(name)
	run.Spec.Resume = append(run.Spec.Resume, v1alpha1.Resume{Pause: run.Status.Pauses[0].ID, Choice: "go"})
	run.Generation++
	h.Expect(h.api.Update(h.ctx, run)).To(Succeed())
}

// append writes a checkpoint behind the reconciler's back.
func (h *harness) append(name string, changes ...record.Change) {
	stored, _, err := journal.Open(h.ctx, h.api, h.store, keyOf(name), nil)
	h.Expect(err).NotTo(HaveOccurred())
	commit := record.Commit{Time: time.Now()}
	for _, change := range changes {
		commit.Events = append(commit.Events, change.Event())
	}
	h.Expect(stored.Append(h.ctx, h.api, stored.Blobs(), commit, "")).Error().NotTo(HaveOccurred())
}

// createLarge makes a paused run whose journal holds 5 MB of results.
func (h *harness) createLarge(name string) {
	h.create(name, asking)
	h.reconcile(name)
	results := make([]record.Change, 100)
	for i := range results {
		results[i] = &record.Resolved{
			Task: record.TaskID{Step: "removed", Item: fmt.Sprint(i)}, Origin: v1alpha1.OriginImported,
			Outputs: map[string]content.Value{"text": {Text: strings.Repeat("x", 50_000)}},
		}
	}
	h.append(name, results...)
	h.reconcile(name)
	h.Expect(h.get(name).Status.Phase).To(Equal(v1alpha1.PhasePaused))
}

// pass lets time go by, and then as long as a write of status may be held back.
func (h *harness) pass(name string, wait time.Duration) {
	time.Sleep(wait)
	if due := h.reconcile(name); due > 0 && due < minIdleTime {
		h.pass(name, due)
	}
}

// runStep plays the one pod that a run has made: it takes a step, reports success, and is gone.
func (h *harness) runStep(name string) {
	var made corev1.PodList
	h.Expect(h.api.List(h.ctx, &made)).To(Succeed())
	h.Expect(made.Items).To(HaveLen(1))
	pod := &made.Items[0]
	h.reconciler.Fleet.OnPodEvent(pod, false)
	call := func(sync *protocol.Sync) <-chan actions.Reply {
		reply, _ := h.reconciler.Inbox.Post(keyOf(name), facts.Call{Pod: pod.UID, Session: "session", Sync: sync})
		h.reconcile(name)
		return reply
	}
	attempt := (<-call(&protocol.Sync{})).Assignment.Attempt
	call(&protocol.Sync{Report: &protocol.Report{Progress: protocol.Progress{Attempt: attempt}, Outcome: protocol.Succeeded}})
	h.pass(name, time.Minute)
	h.reconciler.Fleet.OnPodEvent(pod, true)
	h.pass(name, time.Minute)
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestARestingRunHoldsNoMemoryAndAResyncLoadsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		h.createLarge("first")
		before := liveHeap()
		for _, name := range []string{"a", "b", "c"} {
			h.createLarge(name)
			h.pass(name, time.Minute)
		}
		h.Expect(liveHeap() - before).To(BeNumerically("<", 2<<20))

		h.lists = 0
		h.pass("a", ResyncPeriod)
		h.Expect(h.lists).To(BeZero())
		h.resume("a")
		h.reconcile("a")
		h.Expect(h.get("a").Status.Phase).To(Equal(v1alpha1.PhaseSucceeded))
	})
}

func TestARestingRunKeepsItsTimerOverAResync(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		h.create("run", `steps: [{name: gate, ask: {question: Go on, timeout: 1h}}]`)
		h.Expect(h.reconcile("run")).To(Equal(time.Hour))
		asked := h.get("run").Status
		time.Sleep(ResyncPeriod)
		h.Expect(h.reconcile("run")).To(Equal(time.Hour - ResyncPeriod))
		h.pass("run", time.Hour-ResyncPeriod)
		h.Expect(h.get("run").Status.Head.Sequence).To(BeNumerically(">", asked.Head.Sequence))
	})
}

func TestARestingRunsPreviewFollowsItsConfigMaps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := newHarness(t)
		settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "settings"}, Data: map[string]string{"A": "1"}}
		h.Expect(h.api.Create(h.ctx, settings)).To(Succeed())
		h.create("run", `steps: [{name: read, run: x, envFrom: [{configMapRef: {name: settings}}]}, {name: gate, ask: {question: Go on}}]`)
		h.reconcile("run")
		h.runStep("run")
		h.Expect(h.get("run").Status.Plan.Reuse).To(ConsistOf("read"))

		for range 3 {
			time.Sleep(configInterval)
			h.Expect(h.reconcile("run")).To(Equal(configInterval))
		}
		settings.Data["A"] = "2"
		h.Expect(h.api.Update(h.ctx, settings)).To(Succeed())
		h.pass("run", configInterval)
		h.Expect(h.get("run").Status.Plan.Reuse).To(BeEmpty())
	})
}

func TestARestingRunMendsAStatusThatWasPutBack(t *testing.T) {
	h := newHarness(t)
	h.create("run", asking)
	h.reconcile("run")
	run := h.get("run")
	right := run.Status
	run.Status = v1alpha1.WorkflowRunStatus{ObservedGeneration: 1, Phase: v1alpha1.PhaseSucceeded}
	h.Expect(h.api.Status().Update(h.ctx, run)).To(Succeed())
	h.reconcile("run")
	h.Expect(h.get("run").Status.Pauses).To(Equal(right.Pauses))
}

func TestLargeJournalsLoadOneAtATimeAndHoldNoSmallOneUp(t *testing.T) {
	h := newHarness(t)
	for _, name := range []string{"loading", "untouched", "resumed"} {
		h.createLarge(name)
	}
	h.create("fork", "parent: {name: untouched}\n"+asking)
	h.create("small", asking)
	h.restart()
	h.resume("loading")
	h.resume("resumed")
	h.duringWrite = func() {
		for _, name := range []string{"untouched", "resumed", "fork", "small"} {
			h.reconcile(name)
		}
		h.Expect(h.get("small").Status.Phase).To(Equal(v1alpha1.PhasePaused))
		h.Expect(h.get("resumed").Status.ObservedGeneration).To(BeEquivalentTo(1))
		h.Expect(h.get("fork").Status).To(BeZero())
		h.Expect(h.woken).To(BeEmpty())
	}
	h.reconcile("loading")
	// The lane goes from one to the next, and last to the run that nobody is waiting for.
	for i, name := range []string{"resumed", "fork", "untouched"} {
		h.Expect(h.woken[i:]).To(Equal([]string{name}))
		h.reconcile(name)
	}
	h.Expect(h.get("resumed").Status.Phase).To(Equal(v1alpha1.PhaseSucceeded))
	h.Expect(h.get("fork").Status.Lineage).NotTo(BeNil())
}
