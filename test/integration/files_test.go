package integration

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reprise-dev/reprise/api/v1alpha1"
	"github.com/reprise-dev/reprise/internal/core/tree/treetest"
	"github.com/reprise-dev/reprise/test/rig"
)

// filesAfter returns the content of each file that a step has left.
func filesAfter(run *rig.Run, step string) map[string]string {
	GinkgoHelper()
	files, err := treetest.Files(context.Background(), run.Store(), run.State().Result(step).Files)
	Expect(err).NotTo(HaveOccurred())
	return files
}

var _ = Describe("A step with files", func() {
	It("runs the docs' sample", func() {
		space.Apply(blocks("docs/reference/files.md", "yaml")[0])
		run := space.Run("some-files")
		run.Succeeds()
		Expect(run.Output("report", "counts")).To(Equal("5\n4"))
		Expect(filesAfter(run, "report")).To(HaveLen(5))
	})

	It("sees only those in a reused pod, in its baseline and after a save, and lets the others pass", func() {
		run := start(`steps:
- {name: make, run: "mkdir src .git; touch src/a.go src/b.go; echo old | tee app src/notes .git/a.go"}
- name: build
  files: ["*.go"]
  retry: {attempts: 2, backoff: 0s}
  run: |
    echo $(find . -type f | sort) / $(cd "$(reprise baseline)"; find . -type f | sort) >> "$SCRATCH/ran"
    [ -e half ] || { touch half; reprise save; exit 1; }
    rm -r src half; echo new >> app
- {name: after, run: "true"}`)
		run.Succeeds()
		Expect(witnessed()).To(Equal([]string{
			"./src/a.go", "./src/b.go", "/", "./src/a.go", "./src/b.go",
			"./half", "./src/a.go", "./src/b.go", "/", "./src/a.go", "./src/b.go",
		}))
		Expect(run.PodsUsed()).To(Equal(1))
		Expect(filesAfter(run, "after")).To(Equal(map[string]string{"app": "new\n", "src/notes": "old\n", ".git/a.go": "old\n"}))
		Expect(run.Text(run.State().Step("build").Attempts[1].End.Log)).To(ContainSubstring(`patterns do not select: "app"`))
	})

	It("shares only those with an init container", func() {
		run := start(`steps:
- {name: make, run: touch a b}
- name: list
  files: [a]
  pod:
    initContainers:
    - {name: ls, image: any, workingDir: /w, command: [sh, -c, "echo * > seen"], volumeMounts: [{name: workspace, mountPath: /w}]}
  run: rm a`)
		run.Succeeds()
		Expect(filesAfter(run, "list")).To(Equal(map[string]string{"b": "", "seen": "a\n"}))
	})

	It("fails rather than replace a folder that it was not given", func() {
		run := start(`steps: [{name: make, run: "mkdir data; touch data/big"}, {name: link, files: [], run: ln -s /mnt data}]`)
		Expect(run.Pauses(v1alpha1.ReasonStepFailed).Message).To(ContainSubstring(`"data" would replace a folder whose content the step was not given`))
	})
})
