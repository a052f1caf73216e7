package integration

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/audit"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/record"
	"github.com/reprise-dev/reprise/internal/storage/journal"
)

var _ = Describe("Stored runs", func() {
	It("go on from an export, whose runs arrive before their checkpoints", func() {
		run, _ := atGate()
		commands := regexp.MustCompile(`(?m)^\$ (.*)$`).FindAllStringSubmatch(blocks("docs/reference/integrity.md", "console")[0], -1)
		space.Sh("cd " + scratch + "; " + commands[0][1] + "; kubectl get wfr -o yaml > alone.yaml")
		uid := run.Get().UID
		space.Sh("kubectl delete wfr,rcp --all")
		restartManager()

		space.Sh("kubectl apply -f " + scratch + "/alone.yaml")
		Expect(run.Pauses(v1alpha1.ReasonQuarantined).Message).To(ContainSubstring("run-000001 is missing"))
		space.Sh("kubectl delete wfr --all; cd " + scratch + "; " + commands[1][1])
		Expect(run.Get().UID).NotTo(Equal(uid))
		run.Resume(run.Await(HaveField("Reason", v1alpha1.ReasonCheckpointExists)).Pauses[0])
		mended(run)
		Expect(witnessed()).To(Equal([]string{"first", "make", "last"}))
	})

	// formats holds the journal format of each archive in testdata.
	formats := map[string]int{"release-0.2.0": 2}
	for format := 1; format <= journal.Format; format++ {
		formats[fmt.Sprint("format-", format)] = format
	}
	for _, archive := range slices.Sorted(maps.Keys(formats)) {
		It("open as stored in "+archive, func(ctx context.Context) {
			// A first run makes the store this cluster's. One that has only another's files would have to be taken over.
			start("steps: [{name: a, when: 'false', run: exit 0}]").Succeeds()
			space.Sh("kubectl delete wfr --all")

			home := filepath.Join(options.Store, space.Namespace)
			space.Sh(fmt.Sprintf(`tar -xzf test/integration/testdata/%s.tar.gz -C %s; cd %[2]s; mkdir -p %[3]s; cp -r store/* %[3]s
				sed '/"namespace": "default",/d' objects.json | kubectl create -f -`, archive, scratch, home))
			for name := range strings.FieldsSeq(space.Sh("kubectl get wfr -o jsonpath='{.items[*].metadata.name}'")) {
				run := space.Run(name)
				exists := run.Await(HaveField("Reason", v1alpha1.ReasonCheckpointExists)).Pauses[0]
				Expect(run.Checkpoints()[0].Spec.Format).To(BeEquivalentTo(formats[archive]))
				var artifacts []record.Artifact
				for _, attempt := range run.State().Attempts {
					artifacts = append(artifacts, attempt.Artifacts()...)
				}
				Expect(audit.Check(ctx, run.Store().(content.Inventory), record.Subjects(artifacts), func(content.Digest) bool { return true })).To(HaveEach(BeNil()))

				before := run.Starts()
				run.Resume(exists)
				run.Resume(run.Pauses(v1alpha1.ReasonDecisionRequired))
				run.Succeeds()
				Expect(run.Starts()).To(Equal(append(before, "last", "recheck of test")))
				Expect(run.Output("last", "seen")).To(Equal("300 1 2 3000000 8892"))
			}
			Expect(space.Run("kept").Get().Status.Spend).To(HaveKeyWithValue("usd", "2"))
		})
	}
})
