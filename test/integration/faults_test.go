package integration

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/storage/store"
	"github.com/reprise-dev/reprise/test/rig"
)

// unreliable makes watches lag, and every third checkpoint fail to be written or to be acknowledged.
type unreliable struct {
	http.RoundTripper
	writes *atomic.Int64
}

func (u unreliable) RoundTrip(request *http.Request) (*http.Response, error) {
	turn := int64(0)
	if request.Method == http.MethodPost && strings.HasSuffix(request.URL.Path, "/runcheckpoints") {
		turn = u.writes.Add(1) % 6
	}
	if turn == 2 {
		return nil, errors.New("the write was lost")
	}
	response, err := u.RoundTripper.RoundTrip(request)
	if err == nil && turn == 5 {
		return nil, errors.Join(errors.New("the write timed out, and landed"), response.Body.Close())
	}
	if err == nil && request.URL.Query().Get("watch") == "true" {
		response.Body = lagging{response.Body}
	}
	return response, err
}

type lagging struct{ io.ReadCloser }

func (l lagging) Read(buffer []byte) (int, error) {
	n, err := l.ReadCloser.Read(buffer)
	if n < len(buffer) {
		time.Sleep(20 * time.Millisecond) // the fault itself, and no wait for anything
	}
	return n, err
}

var _ = Describe("A manager that restarts", func() {
	It("interrupts no step, and loses no result that came while it was away", func() {
		run := start(`
steps:
- name: long
  run: echo long >> $SCRATCH/ran; reprise note begun; ` + untilLet + `; echo made > file; echo ended >> $SCRATCH/ran
- {name: next, run: cat file >> $SCRATCH/ran}`)
		run.Running("long")
		stopManager()
		let()
		Eventually(witnessed).Should(ContainElement("ended"))
		startManager(plane.Config, options)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"long", "ended", "made"}))
	})

	It("runs no attempt twice, though its cache lags, its writes fail and pods come and go", func() {
		config, writes := rest.CopyConfig(plane.Config), new(atomic.Int64)
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return unreliable{next, writes} })
		useManager(config, options)
		var steps, want []string
		for i := range 30 {
			want = append(want, fmt.Sprint("s", i))
			steps = append(steps, fmt.Sprintf("{name: s%d, run: echo s%d >> $SCRATCH/ran; echo %d >> file, pod: {reuse: %t}}", i, i, i, i%4 != 0))
		}
		run := start("steps: [" + strings.Join(steps, ",") + `, {name: count, run: wc -l < file > $REPRISE_OUTPUTS/lines}]`)
		for _, reached := range []int{3, 9, 16, 24} {
			Eventually(witnessed).Should(ContainElement(want[reached]))
			stopManager()
			startManager(config, options)
		}
		run.Succeeds()
		Expect(witnessed()).To(Equal(want))
		Expect(run.Output("count", "lines")).To(Equal("30"))
	})

	It("still wakes a run at its time", func() {
		run := start(`
steps:
- name: agent
  run: if [ -e half ]; then exit; fi; touch half; reprise pause --for 3s "the quota is used up"`)
		pause := run.Pauses(v1alpha1.ReasonBudget)
		Expect(pause.Message).To(ContainSubstring("the quota is used up"))
		restartManager()
		run.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
		Expect(run.State().Step("agent").Attempts[1].StartedAt).To(BeTemporally(">=", pause.Until.Time))
	})
})

