package integration

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// applyTemplate applies the template that a spec means by a name.
func applyTemplate(name, spec string) {
	GinkgoHelper()
	if bare, clusterWide := strings.CutPrefix(name, v1alpha1.ClusterTemplatePrefix); clusterWide {
		space.Apply(rig.Template(v1alpha1.ClusterTemplateKind, bare, spec))
	} else {
		space.Apply(rig.Template(v1alpha1.TemplateKind, name, spec))
	}
}

// afterTemplateRead is a transport that holds each answer to a read of a template until a function has returned.
type afterTemplateRead struct {
	http.RoundTripper
	then func(path string)
}

func (a afterTemplateRead) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := a.RoundTripper.RoundTrip(request)
	if strings.Contains(request.URL.Path, "runtemplates/") {
		a.then(request.URL.Path)
	}
	return response, err
}

func onTemplateRead(then func(path string)) {
	config := rest.CopyConfig(plane.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return afterTemplateRead{next, then} })
	useManager(config, options)
}

var _ = Describe("A stored template", func() {
	const broken, mended = `steps: [{name: a, run: echo a >> $SCRATCH/ran}, {name: b, run: exit 1}]`,
		`steps: [{name: a, run: echo a >> $SCRATCH/ran}, {name: b, run: echo b >> $SCRATCH/ran}]`

	DescribeTable("wakes the runs that wait for it, and those that are paused on an older one", func(prefix string) {
		name := prefix + space.Namespace
		run := start("template: " + name)
		Expect(run.Pauses(v1alpha1.ReasonInvalidSpec).Message).To(ContainSubstring("Create the template"))
		Expect(run.Get().Status.Templates).To(Equal([]v1alpha1.TemplateStatus{{Name: name}}))

		applyTemplate(name, broken)
		run.Await(SatisfyAll(HaveField("Phase", v1alpha1.PhasePaused), HaveField("Reason", v1alpha1.ReasonStepFailed)))
		Eventually(space.Pods).Should(BeEmpty())
		changed := func(is bool) OmegaMatcher {
			return HaveField("Templates", ConsistOf(v1alpha1.TemplateStatus{Name: name, Changed: is}))
		}
		applyTemplate(name, mended)
		run.Await(changed(true))
		space.Sh("kubectl delete --ignore-not-found runtemplate,clusterruntemplate " + space.Namespace)
		run.Await(changed(false))

		restartManager()
		applyTemplate(name, mended)
		pause := run.Await(changed(true)).Pauses[0]
		Expect(pause.Message).To(ContainSubstring("Template " + name + " has changed"))
		run.Resume(pause)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{"a", "b"}))
	}, Entry("in a namespace", ""), Entry("for the cluster", v1alpha1.ClusterTemplatePrefix))

	It("is found if it is created between the run's read and the write of its status", func() {
		applyTemplate("other", broken)
		other := space.Run("other")
		space.Apply(rig.Manifest("other", withDefaults("template: other")))
		other.Pauses(v1alpha1.ReasonStepFailed)

		missed, created := make(chan struct{}), make(chan struct{})
		var once sync.Once
		onTemplateRead(func(path string) {
			if strings.HasSuffix(path, "/late") {
				once.Do(func() { close(missed); <-created })
			}
		})
		release := sync.OnceFunc(func() { close(created) })
		DeferCleanup(release)
		run := start("template: late")
		Eventually(missed).Should(BeClosed())
		applyTemplate("late", mended)
		// Events come in order, so the manager has seen that one when it has seen this one.
		applyTemplate("other", mended)
		other.Await(HaveField("Templates", ConsistOf(HaveField("Changed", true))))
		release()
		run.Await(HaveField("Phase", v1alpha1.PhaseSucceeded))
	})

	It("is not read again for each step of the items beside a paused one, nor for a change to another template", func() {
		var reads atomic.Int32
		onTemplateRead(func(string) { reads.Add(1) })
		const spec = `steps: [{name: each, forEach: {items: lists.range(10), parallelism: 1}, steps: [{name: a, with: {I: item}, run: '[ $I != %d ]'}]}]`
		applyTemplate("used", fmt.Sprintf(spec, 0))
		run := start("template: used")
		run.Pauses(v1alpha1.ReasonStepFailed)
		Expect(run.Starts()).To(HaveLen(10))
		Expect(reads.Load()).To(BeNumerically("<=", 2), "at the start, and at the pause")

		applyTemplate("unused", mended)
		space.Sh("kubectl label runtemplate used team=a")
		applyTemplate("used", fmt.Sprintf(spec, 10))
		run.Await(HaveField("Templates", ConsistOf(HaveField("Changed", true))))
		// The read at the pause may come after status shows the pause, so only the total is certain.
		Expect(reads.Load()).To(BeNumerically("<=", 3), "at the start, at the pause, and after the change")
	})
})

var _ = Describe("The sample template matrix-ci", func() {
	It("tests the commit that its input names, in each combination", func() {
		server := newForge()
		commit := server.outsider(`echo 'echo "${BASH_VERSION:+bash}:$LC_ALL" >> $SCRATCH/ran' > test.sh; git add .; git commit -qm test
			git push -q origin HEAD:refs/pull/7/head; git rev-parse HEAD`)
		space.Sh("kubectl apply -f config/samples/templates/matrix-ci.yaml")
		run := start("template: matrix-ci\ninputs: {repository: " + server.url + ", revision: refs/pull/7/head}")
		Expect(rig.JSON(run.Succeeds().Outputs)).To(MatchJSON(`{"commit": "` + commit + `"}`))
		Expect(witnessed()).To(ConsistOf(HaveSuffix(":C"), "bash:C", "bash:C.UTF-8"))
	})
})
