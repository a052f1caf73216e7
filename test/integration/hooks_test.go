package integration

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

// receiver is a webhook's other end, on loopback.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	requests []received
	// refuse, if set, answers in place of a success.
	refuse http.HandlerFunc
}

type received struct {
	Path     string
	Header   http.Header
	Body     string
	At       time.Time
	Accepted bool
}

func newReceiver(refuse http.HandlerFunc) *receiver {
	r := &receiver{refuse: refuse}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.requests = append(r.requests, received{request.Method + " " + request.URL.Path, request.Header, string(body), time.Now(), r.refuse == nil})
		if r.refuse != nil {
			r.refuse(w, request)
		}
	}))
	DeferCleanup(r.Close)
	return r
}

func unavailable(w http.ResponseWriter, _ *http.Request) {
	w.WriteHeader(http.StatusServiceUnavailable)
}

func (r *receiver) comeBack() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refuse = nil
}

func (r *receiver) all() []received {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

func (r *receiver) accepted() []received {
	return slices.DeleteFunc(r.all(), func(request received) bool { return !request.Accepted })
}

var _ = Describe("A hook", func() {
	It("gets every event in order once its receiver is back, though the manager was killed in between", func() {
		to := newReceiver(unavailable)
		run := start(`
hooks: [{name: all, events: [started, paused, resumed, succeeded], attempts: 1000, backoff: 20ms, webhook: {url: ` + to.URL + `}}]
steps: [{name: a, run: '[ $REPRISE_ATTEMPT = 3 ]'}]`)
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		run.Resume(run.Pauses(v1alpha1.ReasonStepFailed))
		Expect(run.Succeeds().Hooks).To(ConsistOf(HaveField("Pending", BeEquivalentTo(6))))
		Eventually(to.all).ShouldNot(BeEmpty())
		restartManager()
		to.comeBack()
		run.Await(HaveField("Hooks", ConsistOf(v1alpha1.HookStatus{Name: "all", Delivered: 6})))

		var kinds []string
		keys := map[string]bool{}
		for _, request := range to.accepted() {
			var event struct{ SpecVersion, ID, Source, Type string }
			Expect(json.Unmarshal([]byte(request.Body), &event)).To(Succeed())
			Expect(event).To(SatisfyAll(HaveField("SpecVersion", "1.0"), HaveField("ID", request.Header.Get("Idempotency-Key")), HaveField("Source", Not(BeEmpty()))))
			Expect(request.Header.Get("Content-Type")).To(Equal("application/cloudevents+json"))
			kinds, keys[event.ID] = append(kinds, strings.TrimPrefix(event.Type, "dev.reprise.run.")), true
		}
		Expect(kinds).To(Equal([]string{"started", "paused", "resumed", "paused", "resumed", "succeeded"}))
		Expect(keys).To(HaveLen(6))
		Expect(to.all()[0].Body).To(Equal(to.accepted()[0].Body))
	})

	It("that is required pauses the finished run, honours Retry-After, and is tried again at the resume", func() {
		to := newReceiver(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(http.StatusTooManyRequests)
		})
		run := start(`
hooks: [{name: tracker, events: [succeeded], required: true, attempts: 1, webhook: {url: ` + to.URL + `}}]
steps: [{name: a, run: echo a >> $SCRATCH/ran}]`)
		pause := run.Pauses(v1alpha1.ReasonDeliveryFailed)
		Expect(pause.Message).To(ContainSubstring("429"))
		to.comeBack()
		run.Resume(pause)
		run.Succeeds()
		Expect(to.all()).To(HaveExactElements(HaveField("Accepted", false), HaveField("At", BeTemporally(">", to.all()[0].At.Add(time.Second)))))
		Expect(witnessed()).To(HaveLen(1))
	})

	It("cleans up after an abandoned run, with its files", func() {
		start(`
abandonAfter: 0s
hooks: [{name: tidy, events: [abandoned], with: {STEP: event.step}, run: echo $EVENT_TYPE $STEP $(cat state) >> $SCRATCH/ran}]
steps: [{name: deploy, run: echo half > state; exit 1}]`)
		Eventually(witnessed).Should(Equal([]string{"abandoned", "deploy", "half"}))
	})

	It("posts the Slack sample's message as JSON with a text in which markup is escaped", func() {
		to := newReceiver(nil)
		space.Sh("kubectl create secret generic slack --from-literal=url=" + to.URL + "/services/T0/B0/hunter2; kubectl apply -f config/samples/hooks/slack.yaml")
		link := "https://reprise.example/#/" + space.Namespace + "/slack?pause=" + space.Run("slack").Pauses(v1alpha1.ReasonDecisionRequired).ID + "&amp;step=approve"
		Eventually(to.all).Should(ConsistOf(SatisfyAll(
			HaveField("Path", "POST /services/T0/B0/hunter2"),
			HaveField("Header", HaveKeyWithValue("Content-Type", ConsistOf("application/json"))),
			HaveField("Body", MatchJSON(`{"text": "Run slack paused. Step approve asks: Ship build &lt;42&gt; &amp; its docs? The choices are ship, drop. <`+link+`|Open it>"}`)),
		)))
		Expect(space.Sh("kubectl get wfr,rcp,pods -o yaml")).NotTo(ContainSubstring("hunter2"))
	})

	DescribeTable("sets the GitHub sample's statuses on its commit", func(repository, script string, cancel bool, state, outcome string) {
		to, server := newReceiver(nil), newForge()
		commit := server.outsider("git rev-parse HEAD")
		manifest := strings.NewReplacer("https://github.com/OWNER/REPO", server.url+repository, "https://api.github.com", to.URL,
			"COMMIT", commit, "test -e .git", script).Replace(read("config", "samples", "hooks", "github-status.yaml"))
		Expect(manifest).NotTo(ContainSubstring("https://"))
		space.Apply(manifest)
		run := space.Run("github-status")
		if cancel {
			run.Await(HaveField("Hooks", HaveLen(1)))
			run.Patch("{cancel: superseded}")
		}
		run.Await(HaveField("Hooks", ConsistOf(v1alpha1.HookStatus{Name: "status", Delivered: 2})))
		Expect(to.all()).To(HaveEach(SatisfyAll(
			HaveField("Path", "POST /repos/OWNER/REPO/statuses/"+commit),
			HaveField("Header", HaveKeyWithValue("Authorization", ConsistOf("Bearer "+forgeToken))),
			HaveField("Header", HaveKeyWithValue("Accept", ConsistOf("application/vnd.github+json"))),
			HaveField("Header", HaveKey("User-Agent")),
		)))
		Expect(to.all()).To(HaveExactElements(
			HaveField("Body", MatchJSON(`{"state": "pending", "context": "reprise", "description": "Run github-status started"}`)),
			HaveField("Body", MatchJSON(`{"state": "`+state+`", "context": "reprise", "description": "Run github-status `+outcome+`"}`)),
		))
	},
		Entry("when it succeeds", "", "test -e .git", false, "success", "succeeded"),
		Entry("when the checkout fails", "-missing", "test -e .git", false, "failure", "abandoned"),
		Entry("when it is cancelled", "", "sleep 600", true, "error", "cancelled"),
	)
})
