//go:build e2e

// Package upgrade installs the last release on a cluster of hack/cluster, leaves runs in each state, and upgrades
// to the code of this checkout. Run it with make upgrade.
package upgrade

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

var release = flag.String("release", "", "a folder with the source of the release that is installed")

func TestUpgrade(t *testing.T) {
	if *release == "" {
		t.Skip("run this with make upgrade")
	}
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(3 * time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Upgrade")
}

// pipeline is the spec of the runs that go through the upgrade. Each step adds its name to a file that the last one prints.
const pipeline = `defaults: {image: "busybox:1.35"}
steps:
- {name: first, run: echo first > ran}
- {name: each, forEach: {items: [a, b]}, with: {ITEM: item}, run: echo $ITEM >> ran-$ITEM}
- {name: effect, effect: true, run: echo effect >> ran}
- {name: middle, run: '%s; echo middle >> ran'}
- {name: last, pod: {labels: {own: pod}}, run: cat ran ran-*}`

var _ = Describe("After an upgrade from the last release", Ordered, ContinueOnFailure, func() {
	var (
		space, samplesBefore, samplesAfter *rig.Space
		finished, paused, running          *rig.Run
		runningPod                         string
	)
	once := []string{"first", "each[a]", "each[b]", "effect", "middle", "last"}
	isWhole := func(run *rig.Run, starts ...string) {
		GinkgoHelper()
		run.Succeeds()
		Expect(run.Starts()).To(ConsistOf(starts))
		Expect(space.Sh("kubectl reprise logs " + run.Name + " last")).To(Equal("first\neffect\nmiddle\na\nb\n"))
		space.Sh("kubectl reprise verify " + run.Name)
	}

	BeforeAll(func() {
		cluster := rig.Connect()
		space, samplesBefore, samplesAfter = cluster.Create("runs"), cluster.Create("samples-before"), cluster.Create("samples-after")
		start := func(name, middle string) *rig.Run {
			space.Apply(rig.Manifest(name, fmt.Sprintf(pipeline, middle)))
			return space.Run(name)
		}
		finished, paused = start("finished", "true"), start("paused", "[ $REPRISE_ATTEMPT = 2 ]")
		running = start("running", "reprise note begun; until [ -e /tmp/go ]; do sleep 0.1; done")
		finished.Succeeds()
		paused.Pauses(v1alpha1.ReasonStepFailed)
		runningPod = running.Running("middle").Name
		runSamples(samplesBefore)

		space.Sh("make cluster")
		// The API server takes a moment to find the new manager's gateway.
		Eventually(space.Try).WithArguments("kubectl reprise verify finished >/dev/null", "").Should(BeEmpty())
	})

	It("a step that was running ends in its old pod, and its run goes on", func() {
		space.Sh("command kubectl -n " + space.Namespace + " exec " + runningPod + " -- touch /tmp/go")
		isWhole(running, once...)
	})

	It("a paused run repeats only its failed step", func() {
		space.Sh("kubectl reprise resume paused")
		isWhole(paused, append([]string{"middle"}, once...)...)
	})

	It("a finished run is whole, and a fork reuses all of it", func() {
		isWhole(finished, once...)
		space.Sh("kubectl reprise fork finished --name fork")
		Expect(space.Run("fork").Succeeds().Steps).To(SatisfyAll(HaveLen(5), HaveEach(HaveField("Result", v1alpha1.OriginReused))))
	})

	It("the release's samples rest where they did, and new runs of them come to the same", func() {
		before := restingPlaces(samplesBefore)
		Expect(before).To(HaveLen(6))
		Expect(runSamples(samplesAfter)).To(Equal(before))
	})

	It("the manifests in the release's docs, and the samples that need a network, are valid", func() {
		space.Sh("for file in " + *release + `/config/samples/hooks/*; do kubectl reprise lint -f "$file"; done`)
		pages := space.Sh("cat " + *release + "/README.md " + *release + "/docs/*.md")
		manifests := regexp.MustCompile("(?ms)^apiVersion: reprise.dev/v1alpha1\nkind: WorkflowRun\n.*?^(?:```|YAML)$").FindAllString(pages, -1)
		Expect(len(manifests)).To(BeNumerically(">=", 5))
		for _, manifest := range manifests {
			manifest = manifest[:strings.LastIndex(manifest, "\n")+1]
			for _, check := range []string{"kubectl reprise lint -f -", "kubectl create --dry-run=server -f -"} {
				output, err := samplesAfter.Try(check, manifest)
				Expect(err).NotTo(HaveOccurred(), "%s\n%s", manifest, output)
			}
		}
	})
})

// runSamples applies the release's samples, and returns their restingPlaces.
func runSamples(space *rig.Space) []string {
	GinkgoHelper()
	space.Sh("kubectl apply -f " + *release + "/config/samples")
	return restingPlaces(space)
}

// restingPlaces waits until every run has succeeded or waits for a person, and says where each stands.
func restingPlaces(space *rig.Space) []string {
	GinkgoHelper()
	var places string
	Eventually(func() string {
		places = space.Sh(`kubectl get wfr -o jsonpath='{range .items[*]}{.metadata.name} {.status.phase} {.status.reason} {.status.progress}{"\n"}{end}'`)
		return places
	}).Should(SatisfyAll(MatchRegexp(`\A(\S+ (Succeeded|Paused) .*\n)+\z`), Not(ContainSubstring(string(v1alpha1.ReasonBudget)))))
	GinkgoWriter.Print(places)
	return strings.Split(strings.TrimSpace(places), "\n")
}
