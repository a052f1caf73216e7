//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/test/rig"
)

// timed reports how long something took. No spec depends on the figure.
func timed(name string, work func()) {
	began := time.Now()
	work()
	AddReportEntry(name, time.Since(began).Round(10*time.Millisecond))
}

var _ = Describe("Real work", func() {
	It("builds, tests and packages a Go module, and repeats only the mended step after the manager is killed", Serial, func() {
		space.Sh(`
			root=` + GinkgoT().TempDir() + `
			mkdir -p $root/bin $root/usr/local $root/modules; mkdir -m 1777 $root/tmp; chmod 755 $root
			cp "$(command -v busybox)" $root/bin; $root/bin/busybox --install $root/bin
			cp -rL "$(go env GOROOT)" $root/usr/local/go; ln -s /usr/local/go/bin/go $root/bin/go
			cp -r --no-preserve=mode "$(go list -m -f '{{.Dir}}' github.com/cespare/xxhash/v2)" $root/modules/xxhash
			hack/cluster image golang:local $root`)
		run := space.Run("run")
		run.Patience = 8 * time.Minute
		var pause v1alpha1.Pause
		timed("from apply to the pause", func() {
			space.Start(`
defaults:
  image: golang:local
  env: [{name: CGO_ENABLED, value: "0"}, {name: GOPROXY, value: "off"}, {name: GOCACHE, value: /reprise/step/workspace/cache}]
steps:
- {name: source, run: cp -r /modules/xxhash src}
- {name: build, run: cd src && go build -o ../bin/ ./xxhsum}
- {name: test, run: cd src && go test -vet=off . | tee ../test.log}
- name: package
  run: tar -czf xxhsum.tar.gz bin/xxhsum LICENSE.txt`)
			pause = run.Pauses(v1alpha1.ReasonStepFailed)
		})
		Expect(pause.Message).To(ContainSubstring("LICENSE.txt"))
		Expect(run.PodsUsed()).To(Equal(1))

		killManager()
		timed("from the edit to success", func() {
			run.Set("steps/3/run", `
				tar -czf xxhsum.tar.gz bin/xxhsum src/LICENSE.txt; grep -q ^ok test.log
				printf a | bin/xxhsum > $REPRISE_OUTPUTS/sum`)
			run.Resume(pause)
			run.Succeeds()
		})
		Expect(run.Starts()).To(Equal([]string{"source", "build", "test", "package", "package"}))
		Expect(run.PodsUsed()).To(Equal(2))
		Expect(run.Output("package", "sum")).To(HavePrefix("d24ec4f1a98c6e5b"))
	})

	It("runs twenty steps in a row in one pod", Serial, func() {
		steps := make([]string, 20)
		for i := range steps {
			steps[i] = fmt.Sprintf(`{name: s%d, run: "true"}`, i)
		}
		timed("twenty steps", func() { start("steps: [" + strings.Join(steps, ",") + "]").Succeeds() })
		Expect(space.Run("run").PodsUsed()).To(Equal(1))
		Eventually(space.Pods).Should(BeEmpty())
	})

	It("reuses a clean pod at whatever moment of a second it starts", Serial, func() {
		for i := range 10 {
			space.Apply(rig.Manifest(fmt.Sprint("run-", i), `{defaults: {image: "busybox:1.35"}, steps: [{name: a, run: "true"}, {name: b, run: "true"}]}`))
		}
		for i := range 10 {
			run := space.Run(fmt.Sprint("run-", i))
			run.Succeeds()
			Expect(run.State().Step("a").Attempts[0].End.Trace).To(BeEmpty())
		}
	})

	It("goes on with a running step while the manager is killed", Serial, func() {
		run := start(`
steps:
- {name: long, run: 'reprise note begun; until [ -e /tmp/go ]; do sleep 0.1; done; echo made > file'}
- {name: next, run: cp file $REPRISE_OUTPUTS}`)
		pod := run.RunningPod("long")
		killManager()
		space.Sh("command kubectl -n " + pod.Namespace + " exec " + pod.Name + " -- touch /tmp/go || :")
		run.Succeeds()
		Expect(run.Starts()).To(Equal([]string{"long", "next"}))
		Expect(run.Output("next", "file")).To(Equal("made"))
	})
})

var _ = Describe("A fan-out", func() {
	It("finishes 5,000 items in few pods and small objects, and resumes one failed item alone", Serial, func() {
		run := space.Run("run")
		run.Patience = 10 * time.Minute
		var pause v1alpha1.Pause
		timed("5,000 items", func() {
			start(`
steps:
- {name: list, run: seq 5000 > $REPRISE_OUTPUTS/items; mkdir out, outputs: [{name: items, type: lines}]}
- name: each
  forEach: {items: steps.list.outputs.items}
  run: '[ $REPRISE_ITEM.$REPRISE_ATTEMPT != 1234.1 ]; echo $REPRISE_ITEM > out/$REPRISE_ITEM'
- name: sum
  run: cat out/* | awk '{ sum += $1 } END { print sum }' > $REPRISE_OUTPUTS/total`)
			pause = run.Pauses(v1alpha1.ReasonStepFailed)
		})
		Expect(pause.Message).To(ContainSubstring("each[1234]"))
		Expect(run.Get().Status.Steps[1].Items).To(Equal(&v1alpha1.ItemCounts{Total: 5000, Done: 4999, Failed: 1}))
		timed("the resume", func() {
			run.Resume(pause)
			run.Succeeds()
		})
		Expect(run.Starts()[5001:]).To(Equal([]string{"each[1234]", "sum"}))
		Expect(run.Output("sum", "total")).To(Equal("12502500"))
		largest, pods := run.LargestObject(), run.PodsUsed()
		AddReportEntry("pods, and bytes of the largest object", fmt.Sprint(pods, largest))
		Expect(largest).To(BeNumerically("<", 256<<10))
		Expect(pods).To(BeNumerically("<", 110), "a pod takes item after item")
	})

	It("gives long items all the pods that they may have", Serial, func() {
		timed("20 long items all running", func() {
			start(`steps: [{name: each, forEach: {items: lists.range(30), parallelism: 20}, run: sleep 600}]`).
				Await(HaveField("Steps", ConsistOf(HaveField("Items", Equal(&v1alpha1.ItemCounts{Total: 30, Running: 20})))))
		})
		Expect(space.Pods()).To(HaveLen(20))
	})
})
