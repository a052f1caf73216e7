package integration

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
)

const webhookSecret = "the secret of the webhook"

// webhookReply is what the sender of a webhook gets.
type webhookReply struct {
	Status int
	protocol.Receipt
}

// listenerPods returns the pods of the namespace's webhooks, less those that are terminating.
func listenerPods() (found []corev1.Pod) {
	GinkgoHelper()
	var pods corev1.PodList
	Expect(space.Client.List(context.Background(), &pods, client.InNamespace(space.Namespace), client.HasLabels{"reprise.dev/listener"})).To(Succeed())
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			found = append(found, pod)
		}
	}
	return found
}

func listenerURL(trigger *rig.Trigger) (url string) {
	GinkgoHelper()
	trigger.Is(v1alpha1.TriggerListening)
	Eventually(func(g Gomega) {
		pods := listenerPods()
		g.Expect(pods).To(HaveLen(1))
		var err error
		url, err = plane.ListenerURL(client.ObjectKeyFromObject(&pods[0]))
		g.Expect(err).NotTo(HaveOccurred())
	}).Should(Succeed())
	return url
}

// deliver sends a body with the headers of all three senders.
func deliver(url, secret, event, body string) (got webhookReply) {
	GinkgoHelper()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	signature := fmt.Sprintf("sha256=%x", mac.Sum(nil))
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	request.Header = http.Header{
		"X-Hub-Signature-256": {signature}, "X-Github-Event": {event}, "X-Gitlab-Token": {secret}, "X-Gitlab-Event": {event}, "X-Signature-256": {signature},
	}
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	if got.Status = response.StatusCode; json.Unmarshal(text, &got.Receipt) != nil {
		got.Message = string(text)
	}
	return got
}

func samplePayload(name string) string {
	return read("internal", "core", "trigger", "testdata", name+".json")
}