var _ = Describe("A pod", func() {
	const hangs = `
- name: work
  run: |
    echo work >> $SCRATCH/ran; echo "so far so good"
    if [ $REPRISE_ATTEMPT = 1 ]; then reprise note begun; sleep 600; fi`

	It("that is drained before it starts counts as nothing", func(ctx context.Context) {
		release := plane.Hold(space.Namespace)
		run := start(`steps: [{name: a, run: echo a >> $SCRATCH/ran}]`)
		Eventually(space.Pods).Should(HaveLen(1))
		drained, _ := space.Pods()
		Expect(cluster.Client.Delete(ctx, &drained[0])).To(Succeed())
		Eventually(space.Pods).Should(ContainElement(HaveField("UID", Not(Equal(drained[0].UID)))))
		Expect(run.Get().Status.Phase).To(Equal(v1alpha1.PhasePending))
		release()
		Expect(run.Succeeds().Steps[0].Attempts).To(BeEquivalentTo(1))
		Expect(witnessed()).To(Equal([]string{"a"}))
	})

	It("that an API server refuses while it starts is asked for again", func() {
		var refusals atomic.Int32
		starting := rest.CopyConfig(plane.Config)
		starting.Wrap(func(next http.RoundTripper) http.RoundTripper {
			return answerer(func(r *http.Request) (*http.Response, error) {
				if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, "/pods") || refusals.Add(1) > 1 {
					return next.RoundTrip(r)
				}
				answer := httptest.NewRecorder()
				answer.Header().Set("Content-Type", "application/json")
				answer.WriteHeader(http.StatusForbidden)
				_, _ = answer.WriteString(`{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Forbidden", "code": 403,
					"message": "pods \"run-\" is forbidden: not yet ready to handle request"}`)
				return answer.Result(), nil
			})
		})
		useManager(starting, options)
		start(`steps: [{name: a, run: "true"}]`).Succeeds()
		Expect(refusals.Load()).To(BeNumerically(">", 1))
	})

	It("that is deleted pauses the step, which has used no attempt", func() {
		run := start("steps:" + hangs)
		space.Sh("kubectl delete pod --wait=false " + run.Running("work").Name)
		pause := run.Pauses(v1alpha1.ReasonInterrupted)
		Expect(pause.Message).To(SatisfyAll(ContainSubstring("No attempt was used"), ContainSubstring("so far so good")))
		run.Resume(pause)
		Expect(run.Succeeds().Steps[0].Interruptions).To(BeEquivalentTo(1))
	})

	It("that is preempted restarts a step with retry, even one that may fail only once", func(ctx context.Context) {
		run := start("steps:" + hangs + "\n  retry: {attempts: 1}")
		pod := &corev1.Pod{}
		Expect(cluster.Client.Get(ctx, run.Running("work"), pod)).To(Succeed())
		preempted := pod.DeepCopy()
		preempted.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{
			Type: "TerminationTarget", Status: corev1.ConditionTrue, Reason: "WorkloadEvictedDueToPreempted",
		})
		Expect(cluster.Client.Status().Patch(ctx, preempted, client.StrategicMergeFrom(pod))).To(Succeed())
		Expect(cluster.Client.Delete(ctx, pod)).To(Succeed())
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"work", "work"}))
		Expect(run.State().Step("work").Attempts[0].End.Reason).To(Equal(v1alpha1.ReasonInterrupted))
	})

	It("that is deleted by force may still run, so retry does not restart its step", func() {
		run := start("steps:" + hangs + "\n  retry: {attempts: 5}")
		pod := run.Running("work")
		stopManager()
		space.Sh("kubectl delete pod --force --grace-period=0 " + pod.Name)
		startManager(plane.Config, options)
		Expect(run.Pauses(v1alpha1.ReasonInterrupted).Message).To(ContainSubstring("may still be running"))
		Expect(witnessed()).To(HaveLen(1))
	})

	It("that is killed leaves its log behind", func(ctx context.Context) {
		run := start("steps:" + hangs)
		pod := run.Running("work")
		blobs, _ := run.Store().(*store.Area)
		attempt := int64(run.State().Running[0].ID)
		Eventually(blobs.ReadLog).WithArguments(ctx, attempt, int64(0)).ShouldNot(BeEmpty())
		Expect(plane.Kill(pod, "OOMKilled")).To(Succeed())
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Message).To(ContainSubstring("out of memory"))
		Eventually(space.Pods).Should(BeEmpty())
		Expect(blobs.ReadLog(ctx, attempt, 0)).To(ConsistOf(HaveField("Data", BeEquivalentTo("so far so good\n"))))
	})

	It("that dies after its command succeeded does not have the command run again", func() {
		run := start(`
steps:
- name: work
  retry: {attempts: 5}
  run: echo work >> $SCRATCH/ran; reprise note begun; ` + untilLet + `; echo result > file`)
		pod := run.Running("work")
		mend := breakStore()
		let()
		Eventually(func() bool { return run.State().Running[0].Succeeded }).Should(BeTrue())
		Expect(plane.Kill(pod, "")).To(Succeed())
		mend()
		Expect(run.Pauses(v1alpha1.ReasonInterrupted).Message).To(ContainSubstring("its files never arrived"))
		Expect(witnessed()).To(HaveLen(1))
	})
})

// breakStore takes the store's folder away, as the loss of its volume would.
func breakStore() (mend func()) {
	GinkgoHelper()
	Expect(os.Rename(options.Store, options.Store+".away")).To(Succeed())
	Expect(os.WriteFile(options.Store, nil, 0o600)).To(Succeed())
	mend = func() {
		if _, err := os.Stat(options.Store + ".away"); err == nil {
			Expect(errors.Join(os.Remove(options.Store), os.Rename(options.Store+".away", options.Store))).To(Succeed())
		}
	}
	DeferCleanup(mend)
	return mend
}

var _ = Describe("A store that does not work", func() {
	It("is a wait that clears itself", func() {
		run := start(`
steps:
- {name: a, run: 'reprise note begun; ` + untilLet + `; echo made > file'}
- {name: b, run: cat file >> $SCRATCH/ran, pod: {reuse: false}}`)
		run.Running("a")
		mend := breakStore()
		let()
		Expect(run.Waits(v1alpha1.ReasonWaitingForStore)).To(ContainSubstring("The store does not work"))
		mend()
		Expect(rig.Message(run.Succeeds())).To(Equal("2 steps finished."))
		Expect(witnessed()).To(Equal([]string{"made"}))
	})
})

// answerer is a function as an http.RoundTripper.
type answerer func(*http.Request) (*http.Response, error)

func (a answerer) RoundTrip(r *http.Request) (*http.Response, error) { return a(r) }
