//go:build e2e

package e2e

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/protocol"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A run in another namespace", Serial, func() {
	var neighbour *rig.Space
	BeforeEach(func(ctx context.Context) { neighbour = newSpace(ctx) })

	// finishes takes a few seconds on a quiet cluster.
	finishes := func(name string) time.Duration {
		GinkgoHelper()
		began, run := time.Now(), neighbour.Run(name)
		run.Patience = time.Minute
		neighbour.Apply(rig.Manifest(name, `
defaults: {image: "busybox:1.35"}
steps: [{name: a, run: seq 9999 | tee file}, {name: b, run: cat file}]`))
		run.Succeeds()
		return time.Since(began).Round(10 * time.Millisecond)
	}

	It("is not stalled by a step that floods its log", func() {
		megabytes, err := strconv.Atoi(cmp.Or(os.Getenv("FLOOD_MB"), "100"))
		Expect(err).NotTo(HaveOccurred())
		flood := start(fmt.Sprintf(`
steps:
- name: flood
  timeout: 30m
  run: |
    seq 1000000 1012499 > /tmp/100kB; cat $(seq 100 | sed "s,.*,/tmp/100kB,") > /tmp/10MB; reprise note begun
    for i in $(seq %d); do cat /tmp/10MB; done; reprise note printed
    until [ -e /tmp/go ]; do cat /tmp/10MB; done; echo the end`, megabytes/10))
		pod := flood.RunningPod("flood")
		var took []time.Duration
		timed("the flood", func() {
			for printed := false; !printed; printed = len(flood.State().Notes) == 2 {
				took = append(took, finishes(fmt.Sprint("run-", len(took))))
				Expect(flood.Get().Status.Phase).To(Equal(v1alpha1.PhaseRunning))
			}
		})
		AddReportEntry("the runs beside it", took)
		space.Sh("command kubectl -n " + pod.Namespace + " exec " + pod.Name + " -- touch /tmp/go || :")
		flood.Succeeds()
		log := flood.Text(flood.State().Step("flood").Attempts[0].End.Log)
		Expect(len(log)).To(BeNumerically("~", protocol.LogHeadSize+protocol.LogTailSize, 100))
		Expect(log[len(log)-8:]).To(Equal("the end\n"))
	})

	It("is not stalled by the largest fan-out", func() {
		fanOut := start(`steps: [{name: each, forEach: {items: lists.range(50000), parallelism: 4}, run: "true"}]`)
		fanOut.Await(HaveField("Steps", ConsistOf(HaveField("Items", HaveField("Done", BeNumerically(">", 0))))))
		AddReportEntry("the run beside it", finishes("run"))
		Expect(fanOut.Get().Status.Phase).To(Equal(v1alpha1.PhaseRunning))
	})
})
