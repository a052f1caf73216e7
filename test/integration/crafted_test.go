package integration

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/content"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/test/rig"
)

var _ = Describe("A crafted snapshot", func() {
	It("that is imported writes nothing outside the workspace, and leaves its run at rest", func(ctx context.Context) {
		kept := filepath.Join(scratch, "kept")
		Expect(os.WriteFile(kept, []byte("mine"), 0o600)).To(Succeed())
		trees := treetest.Escapes(scratch, strings.Repeat("../", 20)+scratch[1:])
		for name, outcome := range map[string]OmegaMatcher{
			"dots":                       HaveField("Resumes", ConsistOf(HaveField("Message", ContainSubstring("malformed entry")))),
			"a file below a link":        HaveField("Phase", v1alpha1.PhasePaused),
			"a hard link through a link": HaveField("Phase", v1alpha1.PhaseSucceeded),
		} {
			run := space.Run(strings.ReplaceAll(name, " ", "-"))
			space.Apply(rig.Manifest(run.Name, withDefaults(`
steps: [{name: base, run: touch file}, {name: lost, run: exit 1}, {name: next, run: '[ ! -e z ] || echo more >> z'}]`)))
			pause := run.Pauses(v1alpha1.ReasonStepFailed)
			ref, err := run.Store().(content.Store).Put(ctx, trees[name])
			Expect(err).NotTo(HaveOccurred())
			run.Set("resume", []v1alpha1.Resume{{
				Pause: pause.ID, Import: &v1alpha1.Import{Source: name, Files: &v1alpha1.Blob{Digest: string(ref.Digest), Size: ref.Size}},
			}})
			run.Await(outcome)
			Expect(os.ReadDir(scratch)).To(HaveLen(1), name)
			Expect(os.ReadFile(kept)).To(BeEquivalentTo("mine"), name)
		}
	})
})
