//go:build e2e

package e2e

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
)

var _ = Describe("A finished run of 300 steps", func() {
	It("is one checkpoint within two minutes, and is read, forked, exported, reopened and cleaned as before", func() {
		steps := "steps:\n"
		for i := range 300 {
			steps += fmt.Sprintf("- {name: s%d, run: 'echo %[1]d >> ran; seq 1000'}\n", i)
		}
		run := start(steps)
		run.Succeeds()
		Expect(len(run.Checkpoints())).To(BeNumerically(">", 300))
		viewer, editor := grant("view", space), grant("edit", space)
		reads := func() []string {
			return []string{viewer.exits(0, "history run", ""), viewer.exits(0, "logs run s0", ""), viewer.exits(0, "logs run s299", ""), editor.exits(0, "verify run", "")}
		}
		before := reads()

		Eventually(run.Checkpoints).WithTimeout(2 * time.Minute).WithPolling(2 * time.Second).Should(HaveLen(1))
		Expect(reads()).To(Equal(before))
		output, err := space.Try(`kubectl patch rcp run-000001 --type merge -p '{"spec":{"archive":{"through":2}}}'`, "")
		Expect(err).To(HaveOccurred())
		Expect(output).To(ContainSubstring("immutable"))

		space.Sh("kubectl reprise fork run --name fork --from s299")
		Expect(space.Run("fork").Succeeds().Steps).To(ContainElement(SatisfyAll(HaveField("Name", "s298"), HaveField("Result", v1alpha1.OriginReused))))
		Expect(editor.exits(0, "cp fork s299:ran -", "")).To(HaveSuffix("\n298\n299\n"))

		export := GinkgoT().TempDir() + "/runs.yaml"
		space.Sh(fmt.Sprintf("kubectl get wfr/run rcp/run-000001 -o yaml > %s; kubectl delete -f %[1]s; kubectl create -f %[1]s", export))
		run.Resume(run.Await(HaveField("Reason", v1alpha1.ReasonCheckpointExists)).Pauses[0])
		run.Succeeds()

		run.Set("steps/-", v1alpha1.Step{Name: "count", Run: "wc -l < ran"})
		run.Resume(run.Pauses(v1alpha1.ReasonSpecChanged))
		run.Succeeds()
		Expect(viewer.exits(0, "logs run count", "")).To(Equal("300\n"))
		Expect(run.Starts()).To(HaveLen(301))

		editor.exits(0, "clean run", "")
		Expect(run.Checkpoints()).To(BeEmpty())
		Eventually(storeFolder + "/" + space.Namespace + "/run").ShouldNot(BeADirectory())
	})
})