var _ = Describe("A trigger with a webhook", func() {
	listen := func(sender, spec string) (*rig.Trigger, string) {
		GinkgoHelper()
		space.Sh("kubectl create secret generic hook --from-literal='secret=" + webhookSecret + "'")
		trigger := applyTrigger("webhook: {sender: " + sender + ", secretRef: {name: hook}}\n" + spec)
		return trigger, listenerURL(trigger)
	}

	It("makes one run of a delivery that is repeated, and takes its branch's name for a name", func() {
		trigger, url := listen("GitHub", "with: {branch: event.branch}\nrun:\n  "+
			strings.ReplaceAll(withDefaults(`steps: [{name: a, with: {BRANCH: inputs.branch}, run: 'echo "$BRANCH" >> $SCRATCH/ran'}]`), "\n", "\n  "))
		const branch = "$(reboot)`id`;${HOME}{{x}}"
		push := strings.Replace(samplePayload("github-push"), "refs/heads/main", "refs/heads/"+branch, 1)
		Expect(deliver(url, "another secret", "push", push).Status).To(Equal(http.StatusUnauthorized))
		Expect(deliver(url, webhookSecret, "ping", samplePayload("github-ping"))).To(SatisfyAll(HaveField("Status", http.StatusOK), HaveField("Outcome", "Ignored")))
		Expect(trigger.Runs()).To(BeEmpty())

		answers := make([]webhookReply, 8)
		var senders sync.WaitGroup
		for i := range answers {
			senders.Go(func() {
				defer GinkgoRecover()
				answers[i] = deliver(url, webhookSecret, "push", push)
				space.Run(answers[i].Run).Get() // it exists once the sender has its answer
			})
		}
		senders.Wait()
		var created []webhookReply
		Expect(answers).To(ContainElement(HaveField("Status", http.StatusCreated), &created))
		Expect(created).To(HaveLen(1))
		Expect(trigger.Runs()).To(ConsistOf(created[0].Run))
		space.Run(created[0].Run).Succeeds()

		space.Sh("kubectl delete wfr " + created[0].Run)
		Expect(deliver(url, webhookSecret, "push", push)).To(SatisfyAll(HaveField("Status", http.StatusOK), HaveField("Outcome", "Repeated")))
		Expect(trigger.Runs()).To(BeEmpty())
		Expect(witnessed()).To(Equal([]string{branch}))
	})

	DescribeTable("starts a fork's pull request only if it may, and in a cache scope of its own", func(sender, event, name, scope string) {
		trigger, url := listen(sender, "run: {cacheScope: default, steps: [{name: a, ask: {question: Go on}}]}")
		Expect(deliver(url, webhookSecret, event, samplePayload(name+"-fork")).Message).To(ContainSubstring("webhook.allowForks is not set"))
		Expect(trigger.Runs()).To(BeEmpty())
		trigger.Patch("{webhook: {allowForks: true}}")
		Expect(space.Run(deliver(url, webhookSecret, event, samplePayload(name+"-fork")).Run).Get().Spec.CacheScope).To(Equal(scope))
		Expect(space.Run(deliver(url, webhookSecret, event, samplePayload(name)).Run).Get().Spec.CacheScope).To(Equal("default"))
	},
		Entry("on GitHub", "GitHub", "pull_request", "github-pull-request", "fork/lab/app/7"),
		Entry("on GitLab", "GitLab", "Merge Request Hook", "gitlab-merge-request", "fork/lab/tools/app/7"),
	)

	It("tells the sender and its status why a delivery started nothing", func() {
		trigger, url := listen("HMAC", "when: event.body.ready\nwith: {size: event.body.size}\noverlap: Skip\n"+askingRun)
		for _, delivery := range []struct {
			body    string
			status  int
			message string
		}{
			{`{"ready": false}`, http.StatusOK, "spec.when is false"},
			{`{"ready": true}`, http.StatusUnprocessableEntity, "spec.with.size: no such key: size"},
			{`ready`, http.StatusUnprocessableEntity, "the body is not valid JSON"},
			{`{"ready": true, "size": 9007199254740993}`, http.StatusCreated, "started run trigger-"},
			{`{"ready": true, "size": 2}`, http.StatusOK, "overlap is Skip"},
		} {
			got := deliver(url, webhookSecret, "", delivery.body)
			Expect(got).To(SatisfyAll(HaveField("Status", delivery.status), HaveField("Message", ContainSubstring(delivery.message))))
			trigger.Await(HaveField("Events", ContainElement(HaveField("Message", got.Message))))
		}
		Expect(rig.JSON(space.Run(trigger.Runs()[0]).Get().Spec.Inputs)).To(Equal(`{"size":9007199254740993}`))
	})

	It("takes the script of its page, whose triggers are valid", func() {
		_, url := listen("HMAC", askingRun)
		Expect(space.Sh(fmt.Sprintf("SECRET='%s' URL=%s\n%s", webhookSecret, url, blocks("docs/reference/triggers.md", "sh")[0]))).To(ContainSubstring(`"outcome":"Created"`))
		var sample, shown v1alpha1.RunTrigger
		manifests := blocks("docs/reference/triggers.md", "yaml")
		_, inSample, _ := strings.Cut(read("config", "samples", "triggers", "github-ci.yaml"), "\n---\n")
		Expect(errors.Join(yaml.UnmarshalStrict([]byte(inSample), &sample), yaml.UnmarshalStrict([]byte(manifests[1]), &shown))).To(Succeed())
		Expect(shown).To(Equal(sample))
		space.Apply(manifests[0])
		space.Trigger("nightly").Is(v1alpha1.TriggerScheduled)
	})

	It("holds a delivery while the manager is down, and answers once the run exists", func() {
		trigger, url := listen("HMAC", askingRun)
		stopManager()
		DeferCleanup(restartManager)
		answered := make(chan webhookReply, 1)
		go func() {
			defer GinkgoRecover()
			answered <- deliver(url, webhookSecret, "", "{}")
		}()
		Eventually(plane.Logs).WithArguments(client.ObjectKeyFromObject(&listenerPods()[0])).Should(ContainSubstring("waiting for the gateway"))
		Expect(answered).NotTo(Receive())
		restartManager()
		Eventually(answered).Should(Receive(HaveField("Status", http.StatusCreated)))
		Expect(trigger.Runs()).To(HaveLen(1))
	})

	It("shows that a quota keeps a delivery's run out, and creates the run once there is room", func() {
		trigger, url := listen("HMAC", askingRun)
		space.Sh(`kubectl create quota runs --hard count/workflowruns.reprise.dev=0
			kubectl patch quota runs --subresource status --type merge -p '{"status": {"hard": {"count/workflowruns.reprise.dev": "0"}, "used": {"count/workflowruns.reprise.dev": "0"}}}'`)
		Eventually(func() string {
			output, _ := space.Try("kubectl create --dry-run=server -f -", rig.Manifest("trial", "template: any"))
			return output
		}).Should(ContainSubstring("exceeded quota"))
		answered := make(chan webhookReply, 1)
		go func() {
			defer GinkgoRecover()
			answered <- deliver(url, webhookSecret, "", "{}")
		}()
		trigger.Await(HaveField("Events", ConsistOf(HaveField("Message", ContainSubstring("exceeded quota")))))
		space.Sh("kubectl delete quota runs")
		Eventually(answered).Should(Receive(HaveField("Status", http.StatusCreated)))
		trigger.Await(HaveField("Events", HaveExactElements(HaveField("Outcome", v1alpha1.OutcomeCreated), HaveField("Outcome", v1alpha1.OutcomeFailed))))
	})

	It("waits for its Secret, and has one listener that follows its spec and goes with it", func() {
		trigger := applyTrigger("webhook: {sender: HMAC, secretRef: {name: hook}}\n" + askingRun)
		Expect(trigger.Is(v1alpha1.TriggerWaitingForListener)).To(ContainSubstring("the key secret of the Secret hook"))
		showsHealth("Progressing", kstatus.InProgressStatus)
		space.Sh("kubectl create secret generic hook --from-literal=secret=old --from-literal=next=new")
		Expect(deliver(listenerURL(trigger), "old", "", "1").Status).To(Equal(http.StatusCreated))

		By("serving on while a listener that only runs differently cannot start")
		first := listenerPods()[0].Name
		trigger.Patch("{webhook: {listener: {nodeSelector: {pool: absent}}}}")
		Eventually(trigger.Is).WithArguments(v1alpha1.TriggerWaitingForListener).Should(ContainSubstring("Unschedulable"))
		Expect(listenerPods()).To(SatisfyAll(HaveLen(2), ContainElement(HaveField("Name", first))))

		By("dropping the old secret at once")
		trigger.Patch("{webhook: {secretRef: {key: next}}}")
		Eventually(listenerPods).Should(ConsistOf(HaveField("Name", Not(Equal(first)))))
		trigger.Patch("{webhook: {listener: null}}")
		Expect(deliver(listenerURL(trigger), "old", "", "2").Status).To(Equal(http.StatusUnauthorized))

		space.Sh("kubectl delete pod " + listenerPods()[0].Name)
		Expect(deliver(listenerURL(trigger), "new", "", "2").Status).To(Equal(http.StatusCreated))
		space.Sh("kubectl delete rtrg trigger")
		Eventually(listenerPods).Should(BeEmpty())
	})

	It("leaves alone a Service of the same name that is not its own", func() {
		space.Sh("kubectl create service clusterip reprise-trigger-trigger --tcp 5432")
		trigger := applyTrigger("webhook: {sender: HMAC, secretRef: {name: hook}}\n" + askingRun)
		Expect(trigger.Is(v1alpha1.TriggerCreateFailed)).To(ContainSubstring("exists and is not this trigger's"))
		Expect(space.Sh("kubectl get service reprise-trigger-trigger -o jsonpath={..port}")).To(Equal("5432"))
	})
})
